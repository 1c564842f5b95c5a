"""The members of a set that are held as bits: small integers, pairs of them, characters, and names.

A *coding* gives each such value a code below `CODES`, and any other value that it `takes` -1.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from clew.compiler.ir.types import BOOL, Int, Record, Run, Type, is_tuple
from clew.compiler.runtime.primitives import below, cast, item, select
from clew.compiler.runtime.table import unchecked
from clew.compiler.runtime.text import Char, String

WORDS = 8
CODES = 64 * WORDS
LEAST_INTEGER = -128
# A few steps off the top or the left of a board still have codes.
LEAST_IN_PAIR, ROWS, COLUMNS = -3, 22, 23


@unchecked
class Integers:
    @staticmethod
    def takes(type: Type) -> bool:
        return isinstance(type, Int) or type is BOOL

    @staticmethod
    def code(value: Any) -> int:
        return _offset(value, LEAST_INTEGER, CODES)

    @staticmethod
    def member(code: int) -> Any:
        return code + LEAST_INTEGER


@unchecked
class Characters:
    @staticmethod
    def takes(type: Type) -> bool:
        return issubclass(type.cls, String)

    @staticmethod
    def code(value: Any) -> int:
        return _offset(ord(value), 0, CODES) if len(value) == 1 else -1

    @staticmethod
    def member(code: int) -> Any:
        return chr(code)


@unchecked
class Pairs:
    @staticmethod
    def takes(type: Type) -> bool:
        items = type.items if isinstance(type, Record) else (type.item,) * 2 if isinstance(type, Run) else ()
        is_plain = is_tuple(type) and type.cls.__eq__ is tuple.__eq__ and type.cls.__hash__ is tuple.__hash__
        return is_plain and len(items) == 2 and all(isinstance(each, Int) for each in items)

    @staticmethod
    def code(value: Any) -> int:
        if len(value) != 2:
            return -1
        row, column = _offset(item(value, 0), LEAST_IN_PAIR, ROWS), _offset(item(value, 1), LEAST_IN_PAIR, COLUMNS)
        return select(row | column < 0, -1, row * COLUMNS + column)  # type: ignore[no-any-return]

    @staticmethod
    def member(code: int) -> Any:
        return code // COLUMNS + LEAST_IN_PAIR, code % COLUMNS + LEAST_IN_PAIR


@unchecked
class Names:
    """The strings of the *stock*: the first few that the compiler has met, in the data or the code."""

    takes = Characters.takes

    @staticmethod
    def code(value: Any, codes: dict[str, int]) -> int:
        return codes.get(value, -1)

    @staticmethod
    def member(code: int, names: list[str]) -> Any:
        return names[code]


class Stock:
    def __init__(self) -> None:
        # With the empty string, each is a `Text`.
        self.names, self.codes = [""], {"": 0}

    def offer(self, names: Sequence[str]) -> None:
        if (new := set(names).difference(self.codes)) and len(new) + len(self.names) <= CODES:
            self.names = sorted([*self.names, *new])
            self.codes = {name: code for code, name in enumerate(self.names)}


def coding_of(type: Type) -> Any:
    """Return the coding for members of a type, if their codes tell all about them."""
    if isinstance(type, Int):
        return Integers
    if issubclass(type.cls, String):
        return Characters if type.cls is Char else Names
    return Pairs if isinstance(type, Record) and Pairs.takes(type) else None


def codes_of(coding: Any, stock: Stock) -> dict[Any, int]:
    return stock.codes if coding is Names else _fixed_codes(coding)


@cache
def _fixed_codes(coding: Any) -> dict[Any, int]:
    return {coding.member(code): code for code in range(ROWS * COLUMNS if coding is Pairs else CODES)}


@unchecked
def _offset(number: Any, least: int, count: int) -> int:
    word = cast("resize", number, 0)
    return select(below(word - least, count) & (word == number), word - least, -1)  # type: ignore[no-any-return]
