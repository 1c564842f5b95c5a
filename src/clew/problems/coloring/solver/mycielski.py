"""A lower bound for graphs that need many colours and have no large clique (after Hebrard and Katsirelos).

Take a subgraph. A *shadow* of one of its vertices is any vertex adjacent to all that one's neighbours in the subgraph,
and a *hub* is adjacent to a shadow of every vertex. With a hub and its shadows the subgraph needs one more colour:
in any colouring, each vertex of the hub's colour could take its shadow's instead, and the subgraph would do without it.

A set of vertices is the bits of an integer.
"""

from clew.kernels.bitsets import members
from clew.problems.coloring.solver.bounds import Bounds
from clew.problems.coloring.solver.cliques import MOST_BITS
from clew.problems.coloring.solver.cores import Cores, bit_rows
from clew.search.portfolio import Meter
from clew.search.protocol import Working

# The neighbours of each vertex, by the edges that the argument has used so far.
Subgraph = dict[int, int]

STARTS, HUBS_TRIED, SUBGRAPHS_PER_START = 100, 8, 60


def seek_mycielskians(cores: Cores, bounds: Bounds, meter: Meter) -> Working[None]:
    """Start from greedy cliques, and add hubs, depth first, for as long as there are any."""
    size = cores.size(bounds.lower)
    if size > MOST_BITS:
        return
    masks = yield from bit_rows(cores.rows, size, meter)
    host = _Host(masks, meter)
    for start in host.by_degree((1 << size) - 1)[:STARTS]:
        clique = yield from host.clique_at(start)
        stack = [({vertex: clique ^ (1 << vertex) for vertex in members(clique)}, clique.bit_count())]
        for _ in range(SUBGRAPHS_PER_START):
            if not stack or clique.bit_count() < 2:
                break
            subgraph, needed = stack.pop()
            if needed > bounds.lower:
                bounds.note_lower(needed, f"a Mycielski graph within it needs {needed} colours")
                yield ()
            stack += [(larger, needed + 1) for larger in reversed((yield from host.extensions(subgraph)))]


class _Host:
    """The graph in which subgraphs grow. Vertices of high degree are preferred, since they leave the most options."""

    def __init__(self, masks: list[int], meter: Meter) -> None:
        self.masks, self.meter = masks, meter
        self.degree = [mask.bit_count() for mask in masks].__getitem__

    def by_degree(self, vertices: int) -> list[int]:
        return sorted(members(vertices), key=self.degree, reverse=True)

    def clique_at(self, vertex: int) -> Working[int]:
        clique, candidates = 1 << vertex, self.masks[vertex]
        while candidates:
            if self.meter.spend(250 * candidates.bit_count()):
                yield ()
            vertex = max(members(candidates), key=self.degree)
            clique |= 1 << vertex
            candidates &= self.masks[vertex]
        return clique

    def extensions(self, subgraph: Subgraph) -> Working[list[Subgraph]]:
        masks, shadows, hubs = self.masks, {}, (1 << len(self.masks)) - 1
        for vertex, neighbours in subgraph.items():
            common, reach = -1, 0
            for other in members(neighbours):
                common &= masks[other]
            for shadow in members(common):
                reach |= masks[shadow]
            shadows[vertex] = common
            hubs &= reach
            if self.meter.spend(1000 + 250 * (neighbours.bit_count() + common.bit_count())):
                yield ()
            if not hubs:
                return []
        larger = []
        for hub in self.by_degree(hubs)[:HUBS_TRIED]:
            larger.append(self._with_hub(subgraph, shadows, hub))
            if self.meter.spend(sum(2000 + 300 * each.bit_count() for each in subgraph.values()), 1):
                yield ()
        return larger

    def _with_hub(self, subgraph: Subgraph, shadows: dict[int, int], hub: int) -> Subgraph:
        larger = dict(subgraph)
        for vertex, neighbours in subgraph.items():
            shadow = max(members(shadows[vertex] & self.masks[hub]), key=self.degree)
            larger[shadow] = larger.get(shadow, 0) | neighbours | 1 << hub
            for other in (hub, *members(neighbours)):
                larger[other] = larger.get(other, 0) | 1 << shadow
        return larger
