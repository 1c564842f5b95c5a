"""Making values, taking them apart, and changing their type to a wider one."""

import builtins
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from clew.compiler.refusal import TOO_LARGE, Refusal
from clew.translator import memory
from clew.translator.context import Status
from clew.translator.flow import UNKNOWN, Flow, Label, Unreachable, Value
from clew.translator.image import dense_strides, items_of
from clew.translator.ir import INTEGER, POINTER, Operand, Word, double, word, zero
from clew.translator.types import (
    BOOL,
    INT,
    LARGEST,
    NEVER,
    NONE,
    OBJECT,
    SMALLEST,
    UNBOUND,
    Array,
    Float,
    Int,
    Range,
    Record,
    Run,
    Type,
    Union,
    is_scratch_set,
    members,
)

NOTHING = Value(NONE, constant=None)


def integer(operand: Operand, type: Type = INT) -> Value:
    number = word(operand)
    is_known = number.literal is not None and type == INT
    return Value(type, [number], number.literal if is_known else UNKNOWN)


def boolean(flow: Flow, bit: Word, type: Type = BOOL) -> Value:
    if bit.literal is None:
        return Value(type, [flow.cast("zext", bit, INTEGER)])
    return Value(type, [word(bit.literal)], bool(bit.literal) if type == BOOL else UNKNOWN)


def static(thing: object) -> Value:
    """Return a value that exists only while translating, such as a function."""
    return Value(OBJECT, constant=thing)


def is_wide(value: Value) -> bool:
    """Say whether this is a constant beyond 64 bits, which can only serve in working out another."""
    return value.type is OBJECT and type(value.constant) is int


def narrow(flow: Flow, value: Value) -> Value:
    return flow.bail(TOO_LARGE) if is_wide(value) else value


def constant(flow: Flow, data: Any) -> Value:
    """Return a Python object as a value. Numbers and sizes go into the code, and the rest is read from the image."""
    if builtins.type(data) is int and not SMALLEST <= data <= LARGEST:
        return static(data)
    match type := flow.unit.catalogue.type_of_constant(data):
        case Int():
            words = [word(int(data))]
        case Float():
            words = [double(float(data))]
        case Range():
            words = [word(data.start), word(data.step), word(len(data))]
        case Record():
            parts = [constant(flow, item) for item in items_of(data)]
            return Value(type, [each for part in parts for each in part.words], data, parts)
        case _:
            return from_image(flow, data, type)
    return Value(type, words, data)


def from_image(flow: Flow, data: Any, type: Type) -> Value:
    if not type.size:
        return Value(type, (), data)
    with flow.inside(flow.entry):
        words = flow.load_words(flow.offset(flow.get("image"), flow.unit.offset_of(data, type)), type.layout)
    if isinstance(type, Run):
        words[1] = word(len(data))
    if isinstance(type, Array):
        words[1:] = map(word, [*data.shape, *dense_strides(data.shape)])
    return Value(type, words, data)


def record(parts: Sequence[Value], cls: Any = tuple) -> Value:
    is_known = cls is tuple and all(part.constant is not UNKNOWN and part.type is not OBJECT for part in parts)
    known = tuple(part.constant for part in parts) if is_known else UNKNOWN
    return Value(
        Record(tuple(part.type for part in parts), cls), [each for part in parts for each in part.words], known, parts
    )


def parts_of(value: Value) -> Sequence[Value]:
    assert isinstance(value.type, Record)
    return list(_split(value.words, value.type.items)) if value.parts is None else value.parts


def without_order(value: Value) -> Value:
    """Return a scratch set's list, for a use in which the order does not matter. Return anything else as it is."""
    return parts_of(value)[0] if is_scratch_set(value.type) else value


def _split(words: Sequence[Word], types: Sequence[Type]) -> Iterator[Value]:
    start = 0
    for type in types:
        yield Value(type, words[start : start + type.size])
        start += type.size


def load_item(flow: Flow, address: Word, index: Operand, type: Type) -> Value:
    if type is NEVER:
        flow.bail()
    return Value(type, flow.load_words(item_address(flow, address, index, type), type.layout))


def item_address(flow: Flow, address: Word, index: Operand, type: Type) -> Word:
    return flow.offset(address, index, f"[{type.size} x i64]")


def store_item(flow: Flow, value: Value, address: Word, index: Operand, type: Type) -> None:
    flow.store_words(convert(flow, value, type).words, item_address(flow, address, index, type))


def allocate_items(flow: Flow, count: Operand, type: Type) -> Word:
    return memory.allocate(flow, flow.op("mul", count, type.size))


def copy_items(flow: Flow, run: Value, address: Word, type: Type) -> None:
    """Write the items of a run, as `type`, from `address` on."""
    assert isinstance(run.type, Run)
    (source, length), item = run.words, run.type.item
    if item is NEVER:
        return
    if _is_alike(item, type):
        flow.copy_words(source, flow.op("mul", length, type.size), address)
    else:
        flow.repeat(length, lambda at: store_item(flow, load_item(flow, source, at, item), address, at, type))


def convert(flow: Flow, value: Value, target: Type) -> Value:
    """Return the same value as a type that was joined from its own."""
    source = value.type
    if _is_alike(source, target):
        return Value(target, value.words)
    if isinstance(target, Union):
        given = {member.type.tag: member for member in _members(value)}
        words = [value.word if isinstance(source, Union) else word(source.tag)]
        for member in target.members:
            words += convert(flow, given[member.tag], member).words if member.tag in given else map(zero, member.layout)
        return Value(target, words)
    if isinstance(target, Record):
        pairs = zip(parts_of(value), target.items, strict=True)
        return Value(target, [each for pair in pairs for each in convert(flow, *pair).words])
    if not isinstance(target, Run):
        # Conversions must not fail halfway, so this is noted and the pass goes on.
        cause = f"{source} meets another whose items are of a different kind; give them like items"
        flow.unit.refusals.append(Refusal(cause, flow.place))
        return Value(target, value.words)
    if isinstance(source, Run):
        address = allocate_items(flow, value.words[1], target.item)
        copy_items(flow, value, address, target.item)
        return Value(target, [address, value.words[1]])
    parts = parts_of(value)
    address = allocate_items(flow, len(parts), target.item) if parts else zero(POINTER)
    for index, part in enumerate(parts):
        store_item(flow, part, address, index, target.item)
    return Value(target, [address, word(len(parts))])


def _is_alike(source: Type, target: Type) -> bool:
    """Say whether the words of a `source` are already those of a `target`."""
    if source is NEVER or source == target:
        return True
    if type(source) is not type(target):
        return False
    inner = [_inner_types(source), _inner_types(target)]
    is_same_shape = source.family == target.family and len(inner[0]) == len(inner[1])
    # An empty run's items take no words, but it has none. Anywhere else the sizes must agree.
    return is_same_shape and all(map(_is_alike, *inner)) and source.size == target.size


def _inner_types(type: Type) -> Sequence[Type]:
    if isinstance(type, Record | Union):
        return type.items if isinstance(type, Record) else type.members
    return (
        [type.item]
        if isinstance(type, Run)
        else [getattr(type, name) for name in ("key", "value") if hasattr(type, name)]
    )


def _members(value: Value) -> list[Value]:
    return list(_split(value.words[1:], value.type.members)) if isinstance(value.type, Union) else [value]


def has_type(flow: Flow, value: Value, member: Type) -> Word:
    """Return whether the value is of `member`'s family."""
    if isinstance(value.type, Union):
        return flow.compare("eq", value.word, member.tag)
    return flow.compare("eq", value.type.tag, member.tag)


def bound(flow: Flow, value: Value) -> Value:
    """Return a variable's value, and bail if it has none."""
    if UNBOUND not in members(value.type):
        return value
    flow.require(flow.negate(has_type(flow, value, UNBOUND)))
    others = [member for member in _members(value) if member.type is not UNBOUND]
    if len(others) == 1:
        return others[0]
    return Value(Union(tuple(each.type for each in others)), [value.word, *(w for each in others for w in each.words)])


def cases(flow: Flow, value: Value, action: Callable[[Value], Value | None]) -> Value:
    """Apply `action` to the value as whichever member of its union it is.

    What cannot be done to some members is not refused, since programs guard against it. It bails if it happens.
    """
    if not isinstance(value.type, Union):
        return action(value) or NOTHING
    end, options, refusals = Label(flow), _members(value), []
    for member in options:
        other = Label(flow)
        with suppress(Unreachable):
            if member is not options[-1]:
                other.jump_unless(has_type(flow, value, member.type))
            try:
                end.jump(action(member) or NOTHING)
            except Refusal as refusal:
                refusals.append(refusal)
                flow.bail(Status.PYTHON_RAISES if member.type is NONE else refusal.cause)
        if member is not options[-1]:
            other.arrive()
    if len(refusals) == len(options):
        raise refusals[-1]
    return end.arrive()


def both_cases(flow: Flow, left: Value, right: Value, action: Callable[[Value, Value], Value]) -> Value:
    return cases(flow, left, lambda first: cases(flow, right, lambda second: action(first, second)))


def describe(value: Value) -> str:
    if value.type is OBJECT and value.constant is not UNKNOWN:
        return getattr(value.constant, "description", None) or f"an object of class {type(value.constant).__name__}"
    return str(value.type)


def cannot(action: str, *values: Value) -> Refusal:
    described = " and ".join(map(describe, values))
    return Refusal(f"{action} {described} does not compile; use numbers, tuples and lists in the usual ways")
