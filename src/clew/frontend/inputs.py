"""What people type into the playground's forms, as the plain data that problems take."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from clew.errors import InputError, whole_number
from clew.formats.graph import Graph
from clew.formats.squares import Square, named_square
from clew.search.trace.record import shortened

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


def checked(fields: Sequence[Field], given: object) -> Inputs:
    """Return the value of each field: a number, a flag or text."""
    if not isinstance(given, dict) or not all(isinstance(value, str) for value in given.values()):
        raise InputError("the inputs must be text, by name")
    for name in given.keys() - {field.name for field in fields}:
        raise InputError(f"there is no input called {shortened(name, LONGEST_WORD)!r}")
    return {field.name: _value(field, given.get(field.name, field.default).strip()) for field in fields}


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
    """Return plain numbers, as text so that they stay exact."""
    found = words(text, name)
    for word in found:
        if "," in word:
            raise InputError(f"{shortened(word, LONGEST_WORD)} is unclear: part {name} by spaces, and write 1.5 for 1½")
    return [number(word, f"each of the {name}") for word in found]


def number(text: str, name: str) -> str:
    if not re.fullmatch(r"-?(\d{1,12}(\.\d{1,6})?|\.\d{1,6})", text, re.ASCII):
        raise InputError(f"{name} must be a number such as 12 or 3.50, not {shortened(text, LONGEST_WORD)!r}")
    return text


def square(name: str, rows: int, cols: int) -> Square:
    found = named_square(name, rows)
    if found is None or not (0 <= found[0] < rows and found[1] < cols):
        raise InputError(f"{shortened(name, LONGEST_WORD)!r} is not a square of this board")
    return found


def graph(text: str, *, directed: bool = False, costs: bool = False) -> Graph:
    """Read edges such as `a-b`, chains such as `a-b-c`, lone vertices, and with `costs`, edges such as `a-b:5`.

    >>> drawn = graph("2-1-3, 4")
    >>> drawn.labels, drawn.edges
    ((1, 2, 3, 4), ((1, 0), (0, 2)))
    """
    names: dict[str, None] = {}
    edges: list[tuple[str, str, str]] = []
    for entry in re.sub(r"\s*([-:])\s*", r"\1", re.sub(r"[\s,;]+", " ", text)).split():
        chain, colon, cost = entry.partition(":")
        stops = chain.split("-")
        if not all(0 < len(stop) <= LONGEST_WORD for stop in stops) or (colon and not (costs and stops[1:])):
            raise InputError(f"{shortened(entry, 40)!r} is not an edge such as a-b{':5' * costs}")
        names.update(dict.fromkeys(stops))
        edges += ((u, v, number(cost, f"the cost of {chain}") if colon else "1") for u, v in pairwise(stops))
    if len(names) > MOST_VERTICES or len(edges) > MOST_EDGES:
        raise InputError(f"the playground takes at most {MOST_VERTICES} vertices and {MOST_EDGES} edges")
    numbered = not costs and all(re.fullmatch("0|[1-9][0-9]*", name) for name in names)
    labels: list[Any] = sorted(map(int, names)) if numbered else list(names)
    index = {str(label): vertex for vertex, label in enumerate(labels)}
    pairs = tuple((index[u], index[v]) for u, v, _ in edges)
    return Graph(tuple(labels), pairs, directed, tuple(cost for *_, cost in edges) if costs else None)


def _value(field: Field, text: str) -> Any:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{field.label} may have at most {LONGEST_TEXT:,} characters")
    if field.kind == "flag":
        return text not in ("", "0", "false")
    if field.kind == "number":
        given = int(text) if re.fullmatch("-?[0-9]{1,9}", text) else shortened(text, LONGEST_WORD)
        return whole_number(field.label, given, field.least, field.most)
    if field.kind == "rows":
        rows = text.replace("\n", "/").split("/")
        # One line may hold a whole square, as Rush Hour boards are usually written.
        is_square = len(rows) == 1 and len(text) in (side * side for side in range(field.most + 1))
        if max(len(rows), *map(len, rows)) > field.most and not is_square:
            raise InputError(f"{field.label} may have at most {field.most} rows and columns")
        return "/".join(rows)
    return text
