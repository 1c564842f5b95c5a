"""Boards of sliding pieces and their moves, drawn for a terminal."""

import sys
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise, zip_longest

from rich.cells import cell_len
from rich.text import Text

from clew.formats.boards import EMPTY, WALL, Board
from clew.frontend.output import terminal_width
from clew.problems.sliding.pieces import Pieces
from clew.result import Result
from clew.view.text import counted, printable

WORDS = {"U": "up", "D": "down", "L": "left", "R": "right"}
# By the lines that meet at a point: 1 up, 2 down, 4 left, 8 right.
JOINTS = " │││─┘┐┤─└┌├─┴┬┼"
GAP = 3


def moves_picture(problem: Pieces, unit: str, every_board: bool, result: Result) -> Text:
    """Show the first and last boards and the moves between, or else every board."""
    boards, moves = [problem._board, *problem._boards(result.solution)], numbered(result.solution)
    heroes, width = {boards[-1][row][col] for row, col in problem._goal_cells()}, terminal_width()
    heroes = heroes if len(heroes) < len(problem._names) else set()
    in_brief = moves and not every_board
    later = [(Text("End"), boards[-1])] if in_brief else zip(moves, boards[1:], strict=True)
    shown = [(Text("Start"), boards[0]), *later]
    parts = [side_by_side([[title, *outlined(board, heroes)] for title, board in shown], width)]
    if in_brief:
        parts.append(in_columns(moves, width if sys.stdout.isatty() else 0))
    return Text("\n").join([*parts, Text(f"Solved in {counted(result.value, unit)}, the fewest possible.")])


def describe(name: str, steps: str) -> str:
    """Write a move in words.

    >>> describe("N", "DRR")
    'N down, right 2'
    """
    runs = [(WORDS[step], len(list(same))) for step, same in groupby(steps)]
    return f"{printable(name)} " + ", ".join(word if count == 1 else f"{word} {count}" for word, count in runs)


def outlined(board: Board, heroes: Collection[str] = ()) -> list[Text]:
    """Draw each piece as one outline with its name inside. `heroes` stand out in colour."""
    size = 2 + max(cell_len(printable(cell)) for row in board for cell in row)
    # Beyond the edge lies what no cell can hold, so that the board has an outline too.
    rows = [("",) * (len(board[0]) + 2), *(("", *row, "") for row in board), ("",) * (len(board[0]) + 2)]
    lines = []
    for above, below in pairwise(rows):
        edge, middle = Text(), Text()
        for col in range(1, len(below)):
            west, east, north, south = above[col - 1], above[col], below[col - 1], below[col]
            joint = (west != east) + 2 * (north != south) + 4 * (west != north) + 8 * (east != south)
            edge.append(*((JOINTS[joint], "dim") if joint else _filling(south, 1, heroes)))
            middle.append(*(("│", "dim") if north != south else _filling(south, 1, heroes)))
            if col < len(below) - 1:
                edge.append(*(("─" * size, "dim") if east != south else _filling(south, size, heroes)))
                fill, style = _filling(south, size, heroes)
                name = "·" if south == EMPTY else printable(south)
                middle.append(fill if south == WALL else f" {name}{fill[cell_len(name) + 1 :]}", style)
        lines += [edge, middle]
    return lines[:-1]


def side_by_side(panels: Sequence[Sequence[Text]], width: int) -> Text:
    """Lay panels out from left to right, in as many rows as `width` columns need."""
    pitch = GAP + max(line.cell_len for panel in panels for line in panel)
    across, lines = max(1, (width + GAP) // pitch), []
    for first in range(0, len(panels), across):
        for parts in zip_longest(*panels[first : first + across], fillvalue=Text()):
            line = Text().join(part + " " * (pitch - part.cell_len) for part in parts)
            line.rstrip()
            lines.append(line)
    return Text("\n").join(lines)


def numbered(moves: Iterable[tuple[str, str]]) -> list[Text]:
    described = [describe(*move) for move in moves]
    return [Text(f"{number:>{len(str(len(described)))}}. {text}") for number, text in enumerate(described, 1)]


def in_columns(lines: Sequence[Text], width: int) -> Text:
    """Lay lines out from top to bottom, and in several columns if there are many."""
    across = max(1, (width + GAP) // (GAP + max(line.cell_len for line in lines)))
    height = max(10, -(-len(lines) // across))
    return side_by_side([lines[first : first + height] for first in range(0, len(lines), height)], width)


def _filling(cell: str, size: int, heroes: Collection[str]) -> tuple[str, str]:
    if cell == WALL:
        return "▒" * size, "dim"
    return " " * size, "bold white on red" if cell in heroes else "dim" if cell == EMPTY else "bold"
