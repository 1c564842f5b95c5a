"""The kernels of Dijkstra's search and A*. They keep to the interpreter's order exactly; see `graph.cheapest`.

Costs are floats, which are exact for integers below 2**53. Anything else is left to the interpreter.
"""

from typing import Any, NamedTuple

from numba import int64, uint64

from clew.kernels import heap
from clew.kernels.hashtable import EMPTY, copy_key, find_slot
from clew.kernels.kernel import inline, kernel
from clew.search.graph.packed.expansion import DONE, FULL, MISFIT, SOLVED, expand_batch
from clew.search.graph.packed.words import pack, row_end

EXHAUSTED, INEXACT, INVALID = 4, 5, 6
EXACT_BELOW, INFINITY = 2.0**53, float("inf")

# The columns of `visits`; its flags; the columns of `queue`; and the counters.
PARENT, PLACE, FLAGS = range(3)
IS_SOLUTION, IS_REPLACED = 1, 2
TOTAL, LEFT, VISIT = range(3)
VISITS, QUEUED, STATES, NODES, DETAIL = range(5)

_rise, _sink = inline(heap.rise), inline(heap.sink)


class Agenda(NamedTuple):
    """The arrays of a search by cost.

    Attributes:
        keys, states: For each visit, packed. They are one array unless symmetric states count once.
        visits, spent: For each visit, its links and flags, and its cost so far.
        table: By the digest of a key, its cheapest visit, or `EMPTY`. It has twice as many slots as `visits` has lines.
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
        agenda.table[find_slot(agenda.table, agenda.keys, width, width, visit)] = visit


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
    visits, counters, slot = agenda.visits, agenda.counters, find_slot(agenda.table, agenda.keys, width, width, staged)
    rival, visit = agenda.table[slot], counters[VISITS]
    if rival == EMPTY:
        counters[STATES] += 1
    elif spent < agenda.spent[rival]:
        visits[rival, FLAGS] |= IS_REPLACED
    else:
        return
    copy_key(agenda.keys, staged * width, agenda.keys, visit * width, width)
    copy_key(agenda.states, staged * width, agenda.states, visit * width, width)
    visits[visit, PARENT], visits[visit, PLACE], visits[visit, FLAGS] = parent, tag >> 1, tag & IS_SOLUTION
    agenda.table[slot], agenda.spent[visit], counters[VISITS] = visit, spent, visit + 1
    item = spent + left, left, float(visit)
    _put(agenda.queue, _rise(agenda.queue, counters[QUEUED], item, _item, _move), item)
    counters[QUEUED] += 1


@inline
def _pop(queue: Any, counters: Any) -> None:
    last = counters[QUEUED] = counters[QUEUED] - 1
    _move(queue, last, _rise(queue, _sink(queue, last, _item, _move), _item(queue, last), _item, _move))


@inline
def _item(queue: Any, index: int) -> tuple[float, float, float]:
    return queue[uint64(index), TOTAL], queue[uint64(index), LEFT], queue[uint64(index), VISIT]


@inline
def _move(queue: Any, source: int, target: int) -> None:
    _put(queue, target, _item(queue, source))


@inline
def _put(queue: Any, index: int, item: tuple[float, float, float]) -> None:
    queue[uint64(index), TOTAL], queue[uint64(index), LEFT], queue[uint64(index), VISIT] = item
