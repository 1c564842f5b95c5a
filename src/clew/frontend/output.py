"""Answers to standard output, everything else to standard error, and the exit statuses."""

import shutil
import sys
from typing import TYPE_CHECKING, TextIO

from clew.result import Status
from clew.view.text import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

COMPLETE, BAD_INPUT, AT_A_LIMIT, INTERRUPTED = 0, 2, 3, 130


def exit_status(status: Status) -> int:
    return {Status.COMPLETE: COMPLETE, Status.INTERRUPTED: INTERRUPTED}.get(status, AT_A_LIMIT)


def terminal_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 120


def say(answer: "RenderableType") -> None:
    """Print an answer. Text is printed as it is, but for control characters; anything else is drawn by Rich."""
    if isinstance(answer, str):
        print(printable(answer, keep="\n\t"))
    else:
        _console(sys.stdout).print(answer)


def note(message: str) -> None:
    """Print a warning, an error or a remark."""
    sys.stdout.flush()
    print(printable(message, keep="\n\t"), file=sys.stderr, flush=True)


def aside(message: str) -> None:
    """Print statistics, dimly, and only for a person at a terminal."""
    if sys.stderr.isatty():
        sys.stdout.flush()
        _console(sys.stderr).print(printable(message), style="dim", soft_wrap=True)


def _console(stream: TextIO) -> "Console":
    from rich.console import Console

    class Piped(Console):
        def on_broken_pipe(self) -> None:  # Rich would exit, with the status of a failure.
            raise BrokenPipeError

    return Piped(file=stream, markup=False, emoji=False, highlight=False, width=None if stream.isatty() else 1_000_000)
