"""The `math` module. Like Python, it calls the C library, and reads errors off the result."""

import math
from collections.abc import Callable
from math import inf
from typing import Any

from clew.compiler.runtime.arithmetic import exact_sum
from clew.compiler.runtime.floats import WHOLE, real, with_sign
from clew.compiler.runtime.primitives import give_up, machine
from clew.compiler.runtime.table import FUNCTIONS, cold, implements

_FLOAT_BITS = 1023
# Squares of these, and the errors of the squares, are ordinary floats.
_LEAST_NORM, _MOST_NORM = 2.0**-400, 2.0**400


def _of_library(name: str, if_infinite: type[Exception]) -> Callable[[Any], float]:
    overflows = if_infinite is OverflowError

    def apply(x: Any, /) -> float:
        number = real(x)
        result: float = machine(name, 0.0, number)
        if not abs(result) < inf:
            _check(result, number, 0.0, overflows)
        return result

    return apply


def _check(result: float, one: float, other: float, overflows: bool) -> None:
    if result != result and one == one and other == other:
        raise ValueError
    if abs(result) == inf and abs(one) < inf and abs(other) < inf:
        if overflows:
            raise OverflowError
        raise ValueError


for _name in ("sin", "cos", "tan", "asin", "acos", "atan", "tanh", "asinh", "acosh", "atanh", "log1p", "cbrt"):
    FUNCTIONS[getattr(math, _name)] = _of_library(_name, ValueError)
for _name in ("exp", "exp2", "expm1", "sinh", "cosh"):
    FUNCTIONS[getattr(math, _name)] = _of_library(_name, OverflowError)
_log, _log2, _log10 = (_of_library(each, ValueError) for each in ("log", "log2", "log10"))


def _for_logarithm(x: Any) -> Any:
    if isinstance(x, int) and x.bit_length() > _FLOAT_BITS:
        give_up("the logarithm of an integer is asked for that is too large for a float")
    return x


@implements(math.log)
def log(x: Any, base: Any = ..., /) -> float:
    return _log(_for_logarithm(x)) if base is ... else log(x) / log(base)


@implements(math.log2)
def log2(x: Any, /) -> float:
    return _log2(_for_logarithm(x))


@implements(math.log10)
def log10(x: Any, /) -> float:
    return _log10(_for_logarithm(x))


@implements(math.sqrt)
def sqrt(x: Any, /) -> Any:
    if (number := real(x)) < 0.0:
        raise ValueError
    return machine("llvm.sqrt.f64", 0.0, number)


@implements(math.atan2)
def atan2(y: Any, x: Any, /) -> Any:
    return machine("atan2", 0.0, real(y), real(x))


@implements(math.pow)
def pow_(x: Any, y: Any, /) -> Any:
    base, exponent = real(x), real(y)
    _check(result := machine("pow", 0.0, base, exponent), base, exponent, base != 0.0)
    return result


@implements(math.fmod)
def fmod(x: Any, y: Any, /) -> Any:
    one, other = real(x), real(y)
    _check(result := machine("fmod", 0.0, one, other), one, other, False)
    return result


@implements(math.fabs)
def fabs(x: Any, /) -> float:
    return abs(real(x))


@implements(math.copysign)
def copysign(x: Any, y: Any, /) -> float:
    if (sign := real(y)) != sign:
        give_up("the sign of a NaN is asked for")
    return with_sign(real(x), sign)


@implements(math.degrees)
def degrees(x: Any, /) -> float:
    return real(x) * (180.0 / math.pi)


@implements(math.radians)
def radians(x: Any, /) -> float:
    return real(x) * (math.pi / 180.0)


@implements(math.floor)
def floor(x: Any, /) -> Any:
    return (x if hasattr(x, "__floor__") else real(x)).__floor__()


@implements(math.ceil)
def ceil(x: Any, /) -> Any:
    return (x if hasattr(x, "__ceil__") else real(x)).__ceil__()


@implements(math.trunc)
def trunc(x: Any, /) -> Any:
    return x.__trunc__() if hasattr(x, "__trunc__") else give_up()


@implements(math.isfinite)
def isfinite(x: Any, /) -> bool:
    return abs(real(x)) < inf


@implements(math.isinf)
def isinf(x: Any, /) -> bool:
    return abs(real(x)) == inf


@implements(math.isnan)
def isnan(x: Any, /) -> bool:
    number = real(x)
    return number != number


@implements(math.isclose)
def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> bool:
    one, other, share, gap = real(a), real(b), real(rel_tol), real(abs_tol)
    if share < 0.0 or gap < 0.0:
        raise ValueError
    if one == other or abs(one) == inf or abs(other) == inf:
        return one == other
    return abs(other - one) <= abs(share * other) or abs(other - one) <= abs(share * one) or abs(other - one) <= gap


@implements(math.hypot)
def hypot(*coordinates: Any) -> float:
    return _norm(real(each) for each in coordinates)


@implements(math.dist)
def dist(p: Any, q: Any, /) -> float:
    if len(p) != len(q):
        raise ValueError
    return _norm(real(one) - real(other) for one, other in zip(p, q))  # noqa: B905


def _norm(parts: Any) -> float:
    """Each version of Python has its own way to a correctly rounded result, unless that is very close to a tie."""
    total, error, is_zero = 0.0, 0.0, True
    for part in parts:
        square = part * part
        total, lost = exact_sum(total, square)
        error, is_zero = error + lost + machine("llvm.fma.f64", 0.0, part, part, -square), is_zero and part == 0.0
    if is_zero:
        return 0.0
    root: float = machine("llvm.sqrt.f64", 0.0, total)
    step: float = (machine("llvm.fma.f64", 0.0, -root, root, total) + error) / (2.0 * root + 5e-324)
    if not _LEAST_NORM < root < _MOST_NORM or root + step * (1 + 2**-38) != root + step * (1 - 2**-38):
        give_up("a distance is too large, too small or too close to a tie to be rounded just as Python does")
    return root + step


@implements(math.fsum)
def fsum(numbers: Any, /) -> float:
    """Shewchuk's method: the exact sum is kept as floats that do not overlap, from the smallest up."""
    parts: list[float] = []
    for each in numbers:
        total, kept = real(each), 0
        for part in parts:
            total, lost = exact_sum(total, part)
            parts[kept], kept = lost, kept + (lost != 0.0)
        if not abs(total) < inf:
            give_up("fsum() meets a sum that is not finite")
        parts[kept:] = (total,)
    total = lost = 0.0
    while parts and lost == 0.0:
        total, lost = exact_sum(total, parts.pop())
    # A tie is broken by whatever is left.
    if parts and (lost < 0.0) == (parts[-1] < 0.0) and (total + 2.0 * lost) - total == 2.0 * lost:
        return total + 2.0 * lost
    return total


@implements(math.prod)
def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    for each in iterable:
        start = start * each
    return start


# Integers.


def _whole(number: Any) -> Any:
    return number.__index__() if hasattr(number, "__index__") else give_up()


def _natural(given: Any) -> Any:
    if (number := _whole(given)) < 0:
        raise ValueError
    return number


@implements(math.gcd)
def gcd(*integers: Any) -> int:
    result = 0
    for each in integers:
        other = abs(_whole(each))
        while result:
            result, other = other % result, result
        result = other
    return result


@implements(math.lcm)
def lcm(*integers: Any) -> int:
    result = 1
    for each in integers:
        other = abs(_whole(each))
        result = result // gcd(result, other) * other if other else 0
    return result


@implements(math.isqrt)
def isqrt(n: Any, /) -> int:
    number = _natural(n)
    return int(sqrt(number)) if number < int(WHOLE) else _newton(number)


@cold
def _newton(number: int) -> int:
    root = number >> number.bit_length() // 2 - 1
    while (lower := root + number // root >> 1) < root:
        root = lower
    return root


@implements(math.factorial)
def factorial(n: Any, /) -> int:
    return perm(n, n)


@implements(math.perm)
def perm(n: Any, k: Any = None, /) -> int:
    size, taken, result = _natural(n), _natural(n if k is None else k), 1
    for place in range(taken if taken <= size else 0):
        result *= size - place
    return result if taken <= size else 0


@implements(math.comb)
def comb(n: Any, k: Any, /) -> int:
    size, taken, result = _natural(n), _natural(k), 1
    for place in range(min(taken, size - taken)):
        result = result * (size - place) // (place + 1)
    return result if taken <= size else 0
