"""Depth-first search in the interpreter: the reference for every other engine."""

import operator
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from clew.compiler.refusal import place_of
from clew.errors import InputError
from clew.problem import Problem, overrides
from clew.search.children import open_children, unpack
from clew.search.goals import Found, Goal
from clew.search.protocol import Budget, Incumbent, Outcome
from clew.search.tree.branch import Branch, Descent

_END = object()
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
    is_solution, expand_solutions = problem.is_solution, problem.expand_solutions
    promising = problem.promising if overrides(problem, "promising") else None
    judge = _Judge(problem, incumbent) if goal.optimises else None
    pace, most_listed, counts = _Pace(budget), budget.solutions, goal.counts
    if descent.opens:
        descent.open()
    state, waiting, descent.arrived = descent.state, descent.arrived, False
    nodes = pruned = next_look = 0

    # If `waiting`, then `state` is the node at `path`, and has not been counted. Otherwise the next node is
    # the next child at the deepest level that has one.
    while waiting or len(levels) > floor:
        if waiting:
            waiting = False
        else:
            for step in levels[-1]:
                try:
                    moves[-1], state = step
                except (TypeError, ValueError):
                    unpack(problem, step)
                    raise
                path[-1] += 1
                break
            else:
                del levels[-1], path[-1], moves[-1]
                continue
        if nodes >= next_look and (not most_listed or (next_look := pace.next_look(nodes)) == nodes):
            descent.state, descent.arrived = state, True
            outcome.left = descent.rest(floor)
            break
        nodes += 1
        if promising and not promising(state):
            pruned += 1
            continue
        if is_solution(state):
            descent.state = state
            if counts:
                outcome.count += 1
            elif goal.lists:
                outcome.nodes, outcome.promising, descent.opens = nodes, nodes - pruned, expand_solutions
                yield answer(descent)
                descent.opens, most_listed, next_look = False, most_listed - 1, nodes
            elif judge is None or judge.improves(state):
                outcome.found = Found(answer(descent), judge.best if judge else None, tuple(path))
                if goal.ends_at_solution:
                    break
            if not expand_solutions:
                continue
        if judge is None or judge.may_improve_below(state):
            if judge and not levels:
                outcome.bound = judge.limit(state)
            levels.append(open_children(problem, state))
            path.append(-1)
            moves.append(None)
    outcome.nodes, outcome.promising = nodes, nodes - pruned


class _Pace:
    """Reading the clock costs as much as a simple node, so quick nodes go by in strides."""

    def __init__(self, budget: Budget) -> None:
        self._looked = perf_counter()
        self._deadline, self._most_nodes, self._stride = self._looked + budget.seconds, budget.nodes, 1

    def next_look(self, nodes: int) -> int:
        """Return the number of nodes at which to ask again, which is `nodes` itself if the budget is spent."""
        before, self._looked = self._looked, perf_counter()
        if nodes and self._looked > self._deadline:
            return nodes
        self._stride = min(2 * self._stride, LONGEST_STRIDE) if self._looked - before < QUICK_SECONDS else 1
        return min(nodes + self._stride, self._most_nodes)


class _Judge:
    """The best value so far, and what it takes to beat it."""

    def __init__(self, problem: Problem[Any, Any], incumbent: Incumbent | None) -> None:
        self._problem = problem
        self._value, self._bound = problem.value, problem.bound if overrides(problem, "bound") else None
        self._strictly, or_equal = (operator.lt, operator.le) if problem.minimize else (operator.gt, operator.ge)
        self._beats = or_equal if incumbent and incumbent.loses_ties else self._strictly
        self.best: Any = incumbent.value if incumbent else _END

    def improves(self, solution: Any) -> bool:
        value = _comparable(self._problem, "value", self._value(solution))
        if self.best is not _END and not self._beats(value, self.best):
            return False
        self.best, self._beats = value, self._strictly
        return True

    def limit(self, root: Any) -> Any:
        """Return a value that no solution beats, if one is known. `bound` speaks of descendants only."""
        if self._bound is None:
            return None
        bound = _comparable(self._problem, "bound", self._bound(root))
        return bound if self.best is _END or self._strictly(bound, self.best) else self.best

    def may_improve_below(self, state: Any) -> bool:
        if self._bound is None or self.best is _END:
            return True
        bound = self._bound(state)
        return bool(self._beats(bound if type(bound) is int else _comparable(self._problem, "bound", bound), self.best))


def _comparable(problem: Problem[Any, Any], method: str, value: Any) -> Any:
    if _has_nan(value):
        raise InputError(
            f"{place_of(problem, method)}: {type(problem).__name__}.{method} gave {value!r}, and NaN is neither better "
            "nor worse than any number; look for a missing figure in the data"
        )
    return value


def _has_nan(value: Any) -> bool:
    return any(map(_has_nan, value)) if isinstance(value, tuple | list) else bool(value != value)
