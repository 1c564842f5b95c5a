"""The search for an order in which a sweep has a narrow frontier."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from random import Random

from clew.problems.hamilton.solver.circuit import Circuit
from clew.problems.hamilton.solver.sweep import SLOTS
from clew.search.protocol import Working

VERTICES_PER_STEP = 1000
# Roughly what one more vertex in the frontier multiplies the states by.
GROWTH = 3.0
SHORTEST_STRETCH, LONGEST_STRETCH = 8, 400
FRESH_STARTS, SHARE_OF_FRESH_STARTS = 6, 0.1


class Planner:
    """Tries orders, and keeps the best that fits the slots.

    The first is the vertices' own order, which often follows the shape of the graph. Then come greedy orders of the
    whole graph, and mostly of one wide *stretch* of the best order, which leaves the frontier elsewhere as it is.

    Attributes:
        weight: A rough measure of the best order's states, good only for comparing orders of one graph.
        tries, work: The orders tried, and the edges looked at.
    """

    def __init__(self, circuit: Circuit) -> None:
        self.weight, self.tries, self.work = math.inf, 0, 0
        self._random, rows = Random(0), circuit.neighbours
        # The hub touches everything, so it would lead a greedy order astray. It is best kept for last.
        hubs = self._hubs = [circuit.anchor, circuit.anchor + 1][: 1 + circuit.split] if circuit.hub else []
        self._rows = [[other for other in row if other not in hubs] for row in rows] if hubs else rows
        self._order = [vertex for vertex in range(circuit.size) if vertex not in hubs]
        # The frontier's width as each place of the order is swept, and the place at which each vertex enters.
        self._widths, self._entry = [0] * len(self._order), [0] * circuit.size

    @property
    def order(self) -> list[int]:
        """The best order so far, or no vertices if none has fitted."""
        return self._order + self._hubs if self.weight < math.inf else []

    def attempt(self) -> Working[None]:
        """Try one more order."""
        self.tries += 1
        begin, end = self._stretch()
        old = self._order[begin:end]
        to_beat = self.weight if len(old) == len(self._order) else _weight(self._widths[begin:end])
        width = self._widths[begin - 1] - 1 if begin else len(self._hubs)
        entry, order, widths, weight = dict[int, int](), list[int](), list[int](), 0.0
        for vertex in self._greedy(old, begin) if self.tries > 1 else old:
            fresh = [each for each in (vertex, *self._rows[vertex]) if self._entry[each] >= begin and each not in entry]
            entry.update(dict.fromkeys(fresh, begin + len(order)))
            width += len(fresh)
            weight += GROWTH ** min(width, SLOTS)
            self.work += 1 + len(self._rows[vertex])
            if width > SLOTS or weight > to_beat:
                return
            order.append(vertex)
            widths.append(width)
            width -= 1
            if len(order) % VERTICES_PER_STEP == 0:
                yield ()
        self._order[begin:end], self._widths[begin:end] = order, widths
        self.weight = weight if len(old) == len(self._order) else self.weight - to_beat + weight
        for vertex, place in entry.items():
            self._entry[vertex] = place

    def _stretch(self) -> tuple[int, int]:
        random, size = self._random, len(self._order)
        seldom = SHARE_OF_FRESH_STARTS * min(1, LONGEST_STRETCH / size)
        if self.weight == math.inf or self.tries <= FRESH_STARTS or random.random() < seldom:
            return 0, size
        wide = max((random.randrange(size) for _ in range(8)), key=self._widths.__getitem__)
        length = int(SHORTEST_STRETCH * (LONGEST_STRETCH / SHORTEST_STRETCH) ** random.random())
        begin = wide - random.randrange(length)
        return max(0, begin), min(size, begin + length)

    def _greedy(self, stretch: Sequence[int], begin: int) -> Iterator[int]:
        """Sweep next the vertex that makes the fewest enter. Ties go to the oldest or the newest, as chance has it."""
        rows, entry, random = self._rows, self._entry, self._random
        waiting, entered, clock = set(stretch), set[int](), 0
        tick, blur = random.choice((1, -1)), random.choice((0, 4, 16))
        # For each vertex, how many would enter if it were swept.
        fresh = {v: sum(entry[each] >= begin for each in (v, *rows[v])) for v in stretch} if begin else {}
        queue = sorted((fresh[v], blur * random.random(), v) for v in fresh if fresh[v] <= len(rows[v]))
        self.work += len(fresh) + len(stretch) // 50
        if self.tries == 2:
            queue.insert(0, (-1, 0, min(stretch, key=lambda vertex: len(rows[vertex]))))
        elif not queue or random.random() < 0.5:
            queue.insert(0, (-1, 0, random.choice([v for _, _, v in queue] or stretch)))
            heapq.heapify(queue)
        for vertex in chain.from_iterable(chain(_drain(queue), [seed]) for seed in stretch):
            if vertex not in waiting:
                continue
            waiting.remove(vertex)
            yield vertex
            for newcomer in [each for each in (vertex, *rows[vertex]) if entry[each] >= begin and each not in entered]:
                entered.add(newcomer)
                clock += tick
                for each in waiting.intersection((newcomer, *rows[newcomer])):
                    fresh[each] = fresh.get(each, len(rows[each]) + 1) - 1
                    heapq.heappush(queue, (fresh[each], clock + blur * random.random(), each))


def _drain(queue: list[tuple[int, float, int]]) -> Iterator[int]:
    while queue:
        yield heapq.heappop(queue)[2]


def _weight(widths: Iterable[int]) -> float:
    return sum(GROWTH**width for width in widths)
