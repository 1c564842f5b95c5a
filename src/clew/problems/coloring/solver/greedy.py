"""Colourings and cliques that take one pass to find. They settle most graphs that arise in practice."""

from bisect import bisect_left
from heapq import heapify, heappop, heappush
from itertools import count, filterfalse

from clew.problems.coloring.solver.cores import Rows
from clew.problems.traversal import breadth_first
from clew.search.portfolio import Meter
from clew.search.protocol import Working

CLIQUE_STARTS = 8


def first_fit(rows: Rows, colors: list[int], meter: Meter) -> Working[list[int]]:
    """Extend the colours of the first vertices: each other, in turn, takes the least colour that is free."""
    color_of = colors.__getitem__
    for vertex in range(len(colors), len(rows)):
        earlier = rows[vertex][: bisect_left(rows[vertex], vertex)]
        colors.append(_least_free(set(map(color_of, earlier))))
        if meter.spend(900 + 35 * len(earlier), 1):
            yield ()
    return colors


def by_saturation(rows: Rows, meter: Meter) -> Working[list[int]]:
    """Brélaz's DSATUR: colour next the vertex that sees the most colours. It is exact on bipartite graphs."""
    size = len(rows)
    colors = [-1] * size
    seen: list[set[int]] = [set() for _ in rows]
    # One integer orders by colours seen, then degree, then number. The least is the most urgent.
    rank = [vertex - size * len(row) for vertex, row in enumerate(rows)]
    queue, step = rank.copy(), size * size
    heapify(queue)
    for _ in range(size):
        while colors[vertex := heappop(queue) % size] >= 0:
            pass
        color = colors[vertex] = _least_free(seen[vertex])
        for other in rows[vertex]:
            if colors[other] < 0 and color not in seen[other]:
                seen[other].add(color)
                rank[other] -= step
                heappush(queue, rank[other])
        if meter.spend(1500 + 130 * len(rows[vertex]), 1):
            yield ()
    return colors


def greedy_clique(rows: Rows, enough: int, meter: Meter) -> Working[list[int]]:
    """Grow a clique from each of a few vertices, always by the lowest vertex that fits. Stop at `enough`."""
    best: list[int] = []
    for start in range(min(CLIQUE_STARTS, len(rows))):
        if start in best or len(best) >= enough:
            continue
        clique, candidates = [start], set(rows[start])
        while candidates:
            clique.append(min(candidates))
            candidates.intersection_update(rows[clique[-1]])
            if meter.spend(500 + 40 * len(rows[clique[-1]])):
                yield ()
        best = max(best, clique, key=len)
    return best


def odd_cycle(rows: Rows, meter: Meter) -> Working[list[int]]:
    """Return a cycle of odd length, or `[]`. Breadth first, it shows as an edge within one layer."""
    depth, parent = [-1] * len(rows), [-1] * len(rows)
    for start in range(len(rows)):
        for vertex, above, level in breadth_first(start, rows.__getitem__) if depth[start] < 0 else ():
            depth[vertex], parent[vertex] = level, above
            for other in rows[vertex]:
                if depth[other] == level:
                    left, right = [other], [vertex]
                    while left[-1] != right[-1]:
                        left.append(parent[left[-1]])
                        right.append(parent[right[-1]])
                    return left[::-1] + right[:-1]
            if meter.spend(300 + 80 * len(rows[vertex])):
                yield ()
    return []


def _least_free(taken: set[int]) -> int:
    return next(filterfalse(taken.__contains__, count()))
