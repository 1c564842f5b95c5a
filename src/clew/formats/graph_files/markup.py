"""GraphML and GML, which networkx parses."""

import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from clew.errors import InputError, warn
from clew.formats.graph import Graph, as_graph
from clew.formats.graph_files.common import as_labels


def read_graphml(text: str, name: str, directed: bool) -> Graph:
    import networkx

    # Entities can make a small file expand without end, and no program writes them in GraphML.
    if (at := text.find("<!ENTITY")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise InputError(f"{name}, line {line}: XML entities are not read")
    # The text is decoded already, so the encoding that it declares no longer holds.
    body = re.sub(r"\A\s*<\?xml[^>]*>", "", text)
    parsed = _parse(lambda: networkx.parse_graphml(body), name, "GraphML")
    tags = re.findall(r"<!--.*?-->|<!\[CDATA\[.*?]]>|<(node|edge)[\s/>]", body, re.DOTALL)
    if re.search(r"</graph>\s*<graph[\s>]", text):
        warn(f"{name}: only the first of its graphs is read")
    elif tags.count("node") > len(parsed) or tags.count("edge") > parsed.number_of_edges():
        warn(f"{name}: some of its nodes or edges are left out, being repeated or in a graph within a node")
    return _labelled(parsed, name, directed)


def read_gml(text: str, name: str, directed: bool) -> Graph:
    import networkx

    # Most programs repeat edges without declaring a multigraph, which networkx would refuse.
    body = (
        text if re.search(r"\bmultigraph\s", text) else re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
    )
    return _labelled(_parse(lambda: networkx.parse_gml(body, label="id"), name, "GML"), name, directed)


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


def _labelled(parsed: Any, name: str, directed: bool) -> Graph:
    """Call the vertices by their labels if each has its own, and otherwise by their ids."""
    graph = as_graph(parsed, directed=directed or None)
    choices = [[data.get(key) for data in parsed.nodes.values()] for key in ("label", "name")]
    for names in (*choices, list(graph.labels)):
        if None not in names and len(set(map(str, names))) == graph.size:
            return replace(graph, labels=as_labels(map(str, names), name))
    return graph
