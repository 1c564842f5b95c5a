"""Cliques, whose vertices all need different colours.

A set of vertices is the bits of an integer.
"""

from bisect import bisect_left

from clew.problems.coloring.solver.bounds import Bounds
from clew.problems.coloring.solver.cores import Cores, bit_rows
from clew.search.portfolio import Meter
from clew.search.protocol import Working

# Beyond this, one matrix of bits would be mostly empty words.
MOST_BITS = 4096


def seek_cliques(cores: Cores, bounds: Bounds, meter: Meter) -> Working[None]:
    """Find every clique that raises the lower bound, by branch and bound among each vertex's earlier neighbours."""
    rows, size = cores.rows, cores.size(bounds.lower)
    masks = yield from bit_rows(rows, size if size <= MOST_BITS else 0, meter)
    for last in range(size):
        earlier = rows[last][: bisect_left(rows[last], last)]
        if meter.spend(500):
            yield ()
        if len(earlier) < bounds.lower:
            continue
        if masks:
            yield from _grow(masks, masks[last] & ((1 << last) - 1), last, list(range(last)), bounds, meter)
            continue
        bits, local = {vertex: 1 << place for place, vertex in enumerate(earlier)}, []
        for vertex in earlier:
            local.append(sum(map(bits.__getitem__, bits.keys() & rows[vertex])))
            if meter.spend(500 + 40 * len(rows[vertex])):
                yield ()
        yield from _grow(local, (1 << len(earlier)) - 1, last, list(earlier), bounds, meter)


def _grow(
    masks: list[int], candidates: int, last: int, names: list[int], bounds: Bounds, meter: Meter
) -> Working[None]:
    """Search the cliques of `last` and some `candidates`. `names` says which vertex each bit stands for."""
    clique = [last]
    stack = [(candidates, _worth_trying(masks, candidates, bounds.lower - 1))]
    while stack:
        candidates, choices = stack[-1]
        if not choices or len(clique) + choices[-1][1] <= bounds.lower:
            del stack[-1], clique[-1]
            continue
        vertex = choices.pop()[0]
        stack[-1] = candidates ^ (1 << vertex), choices
        candidates &= masks[vertex]
        clique.append(names[vertex])
        stack.append((candidates, _worth_trying(masks, candidates, bounds.lower - len(clique))))
        is_better = not candidates and len(clique) > bounds.lower
        if is_better:
            bounds.note_clique(clique)
        if meter.spend(1500 + 220 * candidates.bit_count(), 1) or is_better:
            yield ()


def _worth_trying(masks: list[int], candidates: int, too_few: int) -> list[tuple[int, int]]:
    """Colour greedily, since a clique has one vertex of each colour at most. List (vertex, colours) past `too_few`."""
    choices, colors = [], 0
    while candidates:
        colors += 1
        free = candidates
        while free:
            lowest = free & -free
            vertex = lowest.bit_length() - 1
            candidates ^= lowest
            free ^= lowest | (free & masks[vertex])
            if colors > too_few:
                choices.append((vertex, colors))
    return choices
