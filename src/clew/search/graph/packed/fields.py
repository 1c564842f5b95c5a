"""Packing and unpacking one word, four fields at a time. Only compiled code can call these.

LLVM does not vectorise loops this short by itself. Both may touch up to `SLACK` words past the last position.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from clew.search.graph.packing import LOW, MASK, SHIFT, SLACK

LANES = SLACK + 1
_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, LANES)
_ZEROS = ir.Constant(_VECTOR, [0] * LANES)


class _Emitter:
    """The code that both share. The first arguments are `layout, rows, start, first, end`."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.builder = builder
        layout, rows = (context.make_array(signature.args[at])(context, builder, arguments[at]) for at in (0, 1))
        start, self.first, self.end = arguments[2:5]
        self.row, columns = builder.gep(rows.data, [start]), builder.extract_value(layout.shape, 1)
        self.lines = [builder.gep(layout.data, [builder.mul(columns, _WORD(line))]) for line in (LOW, MASK, SHIFT)]

    def positions(self) -> Any:
        return cgutils.for_range_slice(self.builder, self.first, self.end, _WORD(LANES))

    def pointer(self, words: Any, position: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(words, [position]), _VECTOR.as_pointer())

    def load(self, words: Any, position: Any) -> Any:
        return self.builder.load(self.pointer(words, position), align=8)

    def spread(self, word: Any) -> Any:
        index = ir.IntType(32)
        one = self.builder.insert_element(_ZEROS, word, index(0))
        return self.builder.shuffle_vector(one, _ZEROS, ir.Constant(ir.VectorType(index, LANES), [0] * LANES))

    def union(self, vector: Any) -> Any:
        kind = ir.FunctionType(_WORD, [_VECTOR])
        reduce = cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.vector.reduce.or.v{LANES}i64")
        return self.builder.call(reduce, [vector])


def _pack_word(typer: Any, layout: Any, rows: Any, start: Any, first: Any, end: Any) -> Any:
    """Return the word that holds positions `first` to `end` of the row at `start`, and whether they all fit."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code = _Emitter(context, builder, signature, arguments)
        word, excess = (cgutils.alloca_once_value(builder, _ZEROS) for _ in range(2))
        with code.positions() as (position, _):
            low, mask, shift = (code.load(line, position) for line in code.lines)
            left = code.spread(builder.sub(code.end, position))
            inside = builder.icmp_signed("<", ir.Constant(_VECTOR, list(range(LANES))), left)
            values = builder.select(inside, builder.sub(code.load(code.row, position), low), _ZEROS)
            builder.store(builder.or_(builder.load(word), builder.shl(values, shift)), word)
            builder.store(builder.or_(builder.load(excess), builder.and_(values, builder.not_(mask))), excess)
        fits = builder.icmp_unsigned("==", code.union(builder.load(excess)), _WORD(0))
        return context.make_tuple(builder, signature.return_type, [code.union(builder.load(word)), fits])

    return types.Tuple([types.uint64, types.boolean])(layout, rows, *[types.int64] * 3), emit


def _unpack_word(typer: Any, layout: Any, rows: Any, start: Any, first: Any, end: Any, word: Any) -> Any:
    """Write positions `first` to `end` of the row at `start` from `word`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        code = _Emitter(context, builder, signature, arguments)
        words = code.spread(arguments[5])
        with code.positions() as (position, _):
            low, mask, shift = (code.load(line, position) for line in code.lines)
            values = builder.add(builder.and_(builder.lshr(words, shift), mask), low)
            builder.store(values, code.pointer(code.row, position), align=8)
        return context.get_dummy_value()

    return types.none(layout, rows, *[types.int64] * 3, types.uint64), emit


pack_word = intrinsic(_pack_word)
unpack_word = intrinsic(_unpack_word)
