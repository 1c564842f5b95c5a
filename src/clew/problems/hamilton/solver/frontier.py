"""Dynamic programming over the frontier of a sweep: fast wherever the graph is narrow, however many its cycles.

A *layer* is the rows between two stages, as a list of arrays, its *shards*. Each stage expands the shards, scatters
the new rows by their hash, and merges each new shard. These calls share nothing, so they run on every core.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np

from clew.formats.graph import Edge
from clew.kernels.hashtable import EMPTY
from clew.problems.hamilton.solver import states
from clew.problems.hamilton.solver.circuit import Circuit, Method
from clew.problems.hamilton.solver.forcing import Array
from clew.problems.hamilton.solver.states import LIMB_BITS, SLOT_BITS, SLOTS_PER_WORD, STATE_WORDS
from clew.problems.hamilton.solver.sweep import Stage, stages
from clew.result import Status
from clew.search.portfolio import Meter
from clew.search.protocol import Control, Snapshot, Steps, Stop, Working

T = TypeVar("T")
R = TypeVar("R")
Layer = list[Array]
# Rows sorted by shard, and where each shard begins.
Scattered = tuple[Array, list[int]]

# A shard and its table stay in the processor's cache.
WORDS_PER_SHARD = 50_000
MOST_WORDS_PER_CALL = 600_000
CALLS_PER_STEP = 8
# The search for one cycle has other methods to turn to, so it leaves a sweep that would hold more than this.
MOST_TRACED_BYTES, WORKING_BYTES_PER_ROW = 600_000_000, 200
# A trace is kept in 32 bits.
MOST_TRACED_ROWS = 1 << 32 - 2 * SLOT_BITS
EFFORT_PER_STAGE, EFFORT_PER_ROW = 60_000, 120


def count_cycles(circuit: Circuit, order: Sequence[int], factor: int, control: Control) -> Steps:
    """Count the cycles, `factor` times each. A checkpoint keeps the order and the last whole layer."""
    done, layer = 0, _first_layer()
    if control.saved:
        order, done = control.saved.state
        layer = [np.array(control.saved.arrays[str(shard)]) for shard in range(len(control.saved.arrays))]
    control.snapshot = lambda: Snapshot((tuple(order), done), {str(shard): rows for shard, rows in enumerate(layer)})
    control.fraction = lambda: done / len(order)
    for stage in islice(stages(circuit, order), done, None):
        size = sum(map(len, layer))
        if size > control.nodes_left:
            raise Stop(Status.NODE_LIMIT)
        layer = yield from _with_room_to_count(layer, stage, control)
        layer = yield from _advance(layer, stage, control, counting=True)
        done += 1
        control.tally.nodes += size
        control.tally.promising += size
    limbs = [int(limb) for rows in layer for row in rows for limb in row[STATE_WORDS:]]
    control.tally.count = factor * sum(limb << LIMB_BITS * place for place, limb in enumerate(limbs))


def find_cycle(circuit: Circuit, order: Sequence[int], meter: Meter) -> Method:
    """Sweep with one trace for each state, then follow the traces back from the last."""
    layer, history, held, control = _first_layer(), [], 0, meter.control
    for stage in stages(circuit, order):
        size = sum(map(len, layer))
        if size >= MOST_TRACED_ROWS or held + WORKING_BYTES_PER_ROW * size > _room(control):
            return None
        meter.spend(EFFORT_PER_STAGE + EFFORT_PER_ROW * size, size)
        layer = yield from _advance(layer, stage, control, counting=False)
        history.append((stage, np.concatenate([rows[:, STATE_WORDS].astype(np.uint32) for rows in layer])))
        held += history[-1][1].nbytes
        if not len(history[-1][1]):
            return []
    edges: list[Edge] = []
    row = 0
    for stage, traces in reversed(history):
        row, slots = divmod(int(traces[row]), 1 << 2 * SLOT_BITS)
        joined = divmod(slots, 1 << SLOT_BITS)
        edges += [(stage.vertex, other) for other, slot in zip(stage.later, stage.slots, strict=True) if slot in joined]
    return edges


def _room(control: Control) -> int:
    return min(MOST_TRACED_BYTES, (control.request.memory_limit or 2 * MOST_TRACED_BYTES) // 2)


def _first_layer() -> Layer:
    return [np.array([[0] * STATE_WORDS + [1]], np.int64)]


def _advance(layer: Layer, stage: Stage, control: Control, *, counting: bool) -> Working[Layer]:
    """Return the layer after `stage`. The given one is left as it is."""
    words = layer[0].shape[1]
    shards = 1 << (sum(rows.size for rows in layer) // WORDS_PER_SHARD).bit_length()
    rows_per_call = max(1, MOST_WORDS_PER_CALL // (words * _fan_out(stage)))
    pieces, first_row = [], 0
    for rows in layer:
        starts = range(0, len(rows), rows_per_call)
        pieces += [(rows[start : start + rows_per_call], -1 if counting else first_row + start) for start in starts]
        first_row += len(rows)
    if not pieces:
        return layer
    expanding = partial(_expand_piece, _encode(stage), _fan_out(stage), shards)
    held = sum(rows.nbytes for rows in layer)
    parts = yield from _in_steps(expanding, pieces, control, held, lambda part: part[0])
    held += sum(rows.nbytes for rows, _ in parts)
    return (yield from _in_steps(partial(_merge_shard, parts, counting), range(shards), control, held, lambda x: x))


def _in_steps(
    call: Callable[[T], R], items: Sequence[T], control: Control, held: int, rows_of: Callable[[R], Array]
) -> Working[list[R]]:
    """Map `call` over `items` on every core, while `held` bytes and the results fit the memory limit."""
    results: list[R] = []
    at_once = CALLS_PER_STEP * control.request.workers
    for start in range(0, len(items), at_once):
        results += control.each(call, items[start : start + at_once])
        held += sum(rows_of(result).nbytes for result in results[start:])
        control.require(held, "the frontier of this graph has too many states")
        yield ()
    return results


def _expand_piece(stage: Array, fan_out: int, shards: int, piece: tuple[Array, int]) -> Scattered:
    rows, first_row = piece
    children = np.empty((len(rows) * fan_out, rows.shape[1]), np.int64)
    children = children[: states.expand(rows, stage, first_row, children)]
    scattered, bounds = np.empty_like(children), np.empty(shards + 1, np.int64)
    states.scatter(_words(children), rows.shape[1], shards.bit_length() - 1, _words(scattered), bounds)
    return scattered, bounds.tolist()


def _merge_shard(parts: list[Scattered], counting: bool, shard: int) -> Array:
    rows = np.concatenate([scattered[bounds[shard] : bounds[shard + 1]] for scattered, bounds in parts])
    table = np.full(2 << len(rows).bit_length(), EMPTY, np.int32)
    return rows[: states.merge(rows, _words(rows), table, counting)].copy()


def _words(rows: Array) -> Array:
    return rows.reshape(-1).view(np.uint64)


def _with_room_to_count(layer: Layer, stage: Stage, control: Control) -> Working[Layer]:
    """Add a limb if the ways to all the next states together might not fit, so that no sum can overflow."""
    # Each row's lower limbs are worth less than one in its top limb.
    top = 0.0
    for start in range(0, len(layer), 100):
        top += sum(float(rows[:, -1].sum(dtype=float)) + len(rows) for rows in layer[start : start + 100])
        if start:
            yield ()
    if top * _fan_out(stage) < 2.0 ** (LIMB_BITS - 1):
        return layer
    widen = partial(np.pad, pad_width=((0, 0), (0, 1)))
    return (yield from _in_steps(widen, layer, control, sum(rows.nbytes for rows in layer), lambda rows: rows))


def _fan_out(stage: Stage) -> int:
    """Bound the children of a state: they take no edge, or one, or two."""
    later = len(stage.later)
    return max(1, later, later * (later - 1) // 2)


def _encode(stage: Stage) -> Array:
    entering = [0] * STATE_WORDS
    for slot in stage.entering:
        entering[slot // SLOTS_PER_WORD] |= slot + 1 << SLOT_BITS * (slot % SLOTS_PER_WORD)
    required = sum(is_required << neighbour for neighbour, is_required in enumerate(stage.required))
    later = [number for each in zip(stage.slots, stage.least, stage.most, strict=True) for number in each]
    return np.array([stage.own, *entering, required, stage.may_close, *later], np.int64)
