"""`collections.deque`, as a ring. What is done to the middle of one is done to a list of its items."""

import collections
from collections.abc import Iterator
from operator import index
from typing import Any

from clew.compiler.runtime.primitives import Buffer, buffer, copy, frozen, give_up, position, select
from clew.compiler.runtime.protocols import is_among
from clew.compiler.runtime.table import cold, implements, unchecked
from clew.compiler.runtime.tuples import precedes

FIRST_ROOM = 8
CHANGED = "a deque is changed during a loop over it; loop over a list of its items"


@implements(collections.deque)
@unchecked
class Deque:
    _items: Buffer
    _head: int
    _size: int
    _room: int
    _changes: int
    maxlen: Any

    @staticmethod
    def lower(given: Any) -> tuple[Any, ...]:
        return given, 0, len(given), len(given), 0, given.maxlen

    @staticmethod
    def lift(items: Any, head: int, size: int, room: int, changes: int, maxlen: Any) -> Any:
        return items[head : min(head + size, room)] + items[: max(0, head + size - room)]

    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        if maxlen is not None and index(maxlen) < 0:
            raise ValueError
        self.maxlen = None if maxlen is None else index(maxlen)
        self._items, self._head, self._size, self._room, self._changes = buffer(FIRST_ROOM), 0, 0, FIRST_ROOM, 0
        for each in iterable:
            self.append(each)

    def _place(self, number: int) -> int:
        place = self._head + number
        return select(place < self._room, place, place - self._room)  # type: ignore[no-any-return]

    def _straightened(self, room: int) -> Any:
        items, first = buffer(room), min(self._size, self._room - self._head)
        copy(self._items, self._head, items, 0, first)
        copy(self._items, 0, items, first, self._size - first)
        return items

    @cold
    def _grow(self) -> None:
        room = 2 * self._size + FIRST_ROOM
        self._items, self._head, self._room = self._straightened(room), 0, room

    def __view__(self) -> Any:
        return frozen(self._straightened(self._size), self._size)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return self._steps(False, self._size, self._changes)

    def __reversed__(self) -> Iterator[Any]:
        return self._steps(True, self._size, self._changes)

    def _steps(self, backwards: bool, size: int, changes: int) -> Iterator[Any]:
        step = 0
        while self._changes == changes:
            if step == size:
                return
            yield self._items[self._place(size - 1 - step if backwards else step)]
            step += 1
        give_up(CHANGED)

    def __getitem__(self, key: Any) -> Any:
        return self._items[self._place(position(key, self._size))]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._items[self._place(position(key, self._size))] = value

    def append(self, value: Any, /) -> None:
        if self._size == self._room:
            self._grow()
        self._items[self._place(self._size)] = value
        self._size, self._changes = self._size + 1, self._changes + 1
        if (most := self.maxlen) is not None and self._size > most:
            self.popleft()

    def appendleft(self, value: Any, /) -> None:
        if self._size == self._room:
            self._grow()
        self._head = (self._head or self._room) - 1
        self._items[self._head] = value
        self._size, self._changes = self._size + 1, self._changes + 1
        if (most := self.maxlen) is not None and self._size > most:
            self.pop()

    def pop(self) -> Any:
        if not self._size:
            raise IndexError
        self._size, self._changes = self._size - 1, self._changes + 1
        return self._items[self._place(self._size)]

    def popleft(self) -> Any:
        if not self._size:
            raise IndexError
        value = self._items[self._head]
        self._head, self._size, self._changes = self._place(1), self._size - 1, self._changes + 1
        return value

    def extend(self, given: Any, /) -> None:
        for each in given.__view__() if isinstance(given, Deque) else given:
            self.append(each)

    def extendleft(self, given: Any, /) -> None:
        for each in given.__view__() if isinstance(given, Deque) else given:
            self.appendleft(each)

    def rotate(self, n: Any = 1, /) -> None:
        if (size := self._size) > 1:
            right = _modulo(index(n), size)
            for _ in range(right if 2 * right <= size else 0):
                self.appendleft(self.pop())
            for _ in range(size - right if 2 * right > size else 0):
                self.append(self.popleft())
            self._changes += 1

    def clear(self) -> None:
        self._size, self._changes = 0, self._changes + 1

    def copy(self) -> Any:
        return Deque(self, self.maxlen)

    def _become(self, items: Any) -> None:
        self.clear()
        self.extend(items)

    def __delitem__(self, key: Any) -> None:
        (items := list(self)).pop(position(key, self._size))
        self._become(items)

    def insert(self, place: Any, value: Any, /) -> None:
        (items := list(self)).insert(place, value)
        if self._size == self.maxlen:
            raise IndexError
        self._become(items)

    def remove(self, value: Any, /) -> None:
        del self[self.index(value)]

    def reverse(self) -> None:
        self._become(self.__view__()[::-1])

    def count(self, value: Any, /) -> Any:
        return self.__view__().count(value)

    def index(self, value: Any, start: Any = None, stop: Any = None, /) -> Any:
        return self.__view__().index(value, start, stop)

    def __contains__(self, value: Any) -> bool:
        return is_among(value, self)

    def __add__(self, other: Any) -> Any:
        return self.copy().__iadd__(other) if isinstance(other, Deque) else NotImplemented

    def __iadd__(self, other: Any) -> Any:
        self.extend(other)
        return self

    def __eq__(self, other: Any) -> Any:
        return self.__view__() == other.__view__() if isinstance(other, Deque) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return precedes(self.__view__(), other.__view__(), False) if isinstance(other, Deque) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return precedes(self.__view__(), other.__view__(), True) if isinstance(other, Deque) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return other < self if isinstance(other, Deque) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return other <= self if isinstance(other, Deque) else NotImplemented


def _modulo(number: int, size: int) -> int:
    """Unlike an unchecked `%`, this allows for a negative number."""
    return number % size
