"""Complex numbers. A product or a quotient that is not finite is left to the interpreter, as versions differ there."""

import operator
from math import inf
from typing import Any

from clew.compiler.runtime.floats import Binary
from clew.compiler.runtime.primitives import cast, give_up, machine, refuse
from clew.compiler.runtime.protocols import Inexact, mix, stir
from clew.compiler.runtime.table import implements

# From Python 3.14 on, a real operand has no imaginary part, where before that was zero. It shows in the sign of zero.
KEEPS_REALS = repr((complex(0.0, -0.0) + 0.0).imag) == "-0.0"
# Some builds of Python round `a * b + c` only once.
FUSES = (complex(0.1, 0.1) * complex(0.1, 0.1)).real != 0.0
MOST_EXPONENT = 100


def _times(one: float, other: float) -> float:
    product = one * other
    if FUSES and machine("llvm.fma.f64", 0.0, one, other, -product) != 0.0:
        give_up("a product of complex numbers is inexact, and this build of Python rounds it in its own way")
    return product


def _finite(across: float, up: float) -> Any:
    if not abs(across) + abs(up) < inf:
        give_up("a product or a quotient of complex numbers is not finite")
    return Complex(across, up)


def _sum(one: Any, other: Any) -> Any:
    if isinstance(one, float) or isinstance(other, float):
        return Complex(one.real + other.real, other.imag if isinstance(one, float) else one.imag)
    return Complex(one.real + other.real, one.imag + other.imag)


def _difference(one: Any, other: Any) -> Any:
    return _sum(one, -other)


def _product(one: Any, other: Any) -> Any:
    if isinstance(one, float):
        return _finite(one * other.real, one * other.imag)
    if isinstance(other, float):
        return _product(other, one)
    across = _times(one.real, other.real) - _times(one.imag, other.imag)
    return _finite(across, _times(one.real, other.imag) + _times(one.imag, other.real))


def _quotient(one: Any, other: Any) -> Any:
    """Smith's method: divide through by the larger part of the divisor."""
    if isinstance(other, float):
        return _finite(one.real / other, one.imag / other)
    if isinstance(one, float):
        give_up("a real number is divided by a complex one; convert it with complex()")
    if abs(other.real) >= abs(other.imag):
        ratio = other.imag / other.real
        size = other.real + _times(other.imag, ratio)
        return _finite((one.real + _times(one.imag, ratio)) / size, (one.imag - _times(one.real, ratio)) / size)
    if other != other:
        give_up("a number is divided by a NaN that is complex")
    ratio = other.real / other.imag
    size = _times(other.real, ratio) + other.imag
    return _finite((_times(one.real, ratio) + one.imag) / size, (_times(one.imag, ratio) - one.real) / size)


def _arithmetic(apply: Binary) -> tuple[Binary, Binary]:
    """Return an operator's method and the reflected one."""

    def forward(self: Any, other: Any) -> Any:
        return apply(self, _operand(other)) if _is_number(other) else NotImplemented

    def reflected(self: Any, other: Any) -> Any:
        return apply(_operand(other), self) if _is_number(other) else NotImplemented

    return forward, reflected


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float, complex))


def _operand(number: Any) -> Any:
    if isinstance(number, complex):
        return number
    return float(number) if KEEPS_REALS else Complex(float(number), 0.0)


@implements(complex)
class Complex(Inexact):
    real: float
    imag: float

    @staticmethod
    def lower(number: complex) -> tuple[float, float]:
        return number.real, number.imag

    lift = complex

    @staticmethod
    def make(real: Any = 0.0, imag: Any = 0.0) -> Any:
        if not hasattr(real, "__float__") or not hasattr(imag, "__float__") or hasattr(real, "__complex__"):
            refuse("complex() compiles only for real numbers")
        return Complex(float(real), float(imag))

    __add__, __radd__ = _arithmetic(_sum)
    __sub__, __rsub__ = _arithmetic(_difference)
    __mul__, __rmul__ = _arithmetic(_product)
    __truediv__, __rtruediv__ = _arithmetic(_quotient)

    def __pow__(self, exponent: Any) -> Any:
        if not isinstance(exponent, int) or abs(exponent) > MOST_EXPONENT:
            give_up("a complex number is raised to a power that is not an integer from -100 to 100")
        result, square, left = Complex(1.0, 0.0), self, operator.index(abs(exponent))
        while left:
            result = _product(result, square) if left & 1 else result
            square, left = _product(square, square) if left > 1 else square, left >> 1
        return _quotient(Complex(1.0, 0.0), result) if exponent <= 0 else result

    def __neg__(self) -> Any:
        return Complex(-self.real, -self.imag)

    def __pos__(self) -> Any:
        return self

    def conjugate(self) -> Any:
        return Complex(self.real, -self.imag)

    def __abs__(self) -> float:
        size: float = machine("hypot", 0.0, self.real, self.imag)
        if size == inf and abs(self.real) < inf and abs(self.imag) < inf:
            raise OverflowError
        return size

    def __bool__(self) -> bool:
        return self.real != 0.0 or self.imag != 0.0

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, complex):
            return (self.real == other.real) & (self.imag == other.imag)
        return self.imag == 0.0 and bool(self.real == other.real) if _is_number(other) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return NotImplemented

    __le__ = __gt__ = __ge__ = __lt__

    def __mix__(self, code: int) -> int:
        if self.imag == 0.0:
            return mix(code, self.real)
        # Adding zero makes the two zeros one.
        return stir(stir(code, cast("bitcast", self.real + 0.0, 0)), cast("bitcast", self.imag, 0))
