"""Tell which kind of graph a table holds."""

import ast
import re
from dataclasses import replace

from clew.errors import InputError
from clew.formats.amounts import is_number, quoted
from clew.formats.columns import shape
from clew.formats.damage import refuse_failed_cells
from clew.formats.graph import Graph
from clew.formats.graph_files import arrows, edge_lists, enrolments, lists, maps, matrices
from clew.formats.graph_files.common import named_graph
from clew.formats.questions import Answer, Question
from clew.formats.tables import Row, Table, Text

FORMATS = {
    "edges": "each row is an edge",
    "neighbors": "each row is a vertex, then its neighbours",
    "matrix": "each cell says whether its row and column are joined",
    "map": "each cell names the region that covers it",
    "enrolment": "each row is a student, then exams",
    "stu": "each row is one student's exams, with no name",
}

_COMMENT = re.compile(r"^[ \t]*(?:#(?![0-9,;\t])|%|//|```).*", re.MULTILINE)
_ATTRIBUTES = re.compile(r"\s*([^{]+?)[ \t,;]([^\s,;{]+)[ \t,;](\{.*\})\s*")


def read_text(file: Text, format: str | None, typed: bool) -> Graph:
    """Read a table that is text."""
    if typed and format == "map":
        return read_cells(maps.as_typed(file), format)
    file = without_comments(file)
    table = file.table()
    letters = maps.letter_by_letter(file) if table.width == 1 and file.layout.separator is None else None
    is_drawn = letters and letters.rows[1:] and (maps.resembles(letters) or matrices.resembles(letters))
    if letters and (format in ("map", "matrix") or (not format and is_drawn and not (typed and "-" in file.text))):
        return read_cells(letters, format)
    if format in (None, "edges") and (edges := written_edges(file, typed)):
        rows = [Row(line, cells[:2]) for line, cells in edges.rows]
        return edge_lists.read(Table(file.name, rows, ",", replace(edges.layout, header=False), file.encoding))
    if format in (None, "neighbors") and (lines := lists.with_colons(file.text)):
        return named_graph(lines, file)
    return read_cells(table, format)


def without_comments(file: Text) -> Text:
    """A name may begin with #, as #12 does, so a comment needs more than that."""
    return replace(file, text=_COMMENT.sub("", file.text))


def written_edges(file: Text, typed: bool) -> Table | None:
    """Read edges that are joined by dashes or arrows, or that networkx wrote with their attributes."""
    if file.layout.separator is None and arrows.resembles(file, typed):
        return arrows.as_table(file)
    if not _ATTRIBUTES.fullmatch(file.text.lstrip()[:2000].partition("\n")[0]):
        return None
    edges = []
    for number, line in enumerate(file.text.split("\n"), 1):
        if line.strip():
            edges.append((number, *_with_attributes(line, f"{file.name}, line {number}")))
    keys = list(dict.fromkeys(key for *_, data in edges for key in data))
    rows = [Row(number, (*ends, *(str(data.get(key, "")) for key in keys))) for number, ends, data in edges]
    return Table(file.name, rows, ",", file.layout, file.encoding, header=Row(0, ("from", "to", *map(str, keys))))


def _with_attributes(line: str, where: str) -> tuple[tuple[str, str], dict[object, object]]:
    match = _ATTRIBUTES.fullmatch(line)
    try:
        # NumPy's numbers are written as np.float64(1.5).
        data = ast.literal_eval(re.sub(r"\bnp\.\w+(?=\()", "", match[3])) if match else None
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        data = None
    if not match or not isinstance(data, dict) or (line[match.end(1)] == " " and " " in match[1]):
        raise InputError(f"{where}: expected two names and their attributes, as networkx writes, not {quoted(line)}")
    return (match[1], match[2]), data


def read_cells(table: Table, format: str | None) -> Graph:
    """Read a table of any origin."""
    if not table.rows:
        raise InputError(f"{table.name}: there is no graph in it")
    format = format or _recognise(table)
    if format in ("edges", "enrolment", "stu"):
        return {"edges": edge_lists.read, "enrolment": enrolments.read, "stu": enrolments.read_lines}[format](table)
    table = table.narrowed()
    refuse_failed_cells(table, range(table.width))
    if format == "neighbors":
        graph = named_graph([list(filter(None, row.cells)) for row in table.rows[bool(table.layout.header) :]], table)
    else:
        graph = matrices.read(table) if format == "matrix" else maps.read(table)
    table.tell(f"{graph.size:,} vertices, read as {format}")
    return graph


def _recognise(table: Table) -> str:
    if enrolments.resembles(table):
        return "enrolment"
    if edge_lists.has_named_ends(table):
        return "edges"
    if table.layout.columns:
        return "enrolment" if table.layout.columns[2:] else "edges"
    body = replace(table, rows=table.rows[table.first_wide_row() :])
    could_be_edges = all(
        len(row.cells) < 3 or (len(row.cells) == 3 and is_number(row.cells[2])) for row in body.rows[1:]
    )
    # A header has as many cells as the rows below it.
    first, *rest = body.rows
    could_be_edges &= len(first.cells) < 3 or is_number(first.cells[2]) or any(len(row.cells) > 2 for row in rest)
    if matrices.resembles(table):
        return "matrix"
    has_loop = any(row.cell(0) == row.cell(1) for row in body.rows)
    if could_be_edges and body.width <= 3 and not (body.width == 3 and has_loop and maps.resembles(body)):
        if body.width == 3 and matrices.is_symmetric(table):
            raise _ambiguous(table, "matrix", "edges")
        if body.width == 3 and _may_list_more(body):
            raise _ambiguous(table, "edges", "neighbors", "stu", "enrolment")
        # Only a reader that has no use for directions, as colouring has none, is likely to want a timetable.
        if table.layout.directed is False and _pairs_two_kinds(body):
            doubt = f"{table.name}: no name is in both columns, so the rows may be students and their exams"
            raise Question(doubt, *(Answer(FORMATS[each], format=each) for each in ("enrolment", "edges")))
        return "edges"
    if maps.resembles(body):
        if could_be_edges:
            raise _ambiguous(table, "edges", "map")
        return "map"
    if damage := matrices.damage(table):
        raise damage
    raise _ambiguous(table, *FORMATS)


def _may_list_more(table: Table) -> bool:
    """Say whether a third column of numbers may hold vertices or exams, and not weights."""
    thirds = [row for row in table.rows if len(row.cells) == 3]
    if not all(cell.isdecimal() for row in thirds for cell in row.cells):
        return False
    is_ragged = any(len(row.cells) < 3 for row in table.rows[1:])
    is_padded = any(re.match("0[0-9]", row.cells[2]) for row in thirds)
    are_sorted = len(thirds) > 3 and all(int(a) < int(b) < int(c) for a, b, c in (row.cells for row in thirds))
    return is_ragged or is_padded or (are_sorted and any(row.cells[2] in table.cells(1) for row in thirds[:20]))


def _pairs_two_kinds(table: Table) -> bool:
    """Say whether the two columns have names of their own, and each repeats some, as students and exams do.

    A cell that lists several exams stands for a row each.
    """
    pairs = [(row.cell(0), each) for row in table.rows for each in re.split("[,;] *", row.cell(1))]
    firsts, seconds = map(set, zip(*pairs, strict=True))
    is_textbook = len({shape(name) for name in firsts | seconds}) == 1 and max(map(len, firsts | seconds)) < 3
    repeat = all(1 < len(side) < len(pairs) for side in (firsts, seconds))
    return repeat and not is_textbook and firsts.isdisjoint(seconds)


def _ambiguous(table: Table, *formats: str) -> Question:
    widest = max(table.rows, key=lambda row: len(row.cells))
    doubt = f"{table.where(widest)}: with {len(widest.cells)} cells in a row, it is not clear what this table is"
    return Question(doubt, *(Answer(FORMATS[format], format=format) for format in formats))
