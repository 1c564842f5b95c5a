"""What the passes over a program have learnt.

A pass writes code on the assumption that this knowledge is complete. Where it finds otherwise, as when a loop
gives a variable a new type, it adds what it found, and its code is thrown away. Knowledge only grows, so the
passes end, and the last one has met nothing that its code does not allow for.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import reduce

from clew.compiler.refusal import Refusal
from clew.translator.types import NEVER, Array, Cell, List, Number, Record, Run, Table, Type, Union, members

DEEPEST_NESTING = 8


class Inference:
    """Knowledge is filed by *site*: a number for a node of syntax, together with all the calls that led to it."""

    def __init__(self) -> None:
        self.has_grown = False
        self.cells: defaultdict[Hashable, Cell] = defaultdict(Cell)
        self._types: dict[Hashable, Type] = {}
        self._facts: defaultdict[Hashable, dict[Hashable, None]] = defaultdict(dict)
        self._sites: dict[tuple[int, Hashable], int] = {}

    def site(self, outer: int, node: Hashable) -> int:
        return self._sites.setdefault((outer, node), len(self._sites) + 1)

    def facts(self, topic: Hashable) -> Iterable[Hashable]:
        return self._facts[topic].keys()

    def learn(self, topic: Hashable, fact: Hashable) -> None:
        if fact not in self._facts[topic]:
            self._facts[topic][fact] = None
            self.has_grown = True

    def type_at(self, key: Hashable) -> Type:
        return self._types.get(key, NEVER)

    def widen(self, key: Hashable, type: Type) -> Type:
        """Make the type filed under `key` allow for `type`, and return it."""
        self._types[key] = self._grow(self.type_at(key), type)
        return self._types[key]

    def widen_items(self, cell: Cell, type: Type) -> Type:
        # Joining may merge this very cell into another, so its root is looked up again afterwards.
        item = self._grow(cell.root.item, type)
        cell.root.item = self.join(cell.root.item, item)
        return cell.root.item

    def join_all(self, types: Iterable[Type]) -> Type:
        return reduce(self.join, types, NEVER)

    def join(self, left: Type, right: Type) -> Type:
        """Return the narrowest type that holds the values of both."""
        if left is right or right is NEVER or left == right:
            return left
        if left is NEVER:
            return right
        families = {member.family: member for member in members(left)}
        for member in members(right):
            families[member.family] = self._join_kin(families.get(member.family, member), member)
        joined = tuple(member for _, member in sorted(families.items()))
        return Union(joined) if len(joined) > 1 else joined[0]

    def _join_kin(self, left: Type, right: Type) -> Type:
        match left, right:
            case _ if left == right:
                return left
            case Number(), Number():
                return replace(left, classes=left.classes | right.classes)
            case Record(), Record() if left.cls is not right.cls and not left.is_tuple:
                raise Refusal(f"two different classes are both named {left.cls.__name__}; rename one")
            case Record(), Record() if len(left.items) == len(right.items):
                return Record(
                    tuple(map(self.join, left.items, right.items)), left.cls if left.cls is right.cls else tuple
                )
            case Record() | Run(), Record() | Run():
                return Run(self.join_all([*_items(left), *_items(right)]))
            case List(), List():
                self._merge(left.cell.root, right.cell.root)
                return List(left.cell, left.shared if left.shared == right.shared else None)
            case Array(), Array():
                return replace(left, shared=None)
            case Table(), Table():
                key, value = self.join(left.key, right.key), self.join(left.value, right.value)
                raises = left.raises_if_missing and right.raises_if_missing
                return Table(key, value, left.is_set, raises, left.is_ordered and right.is_ordered)
        raise AssertionError(f"{left} and {right} are not of one family")

    def _merge(self, kept: Cell, merged: Cell) -> None:
        if kept is not merged:
            merged.parent, self.has_grown = kept, True
            self.widen_items(kept, merged.item)

    def _grow(self, known: Type, found: Type) -> Type:
        joined = self.join(known, found)
        if joined != known:
            if _nesting(joined) > DEEPEST_NESTING:
                raise Refusal("tuples nest ever deeper here; grow a flat tuple instead, as in `path + (step,)`")
            self.has_grown = True
        return joined


def _items(type: Type) -> tuple[Type, ...]:
    return type.items if isinstance(type, Record) else (type.item,) if isinstance(type, Run) else ()


def _nesting(type: Type) -> int:
    return max((1 + _nesting(item) for member in members(type) for item in set(_items(member))), default=0)
