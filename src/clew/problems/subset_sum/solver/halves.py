"""Meet in the middle, in the small memory of Schroeppel and Shamir.

The amounts are dealt into two *halves*, and a match is a sum of each. A half's sums are never stored: each is a
*pair* of sums of its two *quarters*, which are. A *slice* is the pairs whose sums lie in a range, chosen so that they
fit the cache. Each slice of the left half is joined with the slices of the right half that can complete it.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice, product
from typing import Any, NamedTuple, cast

import numpy as np

from clew.problems.subset_sum.solver.instance import WORD_LIMIT, Matches
from clew.search.protocol import Control
from clew.search.tiering import Tier

Array = np.ndarray[Any, Any]
Pairs = tuple[Array, Array]
# Done are all left sums below the first number, and those from there to the second with right sums up to the third.
Place = tuple[int, int, int]

SLICE_PAIRS = 1 << 16
# From this many amounts on, several cores repay their use.
WORTH_THREADS = 50
SLICES_PER_STEP = 8
_MULTIPLIERS = (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F)


class Quarter:
    """The different `sums` of some amounts in rising order, and in how many `ways` each is made."""

    def __init__(self, amounts: Sequence[int], positions: range, kind: type) -> None:
        by_mask: Array = np.zeros(1, kind)
        for position in positions:
            by_mask = np.concatenate((by_mask, by_mask + amounts[position]))
        self._positions, self._masks = positions, np.argsort(by_mask, stable=kind is object)
        ordered = by_mask[self._masks]
        self.ways_before = np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1], [True])))
        self.sums, self.ways = ordered[self.ways_before[:-1]], np.diff(self.ways_before)

    @cached_property
    def words(self) -> Array:
        """The sums modulo 2**64."""
        return (self.sums % 2**64 if self.sums.dtype == object else self.sums).astype(np.uint64)

    def subsets(self, index: int) -> list[list[int]]:
        masks = sorted(self._masks[self.ways_before[index] : self.ways_before[index + 1]].tolist())
        return [[position for bit, position in enumerate(self._positions) if mask >> bit & 1] for mask in masks]


class Slice(NamedTuple):
    """The `size` pairs with sums from `first` to `last`: for each row r, the columns from `starts[r]` to `stops[r]`."""

    first: int
    last: int
    starts: Array
    stops: Array
    size: int

    def pairs(self) -> Pairs:
        lengths = self.stops - self.starts
        rows = np.repeat(np.arange(len(lengths)), lengths)
        return rows, np.arange(self.size) + (self.stops - np.cumsum(lengths))[rows]


class Half:
    """A pair is a *row*, which indexes the outer quarter, and a *column*, which indexes the inner one."""

    def __init__(self, amounts: Sequence[int], positions: range, kind: type) -> None:
        # Few rows make slices quick to find, and give the loops over columns long runs.
        cut = max(0, len(positions) // 2 - 3)
        self.outer, self.inner = Quarter(amounts, positions[:cut], kind), Quarter(amounts, positions[cut:], kind)
        self.least, self.most = (int(self.outer.sums[end] + self.inner.sums[end]) for end in (0, -1))

    def between(self, first: int, last: int) -> Slice:
        return self._slice(first, last, self._columns_below(first))

    def slices(self, first: int, last: int) -> Iterator[Slice]:
        """Cut a range of sums into slices, each as wide as the density of the one before suggests."""
        first, last = max(first, self.least), min(last, self.most)
        starts, width = self._columns_below(first), last - first + 1
        while first <= last:
            piece = self._slice(first, min(last, first + width - 1), starts)
            width = max(1, (piece.last - first + 1) * (SLICE_PAIRS * 3 // 4) // max(piece.size, SLICE_PAIRS // 16))
            if piece.size <= SLICE_PAIRS or piece.last == first:
                first, starts = piece.last + 1, piece.stops
                if piece.size:
                    yield piece

    def ways_in(self, piece: Slice) -> int:
        return int(self.outer.ways @ (self.inner.ways_before[piece.stops] - self.inner.ways_before[piece.starts]))

    def ways(self, pairs: Pairs) -> Array:
        ways: Array = self.outer.ways[pairs[0]] * self.inner.ways[pairs[1]]
        return ways

    def in_order(self, pairs: Pairs, stable: bool) -> tuple[Pairs, Array]:
        """Return the pairs in rising order of their sums, and the sums."""
        sums = self.outer.sums[pairs[0]] + self.inner.sums[pairs[1]]
        order = np.argsort(sums, stable=stable)
        return (pairs[0][order], pairs[1][order]), sums[order]

    def subsets(self, pairs: Pairs, index: int) -> tuple[list[list[int]], list[list[int]]]:
        return self.outer.subsets(pairs[0][index]), self.inner.subsets(pairs[1][index])

    def _slice(self, first: int, last: int, starts: Array) -> Slice:
        stops = self._columns_below(last + 1)
        return Slice(first, last, starts, stops, int((stops - starts).sum()))

    def _columns_below(self, total: int) -> Array:
        # NumPy searches fastest for keys that rise.
        return np.searchsorted(self.inner.sums, total - self.outer.sums[::-1])[::-1].copy()


class Join(NamedTuple):
    """Left pair i makes a match with the right pairs from `starts[i]` to `stops[i]`."""

    left: Pairs
    right: Pairs
    starts: Array
    stops: Array
    place: Place


class Halves:
    """The subsets of `amounts` whose sums lie from `low` to `high`. There may be 62 amounts at most."""

    def __init__(self, amounts: Sequence[int], low: int, high: int, control: Control) -> None:
        n, kind = len(amounts), np.int64 if sum(map(abs, amounts)) < WORD_LIMIT else object
        self.left, self.right = (Half(amounts, range(start, n, 2), kind) for start in (0, 1))
        self.low, self.high, self.control = low, high, control
        self._slices_per_step = SLICES_PER_STEP if n >= WORTH_THREADS and kind is not object else 1

    def counts(self, start: Place | None = None) -> Iterator[tuple[int, Place | None]]:
        """Yield numbers of matches that add up to all after `start`, each with the place reached; at the end, none."""
        # Each with the first sum of its left slice. It is counted once the place has passed that slice.
        whole_blocks: deque[tuple[int, int]] = deque()

        def fringes(piece: Slice) -> list[tuple[int, int]]:
            # In a wide window, the right sums in the middle match the whole slice, and need no join.
            first, last = self.low - piece.first, self.high - piece.last
            if first > last:
                return self._partners(piece)
            ways = self.left.ways_in(piece) * self.right.ways_in(self.right.between(first, last))
            whole_blocks.append((piece.first, ways))
            return [(self.low - piece.last, first - 1), (last + 1, self.high - piece.first)]

        for left, right, starts, stops, place in self._joins(fringes, start, stable=False):
            ways_before = np.concatenate(([0], np.cumsum(self.right.ways(right))))
            count = int(self.left.ways(left) @ (ways_before[stops] - ways_before[starts]))
            while whole_blocks and whole_blocks[0][0] < place[0]:
                count += whole_blocks.popleft()[1]
            yield count, place
        yield sum(ways for _, ways in whole_blocks), None

    def matches(self) -> Matches:
        for left, right, starts, stops, _ in self._joins(self._partners, None, stable=True):
            for index in np.flatnonzero(stops > starts).tolist():
                own = self.left.subsets(left, index)
                for partner in range(starts[index], stops[index]):
                    for a, b, c, d in product(*own, *self.right.subsets(right, partner)):
                        yield tuple(sorted(a + b + c + d, reverse=True))
            yield None

    def _partners(self, piece: Slice) -> list[tuple[int, int]]:
        return [(self.low - piece.last, self.high - piece.first)]

    def _joins(
        self, ranges_for: Callable[[Slice], list[tuple[int, int]]], start: Place | None, *, stable: bool
    ) -> Iterator[Join]:
        """Join each left slice with the right sums in the ranges that `ranges_for` gives it.

        If `stable`, equal sums come in the same order whether or not they were sifted.
        """
        left, right, control = self.left, self.right, self.control
        whole = left.between(self.low - right.most, self.high - right.least)
        begun = [(left.between(*start[:2]), start[2] + 1)] if start else []
        fresh = ((piece, right.least) for piece in left.slices(start[1] + 1 if start else whole.first, whole.last))
        couples = (
            (piece, other)
            for piece, least in chain(begun, fresh)
            for first, last in ranges_for(piece)
            for other in right.slices(max(first, least), last)
        )
        while batch := list(islice(couples, self._slices_per_step)):
            sifts = self.high - self.low < WORD_LIMIT and SIFTING.is_due()
            join = partial(self._join, stable, sifts)
            joins = control.each(join if sifts else partial(SIFTING.interpret, join), batch)
            control.tally.nodes += sum(piece.size + other.size for piece, other in batch)
            control.fraction = (int((batch[-1][0].stops - whole.starts).sum()) / whole.size).__float__
            yield from joins
        control.fraction = None

    def _join(self, stable: bool, sifts: bool, couple: tuple[Slice, Slice]) -> Join:
        piece, other = couple
        left, right = self._sift(piece, other) if sifts else (piece.pairs(), other.pairs())
        (left, left_sums), (right, right_sums) = self.left.in_order(left, stable), self.right.in_order(right, stable)
        starts, stops = (np.searchsorted(right_sums, end - left_sums) for end in (self.low, self.high + 1))
        return Join(left, right, starts, stops, (piece.first, piece.last, other.last))

    def _sift(self, piece: Slice, other: Slice) -> tuple[Pairs, Pairs]:
        """Discard most of the pairs that have no partner, by a bitmap of hashed sums. Both lists keep their order."""
        from clew.problems.subset_sum.solver.kernels import keep_marked, mark_partners

        window = np.uint64(self.low % 2**64), np.uint64(self.high % 2**64)

        def keep(half: Half, own: Slice, partners: Pairs, runs: Pairs, multiplier: int) -> Pairs:
            slot_bits = 5 + max(piece.size, other.size).bit_length()
            hashing = tuple(map(np.uint64, ((self.high - self.low).bit_length(), multiplier, 64 - slot_bits)))
            marks, kept = np.zeros(1 << slot_bits - 6, np.uint64), np.empty(own.size + 1, np.int64)
            mark_partners(partners, runs, window, hashing, marks)
            kept = kept[: keep_marked((half.outer.words, half.inner.words), own[2:4], hashing, marks, kept)]
            return kept >> 32, kept & 0xFFFFFFFF

        right = keep(self.right, other, (self.left.outer.words, self.left.inner.words), piece[2:4], _MULTIPLIERS[0])
        sums = self.right.outer.words[right[0]] + self.right.inner.words[right[1]]
        as_one_row = (np.zeros(1, np.uint64), sums), (np.zeros(1, np.intp), np.array([len(sums)], np.intp))
        return keep(self.left, piece, *as_one_row, _MULTIPLIERS[1]), right


def _compile_sifting() -> None:
    halves = Halves([1, 2], 1, 1, cast(Control, None))
    halves._sift(halves.left.between(0, 1), halves.right.between(0, 1))


SIFTING = Tier("subset-sum sifting", _compile_sifting, compile_seconds=1.5)
