"""Where pieces can lie on a board, and how they get from one place to the next.

Cells are numbered in reading order, and a set of cells is a bit mask. A piece's *corner* is the top left cell of the
box around it, and its *shape* is its cells with that corner at cell 0. Pieces of one *kind* are interchangeable.
A *place* is a kind at a corner, and places are numbered from 0, kind by kind.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

from clew.errors import InputError
from clew.formats.boards import EMPTY, Board
from clew.problems.masks import members

HEADINGS = "UDLR"
NOWHERE = -1


class Kind(NamedTuple):
    """`name` sets one piece apart from others of its shape. `lane` holds the only corners it may have, if any."""

    shape: int
    name: str = ""
    lane: range | None = None


class Places:
    """The places of some kinds of piece on one board.

    Attributes:
        number: The place of each (kind's index, corner).
        kind_of: The index of each place's kind.
        covers: The cells of each place.
        steps: For each place and heading, the place one cell away, or `NOWHERE`.
    """

    def __init__(self, height: int, width: int, walls: int, kinds: tuple[Kind, ...]) -> None:
        self.height, self.width, self.walls, self.kinds = height, width, walls, kinds
        spots = [(index, corner) for index, kind in enumerate(kinds) for corner in self._corners(kind)]
        self.number = {spot: place for place, spot in enumerate(spots)}
        self.covers = [kinds[index].shape << corner for index, corner in spots]
        self.steps = [
            [self.number.get((index, near), NOWHERE) for near in self._around(corner)] for index, corner in spots
        ]
        self.kind_of = [index for index, _ in spots]

    @cached_property
    def mirrors(self) -> list[list[int]]:
        """The image of each place from left to right, and from top to bottom, where each has one and some move."""
        width, last_row = self.width, self.height - 1
        sideways = [cell + width - 1 - 2 * (cell % width) for cell in range(self.height * width)]
        upside_down = [cell + (last_row - 2 * (cell // width)) * width for cell in range(self.height * width)]
        names = [self.kinds[index].name for index in self.kind_of]
        number = {spot: place for place, spot in enumerate(zip(names, self.covers, strict=True))}
        images = [
            [number.get((name, sum(1 << flip[cell] for cell in cells_of(cover))), NOWHERE) for name, cover in number]
            for flip in (sideways, upside_down)
        ]
        return [image for image in images if NOWHERE not in image and image != sorted(image)]

    @cached_property
    def short_ways(self) -> list[dict[int, list[tuple[str, int]]]]:
        """For each place, the ways of one or two steps to others: their headings, and the cells that they cross."""
        ways: list[dict[int, list[tuple[str, int]]]] = [{} for _ in self.covers]
        for start, ends in enumerate(ways):
            for first, middle in self._onward(start):
                ends[middle] = [(first, 0)]
                for second, end in self._onward(middle):
                    ends.setdefault(end, []).append((first + second, self.covers[middle]))
        return ways

    def way(self, start: int, end: int, taken: int) -> str:
        """Return the headings of a shortest way from `start` to `end` that avoids the cells `taken`."""
        for headings, crossed in self.short_ways[start].get(end, ()):
            if not crossed & taken:
                return headings
        ways, queue = {start: ""}, [start]
        for place in queue:
            for heading, near in self._onward(place):
                if near not in ways and not self.covers[near] & taken:
                    ways[near] = ways[place] + heading
                    queue.append(near)
        return ways[end]

    def _onward(self, place: int) -> list[tuple[str, int]]:
        return [(heading, near) for heading, near in zip(HEADINGS, self.steps[place], strict=True) if near != NOWHERE]

    def _corners(self, kind: Kind) -> list[int]:
        rows, cols = extent(kind.shape, self.width)
        return [
            corner
            for corner in kind.lane or range((self.height - rows + 1) * self.width)
            if corner % self.width + cols <= self.width and not kind.shape << corner & self.walls
        ]

    def _around(self, corner: int) -> tuple[int, int, int, int]:
        width, col = self.width, corner % self.width
        return corner - width, corner + width, corner - 1 if col else -1, corner + 1 if col + 1 < width else -1


# Positions that follow from one another, as in a game, and layouts of the same pieces share their places.
places_of = lru_cache(maxsize=64)(Places)


# A mask has a bit for each cell, in reading order.
cells_of = members


@lru_cache(maxsize=1024)
def extent(shape: int, width: int) -> tuple[int, int]:
    """Return how many rows and columns a shape spans."""
    return (shape.bit_length() - 1) // width + 1, max(cell % width for cell in cells_of(shape)) + 1


def masks_of(board: Board) -> dict[str, int]:
    """Return the cells of each piece, and of the walls if there are any, in the order of their first cells."""
    masks: dict[str, int] = {}
    bit = 1
    for row in board:
        for name in row:
            masks[name] = masks.get(name, 0) | bit
            bit += bit
    masks.pop(EMPTY, None)
    return masks


@lru_cache(maxsize=4096)
def outline(name: str, mask: int, width: int, role: str) -> tuple[int, int]:
    """Return the shape and the corner of a piece, or refuse a piece that is in two parts."""
    cells = list(cells_of(mask))
    apart, joined = set(cells[1:]), cells[:1]
    for cell in joined:
        col = cell % width
        touching = apart & {cell - width, cell + width, cell - (col > 0), cell + (col + 1 < width)}
        apart -= touching
        joined += touching
    if apart:
        first, second = where(cells[0], width), where(min(apart), width)
        raise InputError(f"piece {name} of the {role} is in two parts: one at {first}, and one at {second}")
    corner = cells[0] // width * width + min(cell % width for cell in cells)
    return mask >> corner, corner


def where(cell: int, width: int) -> str:
    return f"row {cell // width}, column {cell % width}"
