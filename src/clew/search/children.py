"""Calling `children`, with its mistakes explained."""

from collections.abc import Iterator
from types import CodeType
from typing import Any

from clew.errors import InputError
from clew.problem import Problem


def open_children(problem: Problem[Any, Any], state: Any) -> Iterator[Any]:
    """Call `children`, and explain the mistake if it gives nothing to iterate over."""
    children = problem.children(state)
    try:
        return iter(children)
    except TypeError:
        raise _misshapen(problem, f"it returned {children!r}") from None


def unpack(problem: Problem[Any, Any], step: Any) -> tuple[Any, Any]:
    """Return the move and the child that `children` yielded, or explain the mistake."""
    try:
        move, child = step
    except (TypeError, ValueError):
        raise _misshapen(problem, f"it gave {step!r}") from None
    return move, child


def _misshapen(problem: Problem[Any, Any], cause: str) -> InputError:
    code: CodeType | None = getattr(problem.children, "__code__", None)
    place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
    return InputError(f"{place}{type(problem).__name__}.children must yield (move, child) pairs, but {cause}")
