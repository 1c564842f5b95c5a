"""Which positions the gap can bring about, by Wilson's theorem on graph puzzles (1974).

When the gap is back where it began, each tile is still in its *block*: a biconnected component of the board, less the
cell by which the gap enters it. The blocks are independent. The tiles of a ring can only have gone round it. Those of
any other block can be in any even permutation, and in no odd one, because a grid is bipartite.
"""

from math import perm, prod
from typing import NamedTuple

from clew.problems.sliding.solver.tiles.puzzle import Puzzle
from clew.problems.traversal import breadth_first

_NARROW = "the board is too narrow for the tiles to get past each other to the goal"
_RING = "tiles in a ring keep their order, and the goal has them in another"
_PARITY = "the goal has the wrong parity: it is as if two tiles were swapped"


class Block(NamedTuple):
    """The cells of a ring are in order."""

    cells: list[int]
    is_ring: bool


class Blocks:
    """The blocks of a puzzle, as its gap sees them at the start."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._parents = {cell: parent for cell, parent, _ in breadth_first(puzzle.gap, puzzle.near.__getitem__)}
        # A cell stands for the edge to its parent. Each edge outside that tree closes a cycle, which lies in one block.
        self._block_of = block_of = {cell: Block([cell], True) for cell in self._parents}
        for cell, parent in self._parents.items():
            for other in puzzle.near[cell]:
                if other != parent and puzzle.distances(puzzle.gap)[other] < puzzle.distances(puzzle.gap)[cell]:
                    cycle = self._cycle(cell, other)
                    joined = {block_of[each].cells[0]: block_of[each].cells for each in cycle}.values()
                    is_ring = all(len(cells) == 1 for cells in joined)
                    block = Block(cycle if is_ring else [each for cells in joined for each in cells], is_ring)
                    block_of.update(dict.fromkeys(block.cells, block))

    def positions(self) -> int:
        """Count the positions that can be reached, where no tile is stranded."""
        starts = {start: start for start in self._puzzle.starts.values()}
        return self._puzzle.size * prod(_orders(block, len(ways)) for block, ways in self._by_block(starts))

    def obstacle(self) -> str | None:
        """Return why the puzzle has no solution, or `None` if it has one."""
        if self._puzzle.stranded:
            return f"the walls keep {self._puzzle.stranded[0]} from its place in the goal"
        obstacles = {_NARROW}
        for rest in self._puzzle.rests:
            if (obstacle := self._obstacle_to(rest)) is None:
                return None
            obstacles.add(obstacle)
        return min(obstacles, key=(_PARITY, _RING, _NARROW).index)

    def _obstacle_to(self, gap: int) -> str | None:
        """Take the gap of the goal back to where it began, and see whether each block can be so arranged."""
        ways = dict(self._puzzle.starts)
        while (parent := self._parents[gap]) != gap:
            if parent in ways:
                ways[gap] = ways.pop(parent)
            gap = parent
        if any(self._block_of[end] is not self._block_of[start] for end, start in ways.items()):
            return _NARROW
        for (cells, is_ring), own in self._by_block(ways):
            if is_ring:
                if len({(cells.index(end) - cells.index(start)) % len(cells) for end, start in own.items()}) > 1:
                    return _RING
            elif len(cells) - len(own) <= 1:
                unnamed = zip(set(cells) - own.keys(), set(cells) - set(own.values()), strict=True)
                if _is_odd(own | dict(unnamed)):
                    return _PARITY
        return None

    def _by_block(self, ways: dict[int, int]) -> list[tuple[Block, dict[int, int]]]:
        parts: dict[int, dict[int, int]] = {}
        for end, start in ways.items():
            parts.setdefault(self._block_of[end].cells[0], {})[end] = start
        return [(self._block_of[cell], part) for cell, part in parts.items()]

    def _cycle(self, cell: int, nearer: int) -> list[int]:
        """Return the cycle that an edge closes, less the cell that is nearest the gap."""
        one, other, cell = [cell], [], self._parents[cell]
        while cell != nearer:
            one.append(cell)
            other.append(nearer)
            cell, nearer = self._parents[cell], self._parents[nearer]
        return one[::-1] + other


def _orders(block: Block, named: int) -> int:
    size = len(block.cells)
    return size if block.is_ring else perm(size, named) // (2 if size - named <= 1 else 1)


def _is_odd(permutation: dict[int, int]) -> bool:
    swaps = 0
    while permutation:
        first, cell = permutation.popitem()
        while cell != first:
            cell, swaps = permutation.pop(cell), swaps + 1
    return swaps % 2 == 1
