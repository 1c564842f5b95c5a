"""Jump point search, after Harabor and Grastien, for four neighbours or for eight that cut no corner.

Of the many equal paths across open ground, only one is followed: it takes its *sweeping* steps as early as it can.
Those are the diagonal ones or, with four neighbours, the vertical ones. So a *run* of other steps need turn only at a
*jump point*, just past the end of a wall, and A* visits only the cells where such a path may turn.

Cells are numbered in reading order on a grid with a border of walls, and a step is a difference of two numbers.
"""

from typing import NamedTuple

from clew.kernels.plain import Integers, unsigned
from clew.problems.astar import (
    ARRIVED,
    EXHAUSTED,
    PAUSED,
    SIZE,
    STALE,
    Frontier,
    close_least,
    improves,
    must_pause,
    open_node,
)
from clew.problems.maze.model import DIAGONAL
from clew.search.tiered import Tiered

UP, DOWN, LEFT, RIGHT = range(4)


class JumpTable(NamedTuple):
    """`runs[4 * cell + heading]` is the steps to the next jump point or else, negated, those that a wall allows."""

    stride: int
    free: Integers
    runs: Integers


def _measure(table: JumpTable, first: int, budget: int) -> int:
    """Fill in `runs`, from both ends of the grid at once. Return where to go on, which is its size when done."""
    stride, size = table.stride, len(table.free)
    stop = min(size, first + budget)
    for cell in range(first, stop):
        if table.free[cell]:
            _measure_run(table, cell, UP, -stride, 1)
            _measure_run(table, cell, LEFT, -1, stride)
        opposite = size - 1 - cell
        if table.free[opposite]:
            _measure_run(table, opposite, DOWN, stride, 1)
            _measure_run(table, opposite, RIGHT, 1, stride)
    return stop


def _measure_run(table: JumpTable, cell: int, heading: int, step: int, side: int) -> None:
    free, ahead = table.free, cell + step
    if not free[ahead]:
        return
    if free[ahead + side] > free[cell + side] or free[ahead - side] > free[cell - side]:
        table.runs[4 * cell + heading] = 1
    else:
        rest = table.runs[4 * ahead + heading]
        table.runs[4 * cell + heading] = rest + 1 if rest > 0 else rest - 1


def _search(table: JumpTable, frontier: Frontier, goal: int, diagonal: bool, most_nodes: int, budget: int) -> int:
    """Expand cells until the budget of steps is spent."""
    while frontier.cursor[SIZE]:
        if budget <= 0 or must_pause(frontier, most_nodes):
            return PAUSED
        cell = close_least(frontier)
        if cell == goal:
            return ARRIVED
        if cell != STALE:
            budget -= 20 + _expand(table, frontier, cell, goal, diagonal)
    return EXHAUSTED


def _expand(table: JumpTable, frontier: Frontier, cell: int, goal: int, diagonal: bool) -> int:
    """Open the cells at which paths on from `cell` may next turn, and return the steps swept."""
    stride, swept = table.stride, 0
    (row, col), (goal_row, goal_col) = divmod(cell, stride), divmod(goal, stride)
    from_row, from_col = divmod(frontier.parents[cell], stride)
    came_down, came_right = _sign(row - from_row), _sign(col - from_col)
    for heading in range(9):
        down, right = heading // 3 - 1, heading % 3 - 1
        if not _may_turn(table, cell, came_down, came_right, down, right, diagonal):
            continue
        if down != 0 and (right != 0 or not diagonal):
            steps = _sweep(table, cell, down, right, goal)
            swept += abs(steps)
        else:
            steps = _run(table, cell, down, right, goal)
        if steps > 0:
            length = frontier.lengths[cell] + steps * (DIAGONAL if down != 0 and right != 0 else 1.0)
            end = cell + steps * (down * stride + right)
            if improves(frontier, end, length):
                rows, cols = abs(goal_row - row - steps * down), abs(goal_col - col - steps * right)
                least_left = min(rows, cols) * (DIAGONAL if diagonal else 2.0) + abs(rows - cols)
                open_node(frontier, end, cell, length, length + least_left)
    return swept


def _may_turn(
    table: JumpTable, cell: int, came_down: int, came_right: int, down: int, right: int, diagonal: bool
) -> bool:
    """Say whether a path that came one way may leave by another."""
    if (down == 0 and right == 0) or (down != 0 and right != 0 and not diagonal):
        return False
    if down * came_down < 0 or right * came_right < 0:
        return False
    if came_down == 0 and came_right != 0:
        return down == 0 or table.free[cell - came_right + down * table.stride] == 0
    if came_right == 0 and came_down != 0 and diagonal:
        return right == 0 or table.free[cell - came_down * table.stride + right] == 0
    return True


def _run(table: JumpTable, cell: int, down: int, right: int, goal: int) -> int:
    """Return the steps in a straight line to the goal or a jump point. If there is neither, it is not positive."""
    heading = (down + 1) >> 1 if right == 0 else LEFT + ((right + 1) >> 1)
    steps, pitch = table.runs[unsigned(4 * cell + heading)], table.stride if right == 0 else 1
    ahead = (goal - cell) * (down + right)
    return ahead // pitch if 0 < ahead <= abs(steps) * pitch and ahead % pitch == 0 else steps


def _sweep(table: JumpTable, cell: int, down: int, right: int, goal: int) -> int:
    """Return the steps to the goal or to a cell from which a run meets something; else, negated, those to a wall."""
    free, vertical, steps = table.free, down * table.stride, 0
    while free[unsigned(cell + vertical)] & free[unsigned(cell + right)] & free[unsigned(cell + vertical + right)]:
        cell += vertical + right
        steps += 1
        if right == 0:
            meets = _run(table, cell, 0, -1, goal) > 0 or _run(table, cell, 0, 1, goal) > 0
        else:
            meets = _run(table, cell, down, 0, goal) > 0 or _run(table, cell, 0, right, goal) > 0
        if meets or cell == goal:
            return steps
    return -steps


def _sign(number: int) -> int:
    return max(-1, min(number, 1))


measure = Tiered(_measure, 1_000_000)
search = Tiered(_search, 1_000_000)
