"""Subscripts of buffers and of raw numbers, which only `runtime` has. Nothing here is checked."""

import struct

from clew.compiler.front import numbers, storage
from clew.compiler.front.flow import Flow, Value
from clew.compiler.ir.code import DOUBLE, POINTER, WORD, WORD_BYTES, Access, Operand
from clew.compiler.ir.types import FLOAT, INT, ITEM, Numbers, Origin, Ref, Run, Type
from clew.compiler.runtime.primitives import Buffer


def is_pointer(type: Type) -> bool:
    return isinstance(type, Numbers) or type.cls is Buffer


def stride(flow: Flow, type: Type) -> int:
    if isinstance(type, Numbers):
        return struct.calcsize(type.code)
    assert isinstance(type, Run | Ref)
    return (type.item if isinstance(type, Run) else storage.field_type(flow, type, ITEM)).size * WORD_BYTES


def moved(flow: Flow, pointer: Value, items: Operand) -> Value:
    return Value(
        pointer.type, [flow.emit("offset", POINTER, pointer.word, flow.op("mul", items, stride(flow, pointer.type)))]
    )


def load(flow: Flow, pointer: Value, index: Operand) -> Value:
    if not isinstance(type := pointer.type, Numbers):
        return storage.load(flow, pointer, index=index)
    number = flow.emit("load", kind := _kind(type), pointer.word, index, detail=_access(type))
    if type.code in "fd":
        return Value(FLOAT, [number if kind == DOUBLE else flow.emit("fpext", DOUBLE, number)])
    return Value(INT, [number if kind == WORD else flow.emit("sext" if type.code.islower() else "zext", WORD, number)])


def store(flow: Flow, pointer: Value, index: Operand, value: Value) -> None:
    if not isinstance(type := pointer.type, Numbers):
        return storage.store(flow, pointer, value, index=index)
    number = numbers.as_float(flow, value) if type.code in "fd" else numbers.resized(flow, value)
    if (kind := _kind(type)) != number.kind:
        number = flow.emit("fptrunc" if type.code == "f" else "trunc", kind, number)
    note_write(flow, pointer)
    return flow.do("store", pointer.word, index, number, detail=_access(type))


def note_write(flow: Flow, pointer: Value) -> None:
    if isinstance(pointer.type, Numbers | Ref) and pointer.type.cell:
        storage.note_write(pointer.type.cell, origin := getattr(pointer.type, "origin", Origin.GIVEN))
        storage.guard_write(flow, pointer, origin)


def _kind(type: Numbers) -> str:
    return {"f": "float", "d": DOUBLE}.get(type.code) or f"i{8 * struct.calcsize(type.code)}"


def _access(type: Numbers) -> Access:
    return Access(struct.calcsize(type.code), 0, f"raw {_kind(type)}")
