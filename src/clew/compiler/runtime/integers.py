"""The methods of integers and booleans, in any form. An operator gets here if `front.numbers` has no code for it."""

import operator
from math import inf
from typing import Any

from clew.compiler.runtime import bigs
from clew.compiler.runtime.bigs import Big, big, held_as, word_of
from clew.compiler.runtime.floats import Binary
from clew.compiler.runtime.numerals import integer_in
from clew.compiler.runtime.primitives import cast, give_up, indexes, is_constant, machine, select, width_of
from clew.compiler.runtime.protocols import stir
from clew.compiler.runtime.table import extends, literal, unchecked
from clew.compiler.runtime.words import divide, length_of, low, scatter, scattered

NEGATIVE_POWER = "an integer is raised to a negative power; make it a float"


def _arithmetic(apply: Binary) -> tuple[Binary, Binary]:
    """Return an operator's method and the reflected one."""

    def forward(self: int, other: Any) -> Any:
        return apply(+self, +other) if isinstance(other, int) else NotImplemented

    def reflected(self: int, other: Any) -> Any:
        return apply(+other, +self) if isinstance(other, int) else NotImplemented

    return forward, reflected


def _on_bigs(apply: Binary) -> tuple[Binary, Binary]:
    def on_bigs(one: int, other: int) -> Any:
        return apply(big(one), big(other))

    return _arithmetic(on_bigs)


def _comparison(holds: Binary) -> Binary:
    def compare(self: int, other: Any) -> Any:
        return holds(bigs.order(big(self), big(+other)), 0) if isinstance(other, int) else NotImplemented

    return compare


def _divided(one: int, other: int) -> tuple[int, int]:
    """The remainder is held as the divisor is, so that a wide number's width does not spread."""
    if isinstance(one, Big) or isinstance(other, Big) or width_of(other) > 64:
        quotient, remainder = bigs.divided(big(one), big(other))
        return quotient, held_as(remainder, other)
    if width_of(one) == 64:
        return one // other, one % other
    if other == 0:
        raise ZeroDivisionError
    # For a positive divisor, ~a // b is ~(a // b).
    whole, rest = _by_word(one if one >= 0 else ~one, _size(other))
    if one < 0:
        whole, rest = ~whole, _complement(rest, _size(other))
    if other > 0:
        return whole, rest
    return (~whole, rest + other) if rest else (-whole, 0)


@unchecked
def _complement(remainder: int, divisor: int) -> int:
    return divisor + ~remainder


@unchecked
def _by_word(number: int, divisor: int) -> tuple[int, int]:
    quotient, rest = cast("resize", 0, number), 0
    for place in indexes(width_of(number) // 64):
        word = cast("resize", number >> width_of(number) - 64 - 64 * place, 0)
        word, rest = (0, word) if place == 0 and word < divisor else divide(rest, word, divisor)
        quotient = quotient << 64 | cast("zext", word, number)
    return quotient, rest


def _quotient(one: int, other: int) -> int:
    quotient = _divided(one, other)[0]
    if isinstance(one, Big) or not isinstance(quotient, Big):
        return quotient
    return -one if other == -1 else held_as(quotient, one)


def _remainder(one: int, other: int) -> int:
    return _divided(one, other)[1]


def _ratio(one: int, other: int) -> float:
    """A quotient of over 54 bits, whose last is set unless it is exact, rounds as the true one does."""
    shift = 56 + other.bit_length() - one.bit_length()
    whole, rest = bigs.divided(big(big(one) << max(shift, 0)), big(big(other) << max(-shift, 0)))
    if not one:
        return 0.0 if other > 0 else -0.0
    if not -960 < shift < 1070:
        give_up("the quotient of two integers is at the very end of the range of floats")
    return machine("ldexp", 0.0, float(whole.top | bool(rest)), -shift)  # type: ignore[no-any-return]


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        give_up(NEGATIVE_POWER)
    result = 1
    for place in range(exponent.bit_length() - 1, -1, -1):
        result = result * result
        if exponent >> place & 1:
            result = result * base
    return result


@unchecked
def _size(number: int) -> int:
    """The result is unsigned."""
    return select(number < 0, -number, +number)  # type: ignore[no-any-return]


def _fits_word(number: Any) -> bool:
    return not isinstance(number, Big) and width_of(number) == 64


@extends(int)
class Integer:
    @staticmethod
    def make(number: Any = 0, base: Any = None) -> Any:
        if isinstance(number, str):
            return integer_in(number, 10 if base is None else operator.index(base))
        if base is not None:
            give_up()
        if hasattr(number, "__int__"):
            return number.__int__()
        if hasattr(number, "__index__"):
            return +number.__index__()
        give_up()

    __add__, __radd__ = _on_bigs(bigs.add)
    __sub__, __rsub__ = _on_bigs(bigs.subtract)
    __mul__, __rmul__ = _on_bigs(bigs.multiply)
    __lshift__, __rlshift__ = _on_bigs(bigs.shift_left)
    __rshift__, __rrshift__ = _on_bigs(bigs.shift_right)
    __or__, __ror__ = _on_bigs(bigs.either)
    __xor__, __rxor__ = _on_bigs(bigs.differing)
    __floordiv__, __rfloordiv__ = _arithmetic(_quotient)
    __mod__, __rmod__ = _arithmetic(_remainder)
    __truediv__, __rtruediv__ = _arithmetic(_ratio)
    __pow__, __rpow__ = _arithmetic(_power)
    __eq__, __lt__, __le__ = map(_comparison, (operator.eq, operator.lt, operator.le))
    __gt__, __ge__ = map(_comparison, (operator.gt, operator.ge))

    @literal
    def __and__(self: Any, other: Any) -> Any:
        if not isinstance(other, int):
            return NotImplemented
        if is_constant(other) and 0 <= other < 2**63:
            return word_of(big(self), 0) & other
        return bigs.both(big(self), big(+other))

    __rand__ = __and__

    def __divmod__(self: Any, other: Any) -> Any:
        return (self // other, self % other) if isinstance(other, int) else NotImplemented

    def __rdivmod__(self: Any, other: Any) -> Any:
        return (other // self, other % self) if isinstance(other, int) else NotImplemented

    def __index__(self: Any) -> Any:
        return +self

    __int__ = __trunc__ = __floor__ = __ceil__ = conjugate = __index__
    real = numerator = property(__index__)

    @property
    def imag(self) -> int:
        return 0

    @property
    def denominator(self) -> int:
        return 1

    def __low__(self: Any) -> int:
        """Return the lowest word."""
        return word_of(self, 0) if isinstance(self, Big) else low(self)

    def __neg__(self: Any) -> Any:
        return -big(self)

    def __abs__(self: Any) -> Any:
        return -self if self < 0 else +self

    def __round__(self: Any, ndigits: Any = None) -> Any:
        if ndigits is None or operator.index(ndigits) >= 0:
            return +self
        unit = 10 ** -operator.index(ndigits)
        whole, rest = divmod(self, unit)
        return (whole + (rest + (whole & 1) > unit - rest)) * unit

    def __rounded__(self: Any) -> Any:
        """Return the nearest float, which may be infinite."""
        if _fits_word(self):
            return cast("sitofp", low(self), 0.0)  # type: ignore[arg-type]
        shift = length - 62 if (length := self.bit_length()) > 62 else 0
        top = self >> shift
        # The last bit stands for all that are dropped.
        leading = operator.index(top) | (top << shift != self)
        return machine("ldexp", 0.0, cast("sitofp", leading, 0.0), shift if shift < 999 else 999)

    def __float__(self: Any) -> float:
        rounded: float = self.__rounded__()
        if (isinstance(self, Big) or width_of(self) > 1024) and abs(rounded) == inf:
            raise OverflowError
        return rounded

    @unchecked
    def bit_length(self: Any) -> int:
        if not isinstance(self, Big):
            return length_of(_size(self))
        size: Any = abs(self)
        return 64 * len(size.rest) + length_of(size.top)

    @unchecked
    def bit_count(self: Any) -> int:
        count = 0
        if isinstance(self, Big):
            size: Any = abs(self)
            for place in range(len(size.rest) + 1):
                count += machine("llvm.ctpop.i64", 0, word_of(size, place))
        else:
            size = _size(self)
            for place in indexes(width_of(size) // 64):
                count += machine("llvm.ctpop.i64", 0, cast("resize", size >> 64 * place, 0))
        return count

    @unchecked
    def __mix__(self: Any, code: int) -> int:
        if not isinstance(self, Big):
            return stir(code, +self if width_of(self) == 64 else scattered(self, 0))
        total = lower = 0
        for place in range(len(self.rest) + 1):
            total, lower = total + scatter(word_of(self, place), lower, place), word_of(self, place)
        return stir(code, total)
