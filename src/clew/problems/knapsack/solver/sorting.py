"""The order of `densest_first` for kernels, which have no `sorted`, and no integers long enough to be its keys.

Floats deal the items into as many *buckets*, of which few hold more than two or three. Exact products sort each.
"""

from typing import Any

from clew.kernels.tiers import unsigned
from clew.problems.knapsack.solver.core import product_is_less

EXACT_FLOATS = 1 << 53


def sort(profits: Any, weights: Any, items: Any, order: Any, buckets: Any, ends: Any) -> None:
    """Put the `items` into `order`, densest first, stably. `items`, `buckets` and the longer `ends` are spoiled."""
    count = len(items)
    _choose_buckets(profits, weights, items, buckets)
    for bucket in range(count + 1):
        ends[bucket] = 0
    for place in range(count):
        ends[unsigned(buckets[place] + 1)] += 1
    for bucket in range(count):
        ends[bucket + 1] += ends[bucket]
    for place in range(count):
        own = unsigned(buckets[place])
        order[unsigned(ends[own])] = items[place]
        ends[own] += 1
    start = 0
    for stop in ends[:count]:
        if stop - start > 1:
            _merge_sort(profits, weights, order, items, start, stop)
        start = stop


def _choose_buckets(profits: Any, weights: Any, items: Any, buckets: Any) -> None:
    """No item gets a later bucket than one that is less dense: rounding may make a tie, but never turns an order."""
    count, profit_total, weight_total = len(items), 0, 0
    for item in items:
        profit_total, weight_total = profit_total + profits[unsigned(item)], weight_total + weights[unsigned(item)]
    if not 0 < max(profit_total, weight_total) < EXACT_FLOATS:
        for place in range(count):
            buckets[place] = 0
        return
    # Densities have a long tail. This turns them into marks that spread more evenly.
    mean, low, high = profit_total / weight_total, EXACT_FLOATS, 0
    for place in range(count):
        item = unsigned(items[place])
        buckets[place] = mark = int(mean * EXACT_FLOATS / (mean + profits[item] / weights[item]))
        low, high = min(low, mark), max(high, mark)
    scale = (count - 1) / (high - low + 1)
    for place in range(count):
        buckets[place] = int((buckets[place] - low) * scale)


def _merge_sort(profits: Any, weights: Any, order: Any, spare: Any, start: int, stop: int) -> None:
    run = 1
    while run < stop - start:
        for middle in range(start + run, stop, 2 * run):
            if _is_denser(profits, weights, order[unsigned(middle)], order[unsigned(middle - 1)]):
                _merge(profits, weights, order, spare, middle - run, middle, min(middle + run, stop))
        run *= 2


def _merge(profits: Any, weights: Any, order: Any, spare: Any, start: int, middle: int, stop: int) -> None:
    for place in range(start, middle):
        spare[unsigned(place)] = order[unsigned(place)]
    left, right, place = start, middle, start
    while left < middle:
        if right < stop and _is_denser(profits, weights, order[unsigned(right)], spare[unsigned(left)]):
            order[unsigned(place)] = order[unsigned(right)]
            right += 1
        else:
            order[unsigned(place)] = spare[unsigned(left)]
            left += 1
        place += 1


def _is_denser(profits: Any, weights: Any, item: int, other: int) -> bool:
    this, that = unsigned(item), unsigned(other)
    return product_is_less(profits[that], weights[this], profits[this], weights[that])
