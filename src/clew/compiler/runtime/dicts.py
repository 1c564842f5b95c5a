"""Dicts and their views."""

import gc
from collections.abc import Iterator
from typing import Any

from clew.compiler.runtime.hashtable import Table, item_at, key_at, value_at
from clew.compiler.runtime.primitives import Keywords, copy, frozen, indexes
from clew.compiler.runtime.protocols import is_among, same
from clew.compiler.runtime.table import Struct, implements, unchecked

# A copy is mostly made to take one more entry.
SPARE_ROOM, FIRST_ROOM = 2, 7


class Columns(Struct):
    """The keys of a display, where they are known to differ, and its values."""

    keys: Any
    values: Any


def mapping(given: Any) -> Any:
    """Check what follows `**` in a display."""
    if isinstance(given, Keywords) or hasattr(given, "keys"):
        return given
    raise TypeError


@implements(dict)
@unchecked
class Dict(Table):
    def __init__(self, given: Any = ..., /, **named: Any) -> None:
        self._start_from(given)
        if len(named.items()):
            self._merge(named)

    def _start_from(self, given: Any) -> None:
        if isinstance(given, Dict):
            self._begin(given._size, given._size + SPARE_ROOM)
            given._copy_to(self._keys, self._values)
        elif isinstance(given, Columns):
            self._begin(size := len(given.keys), size)
            copy(given.keys, 0, self._keys, 0, size)
            copy(given.values, 0, self._values, 0, size)
        else:
            self._begin(0, FIRST_ROOM)
            if given is not ...:
                self._merge(given)

    @classmethod
    def fromkeys(cls, keys: Any, value: Any = None, /) -> Any:
        made = cls()
        for key in keys:
            made[key] = value
        return made

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return self._walk(key_at, False)

    def __reversed__(self) -> Iterator[Any]:
        return self._walk(key_at, True)

    def keys(self) -> Any:
        return Keys(self)

    def values(self) -> Any:
        return Values(self)

    def items(self) -> Any:
        return Items(self)

    def __contains__(self, key: Any) -> bool:
        return self._find(key) >= 0

    def __getitem__(self, key: Any) -> Any:
        if (place := self._find(key)) >= 0:
            return self._values[place]
        if hasattr(self, "__missing__"):
            return self.__missing__(key)
        raise KeyError

    def get(self, key: Any, default: Any = None, /) -> Any:
        return self._values[place] if (place := self._find(key)) >= 0 else default

    def __setitem__(self, key: Any, value: Any) -> None:
        if (place := self._find(key)) >= 0:
            self._values[place] = value
        else:
            self._add(place, key, value)

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if (place := self._find(key)) >= 0:
            return self._values[place]
        self._add(place, key, default)
        return default

    def update(self, given: Any = ..., /, **named: Any) -> None:
        if given is not ...:
            self._merge(given)
        if len(named.items()):
            self._merge(named)

    def _merge(self, given: Any) -> None:
        if isinstance(given, Keywords):
            for place in indexes(len(given.pairs)):
                self[given.pairs[place][0]] = given.pairs[place][1]
        elif isinstance(given, Dict):
            for key, value in given._walk(item_at, False):
                self[key] = value
        elif hasattr(given, "keys"):
            for key in list(given.keys()):
                self[key] = given[key]
        else:
            for key, value in given:
                self[key] = value

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def pop(self, key: Any, /, *default: Any) -> Any:
        if (place := self._find(key)) >= 0:
            value = self._values[place]
            self._remove(place)
            return value
        if len(default):
            return default[0]
        raise KeyError

    def popitem(self) -> Any:
        if not self._size:
            raise KeyError
        last = item_at(self, self._used - 1)
        self._remove(self._used - 1)
        return last

    def clear(self) -> None:
        changes = self._changes + self._size
        self._begin(0, FIRST_ROOM)
        self._changes = changes

    def copy(self) -> Any:
        return type(self)(self)

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return dict(other).__ior__(self) if isinstance(other, Dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self._merge(other)
        return self

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, Dict):
            return NotImplemented
        if self._size != other._size:
            return False
        for key, value in self._walk(item_at, False):  # noqa: SIM110
            if not other._holds(key, value):
                return False
        return True

    def _holds(self, key: Any, value: Any) -> bool:
        return (place := self._find(key)) >= 0 and same(self._values[place], value)


class View(Struct):
    _table: Any

    lower = staticmethod(gc.get_referents)  # Only this tells whose view it is.

    def __len__(self) -> Any:
        return self._table._size


@implements(type({}.values()))
class Values(View):
    lift = staticmethod(dict.values)

    def __iter__(self) -> Any:
        return self._table._walk(value_at, False)

    def __reversed__(self) -> Any:
        return self._table._walk(value_at, True)

    def __contains__(self, value: Any) -> bool:
        table = self._table
        return is_among(value, frozen(table._values, table._size) if table._size == table._used else self)


class SetView(View):
    """Each result is made by the steps that CPython takes, on which the order of a set depends."""

    def _as_set(self: Any) -> Any:
        return set(self._table if isinstance(self, Keys) and type(self._table) is dict else self)

    def __sub__(self, other: Any) -> Any:
        (made := self._as_set()).difference_update(other)
        return made

    def __rsub__(self: Any, other: Any) -> Any:
        (made := set(other)).difference_update(self)
        return made

    def __or__(self, other: Any) -> Any:
        (made := self._as_set()).update(other)
        return made

    def __ror__(self: Any, other: Any) -> Any:
        (made := set(other)).update(self)
        return made

    def __xor__(self: Any, other: Any) -> Any:
        if isinstance(self, Items) and isinstance(other, Items):
            return _unshared(self._table, other._table)
        (made := self._as_set()).symmetric_difference_update(other)
        return made

    def __rxor__(self: Any, other: Any) -> Any:
        (made := set(other)).symmetric_difference_update(self)
        return made

    def __and__(self: Any, other: Any) -> Any:
        if type(other) is set and len(self) <= len(other):
            return other.intersection(self)
        if isinstance(other, SetView) and len(other) > len(self):
            return {each for each in self if each in other}  # type: ignore[operator]
        return {each for each in other if each in self}

    __rand__ = __and__

    def isdisjoint(self: Any, other: Any, /) -> bool:
        return not any(each in self for each in other)

    def __eq__(self, other: Any) -> Any:
        return len(self) == len(other) and _is_within(self, other) if _is_set(other) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return len(self) <= len(other) and _is_within(self, other) if _is_set(other) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return len(self) < len(other) and _is_within(self, other) if _is_set(other) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return len(self) >= len(other) and _is_within(other, self) if _is_set(other) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return len(self) > len(other) and _is_within(other, self) if _is_set(other) else NotImplemented


def _is_set(value: Any) -> bool:
    return isinstance(value, (set, frozenset, SetView))


def _is_within(part: Any, whole: Any) -> bool:
    return all(each in whole for each in part)


def _unshared(one: Any, other: Any) -> Any:
    made = {pair for pair in other.items() if pair not in one.items()}
    made.update(pair for pair in one.items() if pair not in other.items())
    return made


@implements(type({}.keys()))
class Keys(SetView):
    lift = staticmethod(dict.keys)

    def __iter__(self) -> Any:
        return self._table._walk(key_at, False)

    def __reversed__(self) -> Any:
        return self._table._walk(key_at, True)

    def __contains__(self, key: Any) -> bool:
        return key in self._table


@implements(type({}.items()))
class Items(SetView):
    lift = staticmethod(dict.items)

    def __iter__(self) -> Any:
        return self._table._walk(item_at, False)

    def __reversed__(self) -> Any:
        return self._table._walk(item_at, True)

    def __contains__(self, pair: Any) -> Any:
        return isinstance(pair, tuple) and len(pair) == 2 and self._table._holds(pair[0], pair[1])
