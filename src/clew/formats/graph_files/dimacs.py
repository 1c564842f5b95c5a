"""DIMACS graphs: a line `p edge VERTICES EDGES`, then a line `e U V` for each edge; and their binary form."""

import re

from clew.errors import InputError, warn
from clew.formats.amounts import quoted
from clew.formats.graph import Edge, Graph
from clew.formats.graph_files.common import MOST_EDGES, ask_if_cut_short, numbered_vertex, vertex_count
from clew.formats.tables import Layout, Text
from clew.formats.text import some

# Only comments may precede the header, or else the row `p 1 2` of an edge list would pass for one.
SIGN = re.compile(
    r"""\A (?:[ \t]*+ (?:[c\#%].*+)? \n)*+ [ \t]*
    (?: p [ \t]+ [a-z]+ [ \t]+ [0-9]+ [ \t]+ [0-9]
      | p [ \t]+ [0-9]+ [ \t]+ [0-9]+ \s+ [ce] \s    # A header with no word for the format
      | (?:e [ \t]+ [0-9]+ [ \t]+ [0-9]+ \s+){2}     # A file that has lost its header
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_BINARY_START = re.compile(rb"([0-9]{1,9})\n(?=c\s|p )")
_BINARY_HEADER = re.compile(rb"^p +[a-z]+ +[0-9]+ +[0-9]+", re.MULTILINE)


def read(file: Text) -> Graph:
    """Read the text form. Lines `a U V` are arcs, and make the graph directed."""
    name, size, claimed = file.name, None, 0
    edges: list[Edge] = []
    kinds: dict[str, int] = {}
    for number, line in enumerate(file.text.split("\n"), 1):
        fields = line.split()
        kind = fields[0].lower() if fields else "c"
        if kind.isdigit():
            kind, fields = "e", ["e", *fields]
        if kind[0] in "c#%":
            continue
        kinds.setdefault(kind, number)
        if kind == "p" and size is None:
            size, claimed = _header(fields, f"{name}, line {number}")
        elif size is not None and kind in ("e", "a") and len(fields) in (3, 4):
            edges.append(
                (numbered_vertex(fields[1], size, name, number), numbered_vertex(fields[2], size, name, number))
            )
        # Lines `d`, `v` and `x` say how the graph was generated.
        elif size is None or kind not in ("n", "d", "v", "x"):
            expected = "the header `p edge VERTICES EDGES`" if size is None else "an edge `e U V`"
            raise InputError(f"{name}, line {number}: expected {expected}, not {quoted(line.strip())}")
    if size is None:
        raise InputError(f"{name}: the header `p edge VERTICES EDGES` is missing")
    if "a" in kinds and "e" in kinds:
        raise InputError(f"{name}, line {max(kinds['a'], kinds['e'])}: edges `e` and arcs `a` cannot be mixed")
    if "n" in kinds:
        warn(f"{name}, line {kinds['n']}: the weights of vertices are left out")
    return _graph(size, claimed, edges, file, file.layout.directed or "a" in kinds)


def is_binary(data: bytes) -> bool:
    """Say whether `data` begins with the length of a preamble that holds a header."""
    start = _BINARY_START.match(data)
    return bool(start and _BINARY_HEADER.search(data[start.end() : start.end() + int(start[1])]))


def read_binary(data: bytes, name: str, layout: Layout) -> Graph:
    """Read the preamble, and then the lower triangle of the matrix, each row padded to whole bytes."""
    length, _, rest = data.partition(b"\n")
    preamble, matrix = rest[: int(length)], rest[int(length) :]
    size, claimed = _header(_BINARY_HEADER.findall(preamble)[0].decode().split(), name)
    full, extra = divmod(size, 8)
    if len(matrix) != (needed := (4 * full + extra) * (full + 1)):
        raise InputError(f"{name}: {size:,} vertices need {needed:,} bytes of matrix, but there are {len(matrix):,}")
    if int.from_bytes(matrix).bit_count() > MOST_EDGES:
        raise InputError(f"{name}: there are more edges than the limit of {MOST_EDGES:,}")
    edges: list[Edge] = []
    start = 0
    for vertex in range(size):
        width = vertex // 8 + 1
        bits = f"{int.from_bytes(matrix[start : start + width]):0{8 * width}b}"[: vertex + 1]
        edges += [(vertex, one.start()) for one in re.finditer("1", bits)]
        start += width
    return _graph(size, claimed, edges, Text(name, "", layout), False)


def _header(fields: list[str], where: str) -> tuple[int, int]:
    if len(fields) == 4 and fields[1].lower() in ("cnf", "wcnf"):
        raise InputError(f"{where}: this is a formula, not a graph")
    if len(fields) not in (3, 4) or not re.fullmatch("[0-9]{1,30}", fields[-1]):
        raise InputError(f"{where}: expected the header `p edge VERTICES EDGES`, not {quoted(' '.join(fields))}")
    return vertex_count(fields[-2], where), int(fields[-1])


def _graph(size: int, claimed: int, edges: list[Edge], file: Text, directed: bool) -> Graph:
    # Published files list each edge once or twice, and their headers count it once or twice.
    if claimed != len(edges):
        distinct = len({(min(edge), max(edge)) for edge in edges})
        mismatch = f"the header promises {claimed:,} edges, but there are {len(edges):,}"
        if claimed > len(edges) and claimed != 2 * distinct:
            ask_if_cut_short(file, mismatch)
        elif claimed not in (distinct, 2 * distinct):
            warn(f"{file.name}: {mismatch}")
    if loops := sorted({u + 1 for u, v in edges if u == v}):
        warn(f"{file.name}: dropped the {'loops at vertices' if loops[1:] else 'loop at vertex'} {some(loops)}")
        edges = [(u, v) for u, v in edges if u != v]
    return Graph(tuple(range(1, size + 1)), tuple(edges), directed)
