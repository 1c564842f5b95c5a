"""The hash table of compiled searches, from strings of bytes to records. It is probed linearly.

A *record* is the size of a key in two bytes, the key, and what the search keeps with it. Records lie side by side, and
each is known by its offset. A slot is zero, or has some bits of the key's hash above the offset plus one.

A table is a structure with these fields: `records` and `slots` are addresses, `used` is the bytes of the records,
`shift` is 64 less the logarithm of the slots, and `add` leaves room for `extra` words.
"""

from typing import Any, NamedTuple

from clew.compiler.runtime.packing import are_same, hash_of
from clew.compiler.runtime.primitives import address_of, instruction, prefetch, raw_at, select
from clew.compiler.runtime.table import unchecked
from clew.compiler.runtime.utf8 import put, word_at

LONGEST_KEY = (1 << 16) - 1
OFFSET_BITS = 40
OFFSETS = (1 << OFFSET_BITS) - 1
NOWHERE = -1


class Key(NamedTuple):
    start: Any
    size: int
    code: int


@unchecked
def fetch_slot(table: Any, start: Any, size: int) -> Key:
    prefetch(_home(table, code := hash_of(start, size)))
    return Key(start, size, code)


@unchecked
def fetch_rival(table: Any, key: Key) -> None:
    held = _home(table, key.code)[0]
    prefetch(key_at(table, select(held & ~OFFSETS == _tag(key), held & OFFSETS, 0)))


@unchecked
def find(table: Any, key: Key) -> tuple[Any, int]:
    """Return the slot for a key, and the record that is in it."""
    slots, number = raw_at("q", table.slots), instruction("lshr", key.code, table.shift)
    while held := slots[number]:
        if held & ~OFFSETS == _tag(key) and are_same(key_at(table, (held & OFFSETS) - 1), key.start, key.size):
            break
        number = number + 1 & instruction("lshr", -1, table.shift)
    return slots + number, (held & OFFSETS) - 1


@unchecked
def add(table: Any, key: Key, slot: Any) -> Any:
    """Make a record, and return its extra words."""
    start, done, slot[0] = raw_at("B", table.records + table.used), 0, _tag(key) + table.used + 1
    put(start, 0, key.size)
    while done < key.size:
        put(start, 2 + done, word_at(key.start, done))
        done += 8
    table.used += 2 + key.size + 8 * table.extra
    return raw_at("Q", address_of(start + (2 + key.size)))


@unchecked
def key_at(table: Any, record: int) -> Any:
    return raw_at("B", table.records + record + 2)


@unchecked
def size_at(table: Any, record: int) -> int:
    return word_at(raw_at("B", table.records), record) & LONGEST_KEY


@unchecked
def _home(table: Any, code: int) -> Any:
    return raw_at("q", table.slots) + instruction("lshr", code, table.shift)


@unchecked
def _tag(key: Key) -> int:
    return key.code >> 8 << OFFSET_BITS


@unchecked
def enter(table: Any, key: Key, record: int) -> int:
    """Put a record that has this key in its slot, and return the one that was there."""
    slot, rival = find(table, key)
    slot[0] = _tag(key) + record + 1
    return rival
