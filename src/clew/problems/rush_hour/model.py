"""Rush Hour as sliding pieces, each of which keeps to its lane."""

from typing import Any, Self

from clew.errors import InputError
from clew.formats.boards import EMPTY, WALL, Board, board_text, parse_rush_hour, read_rush_hour
from clew.formats.questions import Answer, Question
from clew.formats.text import Source, name_of
from clew.problems.sliding.pieces import Pieces
from clew.problems.sliding.places import Kind, extent, masks_of, outline, where

# The red car is A in collections of puzzles, and X on the cards of the game.
RED_CARS = ("A", "X")


class RushHour(Pieces):
    """Drive cars forward and back until the red one reaches the right edge. A solution is moves such as `("A", "RRR")`.

    Args:
        board: 36 characters in reading order, or rows of any size. `o` or `.` is empty, and `x` or `#` is a wall.
        car: The red car. By default it is `A` or `X`, if only one of them lies across.

    >>> import clew
    >>> clew.shortest(RushHour("ooBoooooBoooAABooooooooooooooooooooo")).solution
    (('B', 'DDD'), ('A', 'RRRR'))
    """

    def __init__(self, board: Any, *, car: str | None = None) -> None:
        rows = parse_rush_hour(board)
        masks, width = masks_of(rows), len(rows[0])
        walls = masks.pop(WALL, 0)
        cars = {name: _car(name, mask, rows) for name, mask in masks.items()}
        self._car = _red_car(cars, width) if car is None else car
        if not isinstance(self._car, str) or self._car not in cars:
            raise InputError(f"the board has no car {self._car}, the one that must reach the right edge")
        red, corner = cars[self._car]
        height, length = extent(red.shape, width)
        if height > 1:
            raise InputError(f"car {self._car} at {where(corner, width)} must lie across, to drive out on the right")
        exit_corner = (corner // width + 1) * width - length
        super().__init__(rows, walls, cars, [(red, exit_corner)], "moves")

    @classmethod
    def from_file(cls, path: Source, *, car: str | None = None) -> Self:
        """Read a file of one board."""
        boards = cls._all_in(path, car)
        if len(boards) > 1:
            raise InputError(f"{name_of(path)} holds {len(boards):,} boards: give RushHour one at a time")
        return boards[0]

    @classmethod
    def _all_in(cls, path: Source, car: str | None = None) -> list[Self]:
        problems = []
        for line, board in read_rush_hour(path):
            try:
                problems.append(cls(board, car=car))
            except Question as question:
                raise Question(f"{name_of(path)}, line {line}: {question.text}", *question.answers) from None
            except InputError as error:
                raise InputError(f"{name_of(path)}, line {line}: {error}") from None
        return problems

    def _identity(self) -> object:
        return self._board if self._car == "A" else (self._board, self._car)

    def __repr__(self) -> str:
        is_plain = self._car == "A" and not any("X" in row for row in self._board)
        return f"RushHour({board_text(self._board)!r}{'' if is_plain else f', car={self._car!r}'})"


def _red_car(cars: dict[str, tuple[Kind, int]], width: int) -> str:
    present = [name for name in RED_CARS if name in cars]
    across = [name for name in present if extent(cars[name][0].shape, width)[0] == 1]
    if len(across) > 1:
        answers = (Answer(f"{name} must get out", car=name) for name in across)
        raise Question("either A or X could be the red car", *answers)
    return (across or present or RED_CARS)[0]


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
