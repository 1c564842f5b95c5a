"""The arrays that `kernel` walks on: how they are made from a puzzle, copied, and read."""

from array import array
from collections.abc import Sequence

from clew.problems.preparation import zeros
from clew.problems.sliding.solver.tiles.kernel import DEPTH, END, FLOOR, NODES, ROW, Rules, Walk, rows_of, slide
from clew.problems.sliding.solver.tiles.patterns import View
from clew.problems.sliding.solver.tiles.puzzle import Puzzle
from clew.problems.sliding.solver.tiles.tables import Tables

NO_CEILING = -1


class Heuristic:
    """Views and their tables, ready for the kernel, with a transposition table of at most `memo_bytes`."""

    def __init__(self, puzzle: Puzzle, views: list[View], tables: Tables, memo_bytes: int) -> None:
        self._puzzle, size, count = puzzle, puzzle.size, len(views)
        slots, strides = array("q", [0]) * (size * count), array("q", [0]) * (size * count)
        self._keys, self._bounds = keys, bounds = array("q"), array("q")
        for index, (patterns, image) in enumerate(views):
            # Each move moves the gap the other way, which changes the lowest digit of a key that has one for it.
            gap_stride = int(not patterns[0].is_additive)
            slots[index::count], strides[index::count] = (
                array("q", [len(keys)]) * size,
                array("q", [-gap_stride]) * size,
            )
            for pattern in patterns:
                key = tables.offsets[pattern] + gap_stride * image[puzzle.gap]
                for digit, home in enumerate(pattern.homes, gap_stride):
                    tile = image.index(home)
                    slots[tile * count + index] = len(keys)
                    strides[tile * count + index] += size**digit
                    key += image[puzzle.starts[tile]] * size**digit
                keys.append(key)
            bounds.append(sum(tables.entries[key] for key in keys[-len(patterns) :]))
        memo_keys = len(views[0].patterns) if memo_bytes else 0
        memo_rows = 1 << (memo_bytes // (4 * (3 + memo_keys))).bit_length() >> 1
        self.bound = max(bounds)
        self.rules = Rules(
            near=rows_of(puzzle.near),
            is_rest=array("q", [cell in puzzle.rests for cell in range(size)]),
            images=array("q", [view.image[cell] for cell in range(size) for view in views]),
            slots=slots,
            strides=strides,
            entries=tables.entries,
            memo=zeros("i", memo_rows * (3 + memo_keys)),
            memo_keys=memo_keys,
            memo_rows=memo_rows,
        )

    def walk(self, limit: int, place: Sequence[int]) -> Walk:
        """Return a walk in search of `limit` moves, which goes on from what `place_of` said of another."""
        puzzle, gap = self._puzzle, self._puzzle.gap
        tile_at = {start: home for home, start in puzzle.starts.items()}
        unnamed = min(puzzle.rests)
        walk = Walk(
            tiles=array("q", [tile_at.get(cell, unnamed) for cell in range(puzzle.size)]),
            keys=self._keys[:],
            bounds=self._bounds[:],
            gaps=array("q", [END]) * (limit + 2),
            turns=array("q", [0]) * (limit + 1),
            cursor=array("q", [len(place) - 1, 0, limit, NO_CEILING, 0, 0]),
        )
        for depth, tried in enumerate(place):
            if depth:
                cell = puzzle.near[gap][place[depth - 1] - 1]
                slide(self.rules, walk, cell, gap)
                gap = cell
            walk.gaps[depth + 1], walk.turns[depth] = gap, ROW * gap + tried
        return walk


def place_of(walk: Walk) -> list[int]:
    """Return how many moves have been begun at each depth."""
    return [turn % ROW for turn in walk.turns[: walk.cursor[DEPTH] + 1]]


def path_of(walk: Walk) -> list[int]:
    """Return the cells that the gap has gone through."""
    return list(walk.gaps[2 : walk.cursor[DEPTH] + 2])


def hand_over(walk: Walk) -> Walk:
    """Return a walk of all that lies below the present node, which `walk` then skips."""
    below, depth = Walk(*(part[:] for part in walk)), walk.cursor[DEPTH]
    below.cursor[FLOOR], below.cursor[NODES] = depth, 0
    walk.turns[depth] += ROW - 1
    return below
