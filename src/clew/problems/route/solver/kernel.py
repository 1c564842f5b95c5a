"""A* guided by landmarks, after Goldberg and Harrelson. With no landmarks, it is Dijkstra's algorithm.

A stop's *height* is its distance to some landmark or, negated, from one. No arc drops by more than its cost, so the
greatest drop in any height from a stop to the target is a lower bound on the route between them.
"""

from typing import NamedTuple

from clew.kernels.tiers import Floats, Integers, unsigned
from clew.problems.frontier import (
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
HEIGHTS = 32
NO_TARGET = -1


class Arcs(NamedTuple):
    """The arcs from a stop are those numbered from its entry in `firsts` up to the next entry."""

    firsts: Integers
    heads: Integers
    costs: Floats


def _search(arcs: Arcs, heights: Integers, frontier: Frontier, target: int, most_nodes: int, budget: int) -> int:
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
                open_node(frontier, head, stop, length, length + _greatest_drop(heights, head, target))
    return EXHAUSTED


def _greatest_drop(heights: Integers, stop: int, target: int) -> int:
    drop = 0
    if len(heights):
        for index in range(HEIGHTS):
            drop = max(drop, heights[unsigned(HEIGHTS * stop + index)] - heights[unsigned(HEIGHTS * target + index)])
    return drop


search = Tiered(_search, 500_000)
