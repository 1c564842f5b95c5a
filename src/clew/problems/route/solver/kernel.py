"""A* guided by landmarks, after Goldberg and Harrelson. With no landmarks, it is Dijkstra's algorithm.

A stop's *potential* is its distance to some landmark or, negated, from one. No arc drops by more than its cost, so the
greatest drop in any potential from a stop to the target is a lower bound on the route between them.
"""

from typing import NamedTuple

from clew.kernels.plain import Floats, Integers, unsigned
from clew.problems.astar import (
    ARRIVED,
    EXHAUSTED,
    PAUSED,
    SIZE,
    STALE,
    Frontier,
    close_least,
    improves,
    must_pause,
    open_node,
)
from clew.search.tiered import Tiered

# For each stop, two for each landmark.
POTENTIALS = 32
NO_TARGET = -1


class Arcs(NamedTuple):
    """The arcs from a stop are those numbered from its entry in `firsts` up to the next entry."""

    firsts: Integers
    heads: Integers
    costs: Floats


def _search(arcs: Arcs, potentials: Integers, frontier: Frontier, target: int, most_nodes: int, budget: int) -> int:
    """Expand stops until the budget of arcs is spent."""
    while frontier.cursor[SIZE]:
        if budget <= 0 or must_pause(frontier, most_nodes):
            return PAUSED
        stop = close_least(frontier)
        if stop == target:
            return ARRIVED
        if stop == STALE:
            continue
        budget -= 5 + arcs.firsts[stop + 1] - arcs.firsts[stop]
        for arc in range(arcs.firsts[stop], arcs.firsts[stop + 1]):
            head, length = arcs.heads[arc], frontier.lengths[stop] + arcs.costs[arc]
            if improves(frontier, head, length):
                open_node(frontier, head, stop, length, length + _greatest_drop(potentials, head, target))
    return EXHAUSTED


def _greatest_drop(potentials: Integers, stop: int, target: int) -> int:
    drop = 0
    if len(potentials):
        for index in range(POTENTIALS):
            drop = max(
                drop,
                potentials[unsigned(POTENTIALS * stop + index)] - potentials[unsigned(POTENTIALS * target + index)],
            )
    return drop


search = Tiered(_search, 500_000)
