"""Lists of neighbours: lines such as `a: b c`, networkx's adjacency lists, and the files of METIS."""

import re
from collections import Counter

from clew.errors import InputError
from clew.formats.graph import Graph
from clew.formats.graph_files.common import numbered_vertex, vertex_count
from clew.formats.tables import Text

_NEIGHBOURS = re.compile(r"\s*([^:,;\t]+?)\s*:(?![0-9]{2}(?:[,;\t]|$))(.*)")
_METIS_HEADER = re.compile(r"\s*([0-9]{1,18})\s+([0-9]{1,18})(?:\s+([01]{1,3})(?:\s+([0-9]{1,3}))?)?\s*")


def with_colons(text: str) -> list[list[str]]:
    """Read lines such as `a: b c` or `New York: Ohio, New Jersey`, if all lines are such."""
    rows = []
    for line in filter(str.strip, text.split("\n")):
        if not (match := _NEIGHBOURS.fullmatch(line)):
            return []
        rows.append((match[1], match[2].strip(" \t[]{}")))
    names = {name for name, _ in rows}
    # Names that merely contain a colon, as in `chr1:5 chr2:7`, are not followed by the names of other lines.
    spaced = any(" " in name for name in names) or any("," in others or ";" in others for _, others in rows)
    cut = [[name, *filter(None, map(str.strip, re.split("[,;]" if spaced else r"\s", rest)))] for name, rest in rows]
    return [] if any(":" in other for row in cut for other in row) else cut


def is_metis(file: Text) -> bool:
    """The counts, and each edge's standing in two lines, leave no room for chance."""
    try:
        return len(read_metis(file).edges) > 1
    except InputError:
        return False


def read_metis(file: Text) -> Graph:
    """A header `VERTICES EDGES`, then a line of neighbours for each vertex. Weights are passed over."""
    lines = [each for each in enumerate(file.text.rstrip().split("\n"), 1) if not each[1].startswith("%")]
    if not lines or not (header := _METIS_HEADER.fullmatch(lines[0][1])):
        raise InputError(f"{file.name}: a METIS file begins with the numbers of vertices and edges")
    size = vertex_count(header[1], f"{file.name}, line {lines[0][0]}")
    has_sizes, has_weights, has_costs = map(int, (header[3] or "").zfill(3))
    neighbours = slice(has_sizes + has_weights * int(header[4] or 1), None, 1 + has_costs)
    if len(lines) > size + 1:
        raise InputError(
            f"{file.name}, line {lines[size + 1][0]}: a METIS file has a line for each vertex, and no more"
        )
    arcs = [
        (vertex, numbered_vertex(word, size, file.name, number))
        for vertex, (number, line) in enumerate(lines[1:])
        for word in line.split()[neighbours]
    ]
    if len(arcs) != 2 * int(header[2]) or Counter(arcs) != Counter((v, u) for u, v in arcs):
        raise InputError(f"{file.name}: a METIS file lists each of its {int(header[2]):,} edges at both ends")
    return Graph(tuple(range(1, size + 1)), tuple((u, v) for u, v in arcs if u < v))
