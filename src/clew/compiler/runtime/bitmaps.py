"""The members of a set that are held as bits: small integers, characters, and pairs of small integers.

A *coding* gives each such value a code below `CODES`, and any other value that it `takes` -1.
"""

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


def coding_of(type: Type) -> Any:
    """Return the coding for members of a type, if their codes tell all about them."""
    if isinstance(type, Int):
        return Integers
    return Characters if type.cls is Char else Pairs if isinstance(type, Record) and Pairs.takes(type) else None


@cache
def codes_of(coding: Any) -> dict[Any, int]:
    return {coding.member(code): code for code in range(ROWS * COLUMNS if coding is Pairs else CODES)}


@unchecked
def _offset(number: Any, least: int, count: int) -> int:
    word = cast("resize", number, 0)
    return select(below(word - least, count) & (word == number), word - least, -1)  # type: ignore[no-any-return]
