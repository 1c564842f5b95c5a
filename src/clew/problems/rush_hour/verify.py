"""Replay moves cell by cell, with none of the solvers' tables."""

from collections.abc import Iterable

from clew.problems.rush_hour.model import RushHour
from clew.problems.sliding.verify import replay


def verify(problem: RushHour, solution: Iterable[tuple[str, str]], value: int | None = None) -> bool:
    """Say whether each move drives one car along its length, and the red car ends at the right edge."""
    moves = list(solution)
    cars = replay(problem._board, moves)
    if cars is None or value not in (None, len(moves)):
        return False
    for name, steps in moves:
        lies_across = len({row for row, _ in cars[name]}) == 1
        if len(set(steps)) != 1 or (steps[0] in "LR") != lies_across:
            return False
    return any(col == len(problem._board[0]) - 1 for _, col in cars[problem._car])
