"""Two tabu searches. They find colourings that exact methods never reach, and can prove nothing.

TabuCol (Hertz and de Werra) colours every vertex and works the conflicts away. PartialCol (Blöchliger and Zufferey)
allows no conflict and works the gaps away. In both, a move gives a *troubled* vertex a colour, and undoing a move
is forbidden for a while.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from clew.kernels.kernel import helper, inline, kernel
from clew.problems.coloring.solver.deciding import Instance
from clew.search.portfolio import TURN, Meter
from clew.search.protocol import Working

NONE = -1
# Places in `TabuState.counters`. FAULTS are conflicts or gaps, and RECORD is the fewest there have been.
MOVES, TROUBLED, FAULTS, RECORD, RANDOM = range(5)
# How long a move stays forbidden suits each graph differently, so it changes after each spell of this many moves.
SPELL = 1 << 14

# Vertices are stored unsigned, which spares each index a test for its sign. Arithmetic on them must be signed.
_signed: Any = np.int64


class TabuState(NamedTuple):
    """The state of a search.

    Attributes:
        seen: For each vertex and colour, how many neighbours have that colour.
        barred_until: For each vertex and colour, the move from which it may take that colour again.
        troubled, place: A set of vertices, and where each is in it, or `NONE`.
    """

    starts: Any
    ends: Any
    color: Any
    seen: Any
    barred_until: Any
    troubled: Any
    place: Any
    counters: Any


def fewer_conflicts(instance: Instance, meter: Meter) -> Working[list[int]]:
    return _search(instance, False, meter)


def fewer_gaps(instance: Instance, meter: Meter) -> Working[list[int]]:
    return _search(instance, True, meter)


def _search(instance: Instance, partial: bool, meter: Meter) -> Working[list[int]]:
    size, k = instance.piece.size, instance.k
    meter.require(12 * size * k)
    largest = {color: name for name, (color, _) in enumerate(Counter(instance.hint).most_common(k))}
    hint = np.array([largest.get(color, NONE) for color in instance.hint], np.int32)
    color, troubled, place = (np.full(size, NONE, np.int32) for _ in range(3))
    counters = np.array([0, 0, 0, size * size, meter.seed % 2**62], np.int64)
    seen, barred_until = np.zeros((size, k), np.int32), np.zeros((size, k), np.int64)
    state = TabuState(*instance.piece.arrays, color, seen, barred_until, troubled, place, counters)
    _start(state, hint, partial)
    meter.spend(5 * instance.piece.edges)
    while counters[FAULTS]:
        before = int(counters[MOVES])
        effort = _advance(state, partial, TURN, meter.allow(TURN))
        meter.spend(effort, int(counters[MOVES]) - before)
        if counters[FAULTS]:
            yield ()
    return list(map(int, color))


@kernel
def _start(state: TabuState, hint: Any, partial: bool) -> None:
    """Take the colours of `hint`. The vertices that have none stay gaps, or take the colour that clashes least."""
    for vertex in range(len(hint)):
        if hint[vertex] != NONE:
            _recolor(state, vertex, _signed(hint[vertex]))
    for vertex in range(len(hint)):
        if hint[vertex] == NONE and partial:
            _mark(state, vertex, True)
            state.counters[FAULTS] += 1
        elif hint[vertex] == NONE:
            least = 0
            for color in range(state.seen.shape[1]):
                if state.seen[vertex, color] < state.seen[vertex, least]:
                    least = color
            state.counters[FAULTS] += state.seen[vertex, least]
            _recolor(state, vertex, least)


@kernel
def _advance(state: TabuState, partial: bool, effort: int, moves: int) -> int:
    """Move until no fault is left, or `effort` or `moves` is spent. Return the effort."""
    counters, spent, last_move = state.counters, 0, state.counters[MOVES] + moves
    while counters[FAULTS] and spent < effort and counters[MOVES] < last_move:
        vertex, color, change = _best_move(state, partial)
        degree = _signed(state.starts[vertex + 1] - state.starts[vertex])
        spent += 60 + counters[TROUBLED] * (8 + state.seen.shape[1]) + 3 * degree * (2 + change if partial else 1)
        counters[MOVES] += 1
        counters[FAULTS] += change
        counters[RECORD] = min(counters[RECORD], counters[FAULTS])
        if partial:
            _evict_for(state, vertex, color)
        else:
            state.barred_until[vertex, state.color[vertex]] = _end_of_ban(state)
        _recolor(state, vertex, color)
    return spent


@inline
def _best_move(state: TabuState, partial: bool) -> tuple[int, int, int]:
    """Return a vertex, its new colour and the change in faults. A forbidden move counts if it sets a record."""
    counters, k = state.counters, state.seen.shape[1]
    now, record_change = counters[MOVES], counters[RECORD] - counters[FAULTS]
    best_vertex, best_color, best_change, ties = NONE, NONE, len(state.color), 0
    for place in range(counters[TROUBLED]):
        vertex = np.uint32(state.troubled[place])
        own, seen = state.color[vertex], state.seen[vertex]
        faults = 1 if partial else seen[own]
        for color in range(k):
            change = seen[color] - faults
            if change > best_change or color == own:
                continue
            if state.barred_until[vertex, color] <= now or change < record_change:
                ties = ties + 1 if change == best_change else 1
                best_change = change
                if _random(counters, ties) == 0:
                    best_vertex, best_color = _signed(vertex), color
    if best_vertex == NONE:
        best_vertex = _signed(state.troubled[_random(counters, counters[TROUBLED])])
        own, best_color = state.color[best_vertex], _random(counters, k)
        best_change = state.seen[best_vertex, best_color] - (1 if partial else state.seen[best_vertex, own])
    return best_vertex, best_color, best_change


@inline
def _evict_for(state: TabuState, vertex: int, color: int) -> None:
    for edge in range(state.starts[vertex], state.starts[vertex + 1]):
        other = state.ends[edge]
        if state.color[other] == color:
            state.color[other] = NONE
            state.barred_until[other, color] = _end_of_ban(state)
            _mark(state, _signed(other), True)
            for onward in range(state.starts[other], state.starts[other + 1]):
                state.seen[state.ends[onward], np.uint32(color)] -= 1


@helper
def _recolor(state: TabuState, vertex: int, color: int) -> None:
    """Give a vertex a colour. Of the coloured vertices, the troubled ones are those in a conflict."""
    colors, seen, old = state.color, state.seen, state.color[vertex]
    colors[vertex] = color
    for edge in range(state.starts[vertex], state.starts[vertex + 1]):
        other = state.ends[edge]
        seen[other, np.uint32(color)] += 1
        if old != NONE:
            seen[other, np.uint32(old)] -= 1
        theirs = colors[other]
        if theirs == color or (theirs == old and old != NONE):
            _mark(state, _signed(other), seen[other, theirs] > 0)
    _mark(state, vertex, seen[vertex, color] > 0)


@inline
def _mark(state: TabuState, vertex: int, is_troubled: bool) -> None:
    place, count = state.place[vertex], state.counters[TROUBLED]
    if is_troubled and place == NONE:
        state.troubled[count], state.place[vertex] = vertex, count
        state.counters[TROUBLED] = count + 1
    elif not is_troubled and place != NONE:
        last = state.troubled[count - 1]
        state.troubled[place], state.place[last] = last, place
        state.place[vertex] = NONE
        state.counters[TROUBLED] = count - 1


@inline
def _end_of_ban(state: TabuState) -> int:
    counters = state.counters
    spread = 10 << 2 * max(0, (counters[MOVES] // SPELL) % 4 - 1)
    end: int = counters[MOVES] + 1 + 3 * counters[TROUBLED] // 5 + _random(counters, spread)
    return end


@inline
def _random(counters: Any, below: int) -> int:
    """A linear congruential generator, of which only the high bits are used."""
    counters[RANDOM] = counters[RANDOM] * 6364136223846793005 + 1442695040888963407
    number: int = ((counters[RANDOM] >> 33) & 0x7FFFFFFF) * below >> 31
    return number
