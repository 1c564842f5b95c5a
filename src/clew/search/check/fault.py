"""What `check` reports."""

from dataclasses import dataclass
from typing import Any

SHOWN_MOVES = 40


@dataclass(frozen=True)
class Fault:
    """A mistake in a problem's own methods.

    Attributes:
        method: The member at fault, such as `"children"`, `"bound"` or `"reversible"`.
        message: What is wrong.
        path: The moves from the root to the state that shows it.
    """

    method: str
    message: str
    path: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return f"{self.method}: {self.message}\n  at {show_path(self.path)}"


def show_path(moves: tuple[Any, ...]) -> str:
    """Write the way to a state.

    >>> show_path((1, "up"))
    "root > 1 > 'up'"
    """
    steps = [repr(move) for move in moves]
    if len(steps) > SHOWN_MOVES:
        steps[SHOWN_MOVES - 5 : -5] = [f"({len(steps) - SHOWN_MOVES:,} more)"]
    return " > ".join(["root", *steps])
