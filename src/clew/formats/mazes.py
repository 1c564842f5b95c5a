"""Mazes as text, and the maps and scenarios of the MovingAI benchmarks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.formats.boards import unindented
from clew.formats.questions import Answer, Question
from clew.formats.text import Source, name_of, read_text

Cell = tuple[int, int]

MOST_CELLS = 1 << 26

_OPEN, _STARTS, _GOALS = ". _0·\xa0", "Ss", "GgEe"
_WALLS = "#@TXxOW1+-|*█▓■" + "".join(map(chr, range(0x2500, 0x2580)))
_MAP_OPEN, _MAP_WALLS = ".GS", "@OTW"
_SPACED_ROW = re.compile(r"\s*\S( +\S)+\s*")


@dataclass(frozen=True, repr=False)
class Grid:
    """The cells of a maze, and those that its text marks.

    Attributes:
        free: For each cell in reading order, 1 if it is open and 0 if it is a wall.
        octile: Whether the file asks for diagonal steps.
        binary: Whether it was written in 0s and 1s, of which either may be meant as open.
    """

    height: int
    width: int
    free: bytes
    start: Cell | None = None
    goal: Cell | None = None
    octile: bool = False
    binary: bool = field(default=False, compare=False)

    def __repr__(self) -> str:
        return f"<grid of {self.height} rows and {self.width} columns>"


class Scenario(NamedTuple):
    """One query of a `.scen` file. `length` is its published answer, as written."""

    line: int
    start: Cell
    goal: Cell
    length: str


def as_grid(given: Any) -> Grid:
    """Read text, rows of text, or rows of numbers in which 0 is open and 1 is a wall.

    >>> grid = as_grid("S#/.G")
    >>> list(grid.free), grid.start, grid.goal
    ([1, 0, 1, 1], (0, 0), (1, 1))
    """
    if isinstance(given, Grid):
        return given
    if isinstance(given, str):
        return _parse(unindented(given))
    if not isinstance(given, Iterable) or isinstance(given, bytes):
        raise InputError(f"the maze must be text or a list of rows, not {given!r}; to read a file, use from_file")
    rows = given.tolist() if hasattr(given, "tolist") else given
    return _parse("\n".join(_row_text(row, number) for number, row in enumerate(rows)))


def read_grid(source: Source, encoding: str | None = None) -> Grid:
    """Read a text maze or a MovingAI map."""
    text = read_text(source, encoding)
    try:
        return _parse(text)
    except InputError as error:
        raise InputError(f"{name_of(source)}: {error}") from None


def with_open(grid: Grid, open: int | None, *ends: Any) -> Grid:
    """Return a grid of 0s and 1s in which `open` is open. By default that is 0, but ask if all `ends` stand on a 1."""
    if open not in (None, 0, 1) or (open is not None and not grid.binary):
        raise InputError("open says whether 0 or 1 is open, in a maze that is written in those")
    cells = [end for end in ends if isinstance(end, tuple) and len(end) == 2]
    places = [row * grid.width + col for row, col in cells if row in range(grid.height) and col in range(grid.width)]
    if open is None and grid.binary and places and not any(grid.free[place] for place in places):
        raise Question("a 1 is read as a wall, but the path begins or ends on one", Answer("1 means open", open=1))
    if not open:
        return grid
    free = bytearray(grid.free.translate(bytes([1, 0]).ljust(256)))
    for row, col in filter(None, (grid.start, grid.goal)):
        free[row * grid.width + col] = 1
    return replace(grid, free=bytes(free), binary=False)


def read_scenarios(source: Source, grid: Grid) -> list[Scenario]:
    """Read the queries of a `.scen` file, which gives the column before the row."""
    scenarios: list[Scenario] = []
    for number, line in enumerate(read_text(source).split("\n"), 1):
        fields = re.split(r"[\s,;]+", line.strip())
        if fields == [""] or (not scenarios and fields[0].lower() == "version"):
            continue
        place, numbers = f"{name_of(source)}, line {number}", " ".join(fields[-7:])
        if len(fields) < 9 or not re.fullmatch(r"([0-9]{1,9} ){6}-?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]{1,3})?", numbers):
            raise InputError(f"{place}: expected bucket, map, width, height, start x and y, goal x and y, and length")
        width, height, start_col, start_row, goal_col, goal_row = map(int, fields[-7:-1])
        if (width, height) != (grid.width, grid.height):
            sizes = f"{width} wide and {height} high, but this one is {grid.width} by {grid.height}"
            raise InputError(f"{place}: the query is for a map {sizes}")
        scenarios.append(Scenario(number, (start_row, start_col), (goal_row, goal_col), fields[-1]))
    if not scenarios:
        raise InputError(f"{name_of(source)}: there is no query in it")
    return scenarios


# Whoever asks many questions of one text pays once for reading it.
@lru_cache(maxsize=4)
def _parse(text: str) -> Grid:
    if re.match(r"\s*type\s+\w+\s*\n\s*(height|width)\b", text, re.IGNORECASE):
        return _parse_map(text)
    rows = (text if "\n" in text else text.replace("/", "\n")).splitlines()
    while rows and not rows[0]:
        del rows[0]
    while rows and not rows[-1].strip() and len(rows[-1]) != len(rows[0]):
        rows.pop()
    if "." in text:  # Spaces at the ends of a row are cells only in a maze that has no other mark for open ones.
        stripped = [row.strip() for row in rows]
        rows = stripped if len(set(map(len, stripped))) == 1 and not any(" " in row for row in stripped) else rows
    if re.search(r"[,;]|\S\t+\S", text):
        rows = [_joined(row, number) for number, row in enumerate(row for row in rows if row.strip(' \t,;"'))]
    elif all(_SPACED_ROW.fullmatch(row) for row in rows) and re.search("[.0\t]", text):
        rows = ["".join(row.split()) for row in rows]
    if not rows or not rows[0]:
        raise InputError("the maze has no cells")
    free = _free_cells(rows, len(rows[0]), _OPEN + _STARTS + _GOALS, _WALLS, "# for a wall, . for open, S or G")
    start, goal = _marked(rows, _STARTS, "start"), _marked(rows, _GOALS, "goal")
    return Grid(
        len(rows), len(rows[0]), free, start, goal, binary=all(map(set("01" + _STARTS + _GOALS).issuperset, rows))
    )


def _joined(row: str, number: int) -> str:
    """Take the separators out of a spreadsheet's row."""
    cells = [cell.strip('"') for cell in re.split(r" *[,;\t] *| +", row.rstrip(" \t,;").lstrip(" "))]
    for col, cell in enumerate(cells):
        if len(cell) != 1:
            raise InputError(f"row {number}, column {col} holds {cell[:20]!r}: expected one character, such as # or .")
    return "".join(cells)


def _parse_map(text: str) -> Grid:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    header = dict(line.lower().partition(" ")[::2] for line in (" ".join(line.split()) for line in lines[:4]))
    if "map" not in header or not all(
        re.fullmatch("0*[1-9][0-9]{0,8}", header.get(k, "")) for k in ("height", "width")
    ):
        raise InputError("a map begins with four lines: type octile, height H, width W, and map")
    height, width, rows = int(header["height"]), int(header["width"]), lines[4:]
    if len(rows) != height:
        raise InputError(f"the header promises {height} rows, but the map has {len(rows)}")
    free = _free_cells(rows, width, _MAP_OPEN, _MAP_WALLS, f"one of {_MAP_OPEN}{_MAP_WALLS}")
    return Grid(height, width, free, octile=header["type"] == "octile")


def _free_cells(rows: list[str], width: int, open_marks: str, wall_marks: str, wanted: str) -> bytes:
    if len(rows) * width > MOST_CELLS:
        raise InputError(f"the maze has {len(rows) * width:,} cells, and may have at most {MOST_CELLS:,}")
    known = set(open_marks + wall_marks)
    for number, row in enumerate(rows):
        if not known.issuperset(row):
            col = next(col for col, mark in enumerate(row) if mark not in known)
            raise InputError(f"row {number}, column {col} holds {row[col]!r}: expected {wanted}")
        if len(row) != width:
            where = f"row {number}, column {min(len(row), width)}"
            raise InputError(f"the maze is ragged at {where}: this row has {len(row)} cells, not {width}")
    return "".join(rows).translate({ord(mark): int(mark in open_marks) for mark in known}).encode()


def _marked(rows: list[str], marks: str, role: str) -> Cell | None:
    find = re.compile(f"[{marks}]").finditer
    cells = [(number, match.start()) for number, row in enumerate(rows) for match in find(row)]
    if len(cells) > 1:
        first, second = (f"row {row}, column {col}" for row, col in cells[:2])
        raise InputError(f"the maze marks a {role} twice: at {first}, and at {second}")
    return cells[0] if cells else None


def _row_text(row: Any, number: int) -> str:
    if isinstance(row, str):
        return row.rstrip("\r\n")
    if not isinstance(row, Iterable):
        raise InputError(f"row {number} of the maze must be text or a list of cells, not {row!r}")
    marks = []
    for col, cell in enumerate(row):
        if not (len(cell) == 1 if isinstance(cell, str) else cell in (0, 1)):
            raise InputError(f"row {number}, column {col} holds {cell!r}: expected 0 for open, or 1 for a wall")
        marks.append(cell if isinstance(cell, str) else "#" if cell else ".")
    return "".join(marks)
