"""A puzzle of tiles as a graph. Its *cells* are those that the gap can reach, numbered in reading order.

A tile is *named* if the goal gives it a cell, its *home*. The other tiles are all alike. The gap must end on a *rest*,
which is a cell where the goal shows no tile.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from clew.formats.boards import EMPTY, WALL
from clew.problems.sliding.model import SlidingBlocks
from clew.problems.sliding.pieces import Slide
from clew.problems.traversal import depths_from

Spot = tuple[int, int]

# How a tile moves into the gap, by where it lies from there.
_HEADINGS = {(-1, 0): "D", (0, -1): "R", (0, 1): "L", (1, 0): "U"}


class Puzzle:
    """A `SlidingBlocks` whose pieces are single cells, with one gap.

    Attributes:
        near: The neighbours of each cell, ascending.
        starts: Where the tile of each home lies at first.
        stranded: The named tiles that walls keep from their homes.
        is_regular: Whether there is no wall, and at most one tile without a name.
    """

    def __init__(self, problem: SlidingBlocks) -> None:
        marks = {(row, col): mark for row, line in enumerate(problem._board) for col, mark in enumerate(line)}
        spots = [spot for spot, mark in marks.items() if mark != WALL]
        lying = {marks[spot]: spot for spot in spots}
        reached = depths_from(spots.index(lying[EMPTY]), _neighbours(spots).__getitem__)
        self.spots = [spots[index] for index in sorted(reached)]
        self.size, self.near = len(self.spots), _neighbours(self.spots)
        self._names = [marks[spot] for spot in self.spots]
        cell_at = {spot: cell for cell, spot in enumerate(self.spots)}
        self.gap = cell_at[lying[EMPTY]]
        self.rests = frozenset(cell_at[spot] for spot in cell_at.keys() - problem.goal.values())
        ways = {name: (lying[name], home) for name, home in problem.goal.items() if name in lying}
        free = {name: way for name, way in ways.items() if all(spot in cell_at for spot in way)}
        self.starts = dict(sorted((cell_at[home], cell_at[start]) for start, home in free.values()))
        self.stranded = [name for name, (start, home) in ways.items() if name not in free and start != home]
        self.is_regular = self.size == len(marks) and self.size - len(self.starts) <= 2
        self._distances: dict[int, list[int]] = {}

    def distances(self, cell: int) -> list[int]:
        """Return how many steps each cell is from this one."""
        if cell not in self._distances:
            depths = depths_from(cell, self.near.__getitem__)
            self._distances[cell] = [depths[other] for other in range(self.size)]
        return self._distances[cell]

    @cached_property
    def _parities(self) -> set[int]:
        return {self.distances(self.gap)[rest] % 2 for rest in self.rests}

    def round_up(self, moves: int) -> int:
        """Return the least length from `moves` on that a solution may have: each move changes the gap's colour."""
        return moves + (moves % 2 not in self._parities)

    def symmetries(self) -> Iterator[list[int]]:
        """Yield the image of each cell in each turn or reflection that keeps the board and the goal, identity first."""
        for down, right, is_transposed in ((d, r, t) for d in (1, -1) for r in (1, -1) for t in (False, True)):
            turned = [(down * row, right * col)[:: -1 if is_transposed else 1] for row, col in self.spots]
            (top, left), (first_row, first_col) = min(turned), self.spots[0]
            moved = [(row - top + first_row, col - left + first_col) for row, col in turned]
            if sorted(moved) == self.spots:
                cell_at = {spot: cell for cell, spot in enumerate(self.spots)}
                image = [cell_at[spot] for spot in moved]
                if all({image[cell] for cell in cells} == set(cells) for cells in (self.starts, self.rests)):
                    yield image

    def slides(self, path: Sequence[int]) -> tuple[Slide, ...]:
        """Name the moves that take the gap through these cells."""
        names, gap, slides = list(self._names), self.gap, []
        for cell in path:
            (row, col), (gap_row, gap_col) = self.spots[cell], self.spots[gap]
            slides.append((names[cell], _HEADINGS[row - gap_row, col - gap_col]))
            names[gap], gap = names[cell], cell
        return tuple(slides)


def _neighbours(spots: list[Spot]) -> list[list[int]]:
    number = {spot: index for index, spot in enumerate(spots)}
    around = ([(row + down, col + right) for down, right in _HEADINGS] for row, col in spots)
    return [[number[spot] for spot in each if spot in number] for each in around]
