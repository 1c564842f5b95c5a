"""Typed edges: `a-b`, `a -> b`, chains such as `a-b-c`, pairs such as `a,b`, and costs as in `a-b:5` or `a-b 5`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from clew.errors import InputError
from clew.formats.amounts import quoted
from clew.formats.tables import Row, Table, Text

_LINK = r"(?:<->|(?:--?|=)?>|--|[-–—−→↔])"
_ONE_WAY = (">", "->", "-->", "=>", "→")
_NAME = r"[^-–—−→↔<>()\[\]\s,;:=]+"
_COST = rf"-?\d+(?:[.,]\d+)?(?![\w.]|\s*{_LINK})"
_ENTRY = re.compile(
    rf"({_NAME}(?:\s*{_LINK}\s*{_NAME})*)(?:(?:\s*[:=(]\s*|\s+|(?<=\D),\s*)({_COST})\)?)?(\s*[,;]+\s*|\s+|$)"
)
_PAIR = re.compile(rf"[\[(]*({_NAME}) ?, ?({_NAME})(?: ?[,:] ?(\d+(?:\.\d+)?))?(?:[\])]+[,;]? *|; *| +|$)")
# With spaces around the only link of a line, names may hold spaces and hyphens.
_SPACED = re.compile(rf"([^,;:]+?)\s+({_LINK})\s+([^,;:]+?)(?:(?:\s*[:=,]\s*|\s+)({_COST}))?;?")


def resembles(file: Text, typed: bool) -> bool:
    """In a file, a hyphen may be part of a name, so there each line must be one edge or have a plainer link."""
    if typed:
        has_pairs = re.fullmatch(r"[^\n:]*,[^\n]*", file.text.strip())
        return bool(has_pairs or re.search(rf"[^\s,;] *{_LINK}", file.text))
    lines = [line.strip() for line in file.text.split("\n", 200)[:200] if line.strip()]
    lone = re.compile(rf"{_NAME}\s*{_LINK}\s*{_NAME}(?:(?:\s*:\s*|\s+){_COST})?;?")
    return bool(lines) and all(lone.fullmatch(line) or _SPACED.fullmatch(line) or "->" in line for line in lines)


def as_table(file: Text) -> Table:
    """Return a row for each edge and each lone vertex. If any edge is an arrow, the others lead both ways."""
    found = [
        (Row(number, tuple(filter(None, cells))), link)
        for number, line in enumerate(file.text.split("\n"), 1)
        for cells, link in _entries(line.strip(), f"{file.name}, line {number}")
    ]
    edges = [row for row, link in found if link]
    if (bare := [row for row in edges if len(row.cells) == 2]) and len(bare) < len(edges):
        raise InputError(f"{file.name}, line {bare[0].line}: {'-'.join(bare[0].cells)} has no cost, as others have")
    rows, directed = [row for row, _ in found], file.layout.directed
    if directed is not False and any(link in _ONE_WAY for _, link in found):
        back = (row for row, link in found if link and link not in _ONE_WAY and not directed)
        rows, directed = rows + [Row(line, (cells[1], cells[0], *cells[2:])) for line, cells in back], True
    layout = replace(file.layout, directed=directed, header=False, separator="none")
    return Table(file.name, rows, ";", layout, file.encoding)


def _entries(line: str, where: str) -> Iterator[tuple[tuple[str, ...], str]]:
    if (spaced := _SPACED.fullmatch(line)) and not re.search(rf"\s{_LINK}\s", spaced[3]):
        yield (spaced[1], spaced[3], spaced[4]), spaced[2]
        return
    if line and not _PAIR.sub("", line):
        yield from ((pair, "-") for pair in _PAIR.findall(line))
        return
    at, gap, vertices = 0, ",", 0
    while at < len(line):
        match = _ENTRY.match(line, at)
        parts = re.split(rf"\s*({_LINK})\s*", match[1]) if match else []
        # A word that only a space parts from its neighbour may be half of a name, or the end of an edge.
        if not match or (len(parts) == 1 and (match[2] or gap.isspace() or match[3].isspace())):
            raise InputError(f"{where}: expected an edge such as a-b or a-b:5, not {quoted(line[at:])}")
        numbers = [name.replace(".", "").isdigit() for name in parts[::2]]
        if numbers == [False, False, True] and parts[3] == "-" and not match[2]:
            raise InputError(f"{where}: in {quoted(match[1])}, put a colon before a cost, or write two edges")
        if len(parts) == 1:
            vertices += 1
            yield (parts[0],), ""
        for (first, second), link in zip(pairwise(parts[::2]), parts[1::2], strict=True):
            yield (first, second, match[2]), link
        at, gap = match.end(), match[3]
    if vertices > 1 and not re.search(_LINK, line):
        raise InputError(f"{where}: write {quoted(line)} as edges such as a-b, or as a vertex on each line")
