"""NumPy arrays: their items, and views of their rows, columns and blocks. There is no arithmetic on whole arrays."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from clew.compiler.refusal import TOO_LARGE, Refusal
from clew.translator import memory
from clew.translator.flow import Flow, Value
from clew.translator.ir import DOUBLE, INTEGER, WORD_BYTES, Word, word
from clew.translator.operations import numbers
from clew.translator.operations.lists import require_scratch
from clew.translator.operations.sequences import Slice, View, as_index, position, slice_range
from clew.translator.operations.values import cannot, cases, integer
from clew.translator.types import Array, Int, Number, number_type


def shape_of(array: Value) -> Sequence[Word]:
    return array.words[1 : 1 + _type(array).rank]


def select(flow: Flow, array: Value, indexes: Sequence[Value | Slice]) -> Value:
    """Return the view that the indexes select. Its rank is 0 if they select one item."""
    type, address = _type(array), array.word
    axes = list(zip(shape_of(array), array.words[1 + type.rank :], strict=True))
    if len(indexes) > len(axes):
        flow.bail()
    kept = []
    for index, (extent, stride) in zip(indexes, axes, strict=False):
        if isinstance(index, Slice):
            start, step, length = slice_range(flow, index, extent).words
            kept.append((length, flow.op("mul", stride, step)))
        elif numbers.may_be(index, "builtins.bool"):
            raise Refusal("NumPy reads a boolean index as a mask; convert it with int()")
        else:
            start = position(flow, as_index(flow, index), extent)
        address = flow.offset(address, flow.op("mul", start, stride), _storage(type))
    kept += axes[len(indexes) :]
    return Value(replace(type, rank=len(kept)), [address, *(axis[0] for axis in kept), *(axis[1] for axis in kept)])


def read(flow: Flow, array: Value) -> Value:
    """Return a view of rank 0 as its item, and any other as it is."""
    type = _type(array)
    if type.rank:
        return array
    item, raw = _item_type(type), stored(flow, array)
    if not isinstance(item, Int):
        return Value(item, [flow.cast("fpext", raw, DOUBLE)])
    if type.dtype.kind == "u" and raw.type == INTEGER:
        flow.require(flow.compare("sge", raw, 0), TOO_LARGE)
    return Value(item, [flow.cast("sext" if type.dtype.kind == "i" else "zext", raw, INTEGER)])


def stored(flow: Flow, place: Value) -> Word:
    """Return the item of a view of rank 0 as it lies in memory."""
    return flow.load(place.word, _storage(_type(place)))


def fill(flow: Flow, array: Value, value: Value) -> None:
    """Set every item of a view to one number."""
    require_scratch(flow, array)

    def store(number: Value) -> None:
        raw = _as_stored(flow, number, _type(array))
        each_place(flow, array, lambda place: flow.store(raw, place.word))

    cases(flow, value, store)


def _as_stored(flow: Flow, value: Value, type: Array) -> Word:
    if not isinstance(value.type, Number):
        raise cannot("filling an array from", value)
    if type.dtype.kind == "b":
        return flow.cast("zext", numbers.is_nonzero(flow, value), _storage(type))
    if type.dtype.kind == "f":
        return flow.cast("fptrunc", numbers.as_double(flow, value, _item_type(type)), _storage(type))
    number = value.word if isinstance(value.type, Int) else numbers.truncated(flow, value.word)
    numbers.require_fit(flow, number, [type.dtype.type])
    return flow.cast("trunc", number, _storage(type))


def rows(flow: Flow, array: Value) -> View:
    return View(lambda: array.words[1], lambda index: read(flow, _row(flow, array, index)))


def each_place(flow: Flow, array: Value, body: Callable[[Value], object]) -> None:
    """Run `body` on a view of each item in turn."""
    if _type(array).rank:
        flow.repeat(array.words[1], lambda index: each_place(flow, _row(flow, array, index), body))
    else:
        body(array)


def _row(flow: Flow, array: Value, index: Word) -> Value:
    type, (address, _, *rest) = _type(array), array.words
    stride = rest.pop(type.rank - 1)
    address = flow.offset(address, flow.op("mul", index, stride), _storage(type))
    return Value(replace(type, rank=type.rank - 1), [address, *rest])


def new_array(flow: Flow, shape: Sequence[Word], dtype: Any) -> Value:
    """Return an array whose items are not yet set."""
    strides = [word(1)]
    for extent in reversed(shape):
        flow.require(flow.compare("sge", extent, 0))
        strides.insert(0, numbers.checked(flow, "smul", strides[0], extent))
    memory.require_modest(flow, strides[0])
    words = flow.op("add", flow.op("udiv", strides[0], WORD_BYTES // dtype.itemsize), 1)
    return Value(Array(dtype, len(shape)), [memory.allocate(flow, words), *shape, *strides[1:]])


def copy(flow: Flow, array: Value) -> Value:
    result, storage = new_array(flow, shape_of(array), _type(array).dtype), _storage(_type(array))
    filled = flow.slot(INTEGER, 0)

    def take(place: Value) -> None:
        flow.store(flow.load(place.word, storage), flow.offset(result.word, flow.load(filled), storage))
        flow.store(flow.op("add", flow.load(filled), 1), filled)

    each_place(flow, array, take)
    return result


def size_of(flow: Flow, array: Value) -> Value:
    size = word(1)
    for extent in shape_of(array):
        size = flow.op("mul", extent, size)
    return integer(size)


def _type(array: Value) -> Array:
    assert isinstance(array.type, Array)
    return array.type


def _item_type(type: Array) -> Number:
    item = number_type(type.dtype.type)
    assert item
    return item


def _storage(type: Array) -> str:
    bits = 8 * type.dtype.itemsize
    return f"i{bits}" if type.dtype.kind != "f" else DOUBLE if bits == 64 else "float"
