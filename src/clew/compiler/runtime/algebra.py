"""Operations on whole sets. They take CPython's steps, since those decide the order of a result and its very members.

Sets whose bitmaps agree combine these at once, and take those steps only for the members that have spilt.
"""

from typing import Any

from clew.compiler.runtime import slots
from clew.compiler.runtime.forms import admit_all, follow, has_bitmap, is_only_table, keeps_order, will_change
from clew.compiler.runtime.members import add, begin, discard, empty, has, in_table, seldom
from clew.compiler.runtime.primitives import address_of, alike, cast, machine, unordered
from clew.compiler.runtime.table import unchecked

# A copy is mostly made to take one more member.
SPARE_ROOM = 2
SETS: Any = set, frozenset


def is_itself(members: Any, other: Any) -> bool:
    """Unlike `is`, this leaves the two cells apart."""
    return isinstance(other, SETS) and address_of(members) == address_of(other)


@unchecked
def _set_bits(members: Any, bits: int) -> None:
    will_change(members)
    members.bits, members.size = bits, cast("resize", machine("llvm.ctpop.{}", bits, bits), 0) + members._size


def _feeding(target: Any, items: Any) -> Any:
    """Return what is still to go into a set. The order of another set can show only in that of the target."""
    if not isinstance(items, SETS) or keeps_order(target):
        return items
    return in_table(items) if has_bitmap(target, items) else unordered(items)


def begin_as(made: Any, other: Any) -> None:
    """Begin a set as a copy."""
    admit_all(made, other)
    if has_bitmap(made, other) or (is_only_table(made) and is_only_table(other)):
        _become(made, other)
    else:
        begin(made)
        update(made, other)


def _become(members: Any, other: Any) -> None:
    """Both have the same form."""
    members.size = other.size
    if keeps_order(members):
        slots.duplicate(members, other)
    elif not has_bitmap(members):
        _copy_table(members, other)
    else:
        members.bits, members._size = other.bits, 0
        if other._size:
            seldom(_copy_table, members, other)


@unchecked
def _copy_table(table: Any, other: Any) -> None:
    table._begin(other._size, other._size + SPARE_ROOM)
    other._copy_to(table._keys, table._values)


def update(members: Any, items: Any) -> None:
    if not isinstance(items, SETS):
        make_room(members, items)
        _add_all(members, items)
        return
    admit_all(members, items)
    if has_bitmap(members, items):
        _set_bits(members, members.bits | items.bits)
        if items._size:
            seldom(_add_all, members, items)
    elif keeps_order(members):
        follow(items)
        if is_itself(members, items) or slots.take_all(members, items):
            members.size = members._size
        else:
            _add_all(members, items)
    else:
        _add_all(members, items)


def make_room(members: Any, items: Any) -> None:
    if keeps_order(members) and type(items) is dict:
        slots.reserve(members, len(items))


def _add_all(members: Any, items: Any) -> None:
    for each in _feeding(members, items):
        add(members, each)


def remove_all(members: Any, items: Any) -> None:
    if is_itself(members, items):
        empty(members)
    elif isinstance(items, SETS) and has_bitmap(members, items):
        _set_bits(members, members.bits & ~items.bits)
        if members._size:
            seldom(_discard_all, members, in_table, items)
    else:
        _discard_all(members, unordered if isinstance(items, SETS) else iter, items)
        if keeps_order(members):
            slots.sweep(members)


def _discard_all(members: Any, each_in: Any, items: Any) -> None:
    will_change(members)
    for each in each_in(items):
        discard(members, each)


def toggle_all(members: Any, items: Any) -> None:
    """`items` is a set or a dict."""
    if isinstance(items, SETS):
        admit_all(members, items)
    if is_itself(members, items):
        empty(members)
    elif isinstance(items, SETS) and has_bitmap(members, items):
        _set_bits(members, members.bits ^ items.bits)
        if items._size:
            seldom(_toggle_each, members, items)
    else:
        _toggle_each(members, items)


def _toggle_each(members: Any, items: Any) -> None:
    for each in _feeding(members, items):
        if not discard(members, each):
            add(members, each)


def intersection(one: Any, other: Any) -> Any:
    made = type(one)()
    if not isinstance(other, SETS):
        for each in other:
            if has(one, each):
                add(made, each)
                if len(made) >= len(one):
                    break
        return made
    admit_all(made, one)
    admit_all(made, other)
    if has_bitmap(made, one, other):
        _set_bits(made, one.bits & other.bits)
        if one._size and other._size:
            seldom(_sift_smaller, made, one, other)
    elif keeps_order(made) and is_itself(one, other):
        update(made, one)
    else:
        _sift_smaller(made, one, other)
    return made


def intersect(members: Any, made: Any) -> None:
    """Give a set the members of a new one."""
    will_change(members)
    _become(members, alike(made, members))


def difference(one: Any, other: Any) -> Any:
    made = type(one)()
    admit_all(made, one)
    if isinstance(other, SETS) and has_bitmap(made, one, other):
        _set_bits(made, one.bits & ~other.bits)
        if one._size:
            seldom(_sift, made, one, other, False)
    elif (isinstance(other, SETS) or type(other) is dict) and len(one) >> 2 <= len(other):
        _sift(made, one, other, False)
    else:
        begin_as(made, one)
        remove_all(made, other)
    return made


def _sift_smaller(made: Any, one: Any, other: Any) -> None:
    if len(other) > len(one):
        _sift(made, one, other, True)
    else:
        _sift(made, other, one, True)


def _sift(made: Any, source: Any, other: Any, is_shared: bool) -> None:
    """Add those members of `source` that are in `other`, or those that are not, to a new set."""
    is_rest = isinstance(other, SETS) and has_bitmap(made, source, other)
    for each in in_table(source) if is_rest else source if keeps_order(made) else unordered(source):
        if (each in other) == is_shared:
            add(made, each, True)


@unchecked
def has_any(members: Any, items: Any, is_shared: bool) -> bool:
    """Say whether any of the items is in a set, or whether any is not."""
    if not isinstance(items, SETS):
        return _has_any(members, iter, items, is_shared)
    if not has_bitmap(members, items):
        return _has_any(members, unordered, items, is_shared)
    if items.bits & (members.bits if is_shared else ~members.bits):
        return True
    return items._size != 0 and seldom(_has_any, members, in_table, items, is_shared)


def _has_any(members: Any, each_in: Any, items: Any, is_shared: bool) -> bool:
    for each in each_in(items):  # noqa: SIM110
        if has(members, each) == is_shared:
            return True
    return False
