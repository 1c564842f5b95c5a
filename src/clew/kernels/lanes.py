"""Eight 32-bit words as one value, for kernels.

`& | ^ + -`, `~` and unary minus work lane by lane and wrap around. `<<` and `>>` shift every lane by one integer
below 32, and fill with zeros. Arrays are contiguous `uint32`, and no index is checked.

LLVM turns these into the vector instructions that the processor has, or into scalar ones.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8

_WORD, _LONG = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, WIDTH)
_ZEROS = ir.Constant(_VECTOR, [0] * WIDTH)


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("clew.Lanes")


_LANES = Lanes()
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _instruction(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make an intrinsic of `emit(context, builder, *values)`. An array arrives as a pointer to its first word."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
                for kind, value in zip(parameters, arguments, strict=True)
            ]
            return emit(context, builder, *values)

        # Numba reads the number of arguments from the signature of the function that types the call.
        typed = result(*parameters), generate
        typers: dict[int, Any] = {
            1: lambda typer, a: typed,
            2: lambda typer, a, b: typed,
            3: lambda typer, a, b, c: typed,
            4: lambda typer, a, b, c, d: typed,
        }
        typer = typers[len(parameters)]
        typer.__name__, typer.__doc__ = emit.__name__, emit.__doc__
        return intrinsic(typer)

    return decorate


def has_avx2(context: Any) -> bool:
    """Say whether the code that Numba's `context` generates may use AVX2."""
    _triple, _processor, features = context.codegen().magic_tuple()
    return "+avx2" in features.split(",")


def _address(builder: Any, words: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(words, [index]), _VECTOR.as_pointer())


def _broadcast(builder: Any, word: Any) -> Any:
    return builder.shuffle_vector(builder.insert_element(_ZEROS, word, _WORD(0)), _ZEROS, _ZEROS)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _packing_orders(builder: Any, kind: Any, lanes: int) -> Any:
    """Return a table that gives, for each set of so many lanes, the indexes of their items in order and then zeros."""
    sets = [[at for at in range(kind.count) if keep >> at * lanes // kind.count & 1] for keep in range(1 << lanes)]
    orders = [ir.Constant(kind, items + [0] * (kind.count - len(items))) for items in sets]
    name = "clew.packing_orders"
    table = ir.Constant(ir.ArrayType(kind, len(orders)), orders)
    return builder.module.globals.get(name) or cgutils.global_constant(builder, name, table)


def _permuted(builder: Any, items: Any, order: Any) -> Any:
    """LLVM has no shuffle by a variable order. It makes NEON's `tbl` of the portable form, but misses AVX2's."""
    if items.type == _VECTOR:
        return _call(builder, "llvm.x86.avx2.permd", _VECTOR, items, order)
    permuted = ir.Constant(items.type, None)
    for place in map(_WORD, range(items.type.count)):
        item = builder.extract_element(items, builder.extract_element(order, place))
        permuted = builder.insert_element(permuted, item, place)
    return permuted


_WORDS = types.uint32[::1]


@_instruction(_LANES, types.uint32)
def splat(context: Any, builder: Any, word: Any) -> Any:
    """`splat(word)` has the low 32 bits of `word` in every lane."""
    return _broadcast(builder, word)


@_instruction(_LANES, _WORDS, types.int64)
def load(context: Any, builder: Any, words: Any, index: Any) -> Any:
    """`load(words, index)` reads `words[index : index + WIDTH]`."""
    return builder.load(_address(builder, words, index), align=4)


@_instruction(types.none, _WORDS, types.int64, _LANES)
def store(context: Any, builder: Any, words: Any, index: Any, lanes: Any) -> Any:
    """`store(words, index, lanes)` writes `words[index : index + WIDTH]`."""
    builder.store(lanes, _address(builder, words, index), align=4)
    return context.get_dummy_value()


@_instruction(types.none, _WORDS, types.int64, _LANES, types.int64)
def store_packed(context: Any, builder: Any, words: Any, index: Any, lanes: Any, keep: Any) -> Any:
    """`store_packed(words, index, lanes, keep)` writes the lanes in the set `keep` side by side from `index`.

    What follows them, up to `index + WIDTH`, is overwritten with anything.
    """
    # AVX2 permutes eight words. NEON and SSSE3 permute sixteen bytes.
    width, kind = (WIDTH, _VECTOR) if has_avx2(context) else (4, ir.VectorType(ir.IntType(8), 16))
    for first in range(0, WIDTH, width):
        places = ir.Constant(ir.VectorType(_WORD, width), list(range(first, first + width)))
        part = builder.bitcast(builder.shuffle_vector(lanes, _ZEROS, places), kind)
        kept = builder.and_(builder.lshr(keep, _LONG(first)), _LONG((1 << width) - 1))
        order = builder.load(builder.gep(_packing_orders(builder, kind, width), [_LONG(0), kept]))
        address = builder.bitcast(builder.gep(words, [index]), kind.as_pointer())
        builder.store(_permuted(builder, part, order), address, align=4)
        index = builder.add(index, builder.ctpop(kept))
    return context.get_dummy_value()


@_instruction(types.int64, _LANES)
def zero_lanes(context: Any, builder: Any, lanes: Any) -> Any:
    """`zero_lanes(lanes)` is the set of lanes that hold zero: bit i stands for lane i."""
    return builder.zext(builder.bitcast(builder.icmp_unsigned("==", lanes, _ZEROS), ir.IntType(WIDTH)), _LONG)


@_instruction(_LANES, _LANES)
def bit_counts(context: Any, builder: Any, lanes: Any) -> Any:
    """`bit_counts(lanes)` has lanes that add up to the number of bits set. Counting them in pairs is cheapest."""
    pairs = builder.bitcast(lanes, ir.VectorType(_LONG, WIDTH // 2))
    return builder.bitcast(_call(builder, f"llvm.ctpop.v{WIDTH // 2}i64", pairs.type, pairs), _VECTOR)


@_instruction(types.int64, _LANES)
def total(context: Any, builder: Any, lanes: Any) -> Any:
    """`total(lanes)` is the sum of the lanes, which must fit 32 bits."""
    return builder.zext(_call(builder, f"llvm.vector.reduce.add.v{WIDTH}i32", _WORD, lanes), _LONG)


def _define_binary(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda context: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(operation, Lanes, Lanes)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)
    )


def _define_unary(operation: Any, emit: Callable[[Any, Any], Any]) -> None:
    type_callable(operation)(lambda context: lambda a: _LANES if a == _LANES else None)
    lower_builtin(operation, Lanes)(lambda context, builder, signature, arguments: emit(builder, *arguments))


def _define_shift(operation: Any, instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        places = context.cast(builder, arguments[1], signature.args[1], types.uint32)
        return getattr(builder, instruction)(arguments[0], _broadcast(builder, places))

    type_callable(operation)(
        lambda context: lambda a, b: _LANES if a == _LANES and isinstance(b, types.Integer) else None
    )
    lower_builtin(operation, Lanes, types.Integer)(emit)


_define_binary(operator.and_, "and_")
_define_binary(operator.or_, "or_")
_define_binary(operator.xor, "xor")
_define_binary(operator.add, "add")
_define_binary(operator.sub, "sub")
_define_unary(operator.neg, lambda builder, lanes: builder.sub(_ZEROS, lanes))
_define_unary(operator.invert, lambda builder, lanes: builder.xor(lanes, ir.Constant(_VECTOR, [-1] * WIDTH)))
_define_shift(operator.lshift, "shl")
_define_shift(operator.rshift, "lshr")
