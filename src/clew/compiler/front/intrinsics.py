"""The code for `runtime.primitives`."""

import struct
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from clew.compiler.front import attributes, numbers, operators, pointers, storage, tuples
from clew.compiler.front.calls import INTRINSICS
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.values import (
    as_run,
    boolean,
    cases,
    constant,
    convert,
    data,
    general,
    item_of,
    parts_of,
    python_value,
    record,
)
from clew.compiler.ir.code import CONTEXT, DOUBLE, FALSE, POINTER, WORD, Literal, Operand, word
from clew.compiler.ir.types import (
    INT,
    ITEM,
    NEVER,
    Generator,
    Int,
    Numbers,
    Origin,
    Record,
    Ref,
    Run,
    Type,
    is_tuple,
    members,
)
from clew.compiler.refusal import Refusal
from clew.compiler.runtime import primitives
from clew.compiler.runtime.context import Context

Intrinsic = TypeVar("Intrinsic", bound=Callable[..., Value | None])
_NOTHING = constant(None)


def intrinsic(original: Any = None) -> Callable[[Intrinsic], Intrinsic]:
    """Declare the code for a function, which by default is the primitive of the same name."""

    def declare(write: Intrinsic) -> Intrinsic:
        INTRINSICS[original or getattr(primitives, write.__name__.strip("_"))] = write
        return write

    return declare


def _word(flow: Flow, value: Value) -> Operand:
    return operators.index(flow, value, numbers.TOO_WIDE)


# Memory.


@intrinsic()
def _buffer(flow: Flow, size: Value) -> Value:
    return storage.new(flow, primitives.Buffer, _word(flow, size))


@intrinsic()
def _raw(flow: Flow, code: Value, size: Value) -> Value:
    return Value(
        Numbers(code.constant),
        [storage.allocate(flow, _word(flow, size), word(struct.calcsize(code.constant)), word(0))],
    )


@intrinsic()
def _frozen(flow: Flow, items: Value, size: Value) -> Value:
    assert isinstance(items.type, Ref)
    return Value(Run(storage.field_type(flow, items.type, ITEM)), [items.word, _word(flow, size)])


@intrinsic()
def _item(flow: Flow, items: Value, index: Value) -> Value:
    return item_of(flow, items, _word(flow, index))


@intrinsic()
def _part(flow: Flow, items: Value, start: Value, size: Value) -> Value:
    return tuples.part_of(flow, as_run(flow, items), _word(flow, start), _word(flow, size))


@intrinsic()
def _position(flow: Flow, index: Value, size: Value) -> Value:
    return Value(INT, [operators.position(flow, index, _word(flow, size))])


@intrinsic()
def _copy(flow: Flow, source: Value, start: Value, target: Value, at: Value, size: Value) -> Value:
    first, place, count = (_word(flow, each) for each in (start, at, size))
    if isinstance(source.type, Record) and isinstance(first, Literal) and isinstance(count, Literal):
        for number, each in enumerate(parts_of(source)[first.value : first.value + count.value]):
            pointers.store(flow, target, flow.op("add", place, number), each)
        return _NOTHING
    if isinstance(source.type, Numbers):
        pointers.note_write(flow, target)
    else:
        source = as_run(flow, source) if is_tuple(source.type) else _frozen(flow, source, size)
        assert isinstance(source.type, Run)
        if source.type.item is NEVER:
            return _NOTHING
        type = Run(storage.admit(flow, target, source.type.item))
        source, first = convert(flow, tuples.part_of(flow, source, first, count), type), word(0)
    ends = pointers.moved(flow, target, place).word, pointers.moved(flow, source, first).word
    flow.do(
        "machine",
        *ends,
        flow.op("mul", count, pointers.stride(flow, target.type)),
        FALSE,
        detail="llvm.memmove.p0.p0.i64",
    )
    return _NOTHING


@intrinsic()
def _clear(flow: Flow, target: Value, size: Value) -> Value:
    pointers.note_write(flow, target)
    count = flow.op("mul", _word(flow, size), pointers.stride(flow, target.type))
    flow.do("machine", target.word, Literal("i8", 0), count, FALSE, detail="llvm.memset.p0.i64")
    return _NOTHING


@intrinsic()
def _prefetch(flow: Flow, pointer: Value) -> Value:
    flow.do("machine", pointer.word, *(Literal("i32", each) for each in (0, 3, 1)), detail="llvm.prefetch.p0")
    return _NOTHING


@intrinsic()
def _unwatched(flow: Flow, given: Value) -> Value:
    assert isinstance(given.type, Ref)
    return Value(replace(given.type, origin=min(given.type.origin, Origin.KEPT)), given.words)


@intrinsic()
def _sealed(flow: Flow, value: Value) -> Value:
    return Value(storage.sealed(value.type), value.words)


@intrinsic()
def _address_of(flow: Flow, pointer: Value) -> Value:
    return Value(INT, [flow.emit("ptrtoint", WORD, pointer.word)])


@intrinsic()
def _object_at(flow: Flow, address: Value, like: Value) -> Value:
    assert isinstance(like.type, Ref)
    return Value(replace(like.type, origin=Origin.NEW), [flow.emit("inttoptr", POINTER, _word(flow, address))])


@intrinsic()
def _alike(flow: Flow, made: Value, like: Value) -> Value:
    flow.lattice.join(made.type, like.type)
    return made


@intrinsic()
def _raw_at(flow: Flow, code: Value, address: Value) -> Value:
    return Value(Numbers(code.constant), [flow.emit("inttoptr", POINTER, _word(flow, address))])


@intrinsic()
def _view(flow: Flow, structure: Value, address: Value) -> Value:
    return Value(Record(structure.constant, (Numbers("q"),)), [flow.emit("inttoptr", POINTER, _word(flow, address))])


# Numbers.


@intrinsic()
def _below(flow: Flow, number: Value, limit: Value) -> Value:
    return boolean(flow.compare("ult", _word(flow, number), _word(flow, limit)))


@intrinsic()
def _select(flow: Flow, condition: Value, then: Value, otherwise: Value) -> Value:
    if isinstance(bit := operators.truth(flow, condition), Literal):
        return then if bit.value else otherwise
    type = flow.lattice.join(then.type, otherwise.type)
    pairs = zip(convert(flow, then, type).words, convert(flow, otherwise, type).words, strict=True)
    return Value(type, [flow.select(bit, *pair) for pair in pairs])


@intrinsic()
def _instruction(flow: Flow, name: Value, *operands: Value) -> Value:
    bits = max(numbers.width(flow, each) for each in operands)
    return Value(Int(bits), [flow.op(name.constant, *(numbers.resized(flow, each, bits) for each in operands))])


@intrinsic()
def _machine(flow: Flow, name: Value, like: Value, *operands: Value) -> Value:
    type, words = flow.lattice.general(like.type), [word for each in operands for word in general(flow, each).words]
    if not type.layout:
        flow.do("machine", *words, detail=name.constant)
        return like
    kind = type.layout[0]
    return Value(type, [flow.emit("machine", kind, *words, detail=name.constant.format(kind.replace(DOUBLE, "f64")))])


@intrinsic()
def _cast(flow: Flow, name: Value, number: Value, like: Value) -> Value:
    if name.constant == "resize":
        return Value(Int(bits := numbers.width(flow, like)), [numbers.resized(flow, number, bits)])
    type = flow.lattice.general(like.type)
    if name.constant == "single":
        return Value(type, [flow.emit("fpext", DOUBLE, flow.emit("fptrunc", "float", general(flow, number).word))])
    return Value(type, [flow.emit(name.constant, type.layout[0], general(flow, number).word)])


@intrinsic()
def _width_of(flow: Flow, number: Value) -> Value:
    return constant(numbers.width(flow, number))


# What is decided while compiling.


@intrinsic()
def _is_constant(flow: Flow, value: Value) -> Value:
    return constant(python_value(value.type) is not ...)


@intrinsic()
def _is_script(flow: Flow) -> Value:
    return constant(flow.lattice.is_script)


@intrinsic()
def _is_object(flow: Flow, value: Value) -> Value:
    return cases(flow, value, lambda each: constant(isinstance(each.type, Ref)))


@intrinsic()
def _is_given(flow: Flow, holder: Value) -> Value:
    assert isinstance(holder.type, Ref)
    return constant(holder.type.origin is not Origin.NEW)


@intrinsic()
def _holds_objects(flow: Flow, value: Value) -> Value:
    def holds(type: Type) -> bool:
        inner = (
            type.items
            if isinstance(type, Record)
            else [type.item]
            if isinstance(type, Run)
            else getattr(type, "members", ())
        )
        if isinstance(type, Ref):
            return type.cls is not primitives.Buffer or holds(storage.field_type(flow, type, ITEM))
        is_array = isinstance(type, Record) and hasattr(type.cls, "__setitem__")
        return isinstance(type, Generator) or is_array or any(map(holds, inner))

    return cases(flow, value, lambda each: constant(holds(each.type)))


@intrinsic()
def _fields(flow: Flow, given: Value) -> Value:
    return record([record([constant(name), each]) for name, each in attributes.own_fields(flow, given).items()])


@intrinsic()
def _keywords(flow: Flow, names: Value, values: Value) -> Value:
    given = tuples.unpack(flow, values, len(parts_of(names)))
    return record([record([record(pair) for pair in zip(parts_of(names), given, strict=True)])], primitives.Keywords)


@intrinsic()
def _evaluated(flow: Flow, function: Value, *constants: Value) -> Value:
    return data(flow, function.constant(*(python_value(each.type) for each in constants)))


@intrinsic()
def _refuse(flow: Flow, cause: Value, *values: Value) -> Value:
    raise Refusal(cause.constant.format(*(attributes.describe(each.type) for each in values)))


@intrinsic()
def _reject(flow: Flow, cause: Value, value: Value, whole: Value) -> Value:
    if len(members(whole.type)) > 1:
        flow.fail(cause.constant.format(attributes.describe(value.type)))
    return _refuse(flow, cause, value)


@intrinsic()
def _give_up(flow: Flow, cause: Value | None = None) -> Value:
    flow.fail(cause.constant if cause else "")


# Control.


@intrinsic()
def _backtrack(flow: Flow) -> None:
    flow.close("backtrack", [])


@intrinsic()
def _context(flow: Flow) -> Value:
    return Value(Record(Context, (Numbers("q"),)), [CONTEXT])


@intrinsic()
def _stack_pointer(flow: Flow) -> Value:
    return Value(INT, [flow.emit("ptrtoint", WORD, flow.emit("machine", POINTER, detail="llvm.stacksave.p0"))])


@intrinsic()
def _fence(flow: Flow) -> Value:
    flow.do("fence")
    return _NOTHING
