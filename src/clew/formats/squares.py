"""Squares as chess players name them. Rows count from 0 at the top, but a1 is at the bottom left."""

import re

Square = tuple[int, int]


def file_name(col: int) -> str:
    """Name a column. After z come aa, ab and so on."""
    name = ""
    while col >= 0:
        name, col = chr(ord("a") + col % 26) + name, col // 26 - 1
    return name


def square_name(square: Square, rows: int) -> str:
    """Name a square of a board with this many rows.

    >>> square_name((7, 0), 8), square_name((0, 27), 30)
    ('a1', 'ab30')
    """
    return f"{file_name(square[1])}{rows - square[0]}"


def named_square(name: str, rows: int) -> Square | None:
    """Undo `square_name`, or return `None` if `name` is not one. The square may lie off the board.

    >>> named_square("A8", 8)
    (0, 0)
    """
    if not (match := re.fullmatch(r"([a-z]{1,9})([0-9]{1,12})", name.strip().lower())):
        return None
    col = sum((ord(letter) - ord("a") + 1) * 26**place for place, letter in enumerate(reversed(match[1]))) - 1
    return rows - int(match[2]), col
