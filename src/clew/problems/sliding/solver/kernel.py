"""Breadth-first search of positions that fit a machine word: bit p is set if place p holds a piece.

Positions are numbered as they are found, so a layer is a range of numbers. Each hash chain runs from newer positions
to older ones, and ends at the root. A look-up goes no further than the previous layer, so nothing is ever deleted,
and the chains stay in the cache. With `kernels.hashtable`, a search of 300,000 positions is 1.4 times slower.

How many pieces can move, and how far, is beyond any branch predictor. So a block of positions passes through queues
in place of nested loops: a task does one thing, and joins the queue again if it has more to do. Every entry is
written whether it is wanted or not, and the end of its queue moves on only if it is.
"""

from array import array
from typing import NamedTuple

from clew.kernels.bitsets import members, trailing_zeros
from clew.kernels.plain import Integers, unsigned
from clew.problems.sliding.places import NOWHERE, Places
from clew.search.tiered import Tiered

WORD_BITS = 63
# How many positions are expanded together.
BLOCK = 128
# Sets of cells are looked up in chunks of this many.
CHUNK = 7
# What a row of `Rules.barred` holds: after one entry for each heading, this one.
OVERLAPPED, ROW = 4, 5

# The cursor: the next position to expand, how many there are, the first of the previous, the current and the next
# layer, and the current layer's depth.
NEXT, COUNT, PREVIOUS, CURRENT, FOLLOWING, DEPTH = range(6)
PAUSED, SOLVED, EXHAUSTED, TOO_DEEP = range(4)


class Rules(NamedTuple):
    """`Places` as bit masks.

    Attributes:
        near: For each place, those one step away.
        images: For each place, the bit of its mirror image.
        barred: For each chunk and each set of its cells, a row. It holds the places from which those cells bar a step
            in each heading, and the places that they overlap.
    """

    covers: Integers
    steps: Integers
    near: Integers
    images: Integers
    barred: Integers


class Store(NamedTuple):
    """What is kept of each position, and the newest position of each hash chain.

    `moves` holds 64 times the place left, plus the place taken.
    """

    positions: Integers
    images: Integers
    taken: Integers
    parents: Integers
    moves: Integers
    links: Integers
    heads: Integers


class Queue(NamedTuple):
    """Tasks: in the position `parents`, the piece at `starts` is yet to reach `pending`, and from there `free`."""

    parents: Integers
    starts: Integers
    pending: Integers
    free: Integers


class Settings(NamedTuple):
    """What a search is after, and when it must pause. A `goal` of -1 is never met."""

    goal: int
    turns: bool
    runs: bool
    most_depth: int
    most_count: int


def rules_of(places: Places, mirror: tuple[int, ...]) -> Rules:
    chunks = -(-places.height * places.width // CHUNK)
    by_cell = [[0] * ROW for _ in range(chunks * CHUNK)]
    always = [0] * ROW
    for place, (cover, steps) in enumerate(zip(places.covers, places.steps, strict=True)):
        for cell in members(cover):
            by_cell[cell][OVERLAPPED] |= 1 << place
        for heading, near in enumerate(steps):
            if near == NOWHERE:
                always[heading] |= 1 << place
            else:
                for cell in members(places.covers[near] & ~cover):
                    by_cell[cell][heading] |= 1 << place
    barred: list[int] = []
    for first in range(0, len(by_cell), CHUNK):
        rows = always
        for cell_row in by_cell[first : first + CHUNK]:
            rows = rows + list(map(int.__or__, rows, cell_row * (len(rows) // ROW)))
        barred += rows
    return Rules(
        covers=array("q", places.covers),
        steps=array("q", (near for steps in places.steps for near in steps)),
        near=array("q", (sum(1 << near for near in steps if near != NOWHERE) for steps in places.steps)),
        images=array("q", (1 << image for image in mirror or range(len(places.covers)))),
        barred=array("q", barred),
    )


def _expand(rules: Rules, store: Store, queue: Queue, cursor: Integers, settings: Settings, budget: int) -> int:
    """Expand blocks of positions in order. If one is a solution, it is the last in the store."""
    while budget > 0 and cursor[COUNT] <= settings.most_count:
        first = cursor[NEXT]
        if first == cursor[FOLLOWING]:
            if first == cursor[COUNT]:
                return EXHAUSTED
            cursor[PREVIOUS], cursor[CURRENT], cursor[FOLLOWING] = cursor[CURRENT], first, cursor[COUNT]
            cursor[DEPTH] += 1
            if cursor[DEPTH] == settings.most_depth:
                return TOO_DEEP
        cursor[NEXT] = min(first + BLOCK, cursor[FOLLOWING])
        budget -= cursor[NEXT] - first
        tasks = _queue_movers(rules, store, queue, settings, first, cursor[NEXT])
        if _add_children(rules, store, queue, cursor, settings.goal, tasks):
            return SOLVED
    return PAUSED


def _queue_movers(rules: Rules, store: Store, queue: Queue, settings: Settings, first: int, stop: int) -> int:
    """Queue each piece that can move in the positions from `first` to `stop`, and return how many there are."""
    # Until its turn comes, a task's `pending` holds all the movers of its position that have no task of their own.
    task = tail = 0
    for parent in range(first, stop):
        movers = store.positions[unsigned(parent)] & _movable(rules, store.taken[unsigned(parent)])
        if settings.turns and parent > 0:  # Wherever the last piece can go now, it could have gone in the last move.
            movers &= ~(1 << (store.moves[parent] & 63))
        queue.parents[unsigned(tail)], queue.pending[unsigned(tail)] = parent, movers
        tail += movers != 0
    while task < tail:
        slot = unsigned(task)
        parent, start = queue.parents[slot], trailing_zeros(queue.pending[slot])
        movers = queue.pending[slot] ^ 1 << start
        queue.parents[unsigned(tail)], queue.pending[unsigned(tail)] = parent, movers
        task, tail = task + 1, tail + (movers != 0)
        free = _free(rules, store.taken[unsigned(parent)] ^ rules.covers[start]) & ~(1 << start)
        ends = _straight(rules, start, free) if settings.runs and not settings.turns else rules.near[start] & free
        queue.starts[slot], queue.pending[slot], queue.free[slot] = start, ends, free & ~ends if settings.turns else 0
    return tail


def _add_children(rules: Rules, store: Store, queue: Queue, cursor: Integers, goal: int, tail: int) -> bool:
    """Store the new positions that the tasks lead to. Stop at a solution, and say whether there was one."""
    task, count, oldest, solved = 0, cursor[COUNT], cursor[PREVIOUS], False
    while task < tail and not solved:
        slot, last = unsigned(task), unsigned(tail)
        parent, start, end = queue.parents[slot], queue.starts[slot] & 63, trailing_zeros(queue.pending[slot])
        beyond = rules.near[end] & queue.free[slot]
        pending = queue.pending[slot] ^ 1 << end | beyond
        queue.parents[last], queue.starts[last] = parent, start
        queue.pending[last], queue.free[last] = pending, queue.free[slot] ^ beyond
        task, tail = task + 1, tail + (pending != 0)
        position = store.positions[unsigned(parent)] ^ 1 << start ^ 1 << end
        count += _add(rules, store, count, oldest, position, parent, start, end)
        solved = position & goal == goal
    cursor[COUNT] = count
    return solved


def _add(rules: Rules, store: Store, count: int, oldest: int, position: int, parent: int, start: int, end: int) -> bool:
    """Write a child after the last position, and say whether it is new, even in the mirror."""
    image = store.images[unsigned(parent)] ^ rules.images[start] ^ rules.images[end]
    taken = store.taken[unsigned(parent)] ^ rules.covers[start] ^ rules.covers[end]
    bucket, slot = _bucket(position, image, len(store.heads)), unsigned(count)
    newest = store.heads[bucket]
    is_new = not _is_stored(store, newest, oldest, position, image)
    store.positions[slot], store.images[slot], store.taken[slot] = position, image, taken
    store.parents[slot], store.moves[slot], store.links[slot] = parent, start << 6 | end, newest
    store.heads[bucket] = newest + is_new * (count - newest)
    return is_new


def _is_stored(store: Store, other: int, oldest: int, position: int, image: int) -> bool:
    """Search the chain from `other`. Most often its first entry settles the matter."""
    while True:
        stored = store.positions[unsigned(other)]
        is_same = (stored == position) | (stored == image)
        if is_same | (other <= oldest):
            return is_same
        other = store.links[unsigned(other)]


def _movable(rules: Rules, taken: int) -> int:
    """Return the places from which a piece could take a step."""
    up = down = left = right = first = 0
    while taken:
        row = first + ROW * (taken & (1 << CHUNK) - 1)
        up |= rules.barred[unsigned(row)]
        down |= rules.barred[unsigned(row + 1)]
        left |= rules.barred[unsigned(row + 2)]
        right |= rules.barred[unsigned(row + 3)]
        taken, first = taken >> CHUNK, first + (ROW << CHUNK)
    return ~(up & down & left & right)


def _free(rules: Rules, taken: int) -> int:
    """Return the places that have none of these cells."""
    overlapped = first = 0
    while taken:
        overlapped |= rules.barred[unsigned(first + ROW * (taken & (1 << CHUNK) - 1) + OVERLAPPED)]
        taken, first = taken >> CHUNK, first + (ROW << CHUNK)
    return ~overlapped


def _straight(rules: Rules, start: int, free: int) -> int:
    reached = 0
    for heading in range(4):
        place = rules.steps[4 * start + heading]
        while place != NOWHERE and free >> place & 1:
            reached |= 1 << place
            place = rules.steps[4 * place + heading]
    return reached


def _bucket(position: int, image: int, buckets: int) -> int:
    """Hash a position and its mirror image alike. Only bits below 64 are used, so wrapping changes nothing."""
    least = min(position, image)
    return unsigned(((least ^ least >> 31) * 0x2545F4914F6CDD1D >> 32) & (buckets - 1))


def _relink(store: Store, first: int, count: int, budget: int) -> int:
    """Chain the positions from `first` on into cleared `heads`, and return the next to chain."""
    stop = min(count, first + budget)
    for index in range(first, stop):
        bucket = _bucket(store.positions[index], store.images[index], len(store.heads))
        store.links[index], store.heads[bucket] = store.heads[bucket], index
    return stop


expand = Tiered(_expand, 100_000)
relink = Tiered(_relink, 1_000_000)
