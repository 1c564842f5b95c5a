"""Check a board against the rules alone."""

from collections.abc import Sequence
from operator import add, sub

from clew.problems.queens.model import Queens

# Past this many queens, importing NumPy is quicker than doing without.
MOST_IN_SETS = 200_000


def verify(problem: Queens, columns: Sequence[int], value: None = None) -> bool:
    """Say whether `columns`, by row, is a full board that keeps the fixed queens and has no two on a line."""
    n = problem.n
    if len(columns) != n or any(columns[row] != col for row, col in problem.fixed.items()):
        return False
    if n <= MOST_IN_SETS:
        lines = (set(map(diagonal, columns, range(n))) for diagonal in (add, sub))
        return set(columns) == set(range(n)) and all(len(each) == n for each in lines)
    import numpy as np

    rows, cols = np.arange(n), np.fromiter(columns, np.int64, n)
    on_board = cols.min() >= 0 and cols.max() < n
    return bool(on_board) and all(np.bincount(line).max() == 1 for line in (cols, cols + rows, cols - rows + n))
