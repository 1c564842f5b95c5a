"""Two tabu searches. They find colourings that exact methods never reach, and can prove nothing.

TabuCol (Hertz and de Werra) colours every vertex and works the conflicts away. PartialCol (Blöchliger and Zufferey)
allows no conflict and works the gaps away. In both, a move gives a *troubled* vertex a colour, and undoing a move
is forbidden for a while.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from clew.kernels.kernel import helper, inline, kernel
from clew.problems.coloring.solver.portfolio import Question
from clew.search.portfolio import TURN, Meter
from clew.search.protocol import Working

NONE = -1
# Places in `Walk.counters`. FAULTS are conflicts or gaps, and RECORD is the fewest there have been.
MOVES, TROUBLED, FAULTS, RECORD, RANDOM = range(5)
# How long a move stays forbidden suits each graph differently, so it changes after each spell of this many moves.
SPELL = 1 << 14

# Vertices are stored unsigned, which spares each index a test for its sign. Arithmetic on them must be signed.
_signed: Any = np.int64


class Walk(NamedTuple):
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


def fewer_conflicts(question: Question, meter: Meter) -> Working[list[int]]:
    return _search(question, False, meter)


def fewer_gaps(question: Question, meter: Meter) -> Working[list[int]]:
    return _search(question, True, meter)


def _search(question: Question, partial: bool, meter: Meter) -> Working[list[int]]:
    size, k = question.piece.size, question.k
    meter.require(12 * size * k)
    largest = {color: name for name, (color, _) in enumerate(Counter(question.hint).most_common(k))}
    hint = np.array([largest.get(color, NONE) for color in question.hint], np.int32)
    color, troubled, place = (np.full(size, NONE, np.int32) for _ in range(3))
    counters = np.array([0, 0, 0, size * size, meter.seed % 2**62], np.int64)
    seen, barred_until = np.zeros((size, k), np.int32), np.zeros((size, k), np.int64)
    walk = Walk(*question.piece.arrays, color, seen, barred_until, troubled, place, counters)
    _start(walk, hint, partial)
    meter.spend(5 * question.piece.edges)
    while counters[FAULTS]:
        before = int(counters[MOVES])
        effort = _advance(walk, partial, TURN, meter.allow(TURN))
        meter.spend(effort, int(counters[MOVES]) - before)
        if counters[FAULTS]:
            yield ()
    return list(map(int, color))


@kernel
def _start(walk: Walk, hint: Any, partial: bool) -> None:
    """Take the colours of `hint`. The vertices that have none stay gaps, or take the colour that clashes least."""
    for vertex in range(len(hint)):
        if hint[vertex] != NONE:
            _recolor(walk, vertex, _signed(hint[vertex]))
    for vertex in range(len(hint)):
        if hint[vertex] == NONE and partial:
            _mark(walk, vertex, True)
            walk.counters[FAULTS] += 1
        elif hint[vertex] == NONE:
            least = 0
            for color in range(walk.seen.shape[1]):
                if walk.seen[vertex, color] < walk.seen[vertex, least]:
                    least = color
            walk.counters[FAULTS] += walk.seen[vertex, least]
            _recolor(walk, vertex, least)


@kernel
def _advance(walk: Walk, partial: bool, effort: int, moves: int) -> int:
    """Move until no fault is left, or `effort` or `moves` is spent. Return the effort."""
    counters, spent, last_move = walk.counters, 0, walk.counters[MOVES] + moves
    while counters[FAULTS] and spent < effort and counters[MOVES] < last_move:
        vertex, color, change = _best_move(walk, partial)
        degree = _signed(walk.starts[vertex + 1] - walk.starts[vertex])
        spent += 60 + counters[TROUBLED] * (8 + walk.seen.shape[1]) + 3 * degree * (2 + change if partial else 1)
        counters[MOVES] += 1
        counters[FAULTS] += change
        counters[RECORD] = min(counters[RECORD], counters[FAULTS])
        if partial:
            _evict_for(walk, vertex, color)
        else:
            walk.barred_until[vertex, walk.color[vertex]] = _end_of_ban(walk)
        _recolor(walk, vertex, color)
    return spent


@inline
def _best_move(walk: Walk, partial: bool) -> tuple[int, int, int]:
    """Return a vertex, its new colour and the change in faults. A forbidden move counts if it sets a record."""
    counters, k = walk.counters, walk.seen.shape[1]
    now, record_change = counters[MOVES], counters[RECORD] - counters[FAULTS]
    best_vertex, best_color, best_change, ties = NONE, NONE, len(walk.color), 0
    for place in range(counters[TROUBLED]):
        vertex = np.uint32(walk.troubled[place])
        own, seen = walk.color[vertex], walk.seen[vertex]
        faults = 1 if partial else seen[own]
        for color in range(k):
            change = seen[color] - faults
            if change > best_change or color == own:
                continue
            if walk.barred_until[vertex, color] <= now or change < record_change:
                ties = ties + 1 if change == best_change else 1
                best_change = change
                if _random(counters, ties) == 0:
                    best_vertex, best_color = _signed(vertex), color
    if best_vertex == NONE:
        best_vertex = _signed(walk.troubled[_random(counters, counters[TROUBLED])])
        own, best_color = walk.color[best_vertex], _random(counters, k)
        best_change = walk.seen[best_vertex, best_color] - (1 if partial else walk.seen[best_vertex, own])
    return best_vertex, best_color, best_change


@inline
def _evict_for(walk: Walk, vertex: int, color: int) -> None:
    for edge in range(walk.starts[vertex], walk.starts[vertex + 1]):
        other = walk.ends[edge]
        if walk.color[other] == color:
            walk.color[other] = NONE
            walk.barred_until[other, color] = _end_of_ban(walk)
            _mark(walk, _signed(other), True)
            for onward in range(walk.starts[other], walk.starts[other + 1]):
                walk.seen[walk.ends[onward], np.uint32(color)] -= 1


@helper
def _recolor(walk: Walk, vertex: int, color: int) -> None:
    """Give a vertex a colour. Of the coloured vertices, the troubled ones are those in a conflict."""
    colors, seen, old = walk.color, walk.seen, walk.color[vertex]
    colors[vertex] = color
    for edge in range(walk.starts[vertex], walk.starts[vertex + 1]):
        other = walk.ends[edge]
        seen[other, np.uint32(color)] += 1
        if old != NONE:
            seen[other, np.uint32(old)] -= 1
        theirs = colors[other]
        if theirs == color or (theirs == old and old != NONE):
            _mark(walk, _signed(other), seen[other, theirs] > 0)
    _mark(walk, vertex, seen[vertex, color] > 0)


@inline
def _mark(walk: Walk, vertex: int, is_troubled: bool) -> None:
    place, count = walk.place[vertex], walk.counters[TROUBLED]
    if is_troubled and place == NONE:
        walk.troubled[count], walk.place[vertex] = vertex, count
        walk.counters[TROUBLED] = count + 1
    elif not is_troubled and place != NONE:
        last = walk.troubled[count - 1]
        walk.troubled[place], walk.place[last] = last, place
        walk.place[vertex] = NONE
        walk.counters[TROUBLED] = count - 1


@inline
def _end_of_ban(walk: Walk) -> int:
    counters = walk.counters
    spread = 10 << 2 * max(0, (counters[MOVES] // SPELL) % 4 - 1)
    end: int = counters[MOVES] + 1 + 3 * counters[TROUBLED] // 5 + _random(counters, spread)
    return end


@inline
def _random(counters: Any, below: int) -> int:
    """A linear congruential generator, of which only the high bits are used."""
    counters[RANDOM] = counters[RANDOM] * 6364136223846793005 + 1442695040888963407
    number: int = ((counters[RANDOM] >> 33) & 0x7FFFFFFF) * below >> 31
    return number
