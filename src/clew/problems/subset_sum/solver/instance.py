"""Subset sum as the specialists see it: sorted whole numbers and a *window* of sums, cut down by the quick tests."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

# The positions of a match's amounts, highest first.
Match = tuple[int, ...]
# A method at work yields `None` whenever the runner may have its turn.
Matches = Iterator[Match | None]

# Sums below this, and their differences, fit a machine word.
WORD_LIMIT = 1 << 61
MOST_REMAINDERS, MOST_ODD = 100_000, 40


class Instance(NamedTuple):
    """Find the subsets of `amounts` that have one of the `sizes`, and a sum from `low` to `high`.

    Attributes:
        sums: `sums[k]` adds up the first, and so least, k amounts.
        sizes: The sizes that may have a match, in rising order. If there are none, `reason` says why.
        capped: Whether a larger size was ruled out by the user alone.
        skipped: How many amounts were cut from the front, so that position p here is the model's level p + skipped.
    """

    amounts: Sequence[int]
    sums: Sequence[int]
    low: int
    high: int
    sizes: Sequence[int]
    capped: bool = False
    skipped: int = 0
    reason: str | None = None

    def greatest(self, size: int) -> int:
        """Return the greatest sum of `size` amounts."""
        return self.sums[-1] - self.sums[-1 - size]

    def fits_words(self) -> bool:
        return max(self.sums) - 2 * min(self.sums) < WORD_LIMIT


def reduce(amounts: Sequence[int], low: int, high: int, most: int) -> Instance:
    """Drop the sorted `amounts` that no match can hold, divide by the common factor, and find the possible sizes.

    >>> reduce([20, 30, 40, 500], 65, 70, 4)[:5]
    ([2, 3, 4], [0, 2, 5, 9], 7, 7, [2])
    """
    fall, rise = _range(amounts)
    if low > rise or high < fall:
        return _hopeless(f"the target is {'above' if low > rise else 'below'} every possible sum")
    skipped = bisect_left(amounts, min(0, low - rise))
    amounts = amounts[skipped : bisect_right(amounts, max(0, high - fall))]
    fall, rise = _range(amounts)
    if low > rise or high < fall:
        return _hopeless("some amounts overshoot the target, and the others together fall short of it")
    factor = math.gcd(*amounts) or 1
    low, high = -(-max(low, fall) // factor), min(high, rise) // factor
    if low > high:
        return _hopeless("the amounts that fit are all multiples of one number, and the target is not")
    amounts = [amount // factor for amount in amounts] if factor > 1 else amounts
    if _wrong_remainder(amounts, low, high):
        return _hopeless("most amounts are round, and the others cannot make the target's odd part")
    instance = Instance(amounts, [*accumulate(amounts, initial=0)], low, high, (), skipped=skipped)
    sizes = _possible_sizes(instance)
    allowed = sizes[: bisect_right(sizes, most)]
    reason = f"a match would need at least {sizes[0]:,} items" if sizes and not allowed else None
    return instance._replace(sizes=allowed, capped=len(allowed) < len(sizes), reason=reason)


def _range(amounts: Sequence[int]) -> tuple[int, int]:
    negatives = bisect_left(amounts, 0)
    return sum(amounts[:negatives]), sum(amounts[negatives:])


def _hopeless(reason: str) -> Instance:
    return Instance((), (0,), 0, 0, (), reason=reason)


def _wrong_remainder(amounts: Sequence[int], low: int, high: int) -> bool:
    """Say whether most amounts share a factor, and no sum of the rest leaves a remainder that the window has."""
    for modulus in {math.gcd(*amounts[start :: 1 + len(amounts) // 5]) for start in range(4)}:
        if high - low + 1 < modulus <= MOST_REMAINDERS:
            odd = [amount for amount in amounts if amount % modulus]
            # Bit r is set if a sum exceeds `low` by r, modulo the modulus. Many odd amounts would set them all.
            reached, every = 1 << -low % modulus, (1 << modulus) - 1
            for shift in (amount % modulus for amount in odd[:MOST_ODD]):
                reached |= (reached << shift | reached >> modulus - shift) & every
            if len(odd) <= MOST_ODD and reached % (2 << high - low) == 0:
                return True
    return False


def _possible_sizes(instance: Instance) -> list[int]:
    """Keep each size whose range of sums meets the window, at a number with the right remainder."""
    amounts, sums, low, high = instance[:4]
    # If the amounts differ by multiples of a step, as prices that end in .99 do, so do the sums of one size.
    step = math.gcd(*(amount - amounts[0] for amount in amounts)) or 1
    ranges = enumerate(zip(sums, reversed(sums), strict=True))
    return [
        size
        for size, (least, others) in ranges
        if least <= high and sums[-1] - others >= low and (least - low) % step <= high - low
    ]
