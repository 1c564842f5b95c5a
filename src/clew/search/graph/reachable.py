"""Depth-first search of a graph: each state once, in preorder."""

from collections.abc import Hashable
from time import perf_counter
from typing import Any

from clew.errors import InputError
from clew.problem import Problem
from clew.result import Status
from clew.search.children import open_children, unpack
from clew.search.protocol import STEP_SECONDS, Control, Steps, Stop

_END = object()


def reachable_states(problem: Problem[Any, Any], control: Control) -> Steps:
    """Yield the states one at a time, so that the search never runs ahead of its reader."""
    seen: set[Hashable] = set()
    levels = [iter([(None, problem.root())])]
    pause = perf_counter() + STEP_SECONDS
    while levels:
        step = next(levels[-1], _END)
        if step is _END:
            levels.pop()
            continue
        state = unpack(problem, step)[1]
        if problem.promising(state) and _is_new(problem.canonical(state) if control.request.unique else state, seen):
            if control.nodes_left <= 0:
                raise Stop(Status.NODE_LIMIT)
            control.tally.nodes = control.tally.promising = len(seen)
            yield (state,)
            levels.append(open_children(problem, state))
        elif perf_counter() > pause:
            yield ()
            pause = perf_counter() + STEP_SECONDS


def _is_new(key: Hashable, seen: set[Hashable]) -> bool:
    before = len(seen)
    try:
        seen.add(key)
    except TypeError:
        raise InputError(f"graph search needs states that can be hashed, such as tuples, not {key!r}") from None
    return len(seen) > before
