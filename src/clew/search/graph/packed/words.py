"""What every kernel does with keys: pack, unpack, and call the expander.

Arrays of keys are flat here. A key is the `width` words from some index on.
"""

from typing import Any

from llvmlite import ir
from numba import int64, types, uint64
from numba.extending import intrinsic

from clew.kernels.kernel import inline, kernel
from clew.search.graph.packed.fields import pack_word, unpack_word
from clew.search.graph.packing import END


def _call_expander(typer: Any, address: Any, context: Any, parents: Any, count: Any, out: Any, room: Any) -> Any:
    """Call the expander at `address`. Pointers go as integers."""

    def emit(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        function = builder.inttoptr(arguments[0], ir.FunctionType(word, [word] * 5).as_pointer())
        return builder.call(function, arguments[1:])

    return types.int64(*[types.int64] * 6), emit


def _words_at(typer: Any, address: Any) -> Any:
    """Return a pointer to the words at `address`."""
    pointer = types.CPointer(types.uint64)

    def emit(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], target.get_value_type(pointer))

    return pointer(types.int64), emit


call_expander = intrinsic(_call_expander)
words_at = intrinsic(_words_at)


@inline
def pack(layout: Any, width: int, rows: Any, start: int, keys: Any, at: int) -> bool:
    """Pack the row at `start` into the key at `at`, and say whether it fits."""
    length, first = int64(rows[uint64(start)]) + 1, 0
    fits = length <= int64(layout[END, uint64(width - 1)])
    for word in range(width):
        end = min(int64(layout[END, word]), length)
        keys[uint64(at + word)], fit = pack_word(layout, rows, start, first, end)
        first, fits = end, fits & fit
    return bool(fits)


@inline
def unpack(layout: Any, width: int, keys: Any, at: int, rows: Any, start: int) -> int:
    """Write the row of the key at `at` to `start`, and return its end. `rows` needs room for a line of `layout`."""
    first = 0
    for word in range(width):
        end = int64(layout[END, word])
        unpack_word(layout, rows, start, first, end, keys[uint64(at + word)])
        first = end
    return row_end(rows, start)


@inline
def row_end(rows: Any, start: int) -> int:
    """Return the index after the row at `start`."""
    return start + 1 + int(int64(rows[uint64(start)]))


@kernel
def repack(old: Any, old_width: int, keys: Any, new: Any, new_width: int, out: Any, row: Any) -> None:
    """Move `keys` from the layout `old` to `new`, which must hold them."""
    for index in range(len(keys) // old_width):
        unpack(old, old_width, keys, index * old_width, row, 0)
        pack(new, new_width, row, 0, out, index * new_width)
