"""Answers to standard output, everything else to standard error, and the exit statuses."""

import shutil
import sys
from typing import TYPE_CHECKING

from clew.result import Status
from clew.view.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

COMPLETE, BAD_INPUT, AT_A_LIMIT, INTERRUPTED = 0, 2, 3, 130


def exit_status(status: Status) -> int:
    return {Status.COMPLETE: COMPLETE, Status.INTERRUPTED: INTERRUPTED}.get(status, AT_A_LIMIT)


def terminal_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 120


def say(answer: "RenderableType") -> None:
    """Print an answer. Text is printed as it is, but for control characters; anything else is drawn by Rich."""
    if isinstance(answer, str):
        print(printable(answer, keep="\n\t"))
        return
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 1_000_000)
    with console.capture() as captured:
        console.print(answer)
    sys.stdout.write(captured.get())


def note(message: str) -> None:
    """Print a warning, an error or a remark."""
    sys.stdout.flush()
    print(printable(message, keep="\n\t"), file=sys.stderr, flush=True)


def aside(message: str) -> None:
    """Print statistics, dimly, and only for a person at a terminal."""
    if sys.stderr.isatty():
        sys.stdout.flush()
        print(f"\x1b[2m{printable(message)}\x1b[0m", file=sys.stderr, flush=True)
