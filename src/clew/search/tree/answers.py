"""Answers that stay as they are when the search goes on."""

import copy
from array import array
from enum import Enum
from operator import is_
from typing import Any

from clew.problem import Problem, overrides
from clew.search.builtin import is_trusted
from clew.search.goals import Goal
from clew.search.history.holders import ATOMS, COLLECTIONS, Fields, contents, has_fields, is_array, refill
from clew.search.history.reach import is_machinery
from clew.search.history.snapshot import DataSnapshot
from clew.search.tree.branch import Descent


class Answers:
    """Calls `answer`, and copies what the search made or has changed. The user's own objects stay their own."""

    def __init__(self, problem: Problem[Any, Any], goal: Goal) -> None:
        self._problem, self._is_trusted = problem, is_trusted(problem)
        # Only what the data was like at the start can show that `answer` returns a field that is marked in place.
        is_at_risk = overrides(problem, "answer") and not self._is_trusted and not goal.counts
        self._data = DataSnapshot(problem) if is_at_risk and not goal.ends_at_solution else None

    def __call__(self, descent: Descent) -> Any:
        answer = descent.answer()
        if self._is_trusted or (type(answer) is tuple and ATOMS.issuperset(map(type, answer))):
            return answer
        try:
            return self._detached(answer, {})
        except RecursionError:  # Only a chain of links is so deep, and scratch data is not kept in one.
            return answer

    def _detached(self, item: Any, copies: dict[int, Any]) -> Any:
        """Return `item` itself if nothing in it can change, and otherwise a copy."""
        kind = type(item)
        if kind in ATOMS or callable(item) or isinstance(item, frozenset | Enum):
            return item
        if id(item) in copies:
            return copies[id(item)]
        if isinstance(item, tuple):
            parts = [self._detached(part, copies) for part in item]
            return item if all(map(is_, parts, item)) else tuple.__new__(kind, parts)
        is_collection = isinstance(item, (*COLLECTIONS, bytearray, array)) or is_array(item)
        self._data = self._data or DataSnapshot(self._problem)
        is_users_own = item in self._data.reach
        if not is_collection and (not has_fields(item) or is_machinery(item) or not self._data.reach.code.owns(kind)):
            return item
        copies[id(item)] = item
        holder = item if is_collection else Fields(item)
        held = contents(holder)
        parts = held if ATOMS.issuperset(map(type, held)) else [self._detached(part, copies) for part in held]
        is_intact = parts is held or all(map(is_, parts, held))
        # An empty collection may be one that has not been marked yet.
        if is_intact and (self._data.still_holds(item, held) and held if is_users_own else _is_frozen(item)):
            return item
        copies[id(item)] = copied = copy.copy(item)
        if not is_intact:
            refill(copied if is_collection else Fields(copied), parts)
        return copied


def _is_frozen(item: Any) -> bool:
    return bool(getattr(getattr(item, "__dataclass_params__", None), "frozen", False))
