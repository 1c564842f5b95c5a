"""The textbook model of a maze, for A*."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

from clew.errors import InputError, whole_number
from clew.formats.mazes import Cell, Grid, as_grid, read_grid, with_open
from clew.formats.text import Source
from clew.problems.preparation import prepare
from clew.problems.settled import Settled
from clew.search.builtin import Builtin
from clew.search.goals import GRAPH_GOALS, SHORTEST
from clew.search.request import Request

# The square root of 2 to 11 digits. Its last 21 bits are zero, so lengths add up exactly, in any order.
DIAGONAL = 3037000500 / 2**31
STRAIGHT_STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))
DIAGONAL_STEPS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


class Maze(Settled, Builtin[Cell, Cell]):
    """Walk from `start` to `goal`. A solution is the cells `(row, col)` on the way, both ends included.

    Args:
        grid: Rows in which `#` is a wall, `.` is open, and `S` and `G` mark the ends; or rows of 0 and 1 (a wall).
            Another maze's `.grid` is ready at once, with all that was prepared for searching it.
        diagonal: Whether diagonal steps are allowed. They cost √2, and never cut the corner of a wall.

    >>> import clew
    >>> clew.shortest(Maze("S#/.G")).solution
    ((0, 0), (1, 0), (1, 1))
    """

    reversible = True
    _goals = GRAPH_GOALS
    _solver = "clew.problems.maze.solver.specialist"
    _settled = ("grid", "start", "goal", "diagonal")

    def __init__(
        self, grid: Any, start: Cell | None = None, goal: Cell | None = None, *, diagonal: bool = False
    ) -> None:
        self.grid = grid = as_grid(grid)
        self.start = grid.start if start is None else _open_cell(grid, start, "start")
        self.goal = grid.goal if goal is None else _open_cell(grid, goal, "goal")
        self.diagonal = bool(diagonal)
        self._steps = STRAIGHT_STEPS + DIAGONAL_STEPS if diagonal else STRAIGHT_STEPS
        # By the rows and columns that a step crosses. Without diagonals, one row and one column take two steps.
        self._lengths: tuple[float, float, float] = (0.0, 1.0, DIAGONAL) if diagonal else (0, 1, 2)
        self._end = self.goal or (-1, -1)

    @classmethod
    def from_file(cls, path: Source, *, open: int | None = None, encoding: str | None = None, **keywords: Any) -> Self:
        """Read a text maze, or a MovingAI map, on which diagonal steps are allowed unless you say otherwise."""
        grid = with_open(read_grid(path, encoding), open, keywords.get("start"), keywords.get("goal"))
        if keywords.get("diagonal") is None:
            keywords["diagonal"] = grid.octile
        return cls(grid, **keywords)

    def root(self) -> Cell:
        if self.start is None:
            raise InputError("the maze has no start: mark it with S, or give its row and column")
        return self.start

    def children(self, cell: Cell) -> Iterator[tuple[Cell, Cell]]:
        row, col = cell
        for down, right in self._steps:
            if (
                self._is_open(row + down, col + right)
                and self._is_open(row + down, col)
                and self._is_open(row, col + right)
            ):
                yield (row + down, col + right), (row + down, col + right)

    def is_solution(self, cell: Cell) -> bool:
        return cell == self._end

    def cost(self, cell: Cell, near: Cell) -> float:
        return self._lengths[abs(near[0] - cell[0]) + abs(near[1] - cell[1])]

    def heuristic(self, cell: Cell) -> float:
        rows, cols = abs(self._end[0] - cell[0]), abs(self._end[1] - cell[1])
        return self._lengths[2] * min(rows, cols) + self._lengths[1] * abs(rows - cols)

    def answer(self, cell: Cell, moves: tuple[Cell, ...]) -> tuple[Cell, ...]:
        return (self.root(), *moves)

    def label(self, cell: Cell) -> str:
        return f"{cell[0]},{cell[1]}"

    def __repr__(self) -> str:
        return f"Maze({self.grid!r}, {self.start}, {self.goal}, diagonal={self.diagonal})"

    def _identity(self) -> object:
        return self.grid.width, self.grid.free, self.start, self.goal, self.diagonal

    def _is_open(self, row: int, col: int) -> bool:
        return self._free[row + 1][col + 1] == 1

    @cached_property
    def _free(self) -> list[list[int]]:
        """The grid within a border of walls."""
        free, width = self.grid.free, self.grid.width
        border = [0] * (width + 2)
        rows = ([0, *free[first : first + width], 0] for first in range(0, len(free), width))
        return prepare(len(free), lambda: [border, *rows, border])

    def _check(self, request: Request) -> None:
        super()._check(request)
        self.root()
        if request.goal is SHORTEST and self.goal is None:
            raise InputError("the maze has no goal: mark it with G, or give its row and column")


def _open_cell(grid: Grid, cell: Any, role: str) -> Cell:
    try:
        row, col = cell
    except (TypeError, ValueError):
        raise InputError(f"the {role} must be (row, column), not {cell!r}") from None
    if type(row) is not int or type(col) is not int:  # A negative one gets the message that gives the extent.
        row, col = whole_number(f"the {role}'s row", row), whole_number(f"the {role}'s column", col)
    if not (0 <= row < grid.height and 0 <= col < grid.width):
        extent = f"rows are 0 to {grid.height - 1}, and columns 0 to {grid.width - 1}"
        raise InputError(f"the {role} at row {row}, column {col} is outside the maze: {extent}")
    if not grid.free[row * grid.width + col]:
        raise InputError(f"the {role} at row {row}, column {col} is inside a wall")
    return row, col
