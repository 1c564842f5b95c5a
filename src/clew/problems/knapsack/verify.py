"""Check a packing against the problem as the user stated it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from clew.formats.amounts import total
from clew.problems.knapsack.model import Knapsack


def verify(problem: Knapsack, chosen: Sequence[Any], value: Any = None) -> bool:
    """Say whether `chosen` is in stock, has what is required, fits, and is worth `value` if that is given."""
    places = {name: at for at, name in enumerate(problem._ids)} if problem._ids else range(len(problem.values))
    taken, stock = Counter(chosen), problem.quantities
    if not all(name in places and count <= (stock[places[name]] if stock else 1) for name, count in taken.items()):
        return False
    if any(taken[name] < count for name, count in Counter(problem.required).items()):
        return False
    weight, worth = (total([each[places[name]] for name in chosen]) for each in (problem.weights, problem.values))
    return weight <= problem.capacity and value in (None, worth)
