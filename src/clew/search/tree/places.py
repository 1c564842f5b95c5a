"""Whether a replay of a path leads to the place that a walk has reached.

A *place* is all that the rest of a search depends on: the next node, the suspended calls of `children` above it, and
the data that the methods reach. If a walk and a replay come to equal places, anybody may go on from the path.
"""

import decimal
import hashlib
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import islice
from typing import Any

from clew.errors import InputError
from clew.problem import Problem
from clew.search import fingerprint
from clew.search.builtin import is_trusted
from clew.search.children import open_children, unpack
from clew.search.history.digest import Digester
from clew.search.history.reach import Reach
from clew.search.history.set_order import SetOrder
from clew.search.history.snapshot import DataSnapshot
from clew.search.tree.branch import Descent, Path

# A generator of more children than this is taken for endless, and is left suspended.
MOST_UNWOUND = 10_000


class OrderChanged(InputError):
    """A checkpoint's path means something else here than where it was saved."""

    @classmethod
    def of(cls, problem: Problem[Any, Any]) -> "OrderChanged":
        return cls(
            f"{type(problem).__name__}.children does not give the same children in the same order each time and in "
            "each process, so the search cannot be resumed; if it loops over a set, loop over sorted(...)"
        )


class Places:
    """Replays start from the data as it is when this is made, and leave no trace. A copy starts from its own data.

    Attributes:
        sees_order: False if the code is known never to go through a set that the search makes.
    """

    def __init__(self, problem: Problem[Any, Any]) -> None:
        self.problem, self.is_trusted, self.sees_order = problem, is_trusted(problem), True
        self._decimals = decimal.getcontext().copy()
        self._data = None if self.is_trusted else DataSnapshot(problem)
        self._at_start: tuple[Digester, bytes] | None = None

    def __getstate__(self) -> dict[str, Any]:
        order = {} if self.is_trusted else {"_order": self._order}
        return {**vars(self), **order, "_data": None, "_at_start": None}

    @property
    def data(self) -> DataSnapshot:
        self._data = self._data or DataSnapshot(self.problem)
        return self._data

    @property
    def can_replay(self) -> bool:
        return self.is_trusted or self.data.is_restorable

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Call the user's methods as the search would at its start, and then undo all that they did."""
        with decimal.localcontext(self._decimals):
            if self.is_trusted:
                yield
            else:
                with self.data.undoing():
                    yield

    def agree(self, walked: Descent, path: Path | None) -> bool:
        """Say whether a replay of `path` comes to the next node of `walked`. `None` stands for the search's end."""
        if self.is_trusted or not self.can_replay:
            return self.is_trusted
        if path is None:
            return not self.data.changes() or self.of_data() == self._replayed(None)
        return self.of(walked) == self._replayed(path)

    def root_fault(self, *, answers: bool) -> str | None:
        """Say what keeps a second call of `root` from serving as well as the first."""
        if self.is_trusted:
            return None
        data = self.of_data()
        with self.aside():
            first, second = self.of(Descent(self.problem)), self.of(descent := Descent(self.problem))
            if first != second or self.of_data() != data:
                return "`root` gives another state, or leaves other data, each time; prepare that in `__init__`"
            if answers and self.data.changes():
                seen, scratch = Reach(self.problem, ["answer"]), Reach(self.problem, (), descent.state)
                if any(each in seen and each not in self.data.reach for each in scratch.holders):
                    return "`answer` reads the state through a field; let it use its argument"
        return None

    def of(self, descent: Descent) -> bytes:
        """Advance to the next node, and digest the place."""
        descent.advance()
        known, data = self._digest_data()
        digester = Digester(self.data.reach, known)
        # The state comes first, so that the scratch data in it is digested once and not at every level.
        place = digester.of((descent.arrived and descent.state, descent.path, descent.moves, descent.levels))
        return data + place + (self._orders(digester, descent.state) if self.sees_order else b"")

    def of_path(self, path: Path) -> bytes:
        """Digest the place to which `path` leads."""
        with self.aside(), closing(Descent(self.problem, path)) as descent:
            return self.of(descent)

    def of_data(self) -> bytes:
        return self._digest_data()[1]

    def lasting_digest(self, path: Path) -> str:
        """Digest, at each level, the child on `path` and all before it. Checkpoints hold this, so it never changes."""
        problem, digest, levels = self.problem, hashlib.blake2b(digest_size=8), []
        with self.aside():
            state = problem.root()
            for index in path:
                levels.append(open_children(problem, state))
                seen = 0
                for step in islice(levels[-1], index + 1):
                    move, state = unpack(problem, step)
                    # A built-in's moves are public and its states are not, so a later release may change those.
                    digest.update(fingerprint.of_data(move if self.is_trusted else (move, state)).encode())
                    seen += 1
                digest.update(b"/")
                if seen <= index:
                    break
            for level in reversed(levels):  # Undo the marks, in case they were made outside the state.
                deque(islice(level, MOST_UNWOUND), maxlen=0)
        return digest.hexdigest()

    def _replayed(self, path: Path | None) -> bytes | None:
        try:
            if path is not None:
                return self.of_path(path)
            with self.aside():
                self.problem.root()
                return self.of_data()
        except Exception:  # The walk has come this way without it, so it is the replay's own.
            return None

    def _digest_data(self) -> tuple[Digester, bytes]:
        is_at_start = not self.data.changes()
        if is_at_start and self._at_start:
            return self._at_start
        digester = Digester(self.data.reach)
        digested = digester, digester.of_namespaces() + self._orders(digester)
        self._at_start = digested if is_at_start else self._at_start
        return digested

    def _orders(self, digester: Digester, state: Any = None) -> bytes:
        visible = self._order.among(digester.sets, digester.named, state) if digester.sets else []
        return digester.of(tuple(sorted(digester.of(tuple(each)) for each in visible)))

    @cached_property
    def _order(self) -> SetOrder:
        return SetOrder(self.data.reach)
