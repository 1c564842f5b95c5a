"""The memory of a compiled walk's table."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from clew.compiler.pages import Memory
from clew.compiler.runtime.packing import SLACK
from clew.search.hashing import OFFSETS
from clew.search.tree.merging.native import FIRST_CLOCK, FIRST_SHIFT, LIMB_BITS, MOST_LIMBS, NOTHING_OPEN, SUMS, Memo

if TYPE_CHECKING:
    from clew.search.tree.merging.plan import Plan

# A third of the room is for slots. Only a larger table gains by large pages.
SLOTS_SHARE, LEAST_DENSE_BYTES = 3, 1 << 27
FORCED_CLOCK, STOPPED_CLOCK = 1 << 62, -(1 << 62)


class NativeMemo:
    def __init__(self, plan: "Plan", deepest: int, stack_bytes: int) -> None:
        room = min(plan.bytes(), OFFSETS // 2)
        bits = max(64 - FIRST_SHIFT, (room // SLOTS_SHARE // 8).bit_length() - 1)
        is_dense, room = room > LEAST_DENSE_BYTES, max(0, room - (8 << bits))
        self._slots = Memory(8 << bits, is_dense=is_dense)
        self._records = Memory(room + SLACK, is_dense=is_dense)
        self._sums, self._debts = Memory(8 * SUMS * MOST_LIMBS), Memory(8 * deepest)
        self._stack = Memory(stack_bytes + 2 * SLACK)
        self.fields = Memo(records=self._records.address, room=room, slots=self._slots.address, least_shift=64 - bits)
        self.fields.sums, self.fields.limbs, self.fields.debts = self._sums.address, 1, self._debts.address
        self.fields.end, self.fields.clock = self._stack.end - SLACK, FORCED_CLOCK if plan.is_forced else FIRST_CLOCK
        self.address = ctypes.addressof(self.fields)
        self.empty()
        self.leave()

    def empty(self) -> None:
        self.fields.used, self.fields.count, self.fields.shift = 0, 0, FIRST_SHIFT
        ctypes.memset(self._slots.address, 0, 8 << 64 - FIRST_SHIFT)

    def leave(self) -> None:
        """Note that the walk will not see its open nodes finished."""
        self.fields.top, self.fields.watched = self._stack.address, NOTHING_OPEN

    @contextmanager
    def stopped(self) -> Iterator[None]:
        clock, self.fields.clock = self.fields.clock, STOPPED_CLOCK
        yield
        self.fields.clock = clock

    def grant(self, fuel: int) -> None:
        """Note fuel that the walk is given, or with a negative number, that it has left."""
        self.fields.spent += fuel
        self.fields.clock += fuel

    def sums(self) -> list[int]:
        """Return the nodes, the pruned nodes and the solutions that have been merged."""
        words = self._sums.words[: SUMS * self.fields.limbs]
        return [sum(limb << LIMB_BITS * at for at, limb in enumerate(words[which::SUMS])) for which in range(SUMS)]
