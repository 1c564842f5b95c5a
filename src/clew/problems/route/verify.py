"""Follow a route edge by edge."""

from collections.abc import Hashable, Sequence
from decimal import MAX_PREC, localcontext
from itertools import pairwise
from typing import Any

from clew.problems.route.model import Route


def verify(problem: Route, stops: Sequence[Hashable], cost: Any) -> bool:
    """Say whether edges lead through `stops` from the source to the target, and add up to `cost`."""
    labels, total = problem.graph.labels, 0
    if not stops or (stops[0], stops[-1]) != (problem.source, problem.target):
        return False
    for stop, onward in pairwise(stops):
        costs = {labels[near]: each for near, each in problem.graph.arcs[labels.index(stop)].items()}
        if onward not in costs:
            return False
        with localcontext(prec=MAX_PREC):
            total += costs[onward]
    return bool(total == cost)
