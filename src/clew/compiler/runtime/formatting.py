"""`str`, `repr` and `format`.

Most formatted strings only name a move, and are never read. So the work is `pure`, and what cannot be formatted here
gives up rather than being refused: either way it is dropped with its result.
"""

import re
import string
from operator import index
from typing import Any

from clew.compiler.refusal import Refusal
from clew.compiler.runtime.objects import Member
from clew.compiler.runtime.primitives import evaluated, give_up, indexes, is_constant, item, raw
from clew.compiler.runtime.table import by_family, implements, literal, pure, unchecked
from clew.compiler.runtime.text import Char, Text, as_text
from clew.compiler.runtime.utf8 import put

UNWRITTEN = "a value is turned into text that is then read; keep to integers, plain strings, and tuples of them"
# Python may be set to refuse as few as 640 decimal digits.
MOST_DECIMAL_BITS = 2000


@implements(str)
@pure
@by_family
def str_(object: Any = "") -> Any:
    if isinstance(object, Member):
        return item(evaluated(_texts, type(object), str), object._place_)
    return object if type(object) is str else repr(object)


@implements(repr)
@pure
@by_family
def repr_(value: Any, /) -> Any:
    if isinstance(value, Member):
        return item(evaluated(_texts, type(value), repr), value._place_)
    if value is None:
        return "None"
    if isinstance(value, bool):
        return "True" if value else "False"
    if type(value) is int:
        return _signed(value, "", 10)
    if type(value) is str and value.isprintable() and "'" not in value and "\\" not in value:
        return "'" + value + "'"
    if type(value) is tuple:
        return "(" + ", ".join(map(repr, value)) + (",)" if len(value) == 1 else ")")
    if type(value) is list:
        return "[" + ", ".join(map(repr, value)) + "]"
    return _unwritten()


def _texts(cls: Any, show: Any) -> tuple[str, ...]:
    return tuple(map(show, cls))


def _unwritten() -> Any:
    """This seems to give a string, and no constant one, so that a call is kept just where that is read."""
    if not (text := Text(raw("B", 8), 0)):
        give_up(UNWRITTEN)
    return text


@implements(bin)
def bin_(number: Any, /) -> Any:
    return _signed(number.__index__(), "0b", 2)


@implements(oct)
def oct_(number: Any, /) -> Any:
    return _signed(number.__index__(), "0o", 8)


@implements(hex)
def hex_(number: Any, /) -> Any:
    return _signed(number.__index__(), "0x", 16)


def count_ones(number: Any) -> Any:
    """As `bin(number).count("1")`."""
    return number.__index__().bit_count()


@pure
@literal
def _signed(number: Any, prefix: str, base: int) -> Any:
    return "-" + prefix + _digits(number, base) if number < 0 else prefix + _digits(number, base)


@literal
def _digits(number: Any, base: int) -> Any:
    """The last digit is split off before the sign, since the least integer of a width cannot be negated."""
    if base == 10 and number.bit_length() > MOST_DECIMAL_BITS:
        give_up(UNWRITTEN)
    backwards, size = raw("B", number.bit_length() + 1), 0
    rest, digit = number // base, index(number % base)
    if number < 0:
        rest, digit = (~rest, base - digit) if digit else (-rest, 0)
    while True:
        backwards[size] = digit + (48 if digit < 10 else 87)
        size += 1
        if not rest:
            return _turned(backwards, size)
        rest, digit = rest // base, index(rest % base)


@unchecked
def _turned(backwards: Any, size: int) -> Any:
    units = raw("B", size + 8)
    for at in range(size):
        put(units, at, backwards[size - 1 - at])
    return Text(units, size)


@implements(format)
@literal
@by_family
def format_(value: Any, spec: Any = "", /) -> Any:
    if isinstance(value, Member) and is_constant(spec) and not spec:
        return item(evaluated(_texts, type(value), format), value._place_)
    if not is_constant(spec):
        return _styled(value, as_text(spec))
    if not spec:
        return str(value) if isinstance(value, (int, str, tuple, list)) or value is None else _unread(value, "")
    if not evaluated(_allows, _sample(value), spec):
        give_up(UNWRITTEN)
    return _unread(value, spec)


def _sample(value: Any) -> Any:
    return int if isinstance(value, int) else float if isinstance(value, float) else type(value)


def _allows(cls: Any, spec: str) -> bool:
    """Say whether no value of a class makes this format raise."""
    try:
        return cls in (int, float, str) and isinstance(format(-1 if cls is int else cls(), spec), str)
    except (ValueError, OverflowError):
        return False


@pure
def _unread(value: Any, spec: Any) -> Any:
    return _styled(value, as_text(spec))


def _styled(value: Any, spec: Any) -> Any:
    """Follow a format of no more than a fill, an alignment, a zero, a width and a type."""
    if isinstance(value, Member) or not isinstance(value, (int, str)):
        return _unwritten()
    if not spec:
        return str(value)
    start = 2 if len(spec) > 1 and spec[1] in "<>^" else 1 if spec[0] in "<>^" else 0
    kind = spec[-1] if len(spec) > start and spec[-1] in ("s" if isinstance(value, str) else "dbox") else ""
    width = spec[start : len(spec) - len(kind)]
    if width and not (width.isdigit() and len(width) < 9):
        give_up(UNWRITTEN)
    fill, size = spec[0] if start == 2 else Char(48 if width.startswith("0") else 32), index(int(width or "0"))
    if isinstance(value, str):
        text, align = value, spec[start - 1] if start else "<"
    else:
        base = 2 if kind == "b" else 8 if kind == "o" else 16 if kind == "x" else 10
        text, align = _signed(+value, "", base), spec[start - 1] if start else ">"
        if fill == "0" and not start:
            return text.zfill(size)
    spare = size - len(text)
    before = spare if align == ">" else spare // 2 if align == "^" else 0
    return fill * before + text + fill * (spare - before)


@literal
def filled(template: str, /, *given: Any, **named: Any) -> Any:
    """As `str.format`, for a template that is written out."""
    text = ""
    for number in indexes(evaluated(_count_fields, template)):
        before, key, spec = evaluated(_field, template, number)
        text += before
        if isinstance(key, int):
            text += format(given[key], spec)
        elif key is not None:
            text += format(dict(**named)[key], spec)
    return text


def _pieces(template: str) -> list[Any]:
    pieces = list(string.Formatter().parse(template))
    keys = [key for _, key, _, _ in pieces if key is not None]
    is_mixed = "" in keys and any(map(str.isdigit, keys))
    if is_mixed or any(
        how or not re.fullmatch(r"\w*", key or "") or "{" in (spec or "") for _, key, spec, how in pieces
    ):
        raise ValueError
    return pieces


def _count_fields(template: str) -> int:
    try:
        return len(_pieces(template))
    except ValueError:
        raise Refusal("this template for format() does not compile; use an f-string") from None


def _field(template: str, number: int) -> tuple[Any, ...]:
    pieces = _pieces(template)
    before, key, spec, _ = pieces[number]
    if key == "":
        return before, sum(each[1] == "" for each in pieces[:number]), spec
    return before, int(key) if key and key.isdigit() else key, spec
