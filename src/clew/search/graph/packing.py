"""Rows packed into machine words.

Each position of a row has a *field*: some bits of one word, which hold the value less the field's `low`. Earlier
positions take higher bits, so packed keys sort as their rows do. Positions past the end of a row hold zero.
"""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clew.search.graph.records import Row, Shape, restore, siblings

# One key to a line, one word to a column.
Keys = NDArray[np.uint64]
Span = tuple[int, int]

# Items wider than this are counters or bit masks rather than tiles, and say nothing about their neighbours.
MOST_SHARED_BITS = 8
# The items of a longer tuple share their span whatever it costs, or the packing would widen thousands of times.
MOST_WIDENED_SINGLY = 100
# The lines of a layout, and the spare columns that end each, since kernels read several at a time.
LOW, MASK, SHIFT, END = range(4)
SLACK = 3


class Field(NamedTuple):
    """Where one position of a row lies in a key."""

    low: int
    bits: int
    word: int
    shift: int


class Packing:
    """A field for each position of the longest row so far.

    Attributes:
        width: The words in a key.
        layout: The fields, for kernels. Its lines are `low`, the mask, `shift`, and the end of each word's positions.
    """

    def __init__(self, fields: Iterable[Sequence[int]]) -> None:
        self.fields = tuple(Field(*field) for field in fields)
        self.width = self.fields[-1].word + 1
        lines = [(field.low % (1 << 64), (1 << field.bits) - 1, field.shift, 0) for field in self.fields]
        self.layout = np.array(lines + [(0, 0, 0, 0)] * SLACK, np.uint64).T.copy()
        self._lows, self._masks, self._shifts, self._ends = self.layout[:, :-SLACK]
        for position, field in enumerate(self.fields):
            self._ends[field.word] = position + 1

    @classmethod
    def covering(cls, spans: Iterable[Span]) -> "Packing":
        """Lay out fields for these least and greatest values. No field straddles two words."""
        fields, word, free = [], 0, 64
        for low, bits in map(_field_for, spans):
            if bits > free:
                word, free = word + 1, 64
            free -= bits
            fields.append(Field(low, bits, word, free if bits else 0))
        return cls(fields)

    def spans(self) -> list[Span]:
        """Return the least and greatest value that each field can hold."""
        return [(field.low, field.low + (1 << field.bits) - 1) for field in self.fields]

    def fits(self, row: Row) -> bool:
        """Say whether `row` can be packed."""
        return len(row) <= len(self.fields) and all(
            0 <= value - field.low < 1 << field.bits for value, field in zip(row, self.fields, strict=False)
        )

    def pack(self, rows: Sequence[Row]) -> Keys:
        """Pack rows that fit."""
        lows = [field.low for field in self.fields]
        table = np.array([row + lows[len(row) :] for row in rows], np.int64).reshape(len(rows), len(lows))
        codes = (table.view(np.uint64) - self._lows) << self._shifts
        return np.bitwise_or.reduceat(codes, [0, *self._ends[: self.width - 1].tolist()], axis=1).copy("C")

    def rows(self, keys: Keys) -> list[Row]:
        """Undo `pack`."""
        words = keys[:, [field.word for field in self.fields]]
        table = (((words >> self._shifts) & self._masks) + self._lows).astype(np.int64)
        return [row[: row[0] + 1] for row in table.tolist()]

    def states(self, keys: Keys, shape: Shape) -> Iterable[Any]:
        """Yield the states of packed keys."""
        batch = 1 + 65_536 // len(self.fields)
        for start in range(0, len(keys), batch):
            for row in self.rows(keys[start : start + batch]):
                yield restore(shape, row)


def spans_of(rows: Iterable[Row]) -> list[Span]:
    """Return the least and greatest value at each position."""
    columns = ([value for value in column if value is not None] for column in zip_longest(*rows))
    return [(min(column), max(column)) for column in columns]


def joined(*several: Sequence[Span]) -> list[Span]:
    """Return spans that cover all of these."""
    return [_hull(filter(None, column)) for column in zip_longest(*several)]


def widened(packing: Packing | None, rows: Sequence[Row], shape: Shape) -> Packing:
    """Return a packing for `rows` and for all that `packing` holds.

    Widening means repacking every key, so where it costs no extra word, like items of a tuple share one span.
    """
    spans = joined(packing.spans() if packing else [], spans_of(rows))
    best = Packing.covering(spans)
    for group in siblings(shape, max(rows, key=len)):
        shared, trial = _hull(spans[position] for position in group), list(spans)
        for position in group:
            trial[position] = shared
        if _field_for(shared)[1] <= MOST_SHARED_BITS:
            wider = Packing.covering(trial)
            if wider.width <= best.width or len(group) > MOST_WIDENED_SINGLY:
                spans, best = trial, wider
    return best


def _hull(spans: Iterable[Span]) -> Span:
    lows, highs = zip(*spans, strict=True)
    return min(lows), max(highs)


def _field_for(span: Span) -> tuple[int, int]:
    """Return `low` and `bits`. Fields start at 0 or 1, or centre on 0, so that widening one wastes nothing."""
    least, most = span
    if least == most:
        return least, 0
    if least < 0:
        bits = 1 + max(~least, most).bit_length()
        return -(1 << (bits - 1)), bits
    low = int(least > 0 and most & (most - 1) == 0)
    return low, (most - low).bit_length()
