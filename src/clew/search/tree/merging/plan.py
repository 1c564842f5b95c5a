"""Whether a search merges, and by what."""

import math
from collections.abc import Callable
from functools import cache
from numbers import Integral, Real
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.problem import Problem, has_hook
from clew.search.history.reach import Reach
from clew.search.history.snapshot import SEARCHING
from clew.search.history.writes import first_write
from clew.search.protocol import Outcome
from clew.search.request import Request
from clew.search.tree.merging.totals import running_total

# Gives the key and the score of a state. Of two with one key, that with no higher a score need not be searched.
Scoring = Callable[[Any, Any], tuple[Any, Any]]
ASKING = SEARCHING - {"root", "answer"}


class Plan(NamedTuple):
    """
    Attributes:
        is_claimed: Whether the key and the score are the user's. If not, keys are compared strictly, and the methods
            must be shown to go by nothing but the state.
        is_forced: Whether it goes on even where it does not pay.
        room: The bytes for each table, or `None` for a share of what is free.
    """

    scoring: Scoring
    optimises: bool
    counts: bool
    is_claimed: bool
    is_forced: bool
    room: int | None
    workers: int

    @property
    def has_score(self) -> bool:
        return self.scoring is not _whole

    def add_merged(self, outcome: Outcome[Any], nodes: int, pruned: int, count: int) -> None:
        outcome.merged += nodes
        if self.counts:
            outcome.promising, outcome.count = outcome.promising + nodes - pruned, outcome.count + count

    def bytes(self) -> int:
        from clew.machine import free_memory

        return self.room or free_memory() // 2 // self.workers


def make_plan(problem: Problem[Any, Any], request: Request) -> Plan:
    goal = request.goal
    is_claimed = goal.optimises and has_hook(problem, "dominance")
    scoring: Scoring = _claimed if is_claimed else _whole
    if goal.optimises and not is_claimed and (place := running_total(problem)) is not None:
        scoring = _by_total(place, -1 if problem.minimize else 1)
    room = request.memory_limit and max(1, request.memory_limit // 3 // request.workers)
    return Plan(
        scoring, goal.optimises, goal.counts, is_claimed, is_claimed or bool(request.merge), room, request.workers
    )


def _whole(problem: Any, state: Any) -> tuple[Any, Any]:
    return state, ()


def _claimed(problem: Any, state: Any) -> Any:
    return problem.dominance(state)


@cache
def _by_total(place: int, sign: int) -> Scoring:
    def scoring(problem: Any, state: Any) -> tuple[Any, Any]:
        total: Any = state[place]
        if not isinstance(total, Real):
            return (state,), 0
        # A float rounds where an equal integer does not, and an unsigned NumPy integer has no negative.
        key = state[:place], state[place + 1 :], isinstance(total, float)
        return key, sign * (int(total) if isinstance(total, Integral) else total)

    return scoring


def classes_of_root(problem: Problem[Any, Any], seconds: float = math.inf) -> list[type]:
    """Return those that a state may be made of. The search runs their methods even if only `root` names them."""
    return [each for each in Reach(problem, ["root"], seconds=seconds).objects() if isinstance(each, type)]


def obstacle_in(reach: Reach) -> str | None:
    """Say what shows that the methods have effects. A write that this misses is seen in the data as the search runs."""
    if reach.opaque is not None:
        return f"its methods draw on a {type(reach.opaque).__name__}"
    if reach.has_output:
        return "its methods print or write"
    return f"{place}: this changes data outside the state" if (place := first_write(reach)) else None


def unmergeable(problem: Problem[Any, Any], cause: str) -> InputError:
    return InputError(f"{type(problem).__name__} cannot be merged: {cause}; keep all that changes in the state")
