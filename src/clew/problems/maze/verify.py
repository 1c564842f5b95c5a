"""Walk a path on the bare grid."""

import math
from collections.abc import Sequence

from clew.problems.maze.model import Maze


def verify(problem: Maze, path: Sequence[tuple[int, int]], length: float) -> bool:
    """Say whether `path` leads from the start to the goal by legal steps, and is `length` long."""
    free, height, width = problem.grid.free, problem.grid.height, problem.grid.width
    if not path or (path[0], path[-1]) != (problem.start, problem.goal):
        return False
    (last_row, last_col), diagonals = path[0], 0
    for row, col in path[1:]:
        if not (0 <= row < height and 0 <= col < width and free[row * width + col]):
            return False
        down, right = row - last_row, col - last_col
        if (squared := down * down + right * right) != 1:
            cuts_no_corner = free[row * width + last_col] and free[last_row * width + col]
            if not (squared == 2 and problem.diagonal and cuts_no_corner):
                return False
            diagonals += 1
        last_row, last_col = row, col
    return math.isclose(length, len(path) - 1 + diagonals * (math.sqrt(2) - 1), rel_tol=1e-10)
