"""`bytes`, `bytearray` and `array.array`. Items can be assigned to, but the length cannot change."""

from array import array
from collections.abc import Iterator
from functools import cache
from operator import index
from typing import Any

from clew.compiler.runtime.primitives import Raw, below, copy, evaluated, give_up, position, raw, refuse
from clew.compiler.runtime.protocols import is_among, stir
from clew.compiler.runtime.ranges import Slice
from clew.compiler.runtime.table import Struct, implements, unchecked
from clew.compiler.runtime.words import unsigned


@unchecked
class Packed(Struct):
    _items: Raw
    _size: int

    @staticmethod
    def lower(given: Any) -> tuple[Any, int]:
        return memoryview(given), len(given)

    def __len__(self) -> int:
        return self._size

    def __iter__(self: Any) -> Iterator[Any]:
        for place in range(self._size):
            yield self._item(place)

    def __reversed__(self: Any) -> Iterator[Any]:
        for place in range(self._size - 1, -1, -1):
            yield self._item(place)

    def __getitem__(self: Any, key: Any) -> Any:
        if not isinstance(key, Slice):
            return self._item(position(key, self._size))
        places = key.places(self._size)
        made = self._blank(len(places))
        for place in range(made._size):
            made._items[place] = self._items[places.start + place * places.step]
        return made

    def __contents__(self: Any) -> Any:
        return tuple(self)

    def _item(self, place: int) -> Any:
        return self._items[place]


@unchecked
class Octets(Packed):
    def __contains__(self, value: Any) -> bool:
        return is_among(_byte(value), self)

    def count(self, value: Any, /) -> int:
        byte = _byte(value)
        return sum(each == byte for each in self)

    def index(self, value: Any, /) -> int:
        byte = _byte(value)
        for place in range(self._size):
            if self._items[place] == byte:
                return place
        raise ValueError

    def __add__(self: Any, other: Any) -> Any:
        if not isinstance(other, Octets):
            give_up("bytes are joined to something else")
        made = self._blank(self._size + other._size)
        copy(self._items, 0, made._items, 0, self._size)
        copy(other._items, 0, made._items, self._size, other._size)
        return made

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, Array):
            give_up("bytes are compared with an array")
        if not isinstance(other, Octets):
            return NotImplemented
        return self._size == other._size and all(self._items[at] == other._items[at] for at in range(self._size))


def _byte(value: Any) -> int:
    if not isinstance(value, int) and not hasattr(value, "__index__"):
        refuse("{} does not compile as a part of bytes; give one integer at a time", value)
    if not below(index(value), 256):
        raise ValueError
    return index(value)


def _octets(given: Any) -> Any:
    """Return the memory and the size for a call of `bytes`."""
    if isinstance(given, (str, Array)) or hasattr(given, "ndim"):
        refuse("bytes do not compile when made from {}; make them from integers", given)
    if hasattr(given, "__index__") and index(given) < 0:
        raise ValueError
    numbers = (0,) * given if hasattr(given, "__index__") else given
    if not hasattr(numbers, "__len__"):
        numbers = [_byte(each) for each in numbers]
    items = raw("B", len(numbers))
    for place, each in enumerate(numbers):
        items[place] = _byte(each)
    return items, len(numbers)


@implements(bytes)
class Bytes(Octets):
    @staticmethod
    def lift(items: Any, size: int) -> bytes:
        return bytes(items[:size])

    @staticmethod
    def make(source: Any = 0) -> Any:
        return Bytes(*_octets(source))

    def _blank(self, size: int) -> Any:
        return Bytes(raw("B", size), size)

    def __mix__(self, code: int) -> int:
        for each in self:
            code = stir(code, each)
        return code


@implements(bytearray)
class ByteArray(Octets):
    @staticmethod
    def lift(items: Any, size: int) -> bytearray:
        return bytearray(items[:size])

    @staticmethod
    def make(source: Any = 0) -> Any:
        return ByteArray(*_octets(source))

    def _blank(self, size: int) -> Any:
        return ByteArray(raw("B", size), size)

    def __setitem__(self, key: Any, value: Any) -> None:
        byte = _byte(value)
        self._items[_place(key, self._size)] = byte

    def copy(self) -> Any:
        return self[:]


def _place(key: Any, size: int) -> int:
    if isinstance(key, Slice):
        refuse("assigning to a slice compiles only for a list or a NumPy array")
    return position(key, size)


@implements(array)
class Array(Packed):
    @staticmethod
    def variant(given: Any) -> Any:
        return None if given.typecode in "uw" else _variant(given.typecode)

    @staticmethod
    def make(*given: Any) -> Any:
        refuse("array() does not compile; make it before the search, and copy it with `[:]`")

    def _blank(self: Any, size: int) -> Any:
        return evaluated(_variant, self.typecode)(raw(self.typecode, size), size)

    def _item(self: Any, place: int) -> Any:
        return unsigned(self._items[place]) if self.itemsize == 8 and self._least == 0 else self._items[place]

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        place = _place(key, self._size)
        if self._least is None:
            number = float(value) if isinstance(value, (int, float)) else give_up("an array is given no plain number")
            self._items[place] = number
        elif self._least <= value.__index__() < self._least + (1 << 8 * self.itemsize):
            self._items[place] = value.__index__().__low__()
        else:
            raise OverflowError

    def __contains__(self, value: Any) -> bool:
        return any(each == value for each in self)

    def tolist(self) -> Any:
        return list(self)


@cache
def _variant(code: str) -> type:
    size = array(code).itemsize
    least = None if code in "fd" else 0 if code.isupper() else -(1 << 8 * size - 1)
    body = {
        "typecode": code,
        "itemsize": size,
        "_least": least,
        "lift": lambda items, count: array(code, items[:count]),
    }
    return type("array", (Array,), {"__module__": __name__, "__implements__": array, **body})
