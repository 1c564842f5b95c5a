"""Reading tuples, strings, lists and ranges, and making new tuples."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from clew.translator import memory
from clew.translator.flow import UNKNOWN, Flow, Label, Value
from clew.translator.ir import INTEGER, POINTER, Operand, Word, word
from clew.translator.operations import numbers
from clew.translator.operations.values import (
    allocate_items,
    cannot,
    cases,
    convert,
    copy_items,
    from_image,
    integer,
    item_address,
    load_item,
    parts_of,
    record,
    store_item,
)
from clew.translator.types import (
    LARGEST,
    NEVER,
    NONE,
    RECORD_WORDS,
    TEXT,
    Int,
    List,
    Range,
    Record,
    Run,
    Type,
    is_tuple,
)


class View(NamedTuple):
    """Something with numbered items. `item` checks nothing. `length` looks again each time, as a list may change."""

    length: Callable[[], Word]
    item: Callable[[Word], Value]


class Slice(NamedTuple):
    start: Value
    stop: Value
    step: Value


def is_sequence(type: Type) -> bool:
    return is_tuple(type) or isinstance(type, Run | List)


def view(flow: Flow, value: Value) -> View:
    type, words = value.type, value.words
    if isinstance(type, Range):
        return View(lambda: words[2], lambda index: integer(flow.op("add", words[0], flow.op("mul", index, words[1]))))
    if not is_sequence(type):
        raise cannot("going through", value)
    if isinstance(type, Record) and (value.constant is UNKNOWN or len(type.items) < 3):
        return View(lambda: word(len(type.items)), lambda index: _record_item(flow, value, index))
    item = partial(_run_item, flow, not isinstance(type, List) or value.constant is not UNKNOWN)
    if isinstance(type, List):
        return View(lambda: as_run(flow, value).words[1], lambda index: item(as_run(flow, value), index))
    run = as_run(flow, value)
    return View(lambda: run.words[1], partial(item, run))


def _run_item(flow: Flow, is_immutable: bool, run: Value, index: Word) -> Value:
    assert isinstance(run.type, Run)
    if run.type.is_text:
        return Value(TEXT, [flow.offset(run.word, index), word(1)])
    item = load_item(flow, run.word, index, run.type.item)
    flow.immutable.update(item.words if is_immutable else ())
    return item


def _record_item(flow: Flow, value: Value, index: Word) -> Value:
    parts = parts_of(value)
    if not parts:
        flow.bail()
    type = flow.inference.join_all(part.type for part in parts)
    words = convert(flow, parts[0], type).words
    for position, part in enumerate(parts[1:], 1):
        is_chosen = flow.compare("eq", index, position)
        words = [flow.select(is_chosen, *pair) for pair in zip(convert(flow, part, type).words, words, strict=True)]
    return Value(type, words)


def item_type(flow: Flow, value: Value) -> Type:
    if isinstance(value.type, Record):
        return flow.inference.join_all(value.type.items)
    assert isinstance(value.type, Run | List)
    return value.type.item


def as_run(flow: Flow, value: Value) -> Value:
    """Return a sequence's items as they lie in memory. Those of a list must be used before it next changes."""
    if isinstance(value.type, Run):
        return value
    type = Run(item_type(flow, value))
    if isinstance(value.type, Record):
        return convert(flow, value, type) if value.constant is UNKNOWN else from_image(flow, value.constant, type)
    if value.constant is UNKNOWN:
        return Value(type, flow.load_words(value.word, type.layout))
    with flow.inside(flow.entry):
        return Value(type, [flow.load(value.word, POINTER), word(len(value.constant))])


def as_index(flow: Flow, value: Value) -> Word:
    def plain(index: Value) -> Value:
        if not isinstance(index.type, Int) or numbers.may_be(index, "numpy.bool"):
            raise cannot("counting or indexing with", index)
        return integer(index.word)

    return cases(flow, value, plain).word


def position(flow: Flow, index: Word, length: Word) -> Word:
    """Return where an index points, counting from the end if it is negative. Bail if it is out of range."""
    if index.literal is not None:
        place = index if index.literal >= 0 else flow.op("add", length, index)
        flow.require(flow.compare("sgt", length, max(index.literal, ~index.literal)))
        return place
    end, outside = Label(flow), Label(flow)
    outside.jump_unless(flow.compare("ult", index, length), likely=True)
    end.add_edge(flow.block, integer(index))
    outside.arrive()
    place = flow.op("add", index, length)
    flow.require(flow.compare("ult", place, length))
    end.add_edge(flow.block, integer(place))
    return end.arrive().word


def item_at(flow: Flow, value: Value, index: Value) -> Value:
    number = as_index(flow, index)
    if isinstance(value.type, Record) and value.type.is_tuple and number.literal is not None:
        position(flow, number, word(len(value.type.items)))
        return parts_of(value)[number.literal]
    items = view(flow, value)
    return items.item(position(flow, number, items.length()))


def make_range(flow: Flow, start: Word, stop: Word, step: Word) -> Value:
    flow.require(flow.compare("ne", step, 0))
    if start.literal is not None and stop.literal is not None and step.literal is not None:
        numbers.checked(flow, "ssub", stop, start)
        if abs(stop.literal - start.literal) <= LARGEST:
            return Value(Range(), [start, step, word(len(range(start.literal, stop.literal, step.literal)))])
    ascends = flow.compare("sgt", step, 0)
    span = numbers.checked(flow, "ssub", flow.select(ascends, stop, start), flow.select(ascends, start, stop))
    if step.literal in (1, -1):
        return Value(Range(), [start, step, flow.greatest(span, 0)])
    steps = flow.op("udiv", flow.op("sub", span, 1), flow.select(ascends, step, flow.op("sub", 0, step)))
    return Value(Range(), [start, step, flow.select(flow.compare("sgt", span, 0), flow.op("add", steps, 1), 0)])


def slice_range(flow: Flow, cut: Slice, length: Word) -> Value:
    """Return the positions that a slice selects, as `range(*cut.indices(length))` does."""

    def given(bound: Value, default: Operand, adjust: Callable[[Word], Word]) -> Word:
        return cases(flow, bound, lambda it: integer(default if it.type is NONE else adjust(as_index(flow, it)))).word

    def clamp(index: Word) -> Word:
        return flow.select(
            flow.compare("slt", index, 0), flow.greatest(flow.op("add", index, length), low), flow.least(index, high)
        )

    step = given(cut.step, 1, word)
    ascends = flow.compare("sgt", step, 0)
    low, high = flow.select(ascends, 0, -1), flow.select(ascends, length, flow.op("sub", length, 1))
    start, stop = (
        given(cut.start, flow.select(ascends, low, high), clamp),
        given(cut.stop, flow.select(ascends, high, low), clamp),
    )
    return make_range(flow, start, stop, step)


def sliced(flow: Flow, value: Value, cut: Slice) -> Value:
    """Return a slice as a tuple or a string. With a step of 1 it shares the items of `value`."""
    if isinstance(value.type, Record) and all(type(bound.constant) in (int, type(None)) for bound in cut):
        if cut.step.constant == 0:
            flow.bail()
        return record(parts_of(value)[slice(*(bound.constant for bound in cut))])
    run = as_run(flow, value)
    item = item_type(flow, run)
    start, step, length = slice_range(flow, cut, run.words[1]).words
    first = item_address(flow, run.word, start, item)
    if step.literal == 1 or item is NEVER:
        return Value(run.type, [first, length])
    address = allocate_items(flow, length, item)
    flow.repeat(
        length, lambda at: store_item(flow, load_item(flow, first, flow.op("mul", at, step), item), address, at, item)
    )
    return Value(run.type, [address, length])


def concatenate(flow: Flow, left: Value, right: Value) -> Value:
    """Join two tuples or two strings."""
    if isinstance(left.type, Record) and isinstance(right.type, Record):
        parts = [*parts_of(left), *parts_of(right)]
        if len(parts) <= RECORD_WORDS:
            return record(parts)
    item = flow.inference.join(item_type(flow, left), item_type(flow, right))
    type = TEXT if left.type == TEXT else Run(item)
    if isinstance(left.type, Record):
        return Value(type, gather(flow, [left, right], item))
    # A tuple that ends at the top of the arena grows where it is, so `path + (step,)` copies nothing.
    (source, length), extra = convert(flow, left, type).words, _length(flow, right)

    def copy() -> Value:
        return Value(type, gather(flow, [Value(type, [source, length])], item))

    is_on_top = flow.compare("eq", item_address(flow, source, length, item), flow.get("top"))
    address = flow.choose(is_on_top, lambda: Value(type, [source, length]), copy).word
    _write(flow, right, allocate_items(flow, extra, item), item)
    return Value(type, [address, flow.op("add", length, extra)])


def gather(flow: Flow, values: Sequence[Value], item: Type) -> list[Word]:
    """Copy the items of some sequences to new memory, and return its address and their number."""
    lengths, total = [_length(flow, value) for value in values], word(0)
    for length in lengths:
        total = flow.op("add", total, length)
    address = target = allocate_items(flow, total, item)
    for value, length in zip(values, lengths, strict=True):
        _write(flow, value, target, item)
        target = item_address(flow, target, length, item)
    return [address, total]


def _length(flow: Flow, value: Value) -> Word:
    length = word(len(value.type.items)) if isinstance(value.type, Record) else as_run(flow, value).words[1]
    if not item_type(flow, value).size:  # Such items take no memory, so nothing else limits their number.
        memory.require_modest(flow, length)
    return length


def _write(flow: Flow, value: Value, address: Word, item: Type) -> None:
    if isinstance(value.type, Record):
        for index, part in enumerate(parts_of(value)):
            store_item(flow, part, address, index, item)
    else:
        copy_items(flow, as_run(flow, value), address, item)


def repeated(flow: Flow, value: Value, times: Value) -> Value:
    """Return a sequence's items, so many times over, in new memory or as a record."""
    count = as_index(flow, times)
    if (
        isinstance(value.type, Record)
        and count.literal is not None
        and count.literal * len(value.type.items) <= RECORD_WORDS
    ):
        return record([*parts_of(value)] * max(count.literal, 0) if value.type.items else [])
    item, length = item_type(flow, value), _length(flow, value)
    count = flow.select(flow.compare("eq", length, 0), 0, flow.greatest(count, 0))
    total = numbers.checked(flow, "smul", count, length)
    memory.require_modest(flow, total)
    address = allocate_items(flow, total, item)
    flow.repeat(
        count, lambda at: _write(flow, value, item_address(flow, address, flow.op("mul", at, length), item), item)
    )
    return Value(TEXT if value.type == TEXT else Run(item), [address, total])


def character(flow: Flow, code: Word) -> Value:
    flow.require(flow.compare("ult", code, 0x110000))
    address = memory.allocate(flow, 1)
    flow.store(code, address)
    return Value(TEXT, [address, word(1)])


def code_point(flow: Flow, text: Value) -> Word:
    return flow.load(text.word, INTEGER)
