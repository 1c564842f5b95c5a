"""One iteration of IDA*, as a walk that can pause. `patterns` has the vocabulary.

A table's *key* is the index of the position's entry. When a tile moves, one key changes in each view.
"""

from array import array
from typing import NamedTuple

from clew.kernels.plain import Integers, unsigned
from clew.search.tiered import Tiered

# The greatest entry of a table. It stands for any more moves too.
FAR = 255
# A cell has at most four neighbours, and then this mark.
END, ROW = -1, 5

# The cursor: the present depth, that of the walk's own root, the most moves that a solution may have, the depth
# whose nodes are left to other walks, the nodes so far, and the most that there may be.
DEPTH, FLOOR, LIMIT, CEILING, NODES, MOST_NODES = range(6)
PAUSED, SOLVED, EXHAUSTED, AT_CEILING = range(4)


class Rules(NamedTuple):
    """What the walks of one search share. A tile goes by its home, and an unnamed one by any cell that is no home.

    Attributes:
        near: For each cell, a row of its neighbours.
        images: For each cell and view, the cell as the view sees it.
        slots, strides: For each tile and view, the key that changes, and by how much for each cell that it advances.
        memo: A transposition table, which may be empty. A row holds the gap, the depth, the limit, and the first
            `memo_keys` keys, which tell where each named tile is. `memo_rows` is a power of two, or 0.
    """

    near: Integers
    is_rest: Integers
    images: Integers
    slots: Integers
    strides: Integers
    entries: Integers
    memo: Integers
    memo_keys: int
    memo_rows: int


class Walk(NamedTuple):
    """A position, and the path to it.

    Attributes:
        bounds: The sum of each view's entries.
        gaps: The gap's cell at each depth, counted from 1, after an `END`.
        turns: At each depth, the index in `near` of the next move to try.
    """

    tiles: Integers
    keys: Integers
    bounds: Integers
    gaps: Integers
    turns: Integers
    cursor: Integers


def rows_of(near: list[list[int]]) -> Integers:
    return array("q", [cell for cells in near for cell in (*cells, *[END] * (ROW - len(cells)))])


def _advance(rules: Rules, walk: Walk, budget: int) -> int:
    """Go on depth first, never straight back. No path before the present one, in the order of `near`, is a solution."""
    cursor, gaps, turns = walk.cursor, walk.gaps, walk.turns
    depth, floor, limit, nodes = cursor[DEPTH], cursor[FLOOR], cursor[LIMIT], cursor[NODES]
    # A long row of the memo takes as long as several nodes.
    stop, outcome = min(nodes + 1 + budget // (1 + rules.memo_keys // 8), cursor[MOST_NODES]), PAUSED
    while outcome == PAUSED:
        gap, last = gaps[unsigned(depth + 1)], gaps[unsigned(depth)]
        cell = rules.near[unsigned(turns[unsigned(depth)])]
        if cell == END:
            if depth == floor:
                outcome = EXHAUSTED
            else:
                slide(rules, walk, last, gap)
                depth -= 1
            continue
        if nodes >= stop:
            break
        turns[unsigned(depth)] += 1
        if cell == last:
            continue
        nodes += 1
        if _is_too_far(rules, walk, cell, gap, limit - depth - 1):
            continue
        slide(rules, walk, cell, gap)
        depth += 1
        gaps[unsigned(depth + 1)], turns[unsigned(depth)] = cell, ROW * cell
        if walk.bounds[0] == 0 and rules.is_rest[cell]:
            outcome = SOLVED
        elif rules.memo_rows and _is_repeat(rules, walk, cell, depth, limit):
            turns[depth] += ROW - 1
        elif depth == cursor[CEILING]:
            outcome = AT_CEILING
    cursor[DEPTH], cursor[NODES] = depth, nodes
    return outcome


def _is_too_far(rules: Rules, walk: Walk, cell: int, gap: int, moves: int) -> bool:
    """Say whether some view needs more than `moves` once the tile at `cell` has moved."""
    for view in range(len(walk.bounds)):
        slot, key = _moved_key(rules, walk, view, cell, gap)
        if walk.bounds[view] + rules.entries[unsigned(key)] - rules.entries[unsigned(walk.keys[slot])] > moves:
            return True
    return False


def slide(rules: Rules, walk: Walk, cell: int, gap: int) -> None:
    """Move the tile at `cell` into the gap."""
    for view in range(len(walk.bounds)):
        slot, key = _moved_key(rules, walk, view, cell, gap)
        walk.bounds[view] = walk.bounds[view] + rules.entries[unsigned(key)] - rules.entries[unsigned(walk.keys[slot])]
        walk.keys[slot] = key
    walk.tiles[unsigned(gap)] = walk.tiles[unsigned(cell)]


def _moved_key(rules: Rules, walk: Walk, view: int, cell: int, gap: int) -> tuple[int, int]:
    views = len(walk.bounds)
    at = unsigned(walk.tiles[unsigned(cell)] * views + view)
    advance = rules.images[unsigned(gap * views + view)] - rules.images[unsigned(cell * views + view)]
    slot = unsigned(rules.slots[at])
    return slot, walk.keys[slot] + advance * rules.strides[at]


def _is_repeat(rules: Rules, walk: Walk, gap: int, depth: int, limit: int) -> bool:
    """Say whether the position was met by a shorter path, or by one as short in this iteration. If not, note it."""
    memo, mixed = rules.memo, gap
    for slot in range(rules.memo_keys):
        mixed = (mixed + walk.keys[slot]) * 0x2545F491 & 0x7FFFFFFF
        mixed ^= mixed >> 15
    row = (mixed & rules.memo_rows - 1) * (3 + rules.memo_keys)
    is_same = memo[row] == gap
    for slot in range(rules.memo_keys):
        is_same &= memo[row + 3 + slot] == walk.keys[slot]
        memo[row + 3 + slot] = walk.keys[slot]
    # No limit is 0, so that marks a row that was never written.
    if is_same and memo[row + 2] and memo[row + 1] < depth + (memo[row + 2] == limit):
        return True
    memo[row], memo[row + 1], memo[row + 2] = gap, depth, limit
    return False


advance = Tiered(_advance, 400_000)
