"""Integers as machine words, which are taken to be unsigned here. A number's words are its two's complement."""

from typing import Any

from clew.compiler.runtime.primitives import cast, indexes, instruction, machine, select, width_of
from clew.compiler.runtime.table import unchecked

_DOUBLE, _HALF, _SIGN = 2**64, 2**32 - 1, -(2**63)
_ODD = 0x5851F42D4C957F2D


@unchecked
def unsigned(word: int) -> int:
    """Return the word in 128 bits."""
    return cast("zext", word, _DOUBLE)  # type: ignore[no-any-return]


@unchecked
def low(number: int) -> int:
    return cast("resize", number, 0)  # type: ignore[no-any-return]


@unchecked
def is_below(one: int, other: int) -> bool:
    return one ^ _SIGN < other ^ _SIGN


def leading_zeros(word: int) -> int:
    return machine("llvm.ctlz.i64", 0, word, False)  # type: ignore[no-any-return]


@unchecked
def length_of(number: int) -> int:
    """Return the `bit_length` of a machine integer, which is taken to be unsigned."""
    word, length = low(number), 64
    for place in indexes(width_of(number) // 64 - 1):
        higher = cast("resize", number >> 64 * place + 64, 0)
        word, length = select(higher != 0, (higher, 64 * place + 128), (word, length))
    return length - leading_zeros(word)


@unchecked
def scatter(word: int, lower: int, place: int) -> int:
    """Return what a word adds to a hash: itself if it is the first, and nothing if it only extends the sign."""
    product = unsigned(word - (lower >> 63)) * unsigned(1 + place * _ODD)
    return low(product) ^ low(product >> 64)


@unchecked
def scattered(number: int, first: int) -> int:
    """Return one word for a machine integer that is shifted left by `first` words, whatever its width."""
    total = lower = 0
    for place in indexes(width_of(number) // 64):
        word = cast("resize", number >> 64 * place, 0)
        total, lower = total + scatter(word, lower, first + place), word
    return total


@unchecked
def divide(upper: int, lower: int, divisor: int) -> tuple[int, int]:
    """Divide two words by one that is above the upper. LLVM would call a library that may not be there."""
    if upper == 0:
        return lower // divisor, lower % divisor
    shift = leading_zeros(divisor)
    upper, lower, divisor = machine("llvm.fshl.i64", 0, upper, lower, shift), lower << shift, divisor << shift
    first, rest = _divide_half(upper, instruction("lshr", lower, 32), divisor)
    second, rest = _divide_half(rest, lower & _HALF, divisor)
    return first << 32 | second, instruction("lshr", rest, shift)


@unchecked
def _divide_half(upper: int, half: int, divisor: int) -> tuple[Any, Any]:
    """A step of Knuth's algorithm D in base 2**32. The divisor's top bit is set, so a guess is at most 2 too high."""
    top = instruction("lshr", divisor, 32)
    guess = upper // top
    taken, there = guess * (divisor & _HALF), upper % top << 32 | half
    excess = select(is_below(there, taken), 1 + is_below(divisor, taken - there), 0)
    return guess - excess, there - taken + excess * divisor
