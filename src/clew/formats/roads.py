"""Networks with costs: tables with an edge in each row, and DIMACS `.gr` files."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Unpack
from unicodedata import normalize

from clew.errors import InputError, warn
from clew.formats.amounts import Amount, is_number, quoted, read_column, written
from clew.formats.graph import Edge, Graph
from clew.formats.graph_files.common import Layout, TableKeywords, named_graph, numbered_vertex, vertex_count
from clew.formats.graph_files.edge_lists import (
    chosen_columns,
    end_columns,
    first_wide_row,
    has_named_ends,
    with_header,
)
from clew.formats.tables import Row, Table, is_workbook, load_table, parse_table, plain_name, read_table
from clew.formats.text import Source, decode, name_of, read_bytes

COST_NAMES = (
    *("cost", "distance", "dist", "length", "time", "duration", "price", "fare"),
    *("km", "miles", "metres", "meters", "hours", "minutes", "mins", "seconds"),
)
ONE_WAY_NAMES = ("oneway", "one way", "directed")

# Whether an edge leads forward, and whether it leads back. OpenStreetMap writes -1 for back only.
_WAYS = {
    **dict.fromkeys(("yes", "y", "true", "1", "x"), (True, False)),
    **dict.fromkeys(("no", "n", "false", "0", ""), (True, True)),
    "-1": (False, True),
}
_DIMACS_SIGN = re.compile(r"^[ \t]*p[ \t]+sp\b", re.MULTILINE | re.IGNORECASE)


def read_roads(
    source: Source,
    *,
    weight: str | int | None = "weight",
    directed: bool | None = None,
    names: Source | None = None,
    decimal: str | None = None,
    **keywords: Unpack[TableKeywords],
) -> Graph:
    """Read a network. DIMACS arcs are one-way, and a table's edges two-way, unless `directed` says otherwise.

    Args:
        weight: The column of costs, or `None` for no costs. By default it is found by its header.
        names: A table with the columns `id` and `name`, for a network that gives its stops by id.
    """
    data, name, layout = read_bytes(source), name_of(source), Layout(directed=directed, **keywords)
    if is_workbook(data) or layout.sheet is not None:
        graph = _from_table(load_table(data, name, sheet=layout.sheet), layout, weight, decimal)
    elif _DIMACS_SIGN.search(text := decode(data, name)) or name.lower().endswith(".gr"):
        if weight not in (None, "weight"):
            raise InputError(f"{name}: --weight chooses a table's column, and this is a DIMACS file")
        graph = _from_dimacs(text, name, directed is None or directed, weight is not None)
    else:
        graph = _from_table(
            parse_table(text, name, separator=layout.separator, comments=("# ",)), layout, weight, decimal
        )
    return graph if names is None else _renamed(graph, names)


def _from_dimacs(text: str, name: str, directed: bool, weighted: bool) -> Graph:
    size, promised = -1, ""
    edges: list[Edge] = []
    costs: list[str] = []
    lines: list[int] = []
    for line, words in enumerate(map(str.split, text.lower().split("\n")), 1):
        if not words or words[0].startswith(("c", "#")):
            continue
        if size < 0 and len(words) == 4 and words[:2] == ["p", "sp"] and re.fullmatch("[0-9]{1,18}", words[3]):
            size, promised = vertex_count(words[2], f"{name}, line {line}"), words[3]
        elif size >= 0 and len(words) == 4 and words[0] == "a":
            edges.append((numbered_vertex(words[1], size, name, line), numbered_vertex(words[2], size, name, line)))
            costs.append(words[3])
            lines.append(line)
        else:
            raise InputError(f"{name}, line {line}: expected {'p sp STOPS ARCS' if size < 0 else 'a FROM TO COST'}")
    if size < 0:
        raise InputError(f"{name}: there is no line p sp STOPS ARCS")
    if len(edges) != int(promised):
        warn(f"{name}: the header promises {int(promised):,} arcs, but there are {len(edges):,}")
    graph = Graph(tuple(range(1, size + 1)), tuple(edges), directed)
    if not weighted:
        return graph
    amounts = read_column(costs, lambda index: f"{name}, line {lines[index]}", presume_point=True).amounts
    return _weighted(graph, amounts, lambda index: f"{name}, line {lines[index]}")


def _from_table(table: Table, layout: Layout, weight: str | int | None, decimal: str | None) -> Graph:
    table = _headed(table, layout, weight)
    table.refuse_shifted_rows()
    named = end_columns(table.header.cells) if table.header else None
    ends = chosen_columns(table, layout.columns) if layout.columns else named or (0, 1)
    rows = [row for row in table.rows if _is_edge(table, row, ends)]
    if not rows:
        raise InputError(f"{table.name}: there is no edge in it: each row should name two stops, and perhaps a cost")
    labels = _labels(row.cell(end) for row in rows for end in ends)
    graph = named_graph(([labels[row.cell(end)] for end in ends] for row in rows), table.name, bool(layout.directed))
    # A "one-way fare" is a cost.
    ways = [column for column in table.named(ONE_WAY_NAMES) if not _names_a_cost(table.heading(column))]
    one_way = table.only(ways, "--one-way or --two-way") if layout.directed is None else None
    column = None if weight is None else _cost_column(replace(table, rows=rows), weight, {*ends, *ways})
    if column is not None:
        graph = _weighted(graph, table.numbers(column, decimal, rows).amounts, lambda at: table.where(rows[at]))
    return graph if one_way is None else _oriented(graph, [_ways(table, row, one_way) for row in rows])


def _headed(table: Table, layout: Layout, weight: str | int | None) -> Table:
    if not table.rows:
        return table
    if layout.header is not None:
        return with_header(table, first_wide_row(table)) if layout.header else table
    if has_named_ends(table):
        return with_header(table, next(at for at, row in enumerate(table.rows) if end_columns(row.cells)))
    chosen = [str(choice) for choice in (*(layout.columns or ()), weight) if len(str(choice)) > 1]
    headed = table.headed([*COST_NAMES, "weight", *chosen])
    if headed.header and not layout.columns and _is_a_road(headed.header, table, chosen):
        return replace(table, rows=table.rows[first_wide_row(table) :])
    return headed


def _is_a_road(header: Row, table: Table, chosen: list[str]) -> bool:
    """Say whether a guessed header is an edge: it leads to a stop, which may be called Price, and names no cost."""
    if any(_names_a_cost(cell) or cell in chosen for cell in header.cells[2:]):
        return False
    others = (row for row in table.rows[first_wide_row(table) :] if row.cells != header.cells)
    return any(stop and stop in row.cells[:2] for row in others for stop in header.cells[:2])


def _names_a_cost(heading: str) -> bool:
    return not {"weight", *COST_NAMES}.isdisjoint(plain_name(heading).split())


def _labels(cells: Iterable[str]) -> dict[str, str]:
    """Map each spelling to its stop. A name stays as it was typed, unless the file encodes it in several ways."""
    normal = {cell: normalize("NFKC", cell) for cell in set(cells)}
    spellings = Counter(normal.values())
    return {cell: name if spellings[name] > 1 else normalize("NFC", cell) for cell, name in normal.items()}


def _is_edge(table: Table, row: Row, ends: tuple[int, int]) -> bool:
    if all(row.cell(end) for end in ends):
        return True
    if sum(map(bool, row.cells)) > 1:
        raise InputError(f"{table.where(row)}: an end of the edge is missing")
    if table.width > 1:
        warn(f"{table.where(row)}: left out, as it names no edge")
    return False


def _cost_column(table: Table, weight: str | int, used: set[int]) -> int | None:
    if weight != "weight":
        if (column := table.column(weight, (), "--weight")) in used:
            raise InputError(f"{table.name}: --weight {weight} names a column that does not hold costs")
        return column
    for names in (["weight"], COST_NAMES):
        if found := [column for column in table.named(names) if column not in used]:
            return table.only(found, "--weight")
    others = (column for column in range(table.width) if column not in used)
    column = table.only([each for each in others if any(is_number(row.cell(each)) for row in table.rows)], "--weight")
    if column is not None and table.header:
        warn(f"{table.name}: the column {table.heading(column)} is taken for the costs; see --weight, --fewest-stops")
    return column


def _weighted(graph: Graph, costs: Sequence[Amount], where: Callable[[int], str]) -> Graph:
    for index, cost in enumerate(costs):
        if cost < 0:
            first, second = (quoted(str(graph.labels[end])) for end in graph.edges[index])
            fault = f"the edge from {first} to {second} costs {written(cost)}"
            raise InputError(f"{where(index)}: {fault}: a cost may not be negative")
    return replace(graph, weights=tuple(costs))


def _ways(table: Table, row: Row, column: int) -> tuple[bool, bool]:
    if (text := row.cell(column).casefold()) not in _WAYS:
        raise InputError(f"{table.where(row)}, column {table.heading(column)}: expected yes or no, not {quoted(text)}")
    return _WAYS[text]


def _oriented(graph: Graph, ways: list[tuple[bool, bool]]) -> Graph:
    """Replace each edge by an arc for each way that it leads."""
    arcs = [
        (arc, cost)
        for (u, v), cost, way in zip(graph.edges, graph.weights or [1] * len(ways), ways, strict=True)
        for arc, leads in zip(((u, v), (v, u)), way, strict=True)
        if leads
    ]
    return Graph(graph.labels, tuple(arc for arc, _ in arcs), True, tuple(cost for _, cost in arcs))


def _renamed(graph: Graph, source: Source) -> Graph:
    table = read_table(source).headed(["id", "name"])
    id_column, name_column = (next(iter(table.named([heading])), None) for heading in ("id", "name"))
    if id_column is None or name_column is None:
        raise InputError(f"{table.name}: expected a header with the columns id and name")
    rows: dict[str, Row] = {}
    for row in table.rows:
        if (other := rows.setdefault(row.cell(id_column), row)).cell(name_column) != row.cell(name_column):
            raise InputError(f"{table.where(other, row)}: one id has two names")
    ids = [str(label) for label in graph.labels]
    names = [(rows[each].cell(name_column) if each in rows else "") for each in ids]
    if missing := [each for each, name in zip(ids, names, strict=True) if not name]:
        warn(f"{table.name}: {len(missing):,} stops have no name, such as {quoted(missing[0])}, and keep their ids")
    uses = Counter(name or each for each, name in zip(ids, names, strict=True))
    # Two stops of one name are still two stops.
    labels = (
        f"{name} ({each})" if name and uses[name] > 1 else name or each for each, name in zip(ids, names, strict=True)
    )
    return replace(graph, labels=tuple(labels))
