"""Tables with an edge in each row. A row with one name is a vertex."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from clew.errors import InputError, warn
from clew.formats.amounts import is_number
from clew.formats.codes import ask_about_code, codes
from clew.formats.columns import NUMBER_NAMES, figures, numeric_columns, shape
from clew.formats.damage import refuse_failed_cells
from clew.formats.graph import Graph
from clew.formats.graph_files.common import named_graph, vertex_count
from clew.formats.layout import Choice
from clew.formats.questions import Answer, Question
from clew.formats.tables import HEADER_REACH, Row, Table, plain_name

_END_WORDS = (
    *(("from", "to"), ("source", "target"), ("source", "destination"), ("origin", "destination"), ("src", "dst")),
    *(("src", "dest"), ("start", "end"), ("tail", "head"), ("u", "v"), ("von", "nach"), ("vertex", "neighbor")),
    *(("vertex", "neighbour"), ("node", "neighbor"), ("node", "neighbour"), ("start", "ziel"), ("origen", "destino")),
)
_ZERO = re.compile("0+([.,]0*)?")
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


def read(table: Table) -> Graph:
    """Weights are passed over, but not a column that may say that a row is no edge."""
    table, numbers = _without_sizes(table)
    table = (headed(table) if numbers is None else table).narrowed()
    ends = ends_of(table)
    rows: list[Sequence[str]] = [[str(number)] for number in numbers or ()]
    for row, names in zip(table.rows, zip(*map(table.cells, ends), strict=True), strict=True):
        if not names[0] or (not names[1] and row.filled > 1):
            raise InputError(f"{table.where(row)}: an end of the edge is missing")
        if not names[1] and names[0].count(" ") > 1 and row.line not in table.layout.keep_rows:
            note, vertex = Answer("a note", skip_rows=[row.line]), Answer("a vertex", keep_rows=[row.line])
            raise Question(f"{table.where(row)}: this may be a note, or a vertex with no edge", note, vertex)
        rows.append(names if names[1] else names[:1])
    if not rows:
        raise InputError(f"{table.name}: there is a header, but no edge")
    if rows[1:] and not any(names[1:] for names in rows) and numbers is None and table.layout.separator is None:
        doubt = f"{table.name}: no row has two cells, so there are no edges, unless they have an unusual separator"
        raise Question(doubt, Answer("each row is a vertex", separator="none"))
    edges = table if all(table.cells(ends[1])) else replace(table, rows=[row for row in table.rows if row.filled > 1])
    for column in codes(edges, ends):
        raise ask_about_code(edges, column, "may say which rows are edges, or which way they lead")
    spare = set(numeric_columns(edges)) - set(ends)
    for column in figures(edges, spare, ()):
        if zero := next(filter(_ZERO.fullmatch, dict.fromkeys(edges.cells(column))), ""):
            raise Question(
                f"{table.name}: a 0 in column {table.heading(column)} may say that a row is no edge",
                Answer("it does", where=[f"{table.choice(column)}!={zero}"]),
                Answer("it makes no difference", ignore=[str(table.choice(column))]),
            )
    table.tell(f"{len(edges.rows):,} edges between columns {' and '.join(map(table.heading, ends))}")
    return named_graph(rows, table)


def ends_of(table: Table) -> tuple[int, int]:
    """Return the two columns that the user or the header names as the ends, or else the first two that can be."""
    if table.layout.columns:
        first, second, *more = map(table.column, table.layout.columns)
        if more or first == second:
            raise InputError(f"{table.name}: the ends of an edge must be two different columns")
    elif named := table.header and end_columns(table.header.cells):
        first, second = named
    else:
        first, second = _unnamed_ends(table)
    refuse_failed_cells(table, (first, second))
    return first, second


def _unnamed_ends(table: Table) -> tuple[int, int]:
    """The ends are two columns that share names. If the first two share none and a later pair does, ask."""
    columns = [column for column in range(table.width + 2) if column not in table.ignored][: max(2, table.width)]
    if table.header and table.width > 2:
        names = {column: set(table.cells(column)) - {""} for column in columns}
        counts_rows = len(names[columns[0]]) == len(table.rows) and table.is_called(columns[0], NUMBER_NAMES)
        sharing = [(a, b) for a, b in pairwise(columns) if names[a] & names[b]]
        if counts_rows and sharing == [(columns[1], columns[2])]:
            return sharing[0]
        if counts_rows or (sharing and sharing[0][0] != columns[0] and not is_number(min(names[sharing[0][0]]))):
            pairs = sorted({(columns[0], columns[1]), (columns[1], columns[2]), *sharing})
            answers = (Answer("the two ends", columns=tuple(map(table.choice, pair))) for pair in pairs)
            raise Question(f"{table.name}: it is not clear which columns hold the ends of an edge", *answers)
    return columns[0], columns[1]


def headed(table: Table, *choices: Choice | None) -> Table:
    """Set apart the header, if there is one, and the titles. Ask if the first row may be a header or an edge."""
    header, top = table.layout.header, table.first_wide_row()
    if header is not False and (at := _named_header(table)) is not None:
        return table.with_header(at)
    if header:
        return table.with_header(top)
    first, below = table.rows[top], table.rows[top + 1 :]
    if header is None:
        named = table.headed(choices, by_numbers=False)
        if named.header or _heads_numbers(named := table.headed()):
            return named
        names = [cell for row in below[:200] for cell in row.cells[:2]]
        if _is_wordy(first) and names[2:] and all(shape(name) != "a" or len(name.encode()) < 2 for name in names):
            return table.with_header(top)
        # Words that occur nowhere else, above names that recur.
        if _is_wordy(first) and len(set(names)) < len(names) and _stands_apart(first.cells[:2], below):
            doubt = f"{table.where(first)}: this may be the header, or an edge"
            raise Question(doubt, Answer("the header", header=True), Answer("an edge", header=False))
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
            others = [other for other in table.rows[: 50 * HEADER_REACH] if other.cells != row.cells]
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
    return all((len(cell) > 2 or not cell.isascii()) and shape(cell) == "a" for cell in row.cells)


def _heads_numbers(table: Table) -> bool:
    """Say whether a guessed header is one: it stands over numbers, and does not pass for an edge."""
    if table.header is None or not table.rows:
        return False
    cells, sample = table.header.cells, replace(table, rows=table.rows[:200])
    numeric = numeric_columns(sample, durations=True)
    if any(column > 1 and len(table.title(column)) > 1 and table.title(column) != "n/a" for column in numeric):
        return True
    return ({0, 1} <= set(numeric) or max(numeric, default=0) > 1) and _stands_apart(cells[:2], table.rows)


def _without_sizes(table: Table) -> tuple[Table, range | None]:
    """Take off a first row `VERTICES EDGES` or `VERTICES`, as online judges write, and return the vertices."""
    header = table.layout.header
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
        doubt = f"{table.where(first)}: this may count the vertices and the edges, or be an edge"
        raise Question(doubt, Answer("it counts them", header=True), Answer("an edge", header=False))
    return replace(table, rows=rest), range(start, start + vertex_count(first.cells[0], table.where(first)))
