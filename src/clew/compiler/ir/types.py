"""What is known about a Python value before the program runs.

A value is a fixed run of machine words, whose kinds its type's `layout` lists. Types of one `family`, such as tuples
of two lengths, have a common form. Those of different families meet in a `Union`.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property
from types import BuiltinMethodType, GeneratorType
from typing import Any

from clew.compiler.ir.code import BIT, DOUBLE, GENERATOR, POINTER, WORD, words_in

# With the sign, this holds a mask of 1,024 bits. A wider integer is kept in memory.
WIDEST = 1088
SCALARS = (bool, int, float, complex, str)

# A tuple of like items that takes more words than this is kept in memory rather than in registers.
RECORD_WORDS = 8


class Type:
    """`cls` is the class of the values, or the one that stands for it in `runtime`."""

    cls: Any
    layout: tuple[str, ...] = ()

    @property
    def python_class(self) -> Any:
        return vars(self.cls).get("__implements__", self.cls)

    @property
    def family(self) -> Hashable:
        return self.python_class  # type: ignore[no-any-return]

    @property
    def size(self) -> int:
        """The words that a value takes in memory."""
        return sum(map(words_in, self.layout))

    def __str__(self) -> str:
        name = "function" if hasattr(self.cls, "__function__") else self.python_class.__name__
        name = "NumPy array" if name == "ndarray" else name
        return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"


@dataclass(frozen=True)
class Plain(Type):
    cls: Any
    layout: tuple[str, ...]

    @property
    def family(self) -> Hashable:
        return int if self.cls is bool else self.python_class


def is_variant(cls: Any) -> bool:
    """Say whether a class of `runtime` stands for only some values of Python's, such as arrays of one type."""
    return "__implements__" in vars(cls) and "variant" in vars(cls.__base__)


class Nothing:
    """The class of which no value is ever made: the items of an empty list, or the result of an endless call."""


NEVER: Type = Plain(Nothing, ())
BOOL: Type = Plain(bool, (BIT,))
FLOAT: Type = Plain(float, (DOUBLE,))


@dataclass(frozen=True)
class Int(Type):
    """A signed integer. Where it `may_be_bool`, nothing tells `True` from 1."""

    bits: int = 64
    may_be_bool: bool = False
    cls = int

    @cached_property
    def layout(self) -> tuple[str, ...]:  # type: ignore[override]
        return (f"i{self.bits}",)


INT = Int()


def bits_for(*numbers: int) -> int:
    """Return the width of the narrowest `Int` that would hold these."""
    return (max(max(numbers), ~min(numbers)).bit_length() // 64 + 1) * 64


class Const(Type):
    """One value, which therefore takes no words: a number, a string, `None`, a function, a class or a module."""

    def __init__(self, value: Any) -> None:
        self.value, self.cls = value, type(value)
        # A method such as `chain.from_iterable` is a new object each time that it is looked up.
        is_by_value = self.is_scalar or self.cls is BuiltinMethodType
        self._key = (self.cls, repr(value) if self.cls in (float, complex) else value) if is_by_value else id(value)

    @property
    def is_scalar(self) -> bool:
        return self.cls in SCALARS

    @property
    def family(self) -> Hashable:
        return (int if self.cls is bool else self.cls) if self.is_scalar else self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Const) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __str__(self) -> str:
        return "None" if self.value is None else super().__str__()


class Unbound:
    """The value of a variable or a field that has none."""


NONE, UNBOUND = Const(None), Const(Unbound())


@dataclass(frozen=True)
class Record(Type):
    """An immutable value with its items side by side: a tuple of known length, a `NamedTuple` or a `Struct`."""

    cls: Any
    items: tuple[Type, ...]

    @property
    def family(self) -> Hashable:
        return self.cls if is_variant(self.cls) else self.python_class  # type: ignore[no-any-return]

    @cached_property
    def layout(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(kind for item in self.items for kind in item.layout)


@dataclass(frozen=True)
class Run(Type):
    """A tuple of any length: the address of its items, and their number."""

    item: Type
    cls = tuple
    layout = (POINTER, WORD)


class Origin(IntEnum):
    """Where an object may come from, which says what a write to it means."""

    NEW = 0  # The program made it.
    KEPT = 1  # It was given, but a write changes nothing that Python could see, as with a cache.
    GIVEN = 2
    SEALED = 3  # A given cache holds it, where nothing could put it back. So it is never written to.


class Cell:
    """The types of the fields of mutable objects. An object may have many names, so cells that meet become one.

    Attributes:
        readers: For each field, whose code assumes its present type.
        written: The highest origin of any object that is written to.
    """

    def __init__(self) -> None:
        self.fields: dict[str, Type] = {}
        self.readers: dict[str, dict[Any, None]] = {}
        self.parent, self.written = self, Origin.NEW
        self.is_stored_to = False

    @property
    def root(self) -> "Cell":
        cell = self
        while cell.parent is not cell:
            cell.parent = cell.parent.parent
            cell = cell.parent
        return cell

    @property
    def is_constant(self) -> bool:
        """Whether nothing is ever stored in these objects or their buffers, which must then all be given."""
        buffers = (
            type.cell for type in self.root.fields.values() if isinstance(type, Ref) and ITEM in type.cell.root.fields
        )
        return not any(cell.root.is_stored_to for cell in (self, *buffers))

    @property
    def is_changed(self) -> bool:
        """Whether Python could see a change to one of these objects that was given."""
        buffers = (
            each for each in self.root.fields.values() if isinstance(each, Ref) and ITEM in each.cell.root.fields
        )
        return any(cell.root.written is Origin.GIVEN for cell in (self, *(each.cell for each in buffers)))

    def offset(self, field: str | None = None) -> int:
        """Return the words before a field, or those of the whole object."""
        fields = self.root.fields
        return sum(type.size for name, type in fields.items() if field is None or name < field)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cell) and self.root is other.root

    def __hash__(self) -> int:
        return 0


@dataclass(frozen=True)
class Ref(Type):
    """The address of a mutable object, or of a `Buffer`, whose one field is its `ITEM`."""

    cls: Any
    cell: Cell
    origin: Origin = Origin.NEW
    layout = (POINTER,)


ITEM = "item"
# Whoever reads this field is told when there is a new one.
ALL_FIELDS = "*"


@dataclass(frozen=True)
class Numbers(Type):
    """The address of numbers of one of `array`'s type codes. A cell notes writes to those that the user gave."""

    code: str
    cell: Cell | None = None
    cls = memoryview
    layout = (POINTER,)

    @property
    def family(self) -> Hashable:
        return memoryview, self.code


class Order(Enum):
    """What whoever takes a generator's items has said about their order."""

    UNKNOWN = auto()
    FREE = auto()  # It makes no difference.
    UNFINISHED = auto()  # Nor does it here, but the last items may not be asked for.
    CHILDREN = auto()  # It is only that of a search's children.


@dataclass(frozen=True)
class Generator(Type):
    """A suspended call of one instance of a generator function."""

    instance: Any
    order: Order = Order.UNKNOWN
    cls = GeneratorType
    layout = (GENERATOR,)

    @property
    def family(self) -> Hashable:
        return self


@dataclass(frozen=True)
class Union(Type):
    """One of several families: a tag, and then the words of every member, all zero but for the tagged one."""

    members: tuple[Type, ...]
    cls = object

    @cached_property
    def layout(self) -> tuple[str, ...]:  # type: ignore[override]
        return (WORD, *(kind for member in self.members for kind in member.layout))

    def __str__(self) -> str:
        return " or ".join(map(str, self.members))


def members(type: Type) -> tuple[Type, ...]:
    return type.members if isinstance(type, Union) else () if type is NEVER else (type,)


def is_tuple(type: Type) -> bool:
    return isinstance(type, Run | Record) and issubclass(type.cls, tuple)
