"""Vertices that need no search to be counted."""

from collections import Counter, deque
from collections.abc import Sequence

from clew.problems.coloring.solver.cores import Rows
from clew.search.portfolio import Meter
from clew.search.protocol import Working


def strip(rows: Rows, meter: Meter) -> Working[tuple[Rows, Counter[int]]]:
    """Remove vertices whose d neighbours are a clique: each has k - d colours, however the rest is coloured.

    Return the rows, now empty for those vertices, and how many went with each d. Trees and cliques vanish.
    """
    sets, degrees = [], Counter[int]()
    for row in rows:
        sets.append(set(row))
        if meter.spend(300 + 30 * len(row)):
            yield ()
    queue, waiting, gone = deque(range(len(rows))), set(range(len(rows))), set()
    while queue:
        waiting.remove(vertex := queue.popleft())
        others = sets[vertex]
        if meter.spend(1000 + 40 * len(others)):
            yield ()
        if vertex in gone or not (yield from _is_clique(others, sets, meter)):
            continue
        queue.extend(fresh := sorted(others - waiting))
        waiting.update(fresh)
        # Neighbours of the same degree have the same neighbours, and need no test of their own.
        for twin in [vertex, *(other for other in others if len(sets[other]) == len(others))]:
            degrees[len(sets[twin])] += 1
            for other in sets[twin]:
                sets[other].remove(twin)
            if meter.spend(500 + 60 * len(sets[twin])):
                yield ()
            sets[twin] = set()
            gone.add(twin)
    return [
        [other for other in row if other not in gone] if rest else [] for row, rest in zip(rows, sets, strict=True)
    ], degrees


def _is_clique(vertices: set[int], sets: Sequence[set[int]], meter: Meter) -> Working[bool]:
    for vertex in vertices:
        if len(sets[vertex] & vertices) < len(vertices) - 1:
            return False
        if meter.spend(200 + 30 * len(vertices)):
            yield ()
    return True
