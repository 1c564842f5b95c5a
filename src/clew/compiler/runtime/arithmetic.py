"""The built-in functions on numbers."""

from typing import Any

from clew.compiler.runtime.primitives import give_up
from clew.compiler.runtime.table import implements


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
    total = start
    for each in iterable:
        total = total + each
    return total
