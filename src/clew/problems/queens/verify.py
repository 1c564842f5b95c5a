"""Check a board against the rules alone."""

from collections.abc import Sequence

from clew.problems.queens.model import Queens


def verify(problem: Queens, columns: Sequence[int]) -> bool:
    """Say whether `columns`, by row, is a full board that keeps the fixed queens and has no two on a line."""
    n = problem.n
    return (
        sorted(columns) == list(range(n))
        and len({col + row for row, col in enumerate(columns)}) == n
        and len({col - row for row, col in enumerate(columns)}) == n
        and all(columns[row] == col for row, col in problem.fixed.items())
    )
