"""What the graph readers share: the limits, numbering by name, and the question about a file cut short."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain

from clew.errors import InputError
from clew.formats.amounts import quoted
from clew.formats.graph import Edge, Graph
from clew.formats.questions import Answer, Question
from clew.formats.tables import Table, Text, loosely

MOST_VERTICES = 2_000_000
MOST_EDGES = 20_000_000

_PLAIN_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")


def vertex_count(text: str, where: str) -> int:
    """Read the number of vertices that a header claims, and refuse too many before anything is built."""
    if not re.fullmatch("[0-9]+", text):
        raise InputError(f"{where}: the number of vertices must be a whole number, not {quoted(text)}")
    if len(text) > 30 or int(text) > MOST_VERTICES:
        claimed = f"{int(text):,}" if len(text) <= 30 else quoted(text)
        raise InputError(f"{where}: {claimed} vertices are more than the limit of {MOST_VERTICES:,}")
    return int(text)


def numbered_vertex(text: str, size: int, name: str, line: int) -> int:
    """Read a vertex in a format that numbers them from 1."""
    if text.isascii() and text.isdigit() and len(text) < 30 and 1 <= (number := int(text)) <= size:
        return number - 1
    raise InputError(f"{name}, line {line}: {quoted(text)} is no vertex; they are numbered from 1 to {size:,}")


def ask_if_cut_short(file: Text, sign: str) -> None:
    if not file.layout.as_is:
        raise Question(f"{file.name}: {sign}, so the file may be cut short", Answer("it is whole", as_is=True))


def as_labels(names: Iterable[str]) -> tuple[Hashable, ...]:
    """Return distinct names as labels: integers if all are written plainly as such, and otherwise text."""
    texts = list(map(str, names))
    return tuple(map(int, texts)) if all(map(_PLAIN_NUMBER.fullmatch, texts)) else tuple(texts)


def numbered(names: Iterable[str], file: Table | Text) -> tuple[dict[str, int], tuple[Hashable, ...]]:
    """Give each spelling a number, and each number a label. Ask about names that may be one, typed twice."""
    index: dict[str, int] = {}
    labels: list[str] = []
    alike: dict[str, int] = {}
    for name in dict.fromkeys(names):
        # An accent may be stored with its letter or after it, and names that differ only so are one.
        exact = name if name.isascii() else unicodedata.normalize("NFKC", name)
        key = exact if file.layout.ignore_case is False or name.isdigit() else loosely(name)
        index[name] = number = alike.setdefault(key, len(labels))
        if number == len(labels):
            labels.append(name if name.isascii() else unicodedata.normalize("NFC", name))
        elif unicodedata.normalize("NFKC", labels[number]) == exact:
            labels[number] = exact
        elif file.layout.ignore_case is None:
            one, two = Answer("they are one", ignore_case=True), Answer("they are two", ignore_case=False)
            raise Question(f"{file.name}: {quoted(labels[number])} and {quoted(name)} may be one name", one, two)
    return index, as_labels(labels)


def named_graph(rows: Sequence[Sequence[str]], file: Table | Text) -> Graph:
    """Build a graph from rows that each hold a name, and then the names that it has an edge to."""
    index, labels = numbered(chain.from_iterable(rows), file)
    edges: list[Edge] = [(index[row[0]], index[other]) for row in rows for other in row[1:]]
    return Graph(labels, tuple(edges), bool(file.layout.directed))
