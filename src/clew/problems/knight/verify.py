"""The check of a knight's tour, which shares nothing with the solvers."""

from collections.abc import Iterator, Sequence

from clew.formats.squares import Square
from clew.problems.knight.model import KnightsTour

SQUARES_A_STEP = 50_000


def verify(problem: KnightsTour, tour: Sequence[Square]) -> bool:
    """Say whether `tour` visits every square once by knight's jumps, and starts and ends as `problem` asks."""
    return all(verdicts(problem, tour))


def verdicts(problem: KnightsTour, tour: Sequence[Square]) -> Iterator[bool]:
    """Check a tour a stretch at a time, so that a search can be stopped meanwhile. It is right if all are true."""
    rows, cols = problem.rows, problem.cols
    if len(tour) != rows * cols or problem.start not in (None, tuple(tour[0])):
        yield False
        return
    seen = bytearray(rows * cols)
    # An open tour may be entered from anywhere, such as from a jump away.
    last_row, last_col = tour[-1] if problem.closed else (tour[0][0] - 1, tour[0][1] - 2)
    for begin in range(0, len(tour), SQUARES_A_STEP):
        for row, col in tour[begin : begin + SQUARES_A_STEP]:
            jumps = abs((row - last_row) * (col - last_col)) == 2
            if not (jumps and 0 <= row < rows and 0 <= col < cols) or seen[row * cols + col]:
                yield False
                return
            seen[row * cols + col] = 1
            last_row, last_col = row, col
        yield True
