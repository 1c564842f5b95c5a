"""How far each position of a puzzle is from the goal, so that after one wait every hint is immediate.

The verbs do the work, in the interpreter: nobody should wait for a compiler before a hint.
"""

import threading
from collections.abc import Hashable, Iterator
from typing import Any

from clew.frontend.game import think
from clew.problem import Problem
from clew.result import Status
from clew.search.goals import LAYERS
from clew.search.request import Request

MOST_STATES, MOST_TABLES = 150_000, 4

Distances = dict[Hashable, int]

_tables: dict[str, Distances | None] = {}
_lock = threading.Lock()


def distances(problem: Problem[Any, Any]) -> Distances | None:
    """Return the moves needed from each state that can reach a solution, or `None` if there are too many states.

    The problem is reversible, and its `repr` tells it from any other.
    """
    with _lock:
        key = repr(problem)
        table = _tables[key] = _tables.pop(key) if key in _tables else _measure(problem)
        while len(_tables) > MOST_TABLES:
            del _tables[next(iter(_tables))]
        return table


def _measure(problem: Problem[Any, Any]) -> Distances | None:
    request, survey = Request(LAYERS, engine="python"), _Survey(problem)
    if think(survey, Request(LAYERS, engine="python", node_limit=MOST_STATES)).status is not Status.COMPLETE:
        return None
    homeward = _FromSolutions(survey.near, [state for state in survey.near if problem.is_solution(state)])
    return homeward.far if think(homeward, request).status is Status.COMPLETE else None


class _Survey(Problem[Any, Any]):
    """The same graph, which notes each state's neighbours as it is searched."""

    def __init__(self, problem: Problem[Any, Any]) -> None:
        self.problem = problem
        self.near: dict[Hashable, list[Hashable]] = {}

    def root(self) -> Any:
        return self.problem.root()

    def children(self, state: Any) -> list[tuple[Any, Any]]:
        steps = list(self.problem.children(state))
        self.near[state] = [child for _, child in steps]
        return steps


class _FromSolutions(Problem[Any, None]):
    """A root one move before every solution. Breadth first, each state is first met at its distance from them."""

    def __init__(self, near: dict[Hashable, list[Hashable]], solutions: list[Hashable]) -> None:
        self.near, self.solutions = near, solutions
        self.far: Distances = {}

    def root(self) -> None:
        return None

    def children(self, state: Any) -> Iterator[tuple[None, Any]]:
        far = 0 if state is None else self.far[state] + 1
        for child in self.solutions if state is None else self.near[state]:
            self.far.setdefault(child, far)
            yield None, child
