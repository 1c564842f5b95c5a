"""The subclasses of `dict` in `collections`."""

import collections
from collections.abc import Iterator
from operator import index, itemgetter
from typing import Any

from clew.compiler.runtime.dicts import Dict
from clew.compiler.runtime.hashtable import Table, item_at
from clew.compiler.runtime.primitives import Keywords, give_up, indexes
from clew.compiler.runtime.protocols import same
from clew.compiler.runtime.table import cold, implements, unchecked


@implements(collections.defaultdict)
class DefaultDict(Dict):
    default_factory: Any

    @staticmethod
    def lower(given: Any) -> tuple[Any, ...]:
        return *Table.lower(given), given.default_factory

    def __init__(self, factory: Any = None, given: Any = ..., /, **named: Any) -> None:
        if factory is not None and not callable(factory):
            raise TypeError
        self.default_factory = factory
        Dict.__init__(self, given, **named)

    def __missing__(self, key: Any) -> Any:
        if (factory := self.default_factory) is None:
            raise KeyError
        self[key] = value = factory()
        return value

    def copy(self) -> Any:
        return DefaultDict(self.default_factory, self)

    def __ror__(self, other: Any) -> Any:
        return DefaultDict(self.default_factory, other).__ior__(self) if isinstance(other, Dict) else NotImplemented


@unchecked
class Queue(Dict):
    """A dict whose oldest entry is quickly found."""

    _first: int  # Only gaps lie before this place.

    @staticmethod
    def lower(given: Any) -> tuple[Any, ...]:
        return *Table.lower(given), 0

    def _begin(self, size: int, room: int) -> None:
        Table._begin(self, size, room)
        self._first = 0

    @cold
    def _grow(self) -> None:
        Table._grow(self)
        self._first = 0

    def _remove(self, place: int) -> None:
        Table._remove(self, place)
        if self._size == self._used:
            self._first = 0
        elif place == self._first:
            while self._gaps[self._first]:
                self._first += 1

    def _renew(self, place: int) -> None:
        """Make an entry the last."""
        if place != self._used - 1:
            key, value = item_at(self, place)
            self._remove(place)
            self._add(self._find(key), key, value)


@implements(collections.OrderedDict)
class OrderedDict(Queue):
    def popitem(self, last: Any = True) -> Any:
        if not self._size:
            raise KeyError
        entry = item_at(self, place := self._used - 1 if last else self._first)
        self._remove(place)
        return entry

    def move_to_end(self, key: Any, last: Any = True) -> None:
        if (place := self._find(key)) < 0:
            raise KeyError
        if last:
            self._renew(place)
        elif place != self._first:
            entries = [item_at(self, place), *self.items()]
            self.clear()
            self._merge(entries)

    def __ror__(self, other: Any) -> Any:
        return OrderedDict(other).__ior__(self) if isinstance(other, Dict) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, OrderedDict):
            return Dict.__eq__(self, other) and all(map(same, self, other))
        return Dict.__eq__(self, other)


@implements(collections.Counter)
class Counter(Dict):
    def __init__(self, given: Any = None, /, **named: Any) -> None:
        if isinstance(given, Dict):
            self._start_from(given)
            self.update(**named)
        else:
            self._start_from(...)
            self.update(given, **named)

    @classmethod
    def fromkeys(cls, keys: Any, value: Any = None, /) -> Any:
        give_up()

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def update(self, given: Any = None, /, **named: Any) -> None:
        if isinstance(given, (Dict, Keywords)):
            if self._size:
                self._count(given, lambda held, more: more + held)
            else:
                self._merge(given)
        elif given is not None:
            for key in given:
                self[key] += 1
        if len(named.items()):
            self.update(named)

    def subtract(self, given: Any = None, /, **named: Any) -> None:
        if isinstance(given, (Dict, Keywords)):
            self._count(given, lambda held, fewer: held - fewer)
        elif given is not None:
            for key in given:
                self[key] -= 1
        if len(named.items()):
            self.subtract(named)

    def _count(self, given: Any, combine: Any) -> None:
        if isinstance(given, Keywords):
            for place in indexes(len(pairs := given.pairs)):
                self[pairs[place][0]] = combine(self[pairs[place][0]], pairs[place][1])
        else:
            for key, count in given.items():
                self[key] = combine(self[key], count)

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: Any = None) -> Any:
        ranked = sorted(self.items(), key=itemgetter(1), reverse=True)
        return ranked if n is None else ranked[: max(0, index(n))]

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    def __pos__(self) -> Any:
        return _positive(self.items())

    def __neg__(self) -> Any:
        return _positive((key, 0 - count) for key, count in self.items())

    def __add__(self, other: Any) -> Any:
        return self._combined(other, lambda own, its: own + its)

    def __sub__(self, other: Any) -> Any:
        return self._combined(other, lambda own, its: own - its)

    def __or__(self, other: Any) -> Any:
        return self._combined(other, max)

    def __and__(self, other: Any) -> Any:
        return self._combined(other, lambda own, its: own if own < its else its)

    def _combined(self, other: Any, combine: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        made = _positive((key, combine(count, other[key])) for key, count in self.items())
        made._merge(_positive((key, combine(0, count)) for key, count in other.items() if key not in self))
        return made

    def __iadd__(self, other: Any) -> Any:
        self._count(other, lambda own, its: own + its)
        return self._keep_positive()

    def __isub__(self, other: Any) -> Any:
        self._count(other, lambda own, its: own - its)
        return self._keep_positive()

    def __ior__(self, other: Any) -> Any:
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return self._keep_positive()

    def __iand__(self, other: Any) -> Any:
        for key, count in self.items():
            if (its := other[key]) < count:
                self[key] = its
        return self._keep_positive()

    def _keep_positive(self) -> Any:
        for key in [key for key, count in self.items() if not count > 0]:
            del self[key]
        return self

    def __eq__(self, other: Any) -> Any:
        return self._compare(other, lambda own, its: own == its)

    def __le__(self, other: Any) -> Any:
        return self._compare(other, lambda own, its: own <= its)

    def __ge__(self, other: Any) -> Any:
        return self._compare(other, lambda own, its: own >= its)

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other if isinstance(other, Counter) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self >= other and self != other if isinstance(other, Counter) else NotImplemented

    def _compare(self, other: Any, holds: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        return all(holds(count, other[key]) for key, count in self.items()) and all(
            holds(self[key], count) for key, count in other.items()
        )


def _positive(counts: Any) -> Any:
    made = Counter()
    for key, count in counts:
        if count > 0:
            made[key] = count
    return made
