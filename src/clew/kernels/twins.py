"""Compile a plain function, so that one source runs both ways. Importing this module imports Numba."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from types import BuiltinFunctionType, FunctionType
from typing import Any

from numba import uintp

from clew.kernels import bits, bitsets, plain, wide
from clew.kernels.kernel import inline, kernel


@inline
def _bisect_right(values: Any, value: int, start: int, stop: int) -> int:
    length = stop - start
    while length > 1:
        half = length >> 1
        start += half if values[uintp(start + half - 1)] <= value else 0
        length -= half
    return start + (1 if length and values[start] <= value else 0)


# What is compiled in place of each function whose own source will not do.
_STAND_INS: dict[Any, Any] = {
    bisect_right: _bisect_right,
    bitsets.popcount: bits.popcount,
    bitsets.trailing_zeros: bits.trailing_zeros,
    plain.product_is_less: wide.product_is_less,
    plain.unsigned: uintp,
}


@cache
def compiled_twin(function: Callable[..., Any]) -> Any:
    """Return `function` as a kernel, with the plain functions that it calls by name inlined."""
    return kernel(_calling_compiled_helpers(function))


@cache
def _helper(function: Callable[..., Any]) -> Any:
    return _STAND_INS.get(function) or inline(_calling_compiled_helpers(function))


def _calling_compiled_helpers(caller: Any) -> Callable[..., Any]:
    names = dict(caller.__globals__)
    for name in caller.__code__.co_names:
        if isinstance(names.get(name), FunctionType | BuiltinFunctionType):
            names[name] = _helper(names[name])
    return FunctionType(caller.__code__, names, caller.__name__)
