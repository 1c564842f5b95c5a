"""Values in memory: the items of tuples and buffers, and the fields of objects."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from clew.compiler.front.flow import Flow, Value
from clew.compiler.ir.code import BIT, GENERATOR, POINTER, WORD, WORD_BYTES, Access, Late, Operand, word, words_in
from clew.compiler.ir.types import INT, ITEM, NEVER, Cell, Generator, Origin, Record, Ref, Run, Type, Union
from clew.compiler.refusal import Refusal
from clew.compiler.runtime import guards, memory
from clew.compiler.runtime.primitives import Buffer


def has_pointers(type: Type) -> bool:
    return POINTER in type.layout or GENERATOR in type.layout


def allocate(flow: Flow, count: Operand, item_bytes: Operand, pointers: Operand) -> Operand:
    start = flow.invoke(memory.allocate, *(Value(INT, [each]) for each in (count, item_bytes, pointers)))
    return flow.emit("inttoptr", POINTER, start.word)


def allocate_items(flow: Flow, count: Operand, type: Type) -> Operand:
    return allocate(flow, count, word(type.size * WORD_BYTES), word(int(has_pointers(type))))


def new(flow: Flow, cls: type, count: Operand | None = None, site: Hashable = None) -> Value:
    """Make an object, or a buffer of so many items. All that are made at one place share a cell."""
    note_write(cell := flow.instance.cells[site or flow.node, cls], Origin.NEW)
    pointers = Late(WORD, lambda: int(any(map(has_pointers, cell.root.fields.values()))))
    return Value(Ref(cls, cell), [allocate(flow, count or word(1), bytes_in(cell), pointers)])


def bytes_in(cell: Cell) -> Late:
    return Late(WORD, lambda: cell.offset() * WORD_BYTES)


def load_item(flow: Flow, type: Type, base: Operand, index: Operand, *, is_immutable: bool = False) -> Value:
    return _load(flow, type, base, index, Access(type.size * WORD_BYTES, 0, None, is_immutable))


def store_item(flow: Flow, value: Value, base: Operand, index: Operand) -> None:
    _store(flow, value, base, index, Access(value.type.size * WORD_BYTES, 0, None))


def field_type(flow: Flow, holder: Ref, name: str) -> Type:
    type = flow.lattice.field(holder.cell, name, flow.instance)
    # A buffer belongs to the one object that holds it.
    if isinstance(type, Ref) and type.cls is Buffer:
        return replace(type, origin=holder.origin)
    return sealed(type) if holder.origin is Origin.SEALED else type


def sealed(type: Type) -> Type:
    match type:
        case Ref():
            return replace(type, origin=Origin.SEALED)
        case Record(cls, items):
            return Record(cls, tuple(map(sealed, items)))
        case Run(item):
            return Run(sealed(item))
        case Union(members):
            return Union(tuple(map(sealed, members)))
        case Generator():
            raise Refusal("a cached function that returns an iterator does not compile; return a tuple")
    return type


def load(flow: Flow, holder: Value, name: str = ITEM, index: Operand | None = None) -> Value:
    """Read a field, or an item of a buffer."""
    assert isinstance(holder.type, Ref)
    if (type := field_type(flow, holder.type, name)) is NEVER:
        flow.fail()
    if index:
        return _load(flow, type, holder.word, index, Access(type.size * WORD_BYTES, 0, None, cell=holder.type.cell))
    return _load(flow, type, *place_of(holder, name))


def store(flow: Flow, holder: Value, value: Value, name: str = ITEM, index: Operand | None = None) -> None:
    value = flow.convert(value, admit(flow, holder, value.type, name))
    if index:
        store_item(flow, value, holder.word, index)
    else:
        _store(flow, value, *place_of(holder, name))


def admit(flow: Flow, holder: Value, type: Type, name: str = ITEM) -> Type:
    """Make ready to store a value of this type, and return the type that it must be stored in."""
    assert isinstance(holder.type, Ref)
    cell = holder.type.cell
    flow.lattice.widen(cell, name, type)
    note_write(cell, holder.type.origin)
    guard_write(flow, holder, holder.type.origin)
    if has_pointers(type := flow.lattice.field(cell, name, flow.instance)):
        flow.invoke(memory.remember, Value(INT, [flow.emit("ptrtoint", WORD, holder.word)]))
    return type


def note_write(cell: Cell, origin: Origin) -> None:
    if origin is Origin.SEALED:
        raise Refusal("changing what a cached function has returned does not compile; change a copy")
    cell.root.written, cell.root.is_stored_to = max(cell.root.written, origin), True


def guard_write(flow: Flow, holder: Value, origin: Origin) -> None:
    if origin is Origin.GIVEN and flow.unit.is_guarded:
        flow.invoke(guards.require_own, Value(INT, [flow.emit("ptrtoint", WORD, holder.word)]))


def place_of(holder: Value, name: str) -> tuple[Operand, Operand, Access]:
    assert isinstance(holder.type, Ref)
    cell = holder.type.cell
    return holder.word, Late(WORD, partial(cell.offset, name)), Access(WORD_BYTES, 0, f".{name}", cell=cell)


def _accesses(type: Type, access: Access) -> list[tuple[str, Access]]:
    found, offset = [], 0
    for kind in type.layout:
        region = access.region or {BIT: WORD, GENERATOR: POINTER}.get(kind, kind)
        found.append((kind, Access(access.stride, offset, region, access.is_immutable, access.cell)))
        offset += words_in(kind) * WORD_BYTES
    return found


def _load(flow: Flow, type: Type, base: Operand, index: Operand, access: Access) -> Value:
    words = []
    for kind, each in _accesses(type, access):
        loaded = flow.emit("load", WORD if kind == BIT else kind, base, index, detail=each)
        words.append(flow.emit("trunc", BIT, loaded) if kind == BIT else loaded)
    return Value(type, words)


def _store(flow: Flow, value: Value, base: Operand, index: Operand, access: Access) -> None:
    for (kind, each), held in zip(_accesses(value.type, access), value.words, strict=True):
        flow.do("store", base, index, flow.emit("zext", WORD, held) if kind == BIT else held, detail=each)
