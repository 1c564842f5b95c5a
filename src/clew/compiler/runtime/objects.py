"""Objects of the user's classes: enums, iterators, and how any of them is hashed."""

from collections.abc import Iterator
from enum import EnumMeta
from functools import cache
from typing import Any

from clew.compiler.runtime.primitives import evaluated, give_up, item
from clew.compiler.runtime.protocols import mix, stir
from clew.compiler.runtime.table import Struct, extends, literal

class_of = type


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


def _column(cls: Any, name: str) -> tuple[Any, ...]:
    return tuple(getattr(member, name) for member in cls)


@cache
def member_class(cls: Any) -> type:
    members = list(cls)
    places = {id(member): (place,) for place, member in enumerate(members)}
    body = {"__implements__": cls, "lower": lambda member: places[id(member)], "lift": members.__getitem__}
    return type(cls.__name__, (Member,), {"__module__": __name__, **body})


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
        for member in self:
            if member is value or member.value == value:
                return member
        if evaluated(_has_fallback, self):
            give_up("an enum is asked for a value that it does not have")
        raise ValueError


def _by_name(cls: Any) -> dict[str, Any]:
    return dict(cls.__members__)


def _has_fallback(cls: Any) -> bool:
    return bool(cls._missing_.__module__ != "enum")


def stepped(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            each = iterator.__next__()
        except StopIteration:
            return
        yield each


def applied(function: Any, value: Any) -> Any:
    return function(value)
