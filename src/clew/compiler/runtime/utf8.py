"""UTF-8 in raw memory, a word at a time. A surrogate is encoded as any other code point is.

Memory is only ever touched as whole words, so that LLVM sees which reads depend on which writes. Up to a word past
the end of a string is therefore read, which all memory allows, and written, for which whoever allocates leaves room.
"""

from typing import Any

from clew.compiler.runtime.primitives import address_of, copy, machine, raw_at, select
from clew.compiler.runtime.protocols import stir
from clew.compiler.runtime.table import cold, unchecked

LAST_ASCII = 127
_LOW_BITS = 0x0101010101010101
_HIGH_BITS = ~0x7F7F7F7F7F7F7F7F


def word_at(units: Any, at: int) -> int:
    return raw_at("Q", address_of(units + at))[0]  # type: ignore[no-any-return]


def put(units: Any, at: int, word: int) -> None:
    raw_at("Q", address_of(units + at))[0] = word


@unchecked
def head(units: Any, size: int) -> int:
    """Return the first word, with zeros for what lies past the end."""
    return word_at(units, 0) & select(size < 8, (1 << 8 * size) - 1, -1)  # type: ignore[no-any-return]


@unchecked
def write(source: Any, size: int, target: Any, at: int) -> None:
    put(target, at, word_at(source, 0))
    if size > 8:
        copy(source, 8, target, at + 8, size - 8)


@unchecked
def order(one: Any, other: Any, size: int) -> int:
    """Compare so many bytes as `memcmp` does, which is the order of their code points too."""
    at = 0
    while at < size:
        left, right = word_at(one, at), word_at(other, at)
        if left != right:
            shift = machine("llvm.cttz.i64", 0, left ^ right, True) & -8
            return select(at + (shift >> 3) < size, (left >> shift & 255) - (right >> shift & 255), 0)  # type: ignore[no-any-return]
        at += 8
    return 0


@unchecked
def find_byte(units: Any, byte: int, at: int, end: int) -> int:
    """Return the first place of a byte, or if there is none, a place that is not before `end`."""
    while at < end:
        word = word_at(units, at) ^ byte * _LOW_BITS
        if zeros := (word - _LOW_BITS) & ~word & _HIGH_BITS:
            return at + (machine("llvm.cttz.i64", 0, zeros, True) >> 3)  # type: ignore[no-any-return]
        at += 8
    return at


@unchecked
def mix_long(code: int, units: Any, size: int) -> int:
    """Stir in more than a word, in two lanes that the processor works on at once."""
    at, other = 0, size
    while at + 16 < size:
        code, other = stir(code, word_at(units, at)), stir(other, word_at(units, at + 8))
        at += 16
    return stir(stir(code, word_at(units, select(at + 8 < size, at, 0))), stir(other, word_at(units, size - 8)))


@unchecked
def size_of(code: int) -> int:
    return 1 + (code > LAST_ASCII) + (code > 0x7FF) + (code > 0xFFFF)


@cold
@unchecked
def encoded(code: int) -> int:
    """Return the bytes of a code point beyond ASCII."""
    word, size = 0, size_of(code)
    for _ in range(size - 1):
        word, code = (word | 0x80 | code & 63) << 8, code >> 6
    return word | (0xF00 >> size & 255) | code


@cold
@unchecked
def decoded(word: int) -> int:
    """Return the code point that a word begins with."""
    code, mark = word & 255, 0x40
    if code <= LAST_ASCII:
        return code
    while code & mark:
        word >>= 8
        code, mark = code << 6 | word & 63, mark << 5
    return code & mark - 1


@cold
@unchecked
def offset_of(units: Any, place: int, size: int) -> int:
    """Return the byte at which a character starts."""
    at = 0
    while place > 8:
        place, at = place - 8 + followers_in(word_at(units, at)), at + 8
    while at < size:
        if word_at(units, at) & 0xC0 != 0x80 and (place := place - 1) < 0:
            break
        at += 1
    return at


@cold
@unchecked
def count_followers(units: Any, size: int) -> int:
    """Return how many bytes are not the first of their character."""
    count = at = 0
    while at < size:
        count, at = count + followers_in(head(units + at, size - at)), at + 8
    return count


@unchecked
def followers_in(word: int) -> int:
    return machine("llvm.ctpop.i64", 0, word & ~(word << 1) & _HIGH_BITS)  # type: ignore[no-any-return]
