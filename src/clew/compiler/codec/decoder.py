"""Native data as Python's again. Aliases are kept, and an object that was given comes back as itself.

A mutable object is made empty when it is first met, and all are filled at the end. So data may be deep or circular,
and nothing has changed if some part of it turns out to be `Undecodable`.
"""

import ctypes
import struct
from array import array
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

from clew.compiler.codec.catalogue import Catalogue, Namespace
from clew.compiler.codec.contents import Fields, put_all
from clew.compiler.ir.code import WORD_BYTES
from clew.compiler.ir.types import (
    BOOL,
    FLOAT,
    ITEM,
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
from clew.compiler.refusal import Ground, Refusal
from clew.compiler.runtime.caches import Cached
from clew.compiler.runtime.forms import Slots
from clew.compiler.runtime.primitives import Buffer, Opaque
from clew.compiler.runtime.table import fields_of, is_ours

Columns = Sequence[Sequence[int]]
# By the address of some numbers, the arrays that show them: each by its class and its other fields.
Views = dict[int, dict[Any, Any]]
# These fields of containers are no part of their contents.
_FUNCTIONS = ("default_factory", "__wrapped__")


class Undecodable(Refusal):
    def __init__(self, what: object) -> None:
        super().__init__(f"{what} is returned or stored, and cannot leave compiled code", ground=Ground.LIMIT)


class Decoder:
    """
    Attributes:
        changes: Each object with the contents that it is yet to be given.
        made: How many new objects can be changed.
    """

    def __init__(
        self, catalogue: Catalogue, opaque: Sequence[Any], given: Mapping[int, Any], views: Views | None = None
    ) -> None:
        self._catalogue, self._opaque, self._given, self._given_views = catalogue, opaque, given, views or {}
        self._objects: dict[int, Any] = {}
        self._views: Views = defaultdict(dict)
        self._pending: list[tuple[Ref, int, Any]] = []
        self.changes: list[tuple[Any, Any]] = []
        self.made = 0

    def read(self, type: Type, address: int) -> Any:
        value = self.at(type, address)
        self.gather()
        put_all(self.changes)
        self.changes = []
        return value

    def at(self, type: Type, address: int) -> Any:
        """Return a value, whose new objects are still empty."""
        return self.side_by_side(type, ctypes.string_at(address, type.size * WORD_BYTES), 1)[0]

    def side_by_side(self, type: Type, memory: bytes, count: int) -> list[Any]:
        words, size = memoryview(memory).cast("q"), type.size
        return self._values(type, [words[first::size].tolist() for first in range(size)], count) if count else []

    def gather(self) -> None:
        """Find the contents of all the objects that have been met."""
        while self._pending:
            type, address, made = self._pending.pop()
            self.changes.append((made, self.contents(type, address)))

    def contents(self, type: Ref, address: int) -> Any:
        cell = type.cell.root
        names = [name for name in cell.fields if not is_ours(type.cls) or name not in _FUNCTIONS]
        fields = {name: self.field(type, address, name) for name in names}
        if not is_ours(type.cls):
            return Fields(fields)
        if hasattr(type.cls, "lift_from"):
            return type.cls.lift_from(cell, fields, self._catalogue.stock)
        return type.cls.lift(*map(fields.get, fields_of(type.cls)))

    def field(self, type: Ref, address: int, name: str) -> Any:
        field, address = type.cell.root.fields[name], address + type.cell.offset(name) * WORD_BYTES
        return None if field is NEVER else self.at(field, address)

    def _values(self, type: Type, columns: Columns, count: int) -> list[Any]:
        if isinstance(type, Const):
            return [type.value.target if isinstance(type.value, Namespace) else type.value] * count
        if isinstance(type, Int):
            if type.size == 1:
                return list(columns[0])
            return [int.from_bytes(array("q", each), "little", signed=True) for each in zip(*columns, strict=True)]
        if type is BOOL:
            return list(map(bool, columns[0]))
        if type is FLOAT:
            return array("d", array("q", columns[0]).tobytes()).tolist()
        if isinstance(type, Union):
            return self._unions(type, columns, count)
        if isinstance(type, Record):
            return self._records(type, columns, count)
        if isinstance(type, Run):
            sizes = map((type.item.size * WORD_BYTES).__mul__, columns[1])
            items = self.side_by_side(type.item, b"".join(map(ctypes.string_at, columns[0], sizes)), sum(columns[1]))
            return [tuple(items[start:end]) for start, end in pairwise(accumulate(columns[1], initial=0))]
        if isinstance(type, Numbers):
            return [_Numbers(type.code, address) for address in columns[0]]
        if not isinstance(type, Ref):
            raise Undecodable(type)
        if type.cls is Buffer:
            return [_Items(self, type.cell.root.fields.get(ITEM, NEVER), address) for address in columns[0]]
        return [self._object(type, address) for address in columns[0]]

    def _unions(self, type: Union, columns: Columns, count: int) -> list[Any]:
        values, first = [None] * count, 1
        for member in type.members:
            tag = self._catalogue.tag(member)
            if places := [place for place, each in enumerate(columns[0]) if each == tag]:
                own = [[column[place] for place in places] for column in columns[first : first + member.size]]
                for place, value in zip(places, self._values(member, own, len(places)), strict=True):
                    values[place] = value
            first += member.size
        return values

    def _records(self, type: Record, columns: Columns, count: int) -> list[Any]:
        if issubclass(type.cls, Opaque):
            return [self._opaque[number] for number in columns[0]]
        if not is_tuple(type) and not hasattr(type.cls, "lift"):
            raise Undecodable(type)
        ends = pairwise(accumulate((item.size for item in type.items), initial=0))
        parts = [self._values(item, columns[slice(*each)], count) for item, each in zip(type.items, ends, strict=True)]
        rows: list[Any] = list(zip(*parts, strict=True)) if parts else [()] * count
        if is_tuple(type):
            return rows if type.cls is tuple else list(map(partial(tuple.__new__, type.cls), rows))
        if hasattr(type.cls, "__setitem__"):
            return [self._array(type, *row) for row in rows]
        return [type.cls.lift(*row) for row in rows]

    def _array(self, type: Record, numbers: "_Numbers", *rest: Any) -> Any:
        known, key = self._given_views.get(numbers.address) or self._views[numbers.address], (type.cls, *rest)
        if key not in known:
            if known:
                raise Undecodable("a view of another array")
            known[key] = type.cls.lift(numbers, *rest)
            self.made += 1
        return known[key]

    def _object(self, type: Ref, address: int) -> Any:
        if address in self._given:
            return self._given[address]
        if address not in self._objects:
            cls = type.python_class
            if type.cls is Cached or (is_ours(type.cls) and cls is type.cls):
                raise Undecodable("a function" if type.cls is Cached else "an iterator")
            self.made += cls is not frozenset
            if cls is frozenset or cls is set:
                return self._set(type, address)
            if cls is deque:
                made: Any = deque(maxlen=self.field(type, address, "maxlen"))
            elif cls is defaultdict:
                made = defaultdict(self.field(type, address, "default_factory"))
            else:
                made = cls() if is_ours(type.cls) else object.__new__(cls)
            self._objects[address] = made
            self._pending.append((type, address, made))
        return self._objects[address]

    def _set(self, type: Ref, address: int) -> Any:
        """One whose order is not Python's can only be made from its members, which must then be whole."""
        made = self._objects[address] = type.python_class(iter(()))
        waiting, self._pending, first = self._pending, [], len(self.changes)
        if not isinstance(contents := self.contents(type, address), Slots):
            self.gather()
            put_all(self.changes[first:])
            made = self._objects[address] = type.python_class(contents)
        elif contents.members or type.python_class is set:
            self.changes.append((made, contents))
        waiting += self._pending
        self._pending = waiting
        return made


class _Items:
    """What `lift` gets for a buffer. A slice must have an end, and gives a list."""

    def __init__(self, decoder: Decoder, type: Type, address: int) -> None:
        self._decoder, self._type, self._address, self._size = decoder, type, address, type.size * WORD_BYTES

    def __getitem__(self, key: slice) -> list[Any]:
        start = key.start or 0
        memory = ctypes.string_at(self._address + start * self._size, (key.stop - start) * self._size)
        return self._decoder.side_by_side(self._type, memory, key.stop - start)

    def take(self, places: Sequence[int]) -> list[Any]:
        memory = b"".join([ctypes.string_at(self._address + place * self._size, self._size) for place in places])
        return self._decoder.side_by_side(self._type, memory, len(places))


class _Numbers:
    """The same for raw numbers."""

    def __init__(self, code: str, address: int) -> None:
        self._code, self.address = code, address

    def __getitem__(self, key: slice) -> list[Any]:
        memory = ctypes.string_at(self.address, key.stop * struct.calcsize(self._code))
        return memoryview(memory).cast(self._code).tolist()  # type: ignore[call-overload,no-any-return]
