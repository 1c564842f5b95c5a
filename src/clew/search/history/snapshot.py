"""The data that a problem's methods reach, as it is at one moment."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from operator import call, is_
from typing import Any, NamedTuple

from clew.problem import METHODS, Problem
from clew.search.history.holders import ATOMS, COLLECTIONS, Fields, contents, refill
from clew.search.history.reach import Reach
from clew.search.history.visibility import Visibility

SEARCHING = METHODS - {"label"} | {"dominance"}


class Change(NamedTuple):
    """What the holder with this `number` held, and holds."""

    number: int
    before: list[Any]
    after: list[Any]


class DataSnapshot:
    """Taking one costs time in proportion to the data, and so does each look at it.

    Args:
        methods: Those whose data counts.
        also: Data to hold as well, such as a state.
        seconds: If it takes much longer than this, it raises `TimeoutError`.
    """

    def __init__(
        self,
        problem: Problem[Any, Any],
        methods: Iterable[str] = SEARCHING,
        also: Any = None,
        seconds: float = math.inf,
    ) -> None:
        self.reach = Reach(problem, methods, also, seconds)
        self.holders = self.reach.holders
        self._held = list(map(contents, self.holders))

    @cached_property
    def obstacle(self) -> str | None:
        """What keeps a call of the methods from being undone, if anything. A change may then go unseen too."""
        if self.reach.opaque is not None:
            return f"a {type(self.reach.opaque).__name__}"
        if sets := [holder for holder in self.holders if isinstance(holder, set)]:
            named = [field for each in self.holders if isinstance(each, Fields) for field in each.read().items()]
            if self.visibility.changes_any(sets, named):
                return "a set that is both changed and looped over"
        return None

    @cached_property
    def visibility(self) -> Visibility:
        return Visibility(self.reach)

    @property
    def is_restorable(self) -> bool:
        return self.obstacle is None

    def changes(self) -> list[Change]:
        """Return all that differs now."""
        outline = self._outline
        are_collections_intact = list(map(len, outline.views)) == outline.sizes and all(
            map(is_, chain.from_iterable(outline.views), outline.items)
        )
        numbers = outline.unviewed if are_collections_intact else range(len(self.holders))
        changes = (Change(number, self._held[number], contents(self.holders[number])) for number in numbers)
        return [change for change in changes if not _is_same(change.before, change.after)]

    def changed(self) -> bool:
        """Say whether any value differs now. This is quick enough to ask at every solution."""
        outline = self._outline
        try:
            return (
                list(map(call, outline.getters, outline.names)) != outline.values
                or list(map(len, outline.views)) != outline.sizes
                or list(chain.from_iterable(outline.views)) != outline.items
                or list(map(contents, outline.others)) != outline.held
            )
        except Exception:  # An item was replaced, by one that will not compare.
            return True

    def has_changed(self, item: Any) -> bool:
        """Say whether an object of the snapshot, or anything in it, differs now."""
        if item not in self.reach or not (changes := self.changes()):
            return False
        inside = Reach(self.reach.problem, (), item)
        return any(getattr(holder := self.holders[each.number], "owner", holder) in inside for each in changes)

    def restore(self) -> None:
        """Put everything back, in the same objects."""
        self.undo(self.changes())

    def undo(self, changes: list[Change]) -> None:
        for change in changes:
            refill(self.holders[change.number], change.before)

    def redo(self, changes: list[Change]) -> None:
        for change in changes:
            refill(self.holders[change.number], change.after)

    @contextmanager
    def undoing(self) -> Iterator[None]:
        """Run a block on the data as it was, and then leave the data as it is now."""
        changes = self.changes()
        self.undo(changes)
        try:
            yield
        finally:
            self.restore()
            self.redo(changes)

    @cached_property
    def _outline(self) -> "_Outline":
        outline = _Outline()
        for number, (holder, before) in enumerate(zip(self.holders, self._held, strict=True)):
            views = len(outline.views)
            outline.add(holder, before)
            if len(outline.views) == views:
                outline.unviewed.append(number)
        return outline


class _Outline:
    """The holders and what they held, laid out so that a few calls into C compare them all."""

    def __init__(self) -> None:
        self.getters, self.names, self.values = list[Any](), list[str](), list[Any]()
        self.views, self.sizes, self.items = list[Any](), list[int](), list[Any]()
        self.unviewed = list[int]()
        self.others, self.held = list[Any](), list[list[Any]]()

    def add(self, holder: Any, before: list[Any]) -> None:
        if isinstance(holder, Fields) and (mapping := holder.mapping()) is not None:
            if holder.names is None:
                return self.add(mapping, before)
            self.getters += [mapping.get] * len(holder.names)
            self.names += holder.names
            self.values += map(dict(zip(before[::2], before[1::2], strict=True)).get, holder.names)
        elif isinstance(holder, dict):
            self._add_view(holder, before[::2])
            self._add_view(holder.values(), before[1::2])
        elif isinstance(holder, COLLECTIONS):
            self._add_view(holder, before)
        else:
            self.others.append(holder)
            self.held.append(before)
        return None

    def _add_view(self, view: Any, before: list[Any]) -> None:
        self.views.append(view)
        self.sizes.append(len(before))
        self.items += before


def _is_same(before: list[Any], after: list[Any]) -> bool:
    return len(before) == len(after) and (all(map(is_, before, after)) or all(map(_is_same_item, before, after)))


def _is_same_item(old: Any, new: Any) -> bool:
    return old is new or (type(old) is type(new) and type(old) in ATOMS and old == new)
