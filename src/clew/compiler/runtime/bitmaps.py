"""The members of a set that are held as bits: small integers, pairs of them, characters, names and facts.

A *coding* gives each such value a code below `CODES`, and any other value that it `takes` -1.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from clew.compiler.ir.types import BOOL, INT, RECORD_WORDS, Int, Record, Run, Type, is_tuple, members
from clew.compiler.runtime.primitives import below, cast, item, select
from clew.compiler.runtime.table import unchecked
from clew.compiler.runtime.text import Char, String, Text

WORDS = 8
CODES = 64 * WORDS
LEAST_INTEGER = -128
# A few steps off the top or the left of a board still have codes.
LEAST_IN_PAIR, ROWS, COLUMNS = -3, 22, 23
# Given sets with fewer tuples than this are likely to be only the start of those that a search makes.
FEWEST_FACTS = 12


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


@dataclass(frozen=True)
class Facts:
    """The tuples of the stock that are of one type. They hold only strings, integers and more such tuples."""

    type: Type

    @staticmethod
    def takes(type: Type) -> bool:
        return type.cls is tuple and _example(type) is not None

    @staticmethod
    @unchecked
    def code(value: Any, codes: Any) -> int:
        return max(codes._find(value), -1)

    @staticmethod
    @unchecked
    def member(code: int, codes: Any) -> Any:
        return codes._keys[code]


class Stock:
    def __init__(self) -> None:
        # With the empty string, each is a `Text`.
        self.names, self.codes = [""], {"": 0}
        self._facts: dict[Any, None] = {}
        self.shelves: dict[Type, dict[Any, int]] = {}

    def offer_facts(self, values: Iterable[Any]) -> bool:
        """Say whether these are worth codes, and have them."""
        facts = set(values)
        if not FEWEST_FACTS <= len(facts) < CODES or len(facts | self._facts.keys()) >= CODES:
            return False
        self._facts |= dict.fromkeys(sorted(facts, key=repr))
        for type in self.shelves:
            self.shelf(type)
        return True

    def shelf(self, type: Type) -> dict[Any, int]:
        """Return the codes for a type, having brought them up to date."""
        codes = self.shelves.setdefault(type, {_example(type): 0})
        for each in self._facts:
            if _is_of(type, each):
                codes.setdefault(each, len(codes))
        return codes

    def offer(self, names: Sequence[str]) -> None:
        if (new := set(names).difference(self.codes)) and len(new) + len(self.names) <= CODES:
            self.names = sorted([*self.names, *new])
            self.codes = {name: code for code, name in enumerate(self.names)}


def is_fact(value: Any) -> bool:
    return type(value) is tuple and all(type(each) in (str, int) or is_fact(each) for each in value)


def _example(type: Type) -> Any:
    """Return a value of a type that facts may hold, and `None` for any other."""
    if type.cls is tuple and isinstance(type, Record) and type.size <= RECORD_WORDS:
        items = tuple(map(_example, type.items))
        return None if None in items else items
    if isinstance(type, Run):
        return None if _example(type.item) is None else ()
    if len(members(type)) > 1:
        examples = list(map(_example, members(type)))
        return None if None in examples else examples[0]
    return 0 if type == INT else {Text: "", Char: " "}.get(type.cls) if isinstance(type, Record) else None


def _is_of(type: Type, value: Any) -> bool:
    if len(members(type)) > 1:
        return any(_is_of(each, value) for each in members(type))
    if isinstance(type, Record | Run) and type.cls is tuple is value.__class__:
        items = type.items if isinstance(type, Record) else (type.item,) * len(value)
        return len(items) == len(value) and all(map(_is_of, items, value))
    if value.__class__ is str:
        return type.cls is Text or (type.cls is Char and Char.fits(value))
    return type == INT and value.__class__ is int and -(2**63) <= value < 2**63


def coding_of(type: Type, is_stocked: bool) -> Any:
    """Return the coding for members of a type, if their codes tell all about them."""
    if isinstance(type, Int):
        return Integers
    if issubclass(type.cls, String):
        return Characters if type.cls is Char else Names
    if isinstance(type, Record) and Pairs.takes(type):
        return Pairs
    return Facts(type) if is_stocked and Facts.takes(type) else None


def codes_of(coding: Any, stock: Stock) -> dict[Any, int]:
    if isinstance(coding, Facts):
        return stock.shelves.get(coding.type) or stock.shelf(coding.type)
    return stock.codes if coding is Names else _fixed_codes(coding)


@cache
def _fixed_codes(coding: Any) -> dict[Any, int]:
    return {coding.member(code): code for code in range(ROWS * COLUMNS if coding is Pairs else CODES)}


@unchecked
def _offset(number: Any, least: int, count: int) -> int:
    word = cast("resize", number, 0)
    return select(below(word - least, count) & (word == number), word - least, -1)  # type: ignore[no-any-return]
