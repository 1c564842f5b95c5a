"""The live objects that a program reads: arguments, fields, globals, closures and classes.

Every read is noted with the type that the code assumes. So the same code serves a later call, if the same reads give
values that still fit those types.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from operator import delitem, getitem, setitem
from types import ModuleType
from typing import Any

from clew.compiler.codec.catalogue import Catalogue, Namespace
from clew.compiler.ir.types import UNBOUND, Cell, Origin, Ref, Type
from clew.compiler.runtime.primitives import Box

Fetch = Callable[[Any, Any], Any]


def class_member(cls: type, name: str) -> Any:
    """Return an attribute as the class holds it, with no descriptor applied."""
    return next(vars(base)[name] for base in cls.__mro__ if name in vars(base))


def unset(holder: Any, key: Any) -> Any:
    """Fetch a variable of the compiler's own."""
    return UNBOUND.value


def owner_of_data(cls: type, name: str) -> type | None:
    """Return the class that holds an attribute, if that is plain data. All reads of it are then one."""
    owner = next((base for base in cls.__mro__ if name in vars(base)), None)
    is_data = owner and not hasattr(type(vars(owner)[name]), "__get__") and not hasattr(type(cls), name)
    return owner if is_data else None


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

    def held(self) -> Any:
        try:
            return self.fetch(self.holder.target if isinstance(self.holder, Namespace) else self.holder, self.key)
        except Exception:  # If the search ever asks for it, the interpreter will meet the same error.
            return UNBOUND.value

    def value(self) -> Any:
        if not self.is_assigned:
            return self.held()
        box = Box()
        box.value = self.held()
        return box

    def put(self, value: Any) -> None:
        """Assign to the live variable, or delete it."""
        if value is not UNBOUND.value:
            (setitem if self.fetch is getitem else setattr)(self.holder, self.key, value)
        elif self.held() is not value:
            (delitem if self.fetch is getitem else delattr)(self.holder, self.key)


class World:
    """`varying` names the reads whose numbers and strings are not to be built into the code."""

    def __init__(self, catalogue: Catalogue, varying: set[Hashable]) -> None:
        self._catalogue, self._varying = catalogue, varying
        self.reads: dict[Hashable, Read] = {}

    def read(self, fetch: Fetch, holder: Any, key: Any, reader: Any = None, *, is_exact: bool = True) -> Read:
        if isinstance(holder, ModuleType) and key in vars(holder):
            fetch, holder = getitem, vars(holder)
        elif fetch is getattr and isinstance(holder, type) and (owner := owner_of_data(holder, key)):
            fetch, holder = class_member, owner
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
