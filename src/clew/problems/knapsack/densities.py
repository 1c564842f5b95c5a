"""The order of the items: by falling profit for their weight, exactly, and as given where that is equal."""

from collections.abc import Sequence
from operator import truediv

from clew.problems.preparation import in_order


def densest_first(profits: Sequence[int], weights: Sequence[int]) -> list[int]:
    """Return the items' indexes in order. The weightless lead, and the worthless come last."""
    return in_order(range(len(profits)), _densities(profits, weights).__getitem__, reverse=True)


def _densities(profits: Sequence[int], weights: Sequence[int]) -> Sequence[float]:
    """Return numbers that compare exactly as the items' ratios do. Every bound depends on that."""
    richest, heaviest = max(profits, default=0), max(weights, default=0)
    # Two ratios that differ do so by at least one part in `richest * heaviest`, which a float can then tell.
    if 0 < richest * heaviest < 1 << 50 and min(profits) > 0 and all(weights):
        return list(map(truediv, profits, weights))
    # They also differ by more than 2**-shift.
    shift = 2 * heaviest.bit_length()
    weightless = richest + 1 << shift
    return [
        -1 if profit <= 0 else (profit << shift) // weight if weight else weightless
        for profit, weight in zip(profits, weights, strict=True)
    ]
