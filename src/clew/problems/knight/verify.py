"""The check of a knight's tour, which shares nothing with the solvers."""

from collections.abc import Sequence

from clew.formats.squares import Square
from clew.problems.knight.model import KnightsTour


def verify(problem: KnightsTour, tour: Sequence[Square], value: None = None) -> bool:
    """Say whether `tour` visits every square once by knight's jumps, and starts and ends as `problem` asks."""
    rows, cols = problem.rows, problem.cols
    if len(tour) != rows * cols or problem.start not in (None, tuple(tour[0])):
        return False
    seen = bytearray(rows * cols)
    # An open tour may be entered from anywhere, such as from a jump away.
    last_row, last_col = tour[-1] if problem.closed else (tour[0][0] - 1, tour[0][1] - 2)
    for row, col in tour:
        if (row - last_row) * (col - last_col) not in (2, -2) or not (0 <= row < rows and 0 <= col < cols):
            return False
        seen[row * cols + col] = 1
        last_row, last_col = row, col
    return 0 not in seen
