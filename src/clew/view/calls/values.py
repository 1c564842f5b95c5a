"""Values as text, at a cost that does not grow with their size. `reprlib` sorts a whole dict or set to show a part."""

import dataclasses
from collections import deque
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

from clew.brief import brief, shortened
from clew.view.text import printable

LONGEST_VALUE = 300
_DEEPEST = 6
_BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    dict: ("{", "}"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
    deque: ("deque([", "])"),
}


def glimpse(value: Any) -> str:
    """Return the start of `repr(value)`. An object that has no `repr` of its own shows its fields.

    >>> glimpse({"b": [(1,), set()], "a": None})
    "{'b': [(1,), set()], 'a': None}"
    """
    text = ""
    try:
        for piece in _pieces(value, ()):
            text += piece
            if len(text) > LONGEST_VALUE:
                break
    except Exception:  # As when `__init__` has yet to set what `__repr__` reads.
        text = f"<{type(value).__name__}>"
    return printable(shortened(text, LONGEST_VALUE))


def _pieces(value: Any, within: tuple[int, ...]) -> Iterator[str]:
    kind, inside = type(value), (*within, id(value))
    if kind is int:
        yield brief(value)
    elif kind in (str, bytes, bytearray):
        yield repr(value[:LONGEST_VALUE])
    elif id(value) in within or len(within) > _DEEPEST:
        yield "..."
    elif (base := _container(kind)) and value:
        opening, closing = _BRACKETS[base]
        yield opening
        if base is dict:
            yield from _joined((_entry(key, item, inside) for key, item in value.items()))
        elif len(value) < LONGEST_VALUE and all(type(item) is int and item.bit_length() < 100 for item in value):
            yield ", ".join(map(str, value))  # Most of any board, and five times as quick this way.
        else:
            yield from _joined(_pieces(item, inside) for item in value)
        yield "," * (base is tuple and len(value) == 1) + closing
    elif kind is FunctionType:
        yield value.__name__
    elif (names := _fields(value)) is not None:
        yield f"{kind.__name__}("
        yield from _joined(_field(name, getattr(value, name), inside) for name in names if hasattr(value, name))
        yield ")"
    else:
        yield repr(value)


def _container(kind: type) -> type | None:
    """Return the built-in container that a type is shown as. A `defaultdict` or a `Counter` is shown as a dict."""
    if kind.__module__ == "collections" and issubclass(kind, dict):
        return dict
    return kind if kind in _BRACKETS else None


def _fields(value: Any) -> Iterable[str] | None:
    """Name the fields that stand for an object, unless it has a `repr` that somebody wrote."""
    method: object = type(value).__repr__
    if dataclasses.is_dataclass(type(value)) and hasattr(method, "__wrapped__"):
        return [field.name for field in dataclasses.fields(value) if field.repr]
    return getattr(value, "__dict__", getattr(value, "__slots__", ())) if method is object.__repr__ else None


def _entry(key: Any, item: Any, within: tuple[int, ...]) -> Iterator[str]:
    yield from _pieces(key, within)
    yield ": "
    yield from _pieces(item, within)


def _field(name: str, item: Any, within: tuple[int, ...]) -> Iterator[str]:
    yield f"{name}="
    yield from _pieces(item, within)


def _joined(items: Iterator[Iterator[str]]) -> Iterator[str]:
    for index, item in enumerate(items):
        yield ", " * bool(index)
        yield from item
