"""A graph cut apart wherever two edges hold it together.

A cycle must use both edges of such a cut, so the two sides are separate problems: to each, the other is just a
*detour* between two of its vertices. The edges of cuts fall into *rings*, in which any two form a cut.
"""

from collections import defaultdict
from random import Random
from typing import NamedTuple

from clew.formats.graph import Edge, Graph
from clew.problems.hamilton.solver.circuit import Circuit
from clew.problems.traversal import depths_from


class Piece(NamedTuple):
    """A circuit whose first vertices are `vertices` of the whole graph. Each of the others stands for a detour."""

    circuit: Circuit
    vertices: list[int]

    def real_edges(self, edges: list[Edge]) -> list[Edge]:
        return [(self.vertices[u], self.vertices[v]) for u, v in edges if max(u, v) < len(self.vertices)]


def take_apart(circuit: Circuit) -> tuple[list[Edge], list[Piece]] | None:
    """Return the edges of cuts and the pieces, smallest first, or `None` unless that divides the work.

    Those edges and a cycle of each piece make a cycle of the whole, and every cycle of the whole is made so.
    """
    rings = _rings(circuit.neighbours)
    if not rings:
        return None
    cut = {(min(edge), max(edge)) for ring in rings for edge in ring}
    detours = [(ring[place - 1][1], ring[place][0]) for ring in rings for place in range(len(ring))]
    # A vertex of degree 2 is a piece that needs no solving. Any other that a ring only touches is a cut vertex.
    if any(u == v and len(circuit.neighbours[u]) > 2 for u, v in detours):
        return None
    inner, detours = [edge for edge in circuit.edges if edge not in cut], [(u, v) for u, v in detours if u != v]
    groups = _components(Graph(tuple(range(circuit.size)), (*inner, *detours)).neighbours)
    if len(groups) == 1:
        return None
    home = {vertex: (name, place) for name, group in enumerate(groups) for place, vertex in enumerate(group)}
    sizes = list(map(len, groups))
    edges, required = defaultdict[int, list[Edge]](list), defaultdict[int, list[Edge]](list)
    for some, into in ((inner, edges), ([edge for edge in circuit.required if edge not in cut], required)):
        for u, v in some:
            into[home[u][0]].append((home[u][1], home[v][1]))
    for u, v in detours:
        name = home[u][0]
        edges[name] += [(home[u][1], sizes[name]), (home[v][1], sizes[name])]
        sizes[name] += 1
    pieces = [
        Piece(Circuit(sizes[name], tuple(sorted(edges[name])), tuple(required[name])), group)
        for name, group in enumerate(groups)
    ]
    return sorted(cut), sorted(pieces, key=lambda piece: piece.circuit.size)


def _rings(rows: list[list[int]]) -> list[list[Edge]] | None:
    """List each ring's edges in order, each pointing to the next. Give `None` if one edge or none is a cut.

    Each back edge of a depth-first tree gets a random mark, and each tree edge the XOR of the marks of the back
    edges that span it. Two edges form a cut just when their marks are equal, but for a chance of one in 2^128.
    """
    random, depth, mark = Random(0), [-1] * len(rows), [0] * len(rows)
    # Under each mark: the back edge pointing up, if there is one, and then tree edges pointing down, deepest first.
    marked: dict[int, list[Edge]] = defaultdict(list)
    depth[0], stack = 0, [(0, iter(rows[0]))]
    while stack:
        vertex, others = stack[-1]
        for other in others:
            if depth[other] < 0:
                depth[other] = len(stack)
                stack.append((other, iter(rows[other])))
                break
            if depth[other] < depth[vertex] - 1:
                bits = random.getrandbits(128)
                marked[bits].append((vertex, other))
                mark[vertex] ^= bits
                mark[other] ^= bits
        else:
            stack.pop()
            if stack:
                marked[mark[vertex]].append((stack[-1][0], vertex))
                mark[stack[-1][0]] ^= mark[vertex]
    return None if 0 in marked or -1 in depth else [edges[::-1] for edges in marked.values() if len(edges) > 1]


def _components(rows: list[list[int]]) -> list[list[int]]:
    """List the components that have an edge, each in ascending order."""
    groups, seen = [], set[int]()
    for vertex, row in enumerate(rows):
        if row and vertex not in seen:
            group = depths_from(vertex, rows.__getitem__)
            seen.update(group)
            groups.append(sorted(group))
    return groups
