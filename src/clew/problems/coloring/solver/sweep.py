"""Count colourings by dynamic programming, which takes moments on maps, grids and other narrow graphs.

The vertices are coloured in a fixed order. All that matters of a partial colouring is, for each colour, which
uncoloured vertices it *blocks*. A *state* is those sets without the names of their colours and without the empty
ones: a sorted tuple of integers, in which bit 0 stands for the next vertex.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from heapq import heappop, heappush
from operator import and_

from clew.problems.coloring.solver.cores import Rows, renumbered
from clew.search.portfolio import Meter
from clew.search.protocol import Working

ORDERS_TRIED = 6
BYTES_PER_STATE = 400

State = tuple[int, ...]


class Sweep:
    """Counts for several numbers of colours, one after another. Its arguments are what `state` returns.

    Attributes:
        counts: Those that are finished.
        ways: For each state after the first `colored` vertices of `order`, the colourings that lead to it.
    """

    def __init__(
        self,
        order: Sequence[int],
        counts: Sequence[int] = (),
        colored: int = 0,
        ways: Sequence[tuple[State, int]] = (((), 1),),
    ) -> None:
        self.order, self.counts, self.colored, self.ways = order, list(counts), colored, dict(ways)

    def state(self) -> tuple[object, ...]:
        return list(self.order), list(self.counts), self.colored, list(self.ways.items())

    def run(self, rows: Rows, palettes: Sequence[int], meter: Meter) -> Working[None]:
        rows = yield from renumbered(rows, self.order, meter)
        for k in palettes[len(self.counts) :]:
            for vertex in range(self.colored, len(rows)):
                later = sum(1 << (other - vertex - 1) for other in rows[vertex] if other > vertex)
                self.ways, self.colored = (yield from self._next_layer(later, k, meter)), vertex + 1
            self.counts, self.ways, self.colored = [*self.counts, sum(self.ways.values())], {(): 1}, 0

    def _next_layer(self, later: int, k: int, meter: Meter) -> Working[dict[State, int]]:
        following: dict[State, int] = {}
        for state, ways in self.ways.items():
            for child, choices in _children(state, later, k):
                following[child] = following.get(child, 0) + ways * choices
            if meter.spend(900 * (1 + len(state)) + (later.bit_length() + ways.bit_length()) // 8, 1):
                meter.require(BYTES_PER_STATE * (len(self.ways) + len(following)))
                yield ()
        return following


def _children(state: State, later: int, k: int) -> Iterator[tuple[State, int]]:
    """Yield the states after the next vertex, which blocks `later`, and how many colours lead to each."""
    rest = [blocked >> 1 for blocked in state if blocked > 1]
    if len(state) < k and _is_alive(child := sorted([*rest, later]) if later else sorted(rest), k):
        yield tuple(child), k - len(state)
    for blocked in state:
        if not blocked & 1:
            child = rest.copy()
            child[child.index(blocked >> 1)] |= later
            child.sort()
            if _is_alive(child, k):
                yield tuple(child), 1


def _is_alive(state: list[int], k: int) -> bool:
    return len(state) < k or not reduce(and_, state)


def narrow_order(rows: Rows, meter: Meter) -> Working[Sequence[int]]:
    """Order a connected graph so that few coloured vertices have uncoloured neighbours at any time."""
    best: Sequence[int] = range(len(rows))
    least = yield from _cost(rows, best, meter)
    start = min(best, key=lambda vertex: len(rows[vertex]))
    for attempt in range(1, ORDERS_TRIED + 1):
        order = yield from _spreading(rows, start, meter)
        for candidate in (order, order[::-1]):
            if (cost := (yield from _cost(rows, candidate, meter))) < least:
                best, least = candidate, cost
        start = order[-1] if attempt % 2 else order[len(order) * attempt // (ORDERS_TRIED + 1)]
    return best


def _spreading(rows: Rows, start: int, meter: Meter) -> Working[list[int]]:
    """Take next the vertex at the border that adds the fewest others to it; of those, the one reached first."""
    untouched = list(map(len, rows))
    reached: dict[int, int] = {}
    taken: dict[int, None] = {}
    queue = [(0, 0, start)]
    while len(taken) < len(rows):
        if (vertex := heappop(queue)[2]) in taken:
            continue
        taken[vertex] = None
        for fresh in [other for other in (vertex, *rows[vertex]) if other not in reached]:
            reached[fresh] = len(reached)
            for other in rows[fresh]:
                untouched[other] -= 1
            for other in (fresh, *rows[fresh]):
                if other in reached and other not in taken:
                    heappush(queue, (untouched[other], reached[other], other))
            if meter.spend(2000 + 400 * len(rows[fresh])):
                yield ()
    return list(taken)


def _cost(rows: Rows, order: Sequence[int], meter: Meter) -> Working[float]:
    """Guess the states of a sweep from the coloured vertices that still matter at each point."""
    place = dict(zip(order, range(len(order)), strict=True))
    leaving, width, reach, cost = [0] * len(order), 0, 0, 0.0
    for at, vertex in enumerate(order):
        last = max(at, *map(place.__getitem__, rows[vertex]))
        leaving[last] += 1
        width, reach = width + 1 - leaving[at], max(reach, last)
        # An edge that reaches far ahead makes the integers of every state long.
        cost += 2.0 ** min(width, 900) * (1 + (reach - at) // 1000)
        if meter.spend(900 + 50 * len(rows[vertex])):
            yield ()
    return cost
