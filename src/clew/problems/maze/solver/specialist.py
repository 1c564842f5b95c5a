"""`shortest` by jump point search. What is prepared for a grid lasts as long as the grid, for all its queries."""

from array import array
from functools import partial
from itertools import repeat
from weakref import WeakKeyDictionary

from clew.formats.mazes import Cell, Grid
from clew.problems.astar import BYTES_PER_NODE, Frontier, begin, borrow, drive, way_back
from clew.problems.maze.model import Maze
from clew.problems.maze.solver import kernel
from clew.problems.maze.solver.kernel import JumpTable
from clew.problems.preparation import zeros
from clew.search.builtin import stepwise
from clew.search.goals import SHORTEST, Found
from clew.search.protocol import Control, Steps, Working

BYTES_PER_CELL = BYTES_PER_NODE + 17

# With each table, the frontiers that no search is using.
_prepared: WeakKeyDictionary[Grid, tuple[JumpTable, list[Frontier]]] = WeakKeyDictionary()


def jump_to_goal(maze: Maze, control: Control) -> Steps:
    grid = maze.grid
    control.require(BYTES_PER_CELL * (grid.height + 2) * (grid.width + 2))
    if (prepared := _prepared.get(grid)) is None:
        prepared = _prepared[grid] = (yield from _jump_table(grid)), []
    table, spare = prepared
    frontier, stride = borrow(spare, len(table.free), 8), table.stride
    (row, col), (goal_row, goal_col) = maze.root(), maze._end
    goal = (goal_row + 1) * stride + goal_col + 1
    begin(frontier, (row + 1) * stride + col + 1)
    step = partial(kernel.search, table, frontier, goal, maze.diagonal)
    number = float if maze.diagonal else int
    if (yield from drive(frontier, control, step, number)):
        control.tally.found = Found(_path(way_back(frontier, goal), stride), number(frontier.lengths[goal]))
    else:
        control.tally.reason = "walls part the start from the goal"
    spare.append(frontier)


def _jump_table(grid: Grid) -> Working[JumpTable]:
    width = grid.width
    rows = (grid.free[first : first + width] for first in range(0, len(grid.free), width))
    free = array("b", bytes(width + 3) + b"\0\0".join(rows) + bytes(width + 3))
    table, done = JumpTable(width + 2, free, zeros("i", 4 * len(free))), 0
    while (done := kernel.measure(table, done)) < len(free):
        yield ()
    return table


def _path(turns: list[int], stride: int) -> tuple[Cell, ...]:
    """Fill in the straight lines between the cells where a path turns, which are given from its end."""
    row, col = divmod(turns.pop() - stride - 1, stride)
    path = [(row, col)]
    for turn in reversed(turns):
        next_row, next_col = divmod(turn - stride - 1, stride)
        down, right = (next_row > row) - (next_row < row), (next_col > col) - (next_col < col)
        rows = range(row + down, next_row + down, down) if down else repeat(row)
        path += zip(rows, range(col + right, next_col + right, right) if right else repeat(col))  # noqa: B905
        row, col = next_row, next_col
    return tuple(path)


SPECIALISTS = {SHORTEST: stepwise(jump_to_goal)}
