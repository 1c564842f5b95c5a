"""The boards of one size, divided into parts that are counted apart and weighted by symmetry.

*Masks* give, for each row, the set of columns where its queen may stand. A `Sector` is all the boards within some
masks. Once its middle rows hold queens, the rows above and below are two *halves*, and the sector divides by
*share*: which of the remaining columns go to the upper half.
"""

from collections.abc import Iterator
from itertools import product
from math import comb
from typing import NamedTuple

Masks = tuple[int, ...]

WIDEST_BOARD = 32
# Halves of up to nine rows keep their lists in the cache, and one share's work near a millisecond.
# A tenth row would not fit the tables in `pairs`, and saved tasks rely on there being room for nine.
DEEPEST_HALF = 9


class Sector(NamedTuple):
    """The boards within `masks`, each of which stands for `weight` boards."""

    masks: Masks
    weight: int


class Shares(NamedTuple):
    """The boards of a sector whose share is, in rising order from 0, at least the `start`th and before the `stop`th.

    Bit i of a share says that the i-th column which no middle row holds goes to the upper half.

    Attributes:
        masks: Those of the middle rows have one queen each, and no other row has a square that these attack.
        depth: The rows in each half.
        flips: The masks look the same from left and right, and from above and below. Only the least of the shares
            that these flips relate is counted, and it stands for them all.
    """

    masks: Masks
    weight: int
    depth: int
    flips: bool
    start: int
    stop: int

    def columns(self) -> int:
        return (1 << len(self.masks)) - 1 - sum(self.masks[self.depth : -self.depth])


Part = Sector | Shares


def share_at(index: int, depth: int) -> int:
    """Return the number at `index` among those that have `depth` bits set.

    >>> [bin(share_at(index, 2)) for index in range(4)]
    ['0b11', '0b101', '0b110', '0b1001']
    """
    share = 0
    for place in reversed(range(2 * depth)):
        if index >= (without := comb(place, depth - share.bit_count())):
            share, index = share | 1 << place, index - without
    return share


def place(masks: Masks, row: int, col: int) -> Masks:
    """Put a queen on a square. If the masks forbid it, its row is left with none."""
    queen = 1 << col
    return tuple(
        mask & (queen if other == row else ~(queen | queen << abs(other - row) | queen >> abs(other - row)))
        for other, mask in enumerate(masks)
    )


def empty_board(n: int) -> Masks:
    return ((1 << n) - 1,) * n


def divide(sector: Sector, deepest: int = DEEPEST_HALF) -> list[Part]:
    """Try each square of the innermost middle row that has several. If none has, go over to shares."""
    masks, n = sector.masks, len(sector.masks)
    depth = min(n // 2, deepest)
    middle = sorted(range(depth, n - depth), key=lambda row: abs(2 * row - (n - 1)))
    for row in middle:
        if masks[row].bit_count() > 1:
            tried = (place(masks, row, col) for col in range(n) if masks[row] >> col & 1)
            return [Sector(each, sector.weight) for each in tried if all(each)]
        if masks[row]:
            masks = place(masks, row, masks[row].bit_length() - 1)
    return [Shares(masks, sector.weight, depth, False, 0, comb(2 * depth, depth))] if all(masks) else []


def symmetric_parts(n: int, deepest: int = DEEPEST_HALF) -> list[Part]:
    """Return parts whose weighted counts add up to all the boards, for n of 4 or more.

    The four flips decide where the queens of the middle rows stand. Transposing a board swaps those queens with the
    queens of the middle columns, so it is enough to count the boards where the latter lie nearer the centre.
    """
    board, middle = empty_board(n), n // 2
    if n % 2 == 0:
        parts = list(_around(board, middle - 1, middle, deepest))
    else:
        # The queens of the middle row and column are never equally far out, or they would share a diagonal.
        parts = [
            Sector(_bar(place(board, middle, col), 1 << middle, [*range(col + 1), *range(middle, n)]), 8)
            for col in range(middle - 1)
        ]
        parts += _around(place(board, middle, middle), middle - 1, middle + 1, deepest)
    return [part for part in parts if all(part.masks)]


def _around(board: Masks, near: int, far: int, deepest: int) -> Iterator[Part]:
    """Divide a wholly symmetric `board` by the queens in its innermost open rows and columns, `near` and `far`."""
    n, depth = len(board), near + 1
    if depth <= deepest:
        # Queens in these rows would make each half be listed many times over, which costs more than transposing saves.
        yield Shares(board, 1, depth, True, 0, comb(2 * depth, depth) // 2)
        return
    lines = 1 << near | 1 << far
    for a, b in product(range(n), repeat=2):
        images = {(a, b), (b, a), (n - 1 - a, n - 1 - b), (n - 1 - b, n - 1 - a)}
        if (a, b) != min(images):
            continue
        # Being least, `a` is the queen farther out, in the left half.
        masks = _bar(place(place(board, near, a), far, b), lines, [*range(a), *range(n - a, n)])
        for row, col in product((a, n - 1 - a), (near, far)):
            # A queen of the columns is just as far out. The transposed board ties too, and is counted itself.
            yield Sector(place(masks, row, col), len(images))
            masks = _bar(masks, 1 << col, [row])
        yield Sector(masks, 2 * len(images))


def _bar(masks: Masks, columns: int, rows: list[int]) -> Masks:
    return tuple(mask & ~columns if row in rows else mask for row, mask in enumerate(masks))
