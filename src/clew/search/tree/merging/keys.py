"""Keys for the interpreter that are equal just where no code could tell two states apart."""

from collections import deque
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import chain
from typing import Any

from clew.search.history.holders import Fields, contents, has_fields, is_array
from clew.search.history.snapshot import DataSnapshot

# Two values of these classes that are equal are of one class.
_EXACT = frozenset({int, str, type(None)})
_WRITTEN = (bool, float, complex, bytes, range, Fraction, Decimal)


class NoKey(Exception):
    """A state holds something whose value cannot be seen, such as an iterator."""


class Keys:
    """A key is an integer, a string, a tuple of those, or else a tuple that starts with a class."""

    def __init__(self, data: DataSnapshot) -> None:
        self._given, self._sees_order = data.reach, data.visibility.goes_through_state
        self._met: dict[int, int] = {}

    def __call__(self, state: Any) -> Any:
        if self._met:
            self._met = {}
        return self._of(state)

    @property
    def has_met_objects(self) -> bool:
        """Whether the last state held anything that can change."""
        return bool(self._met)

    def _of(self, value: Any) -> Any:
        kind = type(value)
        if kind in _EXACT:
            return value
        if kind is tuple:
            return value if _EXACT.issuperset(map(type, value)) else (tuple, *map(self._of, value))
        if kind is frozenset:
            return self._of_set(value)
        if kind in _WRITTEN or (kind.__module__ == "numpy" and not is_array(value)):
            return kind, repr(value)
        if isinstance(value, tuple) and not has_fields(value):
            return kind, self._of(tuple(value))
        if value in self._given or isinstance(value, Enum | type):
            return object, id(value)
        if id(value) in self._met:
            return Keys, self._met[id(value)]
        self._met[id(value)] = len(self._met)
        return self._of_object(value)

    def _of_set(self, members: Any) -> Any:
        if self._sees_order:
            return type(members), self._of(tuple(members))
        return type(members), frozenset(members if _EXACT.issuperset(map(type, members)) else map(self._of, members))

    def _of_object(self, value: Any) -> Any:
        kind = type(value)
        if kind is set:
            return self._of_set(value)
        if is_array(value):
            view = (value.ctypes.data - value.base.ctypes.data, *value.strides) if is_array(value.base) else ()
            return kind, value.shape, value.dtype.str, view, self._of(value.base), *map(self._of, contents(value))
        is_own = self._given.code.owns(kind) and all(
            self._given.code.owns(base) or base.__module__ in ("abc", "typing") for base in kind.__mro__[:-1]
        )
        if is_own:
            return kind, *map(self._of, chain.from_iterable(sorted(Fields(value).read().items())))
        if kind.__module__ in ("builtins", "collections") and isinstance(value, list | dict | deque | bytearray):
            rule = getattr(value, "maxlen", None) or id(getattr(value, "default_factory", None))
            return kind, rule, self._of(tuple(contents(value)))
        raise NoKey
