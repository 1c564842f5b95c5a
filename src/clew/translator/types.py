"""What the translator knows about a value before the program runs.

A value is a fixed run of machine words, which its type's `layout` lists. Types of one `family` have a common
form, such as tuples of two lengths. Types of different families meet in a `Union`.
"""

import functools
import zlib
from dataclasses import dataclass, fields
from typing import Any

from clew.translator.ir import DOUBLE, INTEGER, POINTER

SMALLEST, LARGEST = -(2**63), 2**63 - 1
# A tuple of like items that takes more words than this is kept in memory rather than in registers.
RECORD_WORDS = 8


class Type:
    @property
    def family(self) -> str:
        """Name the kind of value, in words fit for a message."""
        raise NotImplementedError

    @property
    def layout(self) -> tuple[str, ...]:
        return ()

    @property
    def size(self) -> int:
        return len(self.layout)

    @property
    def tag(self) -> int:
        """Return the number that marks this family in a `Union`."""
        return zlib.crc32(self.family.encode()) >> 1

    def __str__(self) -> str:
        return self.family


@dataclass(frozen=True)
class Blank(Type):
    """A type that takes no words."""

    name: str

    @property
    def family(self) -> str:
        return self.name


NEVER: Type = Blank("nothing")  # The items of an empty tuple.
UNBOUND = Blank("an unset variable")
NONE = Blank("None")
# These two can be passed around, as moves are, but not looked into.
OBJECT = Blank("an object that is not plain data")
FORMATTED = Blank("a formatted string")


@dataclass(frozen=True)
class Number(Type):
    """`classes` holds each class that the number may have in Python, as NumPy's scalars follow other rules."""

    classes: frozenset[Any]

    @property
    def is_python(self) -> bool:
        return self.classes <= {bool, int, float}


class Int(Number):
    """An integer or a boolean."""

    family = "an integer"
    layout = (INTEGER,)


class Float(Number):
    family = "a float"
    layout = (DOUBLE,)


class Single(Float):
    """NumPy's `float32`, held as the double of equal value."""

    family = "a float32"


INT, BOOL, FLOAT = Int(frozenset({int})), Int(frozenset({bool})), Float(frozenset({float}))


def number_type(kind: Any) -> Number | None:
    """Return the type of a Python or NumPy scalar class, if it has one."""
    if kind.__module__ not in ("builtins", "numpy"):
        return None
    name, classes = kind.__name__, frozenset({kind})
    if name.removeprefix("u").rstrip("0123456789") in ("bool", "int", "longlong"):
        return Int(classes)
    return Float(classes) if name in ("float", "float64") else Single(classes) if name == "float32" else None


@dataclass(frozen=True)
class Record(Type):
    """A tuple of known length, a `NamedTuple` or a dataclass: its items side by side."""

    items: tuple[Type, ...]
    cls: Any = tuple

    @property
    def is_tuple(self) -> bool:
        return issubclass(self.cls, tuple)

    @property
    def family(self) -> str:
        if self.cls is ScratchSet:
            return "a set that the search made"
        return "a tuple" if self.is_tuple else f"a {self.cls.__name__}"

    @functools.cached_property
    def layout(self) -> tuple[str, ...]:
        return tuple(each for item in self.items for each in item.layout)


@dataclass
class ScratchSet:
    """A set that the search makes is a record of one list. Its order is not Python's, so it cannot be gone through."""

    items: list[Any]


# Beyond this many items, looking through a list would lose to the interpreter's hashing.
LARGEST_SCRATCH_SET = 256


def is_scratch_set(type: Type) -> bool:
    return isinstance(type, Record) and type.cls is ScratchSet


def field_names(cls: Any) -> tuple[str, ...]:
    return getattr(cls, "_fields", ()) if issubclass(cls, tuple) else tuple(field.name for field in fields(cls))


@dataclass(frozen=True)
class Run(Type):
    """A tuple of any length, or a string as its code points: the address of the items, and their number."""

    item: Type
    is_text: bool = False
    layout = (POINTER, INTEGER)

    @property
    def family(self) -> str:
        return "a string" if self.is_text else "a tuple"


TEXT = Run(INT, is_text=True)


class Cell:
    """The type of a list's items. A list may have many names, so lists that meet share one cell for good."""

    def __init__(self, item: Type = NEVER) -> None:
        self.item, self.parent = item, self

    @property
    def root(self) -> "Cell":
        cell = self
        while cell.parent is not cell:
            cell.parent = cell.parent.parent
            cell = cell.parent
        return cell

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cell) and self.root is other.root

    def __hash__(self) -> int:
        return 0


@dataclass(frozen=True)
class List(Type):
    """The address of a header: the items' address, their number, and the room, which is -1 if `shared`.

    A list or array is *shared* if it outlives the search, as a field does. `None` means that it may be.
    """

    cell: Cell
    shared: bool | None = False
    family = "a list"
    layout = (POINTER,)

    @property
    def item(self) -> Type:
        return self.cell.root.item


@dataclass(frozen=True)
class Array(Type):
    """A NumPy array: the address of its first item, its shape, and its strides in items."""

    dtype: Any
    rank: int
    shared: bool | None = False

    @property
    def family(self) -> str:
        return f"a {self.rank}-D array of {self.dtype}"

    @property
    def layout(self) -> tuple[str, ...]:
        return (POINTER, *[INTEGER] * (2 * self.rank))


@dataclass(frozen=True)
class Range(Type):
    """The first number, the step, and the length."""

    family = "a range"
    layout = (INTEGER, INTEGER, INTEGER)


@dataclass(frozen=True)
class Table(Type):
    """A dict or set that is only read: keys and values in order, their number, a hash index and its mask."""

    key: Type
    value: Type
    is_set: bool
    raises_if_missing: bool
    is_ordered: bool = True
    layout = (POINTER, POINTER, INTEGER, POINTER, INTEGER)

    @property
    def family(self) -> str:
        return "a set" if self.is_set else "a dict"


@dataclass(frozen=True)
class Union(Type):
    """One of several families: a tag, then the words of every member, all zero but for the tagged one."""

    members: tuple[Type, ...]

    @property
    def family(self) -> str:
        return " or ".join(map(str, self.members))

    @functools.cached_property
    def layout(self) -> tuple[str, ...]:
        return (INTEGER, *(each for member in self.members for each in member.layout))


def members(type: Type) -> tuple[Type, ...]:
    return type.members if isinstance(type, Union) else (type,)


def is_tuple(type: Type) -> bool:
    return type.family == "a tuple"
