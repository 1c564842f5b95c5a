"""The table of finished subtrees, in the Python that compiles.

The sums of what has been merged grow without limit. They are held in *limbs*, with the three sums side by side in each.
A record ends with a head, which has its size and the logarithm of its work; with a score, a link to the last record of
its key and that score; and then the limbs of what lies below, as `packing` writes numbers.

A lookup costs as much as several nodes. So each depth runs up a *debt* by its lookups and pays it off by its hits, and
may look only while that is below a `clock`, which counts nodes.
"""

import ctypes
from numbers import Real
from typing import Any

from clew.compiler.runtime.packing import are_same, can_change, has_key, number_at, pack, put_number
from clew.compiler.runtime.primitives import (
    address_of,
    cast,
    clear,
    context,
    copy,
    give_up,
    indexes,
    machine,
    raw,
    raw_at,
    refuse,
    select,
)
from clew.compiler.runtime.table import cold, unchecked
from clew.compiler.runtime.utf8 import put, word_at
from clew.search.hashing import LONGEST_KEY, NOWHERE, Key, add, enter, fetch_slot, find, key_at, size_at

LIMB_BITS, SUMS, MOST_LIMBS = 62, 3, 1 << 14
NOTHING_OPEN, FIRST_SHIFT = -2, 64 - 8
# In nodes: what a lookup costs, and for each level of the tree, how rarely one that never pays may be made.
LOOKUP_COST, CHARGE = 8, 400
FIRST_CLOCK, LAST_CLOCK, MOST_SAVED = 1 << 22, 1 << 60, 1 << 30
# The words of an open node. Its score, its limbs and its key follow.
_BELOW, _WATCHED, _SIZE, _CODE, _LIMBS, _VISITED, _SCORE = 0, 1, 2, 3, 4, 5, 8
_HEAD_BYTES = 4
UNFIT = "a score of `dominance` must hold floats other than NaN, or integers below 2**53"


class Memo(ctypes.Structure):
    """A table of `hashing`, and more.

    Attributes:
        room, count, least_shift: The bytes that records may take, the keys, and the `shift` of the most slots.
        sums, limbs: The address of the merged nodes, pruned nodes and solutions, and how many limbs they have.
        open, top, end, watched: The latest open node, the room after it, and that node's depth.
        debts, clock, reach: The address of the debts, the time on the clock when the fuel is spent, the greatest depth.
        spent: The nodes visited when the fuel is spent.
    """

    _fields_ = tuple(
        (name, ctypes.c_int64)
        for names in (
            "records used slots shift extra room count least_shift",
            "sums limbs open top end watched debts clock reach spent",
        )
        for name in names.split()
    )


@unchecked
def is_due(memo: Any, place: Any) -> bool:
    return bool(raw_at("q", memo.debts)[place.depth] < memo.clock - place.fuel)


@unchecked
def knows(memo: Any, place: Any, rules: Any, scoring: Any, problem: Any, state: Any) -> bool:
    """Say whether all below a node can be passed over. If not, watch it."""
    node, (key, score) = raw_at("q", memo.top), scoring(problem, state)
    if memo.top + 8 * SUMS * MOST_LIMBS > memo.end or (rules.has_score and not _put_score(rules, node + _SCORE, score)):
        return False
    limbs = _limbs_of(rules, node)
    start = raw_at("B", address_of(limbs + SUMS * memo.limbs))
    size = _put_key(memo, rules, key, start)
    memo.reach = max(memo.reach, place.depth)
    charge, debts = CHARGE * (memo.reach + LOOKUP_COST), raw_at("q", memo.debts)
    debts[place.depth] += charge * (1 + (size >> 6))
    if size > LONGEST_KEY:
        return False
    record = find(memo, staged := fetch_slot(memo, start, size))[1]
    while rules.has_score and record != NOWHERE and not _is_covered(node + _SCORE, _link_of(memo, record) + 1):
        record = _link_of(memo, record)[0]
    if record != NOWHERE:
        saved = _merge(memo, rules, record)
        debts[place.depth] = max(debts[place.depth] - saved * charge // LOOKUP_COST, -LAST_CLOCK)
        memo.clock = min(memo.clock + LOOKUP_COST * saved, max(memo.clock, LAST_CLOCK))
        return True
    node[_BELOW], node[_WATCHED], node[_SIZE], node[_CODE] = memo.open, memo.watched, size, staged.code
    node[_LIMBS], node[_VISITED] = memo.limbs, memo.spent - place.fuel
    node[_VISITED + 1], node[_VISITED + 2] = place.pruned, place.count
    for word in range(SUMS * memo.limbs):
        limbs[word] = raw_at("q", memo.sums)[word]
    memo.open, memo.watched, memo.top = memo.top, place.depth, address_of(start) + size + 7 & -8
    return False


@unchecked
def finish(memo: Any, place: Any, rules: Any, scoring: Any, problem: Any, state: Any) -> None:
    """Enter the watched node, unless the search below it has left a mark."""
    node = raw_at("q", memo.open)
    limbs = _limbs_of(rules, node)
    key = Key(raw_at("B", address_of(limbs + SUMS * node[_LIMBS])), node[_SIZE], node[_CODE])
    is_intact = True
    if can_change(state) and not rules.is_claimed:
        size = _put_key(memo, rules, scoring(problem, state)[0], again := raw_at("B", memo.top))
        is_intact = size == key.size and are_same(key.start, again, size)
    memo.top, memo.open, memo.watched = memo.open, node[_BELOW], node[_WATCHED]
    if not is_intact:
        return
    if memo.used > memo.room or memo.count >> 63 - memo.shift:
        _make_room(memo, rules)
    slot, rival = find(memo, key)
    record = rival
    while rules.has_score and record != NOWHERE:
        if _is_covered(_link_of(memo, record) + 1, node + _SCORE):
            copy(node, _SCORE, _link_of(memo, record), 1, 1 + node[_SCORE])
            return
        record = _link_of(memo, record)[0]
    head, visited = raw_at("B", address_of(add(memo, key, slot))), memo.spent - place.fuel - node[_VISITED]
    at, memo.count = head + _HEAD_BYTES, memo.count + (rival == NOWHERE)
    if rules.has_score:
        put(at, 0, rival)
        copy(node, _SCORE, raw_at("q", address_of(at)), 1, 1 + node[_SCORE])
        at += 8 * (2 + node[_SCORE])
    at = put_number(memo.limbs, at)
    for which in indexes(SUMS if rules.counts else 1):
        carry = (visited, place.pruned - node[_VISITED + 1], place.count - node[_VISITED + 2])[which]
        for limb in range(memo.limbs):
            carry += raw_at("q", memo.sums)[SUMS * limb + which]
            carry -= limbs[SUMS * limb + which] if limb < node[_LIMBS] else 0
            at, carry = put_number(carry & (1 << LIMB_BITS) - 1, at), carry >> LIMB_BITS
    size, work = address_of(at) - address_of(head), 64 - machine("llvm.ctlz.i64", 0, visited, False)
    put(head, 0, word_at(head, 0) & -1 << 8 * _HEAD_BYTES | size << 8 | work)
    memo.used += size


@unchecked
def _merge(memo: Any, rules: Any, record: int) -> int:
    """Add a record's sums to those merged, and return its nodes, or `MOST_SAVED`."""
    at, sums, saved = _head_of(memo, record) + _HEAD_BYTES, raw_at("q", memo.sums), 0
    limbs, at = number_at(at + 8 * (2 + _link_of(memo, record)[1]) if rules.has_score else at)
    for which in indexes(SUMS if rules.counts else 1):
        carry = 0
        for limb in range(memo.limbs):
            if limb < limbs:
                value, at = number_at(at)
                carry += value
                saved |= 0 if which else select(limb, MOST_SAVED * (value != 0), min(value, MOST_SAVED))
            carry += sums[SUMS * limb + which]
            sums[SUMS * limb + which], carry = carry & (1 << LIMB_BITS) - 1, carry >> LIMB_BITS
    # Doubling the nodes, and adding all that a walk can visit, must need no further limb.
    if sums[SUMS * (memo.limbs - 1)] >> LIMB_BITS - 3:
        if memo.limbs == MOST_LIMBS:
            give_up("the tree has more nodes than compiled code can count")
        memo.limbs += 1
    return saved


@unchecked
def _put_key(memo: Any, rules: Any, key: Any, start: Any) -> int:
    context().packing_limit = memo.end
    if rules.is_claimed and not has_key(key):
        refuse("{} does not compile as the key of `dominance`; use numbers, strings and tuples", key)
    end = pack(key, start) if rules.is_claimed else pack(key, start, {} if can_change(key) else ())
    return address_of(end) - address_of(start)


@unchecked
def _put_score(rules: Any, words: Any, score: Any) -> bool:
    """Write the number of items, and then each as an integer in the order of its float. Say whether that was exact."""
    items = score if rules.is_claimed and isinstance(score, tuple) else (score,)
    words[0] = len(items)
    for place in indexes(len(items)):
        item: Any = items[place]
        is_number: bool = isinstance(item, Real)
        if not is_number or not (item == item if isinstance(item, float) else abs(item) < 2**53):
            return give_up(UNFIT) if rules.is_claimed else False
        bits = cast("bitcast", float(item) + 0.0, 0)
        words[1 + place] = select(bits < 0, bits ^ (1 << 63) - 1, bits)
    return True


@unchecked
def _limbs_of(rules: Any, node: Any) -> Any:
    return node + (_SCORE + (1 + node[_SCORE] if rules.has_score else 0))


@unchecked
def _is_covered(score: Any, other: Any) -> bool:
    for place in range(1, score[0] + 1):
        if score[place] > other[place]:
            return False
    return bool(score[0] == other[0])


@cold
@unchecked
def _make_room(memo: Any, rules: Any) -> None:
    """Double the slots, or else forget the half of the records that took least work. Then fill the slots again."""
    cut = -1
    if memo.used > memo.room or memo.shift == memo.least_shift:
        sizes, record, kept = raw("q", 65), 0, memo.used
        clear(sizes, 65)
        while record < memo.used:
            sizes[word_at(_head_of(memo, record), 0) & 255] += (end := _after(memo, record)) - record
            record = end
        while kept > memo.used >> 1:
            cut += 1
            kept -= sizes[cut]
    else:
        memo.shift -= 1
    clear(raw_at("q", memo.slots), 1 << 64 - memo.shift)
    record, used, memo.used, memo.count = 0, memo.used, 0, 0
    while record < used:
        end = _after(memo, record)
        if word_at(_head_of(memo, record), 0) & 255 > cut:
            if record != memo.used:
                copy(raw_at("B", memo.records), record, raw_at("B", memo.records), memo.used, end - record)
            rival = enter(memo, fetch_slot(memo, key_at(memo, memo.used), size_at(memo, memo.used)), memo.used)
            if rules.has_score:
                _link_of(memo, memo.used)[0] = rival
            memo.used, memo.count = memo.used + end - record, memo.count + (rival == NOWHERE)
        record = end


@unchecked
def _head_of(memo: Any, record: int) -> Any:
    return key_at(memo, record) + size_at(memo, record)


@unchecked
def _link_of(memo: Any, record: int) -> Any:
    return raw_at("q", address_of(_head_of(memo, record) + _HEAD_BYTES))


@unchecked
def _after(memo: Any, record: int) -> int:
    head = _head_of(memo, record)
    return address_of(head) - memo.records + (word_at(head, 0) >> 8 & (1 << 24) - 1)  # type: ignore[no-any-return]
