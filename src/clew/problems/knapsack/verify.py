"""Check a packing against the problem as the user stated it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from clew.problems.knapsack.model import Knapsack


def verify(problem: Knapsack, chosen: Sequence[Any], value: Any = None) -> bool:
    """Say whether `chosen` names different items that fit, and are worth `value` if that is given."""
    places = {name: index for index, name in enumerate(problem._ids or range(len(problem.values)))}
    if len(set(chosen)) < len(chosen) or not places.keys() >= set(chosen):
        return False
    weight = sum(Fraction(problem.weights[places[name]]) for name in chosen)
    worth = sum(Fraction(problem.values[places[name]]) for name in chosen)
    return weight <= Fraction(problem.capacity) and (value is None or worth == Fraction(value))
