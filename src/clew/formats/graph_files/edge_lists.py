"""Tables with an edge in each row. A row with one name is a vertex, and further columns are not used."""

import re
from collections.abc import Sequence
from dataclasses import replace

from clew.errors import InputError, warn
from clew.formats.amounts import is_number
from clew.formats.graph import Graph
from clew.formats.graph_files.common import Layout, named_graph, vertex_count
from clew.formats.tables import HEADER_REACH, Row, Table, plain_name

_END_WORDS = (
    *(("from", "to"), ("source", "target"), ("source", "destination"), ("origin", "destination"), ("src", "dst")),
    *(("src", "dest"), ("start", "end"), ("tail", "head"), ("u", "v"), ("von", "nach"), ("vertex", "neighbor")),
    *(("vertex", "neighbour"), ("node", "neighbor"), ("node", "neighbour")),
)
_NUMBERED = re.compile(r"(\D{3,}?) ?(1|(?<= )a)|(v)(1)")


def end_columns(header: Sequence[str]) -> tuple[int, int] | None:
    """Find the columns that a header names as the two ends of an edge.

    >>> end_columns(["km", "To", "From"]), end_columns(["station1", "station2", "line"]), end_columns(["a", "b"])
    ((2, 1), (0, 1), None)
    """
    names = [plain_name(cell) for cell in header]
    for first, second in _END_WORDS:
        for column, name in enumerate(names):
            twin = " ".join(second if word == first else word for word in name.split())
            if twin != name and twin in names:
                return column, names.index(twin)
    for column, name in enumerate(names):
        if _NUMBERED.fullmatch(name) and (twin := name[:-1] + chr(ord(name[-1]) + 1)) in names:
            return column, names.index(twin)
    return None


def has_named_ends(table: Table) -> bool:
    """Say whether a header names the two ends. `V1, V2, V3` may as well head a matrix or a map."""
    if (at := _named_header(table)) is None:
        return False
    cells = table.rows[at].cells
    stems = {_stem(cells[end]) for end in end_columns(cells) or ()}
    return sum(_stem(cell) in stems for cell in cells) < 3 or len(stems) > 1


def read(table: Table, layout: Layout) -> Graph:
    table, numbers = _without_sizes(table, layout.header)
    table = _headed(table, layout) if numbers is None else table
    ends = end_columns(table.header.cells) if table.header else None
    if layout.columns:
        ends = chosen_columns(table, layout.columns)
    rows = [[str(number)] for number in numbers or ()]
    for row in table.rows:
        names = [row.cell(column) for column in ends or (0, 1)]
        if not names[0] or (not names[1] and sum(map(bool, row.cells)) > 1):
            raise InputError(f"{table.where(row)}: an end of the edge is missing")
        rows.append(names if names[1] else names[:1])
    if not rows:
        raise InputError(f"{table.name}: there is a header, but no edge")
    if rows[1:] and not any(names[1:] for names in rows) and numbers is None:
        warn(f"{table.name}: no row has two cells, so there are no edges; if that is wrong, give --separator")
    return named_graph(rows, table.name, bool(layout.directed))


def chosen_columns(table: Table, columns: Sequence[str | int]) -> tuple[int, int]:
    """Find the two columns that the user has named."""
    first, second = (table.column(choice, (), "--columns") for choice in columns)
    if first is None or second is None or first == second:
        raise InputError(f"{table.name}: --columns must name two different columns")
    return first, second


def with_header(table: Table, at: int) -> Table:
    """Take the row `at` for the header, and leave out what is above it and its repeats below."""
    header = table.rows[at]
    return replace(table, header=header, rows=[row for row in table.rows[at + 1 :] if row.cells != header.cells])


def first_wide_row(table: Table) -> int:
    """Skip the titles: lone cells at the top."""
    return next((at for at, row in enumerate(table.rows) if sum(map(bool, row.cells)) > 1), 0)


def _headed(table: Table, layout: Layout) -> Table:
    top = first_wide_row(table)
    if layout.header is None and (at := _named_header(table)) is not None:
        return with_header(table, at)
    if layout.header is None and layout.columns:
        named = table.headed([str(choice) for choice in layout.columns if len(str(choice)) > 1], by_numbers=False)
        if named.header:
            return named
    first, below = table.rows[top], table.rows[top + 1 :]
    if layout.header or (layout.header is None and _heads_numbers(first, below)):
        return with_header(table, top)
    if layout.header is None and len(below) > 2 and _stands_apart(first.cells[:2], below) and _is_wordy(first):
        warn(f"{table.where(first)}: read as an edge; if it names the columns, give --header")
    titles = [
        row for row in table.rows[:top] if " " in row.cells[-1] and _stands_apart(row.cells[-1:], table.rows[top:])
    ]
    if titles:
        warn(f"{table.where(*titles)}: left out, as a title")
    return replace(table, rows=[row for row in table.rows[:top] if row not in titles] + list(table.rows[top:]))


def _named_header(table: Table) -> int | None:
    """Find a row that names the ends. `node1 node2` might be an edge, so no name like them may be a vertex."""
    for at, row in enumerate(table.rows[:HEADER_REACH]):
        if ends := end_columns(row.cells):
            names = [row.cells[end] for end in ends]
            others = [other for other in table.rows if other.cells != row.cells]
            stems = {_stem(name) for name in names}
            alike = any(_stem(other.cell(end)) in stems for other in others[at : at + HEADER_REACH] for end in ends)
            above = [other for other in table.rows[:at] if all(other.cell(end) for end in ends)]
            # Titles that were cut at their spaces fill the same columns, so only short names prove to be edges.
            is_edge = above and (table.separator != " " or max(map(len, names)) < 3)
            return at if not alike and not is_edge and _stands_apart(names, others) else None
    return None


def _stem(name: str) -> str:
    return re.sub(r"\s*\d+$|[ _]\w$", "", name.casefold())


def _stands_apart(names: Sequence[str], rows: Sequence[Row]) -> bool:
    return not any(name in row.cells for row in rows for name in names)


def _is_wordy(row: Row) -> bool:
    return all(len(cell) > 2 and not any(map(str.isdigit, cell)) for cell in row.cells)


def _heads_numbers(first: Row, below: Sequence[Row]) -> bool:
    """Say whether `first` is words, one of which stands over a column of nothing but numbers."""
    if not below or any(map(is_number, first.cells)) or not _stands_apart(first.cells[:2], below):
        return False
    numeric = [all(is_number(row.cell(at) or "0") for row in below[:200]) for at in range(len(first.cells))]
    return all(numeric[:2]) or any(numeric[2:])


def _without_sizes(table: Table, header: bool | None) -> tuple[Table, range | None]:
    """Take off a first row `VERTICES EDGES` or `VERTICES`, as online judges write, and return the vertices."""
    first, *rest = table.rows
    ends = [cell for row in rest for cell in row.cells[:2]]
    if (
        header is False
        or len(first.cells) > 2
        or not all(re.fullmatch("[0-9]{1,18}", c) for c in (*first.cells, *ends))
    ):
        return table, None
    size, numbers = int(first.cells[0]), set(map(int, ends))
    start = 0 if 0 in numbers else 1
    if not all(len(row.cells) > 1 for row in rest) or not rest or max(numbers) >= size + start:
        return table, None
    if first.cells[1:] and int(first.cells[1]) != len(rest):
        return table, None
    # With fewer edges than vertices, the row is just as good an edge.
    if first.cells[1:] and len(rest) < size and len(rest[0].cells) == 2 and not header:
        warn(f"{table.where(first)}: read as an edge; if it counts the vertices and edges, give --header")
        return table, None
    return replace(table, rows=rest), range(start, start + vertex_count(first.cells[0], table.where(first)))
