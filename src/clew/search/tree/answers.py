"""Answers that stay as they are when the search goes on."""

import copy
from array import array
from collections.abc import Collection
from enum import Enum
from functools import cached_property
from itertools import chain
from operator import is_
from typing import Any

from clew.problem import overrides
from clew.search.builtin import is_trusted
from clew.search.history.holders import ATOMS, COLLECTIONS, Fields, contents, has_fields, is_array, refill
from clew.search.history.reach import Reach, is_machinery
from clew.search.history.snapshot import SEARCHING, DataSnapshot
from clew.search.tree.branch import Descent


class Answers:
    """Calls `answer`, and copies what the search may change. Moves and the user's own objects stay their own.

    Make this at the root, before any mark.
    """

    def __init__(self, descent: Descent) -> None:
        problem = self._problem = descent.problem
        self._is_trusted, self._is_moves = is_trusted(problem), not overrides(problem, "answer")
        # Only what they were like at the start can show that some of the user's own objects are marked in place.
        is_safe = self._is_trusted or self._is_moves
        self._start = None if is_safe else DataSnapshot(problem, ["answer"], descent.state)

    def __call__(self, descent: Descent) -> Any:
        answer = descent.answer()
        if self._is_trusted or (self._is_moves and _is_hashable(answer)) or _is_flat(answer, (tuple,)):
            return answer
        if type(answer) is list and _is_flat(answer, (list,)):
            return [item.copy() if type(item) is list else item for item in answer]
        # A move is the user's own, unless it is the very list that the state is made of.
        state = descent.state
        scratch = {id(part) for part in (state, *(state if isinstance(state, tuple) else ())) if not _is_hashable(part)}
        kept = {id(move): move for move in descent.moves if id(move) not in scratch or has_fields(move)}
        try:
            return self._detached(answer, kept)
        except RecursionError:  # Only a chain of links is so deep, and scratch data is not kept in one.
            return answer

    @cached_property
    def _own(self) -> Reach:
        return Reach(self._problem, SEARCHING)

    def _detached(self, item: Any, copies: dict[int, Any]) -> Any:
        """Return `item` itself if the search will not change it, and otherwise a copy."""
        if type(item) in ATOMS or callable(item) or isinstance(item, frozenset | Enum):
            return item
        if id(item) in copies:
            return copies[id(item)]
        if isinstance(item, tuple):
            parts = [self._detached(part, copies) for part in item]
            return item if all(map(is_, parts, item)) else tuple.__new__(type(item), parts)
        if isinstance(item, (*COLLECTIONS, bytearray, array)) or is_array(item):
            return self._copied(item, copies, is_collection=True)
        if not has_fields(item) or is_machinery(item) or (_is_frozen(item) and _is_hashable(item)):
            return item
        if item in self._own and not (self._start and self._start.has_changed(item)):
            return item
        if self._own.code.owns(type(item)):
            return self._copied(item, copies, is_collection=False)
        return self._copied_by_library(item)

    def _copied(self, item: Any, copies: dict[int, Any], *, is_collection: bool) -> Any:
        copies[id(item)] = copied = copy.copy(item)
        held = contents(item if is_collection else Fields(item))
        parts = held if ATOMS.issuperset(map(type, held)) else [self._detached(part, copies) for part in held]
        if not all(map(is_, parts, held)):
            refill(copied if is_collection else Fields(copied), parts)
        return copied

    def _copied_by_library(self, item: Any) -> Any:
        if item.__class__.__hash__ not in (None, object.__hash__):  # It is a value, as a path or a date is.
            return item
        inside = Reach(self._problem, (), item).objects()
        own = {id(each): each for each in inside if each in self._own and self._own.code.owns(type(each))}
        try:
            return copy.deepcopy(item, own)
        except Exception:  # It holds a lock, a file or the like.
            return item


def _is_flat(answer: Any, rows: Collection[type]) -> bool:
    """Say whether an answer is a number or text, or one of `rows` that holds only those, or only rows of those."""
    if type(answer) not in rows:
        return type(answer) in ATOMS
    kinds = set(map(type, answer))
    return kinds <= ATOMS or (kinds <= {tuple, *rows} and ATOMS.issuperset(map(type, chain.from_iterable(answer))))


def _is_hashable(item: Any) -> bool:
    try:
        hash(item)
    except TypeError:
        return False
    return True


def _is_frozen(item: Any) -> bool:
    return bool(getattr(getattr(item, "__dataclass_params__", None), "frozen", False))
