"""Lists."""

from collections.abc import Iterator
from operator import index
from typing import Any

from clew.compiler.runtime.primitives import Buffer, buffer, copy, frozen, give_up, item, position
from clew.compiler.runtime.ranges import Slice
from clew.compiler.runtime.sorting import sort
from clew.compiler.runtime.table import implements, pure, unchecked
from clew.compiler.runtime.tuples import precedes, repeated

FIRST_ROOM = 4


@implements(list)
@unchecked
class List:
    items: Buffer
    size: int
    room: int

    @staticmethod
    def lower(given: list[Any]) -> tuple[Any, ...]:
        return given, len(given), len(given)

    def __init__(self, given: Any = ()) -> None:
        if hasattr(given, "__view__"):
            given = given.__view__()
        if isinstance(given, tuple):
            self.items = buffer(room := len(given) or FIRST_ROOM)
            self.size, self.room = len(given), room
            copy(given, 0, self.items, 0, len(given))
        else:
            self.items, self.size, self.room = buffer(2 * FIRST_ROOM), 0, 2 * FIRST_ROOM
            for each in given:
                self.append(each)

    def __view__(self) -> Any:
        """Lend the items as a tuple, for use before the list changes."""
        return frozen(self.items, self.size)

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Any]:
        place = 0
        while place < self.size:
            yield self.items[place]
            place += 1

    def __reversed__(self) -> Iterator[Any]:
        return self._backwards(self.size)

    def _backwards(self, place: int) -> Iterator[Any]:
        while 0 < place <= self.size:
            place -= 1
            yield self.items[place]

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, Slice):
            return List(self.__view__()[key])
        return self.items[position(key, self.size)]

    def __setitem__(self, key: Any, value: Any) -> None:
        if not isinstance(key, Slice):
            self.items[position(key, self.size)] = value
        elif key.step is None or key.step == 1:
            given = tuple(value)
            start, size = key.stretch(self.size)
            self._resize(start, size, len(given))
            copy(given, 0, self.items, start, len(given))
        else:
            given, places = tuple(value), key.places(self.size)
            if len(given) != len(places):
                raise ValueError
            for place in range(len(given)):
                self.items[places[place]] = item(given, place)

    def __delitem__(self, key: Any) -> None:
        if not isinstance(key, Slice):
            self._resize(position(key, self.size), 1, 0)
        elif key.step is None:
            start, size = key.stretch(self.size)
            self._resize(start, size, 0)
        else:
            places = key.places(self.size)
            self[:] = [self.items[place] for place in range(self.size) if place not in places]

    def _resize(self, start: int, old: int, new: int) -> None:
        """Make so many items from `start` on into so many, which are unset."""
        if self.size + new - old > self.room:
            self._grow(self.size + new - old)
        if start + old < self.size:
            copy(self.items, start + old, self.items, start + new, self.size - start - old)
        self.size += new - old

    def _grow(self, size: int) -> None:
        items = buffer(2 * size)
        copy(self.items, 0, items, 0, self.size)
        self.items, self.room = items, 2 * size

    def append(self, value: Any) -> None:
        size = self.size
        if size == self.room:
            self._grow(size + 1)
        self.items[size] = value
        self.size = size + 1

    def extend(self, given: Any) -> None:
        if hasattr(given, "__view__"):
            given = given.__view__()
        if isinstance(given, tuple):
            self._resize(size := self.size, 0, len(given))
            copy(given, 0, self.items, size, len(given))
        else:
            for each in given:
                self.append(each)

    def insert(self, place: Any, value: Any) -> None:
        start, _ = Slice(index(place), None, None).stretch(self.size)
        self._resize(start, 0, 1)
        self.items[start] = value

    def pop(self, key: Any = None) -> Any:
        value = self.items[place := position(-1 if key is None else key, self.size)]
        if key is None:
            self.size = place
        else:
            self._resize(place, 1, 0)
        return value

    def remove(self, value: Any) -> None:
        self._resize(self.index(value), 1, 0)

    def clear(self) -> None:
        self.size = 0

    def copy(self) -> Any:
        return List(self)

    def reverse(self) -> None:
        items, last = self.items, self.size - 1
        for place in range(self.size >> 1):
            items[place], items[last - place] = items[last - place], items[place]

    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        """While it is sorted the list looks empty, and must not change."""
        items, size, room = self.items, self.size, self.room
        self.size = self.room = 0
        try:
            sort(items, size, key, reverse)
        finally:
            if self.room:
                give_up()
            self.size, self.room = size, room

    def count(self, value: Any) -> Any:
        return self.__view__().count(value)

    def index(self, value: Any, start: Any = None, stop: Any = None) -> Any:
        return self.__view__().index(value, start, stop)

    def __contains__(self, value: Any) -> bool:
        return value in self.__view__()

    def __add__(self, other: Any) -> Any:
        return _joined(self.__view__(), other.__view__()) if isinstance(other, List) else NotImplemented

    def __iadd__(self, other: Any) -> Any:
        self.extend(other)
        return self

    def __mul__(self, times: Any) -> Any:
        return List(repeated(self.__view__(), index(times)))

    __rmul__ = __mul__

    def __imul__(self, times: Any) -> Any:
        self[:] = self * times
        return self

    def __eq__(self, other: Any) -> Any:
        return self.__view__() == other.__view__() if isinstance(other, List) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return precedes(self.__view__(), other.__view__(), False) if isinstance(other, List) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return precedes(self.__view__(), other.__view__(), True) if isinstance(other, List) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return precedes(other.__view__(), self.__view__(), False) if isinstance(other, List) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return precedes(other.__view__(), self.__view__(), True) if isinstance(other, List) else NotImplemented


@pure
@unchecked
def _joined(first: Any, second: Any) -> Any:
    made, items = object.__new__(List), buffer(size := len(first) + len(second))
    copy(first, 0, items, 0, len(first))
    copy(second, 0, items, len(first), len(second))
    made.items, made.size, made.room = items, size, size
    return made
