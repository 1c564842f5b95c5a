"""Depth-first search in the interpreter: the reference for every other engine."""

import operator
from collections.abc import Callable, Iterator
from itertools import chain
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew.compiler.refusal import place_of
from clew.errors import InputError
from clew.problem import Problem, overrides
from clew.search.children import opener, unpack
from clew.search.goals import Found, Goal
from clew.search.protocol import Budget, Incumbent, Outcome
from clew.search.tree.branch import Branch, Descent

if TYPE_CHECKING:
    from clew.search.tree.merging.memo import Memo

_NONE, _SEQUENCES = object(), (tuple, list)
LONGEST_STRIDE, QUICK_SECONDS = 32, 0.001

Answering = Callable[[Descent], Any]


def walk(
    descent: Descent,
    floor: int,
    goal: Goal,
    budget: Budget,
    incumbent: Incumbent | None,
    outcome: Outcome[Branch],
    answer: Answering,
    memo: "Memo | None" = None,
) -> Iterator[Any]:
    """Visit nodes until the branch ends or the budget is spent, and yield the answers of a goal that lists them.

    At a `yield`, no method has been called since `answer`, and `descent` and `outcome` say where the walk is.
    """
    memo, budget = memo.begin(budget) if memo else (None, budget)
    problem, levels, path, moves = descent.problem, descent.levels, descent.path, descent.moves
    children, is_solution, expand_solutions = opener(problem), problem.is_solution, problem.expand_solutions
    promising = problem.promising if overrides(problem, "promising") else None
    bound = problem.bound if goal.optimises and overrides(problem, "bound") else None
    # The best value so far, and what it takes to beat it.
    strictly, or_equal = (operator.lt, operator.le) if problem.minimize else (operator.gt, operator.ge)
    best: Any = incumbent.value if incumbent and goal.optimises else _NONE
    beats: Callable[[Any, Any], Any] = or_equal if incumbent and incumbent.loses_ties else strictly
    strides, most_listed, counts, lists = _strides(budget.seconds), budget.solutions, goal.counts, goal.lists
    if descent.opens:
        descent.open()
    # The walk is at child `index` of `level`, at `depth`. The descent's lists are right above there, stale from there
    # to `deepest`, and put in order only when others may look. `granted - fuel` nodes have been counted.
    depth = deepest = len(levels) - 1
    index, move = (path[-1] - descent.arrived, moves[-1]) if levels else (0, None)
    level: Iterator[Any] = chain([(move, descent.state)] * descent.arrived, levels[-1] if depth >= floor else ())
    descent.arrived, granted, fuel, pruned = False, 0, 0, 0

    try:
        while True:
            for step in level:
                try:
                    move, state = step
                except (TypeError, ValueError):
                    move, state = unpack(problem, step)
                index += 1
                if not fuel:
                    if not (fuel := most_listed and min(next(strides), budget.nodes - granted)):
                        descent.stand_at(depth, index, move)
                        descent.state, descent.arrived = state, True
                        outcome.left = descent.rest(floor)
                        return
                    granted += fuel
                fuel -= 1
                if promising is not None and not promising(state):
                    pruned += 1
                    continue
                if is_solution(state):
                    if counts:
                        outcome.count += 1
                    elif lists:
                        descent.stand_at(depth, index, move)
                        granted, fuel, most_listed, deepest = granted - fuel, 0, most_listed - 1, depth
                        outcome.nodes, outcome.promising = granted, granted - pruned
                        descent.state, descent.opens = state, expand_solutions
                        yield answer(descent)
                        descent.opens = False
                    else:
                        value = _comparable(problem, "value", problem.value(state)) if goal.optimises else None
                        if best is _NONE or not goal.optimises or beats(value, best):
                            descent.stand_at(depth, index, move)
                            descent.state, deepest, best, beats = state, depth, value, strictly
                            outcome.found = Found(answer(descent), value, tuple(path))
                            if goal.ends_at_solution:
                                return
                    if not expand_solutions:
                        continue
                if bound is not None and (best is not _NONE or depth < 0):
                    limit = bound(state)
                    if type(limit) is not int:
                        _comparable(problem, "bound", limit)
                    if best is not _NONE and not beats(limit, best):
                        continue
                    if depth < 0:  # `bound` speaks of descendants only, but this one is at least as good as `best`.
                        outcome.bound = limit
                if memo is not None and memo.knows(state, depth, granted - fuel, pruned, outcome.count):
                    continue
                level = children(state)
                if depth == deepest:
                    levels.append(level)
                    path.append(-1)
                    moves.append(None)
                    deepest += 1
                path[depth], moves[depth] = index, move
                depth, index = depth + 1, -1
                levels[depth] = level
                break
            else:
                depth -= 1
                if memo is not None and depth == memo.watched:
                    memo.finish(granted - fuel, pruned, outcome.count)
                if depth < floor:
                    del levels[floor:], path[floor:], moves[floor:]
                    return
                level, index, move = levels[depth], path[depth], moves[depth]
    except (Exception, KeyboardInterrupt):
        descent.stand_at(depth, index, move)
        raise
    finally:
        outcome.nodes, outcome.promising = granted - fuel, granted - fuel - pruned
        if memo:
            memo.end(outcome)


def _strides(seconds: float) -> Iterator[int]:
    """Yield how many nodes may go by before the clock is read again, which costs as much as a node. End with 0."""
    stride, now = 1, perf_counter()
    deadline = now + seconds
    while True:
        yield stride
        before, now = now, perf_counter()
        if now > deadline:
            stride = 0
        elif now - before > QUICK_SECONDS:
            stride = 1
        elif stride < LONGEST_STRIDE:
            stride *= 2


def _comparable(problem: Problem[Any, Any], method: str, value: Any) -> Any:
    if value != value or (isinstance(value, _SEQUENCES) and _has_nan(value)):
        raise InputError(
            f"{place_of(problem, method)}: {type(problem).__name__}.{method} gave {value!r}, and NaN is neither better "
            "nor worse than any number; look for a missing figure in the data"
        )
    return value


def _has_nan(value: Any) -> bool:
    return any(map(_has_nan, value)) if isinstance(value, _SEQUENCES) else bool(value != value)
