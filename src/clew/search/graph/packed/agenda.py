"""The kernels of Dijkstra's search and A*. They keep to the interpreter's order exactly; see `graph.cheapest`.

Costs are floats, which are exact for integers below 2**53. Anything else is left to the interpreter.
"""

from typing import Any, NamedTuple

from numba import int64, uint64

from clew.kernels.kernel import inline, kernel
from clew.search.graph.packed.expansion import DONE, FULL, MISFIT, SOLVED, expand_batch
from clew.search.graph.packed.words import copy_key, digest, pack, row_end

EXHAUSTED, INEXACT, INVALID = 4, 5, 6
EXACT_BELOW, INFINITY = 2.0**53, float("inf")

# The columns of `visits`; its flags; the columns of `queue`; and the counters.
PARENT, PLACE, FLAGS = range(3)
IS_SOLUTION, IS_REPLACED = 1, 2
TOTAL, LEFT, VISIT = range(3)
VISITS, QUEUED, STATES, NODES, DETAIL = range(5)


class Agenda(NamedTuple):
    """The arrays of a search by cost.

    Attributes:
        keys, states: For each visit, packed. They are one array unless symmetric states count once.
        visits, spent: For each visit, its links and flags, and its cost so far.
        table: By the digest of a key, its cheapest visit, or -1. It has twice as many slots as `visits` has lines.
        queue: A binary heap of the visits that wait.
        counters: `DETAIL` is the visit that is a solution, or the start of the row that does not fit.
    """

    keys: Any
    states: Any
    visits: Any
    spent: Any
    table: Any
    queue: Any
    counters: Any


@kernel
def advance(link: Any, agenda: Agenda, reals: Any, float_cost: bool, float_heuristic: bool, most_nodes: int) -> int:
    """Expand visits until `most_nodes` have been, and return why not more. `reals` is the entries, seen as floats.

    A visit leaves the queue only once nothing can go wrong with its children.
    """
    visits, counters, entries = agenda.visits, agenda.counters, link[5]
    while counters[QUEUED]:
        visit = int64(agenda.queue[0, VISIT])
        if visits[visit, FLAGS] & IS_REPLACED:
            _pop(agenda.queue, counters)
            continue
        if counters[NODES] >= most_nodes:
            return DONE
        if visits[visit, FLAGS] & IS_SOLUTION:
            counters[DETAIL] = visit
            return SOLVED
        words = expand_batch(link, agenda.states, visit, 1)
        status = words if words < 0 else _stage(link, agenda, words)
        if status != DONE:
            return status
        _pop(agenda.queue, counters)
        counters[NODES] += 1
        entry, staged = 0, counters[VISITS]
        while entry < words:
            tag, entry = int64(entries[entry]), row_end(entries, row_end(entries, entry + 1))
            cost = reals[entry] if float_cost else float(int64(entries[entry]))
            left = reals[entry + 1] if float_heuristic else float(int64(entries[entry + 1]))
            if not cost >= 0 or left != left:
                return INVALID
            spent, left = agenda.spent[visit] + cost, max(left, 0.0)
            if EXACT_BELOW <= spent < INFINITY or EXACT_BELOW <= spent + left < INFINITY:
                return INEXACT
            _offer(agenda, link[3], staged, visit, tag, spent, left)
            entry, staged = entry + 2, staged + 1
    return EXHAUSTED


@kernel
def enter(agenda: Agenda, width: int, start: int, stop: int) -> None:
    """Put these visits in the table. A later visit to a state is the cheaper, and takes the slot."""
    for visit in range(start, stop):
        agenda.table[_slot_of(agenda, width, visit)] = visit


@inline
def _stage(link: Any, agenda: Agenda, words: int) -> int:
    """Pack the children into the lines after the last visit."""
    _, _, layout, width, _, entries = link
    entry, line = 0, agenda.counters[VISITS]
    while entry < words:
        if line == len(agenda.visits):
            return FULL
        entry += 1
        for target in (agenda.keys, agenda.states):
            if not pack(layout, width, entries, entry, target, line * width):
                agenda.counters[DETAIL] = entry
                return MISFIT
            entry = row_end(entries, entry)
        entry, line = entry + 2, line + 1
    return DONE


@inline
def _offer(agenda: Agenda, width: int, staged: int, parent: int, tag: int, spent: float, left: float) -> None:
    """Make a visit of a staged child, unless its state has one as cheap."""
    visits, counters, slot = agenda.visits, agenda.counters, _slot_of(agenda, width, staged)
    rival, visit = agenda.table[slot], counters[VISITS]
    if rival < 0:
        counters[STATES] += 1
    elif spent < agenda.spent[rival]:
        visits[rival, FLAGS] |= IS_REPLACED
    else:
        return
    copy_key(agenda.keys, staged * width, agenda.keys, visit * width, width)
    copy_key(agenda.states, staged * width, agenda.states, visit * width, width)
    visits[visit, PARENT], visits[visit, PLACE], visits[visit, FLAGS] = parent, tag >> 1, tag & IS_SOLUTION
    agenda.table[slot], agenda.spent[visit], counters[VISITS] = visit, spent, visit + 1
    counters[QUEUED] += 1
    _rise(agenda.queue, counters[QUEUED] - 1, (spent + left, left, float(visit)))


@inline
def _slot_of(agenda: Agenda, width: int, line: int) -> int:
    keys, table = agenda.keys, agenda.table
    slot = int64(digest(keys, line * width, width) >> uint64(24)) & (len(table) - 1)
    while table[slot] >= 0:
        difference = uint64(0)
        for word in range(width):
            difference |= keys[table[slot] * width + word] ^ keys[line * width + word]
        if difference == 0:
            break
        slot = (slot + 1) & (len(table) - 1)
    return int(slot)


@inline
def _pop(queue: Any, counters: Any) -> None:
    """Sink the hole at the top to a leaf, and let the last item rise from there."""
    counters[QUEUED] -= 1
    size, hole = counters[QUEUED], 0
    while 2 * hole + 1 < size:
        left, right = 2 * hole + 1, 2 * hole + 2
        child = right if right < size and _item(queue, right) < _item(queue, left) else left
        _put(queue, hole, _item(queue, child))
        hole = child
    _rise(queue, hole, _item(queue, size))


@inline
def _rise(queue: Any, hole: int, item: tuple[float, float, float]) -> None:
    while hole and item < _item(queue, (hole - 1) >> 1):
        _put(queue, hole, _item(queue, (hole - 1) >> 1))
        hole = (hole - 1) >> 1
    _put(queue, hole, item)


@inline
def _item(queue: Any, index: int) -> tuple[float, float, float]:
    return queue[uint64(index), TOTAL], queue[uint64(index), LEFT], queue[uint64(index), VISIT]


@inline
def _put(queue: Any, index: int, item: tuple[float, float, float]) -> None:
    queue[uint64(index), TOTAL], queue[uint64(index), LEFT], queue[uint64(index), VISIT] = item
