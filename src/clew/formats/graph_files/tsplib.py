"""TSPLIB's Hamiltonian cycle problems: lines `KEY : value`, then sections of numbers that each end with -1."""

import re
from dataclasses import dataclass, field

from clew.errors import InputError
from clew.formats.amounts import quoted
from clew.formats.graph import Edge, Graph
from clew.formats.graph_files.common import ask_if_cut_short, numbered_vertex, vertex_count
from clew.formats.tables import Text

_KEYWORD = re.compile(r"\s*([A-Za-z_]+)\s*:?\s*(.*?)\s*")
_EDGES, _FIXED, _END = "EDGE_DATA_SECTION", "FIXED_EDGES", "-1"


@dataclass
class _Part:
    """A keyword, what follows it on its line, and the words on the lines below, each with its line."""

    line: int
    value: str
    words: list[tuple[str, int]] = field(default_factory=list)


def read(file: Text) -> Graph:
    """Read an EDGE_LIST or an ADJ_LIST, and the FIXED_EDGES if there are any."""
    name, directed = file.name, bool(file.layout.directed)
    parts = _parts(file.text, name)
    if "TYPE" in parts and (kind := parts["TYPE"]).value.upper() != "HCP":
        raise InputError(f"{name}, line {kind.line}: the TYPE must be HCP, not {quoted(kind.value)}")
    for key in ("DIMENSION", _EDGES):
        if key not in parts:
            raise InputError(f"{name}: {key} is missing")
    size = vertex_count(parts["DIMENSION"].value, f"{name}, line {parts['DIMENSION'].line}")
    layout = parts.get("EDGE_DATA_FORMAT", _Part(0, "EDGE_LIST"))
    if layout.value.upper() not in ("EDGE_LIST", "ADJ_LIST"):
        raise InputError(f"{name}, line {layout.line}: expected EDGE_LIST or ADJ_LIST, not {quoted(layout.value)}")
    if "EOF" not in parts and [word for word, _ in parts[_EDGES].words[-1:]] != [_END]:
        ask_if_cut_short(file, "the edges end with neither -1 nor EOF")
    edges = (_pairs if layout.value.upper() == "EDGE_LIST" else _lists)(parts[_EDGES], size, name)
    fixed = _pairs(parts[_FIXED], size, name) if _FIXED in parts else []
    listed = set(edges) if fixed else set()
    edges += [(u, v) for u, v in fixed if (u, v) not in listed and (directed or (v, u) not in listed)]
    return Graph(tuple(range(1, size + 1)), tuple(edges), directed, fixed=tuple(fixed))


def _parts(text: str, name: str) -> dict[str, _Part]:
    parts: dict[str, _Part] = {}
    key = ""
    for number, line in enumerate(text.split("\n"), 1):
        in_edges = key in (_EDGES, _FIXED)
        if match := _KEYWORD.fullmatch(line):
            key = match[1].upper().replace("FIXED_EDGES_SECTION", _FIXED)
            if key in parts and key != "COMMENT":
                raise InputError(f"{name}, line {number}: {key} is given twice")
            if in_edges and key not in (_EDGES, _FIXED, "EOF", "COMMENT") and not key.endswith("_SECTION"):
                raise InputError(f"{name}, line {number}: expected vertices, not {quoted(line.strip())}")
            parts[key] = _Part(number, match[2], [(word, number) for word in match[2].split()])
        elif in_edges or key.endswith("_SECTION"):
            parts[key].words += [(word, number) for word in line.split()]
        elif line.strip():
            raise InputError(f"{name}, line {number}: expected `KEY : value`, not {quoted(line.strip())}")
    return parts


def _pairs(part: _Part, size: int, name: str) -> list[Edge]:
    words = part.words[:-1] if part.words and part.words[-1][0] == _END else part.words
    ends = [numbered_vertex(word, size, name, line) for word, line in words]
    if len(ends) % 2:
        lines = [line for _, line in words]
        odd = next(first for first, second in zip(lines[::2], [*lines[1::2], 0], strict=True) if first != second)
        raise InputError(f"{name}, line {odd}: an edge lacks its second vertex")
    return list(zip(ends[::2], ends[1::2], strict=True))


def _lists(part: _Part, size: int, name: str) -> list[Edge]:
    edges, owner = [], None
    for word, line in part.words:
        if word == _END:
            owner = None
        elif owner is None:
            owner = numbered_vertex(word, size, name, line)
        else:
            edges.append((owner, numbered_vertex(word, size, name, line)))
    return edges
