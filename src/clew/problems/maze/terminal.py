"""A path through a maze, drawn and described for a terminal."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from rich.text import Text

from clew.formats.mazes import Cell, Grid

SHADES = " ░▒▓█"
# A maze too wide for the terminal is cut down to the path and this many cells around it.
MARGIN = 4


def directions(path: Sequence[Cell]) -> str:
    """Describe a path by its straight runs.

    >>> directions([(0, 0), (0, 1), (0, 2), (1, 3)])
    'right 2, down-right 1'
    """
    steps = [(after[0] - before[0], after[1] - before[1]) for before, after in pairwise(path)]
    runs = (
        ("-".join(filter(None, (("", "down", "up")[down], ("", "right", "left")[right]))), len(list(same)))
        for (down, right), same in groupby(steps)
    )
    return ", ".join(f"{word} {count}" for word, count in runs)


def maze_picture(grid: Grid, path: Sequence[Cell], width: int) -> Text:
    """Draw a cell as two characters. If the maze is too large, draw squares of cells, shaded by their walls."""
    rows, cols = range(grid.height), range(grid.width)
    if 2 * max(grid.width, grid.height) > width:
        rows, cols = (_around([cell[axis] for cell in path], len(whole)) for axis, whole in enumerate((rows, cols)))
    scale = -(-2 * max(len(rows), len(cols)) // max(2, width - width % 2))
    marks = {((row - rows.start) // scale, (col - cols.start) // scale): ("• ", "bold red") for row, col in path}
    for (row, col), letter in ((path[-1], "G "), (path[0], "S ")):
        marks[(row - rows.start) // scale, (col - cols.start) // scale] = letter, "bold green"
    lines = []
    for down, top in enumerate(rows[::scale]):
        line = Text()
        for across, left in enumerate(cols[::scale]):
            square = range(top, min(top + scale, rows.stop)), range(left, min(left + scale, cols.stop))
            line.append(*marks.get((down, across)) or (2 * _shade(grid, *square), None))
        line.rstrip()
        lines.append(line)
    if scale > 1 or (len(rows), len(cols)) != (grid.height, grid.width):
        part = f"Rows {rows[0]} to {rows[-1]}, columns {cols[0]} to {cols[-1]}"
        lines.append(Text(f"{part}; each mark is {scale}x{scale} cells." if scale > 1 else f"{part}.", "dim"))
    return Text("\n").join(lines)


def _around(numbers: list[int], size: int) -> range:
    return range(max(0, min(numbers) - MARGIN), min(size, max(numbers) + MARGIN + 1))


def _shade(grid: Grid, rows: range, cols: range) -> str:
    walls = sum(grid.free.count(0, row * grid.width + cols.start, row * grid.width + cols.stop) for row in rows)
    # Rounding up keeps a thin wall in sight.
    return SHADES[-(-walls * (len(SHADES) - 1) // (len(rows) * len(cols)))]
