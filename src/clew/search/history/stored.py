"""Values as plain data for a checkpoint, which holds no pickle. Reading them back runs no code.

`None`, booleans, integers, floats and text stand for themselves. All else is a list that starts with its kind:

    ["old", n]                    the nth object that the methods reached at the start
    ["Decimal", text]             also "Fraction" and "complex"; "bytes" are in hexadecimal
    ["tuple", *items]             also "list", "set" and "frozenset"; for "dict", keys and values alternate
    ["record", class, *items]     a named tuple
    ["object", class, *fields]    names and values alternate
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from clew.search.history.digest import Digester
from clew.search.history.holders import Fields, Pickled, contents, refill
from clew.search.history.snapshot import DataSnapshot

_SCALARS: dict[str, Callable[[str], Any]] = {"Decimal": Decimal, "Fraction": Fraction, "complex": complex}
_COLLECTIONS = {kind.__name__: kind for kind in (tuple, list, set, frozenset)}


class NotPlain(Exception):
    """The message names what cannot be stored."""


class Codec:
    """Writes and reads values that may refer to the objects of a snapshot."""

    def __init__(self, start: DataSnapshot) -> None:
        self._start, self._old = start, start.reach.objects()
        self._numbers = {id(item): number for number, item in enumerate(self._old)}
        self._written: set[int] = set()

    def write_changes(self, state: Any = None, frames: Any = None) -> list[Any]:
        """Return the number and the contents of each holder that has changed. A walk gives its state and frames."""
        changes, reach = self._start.changes(), self._start.reach
        holders = [self._start.holders[change.number] for change in changes]
        if library := next((holder for holder in holders if isinstance(holder, Pickled)), None):
            raise NotPlain(f"a {type(library.owner).__name__}")
        if sets := [holder for holder in holders if isinstance(holder, set)]:
            digester = Digester(reach)
            digester.of_namespaces()
            digester.of((state, frames))
            if self._start.visibility.among(sets, digester.named, state):
                raise NotPlain("a set that it also goes through")
        return [[change.number, *map(self.write, change.after)] for change in changes]

    def apply_changes(self, changes: Any) -> None:
        """Make the data what it was at `write_changes`."""
        self._start.restore()
        for number, *held in changes:
            refill(self._start.holders[number], list(map(self.read, held)))

    def write(self, value: Any) -> Any:
        kind: Any = type(value)
        if value is None or kind in (bool, int, float, str):
            return value
        if id(value) in self._numbers:
            return ["old", self._numbers[id(value)]]
        if kind is bytes or kind in _SCALARS.values():
            return [kind.__name__, value.hex() if kind is bytes else str(value)]
        if kind.__hash__ in (None, object.__hash__):
            if id(value) in self._written:
                raise NotPlain(f"a {kind.__name__} that stands in two places")
            self._written.add(id(value))
        if kind is dict or kind in _COLLECTIONS.values():
            return [kind.__name__, *map(self.write, contents(value) if kind is dict else value)]
        if id(kind) in self._numbers and hasattr(kind, "_fields") and isinstance(value, tuple):
            return ["record", self.write(kind), *map(self.write, value)]
        if id(kind) in self._numbers and kind.__new__ is object.__new__ and self._start.reach.code.owns(kind):
            return ["object", self.write(kind), *map(self.write, contents(Fields(value)))]
        raise NotPlain(f"a {kind.__name__}")

    def read(self, data: Any) -> Any:
        if not isinstance(data, list | tuple):
            return data
        name, *parts = data
        if name == "old":
            return self._old[parts[0]]
        if name == "bytes" or name in _SCALARS:
            return _SCALARS.get(name, bytes.fromhex)(parts[0])
        items = list(map(self.read, parts))
        if name in _COLLECTIONS:
            return _COLLECTIONS[name](items)
        if name == "dict":
            return dict(zip(items[::2], items[1::2], strict=True))
        if name == "record":
            return tuple.__new__(items[0], items[1:])
        refill(Fields(made := object.__new__(items[0])), items[1:])
        return made
