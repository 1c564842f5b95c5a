"""A partial Hamiltonian cycle, and what each choice forces. Importing this module imports Numba.

An edge is *open*, *taken* or *dropped*. A *literal* is `2 * edge + TAKEN` or `2 * edge + DROPPED`. Taken edges
form paths, and each end of a path knows the other, its *mate*. Three rules force edges:

- a vertex with two taken edges drops the rest;
- a vertex with only two edges left takes them;
- the edge between mates is dropped, unless their path holds every vertex.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clew.kernels.kernel import helper, inline, kernel
from clew.kernels.pointers import bare
from clew.problems.hamilton.solver.circuit import Circuit

Array = NDArray[Any]

TAKEN, DROPPED, OPEN = 0, 1, 2
# The places in `Web.counts`.
VERTICES, EDGES, ASSIGNED, APPLIED, LENGTH, DEPTH, CULPRIT, WORK = range(8)
# A cause is `4 * subject + kind`. The subject is a vertex, or for `CLOSING` an edge, or for `CLAUSE` a clause.
FULL, STARVED, CLOSING, CLAUSE = range(4)
CHOSEN = -1


class Web(NamedTuple):
    """A graph with the state of its edges.

    The `trail` lists the assigned literals in order. The first `counts[APPLIED]` of them have had their
    consequences drawn, and only those show in `left`, `degree`, `links`, `mate` and `counts[LENGTH]`.

    Attributes:
        first, edge, other: The edges at vertex v are `edge[first[v]:first[v + 1]]`, and lead to `other[...]`.
        ends: The ends of edge e are `ends[2 * e]` and `ends[2 * e + 1]`.
        left, degree: How many edges at each vertex are not dropped, and how many are taken.
        links: The taken edges at v, oldest first, from `links[2 * v]`.
        place, level, cause: Where each assigned edge stands in the trail, after how many choices, and why.
        marks: Where in the trail each choice stands.
        counts: Also the graph's size, the number of choices, the cause of the last conflict, and the work done.
    """

    first: Array
    edge: Array
    other: Array
    ends: Array
    status: Array
    left: Array
    degree: Array
    links: Array
    mate: Array
    trail: Array
    place: Array
    level: Array
    cause: Array
    marks: Array
    counts: Array


def spin(circuit: Circuit) -> Web | None:
    """Take the required edges and all that follows. Return `None` if that shows that there is no cycle."""
    size, edges = circuit.size, len(circuit.edges)
    ends = np.array(circuit.edges, np.uint32).reshape(-1)
    left = np.bincount(ends, minlength=size).astype(np.int32)
    arcs = np.argsort(ends, kind="stable")
    web = Web(
        first=np.concatenate(([0], np.cumsum(left))).astype(np.uint32),
        edge=(arcs // 2).astype(np.uint32),
        other=ends[arcs ^ 1],
        ends=ends,
        status=np.full(edges, OPEN, np.uint8),
        left=left,
        degree=np.zeros(size, np.uint8),
        links=np.zeros(2 * size, np.uint32),
        mate=np.arange(size, dtype=np.uint32),
        trail=np.zeros(edges, np.uint32),
        place=np.zeros(edges, np.uint32),
        level=np.zeros(edges, np.uint32),
        cause=np.zeros(edges, np.int64),
        marks=np.zeros(edges + 1, np.int64),
        counts=np.array([size, edges, 0, 0, 0, 0, 0, 0], np.int64),
    )
    forced = np.flatnonzero((left[ends] == 2).reshape(-1, 2).any(axis=1)).tolist()
    literals = [2 * edge + TAKEN for edge in (*forced, *(circuit.number[edge] for edge in circuit.required))]
    return web if left.min() >= 2 and impose(web, np.array(literals, np.int64)) else None


def copy_of(web: Web) -> Web:
    return Web(*(array.copy() for array in web))


@kernel
def impose(web: Web, literals: Array) -> bool:
    """Make the literals true, with all that follows. Say whether that is free of conflict."""
    for literal in literals:  # noqa: SIM110  (Numba compiles no generator expression.)
        if not enforce(bare(web), literal):
            return False
    return True


@inline
def enforce(web: Web, literal: int) -> bool:
    """Make one literal true, with all that follows. Say whether that is free of conflict."""
    if web.status[literal >> 1] != OPEN:
        return bool(web.status[literal >> 1] == literal & 1)
    assign(web, literal >> 1, literal & 1, CHOSEN)
    return propagate(web)


@inline
def descend(web: Web) -> None:
    """Mark the place of a new choice."""
    web.marks[web.counts[DEPTH]] = web.counts[ASSIGNED]
    web.counts[DEPTH] += 1


@inline
def assign(web: Web, edge: int, status: int, cause: int) -> None:
    place = web.counts[ASSIGNED]
    web.status[edge], web.cause[edge] = status, cause
    web.place[edge], web.level[edge] = place, web.counts[DEPTH]
    web.trail[place] = 2 * edge + status
    web.counts[ASSIGNED] = place + 1


@helper
def propagate(web: Web) -> bool:
    """Apply the rest of the trail. On a conflict, note its cause and return false."""
    while web.counts[APPLIED] < web.counts[ASSIGNED]:
        literal = web.trail[web.counts[APPLIED]]
        web.counts[APPLIED] += 1
        web.counts[WORK] += 1
        edge = literal >> 1
        u, v = web.ends[2 * edge], web.ends[2 * edge + 1]
        if literal & 1 == DROPPED:
            web.left[u] -= 1
            web.left[v] -= 1
            if not (_feed(web, u) and _feed(web, v)):
                return False
        else:
            a, b = web.mate[u], web.mate[v]
            web.mate[a], web.mate[b] = b, a
            _link(web, u, edge)
            _link(web, v, edge)
            web.counts[LENGTH] += 1
            if not (_seal(web, u) and _seal(web, v) and _keep_open(web, a, b, edge)):
                return False
    return True


@helper
def undo(web: Web, depth: int) -> None:
    """Take back every choice after the first `depth`, with all that followed."""
    kept = web.marks[depth]
    for place in range(web.counts[ASSIGNED] - 1, kept - 1, -1):
        edge = web.trail[place] >> 1
        if place < web.counts[APPLIED]:
            u, v = web.ends[2 * edge], web.ends[2 * edge + 1]
            if web.status[edge] == DROPPED:
                web.left[u] += 1
                web.left[v] += 1
            else:
                _unlink(web, u)
                _unlink(web, v)
                web.counts[LENGTH] -= 1
        web.status[edge] = OPEN
    web.counts[ASSIGNED], web.counts[DEPTH] = kept, depth
    web.counts[APPLIED] = min(kept, web.counts[APPLIED])


@inline
def across(web: Web, edge: int, vertex: int) -> int:
    """Return the other end of an edge."""
    return int(web.ends[2 * edge] ^ web.ends[2 * edge + 1]) ^ vertex


@inline
def onward(web: Web, vertex: int, edge: int) -> int:
    """Return the other taken edge at a vertex that has two."""
    return int(web.links[2 * vertex] ^ web.links[2 * vertex + 1]) ^ edge


@inline
def _link(web: Web, vertex: int, edge: int) -> None:
    web.links[2 * vertex + web.degree[vertex]] = edge
    web.degree[vertex] += 1


@inline
def _unlink(web: Web, vertex: int) -> None:
    # Inside a path, a vertex still names the mate that it had when it was an end.
    web.degree[vertex] -= 1
    mate = web.mate[vertex] if web.degree[vertex] else vertex
    web.mate[mate] = vertex


@inline
def _feed(web: Web, vertex: int) -> bool:
    if web.left[vertex] > 2 or web.degree[vertex] == 2:
        return True
    usable = 0
    for arc in range(web.first[vertex], web.first[vertex + 1]):
        edge = web.edge[arc]
        usable += web.status[edge] != DROPPED
        if web.status[edge] == OPEN:
            assign(web, edge, TAKEN, 4 * vertex + STARVED)
    web.counts[CULPRIT] = 4 * vertex + STARVED
    return usable >= 2


@inline
def _seal(web: Web, vertex: int) -> bool:
    if web.degree[vertex] < 2 or web.left[vertex] == 2:
        return True
    taken = 0
    for arc in range(web.first[vertex], web.first[vertex + 1]):
        edge = web.edge[arc]
        taken += web.status[edge] == TAKEN
        if web.status[edge] == OPEN:
            assign(web, edge, DROPPED, 4 * vertex + FULL)
    web.counts[CULPRIT] = 4 * vertex + FULL
    return taken == 2


@inline
def _keep_open(web: Web, a: int, b: int, newest: int) -> bool:
    if web.counts[LENGTH] >= web.counts[VERTICES] - 1:
        return True
    if web.first[a + 1] - web.first[a] > web.first[b + 1] - web.first[b]:
        a, b = b, a
    for arc in range(web.first[a], web.first[a + 1]):
        edge = web.edge[arc]
        if web.other[arc] == b and edge != newest:
            if web.status[edge] == OPEN:
                assign(web, edge, DROPPED, 4 * edge + CLOSING)
            web.counts[CULPRIT] = 4 * edge + CLOSING
            return bool(web.status[edge] == DROPPED)
    return True
