"""Kernels that find repeats.

The top `bits` of a key's digest name its *partition*. A partition is small enough for its hash table to stay in the
processor's cache, and needs nothing from any other, so partitions suit threads and disks alike.

A table's slot holds a key with its digest in place of its first word, which loses nothing. There are always at least
two partitions, so a digest from the other half marks an empty slot, and every key can be stored. This saves the
second read that a look-up in `kernels.hashtable` takes, with which sifting is 1.4 times slower.
"""

from typing import Any

from numba import int64, uint64

from clew.kernels.hashtable import copy_key, digest, partition_rows
from clew.kernels.kernel import inline, kernel
from clew.search.graph.packed.words import words_at

# The columns of `sources`: where a run's keys and offsets lie, and the partitions that its offsets cover.
KEYS, OFFSETS, FIRST, LAST = range(4)


@kernel
def scatter(keys: Any, width: int, bits: int, out: Any, offsets: Any) -> None:
    """Copy `keys` to `out` in order of partition, and write where each partition starts, then where the last ends."""
    # Each call is compiled on its own, so the usual case has no loop over words.
    if width == 1:
        partition_rows(keys, 1, 1, bits, out, offsets)
    else:
        partition_rows(keys, width, width, bits, out, offsets)


@kernel
def sift(
    sources: Any, known: int, old: int, width: int, bits: int, first: int, sizes: Any, table: Any, out: Any, ends: Any
) -> bool:
    """Write to `out`, once each, the keys that occur in `sources` but not in the first `known` of them.

    This covers one partition from `first` on for each of `sizes`, which are the bits of their tables, or 0 to skip
    one. `ends` gets the offsets of the result. `out` needs room for one key more than it gets.

    The sources from `old` on are only looked up. If one of their keys is found, it alone is written, and the result
    is false.
    """
    ends[0], sifted, looked_up = 0, sources[:old], sources[old:]
    for index in range(len(sizes)):
        partition, size, found, clash = first + index, sizes[index], ends[index], False
        if size and width == 1:
            found = _sift_partition(sifted, known, 1, bits, partition, size, table, out, found)
            clash = _find_any(looked_up, 1, bits, partition, size, table, out)
        elif size:
            found = _sift_partition(sifted, known, width, bits, partition, size, table, out, found)
            clash = _find_any(looked_up, width, bits, partition, size, table, out)
        if clash:
            return False
        ends[index + 1] = found
    return True


@inline
def _find_any(sources: Any, width: int, bits: int, partition: int, size: int, table: Any, out: Any) -> bool:
    empty = _empty_mark(uint64(partition >> (bits - 1)))
    for source in range(len(sources)):
        if not sources[source, FIRST] <= partition < sources[source, LAST]:
            continue
        keys, offsets = words_at(sources[source, KEYS]), words_at(sources[source, OFFSETS])
        line = partition - sources[source, FIRST]
        for index in range(int64(offsets[line]), int64(offsets[line + 1])):
            hashed = digest(keys, index * width, width)
            if table[_probe(table, uint64(0), bits, size, empty, hashed, keys, index * width, width)] != empty:
                copy_key(keys, index * width, out, 0, width)
                return True
    return False


@inline
def _sift_partition(
    sources: Any, known: int, width: int, bits: int, partition: int, size: int, table: Any, out: Any, found: int
) -> int:
    empty = _empty_mark(uint64(partition >> (bits - 1)))
    for word in range(width << size):
        table[word] = empty
    for source in range(len(sources)):
        if not sources[source, FIRST] <= partition < sources[source, LAST]:
            continue
        keys, offsets = words_at(sources[source, KEYS]), words_at(sources[source, OFFSETS])
        line, counts = partition - sources[source, FIRST], source >= known
        for index in range(int64(offsets[line]), int64(offsets[line + 1])):
            hashed = digest(keys, index * width, width)
            slot = _probe(table, uint64(0), bits, size, empty, hashed, keys, index * width, width)
            # Whether a key is new cannot be predicted, so it is always written, and kept only if it was.
            copy_key(keys, index * width, out, found * width, width)
            found += counts & (table[slot] == empty)
            _occupy(table, slot, hashed, keys, index * width, width)
    return found


@kernel
def admit(table: Any, size: int, keys: Any, width: int, out: Any) -> int:
    """Put `keys` in a lasting table of two halves of `size` bits. Write the new ones to `out`, and count them."""
    found = 0
    for index in range(len(keys) // width):
        slot, hashed, is_new = _locate(table, size, keys, index * width, width)
        copy_key(keys, index * width, out, found * width, width)
        found += is_new
        _occupy(table, slot, hashed, keys, index * width, width)
    return found


@inline
def holds(table: Any, size: int, keys: Any, at: int, width: int) -> bool:
    """Say whether a lasting table holds the key at `at`."""
    return not _locate(table, size, keys, at, width)[2]


@inline
def _locate(table: Any, size: int, keys: Any, at: int, width: int) -> tuple[Any, Any, bool]:
    hashed = digest(keys, at, width)
    half = hashed >> uint64(63)
    slot = _probe(table, half << uint64(size), 1, size, _empty_mark(half), hashed, keys, at, width)
    return slot, hashed, table[slot] == _empty_mark(half)


@inline
def _empty_mark(half: Any) -> Any:
    return half - uint64(1)


@inline
def _probe(table: Any, base: Any, bits: int, size: int, empty: Any, hashed: Any, keys: Any, at: int, width: int) -> Any:
    """Return the index of the slot that holds this key, or of the empty one where it belongs."""
    place = (hashed << uint64(bits)) >> uint64(64 - size)
    while True:
        slot = (base + place) * uint64(width)
        difference = table[slot] ^ hashed
        for word in range(1, width):
            difference |= table[slot + uint64(word)] ^ keys[uint64(at + word)]
        # One test for both, since either alone is as unpredictable as whether the key is new.
        if min(difference, table[slot] ^ empty) == 0:
            return slot
        place = (place + uint64(1)) & uint64((1 << size) - 1)


@inline
def _occupy(table: Any, slot: Any, hashed: Any, keys: Any, at: int, width: int) -> None:
    table[slot] = hashed
    copy_key(keys, at + 1, table, int64(slot) + 1, width - 1)
