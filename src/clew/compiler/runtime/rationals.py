"""`fractions.Fraction`."""

import fractions
import operator
from math import gcd
from numbers import Number
from typing import Any

from clew.compiler.runtime.floats import Binary
from clew.compiler.runtime.primitives import give_up, refuse
from clew.compiler.runtime.protocols import mix
from clew.compiler.runtime.table import Struct, by_family, implements

MIXED = "a Fraction meets a number that is not an int, a float or a Fraction"


def _reduced(above: int, below: int) -> Any:
    if below == 0:
        raise ZeroDivisionError
    common = gcd(above, below) if below > 0 else -gcd(above, below)
    return Fraction(above // common, below // common)


def _sum(one: Any, other: Any) -> Any:
    above = one.numerator * other.denominator + other.numerator * one.denominator
    return _reduced(above, one.denominator * other.denominator)


def _difference(one: Any, other: Any) -> Any:
    return _sum(one, -other)


def _product(one: Any, other: Any) -> Any:
    return _reduced(one.numerator * other.numerator, one.denominator * other.denominator)


def _quotient(one: Any, other: Any) -> Any:
    return _reduced(one.numerator * other.denominator, one.denominator * other.numerator)


def _floor(one: Any, other: Any) -> Any:
    return one.numerator * other.denominator // (one.denominator * other.numerator)


def _remainder(one: Any, other: Any) -> Any:
    return one - other * _floor(one, other)


def _rounded(number: Any) -> Any:
    try:
        return number.numerator / number.denominator
    except OverflowError:
        give_up("a Fraction is too large for a float")


def _exact(number: Any) -> Any:
    return number if isinstance(number, Fraction) else Fraction(int(number), 1)


def _arithmetic(exact: Binary, inexact: Binary) -> tuple[Binary, Binary]:
    """Return an operator's method and the reflected one."""

    @by_family
    def apply(own: Any, other: Any, is_left: bool) -> Any:
        if isinstance(other, (int, Fraction)):
            return exact(own, _exact(other)) if is_left else exact(_exact(other), own)
        if type(other) is float:
            return inexact(_rounded(own), other) if is_left else inexact(other, _rounded(own))
        return give_up(MIXED) if isinstance(other, Number) else NotImplemented

    return lambda self, other: apply(self, other, True), lambda self, other: apply(self, other, False)


def _comparison(holds: Binary) -> Binary:
    def compare(self: Any, other: Any) -> Any:
        if isinstance(other, (int, Fraction)):
            return holds(self.numerator * _exact(other).denominator, _exact(other).numerator * self.denominator)
        if type(other) is not float:
            return give_up(MIXED) if isinstance(other, Number) else NotImplemented
        if self.denominator == 1:
            return holds(self.numerator, other)
        # Rounding keeps the order, unless it makes the two equal.
        is_exact = self.denominator.bit_count() == 1 and max(self.denominator, abs(self.numerator)) < 2**53
        if _rounded(self) == other and not is_exact:
            give_up("a Fraction is compared with the float that is nearest to it")
        return holds(_rounded(self), other)

    return compare


@implements(fractions.Fraction)
class Fraction(Struct):
    numerator: int
    denominator: int

    @staticmethod
    def lower(given: Any) -> tuple[int, int]:
        return given.numerator, given.denominator

    lift = staticmethod(fractions.Fraction)

    @staticmethod
    def make(numerator: Any = 0, denominator: Any = 1) -> Any:
        if not isinstance(numerator, (int, Fraction)) or not isinstance(denominator, (int, Fraction)):
            refuse("a new Fraction compiles only from integers and Fractions")
        return _quotient(_exact(numerator), _exact(denominator))

    __add__, __radd__ = _arithmetic(_sum, operator.add)
    __sub__, __rsub__ = _arithmetic(_difference, operator.sub)
    __mul__, __rmul__ = _arithmetic(_product, operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(_quotient, operator.truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(_floor, operator.floordiv)
    __mod__, __rmod__ = _arithmetic(_remainder, operator.mod)
    __eq__, __lt__, __le__ = map(_comparison, (operator.eq, operator.lt, operator.le))
    __gt__, __ge__ = map(_comparison, (operator.gt, operator.ge))

    def __neg__(self) -> Any:
        return Fraction(-self.numerator, self.denominator)

    def __abs__(self) -> Any:
        return Fraction(abs(self.numerator), self.denominator)

    def __bool__(self) -> bool:
        return self.numerator != 0

    def __floor__(self) -> int:
        return self.numerator // self.denominator

    def __ceil__(self) -> int:
        return -(-self.numerator // self.denominator)

    def __trunc__(self) -> int:
        return self.__floor__() if self.numerator > 0 else self.__ceil__()

    __int__ = __trunc__

    def __round__(self, ndigits: Any = None) -> int:
        if ndigits is not None:
            refuse("round() to some digits does not compile for a Fraction")
        nearest, rest = divmod(2 * self.numerator + self.denominator, 2 * self.denominator)
        return nearest if rest else nearest & ~1

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __float__(self) -> float:
        """A search would otherwise round a `value` or a score."""
        give_up("a Fraction is used as a float or as a `value`; divide its numerator by its denominator")

    def __mix__(self, code: int) -> int:
        return mix(code, self.numerator) if self.denominator == 1 else mix(code, _rounded(self))

    def __text__(self) -> str:
        return str(self.numerator) if self.denominator == 1 else f"{self.numerator}/{self.denominator}"
