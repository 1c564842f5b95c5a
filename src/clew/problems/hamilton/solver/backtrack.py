"""Plain backtracking on edges, which meets every cycle once. Importing this module imports Numba.

Each node takes an edge, and its sibling drops it. So the literals chosen from the root say where the search stands,
and each `TAKEN` among them has its sibling still to come.
"""

from collections.abc import Sequence

import numpy as np

from clew.formats.graph import Edge
from clew.kernels.kernel import inline, kernel
from clew.kernels.pointers import bare
from clew.problems.hamilton.solver.circuit import Circuit
from clew.problems.hamilton.solver.forcing import (
    DEPTH,
    DROPPED,
    LENGTH,
    OPEN,
    TAKEN,
    VERTICES,
    WORK,
    Array,
    PartialCycle,
    across,
    copy_of,
    descend,
    enforce,
    onward,
    undo,
)
from clew.problems.hamilton.solver.reasons import Scratch, find_cut, scratch_for

WORK_PER_CALL = 200_000
# How many vertices are compared to choose the next edge.
WINDOW = 128
# The places in a search's `position`.
CHOSEN, FLOOR, NODES, ANCHOR, HEADING = range(5)
FINISHED = -1


class EdgeSearch:
    """The nodes from the one at `choices` onwards that keep the first `floor` choices.

    The edges of `guide`, if they are a cycle, are taken first, so that this cycle is the first to be met.
    """

    def __init__(
        self,
        circuit: Circuit,
        root: PartialCycle,
        choices: Sequence[int] = (),
        floor: int = 0,
        guide: Sequence[Edge] = (),
    ) -> None:
        self._state, self._scratch = copy_of(root), scratch_for(root)
        self._choices, self._cursors = np.zeros((2, len(root.status) + 2), np.int64)
        self._choices[: len(choices)] = choices
        self._guide = np.zeros(len(root.status), np.uint8)
        self._guide[[circuit.number[min(edge), max(edge)] for edge in guide]] = 1
        self._position = np.array([len(choices), floor, 0, circuit.anchor, circuit.heading], np.int64)

    @property
    def finished(self) -> bool:
        return bool(self._position[CHOSEN] == FINISHED)

    @property
    def nodes(self) -> int:
        return int(self._position[NODES])

    @property
    def choices(self) -> tuple[int, ...]:
        """The literals that lead to the next node."""
        return tuple(self._choices[: self._position[CHOSEN]].tolist())

    def advance(self, nodes: int, cycles: Array | None = None) -> int:
        """Visit up to `nodes` more for some milliseconds, or until `cycles` is full. Return the cycles met."""
        self._state.counts[WORK] = 0
        out = np.empty((0, 0), np.int64) if cycles is None else cycles
        most = self.nodes + nodes
        return _explore(
            self._state, self._scratch, self._choices, self._cursors, self._guide, self._position, most, out
        )

    def step_down(self, drop: bool) -> bool:
        """Visit one node, and if it has children, stand at the one that `drop` picks. Say whether it has."""
        depth = self._position[FLOOR] = self._position[CHOSEN]
        self.advance(1)
        self._choices[depth] |= drop
        return not self.finished


@kernel
def _explore(
    state: PartialCycle,
    scratch: Scratch,
    choices: Array,
    cursors: Array,
    guide: Array,
    position: Array,
    nodes: int,
    out: Array,
) -> int:
    state, scratch = bare(state), bare(scratch)
    depth, floor, met = position[CHOSEN], position[FLOOR], 0
    # Looking for a cut costs as much as many nodes, and more the larger the graph.
    stride = 4 + len(guide) // 32
    # The next node is the one that `choices[:depth]` lead to. The state holds all of them but the last, or fewer.
    while depth != FINISHED and position[NODES] < nodes and state.counts[WORK] < WORK_PER_CALL:
        alive = True
        while alive and state.counts[DEPTH] < depth:
            descend(state)
            alive = enforce(state, choices[state.counts[DEPTH] - 1])
        depth = state.counts[DEPTH]
        position[NODES] += 1
        if alive and state.counts[LENGTH] == state.counts[VERTICES]:
            if len(out):
                _write_down(state, position[ANCHOR], position[HEADING], out[met])
            met += 1
        elif alive and (depth % stride or find_cut(state, scratch) < 0):
            choices[depth] = 2 * _choose(state, guide, cursors, depth) + TAKEN
            depth += 1
            continue
        while depth > floor and choices[depth - 1] & 1 == DROPPED:
            depth -= 1
        if depth <= floor:
            depth = FINISHED
        else:
            choices[depth - 1] |= DROPPED
            undo(state, depth - 1)
        if met == len(out) > 0:
            break
    position[CHOSEN] = depth
    return met


@inline
def _choose(state: PartialCycle, guide: Array, cursors: Array, depth: int) -> int:
    """Find a vertex with few ways left, and return its open edge to the neighbour that has the fewest."""
    # No vertex before the cursor lacks an edge.
    cursor = cursors[depth]
    while state.degree[cursor] == 2:
        cursor += 1
    cursors[depth + 1] = best = cursor
    for vertex in range(cursor + 1, min(cursor + WINDOW, state.counts[VERTICES])):
        if state.degree[vertex] < 2 and _freedom(state, vertex) < _freedom(state, best):
            best = vertex
    edge, least = -1, 1 << 40
    for arc in range(state.first[best], state.first[best + 1]):
        freedom = 0 if guide[state.edge[arc]] else _freedom(state, state.other[arc])
        if state.status[state.edge[arc]] == OPEN and freedom < least:
            edge, least = int(state.edge[arc]), freedom
    state.counts[WORK] += 4 + state.first[best + 1] - state.first[best]
    return edge


@inline
def _freedom(state: PartialCycle, vertex: int) -> int:
    """Rank a vertex that lacks an edge: the ends of paths come before the untouched with as many edges left."""
    return int(state.left[vertex]) - 2 * int(state.degree[vertex])


@inline
def _write_down(state: PartialCycle, anchor: int, heading: int, cycle: Array) -> None:
    edge, back = int(state.links[2 * anchor]), int(state.links[2 * anchor + 1])
    ahead, behind = across(state, edge, anchor), across(state, back, anchor)
    if behind == heading or (heading < 0 and behind < ahead):
        edge = back
    vertex = anchor
    for place in range(len(cycle)):
        cycle[place] = vertex
        vertex = across(state, edge, vertex)
        edge = onward(state, vertex, edge)
