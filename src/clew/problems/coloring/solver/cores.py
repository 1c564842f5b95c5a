"""The parts of a graph that are hard to colour.

A vertex with fewer than k neighbours always has one of k colours left, so it can be set aside until last. What
remains when no such vertex does is the *k-core*. A *piece* is a connected component of a core.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

from clew.problems.traversal import breadth_first
from clew.search.portfolio import Meter
from clew.search.protocol import Working

# For each vertex, its neighbours, ascending.
Rows = Sequence[Sequence[int]]


class Piece:
    """Some vertices of a graph, numbered afresh in the same order, and what the methods have learnt of them."""

    def __init__(self, vertices: Sequence[int], rows: Rows) -> None:
        self.vertices, self.rows, self.size = vertices, rows, len(rows)
        self.edges = sum(map(len, rows)) // 2
        self.shared: dict[str, Any] = {}

    @cached_property
    def busiest(self) -> int:
        """The first vertex of greatest degree."""
        return max(range(self.size), key=lambda vertex: len(self.rows[vertex]))

    @cached_property
    def arrays(self) -> tuple[Any, Any]:
        """For kernels: the neighbours of v are `ends[starts[v] : starts[v + 1]]`."""
        import numpy as np

        starts = np.array([0, *accumulate(map(len, self.rows))], np.uint32)
        return starts, np.fromiter(chain.from_iterable(self.rows), np.uint32, 2 * self.edges)


class Cores:
    """A graph renumbered from its densest part outwards, so that every core is the first so many vertices.

    Attributes:
        original: What each vertex was before.
        peeled_at: Descending: for each vertex, the greatest k whose core holds it.
    """

    def __init__(self, original: list[int], rows: Rows, peeled_at: list[int]) -> None:
        self.original, self.rows, self.peeled_at = original, rows, peeled_at
        self._pieces: dict[int, list[Piece]] = {}

    def size(self, k: int) -> int:
        """Count the vertices of the k-core."""
        return bisect_left(self.peeled_at, True, key=lambda level: level < k)

    def pieces(self, k: int, meter: Meter) -> Working[list[Piece]]:
        """Return the pieces of the k-core, smallest first."""
        size = self.size(k)
        if size not in self._pieces:
            rows = []
            for row in self.rows[:size]:
                rows.append(row[: bisect_left(row, size)])
                if meter.spend(300 + 5 * len(row)):
                    yield ()
            pieces = yield from components(rows, range(size), meter)
            # Only the cores for the two ends of the gap are in use at any time.
            self._pieces = {**dict(list(self._pieces.items())[-2:]), size: pieces}
        return self._pieces[size]


def peel(neighbours: Rows, meter: Meter) -> Working[Cores]:
    """Remove a vertex of least degree again and again. The last to go becomes vertex 0."""
    size = len(neighbours)
    degree = list(map(len, neighbours))
    buckets: list[list[int]] = [[] for _ in range(max(degree, default=0) + 1)]
    for vertex in reversed(range(size)):
        buckets[degree[vertex]].append(vertex)
    order: list[int] = []
    levels, least = [], 0
    # A vertex that remains is in the bucket of its degree. Its entries in higher buckets are stale.
    while len(order) < size:
        if not buckets[least]:
            least += 1
        elif degree[vertex := buckets[least].pop()] == least:
            order.append(vertex)
            levels.append(least)
            degree[vertex] = -1
            for other in neighbours[vertex]:
                if (left := degree[other] - 1) >= 0:
                    degree[other] = left
                    buckets[left].append(other)
            least = max(0, least - 1)
            if meter.spend(900 + 50 * len(neighbours[vertex])):
                yield ()
    order.reverse()
    return Cores(order, (yield from renumbered(neighbours, order, meter)), list(accumulate(levels, max))[::-1])


def renumbered(rows: Rows, vertices: Sequence[int], meter: Meter) -> Working[Rows]:
    """Return the rows of `vertices`, each called by its place in that list. They must have no other neighbours."""
    place = dict(zip(vertices, range(len(vertices)), strict=True)).__getitem__
    fresh = []
    for vertex in vertices:
        fresh.append(sorted(map(place, rows[vertex])))
        if meter.spend(500 + 70 * len(fresh[-1])):
            yield ()
    return fresh


def components(rows: Rows, vertices: Sequence[int], meter: Meter) -> Working[list[Piece]]:
    """Return the components that hold `vertices`, smallest first."""
    unseen, pieces = set(vertices), []
    for start in vertices:
        if start not in unseen:
            continue
        members, expanded = [], -1
        for vertex, parent, _ in breadth_first(start, rows.__getitem__):
            unseen.remove(vertex)
            members.append(vertex)
            if not unseen:
                break
            if parent != expanded and meter.spend(300 + 20 * len(rows[expanded := parent])):
                yield ()
        members.sort()
        is_whole = len(members) == len(rows)
        pieces.append(Piece(members, rows if is_whole else (yield from renumbered(rows, members, meter))))
    return sorted(pieces, key=lambda piece: piece.size)


def bit_rows(rows: Rows, size: int, meter: Meter) -> Working[list[int]]:
    """Return the rows of the first `size` vertices among themselves, each as the bits of an integer."""
    bits, masks = [1 << vertex for vertex in range(size)].__getitem__, []
    for row in rows[:size]:
        masks.append(sum(map(bits, row[: bisect_left(row, size)])))
        if meter.spend(400 + (40 + size // 32) * len(row)):
            yield ()
    return masks
