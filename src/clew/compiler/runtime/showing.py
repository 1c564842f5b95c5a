"""`repr` of the values that only a script writes out. In a search such text names a move, and is never read."""

import dataclasses
from collections import Counter, defaultdict, deque
from typing import Any

from clew.compiler.runtime.primitives import evaluated, indexes, is_constant
from clew.compiler.runtime.table import by_family, is_library, literal

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_KNOWN = 0x3100


@by_family
def shown(value: Any) -> Any:
    """Return `None` if the text is not known."""
    cls = type(value)
    if evaluated(is_users, cls, "__repr__"):
        return value.__repr__()
    if cls is str:
        return _quoted(value)
    if cls is dict:
        return _entries(value.items())
    if cls is set:
        return "{" + _listed(value) + "}" if value else "set()"
    if cls is frozenset:
        return "frozenset({" + _listed(value) + "})" if value else "frozenset()"
    if cls is deque:
        return "deque([" + _listed(value) + ("])" if value.maxlen is None else f"], maxlen={value.maxlen})")
    if cls is Counter:
        return "Counter(" + _entries(value.most_common()) + ")" if value else "Counter()"
    if cls is defaultdict:
        factory = shown(value.default_factory) if value.default_factory is not None else "None"
        return None if factory is None else f"defaultdict({factory}, {_entries(value.items())})"
    if cls is range:
        return f"range({value.start}, {value.stop}" + (")" if value.step == 1 else f", {value.step})")
    if cls is type and is_constant(value):
        return evaluated(repr, value)
    names = evaluated(_shown_fields, cls)
    if names is None:
        return None
    text = ""
    for place in indexes(evaluated(_count_shown, cls)):
        text += (", " if place else "") + _field(value, evaluated(_shown_field, cls, place))
    return evaluated(_name_of, cls) + "(" + text + ")"


def is_users(cls: Any, name: str) -> bool:
    """Say whether the user has written a method, where Python might have."""
    method = getattr(cls, name)
    return hasattr(method, "__code__") and not is_library(method) and not _is_made(method)


def _is_made(method: Any) -> bool:
    return "__create_fn__" in getattr(method, "__wrapped__", method).__code__.co_qualname


def _shown_fields(cls: Any) -> Any:
    """Return the names that the `repr` of a named tuple or a dataclass gives, joined by spaces."""
    owner: Any = next(base for base in cls.__mro__ if "__repr__" in vars(base))
    if "_fields" in vars(owner):
        return " ".join(owner._fields)
    if "__dataclass_fields__" in vars(owner):
        return " ".join(each.name for each in dataclasses.fields(owner) if each.repr)
    return None


def _count_shown(cls: Any) -> int:
    return len(_shown_fields(cls).split())


def _shown_field(cls: Any, place: int) -> Any:
    return _shown_fields(cls).split()[place]


def _name_of(cls: Any) -> Any:
    return cls.__name__ if issubclass(cls, tuple) else cls.__qualname__


@literal
def _field(holder: Any, name: str) -> Any:
    return name + "=" + repr(getattr(holder, name))


def _listed(items: Any) -> Any:
    return ", ".join([repr(each) for each in items])


def _entries(pairs: Any) -> Any:
    return "{" + ", ".join([repr(key) + ": " + repr(value) for key, value in pairs]) + "}"


def _quoted(text: Any) -> Any:
    quote = '"' if "'" in text and '"' not in text else "'"
    pieces = ["\\'" if each == quote else _ESCAPES.get(each, each) for each in text]
    return quote + "".join(pieces) + quote if all(map(_is_printable, "".join(pieces))) else None


def _is_printable(char: Any) -> bool:
    """It may be false of one that is. The table ends after the common scripts and symbols."""
    code = ord(char)
    if code < _KNOWN:
        return bool(evaluated(_printables)[code])
    return 0x4E00 <= code <= 0x9FA5 or 0x1F300 <= code <= 0x1F64F


def _printables() -> bytes:
    return bytes(chr(code).isprintable() for code in range(_KNOWN))
