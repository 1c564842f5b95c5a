"""Tell which kind of graph a table holds."""

import re
import unicodedata
from dataclasses import replace

from clew.errors import InputError, warn
from clew.formats.amounts import is_number
from clew.formats.graph import Graph
from clew.formats.graph_files import edge_lists, enrolments, maps, matrices
from clew.formats.graph_files.common import Layout, named_graph
from clew.formats.tables import Table, parse_table

FORMATS = ("edges", "neighbors", "matrix", "map", "enrolment")

_COMMENTS = ("# ", "##", "%", "//", "```")
# networkx writes the attributes of each edge after its ends.
_ATTRIBUTES = re.compile(r"[ \t,;]\{.*\}[ \t]*$", re.MULTILINE)
_NEIGHBOURS = re.compile(r"\s*([^:,;\t]+?)\s*:(?![0-9]{2}(?:[,;\t]|$))(.*)")


def read_text(text: str, name: str, format: str | None, layout: Layout) -> Graph:
    """Read a table that is text."""
    if text.startswith("%%MatrixMarket"):
        raise InputError(f"{name}: Matrix Market files are not read; save the graph as an edge list")
    # An accent may be stored with its letter or after it, and names that differ only so are one.
    text = unicodedata.normalize("NFC", text)
    lines = ["" if _is_comment(line) else line for line in _ATTRIBUTES.sub("", text).split("\n")]
    if format in (None, "neighbors") and (rows := _neighbour_lines(lines)):
        return named_graph(rows, name, bool(layout.directed))
    table = parse_table("\n".join(lines), name, separator=layout.separator)
    if format in (None, "map", "matrix") and table.width == 1 and layout.separator is None:
        letters = maps.letter_by_letter(lines, name)
        if format or (len(letters.rows) > 1 and (maps.resembles(letters) or matrices.resembles(letters))):
            table = letters
    return read_cells(table, format, layout)


def read_cells(table: Table, format: str | None, layout: Layout) -> Graph:
    """Read a table of any origin."""
    if not table.rows:
        raise InputError(f"{table.name}: there is no graph in it")
    is_guess, format = format is None, format or _recognise(table, layout)
    if format == "edges":
        graph = edge_lists.read(table, layout)
        # Only a reader that has no use for directions, as colouring has none, is likely to want a timetable.
        if is_guess and layout.directed is False and _pairs_two_kinds(graph) and not edge_lists.has_named_ends(table):
            warn(
                f"{table.name}: no name is in both columns, and the rows are read as edges; "
                "give --format enrolment if they are students and exams, and otherwise --format edges"
            )
        return graph
    if format == "enrolment":
        return enrolments.read(table, layout)
    if format == "matrix":
        return matrices.read(table, layout)
    if format == "map":
        return maps.read(table, layout)
    rows = [[cell for cell in row.cells if cell] for row in table.rows[bool(layout.header) :]]
    return named_graph(rows, table.name, bool(layout.directed))


def _pairs_two_kinds(graph: Graph) -> bool:
    """Say whether the two columns have names of their own, and each repeats some, as students and exams do."""
    firsts, seconds = {u for u, _ in graph.edges}, {v for _, v in graph.edges}
    return firsts.isdisjoint(seconds) and all(1 < len(side) < len(graph.edges) for side in (firsts, seconds))


def _is_comment(line: str) -> bool:
    """A name may begin with #, as #12 does, so a comment needs more than that."""
    text = line.strip()
    return text.startswith(_COMMENTS) or (text.startswith("#") and not re.match(r"#[0-9,;\t]", text))


def _neighbour_lines(lines: list[str]) -> list[list[str]]:
    """Read lines such as `a: b c` or `New York: Ohio, New Jersey`, if all lines are such."""
    rows = []
    for line in filter(str.strip, lines):
        if not (match := _NEIGHBOURS.fullmatch(line)):
            return []
        rows.append((match[1], match[2].strip(" \t[]{}")))
    names = {name for name, _ in rows}
    # Names that merely contain a colon, as in `chr1:5 chr2:7`, are not followed by the names of other lines.
    spaced = any(" " in name for name in names) or any("," in others or ";" in others for _, others in rows)
    cut = [[name, *filter(None, map(str.strip, re.split("[,;]" if spaced else r"\s", rest)))] for name, rest in rows]
    return [] if any(":" in other for row in cut for other in row) else cut


def _recognise(table: Table, layout: Layout) -> str:
    if enrolments.resembles(table):
        return "enrolment"
    if layout.columns or edge_lists.has_named_ends(table):
        return "edges"
    body = replace(table, rows=table.headed(by_numbers=False).rows)
    could_be_edges = all(
        len(row.cells) < 3 or (len(row.cells) == 3 and is_number(row.cells[2])) for row in body.rows[1:]
    )
    if matrices.resembles(table):
        return "matrix"
    has_loop = any(row.cell(0) == row.cell(1) for row in body.rows)
    if could_be_edges and body.width <= 3 and not (body.width == 3 and has_loop and maps.resembles(body)):
        if matrices.is_symmetric(table) and body.width == 3:
            raise _ambiguous(table, "matrix", "edges")
        return "edges"
    if maps.resembles(body):
        if could_be_edges:
            raise _ambiguous(table, "edges", "map")
        return "map"
    if damage := matrices.damage(table):
        raise damage
    raise _ambiguous(table, *FORMATS)


def _ambiguous(table: Table, *formats: str) -> InputError:
    widest = max(table.rows, key=lambda row: len(row.cells))
    return InputError(
        f"{table.where(widest)}: with {len(widest.cells)} cells in a row, it is not clear what this table is; "
        f"say so with --format {', '.join(formats[:-1])} or {formats[-1]}"
    )
