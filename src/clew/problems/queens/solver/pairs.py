"""Count the pairs of an upper and a lower half that share no diagonal, 512 pairs at a time.

The halves of one list are taken in *blocks*. A block is turned on its side, into one *plane* for each diagonal: the
set of its halves that leave that diagonal free. The diagonals fall into six groups, and a *table* holds the
intersection of planes for every subset of each group. So six look-ups give the halves of the block that suit a
half of the other list, a *probe*.

The two halves face each other, so the first word of one signature meets the second word of the other.
"""

from typing import Any, NamedTuple

import numpy as np

from clew.kernels.bits import popcount
from clew.kernels.kernel import helper, inline
from clew.kernels.lanes import WIDTH, bit_counts, load, splat, store, store_packed, total, zero_lanes
from clew.problems.queens.solver.halves import SECOND, Words

PLANE = 2 * WIDTH  # words
BLOCK = 32 * PLANE  # halves
GROUP_BITS = 6
GROUP = PLANE << GROUP_BITS  # words
TABLE = 6 * GROUP

# Fewer pairs than this are compared one by one sooner than a table is built.
FEW_PAIRS = 6000
# A longer list is sorted, so that the halves of a block agree on some diagonals and rule out most probes at once.
WORTH_SORTING = 3 * BLOCK
KEYS = 256


class Scratch(NamedTuple):
    planes: Words
    table: Words
    starts: Words
    ordered: Words
    survivors: Words


def _key_ranks() -> Words:
    """Order the keys, which are four diagonals of each kind, so that neighbours differ in one (a Gray code)."""
    outermost_first = (0, 4, 3, 7, 1, 5, 2, 6)
    ranks = np.zeros(KEYS, np.uint32)
    for rank in range(KEYS):
        code = rank ^ (rank >> 1)
        ranks[sum((code >> place & 1) << bit for place, bit in enumerate(outermost_first))] = rank
    return ranks


_KEY_RANKS = _key_ranks()


@helper
def count_pairs(halves: Words, size: int, probes: Words, probe_count: int, crossing: int, scratch: Scratch) -> int:
    """Count the pairs from two lists of signatures, whose words have `crossing` bits."""
    if size * probe_count < FEW_PAIRS:
        return _count_directly(halves, size, probes, probe_count)
    is_sorted = size > WORTH_SORTING
    if is_sorted:
        _sort(halves, size, crossing // 2 - 2, scratch.starts, scratch.ordered)
        halves = scratch.ordered
    pairs, group_bits = 0, (crossing + 2) // 3
    for start in range(0, size, BLOCK):
        stop = min(size, start + BLOCK)
        for word in range(2):
            _slice(halves, word * SECOND + start, stop - start, scratch.planes)
            _tabulate(scratch.planes, group_bits, scratch.table, 3 * word * GROUP)
        chosen, count = probes, probe_count
        if is_sorted:
            chosen, count = scratch.survivors, _sift(halves, start, stop, probes, probe_count, scratch.survivors)
        pairs += _look_up(chosen, count, group_bits, scratch.table)
    return pairs


@inline
def _count_directly(halves: Words, size: int, probes: Words, probe_count: int) -> int:
    pairs = 0
    for at in range(0, size, WIDTH):
        first, second, present = load(halves, at), load(halves, SECOND + at), _present(size - at)
        for probe in range(probe_count):
            clashes = (first & splat(probes[SECOND + probe])) | (second & splat(probes[probe]))
            pairs += popcount(zero_lanes(clashes) & present)
    return pairs


@inline
def _present(left: int) -> int:
    return (1 << min(left, WIDTH)) - 1


@inline
def _rank(halves: Words, at: int, shift: int) -> Any:
    return _KEY_RANKS[(halves[at] >> shift & 15) | (halves[SECOND + at] >> shift & 15) << 4]


@helper
def _sort(halves: Words, size: int, shift: int, starts: Words, ordered: Words) -> None:
    """Sort by the longest diagonals, which most halves hold, by counting."""
    for rank in range(KEYS + 1):
        starts[rank] = 0
    for at in range(size):
        starts[_rank(halves, at, shift) + 1] += 1
    for rank in range(KEYS):
        starts[rank + 1] += starts[rank]
    for at in range(size):
        rank = _rank(halves, at, shift)
        place = starts[rank]
        ordered[place], ordered[SECOND + place], starts[rank] = halves[at], halves[SECOND + at], place + 1


@helper
def _sift(halves: Words, start: int, stop: int, probes: Words, probe_count: int, survivors: Words) -> int:
    """Keep the probes that avoid the diagonals which every half of the block holds."""
    first_held = second_held = -1
    block, second_block = halves[start:stop], halves[SECOND + start : SECOND + stop]
    for at in range(stop - start):
        first_held &= block[at]
        second_held &= second_block[at]
    count = 0
    for at in range(0, probe_count, WIDTH):
        first, second = load(probes, at), load(probes, SECOND + at)
        keep = zero_lanes((first & splat(second_held)) | (second & splat(first_held))) & _present(probe_count - at)
        store_packed(survivors, count, first, keep)
        store_packed(survivors, SECOND + count, second, keep)
        count += popcount(keep)
    return count


@inline
def _slice(halves: Words, start: int, size: int, planes: Words) -> None:
    """Turn one word of a block into planes. No half holds diagonal 31, so that plane is the halves present."""
    for at in range(0, size, WIDTH):
        store(planes, at, ~load(halves, start + at))
    for at in range(size, BLOCK, WIDTH):
        store(planes, at, splat(0))
    # Each lane is a 32 x 32 matrix of bits. To transpose it, swap the corners of ever smaller squares.
    side, low_bits = 16, 0xFFFF
    while side:
        for square in range(0, BLOCK, 2 * side * PLANE):
            for at in range(square, square + side * PLANE, WIDTH):
                upper, lower = load(planes, at), load(planes, at + side * PLANE)
                difference = ((upper >> side) ^ lower) & splat(low_bits)
                store(planes, at, upper ^ (difference << side))
                store(planes, at + side * PLANE, lower ^ difference)
        side >>= 1
        low_bits ^= low_bits << side


@inline
def _tabulate(planes: Words, group_bits: int, table: Words, start: int) -> None:
    """Fill the table's three groups for one word. The subsets with a new diagonal come from those without."""
    for group in range(3):
        empty = start + group * GROUP
        store(table, empty, load(planes, 31 * PLANE))
        store(table, empty + WIDTH, load(planes, 31 * PLANE + WIDTH))
        for bit in range(group_bits):
            plane, filled = (group * group_bits + bit) * PLANE, PLANE << bit
            low, high = load(planes, plane), load(planes, plane + WIDTH)
            for at in range(empty, empty + filled, PLANE):
                store(table, at + filled, load(table, at) & low)
                store(table, at + filled + WIDTH, load(table, at + WIDTH) & high)


@inline
def _suiting(table: Words, start: int, word: int, group_bits: int) -> Any:
    """Return the halves of the block that leave free the diagonals in `word`."""
    subset = (1 << group_bits) - 1
    low = start + (word & subset) * PLANE
    middle = start + GROUP + (word >> group_bits & subset) * PLANE
    high = start + 2 * GROUP + (word >> 2 * group_bits) * PLANE
    return (
        load(table, low) & load(table, middle) & load(table, high),
        load(table, low + WIDTH) & load(table, middle + WIDTH) & load(table, high + WIDTH),
    )


@helper
def _look_up(probes: Words, probe_count: int, group_bits: int, table: Words) -> int:
    counts = splat(0)
    for probe in range(probe_count):
        first = _suiting(table, 0, probes[SECOND + probe], group_bits)
        second = _suiting(table, 3 * GROUP, probes[probe], group_bits)
        counts = counts + bit_counts(first[0] & second[0]) + bit_counts(first[1] & second[1])
    pairs: int = total(counts)
    return pairs
