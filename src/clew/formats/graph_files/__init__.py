"""Graph files. The format is told from the content, and where that is ambiguous the user is asked for it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from clew.errors import InputError
from clew.formats.graph import Graph
from clew.formats.graph_files import dimacs, graph6, lists, markup, tabular, tsplib
from clew.formats.questions import tell
from clew.formats.tables import Layout, Table, Text, load
from clew.formats.text import Source, name_of, read_bytes

__all__ = ["FORMATS", "parse_graph", "read_graph", "read_graphs", "recognise"]

_READERS = {
    "dimacs": dimacs.read,
    "tsplib": tsplib.read,
    "metis": lists.read_metis,
    "graphml": markup.read_graphml,
    "gml": markup.read_gml,
    "pajek": markup.read_pajek,
}
FORMATS = (*_READERS, "graph6", *tabular.FORMATS)

_NOT_READ = {
    "DOT files are not read; Graphviz's gv2gml turns one into GML": re.compile(
        r"""\A(?:\s++|(?://|\#).*+|/\*(?s:.*?)\*/)*+(?:strict\s+)?(?:di)?graph\b[^\n{]*\s*\{(?!['}].*\n.*\{)""",
        re.IGNORECASE,
    ),
    "Matrix Market files are not read; save the graph as an edge list": re.compile(r"\A%%MatrixMarket"),
    "networkx's multiline adjacency lists are not read; save the graph with write_adjlist": re.compile(
        r"\A#.*\n# GMT .*\n#.*\n(?:\S+ 0\n)*\S+ \d+\n\S+ \{"
    ),
    "JSON is not read; save the graph as GraphML or as an edge list": re.compile(
        r"""\A\s*(?:\{\s*"\w+"\s*:\s*(?:\[\s*\{|\{|true|false)|\[\s*[\[{])"""
    ),
}
_SIGNS = {
    "graphml": re.compile(r"\A\s*<(?s:.*?)graphml", re.IGNORECASE),
    "gml": re.compile(r"^[ \t]*graph\s*\[", re.MULTILINE),
    "tsplib": re.compile(r"^[ \t]*(EDGE_DATA_SECTION|(DIMENSION|EDGE_DATA_FORMAT)[ \t]*:)", re.MULTILINE | re.I),
    "pajek": re.compile(r"^[ \t]*\*vertices[ \t]+[0-9]", re.MULTILINE | re.IGNORECASE),
    "dimacs": dimacs.SIGN,
    "neighbors": re.compile(r"\A#.*\n# GMT "),  # As networkx begins an adjacency list.
}
_SUFFIXES = {".col": "dimacs", ".clq": "dimacs", ".hcp": "tsplib", ".g6": "graph6", ".s6": "graph6", ".d6": "graph6"}
_SUFFIXES |= {".stu": "stu", ".adjlist": "neighbors", ".metis": "metis"}


def read_graphs(source: Source, *, format: str | None = None, **keywords: Any) -> Iterator[Graph]:
    """Read a file, or standard input for "-", lazily. Only graph6 holds more than one graph.

    The `keywords` are those of `Layout`. With `directed=True` each edge leads from its first end to its second, in the
    formats that have such an order.
    """
    data, name, layout = read_bytes(source), name_of(source), Layout(**keywords)
    if dimacs.is_binary(data) and format in (None, "dimacs"):
        yield dimacs.read_binary(data, name, layout)
    else:
        yield from _parse(load(data, name, layout), format, typed=False)


def read_graph(source: Source, **keywords: Any) -> Graph:
    """As `read_graphs`, for a file of one graph."""
    graphs = read_graphs(source, **keywords)
    graph = next(graphs)
    if next(graphs, None) is not None:
        raise InputError(f"{name_of(source)}: this file holds several graphs, and one is expected")
    return graph


def parse_graph(text: str, name: str, *, format: str | None = None, **keywords: Any) -> Graph:
    """Read a graph that was typed. A hyphen then joins two names, and is no part of one.

    >>> parse_graph("a-b-c, d", "typed").edges
    ((0, 1), (1, 2))
    """
    return next(_parse(Text(name, text, Layout(**keywords)), format, typed=True))


def recognise(file: Text) -> str | None:
    """Name the format, or give `None` for a table. Most suffixes count only so that damage is reported as damage."""
    start = file.text[:100_000]
    for refusal, sign in _NOT_READ.items():
        if sign.match(start):
            raise InputError(f"{file.name}: {refusal}")
    if format := next((format for format, sign in _SIGNS.items() if sign.search(start)), None):
        return format
    suffix = next((format for suffix, format in _SUFFIXES.items() if file.name.lower().endswith(suffix)), None)
    return suffix or ("metis" if lists.is_metis(file) else "graph6" if graph6.resembles(file.text) else None)


def _parse(file: Table | Text, format: str | None, typed: bool) -> Iterator[Graph]:
    if format is not None and format not in FORMATS:
        raise InputError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    graphs: Iterable[Graph]
    if isinstance(file, Table):
        if format not in (None, *tabular.FORMATS):
            raise InputError(f"{file.name}: this is a workbook, not {format}")
        graphs = [tabular.read_cells(file, format)]
    elif not file.text.strip():
        raise InputError(f"{file.name}: there is nothing in it")
    elif (format := format or recognise(file)) is None or format in tabular.FORMATS:
        graphs = [tabular.read_text(file, format, typed)]
    elif file.layout.choices():
        raise InputError(f"{file.name}: columns were named, but this is {format} and no table")
    else:
        graphs = graph6.read(file.text, file.name) if format == "graph6" else [_READERS[format](file)]
        tell(f"{file.name} ({file.encoding}): read as {format}")
    for graph in graphs:
        yield replace(graph, directed=False) if file.layout.directed is False and graph.directed else graph
