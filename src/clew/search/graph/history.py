"""Keeping a class with history to one plain pass over its methods.

The interpreter makes such a pass from the root. All other calls are made *aside*, and undone. A search in any other
order, as after a resume or on packed keys, stands only while it leaves the problem's data as it was.

That takes a snapshot of the data, which a short search of a large graph cannot afford. So a plain pass takes one only
on its way, once that costs little beside it. Another engine may then start from the root with this data, provided that
a repeat of the pass with this data comes to the same place.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from time import thread_time
from typing import Any
from weakref import WeakKeyDictionary

from clew.problem import Problem
from clew.search.builtin import is_trusted
from clew.search.history.snapshot import DataSnapshot
from clew.search.history.stored import Codec
from clew.search.protocol import UNLIMITED, Steps, Working

# The share of the time that may go on the data. A search that waits for nothing else to compile allows more.
LOOKING_SHARE, HANDOVER_SHARE = 0.1, 0.35
LEAST_SECONDS, TRIFLING_SECONDS = 0.0003, 0.005
FIRST_MILESTONE = 16
CHANGES_DATA = "the methods change data outside the state, so the order of calls may matter"

# By class: the seconds that its next snapshot is likely to take.
_prices: WeakKeyDictionary[type, float] = WeakKeyDictionary()


class History:
    """The data that a problem's methods reach, as `root` left it or as the plain pass had it at a milestone.

    Attributes:
        is_known: Whether the snapshot has been taken, or none is needed.
        has_shown: Whether a change has been seen. Data that comes back to what it was has history all the same.
        milestone: Once it has expanded this many states, the plain pass calls `pass_milestone`.
    """

    def __init__(self, problem: Problem[Any, Any]) -> None:
        self._problem, self.is_known, self.milestone = problem, is_trusted(problem), UNLIMITED
        self._data: DataSnapshot | None = None
        self._next_look = self._began = 0.0
        self.has_shown = self._is_awaited = False
        # If the snapshot came late: how many states had been expanded, and where the pass was.
        self._moment: tuple[int, Any] | None = None

    @property
    def price(self) -> float:
        """The seconds that a snapshot is likely to take."""
        return max(LEAST_SECONDS, _prices.get(type(self._problem), 0))

    def begin(self, seconds: float = UNLIMITED) -> None:
        """Take the snapshot now, unless that takes more than these seconds."""
        if not self.is_known:
            started = thread_time()
            with suppress(TimeoutError):
                self._data, self.is_known = DataSnapshot(self._problem, seconds=seconds), True
            _prices[type(self._problem)] = (thread_time() - started) * (1 if self.is_known else 2)

    def begin_later(self) -> None:
        """Have the plain pass take the snapshot, if it lasts."""
        if not self.is_known:
            self._began, self.milestone = thread_time(), FIRST_MILESTONE

    def hurry(self) -> None:
        """Note that only the lack of a snapshot keeps the search from compiling."""
        self._is_awaited, self.milestone = True, 0

    def pass_milestone(self, expanded: int, place: Callable[[], Any]) -> None:
        """Between two expansions, take the snapshot if it is due. `place` gives all that the pass will go by."""
        if self._moment:
            raise _Arrived(place() == self._moment[1])
        age = thread_time() - self._began
        seconds = max(TRIFLING_SECONDS, HANDOVER_SHARE * age) if self._is_awaited else LOOKING_SHARE * age
        if seconds > self.price:
            self.begin(seconds)
        self._moment, self.milestone = ((expanded, place()), UNLIMITED) if self.is_known else (None, 2 * expanded + 1)

    @property
    def is_late(self) -> bool:
        """Whether the data may have changed before the snapshot."""
        return self._moment is not None

    def is_repeated_by(self, steps: Steps) -> Working[bool]:
        """Say whether a new plain pass, on the data of the snapshot, comes to where that was taken."""
        assert self._moment
        self.milestone = self._moment[0]
        try:
            with self.aside():
                try:
                    for _ in steps:
                        yield ()
                except _Arrived as arrival:
                    return bool(arrival.args[0]) and not self.changed()
                except Exception:  # On other data, the methods may fail in any way.
                    pass
        finally:
            self.milestone = UNLIMITED
        return False

    @property
    def can_undo(self) -> bool:
        """Whether calls may be made aside. If not, the search must be the plain pass."""
        return self._data.is_restorable if self._data else self.is_known

    def aside(self) -> AbstractContextManager[None]:
        """Run a block on the data as it was, and undo what it does."""
        return self._data.undoing() if self._data else nullcontext()

    def changed(self, *, if_cheap: bool = False) -> bool:
        """Say whether the data differs now, or did at an earlier look."""
        if self._data and not self.has_shown and not (if_cheap and thread_time() < self._next_look):
            started, self.has_shown = thread_time(), self._data.changed()
            self._next_look = started + (thread_time() - started) / LOOKING_SHARE
        return self.has_shown

    def changes(self) -> list[Any]:
        """Return what has changed, as plain data for a checkpoint, or raise `NotPlain`."""
        return Codec(self._data).write_changes() if self._data else []

    def apply(self, changes: list[Any]) -> None:
        """Make the data what it was at `changes`."""
        assert self._data
        Codec(self._data).apply_changes(changes)
        self.has_shown = True

    def restore(self) -> None:
        """Put the data back."""
        if self._data:
            self._data.restore()

    @property
    def cause(self) -> str | None:
        """Why only the plain pass will do, if that is known so far."""
        assert self.is_known
        if self._data and self._data.obstacle:
            return f"the methods draw on {self._data.obstacle}, so no call of them can be repeated"
        return CHANGES_DATA if self.changed() else None


class _Arrived(Exception):
    """A repeat has come to the milestone. The argument says whether it is in the same place."""
