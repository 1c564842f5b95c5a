"""Running compiled contours: the table that the threads share, and each walk's trail."""

import ctypes
import math
import struct
import threading
from collections import deque
from functools import cached_property
from typing import Any

from clew.compiler.pages import Memory
from clew.compiler.program import EACH_CALL, Exactly, Own, Program, Whole, compile_call
from clew.compiler.refusal import Ground, Overflow, Refusal
from clew.compiler.runtime import memory, packing
from clew.compiler.runtime.primitives import Box
from clew.result import Status
from clew.search.goals import FIRST
from clew.search.graph.compiled.cheapest import EXACT_BELOW, INEXACT
from clew.search.graph.compiled.driver import rules_of
from clew.search.graph.deepening.census import SKETCH_BYTES
from clew.search.graph.deepening.compiled import CELL_BYTES, CHAIN_BITS, STAMPS, Trail, search
from clew.search.graph.deepening.iteration import Report, Threshold, new_token, table_of
from clew.search.graph.space import Space
from clew.search.protocol import Budget, Incumbent, Outcome, Stop
from clew.search.tree import walker
from clew.search.tree.branch import Branch
from clew.search.tree.driver import AMPLE_BYTES, Driver, NativeWalk

TABLE_SHARE, MOST_TABLE_BYTES = 0.5, 1 << 29
# A walk needs this much address space, and touches little of it unless the path is long.
LEAST_WALK_BYTES = 1 << 21
_CHAIN_BYTES = 8 << CHAIN_BITS


def translate_contour(space: Space) -> Program:
    (like := Box()).value, walking = space.root, walker.Rules(*[False] * len(walker.Rules._fields))
    given = Whole(space.problem), Exactly(rules_of(space)), Exactly(walking), Own(like)
    return compile_call(search, *given, EACH_CALL, EACH_CALL, lenient=True)


class _Table:
    """With the cells goes the least total beyond each threshold, since a task may skip what another has seen."""

    def __init__(self, size: int) -> None:
        self.count = size // CELL_BYTES
        # A key may be looked for beyond the last cell, though it is never entered there.
        self.cells = Memory(size + 4 * packing.SLACK, is_dense=True)
        self._least: dict[int, float] = {}
        self._lock = threading.Lock()

    def lower(self, stamp: int, total: float) -> float:
        with self._lock:
            self._least[stamp] = total = min(total, self._least.get(stamp, math.inf))
        return total


class _Trail:
    def __init__(self, walk: NativeWalk, table: _Table, size: int) -> None:
        self._memory = Memory(SKETCH_BYTES + _CHAIN_BYTES + size + packing.SLACK)
        self.table = table
        self.threshold: Threshold | None = None
        start = self._memory.address
        self.fields = Trail(cells=table.cells.address, count=table.count, sketch=start, chains=start + SKETCH_BYTES)
        self._bottom = start + SKETCH_BYTES + _CHAIN_BYTES
        walk.place.memo, self._context, self._end = ctypes.addressof(self.fields), walk.context, self._bottom + size

    def clear(self, threshold: Threshold) -> None:
        trail = self.fields
        self._context.packing_limit = self._end
        ctypes.memset(trail.chains, 0, _CHAIN_BYTES)
        trail.most, trail.least = _bits(threshold.cost) - threshold.is_strict, _bits(math.inf)
        trail.further, trail.near, self.threshold = _bits(threshold.further), _bits(threshold.near), threshold
        trail.stamp, trail.top, trail.is_staged = threshold.stamp, self._bottom, False


class CompiledEngine(Driver):
    """An `Engine` that takes at most `room` bytes in each process.

    Attributes:
        overflow: What has given up for want of bits in this process, if anything.
    """

    name = "compiled"

    def __init__(self, program: Program, space: Space, room: int, workers: int, *, is_timed: bool) -> None:
        each = min(AMPLE_BYTES, max(LEAST_WALK_BYTES, int(room * (1 - TABLE_SHARE)) // workers))
        super().__init__(program, space.problem, FIRST, None, each, is_timed)
        self.marks = False  # A graph's states are never changed.
        self._token, self._table_bytes = new_token(), min(int(TABLE_SHARE * room), MOST_TABLE_BYTES)
        self._trails: dict[NativeWalk, _Trail] = {}
        self._thresholds: dict[int, Threshold] = {}
        self.overflow: Overflow | None = None

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = super().__getstate__() | {"_trails": {}, "_thresholds": {}}
        return {name: value for name, value in state.items() if name != "_table"}

    @cached_property
    def _table(self) -> _Table:
        return table_of(self._token, lambda: _Table(self._table_bytes))

    def walk(self, threshold: Threshold, task: Branch, budget: Budget) -> Report:
        if max(threshold.cost, threshold.further) >= EXACT_BELOW or threshold.stamp > STAMPS:
            raise Refusal(INEXACT, ground=Ground.LIMIT)
        self._thresholds[threading.get_ident()] = threshold
        try:
            outcome = self.run(task, budget, None)
        except Refusal as refusal:
            if refusal.cause == memory.OUT_OF_MEMORY:
                raise Stop(Status.MEMORY_LIMIT, "the path does not fit") from None
            self.overflow = refusal if isinstance(refusal, Overflow) else self.overflow
            raise Refusal(refusal.cause, refusal.place, refusal.ground) from None  # This one pickles.
        return outcome if isinstance(outcome, Report) else Report(left=outcome.left)

    def close(self) -> None:
        """Let go of the memory. A task that is still running holds what it needs."""
        self._trails, self._idle = {}, deque()
        vars(self).pop("_table", None)

    def export(self, task: Branch) -> Any:
        return task

    def adopt(self, data: Any) -> Branch:
        return Branch(*data)

    def _run(self, walk: NativeWalk, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        threshold = self._thresholds[threading.get_ident()]
        trail = self._trails.get(walk) or self._trails.setdefault(
            walk, _Trail(walk, self._table, self.memory_limit // 8)
        )
        if walk.parked != task.path or trail.threshold != threshold:
            walk.parked = None
            trail.clear(threshold)
        try:
            outcome = super()._run(walk, task, budget, incumbent)
        finally:
            least = trail.table.lower(threshold.stamp, struct.unpack("d", struct.pack("q", trail.fields.least))[0])
        if EXACT_BELOW <= least < math.inf:
            raise Refusal(INEXACT, ground=Ground.LIMIT)
        path, sketch = (
            outcome.found and outcome.found.solution.path,
            ctypes.string_at(trail.fields.sketch, SKETCH_BYTES),
        )
        return Report.of(outcome, path, int(least) if least.is_integer() else least, sketch)


def _bits(number: Any) -> int:
    return int(struct.unpack("q", struct.pack("d", float(number)))[0])
