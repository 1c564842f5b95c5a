"""Running a compiled graph search: its memory, its limits and its results."""

import ctypes
import struct
import threading
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from time import perf_counter
from typing import Any, NamedTuple

from clew.compiler.pages import Memory
from clew.compiler.program import EACH_CALL, Exactly, Own, Program, Whole, compile_call
from clew.compiler.refusal import Refusal
from clew.compiler.runtime import memory, packing
from clew.compiler.runtime.primitives import Box
from clew.compiler.workspace import Workspace
from clew.kernels.patience import patiently
from clew.machine import free_memory
from clew.result import Status
from clew.search.graph.cheapest import replay
from clew.search.graph.compiled import breadth, cheapest
from clew.search.graph.compiled.search import FILL_SLOTS, GO_ON, LIST, START, search
from clew.search.graph.compiled.table import BATCH, CUT_OFF, EXHAUSTED, Table
from clew.search.graph.progress import Progress
from clew.search.graph.records import in_order
from clew.search.graph.space import CostOnMove, Space
from clew.search.hashing import LONGEST_KEY, OFFSET_BITS, OFFSETS
from clew.search.protocol import STEP_SECONDS, UNLIMITED, Stop, Working

FIRST_FUEL, MOST_FUEL, FIRST_SLOTS = 1 << 14, 1 << 24, 1 << 12
# The table is at most this full, and while it is small it grows by more than twice.
LOAD, SMALL_SLOTS = 0.8, 1 << 15
# Iterative deepening is the quicker with fewer repeats than this for each state, and fewer moves on a path.
FEW_REPEATS, MANY_MOVES = 0.25, 200


class Rules(NamedTuple):
    """Those attributes of a `Space` that are built into the code."""

    seeks: bool
    is_symmetric: bool
    may_be_unhashable: bool
    reversible: bool
    graded: bool
    has_cost_method: bool
    has_dominance: bool


def rules_of(space: Space) -> Rules:
    return Rules(*(getattr(space, name) for name in Rules._fields))


def translate_search(space: Space) -> Program:
    (like := Box()).value, order = space.root, cheapest if space.weighted else breadth
    given = Whole(space.problem), Exactly(order), Exactly(rules_of(space)), Own(like), Own(order.Kept()), Own({})
    try:
        program = compile_call(search, *given, EACH_CALL, EACH_CALL, lenient=True)
        refusal = program.refusal
    except Refusal as error:
        if breadth.MAY_HAVE_COSTS not in str(refusal := error):
            raise
    if breadth.MAY_HAVE_COSTS in str(refusal):
        raise CostOnMove
    return program


class CompiledSearch:
    def __init__(self, space: Space, progress: Progress, program: Program) -> None:
        self._space, self._progress, self._lock = space, progress, threading.Lock()
        room = min(progress.control.memory_limit, free_memory(), OFFSETS // 2)
        self._workspace = Workspace(program, room)
        staged = 2 * BATCH * LONGEST_KEY + packing.SLACK
        sizes = {"records": room + 2 * staged, "stage": staged, "codes": 16 * BATCH, "sizes": 8 * breadth.SIZES_HELD}
        self._memory = {name: Memory(size) for name, size in sizes.items()}
        self._slots: Memory | None = None
        self._table = Table(room=room, **{name: each.address for name, each in self._memory.items()})
        depth = progress.control.request.max_depth
        self._table.most_layers = UNLIMITED if depth is None else min(depth + 1, UNLIMITED)
        self._table.most_nodes = min(progress.most_nodes, UNLIMITED)
        self._layers: list[int] = []

    @property
    def is_full(self) -> bool:
        """Whether the table is about to grow. Unlike other pauses, this comes at the same place in every run."""
        return bool(self._table.count > self._table.capacity)

    @property
    def suits_deepening(self) -> bool:
        """Whether the search so far has been much like that of a bushy tree, with whole costs."""
        table, moves = self._table, len(list(islice(self._places_up(self._table.cursor), MANY_MOVES)))
        return not table.is_real and table.repeats < FEW_REPEATS * table.count and moves < MANY_MOVES

    def steps(self, should_leave: Callable[[int], bool]) -> Working[bool]:
        """Search, and say whether that came to its end. `should_leave` is given the number of states."""
        table, entry, fuel = self._table, START, FIRST_FUEL
        try:
            self._grow(FIRST_SLOTS)
            while True:
                started, table.fuel = perf_counter(), fuel
                patiently(partial(self._call, entry, table))
                if table.fuel < 0:
                    fuel = max(1, int(fuel * min(8, STEP_SECONDS / max(perf_counter() - started, 1e-6))))
                    fuel = min(fuel, MOST_FUEL)  # Among thin layers, calls end early however much they are given.
                self._report()
                if table.status:
                    self._finish()
                    return True
                yield ()
                if should_leave(table.count):
                    return False
                slots, entry = 1 << 64 - table.shift, GO_ON
                if table.count > LOAD * slots:
                    self._grow(slots * (2 if slots > SMALL_SLOTS else 4))
                self._require(1 << 64 - table.shift)
        finally:  # The result holds the last layer. A call that a limit has left behind must not lose its slots.
            if self._lock.acquire(blocking=False):
                self._slots = None
                self._lock.release()

    def _call(self, entry: int, table: Table) -> Any:
        with self._lock:
            if entry != LIST and not self._slots:
                return None
            if (status := self._workspace.call(ctypes.addressof(table), entry)) >= 0:
                return self._workspace.result() if entry == LIST else None
        if (refusal := self._workspace.program.why(status)).cause == memory.OUT_OF_MEMORY:
            self._progress.control.require(2 * table.room)
            raise Stop(Status.MEMORY_LIMIT)
        raise refusal

    def _require(self, slots: int) -> None:
        heap = self._workspace.context.frontier - self._workspace.context.heap
        self._progress.control.require(self._table.used + 8 * slots + heap)
        if self._table.used > self._table.room:
            raise Stop(Status.MEMORY_LIMIT)

    def _grow(self, slots: int) -> None:
        table, self._slots = self._table, None
        self._require(slots)
        self._slots = Memory(8 * slots, is_dense=True)
        table.slots, table.shift, table.capacity = self._slots.address, 65 - slots.bit_length(), int(LOAD * slots)
        if table.used:
            patiently(partial(self._call, FILL_SLOTS, table))

    def _report(self) -> None:
        table, progress = self._table, self._progress
        if self._space.weighted:
            if table.expanded:
                bound, lefts = struct.unpack("2d", struct.pack("2q", table.bound, table.lefts))
                progress.mean_heuristic = lefts / table.expanded
                progress.visit(table.expanded)
                progress.rule_out(bound if table.is_real else int(bound))
            return
        if table.layers > table.reported:
            self._layers += self._memory["sizes"].words[: table.layers - table.reported]
            table.reported = table.layers
            progress.add_layer(self._layers, table.known, None, partial(self._last, Table.from_buffer_copy(table)))
        progress.expanded = table.expanded
        progress.visit(table.count)

    def _last(self, table: Table) -> list[Any]:
        states, table = [], Table.from_buffer_copy(table)
        table.turn = -1
        while table.last < table.new:
            states += self._call(LIST, table)
        return in_order(map(self._space.key, states) if self._space.is_symmetric else states)

    def _finish(self) -> None:
        table, progress = self._table, self._progress
        if table.status == CUT_OFF:
            return progress.cut_off()
        if table.status == EXHAUSTED:
            return progress.exhaust(table.count)
        # At the node limit, this is where the search stops.
        progress.visit(nodes := 1 + (table.expanded if self._space.weighted else table.known))
        return progress.solve(replay(self._space, list(self._places_up(table.cursor))[::-1]), nodes)

    def _places_up(self, record: int) -> Iterator[int]:
        while record:
            start = self._table.records + record
            link = ctypes.c_int64.from_address(start + 2 + ctypes.c_uint16.from_address(start).value).value
            yield link >> OFFSET_BITS
            record = (link & OFFSETS) - 1
