"""Why an edge was forced, or why the search is stuck. Importing this module imports Numba.

A *reason* is some assigned edges, written to `Scratch.reason`. Where it can be, it is a *cut*: the dropped edges
around a set of vertices that the cycle must enter and leave. A cut rules out every way of covering that set,
where the edges of one short cycle rule out only one way.
"""

from typing import NamedTuple

import numpy as np

from clew.kernels.kernel import helper, inline
from clew.problems.hamilton.solver.clauses import LITERALS, SIZE
from clew.problems.hamilton.solver.forcing import (
    CLAUSE,
    CLOSING,
    DROPPED,
    EDGES,
    VERTICES,
    WORK,
    Array,
    PartialCycle,
    across,
    onward,
)


class Scratch(NamedTuple):
    """Room for a reason, and for each vertex: a flag that is clear between calls, and the depth-first search."""

    reason: Array
    on_path: Array
    number: Array
    low: Array
    next_arc: Array
    entry: Array


def scratch_for(state: PartialCycle) -> Scratch:
    size = len(state.mate)
    searching = (np.zeros(size, np.uint32) for _ in range(4))
    return Scratch(np.zeros(2 * len(state.status) + 4, np.uint32), np.zeros(size, np.uint8), *searching)


@helper
def explain(state: PartialCycle, arena: Array, cause: int, before: int, scratch: Scratch) -> int:
    """Write the reason for a cause, from the trail `before` a place, and return its size."""
    kind, subject, size = cause & 3, cause >> 2, 0
    if kind == CLOSING:
        size = _explain_closing(state, subject, scratch)
        scratch.reason[size] = subject
        size += state.place[subject] < before
    elif kind == CLAUSE:
        for at in range(subject + LITERALS, subject + LITERALS + arena[subject + SIZE]):
            scratch.reason[size] = arena[at] >> 1
            size += state.place[arena[at] >> 1] < before
    else:  # The vertex is full of taken edges, or starved by dropped ones: `kind` is that status.
        for arc in range(state.first[subject], state.first[subject + 1]):
            scratch.reason[size] = state.edge[arc]
            size += state.status[state.edge[arc]] == kind and state.place[state.edge[arc]] < before
    state.counts[WORK] += size
    return size


@inline
def _explain_closing(state: PartialCycle, closing: int, scratch: Scratch) -> int:
    """Write the path between the ends of an edge, or else the cut around it and its two outer edges: the shorter."""
    reason, on_path, start, goal = scratch.reason, scratch.on_path, state.ends[2 * closing], state.ends[2 * closing + 1]
    path, edge, on_path[start], on_path[goal] = 0, int(state.links[2 * start]), 1, 1
    vertex = across(state, edge, start)
    while True:
        reason[path] = edge
        path += state.level[edge] > 0
        if vertex == goal:
            break
        on_path[vertex], edge = 1, onward(state, vertex, edge)
        vertex = across(state, edge, vertex)
    reason[path], reason[path + 1], end = state.links[2 * start], edge, path + 2
    for clearing in (False, True):
        edge = int(state.links[2 * start])
        vertex = across(state, edge, start)
        while vertex != goal:
            if clearing:
                on_path[vertex] = 0
            elif end <= 2 * path:
                for arc in range(state.first[vertex], state.first[vertex + 1]):
                    reason[end] = state.edge[arc]
                    end += not on_path[state.other[arc]] and state.level[state.edge[arc]] > 0
            state.counts[WORK] += clearing
            edge = onward(state, vertex, edge)
            vertex = across(state, edge, vertex)
    on_path[start] = on_path[goal] = 0
    if end > 2 * path:
        return int(path)
    for index in range(end - path):
        reason[index] = reason[path + index]
    return int(end - path)


@helper
def find_cut(state: PartialCycle, scratch: Scratch) -> int:
    """If fewer than two edges are left around some set of vertices, write its cut. Return the size, or -1."""
    low, high = _weak_part(state, scratch)
    state.counts[WORK] += state.counts[EDGES] // 2
    if high - low == state.counts[VERTICES]:
        return -1
    size = 0
    for edge in range(state.counts[EDGES]):
        u, v = scratch.number[state.ends[2 * edge]], scratch.number[state.ends[2 * edge + 1]]
        scratch.reason[size] = edge
        size += (state.status[edge] == DROPPED) & ((low <= u < high) != (low <= v < high))
    return size


@inline
def _weak_part(state: PartialCycle, scratch: Scratch) -> tuple[int, int]:
    """Number vertices depth first until a bridge is met. Return the range of numbers beyond it, or of all reached."""
    number, low, next_arc, entry = scratch.number, scratch.low, scratch.next_arc, scratch.entry
    for vertex in range(state.counts[VERTICES]):
        number[vertex], next_arc[vertex] = 0, state.first[vertex]
    vertex, fresh = 0, 2
    number[0], low[0], entry[0] = 1, 1, state.counts[EDGES]
    while True:
        arc = next_arc[vertex]
        if arc < state.first[vertex + 1]:
            next_arc[vertex] += 1
            edge, other = state.edge[arc], state.other[arc]
            if state.status[edge] == DROPPED or edge == entry[vertex]:
                continue
            if number[other]:
                low[vertex] = min(low[vertex], number[other])
            else:
                number[other], low[other], entry[other] = fresh, fresh, edge
                vertex, fresh = int(other), fresh + 1
        elif low[vertex] == number[vertex]:
            return int(number[vertex]), fresh
        else:
            child, vertex = vertex, across(state, entry[vertex], vertex)
            low[vertex] = min(low[vertex], low[child])
