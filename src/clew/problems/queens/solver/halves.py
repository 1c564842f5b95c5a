"""All the ways to fill half a board from a given set of columns, eight at a time.

A half is filled from its edge of the board inwards, breadth first. A partial half is three words: the columns it
has yet to use, and the squares of the next row that it attacks along each kind of diagonal. A whole half is two
words, its *signature*: the diagonals of each kind that it holds among those that reach the other half.

A list keeps its first words from index 0, its second words from `SECOND`, and its third from `THIRD`.
"""

from math import factorial
from typing import Any

from clew.kernels.bits import popcount
from clew.kernels.kernel import helper, inline
from clew.kernels.lanes import WIDTH, load, splat, store, store_packed, zero_lanes
from clew.problems.queens.solver.sectors import DEEPEST_HALF

# Room for every order of the columns and a block beyond. The odd part keeps the words of an entry from
# competing for one line of the cache.
SECOND = factorial(DEEPEST_HALF) + 1024 + 208
THIRD = 2 * SECOND
ALL_LANES = (1 << WIDTH) - 1

Words = Any


@helper
def fill_half(allowed: Words, columns: int, gap: int, partial: Words, spare: Words, signatures: Words) -> Any:
    """List the signatures of the halves whose row i has its queen in `allowed[i] & columns`.

    `gap` rows lie between the two halves. Return how many halves there are, and the nodes that it took.
    """
    depth, size, nodes = len(allowed), 1, 1
    partial[0], partial[SECOND], partial[THIRD] = columns, 0, 0
    for row in range(depth - 1):
        # The lanes past the end have no column to use, and so no children.
        store(partial, size, splat(0))
        if row < depth - 2:
            size = _fill_row(partial, size, allowed[row], allowed[row + 1], depth - row, spare)
            partial, spare = spare, partial
        else:
            size = _fill_last_rows(partial, size, allowed[row], allowed[row + 1], gap, 2 * depth - 1, signatures)
        nodes += size
    return size, nodes


@inline
def _fill_row(parents: Words, size: int, allowed: int, allowed_next: int, unused: int, children: Words) -> int:
    """Give each parent a queen in every way that leaves a square in the next row. Each has `unused` columns."""
    count = 0
    for at in range(0, size, WIDTH):
        columns, left, right = load(parents, at), load(parents, SECOND + at), load(parents, THIRD + at)
        free = columns & splat(allowed) & ~(left | right)
        # To stop when no lane has a square left would cost more in mispredicted branches than it saves.
        for _ in range(unused):
            queen = free & -free
            next_columns, next_left, next_right = columns ^ queen, (left | queen) << 1, (right | queen) >> 1
            next_free = next_columns & splat(allowed_next) & ~(next_left | next_right)
            alive = (zero_lanes(free) | zero_lanes(next_free)) ^ ALL_LANES
            store_packed(children, count, next_columns, alive)
            store_packed(children, SECOND + count, next_left, alive)
            store_packed(children, THIRD + count, next_right, alive)
            count += popcount(alive)
            free = free ^ queen
    return count


@inline
def _fill_last_rows(
    parents: Words, size: int, allowed: int, allowed_last: int, gap: int, crossing: int, signatures: Words
) -> int:
    """Place each parent's last two columns in both orders. `crossing` diagonals of each kind join the halves."""
    count, shared = 0, splat((1 << crossing) - 1)
    for at in range(0, size, WIDTH):
        columns, left, right = load(parents, at), load(parents, SECOND + at), load(parents, THIRD + at)
        free = splat(allowed) & ~(left | right)
        queen = columns & -columns
        for _ in range(2):
            last, last_left, last_right = columns ^ queen, (left | queen) << 1, (right | queen) >> 1
            last_free = splat(allowed_last) & ~(last_left | last_right)
            alive = (zero_lanes(queen & free) | zero_lanes(last & last_free)) ^ ALL_LANES
            # Shifted so that a diagonal has one number in a half's first word and in the other half's second.
            store_packed(signatures, count, (last_left | last) & shared, alive)
            store_packed(signatures, SECOND + count, ((last_right | last) >> (gap + 1)) & shared, alive)
            count += popcount(alive)
            queen = last
    return count
