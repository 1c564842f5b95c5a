"""Making and changing lists."""

from collections.abc import Sequence

from clew.compiler.refusal import Refusal
from clew.translator import memory
from clew.translator.flow import Flow, Value
from clew.translator.ir import INTEGER, POINTER, Operand, Word
from clew.translator.operations import sequences
from clew.translator.operations.sequences import Slice, as_run, item_type
from clew.translator.operations.values import (
    allocate_items,
    convert,
    copy_items,
    item_address,
    load_item,
    record,
    store_item,
)
from clew.translator.types import Array, List, Type

ITEMS, LENGTH, ROOM = range(3)
FIRST_ROOM = 16
CHANGES = "`children` changes a list or an array"
_SHARED = "this changes data that outlives the search; let `root` make a fresh copy, and keep that in the state"


def new_list(flow: Flow, sources: Sequence[Value] = (), room: Operand = 0) -> Value:
    """Return a new list of the items of some sequences, or an empty one with `room` to grow."""
    cell = flow.inference.cells[flow.site]
    for source in sources:
        flow.inference.widen_items(cell, item_type(flow, source))
    item, header = cell.root.item, memory.allocate(flow, 3)
    if sources:
        address, length = sequences.gather(flow, sources, item)
        flow.store_words([address, length, length], header)
    else:
        flow.store_words([allocate_items(flow, room, item), 0, room], header)
    return Value(List(cell), [header])


def list_of(flow: Flow, items: Sequence[Value]) -> Value:
    return new_list(flow, [record(items)]) if items else new_list(flow)


def require_scratch(flow: Flow, value: Value) -> None:
    """Refuse to change a field: the workers would each change a copy of their own."""
    assert isinstance(value.type, List | Array)
    if value.type.shared or (value.type.shared is None and isinstance(value.type, Array)):
        raise Refusal(_SHARED)
    if value.type.shared is None:
        flow.require(flow.compare("sge", _header(flow, value, ROOM), 0), _SHARED)
    if not flow.may_change_state:
        flow.require(memory.is_new(flow, value.word), "only `children` may change the state; work on a copy here")
    else:
        flow.inference.learn(CHANGES, True)


def set_item(flow: Flow, target: Value, index: Value, value: Value) -> None:
    value = _admit(flow, target, value)
    address, length = as_run(flow, target).words
    store_item(flow, value, address, sequences.position(flow, sequences.as_index(flow, index), length), value.type)


def set_slice(flow: Flow, target: Value, cut: Slice, source: Value) -> None:
    """Assign the items of a tuple to as many places."""
    item, run = _widen(flow, target, item_type(flow, source)), as_run(flow, source)
    address, length = as_run(flow, target).words
    start, step, count = sequences.slice_range(flow, cut, length).words
    flow.require(flow.compare("eq", count, run.words[1]), "this slice changes the list's length; use insert or pop")

    def assign(index: Word) -> None:
        place = flow.op("add", start, flow.op("mul", index, step))
        store_item(flow, load_item(flow, run.word, index, item_type(flow, run)), address, place, item)

    flow.repeat(count, assign)
    if POINTER in item.layout:
        memory.keep_alive_for(flow, target.word)


def append(flow: Flow, target: Value, value: Value, *, is_new: bool = False) -> None:
    """`is_new` says that the list is still being built, and so is older than no mark."""
    value = _admit(flow, target, value, is_new=is_new)
    length = _header(flow, target, LENGTH)

    def grow() -> None:
        room = flow.op("add", flow.op("mul", length, 2), FIRST_ROOM)
        address = allocate_items(flow, room, value.type)
        copy_items(flow, as_run(flow, target), address, value.type)
        flow.store_words([address, length, room], target.word)
        if not is_new:
            memory.keep_alive_for(flow, target.word)

    flow.when(flow.compare("eq", length, _header(flow, target, ROOM)), grow, likely=False)
    flow.store_words(value.words, item_address(flow, flow.load(target.word, POINTER), length, value.type))
    set_length(flow, target, flow.op("add", length, 1))


def pop(flow: Flow, target: Value, index: Value | None = None) -> Value:
    require_scratch(flow, target)
    (address, length), item = as_run(flow, target).words, item_type(flow, target)
    last = flow.op("sub", length, 1)
    flow.require(flow.compare("sgt", length, 0))
    place = sequences.position(flow, sequences.as_index(flow, index), length) if index else last
    popped, gap = load_item(flow, address, place, item), item_address(flow, address, place, item)
    if index:
        _close_gap(flow, gap, 1, flow.op("sub", last, place), item)
    set_length(flow, target, last)
    return popped


def delete_slice(flow: Flow, target: Value, cut: Slice) -> None:
    require_scratch(flow, target)
    (address, length), item = as_run(flow, target).words, item_type(flow, target)
    start, step, count = sequences.slice_range(flow, cut, length).words
    flow.require(flow.compare("eq", step, 1), "`del` of a slice with a step does not compile; use a comprehension")
    left, gap = flow.op("sub", length, count), item_address(flow, address, start, item)
    _close_gap(flow, gap, count, flow.op("sub", left, start), item)
    set_length(flow, target, left)


def _close_gap(flow: Flow, gap: Word, width: Operand, later: Word, item: Type) -> None:
    """Move the `later` items that follow a gap of `width` items to its start."""
    following = item_address(flow, gap, width, item)
    flow.repeat(later, lambda at: store_item(flow, load_item(flow, following, at, item), gap, at, item))


def set_length(flow: Flow, target: Value, length: Operand) -> None:
    flow.store(length, flow.offset(target.word, LENGTH))


def _header(flow: Flow, value: Value, field: int) -> Word:
    return flow.load(flow.offset(value.word, field), INTEGER)


def _widen(flow: Flow, target: Value, type: Type, *, is_new: bool = False) -> Type:
    assert isinstance(target.type, List)
    if not is_new:
        require_scratch(flow, target)
    return flow.inference.widen_items(target.type.cell, type)


def _admit(flow: Flow, target: Value, value: Value, *, is_new: bool = False) -> Value:
    """Return `value` as an item of the list, with whatever it points to kept for as long as the list is."""
    value = convert(flow, value, _widen(flow, target, value.type, is_new=is_new))
    if POINTER in value.type.layout and not is_new:
        memory.keep_alive_for(flow, target.word)
    return value
