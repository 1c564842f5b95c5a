"""What is left to decide on a board: its open rows and columns, numbered from 0, and who attacks whom."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from clew.formats.squares import Square, square_name


def clash(n: int, fixed: Mapping[int, int]) -> str | None:
    """Name two fixed queens that attack each other, if there are any."""
    for slope in (0, 1, -1):
        holders: dict[int, int] = {}
        for row, col in fixed.items():
            if (other := holders.setdefault(col + slope * row, row)) != row:
                names = " and ".join(square_name((each, fixed[each]), n) for each in (other, row))
                return f"the fixed queens in rows {other} and {row} ({names}) attack each other"
    return None


class Opening:
    """The ways to complete `fixed`, which holds no clash. A set of open columns is a mask of their numbers.

    With `turns` of 2 or 4, only boards that look the same after a half or a quarter turn are meant. A queen then
    brings its images along, so only the rows of the upper half are open.
    """

    def __init__(self, n: int, fixed: Mapping[int, int], turns: int = 1) -> None:
        self.n, self.fixed, self.turns = n, fixed, turns
        taken = set(fixed.values())
        self.rows: Sequence[int] = range(n if turns == 1 else n // 2)
        self.cols: Sequence[int] = range(n)
        if fixed:
            self.rows = [row for row in self.rows if row not in fixed]
            self.cols = [col for col in self.cols if col not in taken]

    def domain(self, index: int) -> int:
        """Return where the queen of an open row may stand at first."""
        row, (sums, differences) = self.rows[index], self._fixed_diagonals
        return sum(
            bit
            for col, bit in self._bits.items()
            if col + row not in sums and col - row not in differences and bit & self._spared(row, self._with(row, col))
        )

    def spared(self, index: int, col_index: int) -> list[int]:
        """Return, for each open row, a mask that clears what a queen on this square rules out there."""
        queens = self._with(self.rows[index], self.cols[col_index])
        return [self._spared(row, queens) for row in self.rows]

    @cached_property
    def table(self) -> Any:
        """`spared` for every square in row order, as an array."""
        import numpy as np

        squares = [self.spared(row, col) for row in range(len(self.rows)) for col in range(len(self.cols))]
        return np.array(squares, np.int64)

    def board(self, chosen: Sequence[int]) -> tuple[int, ...]:
        """Return the whole board, given the number of an open column for each open row."""
        if not self.fixed:
            return tuple(chosen)
        board = self._fixed_board.copy()
        for row, col_index in zip(self.rows, chosen, strict=True):
            board[row] = self.cols[col_index]
        return tuple(board)

    def _with(self, row: int, col: int) -> list[Square]:
        last = self.n - 1
        return [(row, col), (last - row, last - col), (col, last - row), (last - col, row)][: self.turns]

    def _spared(self, row: int, queens: list[Square]) -> int:
        bits, mask = self._bits, -1
        for other, col in queens:
            if other == row:
                mask &= bits[col]
            else:
                mask &= ~(bits[col] | bits.get(col + other - row, 0) | bits.get(col - other + row, 0))
        return mask

    @cached_property
    def _bits(self) -> dict[int, int]:
        return {col: 1 << index for index, col in enumerate(self.cols)}

    @cached_property
    def _fixed_diagonals(self) -> tuple[set[int], set[int]]:
        return {col + row for row, col in self.fixed.items()}, {col - row for row, col in self.fixed.items()}

    @cached_property
    def _fixed_board(self) -> list[int]:
        return [self.fixed.get(row, 0) for row in range(self.n)]


def turning(n: int, turns: int) -> Opening:
    """Return the boards that a half or a quarter turn leaves alone. If there is a centre, they have a queen there."""
    return Opening(n, {n // 2: n // 2} if n % 2 else {}, turns)
