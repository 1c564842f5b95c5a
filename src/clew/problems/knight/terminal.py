"""Knight's tours for the terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from clew.formats.squares import Square, square_name

if TYPE_CHECKING:
    from rich.console import RenderableType

LONGEST_SIDE_DRAWN = 40


def moves(tour: Sequence[Square], *, rows: int) -> str:
    """Write a tour as a chess player would."""
    return " ".join(square_name(square, rows) for square in tour)


def numbered(tour: Sequence[Square], rows: int, cols: int) -> "RenderableType":
    """Show on each square when it is visited: on a chessboard above the moves, or for a large board as bare rows."""
    if max(rows, cols) > LONGEST_SIDE_DRAWN:
        turns = [[0] * cols for _ in range(rows)]
        for turn, (row, col) in enumerate(tour, 1):
            turns[row][col] = turn
        line = " ".join([f"%{len(str(len(tour)))}d"] * cols)
        return "\n".join(line % tuple(row) for row in turns)
    from rich.console import Group

    from clew.frontend.chessboard import Chessboard

    marks = {square: str(turn) for turn, square in enumerate(tour, 1)}
    return Group(Chessboard(rows, cols, marks, {tour[0], tour[-1]}), moves(tour, rows=rows))
