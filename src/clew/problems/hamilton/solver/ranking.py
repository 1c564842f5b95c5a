"""Edges ranked by their part in recent conflicts. Importing this module imports Numba."""

from typing import NamedTuple

import numpy as np

from clew.kernels.heap import rise, sink
from clew.kernels.kernel import helper, inline
from clew.problems.hamilton.solver.forcing import Array

DECAY = 0.95
TOO_LARGE = 1e100

_rise, _sink = inline(rise), inline(sink)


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
        _place(ranking, edge, ranking.position[edge])


@inline
def restore(ranking: Ranking, edge: int) -> None:
    if ranking.position[edge] < 0:
        _place(ranking, edge, ranking.size[0])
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
    top = ranking.heap[0]
    last = ranking.size[0] = ranking.size[0] - 1
    _place(ranking, ranking.heap[last], _sink(ranking, last, _key_at, _move))
    ranking.position[top] = -1
    return int(top)


@inline
def _place(ranking: Ranking, edge: int, hole: int) -> None:
    hole = _rise(ranking, hole, -ranking.activity[edge], _key_at, _move)
    ranking.heap[hole], ranking.position[edge] = edge, hole


@inline
def _key_at(ranking: Ranking, index: int) -> float:
    key: float = -ranking.activity[ranking.heap[index]]
    return key


@inline
def _move(ranking: Ranking, source: int, target: int) -> None:
    edge = ranking.heap[source]
    ranking.heap[target], ranking.position[edge] = edge, target
