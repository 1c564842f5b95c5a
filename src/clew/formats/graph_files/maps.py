"""Maps drawn as a grid of region names. Regions are adjacent if they share a side; a corner is not enough."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from clew.errors import InputError, warn
from clew.formats.cells import SEPARATORS
from clew.formats.graph import Graph
from clew.formats.graph_files.common import as_labels, numbered
from clew.formats.questions import Answer, Question
from clew.formats.tables import Row, Table, Text

SEA = -1
_SEA_MARKS = frozenset(("", ".", "~", "-", "_"))


@dataclass(frozen=True, repr=False)
class RegionMap(Graph):
    """A graph of regions. `grid` has, for each cell, its vertex or `SEA`."""

    grid: tuple[tuple[int, ...], ...] = ()


def letter_by_letter(file: Text) -> Table:
    """Cut a drawing into cells of one character."""
    lines = enumerate(file.text.split("\n"), 1)
    rows = [Row(number, tuple(map(str.strip, line.rstrip()))) for number, line in lines if line.strip()]
    return Table(file.name, rows, "", file.layout, file.encoding)


def as_typed(file: Text) -> Table:
    """Cut a typed map into letters, which may be spaced out, unless it is a full grid of longer names."""
    table = file.table()
    has_names = any(len(set(cell)) > 1 for row in table.rows for cell in row.cells) and table.width > 1
    if table.separator in SEPARATORS or (has_names and all(len(row.cells) == table.width for row in table.rows)):
        return table
    lines = file.text.split("\n")
    for start in (0, 1):
        if not any(line[1 - start :: 2].strip() for line in lines):
            return letter_by_letter(replace(file, text="\n".join(line[start::2] for line in lines)))
    is_spaced = all(len(cell) == 1 for row in table.rows for cell in row.cells) and table.width > 1
    return table if is_spaced else letter_by_letter(file)


def resembles(table: Table) -> bool:
    """Say whether names repeat along the rows and down the columns, as no list of edges has them do."""
    grid = [[cell if cell not in _SEA_MARKS else "" for cell in row.cells] for row in table.rows]
    across = [a == b for row in grid for a, b in pairwise(row) if a and b]
    down = [a == b for upper, lower in pairwise(grid) for a, b in zip(upper, lower, strict=False) if a and b]
    # In a map, most cells continue a region, and few regions fall apart.
    names = {cell for row in grid for cell in row if cell}
    cells = sum(1 for row in grid for cell in row if cell)
    pieces = cells - sum(across) - sum(down)
    return any(across) and pieces <= 1.25 * len(names)


def read(table: Table) -> RegionMap:
    layout = table.layout
    rows = table.rows[table.first_wide_row() + 1 :] if layout.header else table.rows
    if not rows:
        raise InputError(f"{table.name}: there is a header, but no map")
    if table.separator == " ":
        for row in rows:
            if len(row.cells) != len(rows[0].cells):
                raise InputError(
                    f"{table.where(row)}: this row of the map is not as long as the first; mark sea with ."
                )
    elif not layout.header:
        titles = [row for row in rows[: table.first_wide_row()] if " " in row.cells[-1]]
        if titles := [row for row in titles if sum(row.cells[-1] in other.cells for other in rows) == 1]:
            warn(f"{table.where(*titles)}: left out, as a title")
            rows = [row for row in rows if row not in titles]
    cells = _with_gaps(table, rows)
    names = dict.fromkeys(cell for line in cells for cell in line if cell not in _SEA_MARKS)
    # A drawing that has run out of letters goes on in the other case.
    is_lettered = all(len(name) == 1 for name in names)
    index, labels = ({n: at for at, n in enumerate(names)}, as_labels(names)) if is_lettered else numbered(names, table)
    grid = [tuple(index.get(cell, SEA) for cell in line) for line in cells]
    regions = Answer("they are regions", header=False)
    if layout.header is None and _begins_with_headings(grid):
        doubt = f"{table.where(rows[0])}: these may be regions, or name the columns"
        raise Question(doubt, Answer("they name the columns", header=True), regions)
    if layout.header is not False and not layout.ignore and _begins_with_headings(list(zip(*grid, strict=True))):
        doubt = f"{table.name}: the first column may hold regions, or name the rows"
        raise Question(doubt, Answer("it names the rows", ignore=[str(table.margin + 1)]), regions)
    touching = [pair for line in (*grid, *zip(*grid, strict=True)) for pair in pairwise(line)]
    edges = sorted({(min(pair), max(pair)) for pair in touching if SEA not in pair and pair[0] != pair[1]})
    return RegionMap(labels, tuple(edges), grid=tuple(grid))


def _begins_with_headings(lines: Sequence[Sequence[int]]) -> bool:
    """Say whether each cell of the first line is a region to itself, in a map whose other regions are larger."""
    first = [region for region in lines[0] if region != SEA]
    rest = [region for line in lines[1:] for region in line if region != SEA]
    # Headings may be the letters that name the regions, so one of them may happen to stand over its namesake.
    continued = sum(a == b != SEA for line in lines[1:2] for a, b in zip(lines[0], line, strict=True))
    is_full = len(first) >= max(2, len(lines[0]) - 1)
    return is_full and len(set(first)) == len(first) and 2 * continued < len(first) and len(set(rest)) < len(rest)


def _with_gaps(table: Table, rows: Sequence[Row]) -> list[list[str]]:
    """Return the rows at full width. An empty row is sea, unless the whole map is double-spaced."""
    columns = sorted(set(range(max(len(row.cells) for row in rows))) - table.ignored)
    parted = [lower for upper, lower in pairwise(rows) if lower.line > upper.line + 1]
    if len(parted) == len(rows) - 1:
        parted = []
    if parted:
        warn(f"{table.where(*parted)}: the empty row above is read as sea")
    grid = []
    for row in rows:
        grid += [[""] * len(columns)] * (row in parted) + [[row.cell(column) for column in columns]]
    return grid
