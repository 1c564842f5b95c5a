"""Backtracking that always colours next the vertex that sees the most colours (Brélaz), up to renaming of colours.

It decides, lists and counts. Of the colours that no vertex has yet only the first is tried, so each way of parting
the vertices into classes is met once.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from clew.kernels.kernel import inline, kernel
from clew.problems.coloring.solver.cores import Piece
from clew.problems.coloring.solver.deciding import Answer, Instance
from clew.search.portfolio import TURN, Meter
from clew.search.protocol import Working

PAUSED, COLORED, EXHAUSTED = range(3)

# Urgency is one integer: the colours that a vertex sees, then its uncoloured neighbours, then its number reversed.
_VERTEX_BITS = 23
_VERTEX_MASK = (1 << _VERTEX_BITS) - 1
_PER_NEIGHBOUR, _PER_COLOR, _WHEN_COLORED = 1 << _VERTEX_BITS, 1 << 2 * _VERTEX_BITS, 1 << 62


class Trail(NamedTuple):
    """The vertices `vertex[:depth]` have `color[:depth]`. The next is `vertex[depth]`, from `color[depth]` up.

    Attributes:
        seen: For each colour and vertex, how many neighbours have that colour.
        used: For each depth, how many colours the vertices above it have.
        leaves: For each number of colours, how many colourings with just so many have been met.
    """

    starts: Any
    ends: Any
    seen: Any
    urgency: Any
    vertex: Any
    color: Any
    used: Any
    leaves: Any


class Backtracking:
    """A place in the tree: the `vertices` have the `colors`, but for the last, which is yet to try its colour and up.

    The search goes on from there, and ends rather than uncolour any of the first `floor` vertices.
    """

    def __init__(self, piece: Piece, k: int, vertices: Sequence[int], colors: Sequence[int], floor: int) -> None:
        size, (starts, ends) = piece.size, piece.arrays
        urgency = np.diff(starts).astype(np.int64) * _PER_NEIGHBOUR + _VERTEX_MASK - np.arange(size)
        vertex, color, used, leaves = (np.zeros(length, np.int64) for length in (size, size, size, k + 1))
        self.trail = Trail(starts, ends, np.zeros((k, size), np.int32), urgency, vertex, color, used, leaves)
        self.depth, self.floor, self.state = len(vertices) - 1, floor, PAUSED
        self.effort_per_node = 25 + size // 6 + 6 * piece.edges // size
        self.trail.vertex[: len(vertices)], self.trail.color[: len(colors)] = vertices, colors
        _replay(self.trail, self.depth)

    def advance(self, nodes: int, stop_when_colored: bool) -> int:
        """Visit this many nodes at most, and return how many."""
        self.state, self.depth, visited = _descend(self.trail, self.depth, self.floor, nodes, stop_when_colored)
        return visited

    def take_turn(self, meter: Meter, stop_when_colored: bool) -> bool:
        """Advance for one turn at most, and say whether it is time to yield."""
        nodes = self.advance(meter.allow(TURN // self.effort_per_node), stop_when_colored)
        return meter.spend(5000 + nodes * self.effort_per_node, nodes)

    def place(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Return the vertices and colours from which to go on."""
        return tuple(self.trail.vertex[: self.depth + 1].tolist()), tuple(self.trail.color[: self.depth + 1].tolist())

    def colors(self) -> list[int]:
        """Return the colouring at which the search has just stopped."""
        colors = np.empty_like(self.trail.color)
        colors[self.trail.vertex] = self.trail.color
        colors[self.trail.vertex[-1]] -= 1
        return list(colors.tolist())

    def partitions(self) -> list[int]:
        """Return, for each number of colours, how many colourings have been met."""
        return list(self.trail.leaves.tolist())

    def guess_nodes(self, seed: int) -> float:
        """Estimate the nodes that are left, after Knuth. This spends the search."""
        return _probe(self.trail, self.depth, self.floor, seed)


def bytes_needed(piece: Piece, k: int) -> int:
    return piece.size * (4 * k + 32) + 8 * piece.edges


def decide(instance: Instance, meter: Meter) -> Working[Answer]:
    piece, k, clique, _ = instance
    meter.require(bytes_needed(piece, k))
    search = Backtracking(piece, k, clique, range(len(clique)), len(clique) - 1)
    while True:
        search.take_turn(meter, True)
        if search.state != PAUSED:
            return search.state == COLORED and search.colors()
        yield ()


@kernel
def _replay(trail: Trail, depth: int) -> None:
    for level in range(depth):
        _paint(trail, trail.vertex[level], trail.color[level])
        trail.used[level + 1] = max(trail.used[level], trail.color[level] + 1)


@kernel
def _descend(trail: Trail, depth: int, floor: int, budget: int, stop_when_colored: bool) -> tuple[int, int, int]:
    """Return why the search stopped, its depth, and the nodes visited."""
    nodes, last = 0, len(trail.vertex) - 1
    while True:
        color = _next_free(trail, depth, trail.color[depth])
        if color < 0:
            if depth == floor:
                return EXHAUSTED, depth, nodes
            depth -= 1
            _back_out(trail, depth)
            continue
        if nodes == budget:
            return PAUSED, depth, nodes
        nodes += 1
        if depth < last:
            _go_down(trail, depth, color)
            depth += 1
            continue
        trail.leaves[max(trail.used[depth], color + 1)] += 1
        trail.color[depth] = color + 1
        if stop_when_colored:
            return COLORED, depth, nodes


@kernel
def _probe(trail: Trail, depth: int, floor: int, seed: int) -> float:
    """From each level of the trail in turn, follow one random path through the colours that are left."""
    total = 0.0
    for top in range(depth, floor - 1, -1):
        level, width = top, 1.0
        while True:
            chosen, choices = -1, 0
            color = _next_free(trail, level, trail.color[level])
            while color >= 0:
                choices += 1
                seed = seed * 6364136223846793005 + 1442695040888963407
                chosen = color if ((seed >> 33) & 0x7FFFFFFF) % choices == 0 else chosen
                color = _next_free(trail, level, color + 1)
            width = min(width * choices, 1e250)
            total += width
            if not choices or level == len(trail.vertex) - 1:
                break
            _go_down(trail, level, chosen)
            level += 1
        for above in range(level - 1, max(top - 1, floor) - 1, -1):
            _back_out(trail, above)
    return total


@inline
def _next_free(trail: Trail, depth: int, first: int) -> int:
    vertex = np.uint64(trail.vertex[depth])
    for color in range(first, min(len(trail.seen), trail.used[depth] + 1)):
        if not trail.seen[np.uint64(color), vertex]:
            return color
    return -1


@inline
def _go_down(trail: Trail, depth: int, color: int) -> None:
    trail.color[depth] = color
    _paint(trail, trail.vertex[depth], color)
    most = 0
    for vertex in range(len(trail.urgency)):
        most = max(most, trail.urgency[vertex])
    trail.vertex[depth + 1] = _VERTEX_MASK - (most & _VERTEX_MASK)
    trail.color[depth + 1] = 0
    trail.used[depth + 1] = max(trail.used[depth], color + 1)


@inline
def _paint(trail: Trail, vertex: int, color: int) -> None:
    seen, urgency = trail.seen[color], trail.urgency
    urgency[vertex] -= _WHEN_COLORED
    for edge in range(trail.starts[vertex], trail.starts[vertex + 1]):
        other = trail.ends[edge]
        urgency[other] += (seen[other] == 0) * _PER_COLOR - _PER_NEIGHBOUR
        seen[other] += 1


@inline
def _back_out(trail: Trail, depth: int) -> None:
    """Uncolour the vertex at `depth`, and leave it to try the next colour."""
    vertex, seen, urgency = trail.vertex[depth], trail.seen[trail.color[depth]], trail.urgency
    urgency[vertex] += _WHEN_COLORED
    for edge in range(trail.starts[vertex], trail.starts[vertex + 1]):
        other = trail.ends[edge]
        seen[other] -= 1
        urgency[other] -= (seen[other] == 0) * _PER_COLOR - _PER_NEIGHBOUR
    trail.color[depth] += 1
