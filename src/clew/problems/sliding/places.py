"""Where pieces can lie on a board, and how they get from one place to the next.

Cells are numbered in reading order, and a set of cells is a bit mask. A piece's *corner* is the top left cell of the
box around it, and its *shape* is its cells with that corner at cell 0. Pieces of one *kind* are interchangeable.
A *place* is a kind at a corner, and places are numbered from 0, kind by kind.
"""

from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from clew.errors import InputError
from clew.formats.boards import EMPTY, Board
from clew.kernels.bitsets import members
from clew.problems.traversal import breadth_first, depths_from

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
            [number.get((name, sum(1 << flip[cell] for cell in members(cover))), NOWHERE) for name, cover in number]
            for flip in (sideways, upside_down)
        ]
        return [image for image in images if NOWHERE not in image and image != sorted(image)]

    def way(self, start: int, end: int, taken: int) -> str:
        """Return the headings of a shortest way from `start` to `end` that avoids the cells `taken`."""

        def onward(place: int) -> list[int]:
            return [near for near in self.steps[place] if near != NOWHERE and not self.covers[near] & taken]

        ways = {start: ""}
        for place, parent, _ in islice(breadth_first(start, onward), 1, None):
            ways[place] = ways[parent] + HEADINGS[self.steps[parent].index(place)]
            if place == end:
                break
        return ways[end]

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


def extent(shape: int, width: int) -> tuple[int, int]:
    """Return how many rows and columns a shape spans."""
    return (shape.bit_length() - 1) // width + 1, max(cell % width for cell in members(shape)) + 1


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


def outline(name: str, mask: int, width: int, role: str) -> tuple[int, int]:
    """Return the shape and the corner of a piece, or refuse a piece that is in two parts."""
    cells = list(members(mask))

    def touching(cell: int) -> list[int]:
        around = cell - width, cell + width, cell - (cell % width > 0), cell + (cell % width + 1 < width)
        return [near for near in around if near >= 0 and mask >> near & 1]

    apart = set(cells).difference(depths_from(cells[0], touching))
    if apart:
        first, second = where(cells[0], width), where(min(apart), width)
        raise InputError(f"piece {name} of the {role} is in two parts: one at {first}, and one at {second}")
    corner = cells[0] // width * width + min(cell % width for cell in cells)
    return mask >> corner, corner


def where(cell: int, width: int) -> str:
    return f"row {cell // width}, column {cell % width}"
