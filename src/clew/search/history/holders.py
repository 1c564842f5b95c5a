"""A *holder* is a mutable object, or some of an object's fields. Its *contents* are what it holds, as a flat list."""

import functools
import pickle
from array import array
from collections import deque
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from types import CellType, MemberDescriptorType
from typing import Any

ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes, range, Decimal, Fraction})
COLLECTIONS = (list, dict, set, deque)
_ABSENT = object()


class Fields:
    """The attributes of `owner` with these `names`, or else all of them. A dict as `owner` is a module's globals."""

    def __init__(self, owner: Any, names: list[str] | None = None) -> None:
        self.owner, self.names = owner, names

    def read(self) -> dict[str, Any]:
        owner = self.owner
        held = owner if type(owner) is dict else getattr(owner, "__dict__", {})
        slots, cached = _layout(owner.__class__)
        if slots:
            held = {name: value for name in slots if (value := getattr(owner, name, _ABSENT)) is not _ABSENT} | held
        if self.names is None:
            return {name: value for name, value in held.items() if name not in cached or type(value) in COLLECTIONS}
        return {name: held[name] for name in self.names if name in held}

    def mapping(self) -> Any:
        """Return a live mapping that has just what `read` gives under these names, if there is one."""
        slots, cached = _layout(self.owner.__class__)
        if slots or (cached and self.names is None):
            return None
        return self.owner if type(self.owner) is dict else getattr(self.owner, "__dict__", None)

    def write(self, fields: dict[str, Any]) -> None:
        owner, now = self.owner, self.read()
        base = type if isinstance(owner, type) else object  # Past any `__setattr__`, such as a frozen dataclass's.
        put, remove = (dict.__setitem__, dict.pop) if type(owner) is dict else (base.__setattr__, base.__delattr__)
        for name in now.keys() - fields.keys():
            remove(owner, name)
        for name, value in fields.items():
            if now.get(name, _ABSENT) is not value:
                put(owner, name, value)


class Pickled:
    """A library's object that keeps its state its own way, as a random generator does."""

    def __init__(self, owner: Any) -> None:
        self.owner = owner


@functools.lru_cache(maxsize=1024)
def _layout(kind: Any) -> tuple[tuple[str, ...], frozenset[str]]:
    """Return the slots of a class, and its cached properties, which repeat its other fields unless they can change."""
    slotted = [base for base in kind.__mro__ if "__slots__" in vars(base)]
    slots = (name for base in slotted for name, member in vars(base).items() if type(member) is MemberDescriptorType)
    members = (member for base in kind.__mro__ for member in vars(base).items())
    return tuple(slots), frozenset(name for name, member in members if isinstance(member, functools.cached_property))


def has_fields(item: Any) -> bool:
    """Say whether an object can have attributes of its own."""
    return bool(type(item).__dictoffset__ or _layout(item.__class__)[0])


def is_array(item: Any) -> bool:
    """Say whether this is a NumPy array, without importing NumPy."""
    return any(kind.__name__ == "ndarray" for kind in type(item).__mro__)


def contents(holder: Any) -> list[Any]:
    """Return what a holder holds now. Keys and values alternate, and raw numbers are one `bytes`."""
    if isinstance(holder, list | set | deque):
        return list(holder)
    if isinstance(holder, dict | Fields):
        return list(chain.from_iterable((holder.read() if isinstance(holder, Fields) else holder).items()))
    if isinstance(holder, CellType):
        with suppress(ValueError):
            return [holder.cell_contents]
        return []
    if isinstance(holder, Pickled):
        return [pickle.dumps(holder.owner.__reduce_ex__(4)[2])]
    if isinstance(holder, bytearray | array):
        return [bytes(holder)]
    return list(holder.flat) if holder.dtype.hasobject else [holder.tobytes()]


def refill(holder: Any, held: list[Any]) -> None:
    """Make a holder hold what `contents` gave."""
    if isinstance(holder, Fields):
        holder.write(dict(zip(held[::2], held[1::2], strict=True)))
    elif isinstance(holder, dict):
        holder.clear()
        for key, value in zip(held[::2], held[1::2], strict=True):
            holder[key] = value
    elif isinstance(holder, list | set | deque):
        holder.clear()
        (holder.update if isinstance(holder, set) else holder.extend)(held)
    elif isinstance(holder, CellType):
        setattr(holder, "cell_contents", *held) if held else delattr(holder, "cell_contents")
    elif isinstance(holder, Pickled):
        holder.owner.__setstate__(pickle.loads(held[0]))
    elif isinstance(holder, bytearray):
        holder[:] = held[0]
    elif isinstance(holder, array):
        holder[:] = array(holder.typecode, held[0])
    elif holder.dtype.hasobject:
        for index, item in enumerate(held):
            holder.flat[index] = item
    else:
        holder[...] = type(holder)(holder.shape, holder.dtype, held[0])
