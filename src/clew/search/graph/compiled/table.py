"""The states that have been met: their records side by side, and a hash table of those, which is probed linearly.

A *record* is the size of a key in two bytes, the key, and the search's own `extra` words. It is known by its offset.
The first extra word, if there is any, is a *link*: the state's place among its parent's children, above the parent's
offset plus one. A slot is zero, or has some bits of the key's hash above the offset plus one.

Most of the time would go on waiting for memory. So keys are *staged* in batches, and their slots fetched ahead.
"""

import ctypes
from typing import Any, NamedTuple

from clew.compiler.runtime.packing import TOO_LARGE, are_same, can_unpack, has_key, hash_of, pack, unpack
from clew.compiler.runtime.primitives import (
    address_of,
    context,
    give_up,
    holds_objects,
    instruction,
    prefetch,
    raw_at,
    select,
)
from clew.compiler.runtime.table import cold, unchecked
from clew.compiler.runtime.utf8 import put, word_at

LONGEST_KEY, BATCH = (1 << 16) - 1, 48
OFFSET_BITS = 40
OFFSETS = (1 << OFFSET_BITS) - 1
NOWHERE, LINK = -1, 0
RUNNING, SOLVED, EXHAUSTED, CUT_OFF, NODE_LIMIT = range(5)


class Table(ctypes.Structure):
    """All that the driver and a search tell each other.

    Attributes:
        records, used, room: Their address, their bytes, and how many those may be.
        slots, shift, count, capacity: Their address, 64 less their logarithm, the keys in them, and how many may be.
        stage, codes: The addresses of room for a batch of keys, and for their hashes.
        fuel, most_nodes, most_layers: The children that a call may make, and the limits of the whole search.
        cursor, expanded: The record of the state in hand or of the solution, and how many states have had their turn.
        earlier, last, new, known: Where three layers start, and the keys before the third.
        layers, sizes, reported: The whole layers, the address of their latest sizes, and how many the driver has read.
        turn, kept: The place of the state in hand in the last layer, and the address of that layer's list.
        one_way, returner: How many of the last layer have shown no move back, and the latest that has shown one.
        bound, is_real: As a float, a cost that no solution is below; and whether any cost was a float.
    """

    _fields_ = tuple(
        (name, ctypes.c_int64)
        for names in (
            "status records used room extra slots shift count capacity stage codes fuel most_nodes most_layers",
            "cursor expanded earlier last new known layers sizes reported turn kept one_way returner bound is_real",
        )
        for name in names.split()
    )


class Key(NamedTuple):
    start: Any
    size: int
    code: int


@unchecked
def stage(problem: Any, rules: Any, numbers: dict[Any, int], state: Any, start: Any) -> int:
    """Write a state's key at `start`, and return its size. One with an equality of its own is numbered."""
    key = problem.canonical(state) if rules.is_symmetric else state
    context().packing_limit = address_of(start) + LONGEST_KEY
    end = pack(key if has_key(key, rules.may_be_unhashable) else numbers.setdefault(key, len(numbers)), start)
    if (size := address_of(end) - address_of(start)) > LONGEST_KEY:
        give_up(TOO_LARGE)
    return size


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
def is_kept(rules: Any, state: Any) -> Any:
    """Say whether states are kept as they are, since their keys do not give them back."""
    return rules.is_symmetric or not can_unpack(state)


@unchecked
def state_at(table: Any, problem: Any, rules: Any, numbers: Any, like: Any, states: Any, place: int) -> Any:
    """Return the state of the `cursor`. If it is kept, it is at this place among `states`, and must be unchanged."""
    if not is_kept(rules, like):
        return unpack(like, key_at(table, table.cursor))
    state = states[place]
    if holds_objects(state):
        start = raw_at("B", table.records + table.used)
        key = fetch_slot(table, start, stage(problem, rules, numbers, state, start))
        if find(table, key)[1] != table.cursor:
            give_up()
    return state


@unchecked
def key_at(table: Any, record: int) -> Any:
    return raw_at("B", table.records + record + 2)


@unchecked
def extra_at(table: Any, record: int) -> Any:
    return raw_at("Q", table.records + record + 2 + _size_at(table, record))


@unchecked
def after(table: Any, record: int) -> int:
    return address_of(extra_at(table, record) + table.extra) - table.records  # type: ignore[no-any-return]


@cold
@unchecked
def fill_slots(table: Any) -> None:
    """Of two records with one key, the later counts. The slots are fetched a batch of records ahead."""
    record = ahead = lead = 0
    while record < table.used:
        if ahead < table.used:
            fetch_slot(table, key_at(table, ahead), _size_at(table, ahead))
            ahead = after(table, ahead)
        if (lead := lead + 1) > BATCH:
            key = fetch_slot(table, key_at(table, record), _size_at(table, record))
            find(table, key)[0][0], record = _tag(key) + record + 1, after(table, record)


@unchecked
def _size_at(table: Any, record: int) -> int:
    return word_at(raw_at("B", table.records), record) & LONGEST_KEY


@unchecked
def _home(table: Any, code: int) -> Any:
    return raw_at("q", table.slots) + instruction("lshr", code, table.shift)


@unchecked
def _tag(key: Key) -> int:
    return key.code >> 8 << OFFSET_BITS
