"""Floats. `front.numbers` writes their arithmetic in place, but for what is here."""

import operator
from collections.abc import Callable
from math import inf
from typing import Any

from clew.compiler.runtime.numerals import float_in, folded_float
from clew.compiler.runtime.primitives import cast, evaluated, give_up, is_constant, machine
from clew.compiler.runtime.protocols import stir
from clew.compiler.runtime.table import cold, extends, literal
from clew.compiler.runtime.words import scattered

Binary = Callable[[Any, Any], Any]
# Past these, a float is always a whole number, and no longer fits a word.
WHOLE, VAST = 2.0**52, 2.0**63


def real(number: Any) -> float:
    """Convert as `math` does, which reads no strings."""
    if isinstance(number, str):
        raise TypeError
    if hasattr(number, "__float__"):
        return number.__float__()  # type: ignore[no-any-return]
    if hasattr(number, "__index__"):
        return number.__index__().__float__()  # type: ignore[no-any-return]
    give_up()


def with_sign(size: float, sign: float) -> float:
    return machine("llvm.copysign.f64", 0.0, size, sign)  # type: ignore[no-any-return]


def _divided(one: float, other: float) -> tuple[float, float]:
    if other == 0.0:
        raise ZeroDivisionError
    remainder = machine("fmod", 0.0, one, other)
    quotient = (one - remainder) / other
    if remainder == 0.0:
        remainder = with_sign(0.0, other)
    elif (other < 0.0) != (remainder < 0.0):
        quotient, remainder = quotient - 1.0, remainder + other
    if quotient == 0.0:
        return with_sign(0.0, one / other), remainder
    whole = machine("llvm.floor.f64", 0.0, quotient)
    return whole + 1.0 if quotient - whole > 0.5 else whole, remainder


def _power(base: float, exponent: float) -> float:
    result: float = machine("pow", 0.0, base, exponent)
    if not abs(result) < inf and abs(base) < inf and abs(exponent) < inf:
        if result != result:
            give_up("a negative number is raised to a fractional power; make it complex first")
        if base == 0.0:
            raise ZeroDivisionError
        raise OverflowError
    return result


def _quotient(one: float, other: float) -> float:
    return _divided(one, other)[0]


def _remainder(one: float, other: float) -> float:
    return _divided(one, other)[1]


def _arithmetic(apply: Binary) -> tuple[Binary, Binary]:
    """Return an operator's method and the reflected one. NumPy's floats are Python's too, but have their own."""

    def forward(self: float, other: Any) -> Any:
        if isinstance(other, int) or type(other) is float:
            return apply(self, float(other))
        return NotImplemented

    def reflected(self: float, other: Any) -> Any:
        if isinstance(other, int) or type(other) is float:
            return apply(float(other), self)
        return NotImplemented

    return forward, reflected


def _comparison(holds: Binary) -> Binary:
    def compare(self: float, other: Any) -> Any:
        if not isinstance(other, int):
            return holds(self, other) if type(other) is float else NotImplemented
        # Rounding keeps the order, but may make a tie.
        rounded = other.__rounded__()  # type: ignore[attr-defined]
        if self != rounded:
            return holds(self, rounded)
        return holds(int(self), other) if abs(self) < inf else holds(self, 0.0)

    return compare


@extends(float)
class Float:
    @staticmethod
    @literal
    def make(number: Any = 0.0) -> Any:
        if not isinstance(number, str):
            return real(number)
        known = evaluated(folded_float, number) if is_constant(number) else None
        return float_in(number) if known is None else known

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(_quotient)
    __mod__, __rmod__ = _arithmetic(_remainder)
    __divmod__, __rdivmod__ = _arithmetic(_divided)
    __pow__, __rpow__ = _arithmetic(_power)
    __eq__, __lt__, __le__ = map(_comparison, (operator.eq, operator.lt, operator.le))
    __gt__, __ge__ = map(_comparison, (operator.gt, operator.ge))

    def __float__(self: Any) -> Any:
        return self

    conjugate, real = __float__, property(__float__)

    @property
    def imag(self) -> float:
        return 0.0

    def __abs__(self: Any) -> Any:
        return machine("llvm.fabs.f64", 0.0, self)

    def __int__(self: Any) -> Any:
        return cast("fptosi", self, 0) if abs(self) < VAST else _vast_integer(self)

    __trunc__ = __int__

    def __floor__(self: Any) -> int:
        return int(machine("llvm.floor.f64", 0.0, self))

    def __ceil__(self: Any) -> int:
        return int(machine("llvm.ceil.f64", 0.0, self))

    def __round__(self: Any, ndigits: Any = None) -> Any:
        if ndigits is None:
            return int(machine("llvm.rint.f64", 0.0, self))
        return _rounded(self, operator.index(ndigits))

    def is_integer(self: Any) -> bool:
        return bool(self - machine("llvm.floor.f64", 0.0, self) == 0.0)

    def __mix__(self: Any, code: int) -> int:
        if not self.is_integer():
            return stir(code, cast("bitcast", self, 0) if self == self else 0)
        return stir(code, cast("fptosi", self, 0) if abs(self) < VAST else _vast_word(self))


def _parts(number: float) -> tuple[int, int]:
    """Return `m` and `e` such that a large finite number is `m << e`."""
    bits = cast("bitcast", number, 0)
    mantissa = bits & 2**52 - 1 | 2**52
    return -mantissa if bits < 0 else mantissa, (bits >> 52 & 2047) - 1075


@cold
def _vast_integer(number: float) -> int:
    if number != number:
        raise ValueError
    if abs(number) == inf:
        raise OverflowError
    mantissa, exponent = _parts(number)
    return mantissa << exponent


@cold
def _vast_word(number: float) -> int:
    mantissa, exponent = _parts(number)
    return scattered(cast("resize", mantissa, 2**64) << exponent % 64, exponent // 64)


def _rounded(number: float, digits: int) -> float:
    """Python rounds the exact decimal expansion. So does this, while the power of ten and the result are exact."""
    if not abs(number) < inf or (digits >= 0 and abs(number) >= WHOLE):
        return number
    scale = 1.0
    for _ in range(digits if digits <= 22 else 0):
        scale *= 10.0
    scaled = number * scale
    if not 0 <= digits <= 22 or abs(scaled) >= WHOLE:
        give_up("round() is asked for a negative number of digits, or for more than a float has")
    whole, error = machine("llvm.rint.f64", 0.0, scaled), machine("llvm.fma.f64", 0.0, number, scale, -scaled)
    if abs(scaled - whole) == 0.5 and error != 0.0:
        whole = scaled + with_sign(0.5, error)
    return with_sign(whole / scale, number)
