"""What is done with one member of a set at a time, in each of the `forms`.

Beside a bitmap, no field of the `Table` but `_size` is set until a member *spills* into it.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from clew.compiler.runtime import slots
from clew.compiler.runtime.bitmaps import WORDS
from clew.compiler.runtime.forms import (
    admit,
    code_of,
    has_bitmap,
    keeps_order,
    member_of,
    put_word,
    will_change,
    word_of,
)
from clew.compiler.runtime.primitives import machine, unordered
from clew.compiler.runtime.protocols import mix, same
from clew.compiler.runtime.table import cold, unchecked

T = TypeVar("T")
FIRST_ROOM = 4


@cold
def seldom(step: Callable[..., T], *given: Any) -> T:
    """Keep the code for members that have no bit out of the way."""
    return step(*given)


def begin(made: Any) -> None:
    if keeps_order(made):
        made._credit = 0
    empty(made)


def empty(members: Any) -> None:
    will_change(members)
    members.size = 0
    if has_bitmap(members):
        members.bits = members._size = 0
    elif keeps_order(members):
        slots.open_slots(members, slots.FEWEST_SLOTS)
    else:
        members._begin(0, FIRST_ROOM)


@unchecked
def has(members: Any, value: Any) -> bool:
    if keeps_order(members):
        return slots.find(members, value)[0] >= 0
    if not has_bitmap(members):
        return _holds(members, value)
    if (code := code_of(members, value)) >= 0:
        return word_of(members, code >> 6) >> (code & 63) & 1 != 0
    return members._size != 0 and seldom(_holds, members, value)


@unchecked
def add(members: Any, value: Any, is_new: bool = False) -> None:
    """`is_new` is a promise, which holds for all that has been added so far, and saves the search."""
    admit(members, value)
    if keeps_order(members):
        is_new = slots.insert(members, value)
    elif not has_bitmap(members):
        is_new = _put(members, value, is_new)
    elif (code := code_of(members, value)) >= 0:
        word = word_of(members, code >> 6)
        put_word(members, code >> 6, word | 1 << (code & 63))
        is_new = not word >> (code & 63) & 1
    else:
        is_new = seldom(_put, members, value, is_new)
    members.size += is_new


def gather(made: Any, value: Any) -> None:
    """Add to a set that nothing else can look at yet."""
    add(made, value)


@unchecked
def discard(members: Any, value: Any) -> bool:
    """Say whether the value was there."""
    will_change(members)
    if keeps_order(members):
        if was_there := (place := slots.find(members, value)[0]) >= 0:
            slots.vacate(members, place)
    elif not has_bitmap(members):
        was_there = _drop(members, value)
    elif (code := code_of(members, value)) >= 0:
        word = word_of(members, code >> 6)
        put_word(members, code >> 6, word & ~(1 << (code & 63)))
        was_there = word >> (code & 63) & 1 != 0
    else:
        was_there = members._size != 0 and seldom(_drop, members, value)
    members.size -= was_there
    return was_there


def _holds(table: Any, value: Any) -> bool:
    return table._find(value) >= 0  # type: ignore[no-any-return]


def _put(table: Any, value: Any, is_new: bool) -> bool:
    if has_bitmap(table) and not table._size:
        table._begin(0, FIRST_ROOM)
    if (vacancy := -1 if is_new else table._find(value)) < 0:
        table._add(vacancy, value, None)
    return vacancy < 0


def _drop(table: Any, value: Any) -> bool:
    if (place := table._find(value)) >= 0:
        table._remove(place)
    return place >= 0  # type: ignore[no-any-return]


@cold
def code_among(members: Any, value: Any) -> int:
    """Return the code of the member that equals a value of another type, as 1 does 1.0, or else -1."""
    code = mix(0, value)
    for each in unordered(members):
        if mix(0, each) == code and same(each, value):
            return code_of(members, each)
    return -1


@unchecked
def each_of(members: Any, size: int) -> Iterator[Any]:
    """Yield the members. `size` is their number when the iterator was made."""
    if has_bitmap(members):
        for place in range(WORDS):
            word = word_of(members, place)
            while word:
                _keep_size(members, size)
                yield member_of(members, 64 * place + machine("llvm.cttz.i64", 0, word, True))
                word &= word - 1
    for each in in_table(members):
        _keep_size(members, size)
        yield each
    _keep_size(members, size)


def _keep_size(members: Any, size: int) -> None:
    if isinstance(members, set) and members.size != size:  # type: ignore[attr-defined]
        raise RuntimeError


@unchecked
def in_table(members: Any) -> Iterator[Any]:
    """Yield the members that have no bit."""
    if keeps_order(members):
        slots.ready(members)
    place = 0
    while members._size and place < (members._room if keeps_order(members) else members._used):
        if keeps_order(members):
            is_taken = slots.is_taken(members._slots[place])
        else:
            is_taken = members._size == members._used or not members._gaps[place]
        if is_taken:
            yield members._keys[place]
        place += 1
