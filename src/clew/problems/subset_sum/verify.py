"""Check a subset against the problem as the user stated it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from clew.formats.amounts import total
from clew.problems.subset_sum.model import SubsetSum


def verify(problem: SubsetSum, chosen: Sequence[Any], value: Any = None) -> bool:
    """Say whether `chosen` is a match of `value` items or, for `nearest`, a permitted subset `value` off the target."""
    amounts = dict(zip(problem._ids or range(len(problem.amounts)), problem.amounts, strict=True))
    if len(set(chosen)) < len(chosen) or not amounts.keys() >= set(chosen):
        return False
    if problem.max_items is not None and len(chosen) > problem.max_items:
        return False
    gap = abs(Fraction(total([amounts[name] for name in chosen])) - Fraction(problem.target))
    if problem.nearest and value is not None:
        return gap == Fraction(value)
    return gap <= Fraction(problem.tolerance) and value in (None, len(chosen))
