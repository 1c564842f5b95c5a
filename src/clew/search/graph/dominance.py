"""Dropping dominated visits from a search by cost: the reference for the compiled one.

A *front* holds the visits of one `dominance` key that have not been dropped. A visit is dropped for a rival whose
score is no lower and whose cost is no higher, unless that is its ancestor, which may need it to get anywhere.

Over moves that cost nothing, two states of one cost may each need the other. So a tie in cost never drops a visit that
came by such a move, and once there has been one, it drops no earlier visit.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple

from clew.problem import Problem
from clew.search.tree.merging.memo import checked_claim, is_covered


class _Rival(NamedTuple):
    score: tuple[Any, ...]
    spent: Any
    number: int
    key: Hashable


class Fronts:
    """In `cheapest`, the cost of a dropped visit becomes `None`, so that its state may be reached again.

    Attributes:
        dropped: The numbers of the visits that were dropped after they had been queued.
    """

    def __init__(self, problem: Problem[Any, Any], cheapest: dict[Hashable, Any]) -> None:
        self._problem, self._cheapest, self._has_free_move = problem, cheapest, False
        self._fronts: dict[Hashable, list[_Rival]] = {}
        self.dropped: set[int] = set()

    def admit(self, state: Any, key: Hashable, spent: Any, number: int, parent: Any) -> bool:
        """Say whether to make this visit, and if so drop those that it dominates. `parent` is as the queue had it."""
        is_free = parent is not None and spent == parent[3]
        self._has_free_move |= is_free
        if parent is not None and (least := self._cheapest.get(key)) is not None and spent >= least:
            return False
        group, score = checked_claim(self._problem, self._problem.dominance(state))
        front, kept = self._fronts.get(group, ()), []
        for rival in front:
            is_as_cheap = rival.spent < spent or (rival.spent == spent and not is_free)
            if is_as_cheap and is_covered(score, rival.score) and not _descends(parent, rival.number):
                return False
        for rival in front:
            is_as_dear = spent < rival.spent or (spent == rival.spent and not self._has_free_move)
            if is_as_dear and is_covered(rival.score, score):
                self.dropped.add(rival.number)
                if self._cheapest[rival.key] == rival.spent:
                    self._cheapest[rival.key] = None
            else:
                kept.append(rival)
        self._fronts[group] = [*kept, _Rival(score, spent, number, key)]
        return True


def _descends(visit: Any, number: int) -> bool:
    while visit[2] > number:
        visit = visit[-1]
    return bool(visit[2] == number)
