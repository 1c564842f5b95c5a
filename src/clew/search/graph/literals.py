"""States that cannot be packed, as plain data for a snapshot.

Numbers, text and `None` stand for themselves, and a list for a tuple. Anything else is {"class": name, "items": ...}:
bytes, a frozenset, a NumPy number, a NamedTuple, a dataclass or a member of an Enum. Reading imports nothing, and runs
no user's constructor.
"""

import dataclasses
import sys
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import cached_property, reduce
from typing import Any

from clew.errors import InputError
from clew.search.graph.space import Space
from clew.search.graph.values import show

# Classes that are not at the top of a module are looked for in this many of the first states.
STATES_SEARCHED = 100


def encode(value: Any) -> Any:
    """Return a state as plain data."""
    kind = type(value)
    if kind is str or kind is int or value is None or kind in (bool, float):
        return value
    if kind.__module__ == "numpy" and hasattr(value, "item") and not _is_numpy_number(kind):
        return encode(value.item())
    if (parts := _parts(value)) is None:
        raise InputError(
            f"a checkpoint cannot hold a state with {show(value)} in it: "
            "make states of numbers, text, tuples, frozensets, dataclasses and enums"
        )
    items = [encode(part) for part in parts]
    return items if kind is tuple else {"class": name_of(kind), "items": items}


def name_of(kind: type) -> str:
    """Return the name by which a snapshot knows a class."""
    return f"{kind.__module__}:{kind.__qualname__}"


class Classes:
    """The classes that a problem's states are made of."""

    def __init__(self, space: Space) -> None:
        self._space = space

    def named(self, name: str) -> Any:
        """Undo `name_of`."""
        module, _, path = name.partition(":")
        kind = self._met.get(path) or reduce(_member, path.split("."), sys.modules.get(module))
        if not isinstance(kind, type):
            raise InputError(f"the checkpoint holds states of the class {path}, which {self._space.name} does not use")
        return kind

    def decode(self, data: Any) -> Any:
        """Undo `encode`."""
        if isinstance(data, list | tuple):
            return tuple(map(self.decode, data))
        if not isinstance(data, Mapping):
            return data
        kind, items = self.named(data["class"]), self.decode(data["items"])
        if kind in (bytes, frozenset):
            return kind(items)
        if issubclass(kind, Enum) or _is_numpy_number(kind):
            return kind(items[0])
        if issubclass(kind, tuple):
            return tuple.__new__(kind, items)
        state = object.__new__(kind)
        for field, item in zip(dataclasses.fields(kind), items, strict=True):
            object.__setattr__(state, field.name, item)
        return state

    @cached_property
    def _met(self) -> dict[str, type]:
        with self._space.history.aside():
            values = self._space.first_states(STATES_SEARCHED)
        for value in values:
            values += _parts(value) or ()
        return {type(value).__qualname__: type(value) for value in values}


def _member(owner: Any, name: str) -> Any:
    return getattr(owner, "__dict__", {}).get(name)


def _is_numpy_number(kind: type) -> bool:
    return kind.__module__ == "numpy" and issubclass(kind, sys.modules["numpy"].number)


def _parts(value: Any) -> Iterable[Any] | None:
    if isinstance(value, Enum):
        return [value.value]
    if _is_numpy_number(type(value)):
        return [value.item()]
    if type(value) in (bytes, frozenset) or isinstance(value, tuple):
        return list(value)
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    return None
