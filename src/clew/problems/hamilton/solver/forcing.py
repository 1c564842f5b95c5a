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
# The places in `PartialCycle.counts`.
VERTICES, EDGES, ASSIGNED, APPLIED, LENGTH, DEPTH, CULPRIT, WORK = range(8)
# A cause is `4 * subject + kind`. The subject is a vertex, or for `CLOSING` an edge, or for `CLAUSE` a clause.
FULL, STARVED, CLOSING, CLAUSE = range(4)
CHOSEN = -1


class PartialCycle(NamedTuple):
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


def initial_state(circuit: Circuit) -> PartialCycle | None:
    """Take the required edges and all that follows. Return `None` if that shows that there is no cycle."""
    size, edges = circuit.size, len(circuit.edges)
    ends = np.array(circuit.edges, np.uint32).reshape(-1)
    left = np.bincount(ends, minlength=size).astype(np.int32)
    arcs = np.argsort(ends, kind="stable")
    state = PartialCycle(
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
    return state if left.min() >= 2 and impose(state, np.array(literals, np.int64)) else None


def copy_of(state: PartialCycle) -> PartialCycle:
    return PartialCycle(*(array.copy() for array in state))


@kernel
def impose(state: PartialCycle, literals: Array) -> bool:
    """Make the literals true, with all that follows. Say whether that is free of conflict."""
    for literal in literals:  # noqa: SIM110  (Numba compiles no generator expression.)
        if not enforce(bare(state), literal):
            return False
    return True


@inline
def enforce(state: PartialCycle, literal: int) -> bool:
    """Make one literal true, with all that follows. Say whether that is free of conflict."""
    if state.status[literal >> 1] != OPEN:
        return bool(state.status[literal >> 1] == literal & 1)
    assign(state, literal >> 1, literal & 1, CHOSEN)
    return propagate(state)


@inline
def descend(state: PartialCycle) -> None:
    """Mark the place of a new choice."""
    state.marks[state.counts[DEPTH]] = state.counts[ASSIGNED]
    state.counts[DEPTH] += 1


@inline
def assign(state: PartialCycle, edge: int, status: int, cause: int) -> None:
    place = state.counts[ASSIGNED]
    state.status[edge], state.cause[edge] = status, cause
    state.place[edge], state.level[edge] = place, state.counts[DEPTH]
    state.trail[place] = 2 * edge + status
    state.counts[ASSIGNED] = place + 1


@helper
def propagate(state: PartialCycle) -> bool:
    """Apply the rest of the trail. On a conflict, note its cause and return false."""
    while state.counts[APPLIED] < state.counts[ASSIGNED]:
        literal = state.trail[state.counts[APPLIED]]
        state.counts[APPLIED] += 1
        state.counts[WORK] += 1
        edge = literal >> 1
        u, v = state.ends[2 * edge], state.ends[2 * edge + 1]
        if literal & 1 == DROPPED:
            state.left[u] -= 1
            state.left[v] -= 1
            if not (_feed(state, u) and _feed(state, v)):
                return False
        else:
            a, b = state.mate[u], state.mate[v]
            state.mate[a], state.mate[b] = b, a
            _link(state, u, edge)
            _link(state, v, edge)
            state.counts[LENGTH] += 1
            if not (_seal(state, u) and _seal(state, v) and _keep_open(state, a, b, edge)):
                return False
    return True


@helper
def undo(state: PartialCycle, depth: int) -> None:
    """Take back every choice after the first `depth`, with all that followed."""
    kept = state.marks[depth]
    for place in range(state.counts[ASSIGNED] - 1, kept - 1, -1):
        edge = state.trail[place] >> 1
        if place < state.counts[APPLIED]:
            u, v = state.ends[2 * edge], state.ends[2 * edge + 1]
            if state.status[edge] == DROPPED:
                state.left[u] += 1
                state.left[v] += 1
            else:
                _unlink(state, u)
                _unlink(state, v)
                state.counts[LENGTH] -= 1
        state.status[edge] = OPEN
    state.counts[ASSIGNED], state.counts[DEPTH] = kept, depth
    state.counts[APPLIED] = min(kept, state.counts[APPLIED])


@inline
def across(state: PartialCycle, edge: int, vertex: int) -> int:
    """Return the other end of an edge."""
    return int(state.ends[2 * edge] ^ state.ends[2 * edge + 1]) ^ vertex


@inline
def onward(state: PartialCycle, vertex: int, edge: int) -> int:
    """Return the other taken edge at a vertex that has two."""
    return int(state.links[2 * vertex] ^ state.links[2 * vertex + 1]) ^ edge


@inline
def _link(state: PartialCycle, vertex: int, edge: int) -> None:
    state.links[2 * vertex + state.degree[vertex]] = edge
    state.degree[vertex] += 1


@inline
def _unlink(state: PartialCycle, vertex: int) -> None:
    # Inside a path, a vertex still names the mate that it had when it was an end.
    state.degree[vertex] -= 1
    mate = state.mate[vertex] if state.degree[vertex] else vertex
    state.mate[mate] = vertex


@inline
def _feed(state: PartialCycle, vertex: int) -> bool:
    if state.left[vertex] > 2 or state.degree[vertex] == 2:
        return True
    usable = 0
    for arc in range(state.first[vertex], state.first[vertex + 1]):
        edge = state.edge[arc]
        usable += state.status[edge] != DROPPED
        if state.status[edge] == OPEN:
            assign(state, edge, TAKEN, 4 * vertex + STARVED)
    state.counts[CULPRIT] = 4 * vertex + STARVED
    return usable >= 2


@inline
def _seal(state: PartialCycle, vertex: int) -> bool:
    if state.degree[vertex] < 2 or state.left[vertex] == 2:
        return True
    taken = 0
    for arc in range(state.first[vertex], state.first[vertex + 1]):
        edge = state.edge[arc]
        taken += state.status[edge] == TAKEN
        if state.status[edge] == OPEN:
            assign(state, edge, DROPPED, 4 * vertex + FULL)
    state.counts[CULPRIT] = 4 * vertex + FULL
    return taken == 2


@inline
def _keep_open(state: PartialCycle, a: int, b: int, newest: int) -> bool:
    if state.counts[LENGTH] >= state.counts[VERTICES] - 1:
        return True
    if state.first[a + 1] - state.first[a] > state.first[b + 1] - state.first[b]:
        a, b = b, a
    for arc in range(state.first[a], state.first[a + 1]):
        edge = state.edge[arc]
        if state.other[arc] == b and edge != newest:
            if state.status[edge] == OPEN:
                assign(state, edge, DROPPED, 4 * edge + CLOSING)
            state.counts[CULPRIT] = 4 * edge + CLOSING
            return bool(state.status[edge] == DROPPED)
    return True
