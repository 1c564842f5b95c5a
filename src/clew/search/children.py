"""Calling `children`, with its mistakes explained.

The searches' inner loops spell these functions out, since a call costs as much as a simple node.
"""

from collections.abc import Iterator
from typing import Any

from clew.errors import InputError
from clew.problem import Problem
from clew.search.bytecode import code_of, doubtful_yields, place

# `children` may be endless, so a graph search reads the clock after so many, and not only after each state.
CHILDREN_PER_LOOK = 64


class NotAPair(InputError):
    """`children` gave something other than `(move, child)`."""

    @classmethod
    def of(cls, problem: Problem[Any, Any], cause: str, where: str = "") -> "NotAPair":
        """Unless `where` says, name the one `yield` that can be at fault, or else the method."""
        if not where and (code := code_of(problem.children)):
            lines = doubtful_yields(code)
            where = place(code, lines.pop() if len(lines) == 1 else None)
        return cls(f"{where}{type(problem).__name__}.children must yield (move, child) pairs, but {cause}")

    @classmethod
    def returned(cls, problem: Problem[Any, Any], children: Any) -> "NotAPair":
        return cls.of(problem, f"it returned {children!r}")

    @classmethod
    def gave(cls, problem: Problem[Any, Any], step: Any) -> "NotAPair":
        return cls.of(problem, f"it gave {step!r}")


def open_children(problem: Problem[Any, Any], state: Any) -> Iterator[Any]:
    """Call `children`, and explain the mistake if it gives nothing to iterate over."""
    children = problem.children(state)
    try:
        return iter(children)
    except TypeError:
        raise NotAPair.returned(problem, children) from None


def unpack(problem: Problem[Any, Any], step: Any) -> tuple[Any, Any]:
    """Return the move and the child that `children` yielded, or explain the mistake."""
    try:
        move, child = step
    except (TypeError, ValueError):
        raise NotAPair.gave(problem, step) from None
    return move, child
