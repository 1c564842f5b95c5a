"""Tuples. A list lends its items as one, so this is also where lists are searched and compared."""

from collections import namedtuple
from collections.abc import Iterator
from operator import index
from typing import Any

from clew.compiler.runtime.primitives import buffer, copy, frozen, indexes, is_constant, item, part, position
from clew.compiler.runtime.protocols import mix, same
from clew.compiler.runtime.ranges import Slice
from clew.compiler.runtime.table import extends, implements, pure, unchecked


@extends(tuple)
@unchecked
class Tuple:
    @staticmethod
    def make(items: Any = ()) -> Any:
        if hasattr(items, "__view__"):
            return joined(items.__view__(), ())
        return list(items).__view__()  # type: ignore[attr-defined]

    def __len__(self: Any) -> int:
        return len(self)

    def __iter__(self: Any) -> Iterator[Any]:
        for place in range(len(self)):
            yield item(self, place)

    def __reversed__(self: Any) -> Iterator[Any]:
        for place in range(len(self) - 1, -1, -1):
            yield item(self, place)

    def __getitem__(self: Any, key: Any) -> Any:
        if not isinstance(key, Slice):
            return item(self, position(key, len(self)))
        if key.step is None:
            start, size = key.stretch(len(self))
            return part(self, start, size)
        places = key.places(len(self))
        items = buffer(size := len(places))
        for place in range(size):
            items[place] = item(self, places.start + place * places.step)
        return frozen(items, size)

    def __add__(self: Any, other: Any) -> Any:
        return joined(self, other) if isinstance(other, tuple) else NotImplemented

    def __mul__(self: Any, times: Any) -> Any:
        return repeated(self, index(times))

    __rmul__ = __mul__

    def __contains__(self: Any, value: Any) -> bool:
        for place in indexes(len(self)):  # noqa: SIM110
            if same(item(self, place), value):
                return True
        return False

    def count(self: Any, value: Any) -> int:
        found = 0
        for place in indexes(len(self)):
            found += same(item(self, place), value)
        return found

    def index(self: Any, value: Any, start: Any = None, stop: Any = None) -> int:
        first, size = Slice(start, stop, None).stretch(len(self))
        for place in range(first, first + size):
            if same(item(self, place), value):
                return place
        raise ValueError

    def __mix__(self: Any, code: int) -> int:
        code = 5 * code + len(self)  # The same items may be split among inner tuples in many ways.
        for place in indexes(len(self)):
            code = mix(code, item(self, place))
        return code

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, tuple):
            return NotImplemented
        if len(self) != len(other):
            return False
        for place in indexes(len(other) if is_constant(len(other)) else len(self)):
            if not same(item(self, place), item(other, place)):
                return False
        return True

    def __lt__(self: Any, other: Any) -> Any:
        return precedes(self, other, False) if isinstance(other, tuple) else NotImplemented

    def __le__(self: Any, other: Any) -> Any:
        return precedes(self, other, True) if isinstance(other, tuple) else NotImplemented

    def __gt__(self: Any, other: Any) -> Any:
        return precedes(other, self, False) if isinstance(other, tuple) else NotImplemented

    def __ge__(self: Any, other: Any) -> Any:
        return precedes(other, self, True) if isinstance(other, tuple) else NotImplemented


@pure
@unchecked
def joined(first: Any, second: Any) -> Any:
    items = buffer(len(first) + len(second))
    copy(first, 0, items, 0, len(first))
    copy(second, 0, items, len(first), len(second))
    return frozen(items, len(first) + len(second))


def repeated(given: Any, times: int) -> Any:
    items = buffer(size := index(len(given) * times) if times > 0 else 0)
    if len(given) == 1:
        for place in range(size):
            items[place] = item(given, 0)
    elif size:
        for turn in range(times):
            copy(given, 0, items, turn * len(given), len(given))
    return frozen(items, size)


@unchecked
def precedes(one: Any, other: Any, or_equal: bool) -> bool:
    for place in indexes(len(one) if len(one) < len(other) else len(other)):
        left, right = item(one, place), item(other, place)
        if not same(left, right):
            return bool(left <= right if or_equal else left < right)
    return len(one) <= len(other) if or_equal else len(one) < len(other)


# Each class of named tuples has functions of its own, with the same code.
_Named = namedtuple("_Named", ())


@implements(_Named._make.__code__)
def _make(cls: Any, iterable: Any) -> Any:
    if len(items := tuple(iterable)) != len(cls._fields):
        raise TypeError
    return cls(*items)


@implements(_Named._asdict.__code__)
def _asdict(self: Any) -> Any:
    return dict(zip(type(self)._fields, self, strict=True))
