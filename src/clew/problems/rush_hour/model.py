"""Rush Hour as sliding pieces, each of which keeps to its lane."""

from typing import Any, Self

from clew.errors import InputError, warn
from clew.formats.boards import EMPTY, WALL, Board, board_text, parse_rush_hour, read_rush_hour
from clew.formats.text import Source, name_of
from clew.problems.sliding.pieces import Pieces
from clew.problems.sliding.places import Kind, extent, masks_of, outline, where

RED_CAR = "A"


class RushHour(Pieces):
    """Drive cars forward and back until `A` reaches the right edge. A solution is moves such as `("A", "RRR")`.

    Args:
        board: 36 characters in reading order, or rows of any size. `o` or `.` is empty, and `x` or `#` is a wall.

    >>> import clew
    >>> clew.shortest(RushHour("ooBoooooBoooAABooooooooooooooooooooo")).solution
    (('B', 'DDD'), ('A', 'RRRR'))
    """

    def __init__(self, board: Any) -> None:
        rows = parse_rush_hour(board)
        masks, width = masks_of(rows), len(rows[0])
        walls = masks.pop(WALL, 0)
        cars = {name: _car(name, mask, rows) for name, mask in masks.items()}
        if RED_CAR not in cars:
            raise InputError(f"the board has no car {RED_CAR}, the one that must reach the right edge")
        red, corner = cars[RED_CAR]
        height, length = extent(red.shape, width)
        if height > 1:
            raise InputError(f"car {RED_CAR} at {where(corner, width)} must lie across, to drive out on the right")
        if "X" in cars:
            warn(f"the car that must get out is {RED_CAR}: if you mean X, swap their letters")
        exit_corner = (corner // width + 1) * width - length
        super().__init__(rows, walls, cars, [(red, exit_corner)], "moves")

    @classmethod
    def from_file(cls, path: Source) -> Self:
        """Read a file of one board."""
        boards = cls._all_in(path)
        if len(boards) > 1:
            raise InputError(f"{name_of(path)} holds {len(boards):,} boards: give RushHour one at a time")
        return boards[0]

    @classmethod
    def _all_in(cls, path: Source) -> list[Self]:
        problems = []
        for line, board in read_rush_hour(path):
            try:
                problems.append(cls(board))
            except InputError as error:
                raise InputError(f"{name_of(path)}, line {line}: {error}") from None
        return problems

    def _identity(self) -> object:
        return self._board

    def __repr__(self) -> str:
        return f"RushHour({board_text(self._board)!r})"


def _car(name: str, mask: int, board: Board) -> tuple[Kind, int]:
    """Return a car's kind and corner. Its lane leaves room for the other cars in it, which it can never pass."""
    width = len(board[0])
    shape, corner = outline(name, mask, width, "board")
    rows, cols = extent(shape, width)
    if (rows > 1) == (cols > 1):
        fault = "covers one cell; a wall is x, and an empty cell is o" if rows == 1 else "is not straight"
        raise InputError(f"car {name} at {where(corner, width)} {fault}")
    row, col = divmod(corner, width)
    lane, first, stride = (board[row], col, 1) if rows == 1 else (tuple(each[col] for each in board), row, width)
    back, ahead = (
        sum(cell != WALL and (cell == EMPTY or part.count(cell) == 1) for cell in part)
        for part in (lane[:first], lane[first + rows * cols :])
    )
    return Kind(shape, name, range(corner - back * stride, corner + ahead * stride + 1, stride)), corner
