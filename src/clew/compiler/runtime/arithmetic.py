"""The built-in functions on numbers."""

import sys
from math import inf
from typing import Any

from clew.compiler.runtime.primitives import give_up
from clew.compiler.runtime.table import implements

# Python 3.12 began to make up for the rounding errors of a sum of floats. Version 3.14 does so for more of its terms.
COMPENSATES, COMPENSATES_ALL = sys.version_info >= (3, 12), sys.version_info >= (3, 14)


@implements(abs)
def abs_(number: Any, /) -> Any:
    return number.__abs__() if hasattr(number, "__abs__") else give_up()


@implements(round)
def round_(number: Any, ndigits: Any = None) -> Any:
    if not hasattr(number, "__round__"):
        give_up()
    return number.__round__() if ndigits is None else number.__round__(ndigits)


@implements(divmod)
def divmod_(one: Any, other: Any, /) -> Any:
    if hasattr(one, "__divmod__") and (result := one.__divmod__(other)) is not NotImplemented:
        return result
    if hasattr(other, "__rdivmod__") and (result := other.__rdivmod__(one)) is not NotImplemented:
        return result
    give_up()


@implements(pow)
def pow_(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    if not isinstance(base, int) or not isinstance(exp, int) or not isinstance(mod, int):
        give_up("pow() with a modulus is given something other than integers")
    if mod == 0:
        raise ValueError
    base, exp, result = _inverse(base % mod, mod) if exp < 0 else base % mod, abs(exp), 1 % mod
    for place in range(exp.bit_length() - 1, -1, -1):
        result = _product(result, result, mod)
        if exp >> place & 1:
            result = _product(result, base, mod)
    return result


def _product(one: int, other: int, modulus: int) -> int:
    return one * other % modulus


def _inverse(number: int, modulus: int) -> int:
    other, factor, next_factor = abs(modulus), 1, 0
    while other:
        whole = number // other
        number, other, factor, next_factor = other, number % other, next_factor, factor - whole * next_factor
    if number != 1:
        raise ValueError
    return factor % modulus


@implements(sum)
def sum_(iterable: Any, /, start: Any = 0) -> Any:
    if isinstance(start, str):
        give_up()
    if COMPENSATES:
        return _compensated(iterable, start)
    total = start
    for each in iterable:
        total = total + each
    return total


def _compensated(iterable: Any, total: Any) -> Any:
    """Python compensates only until it meets something other than a float or an integer that fits a word."""
    error, is_plain = 0.0, _is_plain(total) and not isinstance(total, bool)
    for each in iterable:
        if COMPENSATES_ALL and isinstance(total, (float, complex)) and not _is_float(each):
            give_up("sum() meets floats among other numbers; convert them all with float()")
        if isinstance(total, float) and _is_float(total) and is_plain:
            if isinstance(each, float) and _is_float(each):
                total, lost = exact_sum(total, each)
                error += lost
                continue
            if not _is_plain(each):
                total, error = _corrected(total, error), 0.0
        total = total + each
        is_plain = is_plain and _is_plain(each) and _is_plain(total)
    return _corrected(total, error) if isinstance(total, float) and _is_float(total) else total


def _is_float(value: Any) -> bool:
    return isinstance(value, float) and type(value) is float


def _is_plain(value: Any) -> bool:
    return -(2**63) <= value <= 2**63 - 1 if isinstance(value, int) else _is_float(value)


def _corrected(total: float, error: float) -> float:
    return total + error if error != 0.0 and abs(error) < inf else total


def exact_sum(one: float, other: float) -> tuple[float, float]:
    """Return the rounded sum, and what the rounding has lost."""
    total = one + other
    return total, (one - total) + other if abs(one) >= abs(other) else (other - total) + one
