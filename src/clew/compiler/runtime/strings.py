"""The methods of a string, in either form. They work on bytes, since in UTF-8 a match can begin only at a character."""

from collections.abc import Iterator
from operator import index
from typing import Any

from clew.compiler.runtime import utf8
from clew.compiler.runtime.primitives import evaluated, give_up, indexes, item, raw, select
from clew.compiler.runtime.ranges import Slice
from clew.compiler.runtime.table import extends, implements, literal, pure, unchecked
from clew.compiler.runtime.templates import filled, interpolated
from clew.compiler.runtime.text import SIZE, Char, String, Text, as_text, builder, joined
from clew.compiler.runtime.utf8 import LAST_ASCII, put, word_at

NOT_ASCII = "the case or the kind of a character beyond ASCII is asked for; look it up in a dict or a set instead"
_LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_WIDE_SPACES = (
    "\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)


@extends(String)
@unchecked
class Strings:
    def __add__(self: Any, other: Any) -> Any:
        return joined(as_text(self), as_text(other)) if isinstance(other, String) else NotImplemented

    def __mul__(self: Any, times: Any) -> Any:
        return _repeated(as_text(self), index(times))

    __rmul__ = __mul__

    def __lt__(self: Any, other: Any) -> Any:
        return _order(self, other) < 0 if isinstance(other, String) else NotImplemented

    def __le__(self: Any, other: Any) -> Any:
        return _order(self, other) <= 0 if isinstance(other, String) else NotImplemented

    def __gt__(self: Any, other: Any) -> Any:
        return _order(self, other) > 0 if isinstance(other, String) else NotImplemented

    def __ge__(self: Any, other: Any) -> Any:
        return _order(self, other) >= 0 if isinstance(other, String) else NotImplemented

    def __reversed__(self: Any) -> Iterator[Any]:
        for place in range(len(self) - 1, -1, -1):
            yield self[place]

    # Searching.

    def __contains__(self: Any, part: Any) -> bool:
        return _search(as_text(self), part, 0) >= 0

    def find(self: Any, part: Any, start: Any = None, stop: Any = None, /) -> int:
        first, text = _window(self, start, stop)
        at = _search(text, part, 0)
        return -1 if at < 0 or first < 0 else first + len(text.cut(0, at))

    def rfind(self: Any, part: Any, start: Any = None, stop: Any = None, /) -> int:
        first, text = _window(self, start, stop)
        at = _search_back(text, as_text(part))
        return -1 if at < 0 or first < 0 else first + len(text.cut(0, at))

    def index(self: Any, part: Any, start: Any = None, stop: Any = None, /) -> int:
        return _found(self.find(part, start, stop))

    def rindex(self: Any, part: Any, start: Any = None, stop: Any = None, /) -> int:
        return _found(self.rfind(part, start, stop))

    def count(self: Any, part: Any, start: Any = None, stop: Any = None, /) -> int:
        first, text = _window(self, start, stop)
        if not (size := as_text(part).size):
            return 0 if first < 0 else len(text) + 1
        count, at = 0, _search(text, part, 0)
        while at >= 0:
            count, at = count + 1, _search(text, part, at + size)
        return count

    def startswith(self: Any, part: Any, start: Any = None, stop: Any = None, /) -> bool:
        first, text = _window(self, start, stop)
        return _has_end(text, part, False) and first >= 0

    def endswith(self: Any, part: Any, start: Any = None, stop: Any = None, /) -> bool:
        first, text = _window(self, start, stop)
        return _has_end(text, part, True) and first >= 0

    # Taking apart.

    def removeprefix(self: Any, part: Any, /) -> Any:
        text, part = as_text(self), as_text(part)
        return text.cut(part.size, text.size) if _has_end(text, part, False) else text

    def removesuffix(self: Any, part: Any, /) -> Any:
        text, part = as_text(self), as_text(part)
        return text.cut(0, text.size - part.size) if _has_end(text, part, True) else text

    def strip(self: Any, chars: Any = None, /) -> Any:
        return self.lstrip(chars).rstrip(chars)

    def lstrip(self: Any, chars: Any = None, /) -> Any:
        return self[_leading(iter(self), None if chars is None else _string(chars), True) :]

    def rstrip(self: Any, chars: Any = None, /) -> Any:
        return self[: len(self) - _leading(reversed(self), None if chars is None else _string(chars), True)]

    def partition(self: Any, separator: Any, /) -> Any:
        text, part = as_text(self), _separator(separator)
        at = _search(text, part, 0)
        return _around(text, at, part.size) if at >= 0 else _around(text, text.size, 0)

    def rpartition(self: Any, separator: Any, /) -> Any:
        text, part = as_text(self), _separator(separator)
        at = _search_back(text, part)
        return _around(text, at, part.size) if at >= 0 else _around(text, 0, 0)

    def split(self: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
        pieces: list[Any] = []
        rest, most = as_text(self), index(maxsplit)
        if sep is None:
            while (rest := rest.lstrip()) and len(pieces) != most:
                size = _leading(iter(rest), None, False)
                pieces.append(rest[:size])
                rest = rest[size:]
        else:
            size = _separator(sep).size
            while len(pieces) != most and (at := _search(rest, sep, 0)) >= 0:
                pieces.append(rest.cut(0, at))
                rest = rest.cut(at + size, rest.size)
        if rest or sep is not None:
            pieces.append(rest)
        return pieces

    def rsplit(self: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
        pieces = self[::-1].split(None if sep is None else as_text(sep)[::-1], maxsplit)
        return [piece[::-1] for piece in reversed(pieces)]

    def splitlines(self: Any, keepends: Any = False) -> Any:
        lines, rest, is_kept = [], as_text(self), index(keepends)
        while rest:
            size = _leading(iter(rest), _LINE_BREAKS, False)
            end = size + 1 + rest.startswith("\r\n", size)
            lines.append(rest[: end if is_kept else size])
            rest = rest[end:]
        return lines

    # Putting together.

    format, __mod__ = filled, interpolated

    def join(self: Any, pieces: Any, /) -> Any:
        if not isinstance(pieces, (list, tuple)):
            return _joined_with(as_text(self), pieces)
        for piece in pieces:
            _string(piece)
        return _joined_for_use(as_text(self), pieces)

    def replace(self: Any, old: Any, new: Any, count: Any = -1, /) -> Any:
        return _replaced(as_text(self), as_text(old), as_text(new), index(count))

    @staticmethod
    def maketrans(given: Any, others: Any = ..., dropped: Any = "", /) -> Any:
        if others is ...:
            if type(given) is not dict or not all(isinstance(key, (str, int)) for key in given):
                give_up("str.maketrans() is given something other than a plain dict of characters")
            return {ord(key) if isinstance(key, str) else key: value for key, value in given.items()}
        if not (isinstance(given, str) and isinstance(others, str) and isinstance(dropped, str)):
            raise TypeError
        table: Any = {ord(one): ord(other) for one, other in zip(given, others, strict=True)}
        for char in dropped:
            table[ord(char)] = None
        return table

    def translate(self: Any, table: Any, /) -> Any:
        made = builder(len(self))
        for char in self:
            try:
                new = table[char.code]
            except LookupError:
                new = char
            if new is not None:
                made = made.plus(chr(new) if isinstance(new, int) else new)
        return made.text()

    def ljust(self: Any, width: Any, fill: Any = " ", /) -> Any:
        return self + chr(ord(fill)) * _lack(self, width)

    def rjust(self: Any, width: Any, fill: Any = " ", /) -> Any:
        return chr(ord(fill)) * _lack(self, width) + self

    def center(self: Any, width: Any, fill: Any = " ", /) -> Any:
        lack = _lack(self, width)
        return self.rjust(len(self) + (lack >> 1) + (lack & index(width) & 1), fill).ljust(width, fill)

    def zfill(self: Any, width: Any, /) -> Any:
        sign = 1 if self and self[0] in "+-" else 0
        return self[:sign] + "0" * _lack(self, width) + self[sign:]

    # Case, and kinds of characters.

    def lower(self: Any) -> Any:
        return _recased(self, True, False)

    casefold = lower

    def upper(self: Any) -> Any:
        return _recased(self, False, True)

    def swapcase(self: Any) -> Any:
        return _recased(self, True, True)

    def capitalize(self: Any) -> Any:
        return self[:1].upper() + self[1:].lower()

    def title(self: Any) -> Any:
        made, is_in_word = builder(len(self)), False
        for char in self:
            made, is_in_word = made.plus(char.lower() if is_in_word else char.upper()), char.isalpha()
        return made.text()

    def isascii(self: Any) -> bool:
        return bool(self.code <= LAST_ASCII if isinstance(self, Char) else self.extent <= SIZE)

    def isspace(self: Any) -> bool:
        return len(self) > 0 and _leading(iter(self), None, True) == len(self)

    def isalpha(self: Any) -> bool:
        return 0 < len(self) == _tally(self, str.isalpha)

    def isalnum(self: Any) -> bool:
        return 0 < len(self) == _tally(self, str.isalnum)

    def isdigit(self: Any) -> bool:
        return 0 < len(self) == _tally(self, str.isdigit)

    isdecimal = isnumeric = isdigit

    def isprintable(self: Any) -> bool:
        return len(self) == _tally(self, str.isprintable)

    def isupper(self: Any) -> bool:
        return _tally(self, str.isupper) > 0 and not _tally(self, str.islower)

    def islower(self: Any) -> bool:
        return _tally(self, str.islower) > 0 and not _tally(self, str.isupper)

    def istitle(self: Any) -> bool:
        return _tally(self, str.isalpha) > 0 and bool(self == self.title())


def _string(given: Any) -> Any:
    return given if isinstance(given, Char) else as_text(given)


@unchecked
def _order(one: Any, other: Any) -> Any:
    if isinstance(one, Char) and isinstance(other, Char):
        return one.code - other.code
    one, other = as_text(one), as_text(other)
    return (
        utf8.order(one.units, other.units, select(one.size < other.size, one.size, other.size)) or one.size - other.size
    )


def _repeated(text: Any, times: int) -> Any:
    if times > SIZE or (times > 0 and times * text.size > SIZE):
        give_up("a string is repeated too many times")
    return _copies(text, times if times > 0 else 0)


@pure
@unchecked
def _copies(text: Any, times: int) -> Any:
    units = raw("B", times * text.size + 8)
    for turn in range(times):
        utf8.write(text.units, text.size, units, turn * text.size)
    return Text(units, times * text.extent)


@unchecked
def _lack(string: Any, width: Any) -> int:
    return index(width) - len(string) if index(width) > len(string) else 0


@unchecked
def _search(text: Any, part: Any, at: int) -> int:
    """Return the first byte from `at` on where `part` begins, or -1."""
    if isinstance(part, Char) and part.code <= LAST_ASCII:
        at = utf8.find_byte(text.units, part.code, at, text.extent & SIZE)
        return at if at < text.extent & SIZE else -1
    return _search_text(text, as_text(part), at)


@unchecked
def _search_text(text: Any, part: Any, at: int) -> int:
    if not (size := part.extent & SIZE):
        return at
    end = (text.extent & SIZE) - size + 1
    while (at := utf8.find_byte(text.units, word_at(part.units, 0) & 255, at, end)) < end:
        if not utf8.order(text.units + at, part.units, size):
            return at
        at += 1
    return -1


@unchecked
def _search_back(text: Any, part: Any) -> int:
    for at in range(text.size - part.size, -1, -1):
        if not utf8.order(text.units + at, part.units, part.size):
            return at
    return -1


def _found(place: int) -> int:
    if place < 0:
        raise ValueError
    return place


@unchecked
def _window(string: Any, start: Any, stop: Any) -> Any:
    """Return where a search begins, and in what. It begins at -1 if not even an empty string is to be found there."""
    if start is None and stop is None:
        return 0, as_text(string)
    first, last, _ = Slice(start, stop, None).indices(len(string))
    return -1 if first > last or (start is not None and index(start) > len(string)) else first, string[first:last]


@unchecked
def _has_end(text: Any, part: Any, is_last: bool) -> bool:
    if isinstance(part, tuple):
        for place in indexes(len(part)):  # noqa: SIM110
            if _has_end(text, as_text(item(part, place)), is_last):
                return True
        return False
    part = as_text(part)
    spare = text.size - part.size
    return spare >= 0 and not utf8.order(text.units + (spare if is_last else 0), part.units, part.size)


@unchecked
def _leading(chars: Any, among: Any, is_wanted: bool) -> int:
    """Count the first characters that are, or that are not, among some. `None` stands for white space."""
    count = 0
    for char in chars:
        if among is not None:
            is_among = char in among
        elif char.code <= LAST_ASCII:
            is_among = 9 <= char.code <= 13 or 28 <= char.code <= 32
        else:
            is_among = char in _WIDE_SPACES
        if is_among != is_wanted:
            break
        count += 1
    return count


def _separator(given: Any) -> Any:
    if not (text := as_text(given)):
        raise ValueError
    return text


@unchecked
def _around(text: Any, at: int, size: int) -> Any:
    return text.cut(0, at), text.cut(at, at + size), text.cut(at + size, text.size)


def _joined_with(separator: Any, pieces: Any) -> Any:
    made, is_first = builder(), True
    for piece in pieces:
        if separator.extent and not is_first:
            made = made.plus(separator)
        made, is_first = made.plus(piece), False
    return made.text()


@pure
def _joined_for_use(separator: Any, pieces: Any) -> Any:
    return _joined_with(separator, pieces)


@pure
@unchecked
def _replaced(text: Any, old: Any, new: Any, most: int) -> Any:
    made, done, at = builder(text.size), 0, 0
    while most and at <= text.size and (at := _search_text(text, old, at)) >= 0:
        if old.size or at == text.size or word_at(text.units, at) & 0xC0 != 0x80:
            made, done, most = made.plus(text.cut(done, at)).plus(new), at + old.size, most - (most > 0)
        at += old.size or 1
    return made.plus(text.cut(done, text.size)).text()


@unchecked
def _recased(string: Any, lowers: bool, uppers: bool) -> Any:
    if not string.isascii():
        give_up(NOT_ASCII)
    if isinstance(string, Char):
        code = string.code
        return Char(code ^ select((lowers and 65 <= code <= 90) or (uppers and 97 <= code <= 122), 32, 0))
    units = raw("B", string.extent + 8)
    for at in range(string.extent):
        put(units, at, _recased(Char(word_at(string.units, at) & LAST_ASCII), lowers, uppers).code)
    return Text(units, string.extent)


@literal
@unchecked
def _tally(string: Any, test: Any) -> int:
    """Count the characters that pass one of Python's tests."""
    if not string.isascii():
        give_up(NOT_ASCII)
    (low, high), count = evaluated(_passing, test), 0
    for char in string:
        count += select(char.code < 64, low, high) >> (char.code & 63) & 1
    return count


def _passing(test: Any) -> tuple[int, ...]:
    """Return the ASCII characters that pass, as the bits of two signed words."""
    halves = (sum(test(chr(start + bit)) << bit for bit in range(64)) for start in (0, 64))
    return tuple(half - (half >> 63 << 64) for half in halves)


implements(str.maketrans)(Strings.maketrans)
