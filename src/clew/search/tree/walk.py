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
    promising, is_solution, expand_solutions = problem.promising, problem.is_solution, problem.expand_solutions
    judge = _Judge(problem, incumbent) if goal.optimises else None
    deadline, most_nodes, most_listed = perf_counter() + budget.seconds, budget.nodes, budget.solutions
    if descent.opens:
        descent.open()
    state, waiting, nodes, descent.arrived = descent.state, descent.arrived, 0, False

    # If `waiting`, then `state` is the node at `path`, and has not been counted. Otherwise the next node is
    # the next child at the deepest level that has one.
    while waiting or len(levels) > floor:
        if not waiting:
            step = next(levels[-1], _END)
            if step is _END:
                del levels[-1], path[-1], moves[-1]
                continue
            moves[-1], state = unpack(problem, step)
            path[-1] += 1
        waiting = False
        if nodes >= most_nodes or (nodes and perf_counter() > deadline):
            descent.state, descent.arrived = state, True
            outcome.left = descent.rest(floor)
            break
        nodes += 1
        if not promising(state):
            continue
        outcome.promising += 1
        if is_solution(state):
            descent.state = state
            if goal.counts:
                outcome.count += 1
            elif goal.lists:
                outcome.nodes, descent.opens = nodes, expand_solutions
                yield answer(descent)
                descent.opens, most_listed = False, most_listed - 1
                most_nodes = most_nodes if most_listed else nodes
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
    outcome.nodes = nodes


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
