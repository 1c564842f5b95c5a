"""What the graph readers share: the limits, the user's word on a table, and numbering by name."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypedDict

from clew.errors import InputError, warn
from clew.formats.amounts import quoted
from clew.formats.graph import Edge, Graph

MOST_VERTICES = 2_000_000
MOST_EDGES = 20_000_000

_PLAIN_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")


class TableKeywords(TypedDict, total=False):
    """How to read a table.

    Attributes:
        sheet: A workbook's sheet, by name or by number from 1.
        separator: What parts the cells of a text file.
        header: Whether the first row of an edge list, a map or an enrolment table names the columns.
        columns: The two ends of an edge, or the student and the exam: by header, number from 1 or letter.
    """

    sheet: str | int | None
    separator: str | None
    header: bool | None
    columns: Sequence[str | int] | None


@dataclass(frozen=True)
class Layout:
    """`TableKeywords`, and whether edges have a direction. `None` leaves the matter to the reader."""

    directed: bool | None = None
    sheet: str | int | None = None
    separator: str | None = None
    header: bool | None = None
    columns: Sequence[str | int] | None = None

    def __post_init__(self) -> None:
        if self.columns is not None and (isinstance(self.columns, str) or len(self.columns) != 2):
            raise InputError(f"columns must name two columns, not {self.columns!r}")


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


def as_labels(names: Iterable[str], file: str) -> tuple[Hashable, ...]:
    """Return distinct names as labels: integers if all are written plainly as such, and otherwise text."""
    texts = [str(name) for name in names]
    if all(map(_PLAIN_NUMBER.fullmatch, texts)):
        return tuple(map(int, texts))
    warn_of_lookalikes(texts, file)
    return tuple(texts)


def loosely(name: str) -> str:
    """Return a name without the differences that typing it twice may bring."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".,;")


def warn_of_lookalikes(names: Iterable[str], file: str) -> None:
    """Point out distinct names that are probably one, typed twice."""
    spellings: dict[str, str] = {}
    for name in names:
        if len(name) > 1 and (other := spellings.setdefault(loosely(name), name)) != name:
            warn(f"{file}: {quoted(other)} and {quoted(name)} are taken as different names")
            return


def named_graph(rows: Iterable[Sequence[str]], file: str, directed: bool = False) -> Graph:
    """Build a graph from rows that each hold a name, and then the names that it has an edge to."""
    index: dict[str, int] = {}
    edges: list[Edge] = []
    for first, *others in rows:
        vertex = index.setdefault(first, len(index))
        edges += [(vertex, index.setdefault(other, len(index))) for other in others]
    return Graph(as_labels(index, file), tuple(edges), directed)
