"""Exact comparison of products that outgrow a machine word. Only compiled code can call this."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _product_is_less(typer: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Say whether `a * b < c * d`, for any signed 64-bit integers, by multiplying to 128 bits."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = [builder.sext(argument, ir.IntType(128)) for argument in arguments]
        return builder.icmp_signed("<", builder.mul(*wide[:2]), builder.mul(*wide[2:]))

    return types.boolean(types.int64, types.int64, types.int64, types.int64), emit


product_is_less = intrinsic(_product_is_less)
