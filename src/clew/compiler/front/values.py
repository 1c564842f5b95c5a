"""Making values, taking them apart, and converting them to wider types."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from clew.compiler.front import storage
from clew.compiler.front.flow import Flow, Label, Unreachable, Value
from clew.compiler.front.world import Read
from clew.compiler.ir.code import BIT, POINTER, Literal, Operand, Static, word
from clew.compiler.ir.types import (
    BOOL,
    FLOAT,
    INT,
    NEVER,
    Const,
    Int,
    Numbers,
    Record,
    Ref,
    Run,
    Type,
    Union,
    is_tuple,
)

# An item of a larger tuple is picked from memory rather than from among registers.
MOST_SELECTED_WORDS = 16


def constant(value: Any) -> Value:
    return Value(Const(value))


def boolean(bit: Operand) -> Value:
    return constant(bool(bit.value)) if isinstance(bit, Literal) else Value(BOOL, [bit])


def integer(number: Operand) -> Value:
    return constant(number.value) if isinstance(number, Literal) else Value(INT, [number])


def record(parts: Sequence[Value], cls: Any = tuple) -> Value:
    return Value(Record(cls, tuple(part.type for part in parts)), [each for part in parts for each in part.words])


def parts_of(value: Value) -> list[Value]:
    """Return the items of a record, or the members of a union."""
    type, parts = value.type, []
    assert isinstance(type, Record | Union)
    items, start = (type.items, 0) if isinstance(type, Record) else (type.members, 1)
    for item in items:
        parts.append(Value(item, value.words[start : (start := start + len(item.layout))]))
    return parts


def static(read: Read) -> Value:
    return Value(read.type, [Static(kind, read, number) for number, kind in enumerate(read.type.layout)])


def data(flow: Flow, value: Any) -> Value:
    """Return a Python value that never changes."""
    type = flow.lattice.type_of(value, is_exact=True)
    return static(flow.unit.world.constant(value, type)) if type.layout else Value(type)


def python_value(type: Type) -> Any:
    """Return the one value of a constant or of a tuple of them, and otherwise `...`."""
    if isinstance(type, Record) and type.cls is tuple:
        items = tuple(map(python_value, type.items))
        return ... if any(each is ... for each in items) else items
    return type.value if isinstance(type, Const) else ...


def zero(type: Type) -> Value:
    return Value(type, [Literal(kind, 0) for kind in type.layout])


def general(flow: Flow, value: Value) -> Value:
    """Return the same value, with its constant numbers and strings in words."""
    return convert(flow, value, flow.lattice.general(value.type))


def cases(flow: Flow, value: Value, body: Callable[[Value], Value | None]) -> Value:
    """Write `body` for each family that the value may be of, and return what the one that runs gives."""
    if not isinstance(value.type, Union):
        return body(value) or constant(None)
    end, members = Label(flow), parts_of(value)
    for member in members:
        other = Label(flow)
        if member is not members[-1]:
            other.jump_unless(flow.compare("eq", value.word, flow.lattice.tag(member.type)))
        with suppress(Unreachable):
            end.jump(body(member))
        with suppress(Unreachable):
            other.arrive()
    return end.arrive()


def convert(flow: Flow, value: Value, type: Type) -> Value:
    """Return the value in a type that its own joins to."""
    source = value.type
    if source is type or (source is not NEVER and source.layout == type.layout and _is_stored_alike(source, type)):
        return Value(type, value.words)
    if source is NEVER:
        return zero(type)
    if isinstance(source, Union):
        return cases(flow, value, lambda member: convert(flow, member, type))
    if isinstance(type, Union):
        tag = flow.lattice.tag(source)
        parts = (convert(flow, value, each) if flow.lattice.tag(each) == tag else zero(each) for each in type.members)
        return Value(type, [word(tag), *(each for part in parts for each in part.words)])
    if isinstance(source, Const):
        return _from_constant(flow, source.value, type)
    if isinstance(type, Int):
        return Value(type, [flow.emit("zext" if source is BOOL else "sext", type.layout[0], value.word)])
    if isinstance(type, Run):
        return _to_run(flow, value, type)
    assert isinstance(type, Record)
    if source.cls is not type.cls:
        return convert(flow, flow.invoke(type.cls.of, value), type)
    parts = (convert(flow, *each) for each in zip(parts_of(value), type.items, strict=True))
    return Value(type, [each for part in parts for each in part.words])


def _is_stored_alike(source: Type, type: Type) -> bool:
    match source, type:
        case Run(), Run():
            return source.item is NEVER or _is_stored_alike(source.item, type.item)
        case Record(), Record() if source.cls is type.cls and len(source.items) == len(type.items):
            return all(map(_is_stored_alike, source.items, type.items))
        case Union(), Union() if len(source.members) == len(type.members):
            return all(map(_is_stored_alike, source.members, type.members))
        case (Ref(), Ref()) | (Numbers(), Numbers()):
            return True
        case _, Int() if source is BOOL or isinstance(source, Int):
            return source.size == type.size
    return source == type


def _from_constant(flow: Flow, value: Any, type: Type) -> Value:
    if isinstance(type, Int) or type is BOOL or type is FLOAT:
        return Value(type, [Literal(type.layout[0], value if type is FLOAT else int(value))])
    assert isinstance(type, Record)
    # Its numbers, such as the length of a string, stay literals.
    held = parts_of(static(flow.unit.world.constant(value, type)))
    fields = zip(type.cls.lower(value), held, strict=True)
    parts = (part if POINTER in part.type.layout else convert(flow, constant(each), part.type) for each, part in fields)
    return Value(type, [each for part in parts for each in part.words])


def _to_run(flow: Flow, value: Value, type: Run) -> Value:
    size = size_of(value)
    if size == word(0):
        return zero(type)
    if (items := python_value(value.type)) is not ...:
        return Value(type, [static(flow.unit.world.constant(items, type)).word, size])
    address = storage.allocate_items(flow, size, type.item)

    def put(index: Operand, item: Value) -> None:
        storage.store_item(flow, convert(flow, item, type.item), address, index)

    if isinstance(value.type, Record):
        for index, part in enumerate(parts_of(value)):
            put(word(index), part)
    else:
        flow.repeat(size, lambda index: put(index, item_of(flow, value, index)))
    return Value(type, [address, size])


def size_of(items: Value) -> Operand:
    """Return the length of a tuple."""
    return word(len(items.type.items)) if isinstance(items.type, Record) else items.words[1]


def item_type(flow: Flow, type: Type) -> Type:
    assert isinstance(type, Record | Run)
    return type.item if isinstance(type, Run) else flow.lattice.general(flow.lattice.join_all(type.items))


def as_run(flow: Flow, items: Value) -> Value:
    plain = Value(Record(tuple, items.type.items), items.words) if isinstance(items.type, Record) else items
    return convert(flow, plain, Run(item_type(flow, items.type)))


def for_indexing(flow: Flow, items: Value) -> Value:
    """Return a tuple in the form from which an item is picked most quickly."""
    is_static = isinstance(items.type, Record) and python_value(Record(tuple, items.type.items)) is not ...
    return as_run(flow, items) if is_static or items.type.size > MOST_SELECTED_WORDS else items


def item_of(flow: Flow, items: Value, index: Operand) -> Value:
    """Return an item of a tuple, whose index is in range unless this is never reached."""
    assert is_tuple(items.type)
    if isinstance(items.type, Record) and isinstance(index, Literal):
        return parts_of(items)[int(index.value)] if 0 <= index.value < len(items.type.items) else flow.fail()
    items, type = for_indexing(flow, items), item_type(flow, items.type)
    if type is NEVER:
        flow.fail()
    if isinstance(items.type, Run):
        return storage.load_item(flow, type, items.word, index, is_immutable=True)
    *parts, picked = (convert(flow, part, type).words for part in parts_of(items))
    for number, part in enumerate(parts):
        is_it = flow.emit("icmp", BIT, index, word(number), detail="eq")
        picked = [flow.select(is_it, *pair) for pair in zip(part, picked, strict=True)]
    return Value(type, picked)
