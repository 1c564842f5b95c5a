"""`str.format` and `%`, for templates that are known while compiling."""

import re
import string
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from clew.compiler.refusal import Refusal
from clew.compiler.runtime.formatting import check_format, formatted
from clew.compiler.runtime.primitives import evaluated, give_up, indexes, is_constant, refuse
from clew.compiler.runtime.table import literal, pure

# Some plain text, and then a field: its place or name, the function that converts it, and its format.
Piece = tuple[str, int | str | None, Any, str]
Parser = Callable[[str], Iterator[Piece]]
_CONVERSIONS = {"s": str, "r": repr}
UNREAD = "this template does not compile; use an f-string"


def _braces(template: str) -> Iterator[Piece]:
    pieces, places = list(string.Formatter().parse(template)), count()
    keys = [key for _, key, _, _ in pieces if key is not None]
    for before, key, spec, how in pieces:
        is_mixed = key == "" and any(map(str.isdigit, keys))
        if is_mixed or how not in (None, *_CONVERSIONS) or not re.fullmatch(r"\w*", key or "") or "{" in (spec or ""):
            raise ValueError
        place = next(places) if key == "" else int(key) if key and key.isdigit() else key
        yield before, place, _CONVERSIONS.get(how or ""), spec or ""


def _percents(template: str) -> Iterator[Piece]:
    places = count()
    for text, field in re.findall(r"([^%]*)(%%|%[^a-zA-Z]*.?|\Z)", template, re.DOTALL):
        if field in ("", "%%"):
            yield text + field[1:], None, None, ""
            continue
        if not (found := re.fullmatch(r"%([-+0]*)(\d*)(\.\d+)?([srdixXofeg])", field, re.ASCII)):
            raise ValueError
        flags, width, precision, kind = found.groups("")
        if kind in _CONVERSIONS:
            spec = (("<" if "-" in flags else ">") + width) * bool(width) + precision
        else:
            padding = "+" * ("+" in flags) + "0" * ("0" in flags and "-" not in flags) + width
            spec = "<" * ("-" in flags) + padding + precision + kind.replace("i", "d")
        yield text, next(places), _CONVERSIONS.get(kind), spec


def _count(parse: Parser, template: str, only_fields: bool = False) -> int:
    try:
        return sum(key is not None or not only_fields for _, key, _, _ in parse(template))
    except ValueError:
        raise Refusal(UNREAD) from None


def _piece(parse: Parser, template: str, number: int) -> Piece:
    return list(parse(template))[number]


@literal
def filled(template: Any, /, *given: Any, **named: Any) -> Any:
    if not is_constant(template):
        refuse(UNREAD)
    _check(_braces, template, given, **named)
    return _text(_braces, template, given, **named)


@literal
def interpolated(template: Any, values: Any) -> Any:
    if not is_constant(template):
        refuse(UNREAD)
    given = values if isinstance(values, tuple) else (values,)
    if len(given) != evaluated(_count, _percents, template, True):
        give_up()
    _check(_percents, template, given)
    return _text(_percents, template, given)


@literal
def _check(parse: Parser, template: str, given: Any, /, **named: Any) -> None:
    for number in indexes(evaluated(_count, parse, template)):
        _, key, convert, spec = evaluated(_piece, parse, template, number)
        if key is not None:
            value = _field(key, given, **named)
            check_format("" if convert else value, spec)


@pure
@literal
def _text(parse: Parser, template: str, given: Any, /, **named: Any) -> Any:
    text = ""
    for number in indexes(evaluated(_count, parse, template)):
        before, key, convert, spec = evaluated(_piece, parse, template, number)
        text += before
        if key is not None:
            value = _field(key, given, **named)
            text += formatted(convert(value) if convert else value, spec)
    return text


@literal
def _field(key: Any, given: Any, /, **named: Any) -> Any:
    if isinstance(key, int):
        return given[key]
    pairs: Any = named.items()
    for place in indexes(len(pairs)):
        if pairs[place][0] == key:
            return pairs[place][1]
    raise KeyError
