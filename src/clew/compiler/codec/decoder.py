"""Native data as Python's again. Aliases are kept, and an object that was given comes back as itself."""

import ctypes
import struct
from collections import ChainMap
from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any

from clew.compiler.codec.catalogue import Catalogue, Namespace
from clew.compiler.ir.code import WORD_BYTES
from clew.compiler.ir.types import (
    BOOL,
    FLOAT,
    ITEM,
    NEVER,
    UNBOUND,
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
from clew.compiler.runtime.primitives import Buffer, Opaque
from clew.compiler.runtime.table import fields_of, is_ours


class Decoder:
    def __init__(self, catalogue: Catalogue, opaque: Sequence[Any], given: Mapping[int, Any]) -> None:
        self._catalogue, self._opaque = catalogue, opaque
        self._objects: MutableMapping[int, Any] = ChainMap({}, given)  # type: ignore[arg-type]

    def read(self, type: Type, address: int) -> Any:
        if isinstance(type, Const):
            return type.value.target if isinstance(type.value, Namespace) else type.value
        if isinstance(type, Int) or type is BOOL:
            number = int.from_bytes(ctypes.string_at(address, type.size * WORD_BYTES), "little", signed=True)
            return bool(number) if type is BOOL else number
        if type is FLOAT:
            return ctypes.c_double.from_address(address).value
        if isinstance(type, Union):
            place = [self._catalogue.tag(member) for member in type.members].index(_word(address))
            return self.read(
                type.members[place], address + WORD_BYTES * (1 + sum(each.size for each in type.members[:place]))
            )
        if isinstance(type, Record):
            parts = []
            for item in type.items:
                parts.append(self.read(item, address))
                address += item.size * WORD_BYTES
            if issubclass(type.cls, Opaque):
                return self._opaque[parts[0]]
            return tuple.__new__(type.cls, parts) if is_tuple(type) else type.cls.lift(*parts)
        if isinstance(type, Run):
            return tuple(_Items(self, type.item, _word(address))[: _word(address + WORD_BYTES)])
        if isinstance(type, Numbers):
            return _Items(self, type, _word(address))
        if not isinstance(type, Ref):
            raise TypeError(f"{type} cannot leave compiled code")
        if type.cls is Buffer:
            return _Items(self, type.cell.root.fields.get(ITEM, NEVER), _word(address))
        return self._object(type, _word(address))

    def _object(self, type: Ref, address: int) -> Any:
        if address not in self._objects:
            cell = type.cell.root
            made = self._objects[address] = None if is_ours(type.cls) else object.__new__(type.cls)
            fields = {
                name: self.read(field, address + cell.offset(name) * WORD_BYTES) for name, field in cell.fields.items()
            }
            if hasattr(type.cls, "lift_from"):
                self._objects[address] = type.cls.lift_from(cell, fields, self._catalogue.stock)
            elif made is None:
                self._objects[address] = type.cls.lift(*map(fields.get, fields_of(type.cls)))
            for name, value in fields.items() if made is not None else ():
                if value is not UNBOUND.value:
                    object.__setattr__(made, name, value)
        return self._objects[address]


class _Items:
    """What `lift` gets for a buffer or for raw numbers. A slice must have an end, and gives a list."""

    def __init__(self, decoder: Decoder, type: Type, address: int) -> None:
        self._decoder, self._type, self._address = decoder, type, address

    def __getitem__(self, key: int | slice) -> Any:
        if isinstance(key, slice):
            return [self[index] for index in range(key.start or 0, key.stop)]
        if not isinstance(type := self._type, Numbers):
            return self._decoder.read(type, self._address + key * type.size * WORD_BYTES)
        size = struct.calcsize(type.code)
        return struct.unpack(type.code, ctypes.string_at(self._address + key * size, size))[0]


def _word(address: int) -> int:
    return ctypes.c_int64.from_address(address).value
