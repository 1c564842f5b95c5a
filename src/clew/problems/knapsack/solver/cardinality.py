"""A bound from how many items a good packing can hold, after Martello and Toth.

Where profit follows weight closely, the fractional bound gains most from its fraction of an item. If no packing holds
more than k items, then for any *price* of zero or more, a packing is worth at most k prices plus its profit with the
price taken off each item. If every good packing holds at least k, the same goes for a price below zero. The fractional
bound of the priced items is convex in the price, so its least value lies where two tangents cross.
"""

from bisect import bisect_right
from fractions import Fraction
from functools import partial
from itertools import accumulate
from math import floor
from typing import NamedTuple

from clew.problems.knapsack.solver.items import Items
from clew.problems.preparation import in_order, prepare
from clew.search.protocol import Working

# Prices are whole multiples of 1 / SCALE.
SCALE = 1 << 20
MOST_TANGENTS = 24


class _Tangent(NamedTuple):
    price: int
    bound: Fraction
    slope: Fraction


def cardinality_bound(items: Items, best: int) -> Working[int]:
    """Return a profit that no packing exceeds, unless it is no better than `best`."""
    fewest, most = prepare(len(items), lambda: _sizes(items, best))
    if fewest > most:
        return best
    if most == items.split < len(items):
        count, prices = most, (0, max(items.profits) * SCALE)
    elif fewest > items.split:
        count, prices = fewest, (-max(items.profits) * max(items.weights) * SCALE, 0)
    else:
        return items.fractional_bound()
    low, high = (prepare(len(items), partial(_tangent, items, count, price)) for price in prices)
    for _ in range(MOST_TANGENTS):
        yield ()
        if not low.slope < 0 < high.slope:
            break
        price = round(
            (high.bound - low.bound + low.slope * low.price - high.slope * high.price) / (low.slope - high.slope)
        )
        at_least = low.bound + low.slope * (price - low.price)
        if not low.price < price < high.price or at_least // SCALE >= min(low.bound, high.bound) // SCALE:
            break
        middle = prepare(len(items), partial(_tangent, items, count, price))
        low, high = (middle, high) if middle.slope < 0 else (low, middle)
    return floor(min(low.bound, high.bound) / SCALE)


def _sizes(items: Items, best: int) -> tuple[int, int]:
    """Return the fewest items that can beat `best`, and the most that can fit."""
    richest, lightest = in_order(items.profits, reverse=True), in_order(items.weights)
    return bisect_right([0, *accumulate(richest)], best), bisect_right([*accumulate(lightest)], items.capacity)


def _tangent(items: Items, count: int, price: int) -> _Tangent:
    # Two densities that differ do so by more than 2**-shift.
    shift = 2 * max(items.weights).bit_length()
    priced = [(profit * SCALE - price, weight) for profit, weight in zip(items.profits, items.weights, strict=True)]
    priced = in_order([each for each in priced if each[0] > 0], lambda each: -(each[0] << shift) // each[1])
    total, held, room = count * price, 0, items.capacity
    for profit, weight in priced:
        if weight > room:
            return _Tangent(price, total + Fraction(room * profit, weight), count - held - Fraction(room, weight))
        total, held, room = total + profit, held + 1, room - weight
    return _Tangent(price, Fraction(total), Fraction(count - held))
