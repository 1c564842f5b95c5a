"""A contour in the Python that compiles. Costs are floats, and are compared by their bits.

The path is a stack of *records*, chained by hash. A node's key is staged just above it.

All threads share the table, with no lock. It is an array of cells, and an *entry* takes as many as it needs: its cost,
a check of four bytes, its stamp in two, and its key. An entry that is half written or overlapped fails its check.
A key has two places. The first keeps the cheaper of two entries, which has more below it, and the second the later.

A node is looked up only once it has a child in the contour. Many have none, and for the rest the wait is over.
"""

import ctypes
from collections.abc import Iterator
from typing import Any

from clew.compiler.runtime.memory import OUT_OF_MEMORY
from clew.compiler.runtime.packing import admitted, are_same, can_unpack, has_key, hash_of, pack
from clew.compiler.runtime.primitives import (
    address_of,
    context,
    give_up,
    instruction,
    machine,
    prefetch,
    raw_at,
    refuse,
    view,
)
from clew.compiler.runtime.protocols import stir
from clew.compiler.runtime.table import Struct, unchecked
from clew.compiler.runtime.utf8 import put, word_at
from clew.search.graph.compiled.cheapest import INFINITY, bits_of, left_of, own_cost, step_of
from clew.search.graph.deepening.census import SKETCH_BITS
from clew.search.level import child_of
from clew.search.tree.walker import Place, walk

CHAIN_BITS, CELL_BYTES, STAMPS = 11, 32, (1 << 16) - 1
# The words of a record. Its key follows.
_NEXT, _CODE, _SIZE, _SPENT, _PHASE, _KEY = range(6)
# A node on the way of a replay has had only a part of its subtree searched by this walk.
_REPLAYED, _UNASKED, _KNOWN, _NEW = range(4)
_ENTRY_KEY, _CHECKED = 14, (1 << 48) - 1


class Trail(ctypes.Structure):
    """What one walk knows.

    Attributes:
        most, further, near, stamp, least: The `Threshold`, and the least total beyond `most`.
        cells, count: The address of the table, and the cells at which an entry may start.
        chains, top, sketch: Addresses: of the first record for each hash, of the stage, and of what `census` reads.
        is_staged: Whether the stage holds a node that has just been visited.
    """

    _fields_ = tuple(
        (name, ctypes.c_int64)
        for names in ("most further near stamp least cells count", "chains top sketch is_staged is_real")
        for name in names.split()
    )


class Node(Struct):
    """`spent` is infinite for a child that is not worth a look. `above` is the address of its parent's record."""

    state: Any
    parent: Any
    spent: float
    above: int


@unchecked
class Contour(Struct):
    """The problem that the tree's walker sees. `like` is a box with the root."""

    problem: Any
    rules: Any
    like: Any
    trail: Any

    expand_solutions = False

    def children(self, node: Node) -> Iterator[tuple[None, Node]]:
        problem, trail, state = self.problem, self.trail, admitted(self.like, node.state)
        record = raw_at("q", trail.top) if trail.is_staged else self._stage(state)
        record[_SPENT], record[_PHASE] = bits_of(node.spent), _UNASKED if trail.is_staged else _REPLAYED
        _push(trail, record)
        for step in problem.children(state):
            child, spent = admitted(self.like, child_of(step)), INFINITY
            # Most repeats undo the last move, and are seen without a key.
            if not (can_unpack(child) and child == node.parent) and problem.promising(child):
                spent = node.spent + step_of(trail, problem, self.rules, state, child, own_cost(self.rules, step))
            yield None, Node(child, state, spent, address_of(record))
            if record[_PHASE] == _KNOWN:
                break
        _chain(trail, record)[0], trail.top = record[_NEXT], address_of(record)
        if record[_PHASE] == _NEW:
            _enter(trail, record)

    def promising(self, node: Node) -> bool:
        if node.spent == INFINITY:
            return False
        trail, left = self.trail, left_of(self.trail, self.problem, node.state)
        if (total := bits_of(node.spent + left)) > trail.most:
            trail.least = min(trail.least, total)
            if total > trail.further or bits_of(left) > trail.near:
                return False
        record, above = self._stage(admitted(self.like, node.state)), raw_at("q", node.above)
        prefetch(_places(trail, record)[0])
        if node.above and above[_PHASE] == _UNASKED:
            above[_PHASE] = _KNOWN if _is_known(trail, above) else _NEW
        if (node.above and above[_PHASE] == _KNOWN) or _is_on_path(trail, record):
            return False
        _note(trail, record[_CODE])
        trail.is_staged = True
        return True

    def is_solution(self, node: Node) -> Any:
        return self.problem.is_solution(node.state)

    def _stage(self, state: Any) -> Any:
        key = self.problem.canonical(state) if self.rules.is_symmetric else state
        if not has_key(key, self.rules.may_be_unhashable):
            refuse("iterative deepening does not compile for states with an equality of their own, such as {}", key)
        record = raw_at("q", self.trail.top)
        record[_SIZE] = size = address_of(pack(key, _key_of(record))) - address_of(record + _KEY)
        record[_CODE] = hash_of(_key_of(record), size)
        return record


@unchecked
def search(problem: Any, rules: Any, walking: Any, like: Any, address: int, entry: int) -> int:
    """As `walk`, whose `memo` is the `Trail` here."""
    contour = Contour(problem, rules, like, view(Trail, view(Place, address).memo))
    return walk(contour, walking, None, Node(like.value, like.value, 0.0, 0), None, address, entry)


@unchecked
def _key_of(record: Any) -> Any:
    return raw_at("B", address_of(record + _KEY))


@unchecked
def _chain(trail: Any, record: Any) -> Any:
    return raw_at("q", trail.chains) + instruction("lshr", record[_CODE], 64 - CHAIN_BITS)


@unchecked
def _push(trail: Any, record: Any) -> None:
    chain = _chain(trail, record)
    record[_NEXT], chain[0] = chain[0], address_of(record)
    trail.top, trail.is_staged = address_of(record + _KEY) + (record[_SIZE] + 7 & -8), False
    if trail.top > context().packing_limit:
        give_up(OUT_OF_MEMORY)


@unchecked
def _is_on_path(trail: Any, record: Any) -> bool:
    address = _chain(trail, record)[0]
    while address:
        other = raw_at("q", address)
        if other[_CODE] == record[_CODE] and are_same(_key_of(other), _key_of(record), record[_SIZE]):
            return True
        address = other[_NEXT]
    return False


@unchecked
def _places(trail: Any, record: Any) -> tuple[Any, Any]:
    """Entries of about one size never overlap. Room is left after the last cell."""
    cells = 1 << 64 - machine("llvm.ctlz.i64", 0, (_ENTRY_KEY + record[_SIZE] - 1) // CELL_BYTES, False)
    cell = instruction("lshr", instruction("lshr", record[_CODE], 32) * trail.count, 32) & -2 * cells
    first = raw_at("B", trail.cells + CELL_BYTES * cell)
    return first, first + CELL_BYTES * cells


@unchecked
def _label(record: Any, spent: int, stamp: int) -> int:
    return instruction("lshr", stir(stir(record[_CODE], spent), stamp), 32) | stamp << 32  # type: ignore[no-any-return]


@unchecked
def _is_known(trail: Any, record: Any) -> bool:
    spent = record[_SPENT]
    for entry in _places(trail, record):
        least, label = word_at(entry, 0), word_at(entry, 8) & _CHECKED
        is_whole = label == _label(record, least, label >> 32)
        is_as_good = is_whole and (least < spent or (least == spent and label >> 32 == trail.stamp))
        if is_as_good and are_same(entry + _ENTRY_KEY, _key_of(record), record[_SIZE]):
            return True
    return False


@unchecked
def _enter(trail: Any, record: Any) -> None:
    (first, second), key, size = _places(trail, record), _key_of(record), record[_SIZE]
    if address_of(second) + _ENTRY_KEY + size > trail.cells + CELL_BYTES * trail.count:
        return
    spent = record[_SPENT]
    entry = first if spent <= word_at(first, 0) or not word_at(first, 8) else second
    put(entry, 0, spent)
    put(entry, 8, _label(record, spent, trail.stamp) | word_at(key, 0) << 48)
    for done in range(2, size, 8):
        put(entry, _ENTRY_KEY + done, word_at(key, done))


@unchecked
def _note(trail: Any, code: int) -> None:
    sketch, place = raw_at("B", trail.sketch), instruction("lshr", code, 64 - SKETCH_BITS)
    if (rank := 1 + machine("llvm.ctlz.i64", 0, code << SKETCH_BITS, False)) > sketch[place]:
        sketch[place] = rank
