"""Fill a pattern's table, breadth first from the goal and in steps. Importing this module imports Numba.

An entry that cannot be reached, or only in more than `FAR` moves, gets `FAR`.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numba import uint32, uintp

from clew.kernels.bits import trailing_zeros
from clew.kernels.kernel import inline, kernel
from clew.problems.sliding.solver.tiles.kernel import END, FAR, ROW, rows_of
from clew.problems.sliding.solver.tiles.puzzle import Puzzle

SWEPT_PER_STEP, EXPANDED_PER_STEP = 1 << 19, 1 << 16


class _Gaps(NamedTuple):
    """For each placement of the tiles, sets of cells for the gap: those done with, in this layer, and in the next."""

    seen: Any
    layer: Any
    following: Any


def fill_additive(puzzle: Puzzle, homes: tuple[int, ...], table: memoryview, set_bytes: int) -> Iterator[None]:
    """Each layer is swept in order, so the placements that it leads to come in order too, which suits the memory."""
    near = np.array([sum(1 << other for other in others) for others in puzzle.near], np.int64)
    strides = puzzle.size ** np.arange(len(homes), dtype=np.int64)
    entries, cells = _cleared(table), np.zeros_like(strides)
    gaps = _Gaps(*(np.zeros(len(entries), f"u{set_bytes}") for _ in _Gaps._fields))
    gaps.layer[strides @ homes] = sum(1 << rest for rest in puzzle.rests)
    for depth in range(FAR):
        found = 0
        for first in range(0, len(entries), SWEPT_PER_STEP):
            found += _sweep(near, strides, cells, gaps, entries, depth, first)
            yield
        if not found:
            return
        gaps = _Gaps(gaps.seen, gaps.following, gaps.layer)


def fill_with_gap(puzzle: Puzzle, homes: tuple[int, ...], table: memoryview) -> Iterator[None]:
    """A layer is a list of indices."""
    near = np.array(rows_of(puzzle.near), np.int64)
    strides = puzzle.size ** np.arange(len(homes) + 1, dtype=np.int64)
    entries, cells = _cleared(table), np.zeros_like(strides)
    children = np.empty(4 * EXPANDED_PER_STEP, np.int32)
    layer = np.array([strides @ (rest, *homes) for rest in puzzle.rests], np.int32)
    entries[layer] = 0
    for depth in range(1, FAR):
        parts = []
        for first in range(0, len(layer), EXPANDED_PER_STEP):
            count = _expand(near, strides, cells, layer[first : first + EXPANDED_PER_STEP], children, entries, depth)
            parts.append(children[:count].copy())
            yield
        if not len(layer := np.concatenate(parts)):
            return


def _cleared(table: memoryview) -> Any:
    entries = np.frombuffer(table, np.uint8)
    entries.fill(FAR)
    return entries


@kernel
def _sweep(near: Any, strides: Any, cells: Any, gaps: _Gaps, entries: Any, depth: int, first: int) -> int:
    """Expand and clear a part of the layer, and return how many of its placements had a new gap."""
    found = 0
    for placement in range(first, min(len(entries), first + SWEPT_PER_STEP)):
        at = uintp(placement)
        if not gaps.layer[at]:
            continue
        region: Any = np.int64(gaps.layer[at] & ~gaps.seen[at])
        gaps.layer[at] = 0
        if not region:
            continue
        _split(placement, len(near), cells)
        region = _flood(near, region, cells)
        gaps.seen[at] |= region
        entries[at], found = min(entries[at], depth), found + 1
        for tile in range(len(cells)):
            cell = cells[tile]
            ends = near[uintp(cell)] & region
            while ends:
                gaps.following[uintp(placement + (trailing_zeros(ends) - cell) * strides[tile])] |= 1 << cell
                ends &= ends - 1
    return found


@kernel
def _expand(near: Any, strides: Any, cells: Any, parents: Any, children: Any, entries: Any, depth: int) -> int:
    """List the entries that are first reached from these, and return how many there are."""
    count = 0
    for parent in parents:
        _split(parent, strides[1], cells)
        gap = cells[0]
        for cell in near[ROW * gap : ROW * gap + ROW]:
            if cell == END:
                break
            child = parent + cell - gap
            for tile in range(1, len(cells)):
                child += (cells[tile] == cell) * (gap - cell) * strides[tile]
            if entries[uintp(child)] == FAR:
                entries[uintp(child)], children[uintp(count)] = depth, child
                count += 1
    return count


@inline
def _split(index: int, size: int, cells: Any) -> None:
    """Write the digits of an index. Division is much quicker in 32 bits."""
    digits = uint32(index)
    for digit in range(len(cells)):
        higher = uint32(digits // uint32(size))
        cells[digit] = np.int64(digits) - np.int64(higher) * size
        digits = higher


@inline
def _flood(near: Any, region: int, cells: Any) -> int:
    """Return all the cells that the gap reaches by moving other tiles, which costs nothing."""
    free, pending = -1, region
    for tile in range(len(cells)):
        free ^= 1 << cells[tile]
    while pending:
        new = near[uintp(trailing_zeros(pending))] & free & ~region
        region, pending = region | new, pending & pending - 1 | new
    return region
