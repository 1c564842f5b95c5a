"""Boards of sliding pieces, as text and in files.

A `Board` is its rows of cells. A cell is `EMPTY`, `WALL`, or the name of the piece that covers it.
"""

import re
from collections.abc import Iterable, Iterator
from math import isqrt
from typing import Any

from clew.errors import InputError
from clew.formats.text import Source, name_of, read_text

Board = tuple[tuple[str, ...], ...]

EMPTY, WALL = ".", "#"
MOST_CELLS = 1024

_BLANKS = str.maketrans(dict.fromkeys("_ ·．\u3000\xa0", EMPTY))
_RUSH_HOUR_MARKS = {"o": EMPTY, "x": WALL}
_SEPARATORS = re.compile(r"[\s,;]+")


def parse_board(given: Any, role: str = "layout") -> Board:
    """Read rows, which text divides by `/` or by lines. Names of several characters need spaces or commas between.

    >>> parse_board("AA_/B#.")
    (('A', 'A', '.'), ('B', '#', '.'))
    >>> parse_board("10 11 / 12 0")
    (('10', '11'), ('12', '.'))
    """
    if isinstance(given, str):
        rows = _cells(_lines(given))
    elif isinstance(given, Iterable) and not isinstance(given, bytes):
        rows = [_row_of_cells(row, role) for row in given]
    else:
        raise InputError(f"the {role} must be text such as 'AA./B..', or a list of rows, not {given!r}")
    if not rows or not rows[0]:
        raise InputError(f"the {role} has no cells")
    width = len(rows[0])
    for number, row in enumerate(rows):
        if len(row) != width:
            where = f"row {number}, column {min(len(row), width)}"
            raise InputError(f"the {role} is ragged at {where}: this row has {len(row)} cells, and row 0 has {width}")
    if len(rows) * width > MOST_CELLS:
        raise InputError(f"the {role} has {len(rows) * width:,} cells, and may have at most {MOST_CELLS:,}")
    if not any(EMPTY in row for row in rows):  # Numbered tiles leave 0 for the gap.
        rows = [tuple(EMPTY if cell == "0" else cell for cell in row) for row in rows]
    return tuple(rows)


def parse_rush_hour(given: Any) -> Board:
    """Read a Rush Hour board: one line that fills a square, or rows. `o` is empty, and `x` is a wall.

    >>> board_text(parse_rush_hour("ooxAAoooo"))
    '..#/AA./...'
    """
    if isinstance(given, str) and re.fullmatch(r"[^\s/,;]+", line := given.strip()):
        side = isqrt(len(line))
        if side * side != len(line):
            raise InputError(f"a Rush Hour board has 36 characters, or another square number, not {len(line)}")
        given = [line[first : first + side] for first in range(0, len(line), side)]
    elif isinstance(given, str):
        given = given.replace("o", EMPTY)
    return tuple(tuple(_RUSH_HOUR_MARKS.get(cell, cell) for cell in row) for row in parse_board(given, "board"))


def board_text(board: Board, between: str = "/") -> str:
    """Write a board as `parse_board` reads it."""
    gap = " " if any(len(cell) > 1 for row in board for cell in row) else ""
    return between.join(gap.join(row) for row in board)


def unindented(text: str) -> str:
    r"""Take the indentation off a picture between triple quotes, where it would pass for empty cells.

    >>> unindented("\n  A \n   B\n  ")
    'A \n B'
    """
    if not text.startswith("\n") or not text.strip():
        return text
    lines = text.split("\n")[1:]
    margin = min(len(line) - len(line.lstrip(" ")) for line in lines if line.strip())
    if not lines[-1].strip() and len(lines[-1]) != len(lines[0]):  # The closing quotes.
        lines.pop()
    return "\n".join(line[margin:] for line in lines)


def read_layout(source: Source, encoding: str | None = None) -> tuple[str, str | None]:
    """Read a file that draws a layout and then, after an empty line, perhaps its goal."""
    pictures = [picture for _, picture in _paragraphs(source, encoding)]
    if not 1 <= len(pictures) <= 2:
        wanted = "a layout, and at most a goal after an empty line"
        raise InputError(f"{name_of(source)}: expected {wanted}, but there are {len(pictures)} blocks of lines")
    return pictures[0], pictures[1] if len(pictures) == 2 else None


def read_rush_hour(source: Source) -> list[tuple[int, str]]:
    """Read the boards of a file, each with its line number.

    A board is a block of rows, or one line on which numbers may stand beside it, as in Fogleman's database.
    """
    boards: list[tuple[int, str]] = []
    for first, paragraph in _paragraphs(source, None):
        lines = [
            [word for word in _SEPARATORS.split(line) if word and not word.isdigit()] for line in paragraph.split("\n")
        ]
        if not any(len(word) >= 25 for words in lines for word in words):
            boards.append((first, paragraph))
            continue
        for number, words in enumerate(lines, first):
            if len(words) != 1:
                raise InputError(f"{name_of(source)}, line {number}: expected one board, with only numbers beside it")
            boards.append((number, words[0]))
    if not boards:
        raise InputError(f"{name_of(source)}: there is no board in it")
    return boards


def _paragraphs(source: Source, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Yield each block of lines between empty lines, with the number of its first."""
    block: list[str] = []
    text = read_text(source, encoding)
    blank_rows = _blank_rows(text)
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if _SEPARATORS.sub("", line) or line in blank_rows:
            block.append(line)
        elif block:
            yield number - len(block), "\n".join(block)
            block = []


def _marks_gaps(text: str) -> bool:
    """Blanks are empty cells only on a board that marks those in no other way."""
    has_zero = "0" in (re.split(r"[\s,;/]", text) if re.search("[\t,;]", text) else text)
    return has_zero or EMPTY in text or "_" in text


def _blank_rows(text: str) -> set[str]:
    """Return the blank lines that would be rows of empty cells, being as wide as a row that is drawn."""
    drawn = () if _marks_gaps(text) else (line for line in text.split("\n") if line.strip())
    return {re.sub("[^\t,;]", "", line) or " " * len(line) for line in drawn}


def _lines(text: str) -> list[str]:
    lines = unindented(text).replace("/", "\n").splitlines()
    if _marks_gaps(text):
        lines = [line.strip() for line in lines]
    while lines and not lines[-1]:
        lines.pop()
    while lines and not lines[0]:
        del lines[0]
    return lines


def _cells(lines: list[str]) -> list[tuple[str, ...]]:
    if not _SEPARATORS.search(text := "".join(lines)):
        return [tuple(line.translate(_BLANKS)) for line in lines]
    if mark := next((mark for mark in "\t;," if mark in text), None):  # A spreadsheet may leave empty cells blank.
        rows = [[cell.strip(' "') for cell in line.split(mark)] for line in lines]
        if not any(row[-1] for row in rows):  # Every line ends in a separator.
            rows = [row[:-1] for row in rows] if any(EMPTY in row or "0" in row for row in rows) else rows
        return [_row_of_cells(row, "board") for row in rows]
    words = [tuple(word.translate(_BLANKS) for word in line.split()) for line in lines]
    if any(EMPTY in row or "0" in row for row in words):
        return words
    return [tuple(line.translate(_BLANKS)) for line in lines]


def _row_of_cells(row: Any, role: str) -> tuple[str, ...]:
    if not isinstance(row, Iterable) or isinstance(row, bytes):
        raise InputError(f"a row of the {role} must be text or a list of cells, not {row!r}")
    return tuple(EMPTY if cell in (None, "") else str(cell).translate(_BLANKS) for cell in row)
