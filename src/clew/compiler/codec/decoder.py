"""Native data as Python's again. Aliases are kept, and an object that was given comes back as itself.

A mutable object is made empty when it is first met, and all are filled at the end. So data may be deep or circular,
and nothing has changed if some part of it turns out to be `Undecodable`.
"""

import ctypes
import struct
from array import array
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import accumulate, compress, pairwise, repeat, starmap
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
from clew.compiler.runtime.forms import form_of, is_by_address
from clew.compiler.runtime.lists import List
from clew.compiler.runtime.primitives import Buffer, Opaque
from clew.compiler.runtime.table import fields_of, is_ours

Columns = Sequence[Sequence[int]]
# By the address of some numbers, the arrays that show them: each by its class and its other fields.
Views = dict[int, dict[Any, Any]]
# These fields of containers are no part of their contents.
_FUNCTIONS = ("default_factory", "__wrapped__")
# All addresses, from 1 on. A slice of this is several times as quick as `ctypes.string_at`.
_MEMORY: Any = ctypes.cast(1, ctypes.POINTER(ctypes.c_char))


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
        self._pending: list[tuple[Ref, list[int]]] = []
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
        return self._values(type, _columns(memory, type.size), count) if count else []

    def chosen(self, type: Type, memory: bytes, is_chosen: Sequence[Any]) -> list[Any]:
        """The others may never have been set."""
        columns = [list(compress(each, is_chosen)) for each in _columns(memory, type.size)]
        return self._values(type, columns, count) if (count := sum(map(bool, is_chosen))) else []

    def gather(self) -> None:
        """Find the contents of all the objects that have been met."""
        while self._pending:
            type, addresses = self._pending.pop()
            made = zip(map(self._objects.get, addresses), self.contents(type, addresses), strict=True)
            if type.cls is List:  # The commonest, and nothing can go wrong with it.
                deque(starmap(list.extend, made), 0)
            else:
                self.changes += made

    def contents(self, type: Ref, addresses: Sequence[int]) -> list[Any]:
        cell = type.cell.root
        if type.cls is List:
            words = _columns(_joined(addresses, repeat(cell.offset() * WORD_BYTES)), cell.offset())
            starts, sizes = words[cell.offset("items")], words[cell.offset("size")]
            return self._sequences(cell.fields["items"].cell.root.fields.get(ITEM, NEVER), starts, sizes)  # type: ignore[attr-defined]
        names = [name for name in cell.fields if not is_ours(type.cls) or name not in _FUNCTIONS]
        rows = zip(addresses, *(self.field(type, addresses, name) for name in names), strict=True)
        found = [dict(zip(names, row[1:], strict=True)) for row in rows]
        if not is_ours(type.cls):
            return list(map(Fields, found))
        if hasattr(type.cls, "lift_from"):
            return [type.cls.lift_from(cell, each, self._catalogue.stock) for each in found]
        return [type.cls.lift(*map(each.get, fields_of(type.cls))) for each in found]

    def field(self, type: Ref, addresses: Sequence[int], name: str) -> list[Any]:
        if (field := type.cell.root.fields[name]) is NEVER:
            return [None] * len(addresses)
        starts = map((type.cell.offset(name) * WORD_BYTES).__add__, addresses)
        return self.side_by_side(field, _joined(starts, repeat(field.size * WORD_BYTES)), len(addresses))

    def _sequences(self, item: Type, starts: Sequence[int], sizes: Sequence[int]) -> list[list[Any]]:
        items = self.side_by_side(item, _joined(starts, map((item.size * WORD_BYTES).__mul__, sizes)), sum(sizes))
        return [items[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]

    def _values(self, type: Type, columns: Columns, count: int) -> list[Any]:
        if isinstance(type, Const):
            return [type.value.target if isinstance(type.value, Namespace) else type.value] * count
        if isinstance(type, Int):
            if type.size == 1:
                return list(columns[0])
            return [int.from_bytes(array("q", each), "little", signed=True) for each in zip(*columns, strict=True)]
        if type is BOOL:
            return [each != 0 for each in columns[0]]
        if type is FLOAT:
            return array("d", array("q", columns[0]).tobytes()).tolist()
        if isinstance(type, Union):
            return self._unions(type, columns, count)
        if isinstance(type, Record):
            return self._records(type, columns, count)
        if isinstance(type, Run):
            return list(map(tuple, self._sequences(type.item, *columns)))
        if isinstance(type, Numbers):
            return [_Numbers(type.code, address) for address in columns[0]]
        if not isinstance(type, Ref):
            raise Undecodable(type)
        if type.cls is Buffer:
            return [_Items(self, type.cell.root.fields.get(ITEM, NEVER), address) for address in columns[0]]
        given, made = self._given, self._objects
        if new := [each for each in dict.fromkeys(columns[0]) if each not in given and each not in made]:
            self._make(type, new)
        return [made[each] if each in made else given[each] for each in columns[0]]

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

    def _make(self, type: Ref, addresses: list[int]) -> None:
        cls = type.python_class
        if type.cls is Cached or (is_ours(type.cls) and cls is type.cls):
            raise Undecodable("a function" if type.cls is Cached else "an iterator")
        self.made += len(addresses) * (cls is not frozenset)
        if cls is deque:
            made: list[Any] = [deque(maxlen=each) for each in self.field(type, addresses, "maxlen")]
        elif cls is defaultdict:
            made = [cls(each) for each in self.field(type, addresses, "default_factory")]
        elif cls is frozenset:
            addresses = self._frozen_at_once(type, addresses)
            made = [cls(iter(())) for _ in addresses]
        else:
            make = cls if is_ours(type.cls) else partial(object.__new__, cls)
            made = [make() for _ in addresses]
        self._objects.update(zip(addresses, made, strict=True))
        self._pending.append((type, addresses))

    def _frozen_at_once(self, type: Ref, addresses: list[int]) -> list[int]:
        """Make the frozensets that hash their members by value, from whole copies of those. Return the others."""
        if is_by_address((form := form_of(type.cell)).member):
            return addresses
        has_slots = self.field(type, addresses, "_shift") if form.keeps_order else [False] * len(addresses)
        if plain := [address for address, is_later in zip(addresses, has_slots, strict=True) if not is_later]:
            copier = Decoder(self._catalogue, self._opaque, self._given, self._given_views)
            members = copier.contents(type, plain)
            copier.gather()
            put_all(copier.changes)
            self._objects.update(zip(plain, map(frozenset, members), strict=True))
        return list(compress(addresses, has_slots))


def _joined(starts: Iterable[int], sizes: Iterable[int]) -> bytes:
    return b"".join([_MEMORY[start - 1 : start - 1 + size] for start, size in zip(starts, sizes, strict=False)])


def _columns(memory: bytes, size: int) -> Columns:
    words = memoryview(memory).cast("q")
    return [words[first::size].tolist() for first in range(size)]


class _Items:
    """What `lift` gets for a buffer. A slice must have an end, and gives a list."""

    def __init__(self, decoder: Decoder, type: Type, address: int) -> None:
        self._decoder, self._type, self._address, self._size = decoder, type, address, type.size * WORD_BYTES

    def __getitem__(self, key: slice) -> list[Any]:
        start = key.start or 0
        memory = ctypes.string_at(self._address + start * self._size, (key.stop - start) * self._size)
        return self._decoder.side_by_side(self._type, memory, key.stop - start)

    def chosen(self, is_chosen: Sequence[Any]) -> list[Any]:
        return self._decoder.chosen(self._type, ctypes.string_at(self._address, len(is_chosen) * self._size), is_chosen)


class _Numbers:
    """The same for raw numbers."""

    def __init__(self, code: str, address: int) -> None:
        self._code, self.address = code, address

    def __getitem__(self, key: slice) -> list[Any]:
        memory = ctypes.string_at(self.address, key.stop * struct.calcsize(self._code))
        return memoryview(memory).cast(self._code).tolist()  # type: ignore[call-overload,no-any-return]
