"""Follow a route edge by edge."""

from collections.abc import Hashable, Sequence
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, localcontext
from functools import reduce
from itertools import pairwise
from operator import add
from typing import Any

from clew.problems.route.model import Route


def verify(problem: Route, stops: Sequence[Hashable], cost: Any) -> bool:
    """Say whether edges lead through `stops` from the source to the target, and add up to `cost`."""
    arcs, index = problem.graph.arcs, problem.graph.index
    if not stops or (stops[0], stops[-1]) != (problem.source, problem.target):
        return False
    try:
        legs = [arcs[index[stop]][index[onward]] for stop, onward in pairwise(stops)]
    except KeyError:
        return False
    with localcontext(
        prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN
    ):  # One leg after another, since `sum` rounds floats in its own way.
        return bool(reduce(add, legs, 0) == cost)
