"""Graph files. The format is told from the content, and where that is ambiguous the user is asked for it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Unpack

from clew.errors import InputError
from clew.formats.graph import Graph
from clew.formats.graph_files import dimacs, graph6, markup, tabular, tsplib
from clew.formats.graph_files.common import Layout, TableKeywords
from clew.formats.tables import is_workbook, load_table
from clew.formats.text import Source, decode, name_of, read_bytes

__all__ = ["FORMATS", "TableKeywords", "read_graph", "read_graphs"]

_READERS = {"dimacs": dimacs.read, "tsplib": tsplib.read, "graphml": markup.read_graphml, "gml": markup.read_gml}
FORMATS = (*_READERS, "graph6", *tabular.FORMATS)

_SIGNS = {
    "graphml": re.compile(r"\A\s*<(?s:.*?)graphml", re.IGNORECASE),
    "gml": re.compile(r"^[ \t]*graph\s*\[", re.MULTILINE),
    "tsplib": re.compile(r"^[ \t]*(EDGE_DATA_SECTION|(DIMENSION|EDGE_DATA_FORMAT)[ \t]*:)", re.MULTILINE | re.I),
    "dimacs": dimacs.SIGN,
}
_SUFFIXES = {".col": "dimacs", ".clq": "dimacs", ".hcp": "tsplib", ".g6": "graph6", ".s6": "graph6", ".d6": "graph6"}


def read_graphs(
    source: Source, *, directed: bool | None = None, format: str | None = None, **keywords: Unpack[TableKeywords]
) -> Iterator[Graph]:
    """Read a file, or standard input for "-", lazily. Only graph6 holds more than one graph.

    With `directed=True` each edge leads from its first end to its second, in the formats that have such an order.
    """
    if format is not None and format not in FORMATS:
        raise InputError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    for graph in _parse(read_bytes(source), name_of(source), format, Layout(directed=directed, **keywords)):
        yield replace(graph, directed=False) if directed is False and graph.directed else graph


def read_graph(
    source: Source, *, directed: bool | None = None, format: str | None = None, **keywords: Unpack[TableKeywords]
) -> Graph:
    """As `read_graphs`, for a file of one graph."""
    graphs = read_graphs(source, directed=directed, format=format, **keywords)
    graph = next(graphs)
    if next(graphs, None) is not None:
        raise InputError(f"{name_of(source)}: this file holds several graphs, and one is expected")
    return graph


def _parse(data: bytes, name: str, format: str | None, layout: Layout) -> Iterator[Graph]:
    if is_workbook(data) and format in (None, *tabular.FORMATS):
        yield tabular.read_cells(load_table(data, name, sheet=layout.sheet), format, layout)
        return
    if layout.sheet is not None:
        raise InputError(f"{name}: --sheet applies to workbooks, and this is text")
    if dimacs.is_binary(data) and format in (None, "dimacs"):
        yield dimacs.read_binary(data, name)
        return
    text = decode(data, name)
    if not text.strip():
        raise InputError(f"{name}: there is nothing in it")
    format = format or _recognise(text, name)
    if format == "graph6":
        yield from graph6.read(text, name)
    elif format in _READERS:
        yield _READERS[format](text, name, bool(layout.directed))
    else:
        yield tabular.read_text(text, name, format, layout)


def _recognise(text: str, name: str) -> str | None:
    """Name the format, or give `None` for a table. A suffix counts only so that damage is reported as damage."""
    for format, sign in _SIGNS.items():
        if sign.search(text[:100_000]):
            return format
    if graph6.resembles(text):
        return "graph6"
    return next((format for suffix, format in _SUFFIXES.items() if name.lower().endswith(suffix)), None)
