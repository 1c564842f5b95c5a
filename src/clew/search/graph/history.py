"""Keeping a class with history to one plain pass over its methods.

The interpreter makes such a pass from the root. All other calls are made *aside*, and undone. A search in any other
order, as after a resume or on packed keys, stands only while it leaves the problem's data as it was.
"""

from contextlib import AbstractContextManager, nullcontext
from time import thread_time
from typing import Any
from weakref import WeakKeyDictionary

from clew.problem import Problem
from clew.search.builtin import is_trusted
from clew.search.history.snapshot import DataSnapshot
from clew.search.history.stored import Codec

# By class: how much longer the last snapshot took than the searches have since. Many short searches of one large graph
# must not each copy it, so past this many seconds a search does without, and stays in the interpreter.
_debts: WeakKeyDictionary[type, float] = WeakKeyDictionary()
MOST_DEBT = 0.002
# The share of the time that goes on looking for changes, or on storing them.
LOOKING_SHARE = 0.1


class History:
    """The data that a problem's methods reach, as `root` left it. Until `begin`, the problem is taken to have none.

    Attributes:
        can_undo: Whether calls may be made aside. If not, the search must be the plain pass.
    """

    def __init__(self, problem: Problem[Any, Any]) -> None:
        self._problem, self.can_undo = problem, True
        self._data: DataSnapshot | None = None
        self._next_look = self._began = 0.0

    def begin(self, *, is_useful: bool, is_needed: bool) -> None:
        """Take the snapshot, unless the search has no use for one, or can do without one that is dear."""
        kind, self._began = type(self._problem), thread_time()
        if is_trusted(self._problem):
            return
        if is_needed or (is_useful and _debts.get(kind, 0) < MOST_DEBT):
            self._data = DataSnapshot(self._problem)
            # The first snapshot of a class also reads its code.
            _debts[kind], self._began = (thread_time() - self._began) * (kind in _debts), thread_time()
        self.can_undo = self._data is not None and self._data.is_restorable

    def end(self) -> None:
        """Set the time of the search against the debt."""
        if (kind := type(self._problem)) in _debts:
            _debts[kind] -= thread_time() - self._began

    def aside(self) -> AbstractContextManager[None]:
        """Run a block on the data as it was, and undo what it does."""
        return self._data.undoing() if self._data else nullcontext()

    def changed(self, *, if_cheap: bool = False) -> bool:
        """Say whether the data differs now."""
        if self._data is None or (if_cheap and thread_time() < self._next_look):
            return False
        started, changed = thread_time(), self._data.changed()
        self._next_look = started + (thread_time() - started) / LOOKING_SHARE
        return changed

    def changes(self) -> list[Any]:
        """Return what has changed, as plain data for a checkpoint, or raise `NotPlain`."""
        return Codec(self._data).write_changes() if self._data else []

    def apply(self, changes: list[Any]) -> None:
        """Make the data what it was at `changes`."""
        assert self._data
        Codec(self._data).apply_changes(changes)

    def restore(self) -> None:
        """Put the data back."""
        if self._data:
            self._data.restore()

    @property
    def cause(self) -> str | None:
        """Why only the plain pass will do, if that is known so far."""
        if not self.can_undo:
            obstacle = self._data.obstacle if self._data else "data that is too large to look over"
            return f"the methods draw on {obstacle}, so no call of them can be repeated"
        return "the methods change data outside the state, so the order of calls may matter" if self.changed() else None
