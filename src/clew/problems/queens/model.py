"""The textbook model of N-Queens: one queen for each row in turn, in any column that is safe so far."""

from collections.abc import Iterator, Mapping

from clew.errors import InputError, whole_number
from clew.problems.settled import Settled
from clew.search.builtin import Builtin
from clew.search.goals import FIRST, LAYERS, TREE_GOALS
from clew.search.request import Request

Placed = tuple[int, ...]

LARGEST_BOARD = 10_000_000
# Rows with no fixed queen.
MOST_LISTED = 1000


class Queens(Settled, Builtin[Placed, int]):
    """Place `n` queens on an n x n board so that none attacks another. A solution is the columns by row.

    `fixed` is `{row: col}` for queens that stand already. `n` is at most 10,000,000.

    >>> import clew
    >>> clew.first(Queens(6, fixed={0: 3})).solution
    (3, 0, 4, 1, 5, 2)
    """

    graded = True
    _goals = (*TREE_GOALS, LAYERS)
    _solver = "clew.problems.queens.solver.specialist"
    _settled = ("fixed",)

    def __init__(self, n: int, *, fixed: Mapping[int, int] | None = None) -> None:
        self.n = whole_number("n", n, 0, LARGEST_BOARD)
        self.fixed = _checked(self.n, {} if fixed is None else fixed)
        self._fixed_rows, self._fixed_cols = tuple(self.fixed), tuple(self.fixed.values())

    def root(self) -> Placed:
        return ()

    def children(self, placed: Placed) -> Iterator[tuple[int, Placed]]:
        if len(placed) < self.n:
            for col in range(self.n):
                if not self._fixed_rows or self._suits_fixed(len(placed), col):
                    yield col, placed + (col,)

    def promising(self, placed: Placed) -> bool:
        row = len(placed) - 1
        return all(placed[r] != placed[row] and abs(placed[r] - placed[row]) != row - r for r in range(row))

    def is_solution(self, placed: Placed) -> bool:
        return len(placed) == self.n

    def label(self, placed: Placed) -> str:
        return f"{len(placed) - 1},{placed[-1]}" if placed else "start"

    def __repr__(self) -> str:
        return f"Queens({self.n}, fixed={self.fixed})" if self.fixed else f"Queens({self.n})"

    def _identity(self) -> object:
        return self.n, self._fixed_rows, self._fixed_cols

    def _suits_fixed(self, row: int, col: int) -> bool:
        for index in range(len(self._fixed_rows)):
            down, across = abs(self._fixed_rows[index] - row), abs(self._fixed_cols[index] - col)
            if (down == 0 or across == 0 or down == across) and down + across > 0:
                return False
        return True

    def _check(self, request: Request) -> None:
        super()._check(request)
        if request.unique and request.goal is LAYERS:
            raise InputError("`unique` does not apply to `layers` on Queens: only whole boards turn into one another")
        specialist_lists = request.engine in ("auto", "specialist") and request.goal not in (FIRST, LAYERS)
        if specialist_lists and (open_rows := self.n - len(self.fixed)) > MOST_LISTED:
            raise InputError(
                f"only boards with at most {MOST_LISTED:,} queens to place can be listed or counted, "
                f"not {open_rows:,}: use `first` for one solution"
            )

    def _has_symmetry(self) -> bool:
        return True

    def _model(self, request: Request) -> "Queens":
        return UniqueQueens(self.n, fixed=self.fixed) if request.unique else self


class UniqueQueens(Queens):
    """Of the solutions that turn or flip into one another, only the least counts."""

    def is_solution(self, placed: Placed) -> bool:
        return len(placed) == self.n and not any(self._has_lesser_image(placed, symmetry) for symmetry in range(1, 8))

    def _has_lesser_image(self, placed: Placed, symmetry: int) -> bool:
        for index in range(len(self._fixed_rows)):
            if self._image(placed, symmetry, self._fixed_rows[index]) != self._fixed_cols[index]:
                return False
        for row in range(self.n):
            col = self._image(placed, symmetry, row)
            if col != placed[row]:
                return col < placed[row]
        return False

    def _image(self, placed: Placed, symmetry: int, row: int) -> int:
        """Return the column in `row` after a transposition, a flip and a mirroring, as the bits of `symmetry` ask."""
        line = self.n - 1 - row if symmetry & 2 else row
        col = placed.index(line) if symmetry & 4 else placed[line]
        return self.n - 1 - col if symmetry & 1 else col


def attack(one: tuple[int, int], other: tuple[int, int]) -> str | None:
    """Name the line along which queens on two different squares attack each other, if there is one."""
    down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
    return "row" if down == 0 else "column" if across == 0 else "diagonal" if down == across else None


def _checked(n: int, fixed: Mapping[int, int]) -> dict[int, int]:
    if not hasattr(fixed, "items"):
        raise InputError(f"fixed must be a mapping from row to column, such as {{0: 3}}, not {fixed!r}")
    squares = [(whole_number("a fixed row", row), whole_number("a fixed column", col)) for row, col in fixed.items()]
    for row, col in squares:
        if max(row, col) >= n:
            raise InputError(f"row {row}, column {col} is off the {n} x {n} board: rows and columns count from 0")
    if len(dict(squares)) < len(squares):
        raise InputError("fixed gives a row twice")
    return dict(sorted(squares))
