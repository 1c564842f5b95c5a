"""Joining types. Knowledge only grows, and whoever relied on what has grown is told."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import reduce
from typing import Any

from clew.compiler.ir.types import (
    ALL_FIELDS,
    BOOL,
    FLOAT,
    NEVER,
    UNBOUND,
    WIDEST,
    Cell,
    Const,
    Int,
    Numbers,
    Record,
    Ref,
    Run,
    Type,
    Union,
    bits_for,
    members,
)
from clew.compiler.refusal import Refusal

DEEPEST_NESTING = 10
NESTING = (
    "tuples seem to nest ever deeper here; grow a flat tuple, as in `path + (step,)`, "
    "and keep unlike things in a tuple or a dataclass rather than in one list or dict"
)


class Lattice:
    """A *reader* is anything with the attribute `is_stale`.

    If the program `is_script`, a boolean and an integer meet in a `Union`, since either may be printed or given back.
    """

    def __init__(self, *, is_script: bool = False) -> None:
        self.is_script = is_script
        # Memory that is all zeros holds unbound fields.
        self._tags: dict[Hashable, int] = {UNBOUND: 0}

    def type_of(self, data: Any) -> Type:
        """Return the type of a scalar that `runtime` represents."""
        raise NotImplementedError

    def tag(self, type: Type) -> int:
        """Return the number that marks a family, in any `Union`."""
        return self._tags.setdefault(bool if self.is_script and type.cls is bool else type.family, len(self._tags))

    def general(self, type: Type) -> Type:
        """Return `type` with its scalar constants forgotten."""
        if isinstance(type, Record):
            items = tuple(map(self.general, type.items))
            return type if items == type.items else Record(type.cls, items)
        if not isinstance(type, Const) or not type.is_scalar:
            return type
        if type.cls is int and (bits := bits_for(type.value)) <= WIDEST:
            return Int(bits)
        return BOOL if type.cls is bool else FLOAT if type.cls is float else self.type_of(type.value)

    def join_all(self, types: Iterable[Type]) -> Type:
        return reduce(self.join, types, NEVER)

    def join(self, left: Type, right: Type) -> Type:
        """Return the narrowest type that holds the values of both."""
        if left is right or right is NEVER or left == right:
            return left
        if left is NEVER:
            return right
        found: dict[int, Type] = {}
        for member in map(self.general, members(left) + members(right)):
            tag = self.tag(member)
            found[tag] = self._join_kin(found.get(tag, member), member)
        return Union(tuple(found[tag] for tag in sorted(found))) if len(found) > 1 else found.popitem()[1]

    def grown(self, known: Type, found: Type) -> Type:
        """As `join`, for a place that keeps values over time, where that must not go on for ever."""
        joined = self.join(known, self.general(found))
        if joined is not known and _nesting(joined) > DEEPEST_NESTING:
            raise Refusal(NESTING)
        return joined

    def field(self, cell: Cell, name: str, reader: Any) -> Type:
        cell.root.readers.setdefault(name, {})[reader] = None
        return cell.root.fields.get(name, NEVER)

    def widen(self, cell: Cell, name: str, type: Type) -> None:
        """Make a field allow for `type`."""
        # Joining may merge this very cell, or widen this very field, so both are looked up afresh.
        while (joined := self.grown(known := cell.root.fields.get(name, NEVER), type)) != known:
            if cell.root.fields.get(name, NEVER) is known:
                cell.root.fields[name] = joined
                _tell(cell.root.readers.pop(name, ()))
                _tell(cell.root.readers.pop(ALL_FIELDS, ()) if known is NEVER else ())

    def merge(self, kept: Cell, merged: Cell) -> None:
        kept, merged = kept.root, merged.root
        if kept is merged:
            return
        merged.parent, kept.written = kept, max(kept.written, merged.written)
        kept.is_stored_to |= merged.is_stored_to
        for name, type in merged.fields.items():
            self.widen(kept, name, type)
        for name, readers in merged.readers.items():
            is_whole = name != ALL_FIELDS or kept.root.fields.keys() == merged.fields.keys()
            if is_whole and kept.root.fields.get(name) == merged.fields.get(name):
                kept.root.readers.setdefault(name, {}).update(readers)
            else:
                _tell(readers)

    def _join_kin(self, left: Type, right: Type) -> Type:
        match left, right:
            case _ if left is right or left == right:
                return left
            case Ref(), Ref():
                self.merge(left.cell, right.cell)
                return left if left.origin >= right.origin else right
            case Numbers(), Numbers():
                if left.cell and right.cell:
                    self.merge(left.cell, right.cell)
                return left if left.cell else right
            case Record(), Record() if left.cls is right.cls and len(left.items) == len(right.items):
                return Record(left.cls, tuple(map(self.join, left.items, right.items)))
            case Record() | Run(), Record() | Run() if left.family is tuple:
                return Run(self.join_all([*_items(left), *_items(right)]))
            case Int(), Int():
                return Int(max(left.bits, right.bits), left.may_be_bool or right.may_be_bool)
            case (Int() as number, other) | (other, Int() as number) if other is BOOL:
                return replace(number, may_be_bool=True)
        # One is a narrow form of the other, as a character is of a string.
        return left if isinstance(left, Record) and "fits" not in vars(left.cls) else right


def _tell(readers: Iterable[Any]) -> None:
    for reader in readers:
        reader.is_stale = True


def _items(type: Type) -> tuple[Type, ...]:
    return type.items if isinstance(type, Record) else (type.item,) if isinstance(type, Run) else ()


def _nesting(type: Type) -> int:
    return max((1 + _nesting(item) for member in members(type) for item in set(_items(member))), default=0)
