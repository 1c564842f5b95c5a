"""A program to be recorded, and the recording that is made of it."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from clew.brief import shortened
from clew.errors import PACKAGE_FOLDER, InputError
from clew.result import Status
from clew.search.trace.record import Event
from clew.view.calls.journal import Journal
from clew.view.calls.recorder import Recorder, described
from clew.view.recording import CALLS, Recording
from clew.view.text import counted, printable


def identify(program: Callable[..., object]) -> tuple[str, str | None]:
    """Return a callable's name and its file, or refuse one that needs arguments."""
    function: Any = inspect.unwrap(program.func if isinstance(program, partial) else program)
    name = printable(getattr(function, "__name__", type(function).__name__))
    try:
        inspect.signature(program, follow_wrapped=not inspect.isfunction(program)).bind()
    except TypeError as error:
        example = f"clew.trace(lambda: {name if name.isidentifier() else 'function'}(...))"
        raise InputError(f"{name} is called with no arguments, and is {error}; write {example}") from None
    except ValueError:  # Not every built-in has a signature.
        pass
    file = function.__code__.co_filename if hasattr(function, "__code__") else PACKAGE_FOLDER
    return name.replace("<lambda>", "lambda"), None if file.startswith(PACKAGE_FOLDER) else file


def recording_of(recorder: Recorder, title: str | None) -> Recording:
    """Make the recording of a run. Without a `title`, it is named after its root."""
    journal = recorder.journal
    calls = len(journal.nodes) - 1
    if journal.outermost == 1:
        journal.drop_root()
    return Recording(
        title=title or journal.nodes[0].label,
        verb=CALLS,
        order=CALLS,
        reversible=False,
        status=recorder.status,
        summary=_summary(journal, calls, recorder.status, recorder.error),
        nodes=journal.nodes,
        steps=journal.steps,
        scene=journal.scene(),
    )


def _summary(journal: Journal, calls: int, status: Status, error: BaseException | None) -> str:
    size = counted(calls, "call")
    if hits := sum(event is Event.BOUND for event, _ in journal.steps):
        size += f" ({counted(hits, 'cache hit')})"
    if journal.yields:
        size += f" and {counted(len(journal.yields), 'yield')}"
    if status is Status.INTERRUPTED:
        return f"Interrupted after {size}."
    if status is not Status.COMPLETE:
        return f"Cut at the {status.value.replace('_', ' ')} after {size}: the program was stopped."
    if isinstance(error, SystemExit):
        return f"Exited after {size}."
    if error is not None:
        return f"Failed after {size}, with {shortened(described(error), 80)}"
    value = journal.nodes[0].value
    return f"Finished after {size}." if value in ("", "None") else f"Returned {shortened(value, 60)} after {size}."
