"""Adjacency matrices, with names along the top, down the side, both or neither.

Any number but zero is an edge, and so is a tick. The diagonal is never a loop: a clash matrix counts there the
students of each exam.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from clew.errors import InputError, warn
from clew.formats.amounts import is_duration, is_number, quoted
from clew.formats.graph import Graph
from clew.formats.graph_files.common import as_labels
from clew.formats.questions import Answer, Question
from clew.formats.tables import Row, Table, loosely
from clew.formats.text import some

_YES = frozenset(("x", "y", "yes", "true", "✓", "✔", "×", "*"))
_NO = frozenset(("", "-", "–", "—", ".", "n", "no", "false", "inf", "∞"))


class Matrix(NamedTuple):
    """`cells[u][v]` is the text for the edge from u to v, and stands in `rows[u]`. `names` may be empty."""

    names: Sequence[str]
    rows: Sequence[Row]
    cells: list[Sequence[str]]


@lru_cache(4096)
def mark(cell: str) -> bool | None:
    """Say whether a cell marks an edge, or `None` if it is no number, duration or tick."""
    if cell.casefold() in _YES or cell.casefold() in _NO:
        return cell.casefold() in _YES
    return bool(re.search("[1-9]", re.split("[eE]", cell)[0])) if is_number(cell) or is_duration(cell) else None


def resembles(table: Table) -> bool:
    """Say whether the table can be nothing but a matrix."""
    try:
        names, _, cells = cut(table)
    except InputError:
        return False
    texts = {cell for row in cells for cell in row}
    if len(cells) < 2 or any(mark(text) is None for text in texts):
        return False
    if names or all(not mark(text) or not is_number(text) or re.fullmatch(r"1([.,]0*)?", text) for text in texts):
        return bool(names) or len(cells) > 2 or not mark(cells[0][0])
    hollow = not any(mark(row[at]) for at, row in enumerate(cells))
    return (hollow or is_symmetric(table)) if len(cells) > 3 else (hollow and is_symmetric(table))


def is_symmetric(table: Table) -> bool:
    try:
        cells = cut(table).cells
    except InputError:
        return False
    return [tuple(row) for row in cells] == list(zip(*cells, strict=True))


def damage(table: Table) -> InputError | None:
    """Say what is wrong with a table that is mostly numbers, and so was meant for a matrix."""
    cells = [cell for row in table.rows for cell in row.cells]
    try:
        if (
            2 * sum(mark(cell) is not None for cell in cells) > len(cells)
            and 2 * len(table.rows) > table.width > len(table.rows) / 2
        ):
            read(replace(table, layout=replace(table.layout, directed=True)))
    except InputError as error:
        return error
    return None


def read(table: Table) -> Graph:
    """The graph is directed unless the matrix is symmetric, or half of it is left blank."""
    names, rows, cells = cut(table)
    labels = as_labels(names) if names else tuple(range(len(cells)))
    arcs = []
    for u, row in enumerate(cells):
        marks = list(map(mark, row))
        if None in marks:
            raise InputError(f"{table.where(rows[u])}: {quoted(row[marks.index(None)])} is not a number or a tick")
        arcs += [(u, v) for v, marked in enumerate(marks) if marked and u != v]
    diagonal = [row[u] for u, row in enumerate(cells)]
    if set(diagonal) == {"0", "1"}:
        warn(f"{table.name}: dropped the loops at {some([labels[u] for u, cell in enumerate(diagonal) if mark(cell)])}")
    if table.layout.directed:
        return Graph(labels, tuple(arcs), True)
    if set(arcs) == {(v, u) for u, v in arcs}:
        return Graph(labels, tuple(edge for edge in arcs if edge[0] < edge[1]))
    one_sided = len({u < v for u, v in arcs}) == 1
    if one_sided and table.layout.directed is None and any(cells[v][u] for u, v in arcs):
        raise Question(
            f"{table.name}: one half of the matrix is all zero",
            Answer("the other half gives edges that lead both ways", "--undirected", directed=False),
            Answer("each edge leads from its row to its column", directed=True),
        )
    return Graph(labels, tuple(arcs), not one_sided)


def cut(table: Table) -> Matrix:
    rows = _below_titles(table.rows)
    for layout in (_named_both_ways, _named_on_top, _named_at_the_side):
        if matrix := layout(table, rows):
            if "" in matrix.names:
                raise InputError(
                    f"{table.where(matrix.rows[matrix.names.index('')])}: this row of the matrix has no name"
                )
            if len(set(matrix.names)) < len(matrix.names):
                twice = next(name for name in matrix.names if matrix.names.count(name) > 1)
                raise InputError(f"{table.where(rows[0])}: the name {quoted(twice)} occurs twice")
            return matrix
    is_triangle = [len(row.cells) for row in rows] == list(range(1, len(rows) + 1))
    for row in rows:
        if len(row.cells) != len(rows) and not is_triangle:
            shape = f"a matrix of {len(rows):,} rows needs as many columns, but this row has {len(row.cells):,}"
            raise InputError(f"{table.where(row)}: {shape}")
    return Matrix((), rows, [_padded(row.cells, len(rows)) for row in rows])


def _below_titles(rows: Sequence[Row]) -> Sequence[Row]:
    """Leave out lone words at the top, and a lone number that says how many rows follow."""
    top = 0
    while top + 1 < len(rows) and sum(map(bool, rows[top].cells)) == 1:
        text = rows[top].cells[-1]
        if mark(text) is not None and text != str(len(rows) - top - 1):
            break
        top += 1
    return rows[top:]


def _named_both_ways(table: Table, rows: Sequence[Row]) -> Matrix | None:
    header, *body = rows
    names = [row.cells[0] for row in body]
    spell = str if len(set(map(loosely, names))) < len(set(names)) else loosely
    # The corner may hold anything, or be missing, and the columns may come in another order than the rows.
    columns = header.cells[max(0, len(header.cells) - len(body)) :]
    if all(mark(cell) is not None and cell for cell in header.cells) and len(header.cells) > len(body):
        return None
    if len(set(names)) < 2 or (all(len(row.cells) <= 2 for row in body) and header.cells[0]):
        return None
    if len(header.cells) - len(body) not in (0, 1) or sorted(map(spell, columns)) != sorted(map(spell, names)):
        if not header.cells[0]:
            raise _mismatch(table, header, body)
        return None
    for row in body:
        if len(row.cells) > len(body) + 1:
            raise InputError(f"{table.where(row)}: there are more cells than the header has names")
    column_of = {spell(name): at for at, name in enumerate(columns, 1)}
    order = [column_of[spell(name)] for name in names]
    return Matrix(names, body, [[row.cell(column) for column in order] for row in body])


def _mismatch(table: Table, header: Row, body: Sequence[Row]) -> InputError:
    columns, names = set(map(loosely, header.cells[1:])), {loosely(row.cells[0]) for row in body}
    for row in body:
        if loosely(row.cells[0]) not in columns:
            return InputError(f"{table.where(row)}: the matrix has no column for the row {quoted(row.cells[0])}")
    spare = next((cell for cell in header.cells[1:] if loosely(cell) not in names), None)
    cause = "a name of the matrix occurs twice" if spare is None else f"the matrix has no row for {quoted(spare)}"
    return InputError(f"{table.where(header)}: {cause}")


def _named_on_top(table: Table, rows: Sequence[Row]) -> Matrix | None:
    header, *body = rows
    # Two words over two rows of numbers are the header of an edge list, unless the numbers say otherwise.
    is_counting = header.cells in (tuple(map(str, range(start, start + len(body)))) for start in (0, 1))
    if len(header.cells) != len(body) or not (is_counting or _are_names(header.cells)):
        return None
    if any(len(row.cells) > len(body) for row in body) or (len(body) < 4 and not _is_plain(body, 0)):
        return None
    return Matrix(header.cells, body, [_padded(row.cells, len(body)) for row in body])


def _named_at_the_side(table: Table, rows: Sequence[Row]) -> Matrix | None:
    names = [row.cells[0] for row in rows]
    if not _are_names(names) or any(len(row.cells) != len(rows) + 1 for row in rows):
        return None
    return Matrix(names, rows, [row.cells[1:] for row in rows]) if len(rows) > 2 or _is_plain(rows, 1) else None


def _are_names(cells: Sequence[str]) -> bool:
    return all(cells) and not any(map(is_number, cells)) and len(set(cells)) == len(cells)


def _is_plain(rows: Sequence[Row], skip: int) -> bool:
    """Say whether rows that could be edges are rather a matrix: symmetric, or of noughts and ones."""
    cells = [row.cells[skip:] for row in rows]
    return cells == list(zip(*cells, strict=False)) or all(cell in ("0", "1") for row in cells for cell in row)


def _padded(cells: Sequence[str], width: int) -> Sequence[str]:
    return (*cells, *[""] * (width - len(cells)))
