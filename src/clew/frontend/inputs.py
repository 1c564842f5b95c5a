"""What people type into the playground's forms, as the plain data that problems take."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from clew.brief import shortened
from clew.errors import InputError, whole_number
from clew.formats.graph import Graph
from clew.formats.graph_files import parse_graph
from clew.formats.squares import Square, named_square

MOST_ITEMS, MOST_VERTICES, MOST_EDGES, LONGEST_WORD, LONGEST_TEXT = 24, 60, 300, 24, 8000

Inputs = dict[str, Any]


@dataclass(frozen=True)
class Field:
    """One control of a form. In requests and addresses, every value is text.

    Attributes:
        kind: "number", "flag", "word", "text", or "rows" for rows of characters joined by "/".
        watching_only: Whether a game does without it.
    """

    name: str
    label: str
    kind: str
    default: str = ""
    least: int = 0
    most: int = 0
    watching_only: bool = False
    example: str = ""


def checked(fields: Sequence[Field], given: object, ignored: Collection[str] = ()) -> Inputs:
    """Return the value of each field: a number, a flag or text. An `ignored` field counts as empty."""
    if not isinstance(given, dict) or not all(isinstance(value, str) for value in given.values()):
        raise InputError("the inputs must be text, by name")
    for name in given.keys() - {field.name for field in fields}:
        raise InputError(f"there is no input called {shortened(name, LONGEST_WORD)!r}")
    texts = {**given, **dict.fromkeys(ignored, "")}
    return {field.name: _value(field, texts.get(field.name, field.default)) for field in fields}


def words(text: str, name: str, most: int = MOST_ITEMS) -> list[str]:
    """Split at spaces, and at a comma or semicolon unless it stands between two digits, where it may be decimal.

    >>> words("a,b 1, 2", "items")
    ['a', 'b', '1', '2']
    """
    found = [word for word in re.split(r"[\s;]+|(?<!\d),|,(?!\d)", text) if word]
    if len(found) > most:
        raise InputError(f"the playground takes at most {most} {name}, not {len(found)}")
    return found


def numbers(text: str, name: str) -> list[str]:
    """Return a list's numbers as they were typed. A problem reads them as it reads those of a file."""
    found = words(text, name)
    for word in found:
        if "," in word:
            raise InputError(f"{shortened(word, LONGEST_WORD)} is unclear: part {name} by spaces, and write 1.5 for 1½")
    return found


def square(name: str, rows: int, cols: int) -> Square:
    found = named_square(name, rows)
    if found is None or not (0 <= found[0] < rows and found[1] < cols):
        raise InputError(f"{shortened(name, LONGEST_WORD)!r} is not a square of this board")
    return found


def small(graph: Graph) -> Graph:
    """Refuse a graph that is too large to watch."""
    if graph.size > MOST_VERTICES or len(graph.edges) > MOST_EDGES:
        raise InputError(f"the playground takes at most {MOST_VERTICES} vertices and {MOST_EDGES} edges")
    return graph


def typed_edges(text: str, directed: bool | None = None) -> Graph:
    """Read a graph from one line. Bare names in a row are refused: a file's reader could take them for a table."""
    if re.fullmatch(r"\w+(?: +\w+){2,}", text):
        raise InputError("Edges: join the ends of each edge, as in a-b b-c")
    return small(parse_graph(text, "Edges", directed=directed))


def _value(field: Field, text: str) -> Any:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{field.label} may have at most {LONGEST_TEXT:,} characters")
    if field.kind == "rows":  # Here a space may be a cell.
        rows = text.replace("\n", "/").strip("/").split("/")
        # One line may hold a whole square, as Rush Hour boards are usually written.
        widths = [len(re.sub(r"(?<=\S)[\s,;]|\s+$", "", row)) for row in rows]
        is_square = len(rows) == 1 and widths[0] in (side * side for side in range(field.most + 1))
        if max(len(rows), *widths) > field.most and not is_square:
            raise InputError(f"{field.label} may have at most {field.most} rows and columns")
        return "\n".join(rows)
    text = text.strip()
    if field.kind == "flag":
        return text not in ("", "0", "false")
    if field.kind == "number":
        given = int(text) if re.fullmatch("-?[0-9]{1,9}", text) else shortened(text, LONGEST_WORD)
        return whole_number(field.label, given, field.least, field.most)
    return text
