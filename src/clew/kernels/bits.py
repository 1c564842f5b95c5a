"""Counting the bits of a machine word, in one instruction each. Only compiled code can call these.

Each takes an integer of any width, signed or not, as its bit pattern, and returns an `int64`.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

# LLVM's flag for whether the count of a zero word may be left undefined.
_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)


def _counting(word: Any, instruction: str, *flags: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        count = getattr(builder, instruction)(*arguments, *flags)
        return context.cast(builder, count, word, types.int64)

    if not isinstance(word, types.Integer):
        return None
    word = types.unliteral(word)
    return types.int64(word), emit


def _popcount(typer: Any, word: Any) -> Any:
    """Count the bits that are set."""
    return _counting(word, "ctpop")


def _trailing_zeros(typer: Any, word: Any) -> Any:
    """Return the index of the lowest bit that is set, or the word's width if none is."""
    return _counting(word, "cttz", _ZERO_IS_DEFINED)


popcount = intrinsic(_popcount)
trailing_zeros = intrinsic(_trailing_zeros)
