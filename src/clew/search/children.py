"""Calling `children`, with its mistakes explained."""

from collections.abc import Callable, Iterator
from inspect import isgeneratorfunction
from itertools import islice
from types import MethodType
from typing import Any

from clew.errors import InputError
from clew.problem import Problem, has_hook, overrides
from clew.search.bytecode import code_of, place, yields_of

# `children` may be endless, so a graph search reads the clock after so many, and not only after each state.
CHILDREN_PER_LOOK = 64


class NotAPair(InputError):
    """`children` gave something other than `(move, child)` or `(move, child, cost)`."""

    @classmethod
    def of(cls, problem: Problem[Any, Any], cause: str, where: str = "") -> "NotAPair":
        """Unless `where` says, name the one `yield` that can be at fault, or else the method."""
        if not where and (code := code_of(problem.children)):
            lines = {line for line, length in yields_of(code) if length not in (2, 3)}
            where = place(code, lines.pop() if len(lines) == 1 else None)
        name = type(problem).__name__
        return cls(f"{where}{name}.children must yield (move, child) pairs or (move, child, cost), but {cause}")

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
    """Return the move and the child that `children` yielded, or explain the mistake. Inner loops try a pair first."""
    return step[:2] if type(step) is tuple and 1 < len(step) < 4 else unpack_with_cost(problem, step)[:2]


def unpack_with_cost(problem: Problem[Any, Any], step: Any) -> tuple[Any, Any, list[Any]]:
    """As `unpack`, with a list that holds the move's own cost if it has one."""
    try:
        move, child, *cost = islice(step, 4)
    except (TypeError, ValueError):
        raise NotAPair.gave(problem, step) from None
    if len(cost) > 1 or (cost and isinstance(step, str)):
        raise NotAPair.gave(problem, step)
    return move, child, cost


def spells_costs(problem: Problem[Any, Any]) -> bool | None:
    """Say whether some moves have a cost of their own, if the text of `children` shows that."""
    code = code_of(problem.children)
    lengths = {length for _, length in yields_of(code)} if code else None
    return False if lengths == {2} else True if lengths and 3 in lengths else None


def is_graph(problem: Problem[Any, Any]) -> bool:
    """Say whether a problem shows that it is meant for graph search, where its tree may well be endless."""
    has_method = any(overrides(problem, method) for method in ("canonical", "cost", "heuristic"))
    drops_states = has_hook(problem, "dominance") and not overrides(problem, "value")
    return bool(problem.reversible or has_method or drops_states or spells_costs(problem))
