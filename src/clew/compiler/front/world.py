"""The live objects that a program reads: arguments, fields, globals, closures and classes.

Every read is noted with the type that the code assumes. So the same code serves a later call, if the same reads give
values that still fit those types.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from operator import getitem
from types import ModuleType
from typing import Any

from clew.compiler.codec.catalogue import Catalogue, Namespace
from clew.compiler.ir.types import UNBOUND, Cell, Origin, Ref, Type
from clew.compiler.runtime.primitives import Box

Fetch = Callable[[Any, Any], Any]


def class_member(cls: type, name: str) -> Any:
    """Return an attribute as the class holds it, with no descriptor applied."""
    return next(vars(base)[name] for base in cls.__mro__ if name in vars(base))


@dataclass(eq=False)
class Read:
    """`is_assigned` means that the program assigns to it, and so holds it in a `Box`."""

    fetch: Fetch
    holder: Any
    key: Any
    type: Type = UNBOUND
    is_assigned: bool = False
    readers: dict[Any, None] = field(default_factory=dict)

    @property
    def name(self) -> Hashable:
        """The same for this read in any translation."""
        return self.holder.number if isinstance(self.holder, Namespace) else id(self.holder), self.key

    def value(self) -> Any:
        try:
            value = self.fetch(self.holder.target if isinstance(self.holder, Namespace) else self.holder, self.key)
        except Exception:  # If the search ever asks for it, the interpreter will meet the same error.
            value = UNBOUND.value
        if not self.is_assigned:
            return value
        box = Box()
        box.value = value
        return box


class World:
    """`varying` names the reads whose numbers and strings are not to be built into the code."""

    def __init__(self, catalogue: Catalogue, varying: set[Hashable]) -> None:
        self._catalogue, self._varying = catalogue, varying
        self.reads: dict[Hashable, Read] = {}

    def read(self, fetch: Fetch, holder: Any, key: Any, reader: Any = None, *, is_exact: bool = True) -> Read:
        if isinstance(holder, ModuleType) and key in vars(holder):
            fetch, holder = getitem, vars(holder)
        if not (read := self.reads.get((fetch, id(holder), key))):
            read = Read(fetch, holder, key)
            read.type = self._catalogue.type_of(read.value(), is_exact=is_exact and read.name not in self._varying)
            self.reads[fetch, id(holder), key] = read
        read.readers[reader] = None
        return read

    def assign(self, read: Read) -> None:
        if not read.is_assigned:
            cell = Cell()
            self._catalogue.widen(cell, "value", read.type)
            read.is_assigned, read.type = True, Ref(Box, cell, Origin.GIVEN)
            for reader in filter(None, read.readers):
                reader.is_stale = True

    def constant(self, data: Any, type: Type) -> Read:
        """Return a read of data that the compiler itself has made."""
        return self.reads.setdefault((repr(data), type), Read(getitem, [data], 0, type))
