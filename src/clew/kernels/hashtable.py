"""Hashing for kernels. Importing this module imports Numba.

A *row* is `stride` words of a flat, unsigned array, and its first `width` words are its *key*. A *table* is a power
of two of slots, each `EMPTY` or the number of a row, and is never full. The top bits of a key's digest name its
*partition*, so partitions can be searched for repeats one by one, each with a table that stays in the cache.
"""

from typing import Any

from numba import int64, uint64

from clew.kernels.kernel import inline

EMPTY = -1


@inline
def copy_key(source: Any, start: int, target: Any, at: int, width: int) -> None:
    """Copy one key."""
    for word in range(width):
        target[uint64(at + word)] = source[uint64(start + word)]


@inline
def scramble(word: Any) -> Any:
    """Spread every bit over the high ones. No two words give the same."""
    word = (word ^ (word >> uint64(32))) * uint64(0x9E3779B97F4A7C15)
    return (word ^ (word >> uint64(29))) * uint64(0xD6E8FEB86659FD93)


@inline
def digest(keys: Any, at: int, width: int) -> Any:
    """Hash a key. Among keys that agree after their first word, no two have the same digest."""
    rest = uint64(0)
    for word in range(1, width):
        rest = scramble(rest + keys[uint64(at + word)])
    return scramble(rest + keys[uint64(at)])


@inline
def find_slot(table: Any, rows: Any, stride: int, width: int, row: int) -> int:
    """Return the slot of the row that has the same key as `row`, or else the empty one where it belongs."""
    slot = int64(digest(rows, row * stride, width) >> uint64(24))
    while True:
        slot &= len(table) - 1
        other, difference = table[uint64(slot)], uint64(0)
        if other != EMPTY:
            for word in range(width):
                difference |= rows[uint64(other * stride + word)] ^ rows[uint64(row * stride + word)]
        if difference == 0:
            return int(slot)
        slot += 1


@inline
def partition_rows(rows: Any, stride: int, width: int, bits: int, out: Any, offsets: Any) -> None:
    """Copy `rows` to `out` in order of partition, and write where each of the 2 ** `bits` starts, then the end."""
    # Two shifts, since one by the whole word is undefined.
    count, drop = len(rows) // stride, uint64(63 - bits)
    for partition in range(len(offsets)):
        offsets[partition] = 0
    for row in range(count):
        offsets[digest(rows, row * stride, width) >> uint64(1) >> drop] += 1
    for partition in range(1, len(offsets)):
        offsets[partition] += offsets[partition - 1]
    for row in range(count):
        partition = digest(rows, row * stride, width) >> uint64(1) >> drop
        place = offsets[partition] = offsets[partition] - 1
        copy_key(rows, row * stride, out, place * stride, stride)
