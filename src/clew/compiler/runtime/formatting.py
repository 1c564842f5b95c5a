"""`str`, `repr` and `format`.

Most formatted strings only name a move, and are never read. So the work is `pure`, and what cannot be formatted here
gives up rather than being refused: either way it is dropped with its result.
"""

from math import inf
from operator import index
from typing import Any

from clew.compiler.runtime.decimals import LEAST_PLAIN, MOST_PLACES, MOST_PLAIN, fewest_places, rounded
from clew.compiler.runtime.floats import with_sign
from clew.compiler.runtime.objects import Member, members_of
from clew.compiler.runtime.primitives import evaluated, give_up, is_constant, is_script, item, raw
from clew.compiler.runtime.showing import is_users, shown
from clew.compiler.runtime.table import by_family, implements, is_library, literal, pure, unchecked
from clew.compiler.runtime.text import Text, as_text
from clew.compiler.runtime.utf8 import put

UNWRITTEN = "a value is turned into text that is then read; keep to ordinary numbers, plain strings, and tuples of them"
# Python may be set to refuse as few as 640 decimal digits.
MOST_DECIMAL_BITS = 2000


@implements(str)
@pure
@by_family
def str_(object: Any = "") -> Any:
    if isinstance(object, Member):
        return item(evaluated(_texts, type(object), str), object._place_)
    if hasattr(object, "__text__"):
        return object.__text__()
    if hasattr(object, "__plain__"):  # One of NumPy's numbers that is written as Python's is.
        return repr(object.__plain__())
    if is_script() and evaluated(is_users, type(object), "__str__"):
        return _checked(object.__str__())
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
    if type(value) is float:
        return _fixed(value, -1)
    if (
        type(value) is str
        and (not is_script() or value.isascii())
        and value.isprintable()
        and "'" not in value
        and "\\" not in value
    ):
        return "'" + value + "'"
    if type(value) is tuple:
        return "(" + ", ".join(map(repr, value)) + (",)" if len(value) == 1 else ")")
    if type(value) is list:
        return "[" + ", ".join(map(repr, value)) + "]"
    return _checked(shown(value)) if is_script() else _unwritten()


@by_family
def _checked(text: Any) -> Any:
    return text if type(text) is str else _unwritten()


def _texts(cls: Any, show: Any) -> tuple[str, ...]:
    return tuple(map(show, members_of(cls)))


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


def _fixed(number: float, places: int) -> Any:
    """Write a float with so many digits after the point, or if that is -1 with as few as identify it."""
    if not (size := abs(number)) < inf:
        return "nan" if number != number else "inf" if number > 0 else "-inf"
    if size >= MOST_PLAIN or places > MOST_PLACES or (places < 0 and 0 < size < LEAST_PLAIN):
        give_up(UNWRITTEN)
    places = fewest_places(size) if places < 0 else places
    digits = _digits(index(rounded(size, places)[0]), 10).zfill(places + 1)
    sign, point = "-" * (with_sign(1.0, number) < 0), len(digits) - places
    return sign + digits[:point] + "." * (places > 0) + digits[point:]


@implements(format)
@literal
def format_(value: Any, spec: Any = "", /) -> Any:
    if not is_constant(spec):
        return _styled(value, _style(as_text(spec))) if spec else _unstyled(value)
    check_format(value, spec)
    return formatted(value, spec)


@literal
@by_family
def check_format(value: Any, spec: str) -> None:
    if spec and not evaluated(_allows, int if isinstance(value, int) else type(value), spec):
        give_up("a format does not suit its value, or that is neither a real number nor a string")


def _allows(cls: Any, spec: str) -> bool:
    """Say whether no value of a class makes this format raise."""
    is_known = cls in (int, float, str) or (is_library(cls) and hasattr(cls, "item"))
    try:
        return is_known and not spec.endswith("c") and isinstance(format(cls(1), spec), str)
    except (ValueError, TypeError):
        return False


@pure
@literal
@by_family
def formatted(value: Any, spec: str) -> Any:
    if not spec:
        return _unstyled(value)
    return _styled(float(value) if spec[-1] == "f" and hasattr(value, "__index__") else value, evaluated(_style, spec))


@by_family
def _unstyled(value: Any) -> Any:
    if isinstance(value, Member):
        return item(evaluated(_texts, type(value), format), value._place_)
    is_plain = is_script() and not evaluated(is_users, type(value), "__format__")
    return str(value) if is_plain or evaluated(is_library, type(value)) else _unwritten()


def _style(spec: str) -> tuple[Any, ...]:
    """Read `[[fill]align][+][0][width][,][.places][type]`. The type of anything else is given as "?".

    A constant is read while compiling, so that only the code that it calls for is translated.
    """
    start = 2 if len(spec) > 1 and spec[1] in "<>^" else 1 if spec[0] in "<>^" else 0
    has_plus = spec.startswith("+", start)
    rest = spec[start + has_plus :].lstrip("0123456789")
    width, has_commas = spec[start + has_plus : len(spec) - len(rest)], rest.startswith(",")
    kind, places = rest[has_commas:], 6
    if len(kind) > 2 and kind[0] == "." and kind[-1] == "f" and kind[1:-1].isdigit() and len(kind) < 5:
        kind, places = "f", int(kind[1:-1])
    fill = spec[0] if start == 2 else "0" if width.startswith("0") else " "
    if len(width) > 8 or (has_commas and (fill == "0" or kind not in ("", "d", "f"))):
        kind, width = "?", ""
    return fill, spec[start - 1] if start else "", has_plus, int(width or "0"), has_commas, places, kind


@literal
@by_family
def _styled(given: Any, style: tuple[Any, ...]) -> Any:
    fill, align, has_plus, width, has_commas, places, kind = style
    value = given.__plain__() if hasattr(given, "__plain__") else given
    if isinstance(value, Member) or not isinstance(value, (int, float, str)):
        return _unwritten()
    if isinstance(value, str):
        text = value if kind in ("", "s") and not has_plus and not has_commas else _unwritten()
    else:
        text = _numeral(value, places, kind)
        text = _grouped(text) if has_commas else text
        text = "+" + text if has_plus and not text.startswith("-") else text
        if fill == "0" and not align:
            return text.zfill(width)
    if not width:
        return text
    spare, is_left = width - len(text), align == "<" or (not align and isinstance(value, str))
    before = 0 if is_left else spare // 2 if align == "^" else spare
    return fill * before + text + fill * (spare - before)


@literal
def _numeral(number: Any, places: int, kind: str) -> Any:
    if isinstance(number, float):
        return _fixed(number, places if kind else -1) if kind == "f" or not kind else _unwritten()
    base = 10 if kind == "d" or not kind else 2 if kind == "b" else 8 if kind == "o" else 16
    if base == 16 and kind != "x" and kind != "X":
        return _unwritten()
    text = _signed(+number, "", base)
    return text.upper() if kind == "X" else text


def _grouped(text: Any) -> Any:
    for place in range(len(text.partition(".")[0]) - 3, text.startswith("-"), -3):
        text = text[:place] + "," + text[place:]
    return text
