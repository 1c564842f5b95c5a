"""The code for `runtime.primitives`, and for those of Python's functions that are decided while compiling."""

import dataclasses
import operator
import struct
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from clew.compiler.front import attributes, numbers, operators, pointers, storage, tuples
from clew.compiler.front.calls import INTRINSICS, call, call_method, new_object
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.spent import is_spent
from clew.compiler.front.values import (
    as_run,
    boolean,
    cases,
    constant,
    convert,
    data,
    general,
    integer,
    item_of,
    parts_of,
    python_value,
    record,
    size_of,
)
from clew.compiler.ir.code import CONTEXT, DOUBLE, FALSE, POINTER, WORD, Literal, Operand, word
from clew.compiler.ir.types import (
    INT,
    ITEM,
    NEVER,
    Const,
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
from clew.compiler.runtime import objects, primitives
from clew.compiler.runtime.context import Context
from clew.compiler.runtime.ranges import Slice
from clew.compiler.runtime.table import is_ours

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


# Python's own.


@intrinsic(isinstance)
def _isinstance(flow: Flow, value: Value, classes: Value) -> Value:
    if (wanted := python_value(classes.type)) is ...:
        raise Refusal("isinstance() compiles only with classes that are written out")

    def test(each: Value) -> Value:
        cls = attributes.python_class(each.type)
        if getattr(each.type, "may_be_bool", False) and issubclass(bool, wanted) != issubclass(int, wanted):
            _tell_from_bool(flow, each)
        return constant(
            issubclass(cls, wanted) or (not isinstance(each.type, Const) and issubclass(each.type.cls, wanted))
        )

    return cases(flow, value, test)


@intrinsic(type)
def _type(flow: Flow, value: Value) -> Value:
    def find(each: Value) -> Value:
        if getattr(each.type, "may_be_bool", False):
            _tell_from_bool(flow, each)
        return constant(attributes.python_class(each.type))

    return cases(flow, value, find)


@intrinsic(callable)
def _callable(flow: Flow, value: Value) -> Value:
    def test(each: Value) -> Value:
        bases = attributes.python_class(each.type).__mro__
        return constant(hasattr(each.type.cls, "__function__") or any("__call__" in vars(base) for base in bases))

    return cases(flow, value, test)


def _tell_from_bool(flow: Flow, number: Value) -> None:
    cause = "a variable holds both integers and booleans, and they must be told apart here; use only one of the two"
    flow.require(flow.compare("ugt", number.word, 1), cause)


def _name(name: Value) -> str:
    if not isinstance(name.constant, str):
        raise Refusal("the name of an attribute must be written out to compile")
    return name.constant


@intrinsic(hasattr)
def _hasattr(flow: Flow, value: Value, name: Value) -> Value:
    """In `runtime` this asks whether the class has a method that compiles."""
    if not flow.instance.is_runtime:
        return flow.invoke(objects.has_attribute, _with_own_fields(value), constant(_name(name)))
    return cases(
        flow, value, lambda each: constant(bool(attributes.member(flow, flow.lattice.general(each.type), _name(name))))
    )


@intrinsic(getattr)
def _getattr(flow: Flow, value: Value, name: Value, *default: Value) -> Value:
    if default:
        return flow.invoke(objects.attribute_or, _with_own_fields(value), constant(_name(name)), *default)
    return attributes.attribute(flow, value, _name(name))


def _with_own_fields(value: Value) -> Value:
    """Only of the user's own objects is it known which attributes they lack."""
    for each in members(value.type):
        if not attributes.is_open(each) and not (isinstance(each, Ref) and not is_ours(each.cls)):
            raise Refusal(f"hasattr(), and getattr() with a default, do not compile for {each}")
    return value


@intrinsic(object.__setattr__)
def _set_anyway(flow: Flow, holder: Value, name: Value, value: Value) -> Value:
    attributes.set_attribute(flow, holder, _name(name), value, is_forced=True)
    return _NOTHING


@intrinsic(object.__new__)
def _new(flow: Flow, cls: Value) -> Value:
    if not flow.instance.is_runtime:
        raise Refusal("`__new__` does not compile; call the class, or use copy.copy()")
    return new_object(flow, cls.constant)


@intrinsic(dataclasses.replace)
def _replace(flow: Flow, value: Value, /, **changes: Value) -> Value:
    def remake(each: Value) -> Value:
        if not dataclasses.is_dataclass(cls := attributes.python_class(each.type)):
            flow.fail()
        kept = [field.name for field in dataclasses.fields(cls) if field.init and field.name not in changes]
        return call(flow, constant(cls), [], {name: attributes.attribute(flow, each, name) for name in kept} | changes)

    return cases(flow, value, remake)


@intrinsic(len)
def _len(flow: Flow, value: Value) -> Value:
    def measure(each: Value) -> Value:
        if isinstance(each.constant, str):
            return constant(len(each.constant))
        is_plain = is_tuple(each.type) and each.type.cls.__len__ is tuple.__len__
        return integer(size_of(each)) if is_plain else call_method(flow, each, "__len__")

    return cases(flow, value, measure)


@intrinsic(bool)
def _bool(flow: Flow, value: Value = _NOTHING) -> Value:
    return boolean(operators.truth(flow, value))


@intrinsic(tuple)
def _tuple(flow: Flow, *given: Value) -> Value | None:
    if given and given[0].type.python_class is list and is_spent(flow.instance, flow.node):
        return call_method(flow, given[0], "__view__")
    return operators.as_tuple(flow, given[0]) if given and is_tuple(given[0].type) else None


@intrinsic(operator.index)
def _index(flow: Flow, value: Value) -> Value:
    """In `runtime` this gives one machine word, as a place or a size must be."""
    return Value(INT, [_word(flow, value)]) if flow.instance.is_runtime else call_method(flow, value, "__index__")


def _operator(apply: Callable[[Flow, str, Value, Value], Value], name: str) -> None:
    INTRINSICS[getattr(operator, f"__{name}__")] = lambda flow, left, right: apply(flow, name, left, right)


for _each in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor"):
    _operator(operators.binary, _each)
for _each in ("eq", "ne", "lt", "le", "gt", "ge"):
    _operator(operators.compare, _each)


@intrinsic(iter)
def _iter(flow: Flow, value: Value, *sentinel: Value) -> Value | None:
    def begin(each: Value) -> Value:
        if attributes.member(flow, each.type, "__getitem__") and not attributes.member(flow, each.type, "__iter__"):
            raise Refusal(f"looping over {each.type} does not compile without `__iter__`")
        return each if isinstance(each.type, Generator) else call_method(flow, each, "__iter__")

    return None if sentinel else cases(flow, value, begin)


@intrinsic(slice)
def _slice(flow: Flow, *given: Value) -> Value:
    parts = [*[_NOTHING] * (len(given) == 1), *given, _NOTHING][:3]
    return Value(Record(Slice, tuple(each.type for each in parts)), [word for each in parts for word in each.words])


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
