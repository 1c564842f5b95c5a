"""CPython's hash table of a set, slot for slot, in the fields of a `Table`.

There are `_room` slots, each with a key and a *mark*. That is zero if the slot is empty, `DUMMY` if its key was
removed, and else the complement of the key's hash. `_used` counts the dummies too, and `_credit` is where `pop` looks
first. `_shift` is zero only in a given set that is not yet `ready`: its keys still lie side by side.
"""

from collections.abc import Iterator
from typing import Any

from clew.compiler.runtime.forms import DUMMY
from clew.compiler.runtime.primitives import buffer, clear, copy, frozen, give_up, instruction, raw, unwatched
from clew.compiler.runtime.protocols import same
from clew.compiler.runtime.table import cold, unchecked

FEWEST_SLOTS, LINEAR_PROBES = 8, 9


@unchecked
def is_taken(mark: int) -> bool:
    return mark << 1 != 0


def ready(table: Any) -> None:
    if not table._shift:
        _spread(unwatched(table))


@cold
@unchecked
def _spread(table: Any) -> None:
    keys, number = buffer(table._room), 0
    for place in range(table._room):
        if is_taken(table._slots[place]):
            keys[place] = table._keys[number]
            number += 1
    table._keys, table._shift = keys, 1


@unchecked
def open_slots(table: Any, count: int) -> None:
    clear(marks := raw("q", count), count)
    table._slots, table._keys, table._room, table._size, table._used, table._shift = (
        marks,
        buffer(count),
        count,
        0,
        0,
        1,
    )


@unchecked
def _probes(mark: int, last: int) -> Iterator[int]:
    start = perturbation = ~mark
    while True:
        start &= last
        yield from range(start, start + (LINEAR_PROBES + 1 if start + LINEAR_PROBES <= last else 1))
        perturbation = instruction("lshr", perturbation, 5)
        start = 5 * start + 1 + perturbation


@unchecked
def find(table: Any, value: Any) -> tuple[int, int]:
    """Return the slot of a value, or else the complement of the slot where it belongs; and its mark."""
    if (mark := ~hash(value)) == DUMMY:
        give_up("a member of a set has the one hash that compiled code cannot store")
    ready(table)
    marks, dummy, place = table._slots, -1, 0
    for place in _probes(mark, table._room - 1):
        if not marks[place]:
            break
        if marks[place] == DUMMY:
            dummy = place
        elif marks[place] == mark and same(table._keys[place], value):
            return place, mark
    return ~(place if dummy < 0 else dummy), mark


@unchecked
def insert(table: Any, value: Any) -> bool:
    """Say whether the value is new."""
    place, mark = find(table, value)
    if place >= 0:
        return False
    was_empty = not table._slots[~place]
    table._slots[~place], table._keys[~place] = mark, value
    table._size, table._used = table._size + 1, table._used + was_empty
    if was_empty and 5 * table._used >= 3 * (table._room - 1):
        _regrow(table)
    return True


@unchecked
def vacate(table: Any, place: int) -> None:
    table._slots[place], table._size = DUMMY, table._size - 1


@unchecked
def pop(table: Any) -> Any:
    ready(table)
    place = table._credit & table._room - 1
    while not is_taken(table._slots[place]):
        place = place + 1 & table._room - 1
    vacate(table, place)
    table._credit = place + 1
    return table._keys[place]


@unchecked
def reserve(table: Any, count: int) -> None:
    """Make room for the keys of a set or a dict."""
    if 5 * (table._used + count) >= 3 * (table._room - 1):
        _resize(table, 2 * (table._size + count))


@unchecked
def take_all(table: Any, other: Any) -> bool:
    """Begin to add the keys of another. Say whether that is all, as it is where none need be compared."""
    if not other._size:
        return True
    reserve(table, other._size)
    if table._used:
        return False
    ready(other)
    if table._room == other._room and other._used == other._size:
        duplicate(table, other)
    else:
        ready(table)
        _scatter(table, other._slots, other._keys, other._room)
    return True


@unchecked
def sweep(table: Any) -> None:
    """Drop the dummies if they are many."""
    if table._used - table._size > table._room - 1 >> 2:
        _regrow(table)


@unchecked
def duplicate(table: Any, other: Any) -> None:
    """Give a table the slots of another, which is ready."""
    marks, keys = raw("q", count := other._room), buffer(count)
    copy(other._slots, 0, marks, 0, count)
    copy(other._keys, 0, keys, 0, count)
    table._slots, table._keys, table._room, table._shift = marks, keys, count, 1
    table._size, table._used = other._size, other._used


@unchecked
def _regrow(table: Any) -> None:
    _resize(table, table._size * (2 if table._size > 50_000 else 4))


@cold
@unchecked
def _resize(table: Any, too_few: int) -> None:
    count = FEWEST_SLOTS
    while count <= too_few:
        count *= 2
    ready(table)
    if count > FEWEST_SLOTS or table._room > FEWEST_SLOTS or table._used > table._size:
        marks, keys, room = table._slots, table._keys, table._room
        open_slots(table, count)
        _scatter(table, marks, keys, room)


@unchecked
def _scatter(table: Any, marks: Any, keys: Any, room: int) -> None:
    """Put the keys of other slots into a table that is empty and has room."""
    for source in range(room):
        if is_taken(mark := marks[source]):
            for place in _probes(mark, table._room - 1):
                if not table._slots[place]:
                    table._slots[place], table._keys[place] = mark, keys[source]
                    break
            table._size = table._used = table._size + 1


@unchecked
def layout(table: Any) -> Any:
    """Return what decides the order of a set after a change, besides its present order."""
    kinds = buffer(table._room)
    for place in range(table._room):
        kinds[place] = (table._slots[place] != 0) + is_taken(table._slots[place])
    return frozen(kinds, table._room), table._credit
