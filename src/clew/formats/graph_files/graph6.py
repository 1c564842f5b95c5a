"""graph6, and its kin sparse6 and digraph6: one graph a line, six bits a character, vertices numbered from 0."""

import re
from collections.abc import Iterator
from math import isqrt

from clew.errors import InputError
from clew.formats.amounts import quoted
from clew.formats.graph import Edge, Graph
from clew.formats.graph_files.common import MOST_EDGES, vertex_count

_SPARSE, _DIRECTED = ":", "&"
_HEADER = re.compile(r">>(?:graph|sparse|digraph)6<<")
_LINE = re.compile(r"([:&]?)(?:~~([?-~]{6})|~([?-~]{3})|([?-}]))([?-~]*)")
_SIX_BITS = {code: f"{code - ord('?'):06b}" for code in range(ord("?"), ord("~") + 1)}


def resembles(text: str) -> bool:
    """Say whether the first lines are in this format, by a test that a map drawn in letters all but never passes."""
    lines = [line.strip() for line in text.lstrip().split("\n", 3)[:3] if line.strip()]
    if _HEADER.match(lines[0]):
        return True
    try:
        for line in lines:
            _unpack(line, "")
    except InputError:
        return False
    return True


def read(text: str, name: str) -> Iterator[Graph]:
    """Yield the graph on each line."""
    lines = _HEADER.sub("", text).split("\n")
    if not any(map(str.strip, lines)):
        raise InputError(f"{name}: there is no graph in it")
    for number, line in enumerate(map(str.strip, lines), 1):
        if line:
            kind, size, bits = _unpack(line, f"{name}, line {number}")
            yield Graph(tuple(range(size)), tuple(_edges(kind, size, bits)), kind == _DIRECTED)


def _unpack(line: str, where: str) -> tuple[str, int, str]:
    if not (match := _LINE.fullmatch(line)):
        raise InputError(f"{where}: {quoted(line)} is not graph6, which has only the characters from ? to ~")
    kind, body = match[1], match[5]
    size = vertex_count(str(int((match[2] or match[3] or match[4]).translate(_SIX_BITS), 2)), where)
    if kind == _SPARSE:
        return kind, size, body.translate(_SIX_BITS)
    cells = size * size if kind == _DIRECTED else size * (size - 1) // 2
    if len(body) != (needed := -(-cells // 6)):
        raise InputError(f"{where}: {size:,} vertices need {needed:,} characters of graph6, not {len(body):,}")
    bits = body.translate(_SIX_BITS)
    if "1" in bits[cells:]:
        raise InputError(f"{where}: the last character is not that of a graph of {size:,} vertices")
    if bits.count("1") > MOST_EDGES:
        raise InputError(f"{where}: there are more edges than the limit of {MOST_EDGES:,}")
    return kind, size, bits


def _edges(kind: str, size: int, bits: str) -> Iterator[Edge]:
    if kind == _SPARSE:
        yield from _sparse_edges(size, bits)
        return
    for cell in (one.start() for one in re.finditer("1", bits)):
        if kind == _DIRECTED:
            yield divmod(cell, size)
        else:
            # The upper triangle is written column by column.
            column = (1 + isqrt(1 + 8 * cell)) // 2
            yield cell - column * (column - 1) // 2, column


def _sparse_edges(size: int, bits: str) -> Iterator[Edge]:
    """Each group of bits may step to the next vertex, then jumps ahead to a vertex or joins an earlier one."""
    width, current = max(1, (size - 1).bit_length()), 0
    for start in range(0, len(bits) - width, width + 1):
        current += bits[start] == "1"
        other = int(bits[start + 1 : start + 1 + width], 2)
        if max(current, other) >= size:
            return
        if other > current:
            current = other
        else:
            yield other, current
