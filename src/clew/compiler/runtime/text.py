"""The two forms of a string, and their operators. `strings` has the methods that they share."""

from collections.abc import Iterator
from operator import index
from typing import Any

from clew.compiler.runtime import utf8
from clew.compiler.runtime.objects import Member
from clew.compiler.runtime.primitives import Raw, address_of, below, give_up, position, raw, refuse
from clew.compiler.runtime.protocols import stir
from clew.compiler.runtime.ranges import Slice
from clew.compiler.runtime.table import Struct, cold, implements, pure, unchecked
from clew.compiler.runtime.utf8 import LAST_ASCII, head, put, word_at

# The low half of an extent. One that is no greater than this is that of an ASCII string, and is its length.
SIZE = (1 << 32) - 1
_ASCII: Any = "".join(map(chr, range(LAST_ASCII + 1)))


class String(Struct):
    """A string in either form."""


@implements(str)
@unchecked
class Char(String):
    """A string of one character, which needs no memory."""

    code: int

    @staticmethod
    def fits(given: str) -> bool:
        return len(given) == 1

    @staticmethod
    def lower(given: str) -> tuple[int]:
        return (ord(given),)

    lift = chr

    def __len__(self) -> int:
        return 1

    def __iter__(self) -> Iterator[Any]:
        yield self

    def __getitem__(self, key: Any) -> Any:
        return Text.of(self)[key]

    def __eq__(self, other: Any) -> Any:
        return self.code == other.code if isinstance(other, Char) else NotImplemented

    def __mix__(self, code: int) -> int:
        return stir(code, self.encoded())

    def encoded(self) -> int:
        return self.code if self.code <= LAST_ASCII else utf8.encoded(self.code)


@implements(str)
@unchecked
class Text(String):
    """A string in UTF-8. A slice shares the memory of the whole.

    Attributes:
        extent: In its low half the number of bytes, and in its high half by how many the characters are fewer. So
            extents add as strings do, and are equal where these are.
    """

    units: Raw
    extent: int

    @staticmethod
    def lower(given: str) -> tuple[bytes, int]:
        if given.isascii():
            return given.encode(), len(given)
        units = given.encode("utf-8", "surrogatepass")
        return units, len(units) + (len(units) - len(given) << 32)

    @staticmethod
    def lift(units: Any, extent: int) -> str:
        return bytes(units[: extent & SIZE]).decode("utf-8", "surrogatepass")

    @staticmethod
    @pure
    def of(char: Any) -> Any:
        return Text(_ASCII.units + char.code, 1) if char.code <= LAST_ASCII else _beyond_ascii(char.code)

    def __len__(self) -> int:
        return (self.extent & SIZE) - (self.extent >> 32)

    def __bool__(self) -> bool:
        return self.extent != 0

    def __iter__(self) -> Iterator[Any]:
        at = 0
        while at < self.extent & SIZE:
            code = word_at(self.units, at) & 255
            if code > LAST_ASCII:
                code = utf8.decoded(word_at(self.units, at))
                at += utf8.size_of(code) - 1
            at += 1
            yield Char(code)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, Slice):
            if self.extent <= SIZE:
                return Char(word_at(self.units, position(key, self.extent)) & LAST_ASCII)
            return Char(utf8.decoded(word_at(self.units, self.offset(position(key, len(self))))))
        if key.step is not None:
            return _picked(self, key.places(len(self)))
        start, size = key.stretch(len(self))
        return Text(self.units + start, size) if self.extent <= SIZE else _characters(self, start, size)

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, Char):
            return len(self) == 1 and head(self.units, self.extent & SIZE) == other.encoded()
        if not isinstance(other, Text):
            return NotImplemented
        if self.extent != other.extent:
            return False
        if self.extent <= 8:
            return head(self.units, other.extent) == head(other.units, other.extent)
        is_shared = address_of(self.units) == address_of(other.units)
        return is_shared or not utf8.order(self.units, other.units, self.extent & SIZE)

    def __mix__(self, code: int) -> int:
        size = self.extent & SIZE
        return stir(code, head(self.units, size)) if size <= 8 else utf8.mix_long(code, self.units, size)

    @property
    def size(self) -> int:
        return self.extent & SIZE

    def offset(self, place: int) -> int:
        """Return the byte at which a character starts."""
        return place if self.extent <= SIZE else utf8.offset_of(self.units, place, self.extent & SIZE)

    def cut(self, start: int, stop: int) -> Any:
        """Return what lies between two bytes."""
        followers = 0 if self.extent <= SIZE else utf8.count_followers(self.units + start, stop - start)
        return Text(self.units + start, stop - start + (followers << 32))


@unchecked
class Builder(Struct):
    """A string that grows at its end. Only the latest builder may be added to."""

    units: Raw
    extent: int
    room: int

    def plus(self, piece: Any) -> Any:
        text, units, room = as_text(piece), self.units, self.room
        used, size = self.extent & SIZE, text.extent & SIZE
        if used + size > room:
            units = _moved(units, used, room := 2 * (used + size))
        utf8.write(text.units, size, units, used)
        return Builder(units, self.extent + text.extent, room)

    def text(self) -> Any:
        return Text(self.units, self.extent)


@unchecked
def builder(room: int = 16) -> Any:
    return Builder(raw("B", room + 8), 0, room)


@cold
@unchecked
def _moved(units: Any, size: int, room: int) -> Any:
    utf8.write(units, size, moved := raw("B", room + 8), 0)
    return moved


def as_text(string: Any) -> Any:
    if isinstance(string, Text):
        return string
    if isinstance(string, Char):
        return Text.of(string)
    if not isinstance(string, str):
        give_up()
    if not isinstance(string, Member):
        refuse("{} does not compile as a string; convert it with str() beforehand", string)
    return as_text(string.value)  # type: ignore[attr-defined]


@pure
@unchecked
def joined(first: Any, second: Any) -> Any:
    left, right = first.extent & SIZE, second.extent & SIZE
    units = raw("B", left + right + 8)
    if left + right < 8:  # A word that is written in one piece can be read back sooner.
        put(units, 0, head(first.units, left) | word_at(second.units, 0) << 8 * left)
    else:
        utf8.write(first.units, left, units, 0)
        utf8.write(second.units, right, units, left)
    return Text(units, first.extent + second.extent)


@cold
@unchecked
def _beyond_ascii(code: int) -> Any:
    put(units := raw("B", 8), 0, utf8.encoded(code))
    size = utf8.size_of(code)
    return Text(units, size + (size - 1 << 32))


@cold
@unchecked
def _characters(text: Any, start: int, count: int) -> Any:
    return text.cut(text.offset(start), text.offset(start + count))


@pure
def _picked(text: Any, places: range) -> Any:
    made = builder(text.size)
    for place in places:
        made = made.plus(text[place])
    return made.text()


@implements(ord)
def ord_(string: Any) -> Any:
    if isinstance(string, Char):
        return string.code
    if len(text := as_text(string)) != 1:
        raise TypeError
    return text[0].code


@implements(chr)
def chr_(code: Any) -> Any:
    if not below(index(code), 0x110000):
        if not -(1 << 31) <= code < 1 << 31:
            give_up()
        raise ValueError
    return Char(index(code))
