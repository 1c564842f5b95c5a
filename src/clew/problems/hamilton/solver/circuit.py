"""The one question that the solvers answer, and how every kind of `Hamilton` problem becomes it.

A `Circuit` asks for the Hamiltonian cycles of a simple undirected graph that use some *required* edges. A path is
a cycle through a *hub*, an extra vertex joined to the vertices at which paths may end. A vertex of a directed graph
is a required edge from its entrance to its exit. Either way, solutions correspond one to one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from clew.formats.graph import Edge, Graph
from clew.problems.hamilton.solver.obstacles import sides_of
from clew.search.protocol import Working

# A method ends with the edges of a cycle, with no edges if there is no cycle, or with `None` if it gives up.
Method = Working[list[Edge] | None]


@dataclass(frozen=True)
class Circuit:
    """An undirected graph, and how to read its cycles.

    Attributes:
        edges: Each `(u, v)` with u < v, once, ascending. An edge's number is its place here.
        required: The edges that every cycle must use.
        anchor: The vertex from which a cycle is written down.
        heading: The vertex that follows the anchor, or -1 for the lesser of its two neighbours.
        hub: Whether the anchor stands for no vertex of the original graph.
        split: Whether the vertices 2v and 2v + 1 are the entrance and exit of the original vertex v.
    """

    size: int
    edges: tuple[Edge, ...]
    required: tuple[Edge, ...] = ()
    anchor: int = 0
    heading: int = -1
    hub: bool = False
    split: bool = False

    @cached_property
    def neighbours(self) -> list[list[int]]:
        return Graph(tuple(range(self.size)), self.edges).neighbours

    @cached_property
    def number(self) -> dict[Edge, int]:
        return {edge: number for number, edge in enumerate(self.edges)}

    def cycle(self, edges: Sequence[Edge]) -> list[int]:
        """Write down the Hamiltonian cycle that consists of `edges`."""
        # Knowing one of a vertex's two neighbours, this gives the other.
        both = [0] * self.size
        for u, v in edges:
            both[u] ^= v
            both[v] ^= u
        second = (
            self.heading if self.heading >= 0 else min(u ^ v ^ self.anchor for u, v in edges if self.anchor in (u, v))
        )
        order = [self.anchor, second]
        while len(order) < self.size:
            order.append(both[order[-1]] ^ order[-2])
        return order

    def original(self, cycle: Sequence[int]) -> Sequence[int]:
        """Return the vertices of the original graph along a cycle, as it is written down."""
        vertices = [entrance // 2 for entrance in cycle[::2]] if self.split else cycle
        return vertices[1:] if self.hub else vertices


def as_circuit(graph: Graph, closed: bool, origin: int, end: int = -1) -> Circuit:
    """Restate a problem on two vertices or more. Solutions begin with `origin` and finish at `end`, unless it is -1."""
    size, required = graph.size, list(graph.fixed)
    arcs = [(u, v) for u, row in enumerate(graph.neighbours) for v in row if graph.directed or u < v]
    anchor, heading = origin, -1
    if not closed:
        anchor, heading, size = size, origin, size + 1
        starts = [(anchor, first) for first in ([origin] if origin >= 0 else _possible_ends(graph, end))]
        ends = [(last, anchor) for last in ([end] if end >= 0 else _possible_ends(graph, origin))]
        arcs += ends + starts
        required += starts * (origin >= 0) + ends * (end >= 0)
    if graph.directed:
        inner = [(2 * vertex, 2 * vertex + 1) for vertex in range(size)]
        arcs, required = ([(2 * u + 1, 2 * v) for u, v in some] + inner for some in (arcs, required))
        size, anchor, heading = 2 * size, 2 * anchor, 2 * anchor + 1
    return Circuit(size, _undirected(arcs), _undirected(required), anchor, heading, not closed, graph.directed)


def _possible_ends(graph: Graph, origin: int) -> list[int]:
    """List where a path's other end may be. In a bipartite graph each step changes sides, which rules out one side."""
    side = sides_of(graph)
    ends = [vertex for vertex in range(graph.size) if vertex != origin]
    if side is not None and graph.size % 2:
        larger = 2 * sum(side) > graph.size
        return [vertex for vertex in ends if side[vertex] == larger]
    if side is not None and origin >= 0:
        return [vertex for vertex in ends if side[vertex] != side[origin]]
    return ends


def _undirected(arcs: Sequence[Edge]) -> tuple[Edge, ...]:
    return tuple(sorted({(u, v) if u < v else (v, u) for u, v in arcs}))
