"""The code for `runtime.packing`, which follows from a value's type."""

from collections.abc import Callable, Set
from contextlib import suppress
from enum import Enum
from functools import partial
from numbers import Number
from typing import Any

from clew.compiler.front import pointers, storage
from clew.compiler.front.attributes import describe, member
from clew.compiler.front.calls import call_method
from clew.compiler.front.flow import Flow, Label, Unreachable, Value
from clew.compiler.front.intrinsics import intrinsic
from clew.compiler.front.values import cases, constant, convert, general, parts_of, record, zero
from clew.compiler.ir.code import BIT, POINTER, WORD, Literal, Operand, Register, word
from clew.compiler.ir.types import (
    BOOL,
    FLOAT,
    INT,
    NEVER,
    Const,
    Generator,
    Int,
    Record,
    Ref,
    Run,
    Type,
    Union,
    is_tuple,
)
from clew.compiler.refusal import Refusal
from clew.compiler.runtime import packing
from clew.compiler.runtime.forms import SEEN, form_of
from clew.compiler.runtime.table import is_library
from clew.compiler.runtime.text import Text

_NONE = constant(None)
# Values of different classes may be equal within each of these.
_KINDRED = (Number, tuple, Set, str)


@intrinsic(packing.admitted)
def _admitted(flow: Flow, box: Value, value: Value) -> Value:
    assert isinstance(box.type, Ref)
    flow.lattice.widen(box.type.cell, "value", value.type)
    return convert(flow, value, storage.field_type(flow, box.type, "value"))


@intrinsic(packing.pack)
def _pack(flow: Flow, value: Value, at: Value, met: Value = _NONE) -> Value:
    value = general(flow, value)
    if isinstance(type := value.type, Union):
        at = flow.invoke(packing.put_number, Value(INT, [value.word]), at)
        return cases(flow, value, lambda each: _pack(flow, each, at, met))
    if isinstance(type, Int) or type is BOOL:
        whole = convert(flow, value, Int(64 * type.size)).word
        for shift in range(0, 64 * type.size, 64):
            part = flow.emit("trunc", WORD, flow.op("lshr", whole, shift)) if type.size > 1 else whole
            at = flow.invoke(packing.put_number, Value(INT, [part]), at)
    elif type is FLOAT:
        at = flow.invoke(packing.put_float, value, at, met)
    elif isinstance(type, Run | Ref):
        at = flow.invoke(packing.put_items if isinstance(type, Run) else packing.put_object, value, at, met)
    elif type.cls is Text:
        at = flow.invoke(packing.put_text, value, at, met)
    elif type.layout and member(flow, type, "__contents__"):
        at = flow.invoke(packing.put_array, value, at, met)
    elif isinstance(type, Record):
        for held in parts_of(value):
            at = _pack(flow, held, at, met)
    elif type.layout:
        raise Refusal(f"{describe(type)} does not compile in a state")
    return at


@intrinsic(packing.unpack)
def _unpack(flow: Flow, like: Value, start: Value) -> Value:
    at = Value(start.type, [cursor := flow.put(Register(POINTER), start.word)])

    def take(read: Any) -> Value:
        value, end = parts_of(flow.invoke(read, at))
        flow.put(cursor, end.word)
        return value

    def value_of(type: Type) -> Value:
        if isinstance(type, Union):
            tag, end = take(packing.number_at).word, Label(flow)
            for each in type.members:
                other = Label(flow)
                other.jump_unless(flow.compare("eq", tag, flow.lattice.tag(each)))
                with suppress(Unreachable):
                    end.jump(convert(flow, value_of(each), type))
                other.arrive()
            with suppress(Unreachable):
                flow.close("unreachable", [])
            return end.arrive()
        if type is BOOL:
            return Value(BOOL, [flow.emit("trunc", BIT, take(packing.number_at).word)])
        if isinstance(type, Int):
            return Value(type, [_joined(flow, [take(packing.number_at).word for _ in range(type.size)])])
        if isinstance(type, Run):
            items = storage.allocate_items(flow, size := take(packing.number_at).word, type.item)
            flow.repeat(size, lambda index: storage.store_item(flow, value_of(type.item), items, index))
            return Value(type, [items, size])
        if type.cls is Text:
            return take(packing.text_at)
        if isinstance(type, Ref):
            words, rest = parts_of(value_of(_compared(flow, type)))
            return convert(flow, call_method(flow, zero(type), "__rebuilt__", rest, words), type)
        return record(list(map(value_of, type.items)), type.cls) if isinstance(type, Record) else Value(type)

    return value_of(flow.lattice.general(like.type))


@intrinsic(packing.from_words)
def _from_words(flow: Flow, like: Value, start: Value) -> Value:
    cursor = Value(start.type, [at := flow.put(Register(POINTER), start.word)])

    def value_of(type: Type) -> Value:
        first = pointers.load(flow, cursor, word(0))
        rest = flow.put(at, pointers.moved(flow, cursor, word(1)).word)
        if isinstance(type, Run) and isinstance(type.item, Int) and type.item.bits == 64:
            items: Operand = flow.emit("move", POINTER, rest)
            flow.put(at, pointers.moved(flow, cursor, first.word).word)
        elif isinstance(type, Run):
            items = storage.allocate_items(flow, first.word, type.item)
            flow.repeat(first.word, lambda index: storage.store_item(flow, value_of(type.item), items, index))
        elif isinstance(type, Record):
            return record(list(map(value_of, type.items)), type.cls)
        else:
            return Value(BOOL, [flow.emit("trunc", BIT, first.word)]) if type is BOOL else first
        return Value(type, [items, first.word])

    if not _is_made_of(like.type, lambda type: isinstance(type, Int) and type.bits == 64):
        flow.fail()
    return value_of(like.type)


def _is_made_of(type: Type, is_plain: Callable[[Type], bool]) -> bool:
    is_whole = is_tuple(type) and all(_is_made_of(each, is_plain) for each in _inner(type))
    return is_whole or type in (BOOL, NEVER) or is_plain(type)


def _joined(flow: Flow, words: list[Operand]) -> Operand:
    if len(words) == 1:
        return words[0]
    whole: Operand = Literal(f"i{64 * len(words)}", 0)
    for place, each in enumerate(words):
        whole = flow.op("or", whole, flow.op("shl", flow.emit("zext", whole.kind, each), 64 * place))
    return whole


@intrinsic(packing.has_pointers)
def _has_pointers(flow: Flow, value: Value) -> Value:
    return constant(storage.has_pointers(value.type))


@intrinsic(packing.can_change)
def _can_change(flow: Flow, value: Value) -> Value:
    def can_change(type: Type) -> bool:
        if isinstance(type, Ref):
            return type.python_class is not frozenset or can_change(_members(flow, type))
        is_array = isinstance(type, Record) and hasattr(type.cls, "__setitem__")
        return is_array or isinstance(type, Generator) or any(map(can_change, _inner(type)))

    return constant(can_change(value.type))


def _members(flow: Flow, type: Ref) -> Type:
    return form_of(type.cell, partial(flow.lattice.field, reader=flow.instance)).member


@intrinsic(packing.can_unpack)
def _can_unpack(flow: Flow, value: Value) -> Value:
    def is_plain(type: Type) -> bool:
        if isinstance(type, Ref) and type.python_class is frozenset:
            is_unordered = flow.lattice.field(type.cell, SEEN, flow.instance) is NEVER
            return is_unordered and _is_made_of(_compared(flow, type), is_plain)
        is_whole = isinstance(type, Record | Union) and all(_is_made_of(each, is_plain) for each in _inner(type))
        return is_whole or type.cls is Text or isinstance(type, Const | Int)

    return constant(_is_made_of(flow.lattice.general(value.type), is_plain) and _has_key(flow, value).constant)


@intrinsic(packing.has_key)
def _has_key(flow: Flow, value: Value, may_be_unhashable: Value = _NONE) -> Value:
    enclosing: list[Type] = []

    def has_key(type: Type) -> bool:
        if isinstance(type, Ref) and type not in enclosing:
            enclosing.append(type)
            return bool(type.python_class.__hash__ or may_be_unhashable.constant) and has_key(_compared(flow, type))
        if isinstance(type, Union):
            classes = [each.python_class for each in type.members]
            if any(sum(issubclass(cls, kin) for cls in classes) > 1 for kin in _KINDRED):
                return False
        if isinstance(type, Record | Run) and not _is_compared_by_parts(type.python_class):
            return False
        return type != Const(NotImplemented) and all(map(has_key, _inner(type)))

    return constant(has_key(flow.lattice.general(value.type)))


def _is_compared_by_parts(cls: type) -> bool:
    is_value = issubclass(cls, (int, complex, str, bytes, tuple, Enum)) or cls.__module__ == "numpy"
    owner = next(each for each in cls.__mro__ if "__eq__" in vars(each))
    return is_value and cls.__hash__ is not None and is_library(owner)


def _compared(flow: Flow, type: Ref) -> Type:
    """Return the type of what an object's equality goes by. The call is written where nothing leads."""
    with flow.inside(flow.new_block()), suppress(Unreachable):
        return flow.lattice.general(flow.invoke(packing.compared, zero(type)).type)
    return NEVER


def _inner(type: Type) -> tuple[Type, ...]:
    if isinstance(type, Record | Run):
        return type.items if isinstance(type, Record) else (type.item,)
    return type.members if isinstance(type, Union) else ()
