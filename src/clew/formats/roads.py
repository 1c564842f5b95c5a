"""Networks with costs: tables with an edge in each row, charts of distances, and DIMACS `.gr` files."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from clew.errors import InputError, warn
from clew.formats import road_lists
from clew.formats.amounts import quoted, read_column
from clew.formats.damage import refuse_broken_rows
from clew.formats.graph import Edge, Graph
from clew.formats.graph_files import edge_lists, matrices, recognise, tabular
from clew.formats.graph_files.common import ask_if_cut_short, numbered_vertex, vertex_count
from clew.formats.layout import Layout
from clew.formats.road_lists import Costs, with_costs
from clew.formats.tables import Row, Table, Text, load, read_table
from clew.formats.text import Source, name_of, read_bytes

_DIMACS_SIGN = re.compile(r"^[ \t]*p[ \t]+sp\b", re.MULTILINE | re.IGNORECASE)


def read_roads(source: Source, *, names: Source | None = None, **keywords: Any) -> Graph:
    """Read a network. DIMACS arcs are one-way, and a table's edges two-way, unless it or `directed` says otherwise.

    `names` is a table with the columns `id` and `name`, for a network that gives its stops by id. The other keywords
    are those of `Costs` and `Layout`.
    """
    costs = _costs_among(keywords)
    graph = _parse(load(read_bytes(source), name_of(source), Layout(**keywords)), costs, typed=False)
    return graph if names is None else _renamed(graph, names)


def parse_roads(text: str, name: str, **keywords: Any) -> Graph:
    """Read a network that was typed, as `parse_graph` reads a graph.

    >>> parse_roads("A-B 4, B-C:2,5", "typed").weights
    (4, Decimal('2.5'))
    """
    costs = _costs_among(keywords)
    return _parse(Text(name, text, Layout(**keywords)), costs, typed=True)


def _costs_among(keywords: dict[str, Any]) -> Costs:
    return Costs(**{name: keywords.pop(name) for name in Costs.__annotations__ if name in keywords})


def _parse(file: Table | Text, costs: Costs, typed: bool) -> Graph:
    if isinstance(file, Text):
        if _DIMACS_SIGN.search(file.text, 0, 100_000) or file.name.lower().endswith(".gr"):
            if costs.weight not in (None, "", "weight") or file.layout.choices():
                raise InputError(f"{file.name}: a column was named, but this is a DIMACS file and no table")
            return _from_dimacs(file, costs.weight is not None)
        if file.text.strip() and (format := recognise(file)) not in (None, "graph6"):
            raise InputError(f"{file.name}: this is in the format {format}; roads are read from a table of edges")
        file = tabular.without_comments(file)
        if edges := tabular.written_edges(file, typed):
            return road_lists.read(edges, costs)
        file = file.table()
    if not file.rows:
        raise InputError(f"{file.name}: there is no edge in it")
    if not file.layout.columns and _is_chart(file):
        return _from_chart(file.narrowed(), costs.weight is not None)
    table = edge_lists.headed(file, None if costs.weight == "weight" else costs.weight)
    refuse_broken_rows(table)
    return road_lists.read(table, costs)


def _from_dimacs(file: Text, weighted: bool) -> Graph:
    name, size, promised = file.name, -1, ""
    edges: list[Edge] = []
    costs: list[str] = []
    lines: list[int] = []
    for line, words in enumerate(map(str.split, file.text.lower().split("\n")), 1):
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
    if len(edges) < int(promised):
        ask_if_cut_short(file, f"the header promises {int(promised):,} arcs, but there are {len(edges):,}")
    graph = Graph(tuple(range(1, size + 1)), tuple(edges), file.layout.directed is not False)
    if not weighted:
        return graph
    amounts = read_column(costs, lambda index: f"{name}, line {lines[index]}", presume_point=True).amounts
    return with_costs(graph, amounts, lambda index: f"{name}, line {lines[index]}")


def _is_chart(table: Table) -> bool:
    """Say whether a table is a square of costs, and not a list of edges, which has few columns."""
    is_square = table.width - 2 <= len(table.rows) <= table.width + 40 and table.width > 2
    if not is_square or edge_lists.has_named_ends(table):
        return False
    top = table.rows[table.first_wide_row()]
    if not top.cells[0] and (damage := matrices.damage(table)):
        raise damage
    return matrices.resembles(table)


def _from_chart(table: Table, weighted: bool) -> Graph:
    """A blank, a dash or 0 is no road. Roads lead from row to column, or both ways if half the chart is empty."""
    names, rows, cells = matrices.cut(table)
    graph = matrices.read(replace(table, layout=replace(table.layout, directed=True)))
    is_half = len({u < v for u, v in graph.edges}) == 1
    graph = replace(graph, directed=not is_half if table.layout.directed is None else table.layout.directed)
    table.tell(f"a chart of the distances between {len(names or cells):,} stops")
    if not weighted:
        return graph

    def where(index: int) -> str:
        return table.where(rows[graph.edges[index][0]])

    texts = [cells[u][v] for u, v in graph.edges]
    return with_costs(
        graph, read_column(texts, where, table.layout.decimal, presume_point=table.separator != ";").amounts, where
    )


def _renamed(graph: Graph, source: Source) -> Graph:
    table = read_table(source).headed(["id", "name"])
    columns = sorted(range(table.width), key=lambda column: len(table.title(column)))
    id_column, name_column = (
        next((at for at in columns if table.is_called(at, [word])), None) for word in ("id", "name")
    )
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
