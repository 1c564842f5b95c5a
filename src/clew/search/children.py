"""Calling `children`, with its mistakes explained."""

from collections.abc import Callable, Iterator
from inspect import isgeneratorfunction
from types import MethodType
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
    def gave(cls, problem: Problem[Any, Any], step: Any) -> "NotAPair":
        return cls.of(problem, f"it gave {step!r}")


def open_children(problem: Problem[Any, Any], state: Any) -> Iterator[Any]:
    """Call `children`, and explain the mistake if it gives nothing to iterate over."""
    children = problem.children(state)
    try:
        return iter(children)
    except TypeError:
        raise NotAPair.of(problem, f"it returned {children!r}") from None


def opener(problem: Problem[Any, Any]) -> Callable[[Any], Iterator[Any]]:
    """Return `open_children` for an inner loop, where a call costs as much as a simple node."""
    children: Callable[[Any], Any] = problem.children
    return children if isgeneratorfunction(children) else MethodType(open_children, problem)


def unpack(problem: Problem[Any, Any], step: Any) -> tuple[Any, Any]:
    """Return the move and the child that `children` yielded, or explain the mistake. Inner loops spell this out."""
    try:
        move, child = step
    except (TypeError, ValueError):
        raise NotAPair.gave(problem, step) from None
    return move, child
