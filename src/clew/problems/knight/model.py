"""The textbook model of knight's tours."""

from collections.abc import Iterator, Sequence

from clew.errors import InputError, whole_number
from clew.formats.squares import Square, named_square, square_name
from clew.problems.settled import Settled
from clew.search.builtin import Builtin
from clew.search.goals import TREE_GOALS

# The squares visited so far, each as `row * cols + col`.
Path = tuple[int, ...]

JUMPS = ((-2, 1), (-1, 2), (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1))
LONGEST_SIDE = 100_000_000


class KnightsTour(Settled, Builtin[Path, Square]):
    """Take a knight to every square of a board once. A solution is the `(row, col)` squares in order.

    `start` is `(row, col)` from the top left, or a name such as `"a1"`, the bottom left. An open tour and its
    reverse are two tours, and without `start` they may begin anywhere. A `closed` tour ends a jump from where it
    began, and counts once.

    >>> import clew
    >>> clew.count(KnightsTour(3, 4)).count, clew.count(KnightsTour(3, 4, start="a1")).count
    (16, 2)
    """

    _goals = TREE_GOALS
    _solver = "clew.problems.knight.solver.specialist"
    _settled = ("rows", "cols", "start")

    def __init__(
        self, rows: int, cols: int | None = None, *, start: Sequence[int] | str | None = None, closed: bool = False
    ) -> None:
        self.rows = whole_number("rows", rows, 1, LONGEST_SIDE)
        self.cols = self.rows if cols is None else whole_number("cols", cols, 1, LONGEST_SIDE)
        self.start = None if start is None else _square(start, self.rows, self.cols)
        if closed not in (True, False):
            raise InputError(f"closed must be True or False, not {closed!r}")
        self.closed = bool(closed)

    def root(self) -> Path:
        if self.start is None and not self.closed:
            return ()
        row, col = self.start or (self.rows - 1, 0)
        return (row * self.cols + col,)

    def children(self, path: Path) -> Iterator[tuple[Square, Path]]:
        if len(path) == 0:
            for row in range(self.rows - 1, -1, -1):
                for col in range(self.cols):
                    yield (row, col), path + (row * self.cols + col,)
        else:
            for down, right in JUMPS:
                row, col = path[-1] // self.cols + down, path[-1] % self.cols + right
                if 0 <= row < self.rows and 0 <= col < self.cols and row * self.cols + col not in path:
                    yield (row, col), path + (row * self.cols + col,)

    def is_solution(self, path: Path) -> bool:
        if len(path) < self.rows * self.cols:
            return False
        if not self.closed:
            return True
        # Of a closed tour's two directions, one counts.
        down, right = path[-1] // self.cols - path[0] // self.cols, path[-1] % self.cols - path[0] % self.cols
        return abs(down * right) == 2 and path[1] < path[-1]

    def answer(self, path: Path, moves: tuple[Square, ...]) -> tuple[Square, ...]:
        return tuple(divmod(square, self.cols) for square in path)

    def label(self, path: Path) -> str | None:
        return square_name(divmod(path[-1], self.cols), self.rows) if path else None

    def __repr__(self) -> str:
        start = "" if self.start is None else f", start={self.start}"
        return f"KnightsTour({self.rows}, {self.cols}{start}{', closed=True' if self.closed else ''})"

    def _identity(self) -> object:
        return self.rows, self.cols, self.start, self.closed


def _square(start: Sequence[int] | str, rows: int, cols: int) -> Square:
    wrong = InputError(f"start must be a square such as a1, or a row and a column, not {start!r}")
    if isinstance(start, str):
        if (square := named_square(start, rows)) is None:
            raise wrong
        row, col = square
        extent = f"a1 to {square_name((0, cols - 1), rows)}"
    else:
        try:
            row, col = start
        except (TypeError, ValueError):
            raise wrong from None
        row, col = whole_number("the start's row", row), whole_number("the start's column", col)
        extent = f"(0, 0) to {rows - 1, cols - 1}"
    if not (0 <= row < rows and col < cols):
        raise InputError(f"start {start} is off the {rows}x{cols} board, which runs from {extent}")
    return row, col
