"""The goal of a sliding-block puzzle, checked, as the corner that each of some pieces must reach."""

from collections.abc import Mapping
from typing import Any

from clew.errors import InputError, whole_number
from clew.formats.boards import WALL, Board, parse_board
from clew.problems.sliding.places import extent, masks_of, outline, where

# The shape and the corner of each piece, by name.
Outlines = dict[str, tuple[int, int]]


def goal_outlines(goal: Any, board: Board, walls: int, pieces: Outlines) -> Outlines:
    """Return where the goal wants pieces. A name that is not in `pieces` stands for any piece of its shape."""
    if goal is None:
        wanted = _klotski(board, pieces)
    elif isinstance(goal, Mapping):
        wanted = {str(name): _at_corner(str(name), corner, board, pieces) for name, corner in goal.items()}
    else:
        wanted = _pictured(parse_board(goal, "goal"), board, walls, pieces)
    if not wanted:
        raise InputError("the goal shows no piece")
    taken = walls
    for name, (shape, corner) in wanted.items():
        if clash := shape << corner & taken:
            cell = where((clash & -clash).bit_length() - 1, len(board[0]))
            advice = ": give a goal" if goal is None else ""
            raise InputError(f"the goal puts {name} on {'a wall' if clash & walls else 'a piece'} at {cell}{advice}")
        taken |= shape << corner
    return wanted


def _klotski(board: Board, pieces: Outlines) -> Outlines:
    """The largest piece must reach the middle of the bottom edge."""
    sizes = [shape.bit_count() for shape, _ in pieces.values()]
    largest = max(sizes)
    if sizes.count(largest) > 1:
        raise InputError("give a goal: by default the largest piece must reach the bottom, and no piece is the largest")
    name, width = list(pieces)[sizes.index(largest)], len(board[0])
    shape = pieces[name][0]
    rows, cols = extent(shape, width)
    if (width - cols) % 2:
        raise InputError(
            f"give a goal: by default {name} must reach the middle of the bottom, and it cannot be centred"
        )
    return {name: (shape, (len(board) - rows) * width + (width - cols) // 2)}


def _at_corner(name: str, corner: Any, board: Board, pieces: Outlines) -> tuple[int, int]:
    shape, width = _shape_of(name, pieces), len(board[0])
    if not isinstance(corner, tuple | list) or len(corner) != 2:
        raise InputError(f"the goal of {name} must be (row, column), not {corner!r}")
    rows, cols = extent(shape, width)
    row = whole_number(f"the goal's row for {name}", corner[0], 0, len(board) - rows)
    return shape, row * width + whole_number(f"the goal's column for {name}", corner[1], 0, width - cols)


def _pictured(goal: Board, board: Board, walls: int, pieces: Outlines) -> Outlines:
    width = len(board[0])
    if (len(goal), len(goal[0])) != (len(board), width):
        raise InputError(f"the goal is {len(goal)}x{len(goal[0])}, but the layout is {len(board)}x{width}")
    masks = masks_of(goal)
    if extra := masks.pop(WALL, 0) & ~walls:
        raise InputError(f"the goal has a wall at {where(extra.bit_length() - 1, width)}, and the layout has none")
    wanted = {name: outline(name, mask, width, "goal") for name, mask in masks.items()}
    for name, (shape, corner) in wanted.items():
        if shape != _shape_of(name, pieces):
            raise InputError(f"piece {name} has another shape in the goal, at {where(corner, width)}")
    return wanted


def _shape_of(name: str, pieces: Outlines) -> int:
    for spelling in (name, name.upper()):
        if spelling in pieces:
            return pieces[spelling][0]
    raise InputError(f"the goal names {name}, but the layout has no such piece")
