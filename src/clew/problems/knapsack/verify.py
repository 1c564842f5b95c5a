"""Check a packing against the problem as the user stated it."""

from collections.abc import Sequence
from typing import Any

from clew.formats.amounts import total
from clew.problems.knapsack.model import Knapsack


def verify(problem: Knapsack, chosen: Sequence[Any], value: Any = None) -> bool:
    """Say whether `chosen` names different items that fit, and are worth `value` if that is given."""
    places = {name: at for at, name in enumerate(problem._ids)} if problem._ids else range(len(problem.values))
    if len(set(chosen)) < len(chosen) or not all(name in places for name in chosen):
        return False
    weight, worth = (total([each[places[name]] for name in chosen]) for each in (problem.weights, problem.values))
    return weight <= problem.capacity and value in (None, worth)
