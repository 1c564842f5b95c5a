"""Objects of the user's classes: enums, iterators, and how any of them is hashed."""

import operator
from collections.abc import Iterator
from enum import EnumMeta, Flag
from functools import cache
from typing import Any

from clew.compiler.runtime.primitives import evaluated, give_up, item
from clew.compiler.runtime.protocols import mix, stir
from clew.compiler.runtime.table import Struct, extends, literal

class_of = type
MOST_FLAGS = 10


class Member(Struct):
    """A member of an enum, by its place there. Its attributes are looked up in tables."""

    _place_: int
    is_unique = True

    @literal
    def __attribute__(self, name: str) -> Any:
        return item(evaluated(_column, type(self), name), self._place_)

    def __mix__(self, code: int) -> int:
        return mix(code, self.__attribute__("value")) if isinstance(self, (int, str)) else stir(code, self._place_)

    def __hash__(self) -> int:
        return hash(self.__attribute__("value" if isinstance(self, (int, str)) else "name"))

    def __bool__(self) -> bool:
        return bool(self.__attribute__("value")) if isinstance(self, (int, str)) else True

    def __index__(self) -> Any:
        return self.__attribute__("value") if isinstance(self, int) else give_up()

    __int__ = __index__


def _combining(apply: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        if type(other) is not type(self):
            return NotImplemented
        return item(evaluated(members_of, type(self)), apply(self._place_, other._place_))

    return method


class Flags(Member):
    """Each combination counts as a member, and its value is its place."""

    __or__, __and__, __xor__ = map(_combining, (operator.or_, operator.and_, operator.xor))
    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self) -> Any:
        return item(evaluated(_mapped, type(self), operator.invert), self._place_)

    def __iter__(self) -> Any:
        return iter(item(evaluated(_mapped, type(self), tuple), self._place_))

    def __len__(self) -> int:
        return self._place_.bit_count()

    def __bool__(self) -> bool:
        return self._place_ != 0

    def __contains__(self, other: Any) -> bool:
        if type(other) is not type(self):
            raise TypeError
        return bool(other._place_ & self._place_ == other._place_)


@cache
def members_of(cls: Any) -> tuple[Any, ...]:
    return tuple(map(cls, range(1 << len(cls))) if issubclass(cls, Flag) else cls)


def _column(cls: Any, name: str) -> tuple[Any, ...]:
    return _mapped(cls, operator.attrgetter(name))


def _mapped(cls: Any, function: Any) -> tuple[Any, ...]:
    return tuple(map(function, members_of(cls)))


def _are_lowest_bits(cls: Any) -> bool:
    """Say whether the values of a `Flag` are just the numbers below a small power of two."""
    is_closed = cls._boundary_.name != "KEEP" and not issubclass(cls, int)
    values = [each.value for each in cls.__members__.values()]
    return is_closed and len(cls) <= MOST_FLAGS and all(each in range(1 << len(cls)) for each in values)


@cache
def member_class(cls: Any) -> type | None:
    if issubclass(cls, Flag) and not _are_lowest_bits(cls):
        return None
    members = members_of(cls)
    places = {id(member): (place,) for place, member in enumerate(members)}
    body = {"__implements__": cls, "lower": lambda member: places[id(member)], "lift": members.__getitem__}
    return type(cls.__name__, (Flags if issubclass(cls, Flag) else Member,), {"__module__": __name__, **body})


@extends(EnumMeta)
class Enumeration:
    def __iter__(self) -> Any:
        return iter(evaluated(tuple, self))

    def __reversed__(self) -> Any:
        return reversed(evaluated(tuple, self))

    def __len__(self) -> Any:
        return evaluated(len, self)

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, name: Any) -> Any:
        return evaluated(_by_name, self)[name]

    def __call__(self, value: Any) -> Any:
        for member in evaluated(members_of, self):
            if member is value or member.value == value:
                return member
        if evaluated(_has_fallback, self):
            give_up("an enum is asked for a value that it does not have")
        raise ValueError


def _by_name(cls: Any) -> dict[str, Any]:
    return dict(cls.__members__)


def _has_fallback(cls: Any) -> bool:
    return issubclass(cls, Flag) or cls._missing_.__module__ != "enum"


def stepped(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            each = iterator.__next__()
        except StopIteration:
            return
        yield each


def applied(function: Any, value: Any) -> Any:
    return function(value)


@literal
def attribute_or(holder: Any, name: str, default: Any) -> Any:
    try:
        return getattr(holder, name)
    except AttributeError:
        return default


@literal
def has_attribute(holder: Any, name: str) -> bool:
    return attribute_or(holder, name, Member) is not Member
