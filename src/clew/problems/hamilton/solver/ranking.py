"""Edges ranked by their part in recent conflicts. Importing this module imports Numba."""

from typing import NamedTuple

import numpy as np

from clew.kernels.kernel import helper, inline
from clew.problems.hamilton.solver.forcing import Array

DECAY = 0.95
TOO_LARGE = 1e100


class Ranking(NamedTuple):
    """A binary heap of edges, most active first. It holds every open edge, and may hold others.

    Attributes:
        position: Each edge's index in `heap`, or -1.
        size, reward: One number each: the edges in the heap, and what a conflict now adds to an activity.
    """

    activity: Array
    heap: Array
    position: Array
    size: Array
    reward: Array


def ranked(activity: Array) -> Ranking:
    heap = np.argsort(-activity, kind="stable").astype(np.uint32)
    position = np.empty(len(heap), np.int32)
    position[heap] = np.arange(len(heap))
    return Ranking(activity, heap, position, np.array([len(heap)], np.int64), np.ones(1))


@inline
def bump(ranking: Ranking, edge: int) -> None:
    ranking.activity[edge] += ranking.reward[0]
    if ranking.position[edge] >= 0:
        _rise(ranking, edge, ranking.position[edge])


@inline
def restore(ranking: Ranking, edge: int) -> None:
    if ranking.position[edge] < 0:
        _rise(ranking, edge, ranking.size[0])
        ranking.size[0] += 1


@inline
def age(ranking: Ranking, edges: int) -> None:
    """Make all conflicts so far count for less than those to come."""
    ranking.reward[0] /= DECAY
    if ranking.reward[0] > TOO_LARGE:
        ranking.reward[0] /= TOO_LARGE
        for edge in range(edges):
            ranking.activity[edge] /= TOO_LARGE


@helper
def pop(ranking: Ranking) -> int:
    """Remove the most active edge, and return it."""
    activity, heap, position, size = ranking.activity, ranking.heap, ranking.position, ranking.size[0] - 1
    top, last, hole = heap[0], heap[size], 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        child += child + 1 < size and activity[heap[child + 1]] > activity[heap[child]]
        if activity[heap[child]] <= activity[last]:
            break
        heap[hole], position[heap[child]] = heap[child], hole
        hole = child
    heap[hole], position[last] = last, hole
    position[top], ranking.size[0] = -1, size
    return int(top)


@inline
def _rise(ranking: Ranking, edge: int, hole: int) -> None:
    activity, heap, position = ranking.activity, ranking.heap, ranking.position
    while hole > 0 and activity[heap[(hole - 1) >> 1]] < activity[edge]:
        parent = (hole - 1) >> 1
        heap[hole], position[heap[parent]] = heap[parent], hole
        hole = parent
    heap[hole], position[edge] = edge, hole
