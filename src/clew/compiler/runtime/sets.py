"""Sets and frozensets. `forms` says how they hold their members."""

import operator
from collections.abc import Iterator
from typing import Any

from clew.compiler.runtime import algebra, forms, slots
from clew.compiler.runtime.algebra import difference, has_any, intersection, is_itself, remove_all, toggle_all, update
from clew.compiler.runtime.bitmaps import WORDS
from clew.compiler.runtime.forms import follow, has_bitmap, is_canonical, keeps_order, put_word, word_of
from clew.compiler.runtime.hashtable import Table
from clew.compiler.runtime.members import add, begin, discard, each_of, empty, gather, has, in_table
from clew.compiler.runtime.primitives import (
    alike,
    buffer,
    cast,
    frozen,
    give_up,
    indexes,
    instruction,
    item,
    machine,
    refuse,
)
from clew.compiler.runtime.protocols import mix, stir
from clew.compiler.runtime.table import implements, unchecked

UNORDERED = "the order of a set in the state is used; loop over sorted(...) of it, and take min(...) rather than pop()"
UNNUMBERED = "a set of such objects does not compile in a state; use numbers, strings, tuples or frozen dataclasses"
_ODDS = tuple(pow(0x2545F4914F6CDD1D, power + 1, 1 << 63) for power in range(WORDS))


def _reflected(apply: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        return apply(other, self) if isinstance(other, AnySet) else NotImplemented

    return method


@unchecked
class AnySet(Table):
    size: int
    bits: int

    lower = lower_in = staticmethod(forms.lower)
    lift_from = staticmethod(forms.members_in)

    def __init__(self, items: Any = ..., /) -> None:
        if isinstance(items, AnySet):
            algebra.begin_as(self, items)
            return
        begin(self)
        if items is not ...:
            algebra.make_room(self, items)
            for each in items:
                gather(self, each)

    def __len__(self) -> int:
        return self.size

    def __contains__(self, value: Any) -> bool:
        return has(self, _as_member(value))

    def __iter__(self) -> Iterator[Any]:
        return each_of(self, self.size)

    def __eq__(self, other: Any) -> Any:
        return self.size == other.size and self <= other if isinstance(other, AnySet) else NotImplemented

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, AnySet):
            return NotImplemented
        return self.size <= other.size and not has_any(other, self, False)

    def __lt__(self, other: Any) -> Any:
        return self.size < other.size and self <= other if isinstance(other, AnySet) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return other <= self if isinstance(other, AnySet) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return other < self if isinstance(other, AnySet) else NotImplemented

    def issubset(self, other: Any, /) -> Any:
        return self <= other if isinstance(other, AnySet) else len(intersection(self, other)) == self.size

    def issuperset(self, other: Any, /) -> Any:
        return other <= self if isinstance(other, AnySet) else not has_any(self, other, False)

    def isdisjoint(self, other: Any, /) -> bool:
        if isinstance(other, AnySet) and other._size > self._size:
            return not has_any(other, self, True)
        return not has_any(self, other, True)

    def union(self, *others: Any) -> Any:
        made = object.__new__(Set if isinstance(self, Set) else FrozenSet)
        algebra.begin_as(made, self)
        for place in indexes(len(others)):
            if not (keeps_order(made) and is_itself(self, others[place])):
                update(made, others[place])
        return made

    def intersection(self, *others: Any) -> Any:
        made = intersection(self, others[0]) if len(others) else self.union()
        for place in indexes(len(others)):
            if place:
                made = intersection(made, others[place])
        return made

    def difference(self, *others: Any) -> Any:
        made = difference(self, others[0]) if len(others) else self.union()
        for place in indexes(len(others)):
            if place:
                remove_all(made, others[place])
        return made

    def symmetric_difference(self, other: Any, /) -> Any:
        made: Any = object.__new__(Set if isinstance(self, Set) else FrozenSet)
        made.__init__(other)
        toggle_all(made, self)
        return made

    def __or__(self, other: Any) -> Any:
        return self.union(other) if isinstance(other, AnySet) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return intersection(self, other) if isinstance(other, AnySet) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return difference(self, other) if isinstance(other, AnySet) else NotImplemented

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(other) if isinstance(other, AnySet) else NotImplemented

    __ror__, __rand__, __rsub__, __rxor__ = map(_reflected, (operator.or_, operator.and_, operator.sub, operator.xor))

    # For the searches. Equal sets of one cell give equal results, whatever their history, thread or process.

    def __words__(self) -> Any:
        words: Any = ()
        for place in indexes(WORDS if has_bitmap(self) else 0):
            words += (word_of(self, place),)
        return words

    def __rest__(self) -> Any:
        """Return the members that are not in `__words__`."""
        return _canonical(self, in_table(self), self._size) if self._size else ()

    def __rebuilt__(self, members: Any, words: Any) -> Any:
        """Return a new set of the type of this one, which is not read."""
        made = alike(object.__new__(Set if isinstance(self, Set) else FrozenSet), self)
        begin(made)
        if keeps_order(made):
            refuse(UNORDERED)
        for place in indexes(len(words) if has_bitmap(made) else 0):
            put_word(made, place, word := item(words, place))
            made.size += machine("llvm.ctpop.i64", 0, word)
        for each in members:
            add(made, each, True)
        return made


@implements(frozenset)
@unchecked
class FrozenSet(AnySet):
    def copy(self) -> Any:
        return self

    def __mix__(self, code: int) -> int:
        """This depends on the form. That is safe, since keys that `same` compares come to share a cell."""
        total = 0
        for place in indexes(WORDS if has_bitmap(self) else 0):
            word = word_of(self, place)
            total += (word ^ instruction("lshr", word, 32)) * _ODDS[place]
        for each in in_table(self):
            total += stir(mix(0, each), 0)
        return stir(code, total ^ instruction("lshr", total, 32))


@implements(set)
@unchecked
class Set(AnySet):
    def add(self, value: Any, /) -> None:
        add(self, value)

    def discard(self, value: Any, /) -> None:
        discard(self, _as_member(value))

    def remove(self, value: Any, /) -> None:
        if not discard(self, _as_member(value)):
            raise KeyError

    def pop(self) -> Any:
        follow(self)
        if not self.size:
            raise KeyError
        self.size -= 1
        return slots.pop(self)

    def clear(self) -> None:
        empty(self)

    def copy(self) -> Any:
        return self.union()

    def update(self, *others: Any) -> None:
        for place in indexes(len(others)):
            update(self, others[place])

    def difference_update(self, *others: Any) -> None:
        for place in indexes(len(others)):
            remove_all(self, others[place])

    def intersection_update(self, *others: Any) -> None:
        algebra.intersect(self, self.intersection(*others))

    def symmetric_difference_update(self, other: Any, /) -> None:
        toggle_all(self, other if isinstance(other, AnySet) or type(other) is dict else set(other))

    def __ior__(self, other: Any) -> Any:
        return _after(update, self, other)

    def __iand__(self, other: Any) -> Any:
        return _after(Set.intersection_update, self, other)

    def __isub__(self, other: Any) -> Any:
        return _after(remove_all, self, other)

    def __ixor__(self, other: Any) -> Any:
        return _after(toggle_all, self, other)


def _after(change: Any, members: Any, other: Any) -> Any:
    if not isinstance(other, AnySet):
        return NotImplemented
    change(members, other)
    return members


def _as_member(value: Any) -> Any:
    return frozenset(value) if isinstance(value, set) else value


@unchecked
def _canonical(members: Any, source: Any, size: int) -> Any:
    """Sort members by what they stir, by Shell's method."""
    if not is_canonical(members):
        refuse(UNNUMBERED)
    items, gap, count = buffer(size), 1, 0
    for each in source:
        items[count] = each
        count += 1  # noqa: SIM113
    while gap < size >> 3:
        gap = 3 * gap + 1
    while gap:
        for place in range(gap, size):
            code, hole = mix(0, each := items[place]), place
            while hole >= gap and (earlier := mix(0, items[hole - gap])) >= code:
                if earlier == code:
                    give_up("two members of a set in a state have the same hash")
                items[hole], hole = items[hole - gap], hole - gap
            items[hole] = each
        gap //= 3
    return frozen(items, size)


def any_or_all(items: Any, is_any: bool, must_finish: bool) -> bool:
    """With `must_finish` no item is passed over, since Python might come to it sooner, and raise."""
    is_decided = False
    for each in items:
        is_decided |= bool(each) == is_any
        if is_decided and not must_finish:
            break
    return is_decided == is_any


class _Missing:
    pass


def one_of(items: Any, must_finish: bool) -> tuple[Any, bool]:
    """Return an item or else `_Missing`, and whether no other was seen."""
    found = _Missing
    for each in items:
        if found is not _Missing:
            return found, False
        found = each
        if not must_finish:
            break
    return found, True


def unless_missing(found: Any) -> Iterator[Any]:
    if found is not _Missing:
        yield found


@unchecked
def without_ties(numbers: Any) -> Iterator[float]:
    for each in numbers:
        if each != each or cast("bitcast", each, 0) == -(2**63):
            give_up("NaN or -0.0 is compared in a loop over a set, where the order would matter")
        yield each
