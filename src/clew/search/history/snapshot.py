"""The data that a problem's methods reach, as it is at one moment."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from operator import is_
from typing import Any, NamedTuple

from clew.problem import METHODS, Problem
from clew.search.history.holders import ATOMS, COLLECTIONS, contents, refill
from clew.search.history.reach import Reach

SEARCHING = METHODS - {"label"}


class Change(NamedTuple):
    """What the holder with this `number` held, and holds."""

    number: int
    before: list[Any]
    after: list[Any]


class DataSnapshot:
    """Taking one costs time in proportion to the data, and so does each look at it.

    >>> class Tally(Problem):
    ...     calls = []
    ...     def root(self):
    ...         self.calls.append("root")
    >>> snapshot = DataSnapshot(problem := Tally())
    >>> with snapshot.undoing():
    ...     problem.root(), snapshot.changed()
    (None, True)
    >>> problem.calls
    []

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
        views, sizes, items, others, held = self._outline
        try:
            return (
                list(map(len, views)) != sizes
                or list(chain.from_iterable(views)) != items
                or list(map(contents, others)) != held
            )
        except Exception:  # An item was replaced, by one that will not compare.
            return True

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
    def _outline(self) -> tuple[list[Any], list[int], list[Any], list[Any], list[list[Any]]]:
        """Return live views of the collections with their sizes and items, and the other holders with theirs."""
        views, copies, others, held = list[Any](), list[list[Any]](), list[Any](), list[list[Any]]()
        for holder, before in zip(self.holders, self._held, strict=True):
            if isinstance(holder, dict):
                views += holder, holder.values()
                copies += before[::2], before[1::2]
            elif isinstance(holder, COLLECTIONS):
                views.append(holder)
                copies.append(before)
            else:
                others.append(holder)
                held.append(before)
        return views, list(map(len, copies)), list(chain.from_iterable(copies)), others, held


def _is_same(before: list[Any], after: list[Any]) -> bool:
    return len(before) == len(after) and (all(map(is_, before, after)) or all(map(_is_same_item, before, after)))


def _is_same_item(old: Any, new: Any) -> bool:
    return old is new or (type(old) is type(new) and type(old) in ATOMS and old == new)
