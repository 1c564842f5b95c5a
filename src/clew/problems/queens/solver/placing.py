"""One board of any size, in linear time: by formula if it is empty, and by local search if not."""

from array import array
from random import Random

from clew.problems.preparation import prepare
from clew.problems.queens.solver.opening import Opening
from clew.search.protocol import Control, Working

ROWS_PER_STEP = 200_000
TRIES_PER_STEP = 5000
TRIES_PER_ROW = 128


def staircases(n: int) -> list[range]:
    """Return runs of columns that together are a board, for any n but 2 and 3.

    Knight's moves lead down the odd columns and then the even ones. Where that puts two queens on a diagonal, which
    depends only on n mod 6, a few queens change places.

    >>> [col for run in staircases(8) for col in run]
    [1, 3, 5, 7, 2, 0, 6, 4]
    """
    if n % 6 == 2:
        return [range(1, n, 2), range(2, -1, -2), range(6, n, 2), range(4, 5)]
    if n % 6 == 3:
        return [range(3, n, 2), range(1, 2), range(4, n, 2), range(0, 3, 2)]
    return [range(1, n, 2), range(0, n, 2)]


def construct(n: int) -> Working[list[int]]:
    board: list[int] = []
    for run in staircases(n):
        for start in range(0, len(run), ROWS_PER_STEP):
            if start:
                yield ()
            board += run[start : start + ROWS_PER_STEP]
    return board


class Repair:
    """Local search after Sosic and Gu. The open rows always hold each open column once, so only diagonals clash."""

    def __init__(self, opening: Opening, random: Random, control: Control) -> None:
        self._rows, self._cols, self._open_cols = opening.rows, list(opening.cols), opening.cols
        self._random, self._control = random.random, control
        self._sums, self._differences = (array("i", bytes(8 * opening.n)) for _ in range(2))
        for row, col in opening.fixed.items():
            self._add(row, col)

    def search(self) -> Working[list[int] | None]:
        """Return the number of a column for each open row, or `None` if a fair effort finds none."""
        suspects = yield from self._deal()
        for _ in range(10 + len(self._rows) // 200):
            self._control.tally.nodes += self._swap(suspects, min(TRIES_PER_STEP, self._control.nodes_left))
            if not suspects:
                return prepare(len(self._cols), self._numbered)
            yield ()
        return None

    def _numbered(self) -> list[int]:
        numbers = {col: number for number, col in enumerate(self._open_cols)}
        return [numbers[col] for col in self._cols]

    def _deal(self) -> Working[list[int]]:
        """Give each row a random column that is safe, if one turns up. Return the rows for which none did."""
        cols, sums, differences, random = self._cols, self._sums, self._differences, self._random
        unsafe, tries = [], 0
        for index, row in enumerate(self._rows):
            left = len(cols) - index
            for _ in range(TRIES_PER_ROW):
                tries += 1
                other = index + int(random() * left)
                col = cols[other]
                if not (sums[col + row] or differences[col - row]):
                    break
            else:
                unsafe.append(index)
            cols[index], cols[other] = col, cols[index]
            sums[col + row] += 1
            differences[col - row] += 1
            if tries >= min(TRIES_PER_STEP, self._control.nodes_left) or left == 1:
                self._control.tally.nodes += tries
                tries = 0
                yield ()
        return unsafe

    def _swap(self, suspects: list[int], budget: int) -> int:
        """Swap the columns of attacked queens with random others wherever that is no worse. Return the tries.

        Of the queens on any diagonal, all but one at most are among the suspects.
        """
        rows, cols = self._rows, self._cols
        for tries in range(budget):
            if not suspects:
                return tries
            at = int(self._random() * len(suspects))
            one, other = suspects[at], int(self._random() * len(rows))
            if not self._is_attacked(rows[one], cols[one]):
                suspects[at] = suspects[-1]
                suspects.pop()
            elif one != other:
                if self._exchange(one, other) > 0:
                    self._exchange(one, other)
                elif self._is_attacked(rows[other], cols[other]):
                    suspects.append(other)
        return budget

    def _exchange(self, one: int, other: int) -> int:
        """Swap two rows' columns, and return how many more pairs of queens now clash."""
        rows, cols = self._rows, self._cols
        before = self._remove(rows[one], cols[one]) + self._remove(rows[other], cols[other])
        cols[one], cols[other] = cols[other], cols[one]
        return self._add(rows[one], cols[one]) + self._add(rows[other], cols[other]) - before

    def _is_attacked(self, row: int, col: int) -> bool:
        return self._sums[col + row] + self._differences[col - row] > 2

    def _add(self, row: int, col: int) -> int:
        self._sums[col + row] += 1
        self._differences[col - row] += 1
        return self._sums[col + row] + self._differences[col - row] - 2

    def _remove(self, row: int, col: int) -> int:
        self._sums[col + row] -= 1
        self._differences[col - row] -= 1
        return self._sums[col + row] + self._differences[col - row]
