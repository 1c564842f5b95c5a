"""Walk a path on the bare grid."""

import math
from collections.abc import Sequence
from itertools import pairwise

from clew.problems.maze.model import Maze


def verify(problem: Maze, path: Sequence[tuple[int, int]], length: float) -> bool:
    """Say whether `path` leads from the start to the goal by legal steps, and is `length` long."""
    grid = problem.grid
    if not path or (path[0], path[-1]) != (problem.start, problem.goal):
        return False
    if not all(0 <= row < grid.height and 0 <= col < grid.width for row, col in path):
        return False
    for (row, col), (next_row, next_col) in pairwise(path):
        if (next_row - row) ** 2 + (next_col - col) ** 2 not in ((1, 2) if problem.diagonal else (1,)):
            return False
        if not all(grid.free[r * grid.width + c] for r in (row, next_row) for c in (col, next_col)):
            return False
    return math.isclose(length, math.fsum(math.dist(*step) for step in pairwise(path)), rel_tol=1e-10)
