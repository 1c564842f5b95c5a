"""The heap: a conservative mark-and-sweep collector, whose free space is used as an arena.

Objects lie side by side from `heap` to `frontier`, each after a header with its size. They are taken from the present
*hole* by raising `top`. When the holes run out, whatever the stack, the frames and the given data reach is marked, and
the gaps between marked objects are the next holes. Any word that looks like a pointer is taken for one.

A search knows when all that it made since a `mark` is dead, and can `release` that at once. The exception is what was
stored in an older object. Objects from `guard` to `top` are newer than every mark, so a store anywhere else raises
`pinned`, below which only the collector frees.
"""

from typing import Any

from clew.compiler.runtime.primitives import (
    below,
    clear,
    context,
    fence,
    give_up,
    is_script,
    machine,
    prefetch,
    raw_at,
    select,
    stack_pointer,
)
from clew.compiler.runtime.table import cold, pure, unchecked

# This much is made between two collections at least. It fits the second-level cache.
LEAST_BUDGET = 1 << 18
MOST_EXTRA_BUDGET = 1 << 27
SMALLEST_HOLE = 128
# The low bit of a header.
HAS_POINTERS = 1
MOST_BYTES = 1 << 46
OUT_OF_MEMORY = "its data takes too much memory in compiled code"


@pure
@unchecked
def allocate(count: int, item_bytes: int, has_pointers: int) -> int:
    """Return the address of room for so many items."""
    thread = context()
    size = (select(below(count, MOST_BYTES // (item_bytes + 1)), count * item_bytes, MOST_BYTES) + 15) & -8
    if thread.end - thread.top < size:
        _refill(size)
    start: int = thread.top
    thread.top = start + size
    raw_at("Q", start)[0] = size + has_pointers
    return start + 8


@unchecked
def remember(holder: int) -> None:
    """Note that the object at `holder` now points to memory that may be newer than itself."""
    thread = context()
    if not below(holder - thread.guard, thread.top - thread.guard):
        thread.pinned = thread.guard = thread.top


@unchecked
def mark() -> Any:
    """Return the number of bytes made so far. It is passed off as a pointer, since no replay need come to the same."""
    thread = context()
    thread.guard = thread.top
    return raw_at("B", thread.top - thread.bias)


@unchecked
def release(marked: int) -> None:
    """Free what was made since the mark whose `address_of` is given. No variable may hold any of that."""
    thread = context()
    fence()
    thread.top = thread.guard = select(marked + thread.bias > thread.pinned, marked + thread.bias, thread.pinned)


@cold
@unchecked
def _refill(size: int) -> None:
    """Open a hole of at least this size."""
    thread = context()
    if thread.top < thread.end:
        raw_at("Q", thread.top)[0] = thread.end - thread.top
    made, has_collected = thread.top - thread.bias, False
    while not _take_gap(select(size > SMALLEST_HOLE, size, SMALLEST_HOLE)):
        more = select(size > LEAST_BUDGET, size, LEAST_BUDGET)
        has_room = more <= thread.limit - thread.frontier
        if has_room and (has_collected or thread.taken < thread.budget):
            thread.top = thread.frontier
            thread.end = thread.cursor = thread.frontier = thread.frontier + more
            break
        if has_collected:
            thread.end = thread.top
            give_up(OUT_OF_MEMORY)
        machine("llvm.eh.unwind.init", None)  # Puts the callers' registers on the stack.
        _collect()
        has_collected = True
    thread.taken += thread.end - thread.top
    thread.pinned = thread.guard = thread.top
    thread.bias = thread.top - made


@unchecked
def _take_gap(size: int) -> bool:
    thread = context()
    marks, last = raw_at("Q", thread.marks), (thread.frontier - thread.heap) >> 9
    while thread.cursor < thread.frontier:
        start, place = thread.cursor, (thread.cursor - thread.heap) >> 3
        index = place >> 6
        bits = marks[index] & -1 << (place & 63)
        while not bits and index < last:
            index += 1
            bits = marks[index]
        end = thread.cursor = thread.frontier
        if bits:
            end = thread.heap + 8 * (64 * index + machine("llvm.cttz.i64", 0, bits, True))
            prefetch(raw_at("B", end + 1024))
            thread.cursor = end + (raw_at("Q", end)[0] & -8)
        if end - start >= size:
            thread.top, thread.end = start, end
            return True
    return False


@cold
@unchecked
def _collect() -> None:
    """`starts` and `marks` have a bit for each word of the heap. `queue` holds what is marked but not yet scanned."""
    thread = context()
    starts, heap, size = raw_at("Q", thread.starts), thread.heap, thread.frontier - thread.heap
    clear(starts, (size >> 9) + 1)
    clear(raw_at("Q", thread.marks), (size >> 9) + 1)
    offset = 0
    while offset < size:
        prefetch(raw_at("B", heap + offset + 1024))
        starts[offset >> 9] |= 1 << (offset >> 3 & 63)
        offset += raw_at("Q", heap + offset)[0] & -8
    thread.budget, thread.taken, thread.cursor = LEAST_BUDGET, 0, heap
    _scan(stack_pointer(), thread.stack)
    _scan(thread.frames, thread.frame)
    _scan(thread.roots, thread.roots_end)
    while thread.queued:
        thread.queued -= 1
        header = raw_at("Q", thread.queue)[thread.queued]
        _scan(header + 8, header + (raw_at("Q", header)[0] & -8))
    if is_script():  # It has the only heap, and keeps most of what it makes for long.
        more = 2 * (thread.budget - LEAST_BUDGET)
        thread.budget += select(more < MOST_EXTRA_BUDGET, more, MOST_EXTRA_BUDGET)


@cold
@unchecked
def _scan(start: int, end: int) -> None:
    thread = context()
    starts, marks, heap = raw_at("Q", thread.starts), raw_at("Q", thread.marks), thread.heap
    thread.budget += (end - start) >> 1
    while start < end:
        # A pointer may lie anywhere from just after a header to just after the object.
        offset = raw_at("Q", start)[0] - 1 - heap
        start += 8
        if below(offset, thread.frontier - heap):
            index = offset >> 9
            bits = starts[index] & (2 << (offset >> 3 & 63)) - 1
            while not bits:
                index -= 1
                bits = starts[index]
            place = 63 - machine("llvm.ctlz.i64", 0, bits, True)
            if not marks[index] >> place & 1:
                marks[index] |= 1 << place
                header = heap + 8 * (64 * index + place)
                thread.budget += raw_at("Q", header)[0]
                if raw_at("Q", header)[0] & HAS_POINTERS:
                    raw_at("Q", thread.queue)[thread.queued] = header
                    thread.queued += 1
