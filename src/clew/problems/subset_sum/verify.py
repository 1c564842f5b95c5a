"""Check a subset against the problem as the user stated it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from clew.problems.subset_sum.model import SubsetSum


def verify(problem: SubsetSum, chosen: Sequence[Any], distance: Any = None) -> bool:
    """Say whether `chosen` is a match or, if `distance` is given, a permitted subset just that far from the target."""
    amounts = dict(zip(problem._ids or range(len(problem.amounts)), problem.amounts, strict=True))
    if len(set(chosen)) < len(chosen) or not amounts.keys() >= set(chosen):
        return False
    if problem.max_items is not None and len(chosen) > problem.max_items:
        return False
    gap = abs(sum(Fraction(amounts[name]) for name in chosen) - Fraction(problem.target))
    return gap <= Fraction(problem.tolerance) if distance is None else gap == Fraction(distance)
