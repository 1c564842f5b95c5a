"""The types of Python's data."""

from abc import ABC
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache, cached_property, partial
from importlib import import_module
from itertools import chain
from types import CodeType, MemberDescriptorType, ModuleType, NoneType, NotImplementedType
from typing import Any, Generic

from clew.compiler.ir.lattice import Lattice
from clew.compiler.ir.types import (
    BOOL,
    FLOAT,
    INT,
    ITEM,
    NEVER,
    RECORD_WORDS,
    SCALARS,
    UNBOUND,
    WIDEST,
    Cell,
    Const,
    Int,
    Numbers,
    Origin,
    Record,
    Ref,
    Run,
    Type,
    Unbound,
    bits_for,
)
from clew.compiler.runtime.bitmaps import CODES, Stock, is_fact
from clew.compiler.runtime.caches import Cached
from clew.compiler.runtime.forms import LARGE, STOCKED
from clew.compiler.runtime.objects import member_class
from clew.compiler.runtime.primitives import Buffer, Opaque, Raw
from clew.compiler.runtime.table import CLASSES, NARROW_CLASSES, Struct, fields_of, is_library, is_ours, is_settings
from clew.compiler.runtime.text import Text

MOST_CONSTANTS = 32
_DESCRIPTORS = (property, cached_property, staticmethod, classmethod, MemberDescriptorType)
_CONSTANTS = (NoneType, NotImplementedType, type(...), Unbound, type, ModuleType, CodeType, *_DESCRIPTORS)


class Namespace:
    """An object whose attributes are looked up while compiling, as a module's are. Its `target` may be replaced."""

    def __init__(self, target: Any, number: int = -1) -> None:
        self.target, self.cls, self.number = target, type(target), number


class Catalogue(Lattice):
    def __init__(self, namespaces: Iterable[Namespace], *, is_script: bool = False) -> None:
        super().__init__(is_script=is_script)
        self._namespaces = {id(each.target): each for each in namespaces}
        self._namespace_classes = {each.cls for each in self._namespaces.values()}
        # A mutable object has one cell, however it is reached. So have all the given objects of a user's class.
        self._cells: dict[Any, Cell] = {}
        self._seen: dict[int, Any] = {}
        # The fields of the first objects of each class. Others may lack some, or have more.
        self._names: dict[Any, set[str]] = {}
        self._pending: list[tuple[Ref, Sequence[Any]]] = []
        self._widest, self.stock = Cell(), Stock()

    def forget_data(self) -> None:
        self._seen, self._cells = {}, {}

    def widest(self, reader: Any) -> int:
        """Return the bits of the widest integer in the data so far. A mask that is made by a shift gets as many."""
        return getattr(self.field(self._widest, ITEM, reader), "bits", 64)

    def type_of(self, data: Any, *, is_exact: bool = False) -> Type:
        """If `is_exact`, numbers and strings are constants, also within a small tuple."""
        if is_exact and type(data) in SCALARS:
            if type(data) is int:
                self._of_class(int, [data])
            return Const(data)
        if is_exact and _is_tuple_class(type(data)) and len(data) <= RECORD_WORDS:
            return Record(type(data), tuple(self.type_of(each, is_exact=True) for each in data))
        found = self._of_column([data])
        while self._pending:
            holder, values = self._pending.pop()
            columns = self.columns_of(holder.cls, values)
            for name in sorted(self._names.setdefault(holder.cls, set(columns)) ^ columns.keys()):
                self.widen(holder.cell, name, UNBOUND)
            for name, column in columns.items():
                self.widen(holder.cell, name, self._of_field(holder.cls, name, column))
        return found

    def columns_of(self, cls: Any, values: Sequence[Any], cell: Cell | None = None) -> dict[str, Sequence[Any]]:
        """Return the fields of values of which `cls` is the stand-in."""
        if not is_ours(cls) or type(values[0]) is cls:
            return attributes_of(cls, values)
        if cls is Text and "".join(values).isascii():  # There may be very many, and this is five times as quick.
            return {"units": list(map(str.encode, values)), "extent": list(map(len, values))}
        lower = partial(cls.lower, is_stray=self._is_stray) if cls is Cached else cls.lower
        lower = partial(cls.lower_in, cell=cell, stock=self.stock) if cell and hasattr(cls, "lower_in") else lower
        return dict(zip(fields_of(cls), zip(*map(lower, values), strict=True), strict=True))

    def _is_stray(self, value: Any) -> bool:
        """Say whether an object is of the class of a namespace, but is not the present one."""
        is_alike = type(value) in self._namespace_classes
        return is_alike and all(each.target is not value for each in self._namespaces.values())

    def _of_column(self, values: Sequence[Any]) -> Type:
        classes = dict.fromkeys(map(type, values))
        if len(classes) == 1:
            return self._of_class(type(values[0]), values)
        return self.join_all(self._of_class(cls, [each for each in values if type(each) is cls]) for cls in classes)

    def _of_class(self, cls: Any, values: Sequence[Any]) -> Type:
        if cls is int and (bits := bits_for(min(values), max(values))) <= WIDEST:
            if bits > 64:
                self.widen(self._widest, ITEM, Int(bits))
            return Int(bits) if bits > 64 else INT
        if cls is str:
            self.stock.offer(values)
        if cls is bool or cls is float:
            return BOOL if cls is bool else FLOAT
        if cls in self._namespace_classes and any(id(each) in self._namespaces for each in values):
            others = [each for each in values if id(each) not in self._namespaces]
            known = (Const(self._namespaces[id(each)]) for each in values if id(each) in self._namespaces)
            return self.join_all([*known, self._of_column(others)])
        if _is_tuple_class(cls):
            return self._of_tuples(cls, values)
        stand_in = stand_in_for(cls, values)
        if stand_in and is_ours(stand_in) and hasattr(stand_in, "variant"):
            variants = list(map(stand_in.variant, values))
            if all(variants) and len(set(variants)) > 1:
                pairs = list(zip(variants, values, strict=True))
                groups = ([each for own, each in pairs if own is variant] for variant in dict.fromkeys(variants))
                return self.join_all(self._of_class(cls, group) for group in groups)
            stand_in = all(variants) and variants[0]
        if stand_in:
            if not issubclass(stand_in, Struct):
                return self._of_objects(stand_in, values)
            return Record(
                stand_in, tuple(self._of_field(stand_in, *each) for each in self.columns_of(stand_in, values).items())
            )
        is_constant = issubclass(cls, _CONSTANTS) or is_settings(cls) or (callable(values[0]) and is_library(cls))
        if is_constant and len(distinct := {id(each): each for each in values}) <= MOST_CONSTANTS:
            return self.join_all(map(Const, distinct.values()))
        return Record(opaque(cls), (INT,))

    def _of_tuples(self, cls: Any, values: Sequence[Any]) -> Type:
        sizes = set(map(len, values))
        if len(sizes) == 1 and (cls is not tuple or max(sizes) <= 2 * RECORD_WORDS):
            found = Record(cls, tuple(map(self._of_column, zip(*values, strict=True))))
            if cls is not tuple or found.size <= RECORD_WORDS or len({item.family for item in found.items}) > 1:
                return found
            return Run(self.join_all(found.items))
        return Run(self._of_column(list(chain.from_iterable({id(each): each for each in values}.values()))))

    def _of_objects(self, cls: Any, values: Sequence[Any]) -> Type:
        holder = Ref(cls, Cell() if is_ours(cls) else self._cells.setdefault(cls, Cell()), Origin.GIVEN)
        fresh = []
        for each in values:
            if id(each) in self._seen:
                self.merge(holder.cell, self._cells[id(each)])
            else:
                self._seen[id(each)], self._cells[id(each)] = each, holder.cell
                fresh.append(each)
        if holder.python_class in (set, frozenset):
            if max(map(len, values)) > CODES:
                self.widen(holder.cell, LARGE, UNBOUND)
            elif self.stock.offer_facts(filter(is_fact, chain.from_iterable(fresh))):
                self.widen(holder.cell, STOCKED, UNBOUND)
        if fresh:
            self._pending.append((holder, fresh))
        return holder

    def _of_field(self, cls: Any, name: str, column: Sequence[Any]) -> Type:
        kind = fields_of(cls).get(name) if is_ours(cls) else None
        if kind is Raw:
            return Numbers(code_of(column[0]), self._cell_of(column) if isinstance(column[0], memoryview) else None)
        if kind is not Buffer:
            return self._of_column(column)
        if (item := self._of_column(list(chain.from_iterable(column)))) is NEVER:
            return Ref(Buffer, Cell(), Origin.GIVEN)
        self.widen(cell := Cell(), ITEM, item)
        return Ref(Buffer, cell, Origin.GIVEN)

    def _cell_of(self, views: Sequence[memoryview]) -> Cell:
        cell = Cell()
        for owner in map(owner_of, views):
            self._seen[id(owner)] = owner
            self.merge(cell, self._cells.setdefault(id(owner), cell))
        return cell


def owner_of(view: memoryview) -> Any:
    """Return the object of which a view shows the whole memory."""
    return view.obj if (base := getattr(view.obj, "base", None)) is None else base


def _is_tuple_class(cls: type) -> bool:
    return cls is tuple or (issubclass(cls, tuple) and hasattr(cls, "_fields"))


def code_of(numbers: Any) -> str:
    """Return the type code of what a `Raw` field is lowered to: bytes, an array, or a view to be read in place."""
    return getattr(numbers, "typecode", None) or getattr(numbers, "format", "B")


def stand_in_for(cls: Any, values: Sequence[Any]) -> Any:
    """Return the class whose fields hold these values in compiled code, if there is one."""
    if cls in NARROW_CLASSES and all(map(NARROW_CLASSES[cls].fits, values)):
        return NARROW_CLASSES[cls]
    if "numpy" in (cls.__module__, callable(values[0]) and getattr(values[0], "__module__", None)):
        import_module("clew.compiler.runtime.array_functions")
    if (values[0] if isinstance(values[0], type) else cls).__module__ == "fractions":
        import_module("clew.compiler.runtime.rationals")
    if issubclass(cls, Enum):
        return member_class(cls)
    if CLASSES.get(cls) is Cached and is_ours(values[0]):  # It is there to be `evaluated`.
        return None
    if cls in CLASSES:
        return CLASSES[cls] if hasattr(CLASSES[cls], "lower") else None
    is_plain = all(base in (object, ABC, Generic) or not is_library(base) for base in cls.__mro__)
    return cls if is_plain and cls.__getattribute__ is object.__getattribute__ and cls is not Unbound else None


def attributes_of(cls: Any, values: Sequence[Any]) -> dict[str, Sequence[Any]]:
    slots = [name for base in cls.__mro__ for name, each in vars(base).items() if type(each) is MemberDescriptorType]
    own = [getattr(each, "__dict__", {}) for each in values]
    columns: dict[str, Sequence[Any]] = {
        name: [getattr(each, name, UNBOUND.value) for each in values] for name in slots
    }
    return columns | {name: [each.get(name, UNBOUND.value) for each in own] for name in dict.fromkeys(chain(*own))}


@cache
def opaque(cls: type) -> type:
    return type(cls.__name__, (Opaque,), {"__implements__": cls})
