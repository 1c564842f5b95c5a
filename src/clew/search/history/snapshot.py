"""The data that a problem's methods reach, as it is at one moment."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from operator import call, is_
from typing import Any, NamedTuple

from clew.problem import METHODS, Problem
from clew.search.history.holders import ATOMS, COLLECTIONS, Fields, contents, refill
from clew.search.history.reach import Reach

SEARCHING = METHODS - {"label"}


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
    """

    def __init__(self, problem: Problem[Any, Any], methods: Iterable[str] = SEARCHING, also: Any = None) -> None:
        self.reach = Reach(problem, methods, also)
        self.holders = self.reach.holders
        self._held = list(map(contents, self.holders))

    @property
    def is_restorable(self) -> bool:
        """Say whether any call of the methods can be undone. If not, a change may also go unseen."""
        return self.reach.iterator is None

    def changes(self) -> list[Change]:
        """Return all that differs now."""
        pairs = enumerate(zip(self._held, map(contents, self.holders), strict=True))
        return [Change(number, before, after) for number, (before, after) in pairs if not _is_same(before, after)]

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

    def still_holds(self, item: Any, held: list[Any]) -> bool:
        """Say whether `held` is what an object of the snapshot held."""
        return id(item) not in self._numbers or _is_same(self._held[self._numbers[id(item)]], held)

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
        for holder, before in zip(self.holders, self._held, strict=True):
            outline.add(holder, before)
        return outline

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {
            id(holder.owner if isinstance(holder, Fields) else holder): number
            for number, holder in enumerate(self.holders)
        }


class _Outline:
    """The holders and what they held, laid out so that a few calls into C compare them all."""

    def __init__(self) -> None:
        self.getters, self.names, self.values = list[Any](), list[str](), list[Any]()
        self.views, self.sizes, self.items = list[Any](), list[int](), list[Any]()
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
