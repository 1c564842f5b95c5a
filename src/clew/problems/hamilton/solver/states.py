"""The kernels of the frontier sweep. Importing this module imports Numba.

A *state* says, for each slot of the frontier, what the edges chosen so far have made of its vertex. It is five bits
a slot in two words: `DONE` if the vertex has both its edges or the slot is empty, and otherwise one more than the
slot at the other end of its path, which for a vertex with no edge yet is its own. A *row* is a state and what is
known of the ways to reach it: their number, in limbs of 62 bits, least first, or else a trace of one of them.
"""

from clew.kernels.bits import popcount, trailing_zeros
from clew.kernels.hashtable import EMPTY, copy_key, find_slot, partition_rows
from clew.kernels.kernel import inline, kernel
from clew.problems.hamilton.solver.forcing import Array

DONE = 0
SLOT_BITS, SLOTS_PER_WORD, LIMB_BITS = 5, 12, 62
STATE_WORDS = 2
# A stage reaches the kernel as these numbers, and then a slot, a least and a most degree for each later neighbour.
OWN, ENTERING_LOW, ENTERING_HIGH, REQUIRED, MAY_CLOSE, LATER = range(6)


@kernel
def expand(rows: Array, stage: Array, first_row: int, out: Array) -> int:
    """Write the rows that follow from each way of giving the swept vertex its two edges, and count them.

    If `first_row` is not negative, each gets a trace: the number of its parent row, and the two slots it joined.
    """
    own, written = stage[OWN], 0
    for index in range(len(rows)):
        low, high = rows[index, 0] | stage[ENTERING_LOW], rows[index, 1] | stage[ENTERING_HIGH]
        may, must = _choices(low, high, stage)
        wanted, before = 2 - _degree(low, high, own), written
        trace = (first_row + index) << 2 * SLOT_BITS
        if must & ~may or popcount(must) > wanted:
            continue
        if wanted == 0:
            out[written, 0], out[written, 1], out[written, 2] = low, high, trace | own << SLOT_BITS | own
            written += 1
        # The first edge of two is the lowest that is a must, if there is one.
        firsts = 0 if wanted == 0 else must & -must if must else may
        while firsts:
            first = firsts & -firsts
            firsts ^= first
            slot = stage[LATER + 3 * trailing_zeros(first)]
            if wanted == 1:
                written += _join(low, high, own, slot, stage, trace, out, written)
                continue
            seconds = must ^ first if must & ~first else may ^ first if must else firsts
            while seconds:
                other = stage[LATER + 3 * trailing_zeros(seconds)]
                seconds &= seconds - 1
                written += _join(low, high, other, slot, stage, trace, out, written)
        if first_row < 0:
            for child in range(before, written):
                for word in range(STATE_WORDS, rows.shape[1]):
                    out[child, word] = rows[index, word]
    return written


@kernel
def scatter(words: Array, stride: int, bits: int, out: Array, offsets: Array) -> None:
    """Sort rows by partition, so that equal states meet."""
    partition_rows(words, stride, STATE_WORDS, bits, out, offsets)


@kernel
def merge(rows: Array, words: Array, table: Array, counting: bool) -> int:
    """Move one row of each state to the front, and count those. `words` is the rows, flat and unsigned."""
    kept, stride = 0, rows.shape[1]
    for index in range(len(rows)):
        slot = find_slot(table, words, stride, STATE_WORDS, index)
        if table[slot] == EMPTY:
            copy_key(words, index * stride, words, kept * stride, stride)
            table[slot] = kept
            kept += 1
        elif counting:
            twin, carry = table[slot], 0
            for word in range(STATE_WORDS, stride):
                total = rows[twin, word] + rows[index, word] + carry
                rows[twin, word], carry = total & (1 << LIMB_BITS) - 1, total >> LIMB_BITS
    return kept


@inline
def _choices(low: int, high: int, stage: Array) -> tuple[int, int]:
    """Return two masks over the later neighbours: those that may get an edge, and those that must."""
    may, must = 0, stage[REQUIRED]
    for neighbour in range((len(stage) - LATER) // 3):
        at = LATER + 3 * neighbour
        degree = _degree(low, high, stage[at])
        must |= (degree < stage[at + 1]) << neighbour
        may |= (degree < stage[at + 2]) << neighbour
    return may, must


@inline
def _join(low: int, high: int, u: int, v: int, stage: Array, trace: int, out: Array, at: int) -> int:
    """Join the paths that end at slots `u` and `v` through the swept vertex. Return how many rows that wrote."""
    a, b = _get(low, high, u) - 1, _get(low, high, v) - 1
    low, high = _put(low, high, stage[OWN], DONE)
    low, high = _put(low, high, u, DONE)
    low, high = _put(low, high, v, DONE)
    if a != v:
        low, high = _put(low, high, a, b + 1)
        low, high = _put(low, high, b, a + 1)
    elif low | high or not stage[MAY_CLOSE]:  # A cycle has closed, and some vertex is not on it.
        return 0
    out[at, 0], out[at, 1], out[at, 2] = low, high, trace | u << SLOT_BITS | v
    return 1


@inline
def _degree(low: int, high: int, slot: int) -> int:
    code = _get(low, high, slot)
    return int(code != slot + 1) + int(code == DONE)


@inline
def _get(low: int, high: int, slot: int) -> int:
    word, place = (low, slot) if slot < SLOTS_PER_WORD else (high, slot - SLOTS_PER_WORD)
    return word >> SLOT_BITS * place & (1 << SLOT_BITS) - 1


@inline
def _put(low: int, high: int, slot: int, code: int) -> tuple[int, int]:
    change = _get(low, high, slot) ^ code
    if slot < SLOTS_PER_WORD:
        return low ^ change << SLOT_BITS * slot, high
    return low, high ^ change << SLOT_BITS * (slot - SLOTS_PER_WORD)
