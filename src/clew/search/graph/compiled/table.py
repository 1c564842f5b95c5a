"""The states that a graph search has met, in a table of `hashing`.

A record's first extra word, if it has any, is a *link*: the state's place among its parent's children, above the
parent's offset plus one.

Most of the time would go on waiting for memory. So keys are *staged* in batches, and their slots fetched ahead.
"""

import ctypes
from typing import Any

from clew.compiler.runtime.memory import mark, release
from clew.compiler.runtime.packing import TOO_LARGE, can_unpack, has_key, pack, unpack
from clew.compiler.runtime.primitives import (
    address_of,
    context,
    give_up,
    holds_objects,
    raw_at,
)
from clew.compiler.runtime.table import cold, unchecked
from clew.search.hashing import LONGEST_KEY, enter, fetch_slot, find, key_at, size_at

BATCH, LINK = 48, 0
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
        repeats: In a search by cost, the children that had been met before, other than as the parent's parent.
        lefts: As a float, the sum of the heuristics of the states that have had their turn.
        has_free_move: Under `dominance`, whether any move has cost nothing.
    """

    _fields_ = tuple(
        (name, ctypes.c_int64)
        for names in (
            "status records used room extra slots shift count capacity stage codes fuel most_nodes most_layers",
            "cursor expanded earlier last new known layers sizes reported turn kept one_way returner bound is_real",
            "repeats lefts has_free_move",
        )
        for name in names.split()
    )


@unchecked
def stage(problem: Any, rules: Any, numbers: dict[Any, int], state: Any, start: Any) -> int:
    """Write a state's key at `start`, and return its size. One with an equality of its own is numbered."""
    marked = mark() if rules.is_symmetric else None
    key = problem.canonical(state) if rules.is_symmetric else state
    context().packing_limit = address_of(start) + LONGEST_KEY
    end = pack(key if has_key(key, rules.may_be_unhashable) else numbers.setdefault(key, len(numbers)), start)
    if (size := address_of(end) - address_of(start)) > LONGEST_KEY:
        give_up(TOO_LARGE)
    if marked is not None:
        release(address_of(marked))
    return size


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
def extra_at(table: Any, record: int) -> Any:
    return raw_at("Q", table.records + record + 2 + size_at(table, record))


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
            fetch_slot(table, key_at(table, ahead), size_at(table, ahead))
            ahead = after(table, ahead)
        if (lead := lead + 1) > BATCH:
            enter(table, fetch_slot(table, key_at(table, record), size_at(table, record)), record)
            record = after(table, record)
