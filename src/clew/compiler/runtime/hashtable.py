"""The storage of a dict: its entries in the order of their insertion, and an index that is built once it would pay.

A table without an index is scanned, and closes up when an entry is removed. Many are copied, read a few times and
dropped, and never need more. One with an index marks a removed entry as a *gap*, until it next runs out of room.

The index is probed linearly. A slot is zero, or has 31 bits of the key's hash and then 32 with its place plus one.
"""

from array import array
from collections.abc import Iterator
from typing import Any

from clew.compiler.runtime.primitives import (
    Buffer,
    Raw,
    buffer,
    clear,
    copy,
    give_up,
    holds_objects,
    instruction,
    machine,
    raw,
    raw_at,
    unwatched,
)
from clew.compiler.runtime.protocols import mix, same
from clew.compiler.runtime.table import cold, unchecked

LOW = (1 << 32) - 1
# An index costs about as much as scanning so many entries, and so many more for each that it holds.
INDEX_COST, ENTRY_COST = 128, 4
REORDERED = "the keys of a dict change during a loop over it; loop over a list of its keys"
_NO_SLOTS = array("q")


@unchecked
class Table:
    _keys: Buffer
    _values: Buffer
    _size: int
    _used: int  # The entries and the gaps.
    _room: int
    _changes: int  # How often a key has come or gone.
    _credit: int  # The entries that may yet be scanned.
    _shift: int  # From a slot to its number, if no other is in the way. Zero means that there is no index.
    _slots: Raw
    _gaps: Raw

    @staticmethod
    def lower(given: Any) -> tuple[Any, ...]:
        return given, given.values(), (size := len(given)), size, size, 0, 0, 0, _NO_SLOTS, b""

    @staticmethod
    def lift(keys: Any, values: Any, size: int, used: int, *rest: Any) -> Any:
        if size == used:
            return (keys[:size], values[:size]) if size else ([], [])
        is_taken = [not is_gap for is_gap in rest[5][:used]]
        return keys.chosen(is_taken), values.chosen(is_taken)

    def _begin(self, size: int, room: int) -> None:
        """Make room for entries, of which the caller is to set the first `size`."""
        self._keys, self._values = buffer(room), buffer(room)
        self._size, self._used, self._room = size, size, room
        self._changes, self._credit, self._shift = 0, INDEX_COST + ENTRY_COST * size, 0
        self._slots, self._gaps = raw_at("q", 0), raw_at("B", 0)

    def _copy_to(self, keys: Any, values: Any) -> None:
        """Copy the entries without the gaps."""
        if self._size == self._used:
            copy(self._keys, 0, keys, 0, self._size)
            copy(self._values, 0, values, 0, self._size)
            return
        size = 0
        for place in range(self._used):
            if not self._gaps[place]:
                keys[size], values[size] = self._keys[place], self._values[place]
                size += 1

    def _find(self, key: Any) -> int:
        """Return the place of a key, or else a negative *vacancy* for `_add`."""
        if not self._shift:
            # An object's own hash has a say in whether it is found.
            if not holds_objects(key) and self._used <= self._credit:
                unwatched(self)._credit -= self._used
                for place in range(self._used):
                    if same(self._keys[place], key):
                        return place
                return -1
            unwatched(self)._build_index()
        code = _code_of(key)
        number: int = code >> (self._shift & 63)
        while slot := self._slots[number]:
            if slot & ~LOW == code and same(self._keys[(slot & LOW) - 1], key):
                return (slot & LOW) - 1  # type: ignore[no-any-return]
            number = number + 1 & _last_slot(self._shift)
        return ~(code | number)

    @cold
    def _build_index(self) -> None:
        """At most half of the slots are ever taken."""
        shift = machine("llvm.ctlz.i64", 0, self._room | 1, True) - 2
        last = _last_slot(shift)
        slots, gaps = raw("q", last + 1), raw("B", self._room)
        clear(slots, last + 1)
        clear(gaps, self._room)
        for place in range(self._used):
            code = _code_of(self._keys[place])
            number = code >> (shift & 63)
            while slots[number]:
                number = number + 1 & last
            slots[number] = code + place + 1
        self._slots, self._gaps, self._shift = slots, gaps, shift

    def _add(self, vacancy: int, key: Any, value: Any) -> None:
        if self._used == self._room:
            self._grow()
        place = self._used
        self._keys[place], self._values[place] = key, value
        self._size, self._used, self._changes = self._size + 1, place + 1, self._changes + 1
        if self._shift:
            self._slots[~vacancy & LOW], self._gaps[place] = (~vacancy & ~LOW) + place + 1, 0

    @cold
    def _grow(self) -> None:
        keys, values = buffer(room := 2 * self._size + 7), buffer(room)
        self._copy_to(keys, values)
        self._keys, self._values, self._used, self._room, self._shift = keys, values, self._size, room, 0

    def _remove(self, place: int) -> None:
        """The last entry is never a gap."""
        self._size, self._changes = self._size - 1, self._changes + 1
        if self._shift:
            self._unlink(place)
            self._gaps[place] = 1
            while self._used and self._gaps[self._used - 1]:
                self._used -= 1
        else:
            self._used = self._size
            copy(self._keys, place + 1, self._keys, place, self._size - place)
            copy(self._values, place + 1, self._values, place, self._size - place)

    def _unlink(self, place: int) -> None:
        """Empty an entry's slot, and move back each later one that would else be cut off (Knuth's Algorithm 6.4R)."""
        slots, shift, last = self._slots, self._shift & 63, _last_slot(self._shift)
        hole = _code_of(self._keys[place]) >> shift
        while slots[hole] & LOW != place + 1:
            if not slots[hole]:
                give_up("the hash of a key has changed while it was in a dict")
            hole = hole + 1 & last
        number = hole + 1 & last
        while slot := slots[number]:
            if number - (slot >> shift) & last >= number - hole & last:
                slots[hole], hole = slot, number
            number = number + 1 & last
        slots[hole] = 0

    def _walk(self, pick: Any, backwards: bool) -> Iterator[Any]:
        """Return an iterator over `pick(self, place)`, which minds any change from now on."""
        return self._steps(pick, backwards, self._size, self._used, self._changes)

    def _steps(self, pick: Any, backwards: bool, size: int, used: int, changes: int) -> Iterator[Any]:
        step = 0
        while self._changes == changes:
            if step == used:
                return
            place = used - 1 - step if backwards else step
            step += 1
            if size == used or not self._gaps[place]:
                yield pick(self, place)
        if self._size == size or hasattr(self, "move_to_end"):
            give_up(REORDERED)
        raise RuntimeError


@unchecked
def _code_of(key: Any) -> int:
    return instruction("lshr", mix(0, key), 1) & ~LOW  # type: ignore[no-any-return]


@unchecked
def _last_slot(shift: int) -> int:
    return instruction("lshr", (1 << 63) - 1, shift)  # type: ignore[no-any-return]


def key_at(table: Table, place: int) -> Any:
    return table._keys[place]


def value_at(table: Table, place: int) -> Any:
    return table._values[place]


def item_at(table: Table, place: int) -> Any:
    return table._keys[place], table._values[place]
