"""Sliding blocks of any shape, on any board, to any goal."""

from typing import Any, Self

from clew.errors import InputError
from clew.formats.boards import WALL, Board, board_text, parse_board, read_layout
from clew.formats.text import Source, name_of
from clew.problems.settled import Settled
from clew.problems.sliding.classics import classic_named, nearest_name
from clew.problems.sliding.goals import goal_outlines
from clew.problems.sliding.pieces import Pieces
from clew.problems.sliding.places import Kind, masks_of, outline

METRICS = ("moves", "slides", "steps")


class SlidingBlocks(Settled, Pieces):
    """Slide pieces until some lie where the goal wants them. A solution is moves such as `("N", "DR")`.

    Args:
        layout: A classic's name, or rows in which `.` is empty, `#` is a wall, and each other character is a piece.
        goal: Such rows with only the pieces that matter, or `{name: (row, col)}` for their top left corners. There
            `n` stands for any piece shaped like `N`. By default the largest piece must reach the bottom centre.
        metric: What counts as one. `"moves"`: one piece, any way. `"slides"`: in a line. `"steps"`: by one cell.

    >>> import clew
    >>> clew.shortest(SlidingBlocks("AB/..", goal=".A/..")).solution
    (('B', 'D'), ('A', 'R'))
    """

    _settled = ("goal", "metric")

    def __init__(self, layout: Any, *, goal: Any = None, metric: str = "moves") -> None:
        if metric not in METRICS:
            raise InputError(f"metric must be one of {', '.join(METRICS)}, not {metric!r}")
        board = _board_of(layout)
        masks = masks_of(board)
        walls = masks.pop(WALL, 0)
        if not masks:
            raise InputError("the layout has no piece")
        pieces = {name: outline(name, mask, len(board[0]), "layout") for name, mask in masks.items()}
        wanted = goal_outlines(goal, board, walls, pieces)
        # Only a piece that the goal names differs from the others of its shape.
        placed = {name: (Kind(shape, name if name in wanted else ""), at) for name, (shape, at) in pieces.items()}
        targets = [(Kind(shape, name if name in pieces else ""), at) for name, (shape, at) in wanted.items()]
        for name in wanted.keys() - pieces.keys():
            if name.upper() in wanted:
                raise InputError(f"the goal shows both {name.upper()} and {name}: give each piece once")
        super().__init__(board, walls, placed, targets, metric)
        self.goal = {name: divmod(corner, len(board[0])) for name, (_, corner) in wanted.items()}
        self.metric = metric

    @classmethod
    def from_file(cls, path: Source, *, encoding: str | None = None, **keywords: Any) -> Self:
        """Read a layout, one row to a line. After an empty line, the file may draw the goal too."""
        layout, goal = read_layout(path, encoding)
        if keywords.get("goal") is None:
            keywords["goal"] = goal
        try:
            return cls(layout, **keywords)
        except InputError as error:
            raise InputError(f"{name_of(path)}: {error}") from None

    def _identity(self) -> object:
        return self._board, sorted(self.goal.items()), self.metric

    def __repr__(self) -> str:
        return f"SlidingBlocks({board_text(self._board)!r}, goal={self.goal!r}, metric={self.metric!r})"


def _board_of(layout: Any) -> Board:
    if isinstance(layout, str) and (name := layout.strip()) and not any(mark in name for mark in "/\n."):
        if classic := classic_named(name):
            return parse_board(classic.layout)
        if nearest := nearest_name(name):
            raise InputError(f"no classic layout is called {name!r}; did you mean {nearest!r}?")
        if "_" not in name and "0" not in name:
            raise InputError(f"{name!r} is neither a classic's name nor a layout, whose rows are joined by /")
    return parse_board(layout)
