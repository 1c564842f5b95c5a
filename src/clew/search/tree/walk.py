"""Depth-first search in the interpreter: the reference for every other engine."""

import operator
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from clew.compiler.refusal import place_of
from clew.errors import InputError
from clew.problem import Problem, overrides
from clew.search.children import NotAPair
from clew.search.goals import Found, Goal
from clew.search.protocol import Budget, Incumbent, Outcome
from clew.search.tree.branch import Branch, Descent, Frame

_END, _SEQUENCES = object(), (tuple, list)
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
) -> Iterator[Any]:
    """Visit nodes until the branch ends or the budget is spent, and yield the answers of a goal that lists them.

    At a `yield`, no method has been called since `answer`, and `descent` and `outcome` say where the walk is.
    """
    problem, levels, path, moves = descent.problem, descent.levels, descent.path, descent.moves
    children, is_solution, expand_solutions = problem.children, problem.is_solution, problem.expand_solutions
    promising = problem.promising if overrides(problem, "promising") else None
    judge = _Judge(problem, incumbent) if goal.optimises else None
    bound = problem.bound if judge and overrides(problem, "bound") else None
    strides, most_listed, counts, lists = _strides(budget.seconds), budget.solutions, goal.counts, goal.lists
    if descent.opens:
        descent.open()
    # The walk is at the frame (level, index, move, above), and `descent` catches up only when others may look. The
    # first level is a stand-in for the node that `descent` has arrived at. `granted - fuel` nodes have been counted.
    index, move = (path[-1] - descent.arrived, moves[-1]) if levels else (0, None)
    level = stand_in = iter([(move, descent.state)] if descent.arrived else [])
    above: Frame | None = None
    descent.arrived, granted, fuel, pruned = False, 0, 0, 0

    try:
        while True:
            for step in level:
                try:
                    move, state = step
                except (TypeError, ValueError):
                    raise NotAPair.gave(problem, step) from None
                index += 1
                if not fuel:
                    if not (fuel := most_listed and min(next(strides), budget.nodes - granted)):
                        descent.catch_up((level, index, move, above))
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
                    elif judge is None or judge.improves(state):
                        descent.catch_up((level, index, move, above))
                        descent.state, above = state, None
                        if lists:
                            granted, fuel, most_listed = granted - fuel, 0, most_listed - 1
                            outcome.nodes, outcome.promising = granted, granted - pruned
                            descent.opens = expand_solutions
                            yield answer(descent)
                            descent.opens = False
                        else:
                            outcome.found = Found(answer(descent), judge.best if judge else None, tuple(path))
                            if goal.ends_at_solution:
                                return
                    if not expand_solutions:
                        continue
                if bound is not None and judge is not None:
                    if judge.best is not _END:
                        limit = bound(state)
                        if type(limit) is not int and (type(limit) is not float or limit != limit):
                            _refuse_nan(problem, "bound", limit)
                        if not judge.beats(limit, judge.best):
                            continue
                    if above is None and not levels:
                        outcome.bound = judge.limit(bound(state))
                below = children(state)
                try:
                    below = iter(below)
                except TypeError:
                    raise NotAPair.returned(problem, below) from None
                above, level, index = (level, index, move, above), below, -1
                break
            else:
                if above is not None:
                    level, index, move, above = above
                    continue
                if level is not stand_in:
                    del levels[-1], path[-1], moves[-1]
                if len(levels) <= floor:
                    return
                level, index, move = levels[-1], path[-1], moves[-1]
    except (Exception, KeyboardInterrupt):
        descent.catch_up((level, index, move, above))
        raise
    finally:
        outcome.nodes, outcome.promising = granted - fuel, granted - fuel - pruned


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


class _Judge:
    """The best value so far, and what it takes to beat it."""

    def __init__(self, problem: Problem[Any, Any], incumbent: Incumbent | None) -> None:
        self._problem = problem
        self._strictly, or_equal = (operator.lt, operator.le) if problem.minimize else (operator.gt, operator.ge)
        self.beats = or_equal if incumbent and incumbent.loses_ties else self._strictly
        self.best: Any = incumbent.value if incumbent else _END

    def improves(self, solution: Any) -> bool:
        value = self._problem.value(solution)
        if type(value) is not int:
            _refuse_nan(self._problem, "value", value)
        if self.best is not _END and not self.beats(value, self.best):
            return False
        self.best, self.beats = value, self._strictly
        return True

    def limit(self, bound: Any) -> Any:
        """Return a value that no solution beats, given the root's bound, which speaks of descendants only."""
        _refuse_nan(self._problem, "bound", bound)
        return bound if self.best is _END or self._strictly(bound, self.best) else self.best


def _refuse_nan(problem: Problem[Any, Any], method: str, value: Any) -> None:
    if _has_nan(value):
        raise InputError(
            f"{place_of(problem, method)}: {type(problem).__name__}.{method} gave {value!r}, and NaN is neither better "
            "nor worse than any number; look for a missing figure in the data"
        )


def _has_nan(value: Any) -> bool:
    return any(map(_has_nan, value)) if isinstance(value, _SEQUENCES) else bool(value != value)
