"""Looking at states of any type."""

import sys
from collections import defaultdict, deque
from dataclasses import fields
from enum import Enum
from typing import Any

from clew.compiler.runtime.table import compares_fields

_ATOMS = (int, float, str, bytes, Enum, type(None))
_PLAIN = frozenset({int, bool, float, str, type(None), frozenset})
DEPTH_LOOKED_AT = 4
MOST_CHARACTERS = 200


def is_immutable(state: Any) -> bool:
    """Say whether a state is surely beyond change. A deeply nested one is taken on trust."""
    level = [state]
    for _ in range(DEPTH_LOOKED_AT):
        if not all(isinstance(part, (*_ATOMS, tuple, frozenset)) for part in level):
            return False
        level = [item for part in level if isinstance(part, tuple | frozenset) for item in part]
    return True


def is_hashable(state: Any) -> bool:
    try:
        hash(state)
    except TypeError:
        return False
    return True


def frozen(state: Any) -> Any:
    """Return what is equal just where the state is, with nothing left in it of lists, sets, dicts or dataclasses."""
    kind: Any = type(state)
    if kind is list or kind is deque or (isinstance(state, tuple) and kind.__eq__ is tuple.__eq__):
        items = tuple(state)
        items = items if _PLAIN.issuperset(map(type, items)) else tuple(map(frozen, items))
        return items if isinstance(state, tuple) else (_Frozen, kind, items)
    if kind in (set, bytearray):
        return frozenset(state) if kind is set else bytes(state)
    if kind in (dict, defaultdict):
        return _Frozen, dict, frozenset(zip(state, map(frozen, state.values()), strict=True))
    if kind not in _PLAIN and compares_fields(kind):
        return _Frozen, kind, frozen(tuple(getattr(state, each.name) for each in fields(state) if each.compare))
    return state


class _Frozen:
    """Tells a frozen copy from any tuple of the user's."""


def deep_contents(state: Any, depth: int = DEPTH_LOOKED_AT) -> Any:
    """Copy what a state holds now, to compare with what it holds later. Private attributes may be caches."""
    if isinstance(state, _ATOMS):
        return state
    if depth == 0:
        return None
    if isinstance(state, dict):
        return [(key, deep_contents(item, depth - 1)) for key, item in state.items()]
    if isinstance(state, tuple | list):
        return [deep_contents(item, depth - 1) for item in state]
    if isinstance(state, set | frozenset):
        return frozenset(state)
    if isinstance(state, bytearray) or hasattr(state, "tobytes"):
        return bytes(state) if isinstance(state, bytearray) else state.tobytes()
    kind = type(state)
    names = [*getattr(state, "__dict__", ()), *getattr(kind, "__slots__", ())]
    # A name that the class also has as a descriptor without `__set__` is a cached property.
    own = [name for name in names if not name.startswith("_") and not hasattr(getattr(kind, name, None), "attrname")]
    return [deep_contents(getattr(state, name, None), depth - 1) for name in own]


def bytes_of(state: Any, depth: int = DEPTH_LOOKED_AT) -> int:
    """Guess the memory that a state takes. Small integers are shared."""
    parts = state if isinstance(state, tuple | frozenset) else getattr(state, "__dict__", {}).values()
    own = 0 if type(state) is int and state in range(257) else sys.getsizeof(state)
    return own + sum(bytes_of(part, depth - 1) for part in parts if depth)


def show(value: Any) -> str:
    """Write a state or a move for a message."""
    text = repr(value)
    return text if len(text) <= MOST_CHARACTERS else text[: MOST_CHARACTERS - 3] + "..."
