"""GraphML, GML and Pajek, which networkx parses."""

import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from clew.errors import InputError
from clew.formats.graph import Graph, as_graph
from clew.formats.graph_files.common import as_labels
from clew.formats.tables import Text


def read_graphml(file: Text) -> Graph:
    import networkx

    text, name = file.text, file.name
    # Entities can make a small file expand without end, and no program writes them in GraphML.
    if (at := text.find("<!ENTITY")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise InputError(f"{name}, line {line}: XML entities are not read")
    # The text is decoded already, so the encoding that it declares no longer holds.
    body = re.sub(r"\A\s*<\?xml[^>]*>", "", text)
    parsed = _parse(lambda: networkx.parse_graphml(body), name, "GraphML")
    if len(re.findall(r"<graph[\s>]", re.sub(r"<!--.*?-->|<!\[CDATA\[.*?]]>", "", body, flags=re.DOTALL))) > 1:
        raise InputError(f"{name}: it holds several graphs, or a graph within a node; save one plain graph")
    return _labelled(parsed, file)


def read_gml(file: Text) -> Graph:
    import networkx

    text = file.text
    # Most programs repeat edges without declaring a multigraph, which networkx would refuse.
    body = (
        text if re.search(r"\bmultigraph\s", text) else re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
    )
    return _labelled(_parse(lambda: networkx.parse_gml(body, label="id"), file.name, "GML"), file)


def read_pajek(file: Text) -> Graph:
    """Networkx would misread all but a list of the vertices and then one list of edges or arcs."""
    import networkx

    parts = re.split(r"(?m)^\s*(?=\*)", re.sub(r"(?m)^\s*%.*", "", file.text).strip())
    lists = [[line.strip() for line in part.split("\n") if line.strip()] for part in parts if "\n" in part.strip()]
    if [lines[0].lower().split()[0] for lines in lists] not in (["*vertices", "*edges"], ["*vertices", "*arcs"]):
        raise InputError(f"{file.name}: a Pajek file is read only if it lists its *Vertices, then *Edges or *Arcs")
    parsed = _parse(lambda: networkx.parse_pajek(lists[0] + lists[1]), file.name, "Pajek")
    if len(parsed) != len(lists[0]) - 1 or parsed.number_of_edges() != len(lists[1]) - 1:
        raise InputError(
            f"{file.name}: this is not valid Pajek: a vertex is repeated or unlisted, or an edge has one end"
        )
    return _labelled(parsed, file)


def _parse(parse: Callable[[], Any], name: str, format: str) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # These are about attributes, of which only the label is used.
            return parse()
    except MemoryError:
        raise
    except Exception as error:  # On a damaged file the parsers raise whatever they happen to run into.
        cause = re.sub(r"at \((\d+), \d+\)", r"on line \1", str(error))
        raise InputError(f"{name}: this is not valid {format}: {cause[:200]}") from None


def _labelled(parsed: Any, file: Text) -> Graph:
    """Call the vertices by their labels if each has its own, and otherwise by their ids."""
    graph = as_graph(parsed, directed=file.layout.directed or None)
    choices = [[data.get(key) for data in parsed.nodes.values()] for key in ("label", "name")]
    for names in (*choices, list(graph.labels)):
        if None not in names and len(set(map(str, names))) == graph.size:
            return replace(graph, labels=as_labels(map(str, names)))
    return graph
