"""Whether a replay of a path leads to the place that a walk has reached.

A *place* is all that the rest of a search depends on: the next node, the suspended calls of `children` above it, and
the data that the methods reach. If a walk and a replay come to equal places, anybody may go on from the path.
"""

import decimal
import hashlib
import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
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
from clew.search.history.snapshot import DataSnapshot
from clew.search.history.visibility import Visibility
from clew.search.tree.branch import MOST_UNWOUND, Descent, Path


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
        holds_marks: Whether the walk has marked data that `root` makes afresh for each replay.
    """

    def __init__(self, problem: Problem[Any, Any], seconds: float = math.inf) -> None:
        self.problem, self.is_trusted = problem, is_trusted(problem)
        self.holds_marks = False
        self._decimals = decimal.getcontext().copy()
        self._data = None if self.is_trusted else DataSnapshot(problem, seconds=seconds)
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
            return not self.data.changes() or self.of_data() == self._replayed(None, self.of)
        # While the data is untouched, none of it need be read.
        quick = self._by_identity(walked)
        return (quick is not None and quick == self._replayed(path, self._by_identity)) or (
            self.of(walked) == self._replayed(path, self.of)
        )

    def is_at_rest(self, path: Path) -> bool:
        """Say whether a replay starts with no marks in the data, from those that the walk to `path` has made."""
        with suppress(Exception), self.aside():
            Descent(self.problem, path).unwind()
            self.holds_marks = not self.is_trusted and self.data.changed()
            return not self.holds_marks or self.of_data() == self._replayed(None, self.of)
        return False

    def root_fault(self, *, answers: bool) -> str | None:
        """Say what keeps a second call of `root` from serving as well as the first."""
        if self.is_trusted:
            return None
        with self.aside():
            first, second = Descent(self.problem), Descent(self.problem)
            quick = self._by_identity(first)
            is_same = (quick is not None and quick == self._by_identity(second)) or self.of(first) == self.of(second)
            if not is_same or (self.data.changes() and self.of_data() != self._untouched_data()):
                return "`root` gives another state, or leaves other data, each time; prepare that in `__init__`"
            if answers and self.data.changes():
                seen, scratch = Reach(self.problem, ["answer"]), Reach(self.problem, (), second.state)
                if any(each in seen and each not in self.data.reach for each in scratch.holders):
                    return "`answer` reads the state through a field; let it use its argument"
        return None

    def of(self, descent: Descent) -> bytes:
        """Advance to the next node, and digest the place."""
        descent.advance()
        known, data = self._digest_data()
        return data + self._of_walk(descent, Digester(self.data.reach, known))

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

    def _by_identity(self, descent: Descent) -> bytes | None:
        descent.advance()
        return None if self.data.changes() else self._of_walk(descent, Digester(self.data.reach, by_identity=True))

    def _of_walk(self, descent: Descent, digester: Digester) -> bytes:
        # The state comes first, so that the scratch data in it is digested once and not at every level.
        place = digester.of((descent.arrived and descent.state, descent.path, descent.moves, descent.levels))
        return place + self._orders(digester, descent.state)

    def _replayed(self, path: Path | None, digest: Callable[[Descent], bytes | None]) -> bytes | None:
        # The walk has come this way with no error, so any is the replay's own.
        with suppress(Exception), self.aside(), closing(Descent(self.problem, path or ())) as descent:
            return self.of_data() if path is None else digest(descent)
        return None

    def _untouched_data(self) -> bytes:
        with self.aside():
            return self.of_data()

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
    def _order(self) -> Visibility:
        return self.data.visibility
