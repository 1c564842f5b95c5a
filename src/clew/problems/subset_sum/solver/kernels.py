"""The compiled loops of the subset-sum specialists. Importing this module imports Numba."""

from typing import Any

import numpy as np

from clew.kernels.bits import trailing_zeros
from clew.kernels.kernel import inline, kernel

Array = np.ndarray[Any, Any]

ONE, SIX, LAST_BIT = np.uint64(1), np.uint64(6), np.uint64(63)


@kernel
def add_to_bits(source: Array, target: Array, stamps: Array, stamp: int, shift: int, start: int, stop: int) -> None:
    """Set each bit of `target` from `start` to `stop` whose bit `shift` lower is set in `source`, and stamp the new.

    Both have a spare word at each end. They may be one array, since the words are taken from the top down.
    """
    words, bits = shift >> 6, np.uint64(shift & 63)
    for word in range((stop - 1 >> 6) + 1, start >> 6, -1):
        at, origin = np.uint64(word), np.uint64(word - words)
        fresh = (source[origin] << bits | source[origin - ONE] >> ONE >> LAST_BIT - bits) & ~target[at]
        if fresh:
            target[at] |= fresh
            while fresh:
                stamps[np.uint64(64 * (word - 1) + trailing_zeros(fresh))] = stamp
                fresh &= fresh - ONE


@inline
def _slot(total: np.uint64, hashing: tuple[np.uint64, np.uint64, np.uint64]) -> np.uint64:
    coarseness, multiplier, unused_bits = hashing
    return (total >> coarseness) * multiplier >> unused_bits


@kernel
def mark_partners(
    pairs: tuple[Array, Array], runs: tuple[Array, Array], window: tuple[Any, Any], hashing: Any, marks: Array
) -> None:
    """Mark the sums that would bring some pair's sum into the window. Arithmetic is modulo 2**64."""
    (outer, inner), (starts, stops), (low, high) = pairs, runs, window
    for row in range(len(outer)):
        for column in range(starts[row], stops[row]):
            total = outer[row] + inner[np.uint64(column)]
            slot = _slot(low - total, hashing)
            marks[slot >> SIX] |= ONE << (slot & LAST_BIT)
            # Hashing is so coarse that the window's two ends cover all that lies between.
            if low != high:
                slot = _slot(high - total, hashing)
                marks[slot >> SIX] |= ONE << (slot & LAST_BIT)


@kernel
def keep_marked(pairs: tuple[Array, Array], runs: tuple[Array, Array], hashing: Any, marks: Array, kept: Array) -> int:
    """Write each pair whose sum is marked into `kept`, as row * 2**32 + column. Return how many there are."""
    (outer, inner), (starts, stops) = pairs, runs
    count = 0
    for row in range(len(outer)):
        base = outer[row]
        for column in range(starts[row], stops[row]):
            slot = _slot(base + inner[np.uint64(column)], hashing)
            kept[np.uint64(count)] = row << 32 | column
            count += int(np.int64(marks[slot >> SIX] >> (slot & LAST_BIT) & ONE))
    return count
