"""A tour of any board that has one, in time linear in its squares.

A small *core* around the start is toured by search. The rest of the board is cut into *pieces*, each covered by a
path that depends on its shape alone. A corner has only two jumps, so a tour that does not end there uses both. A
piece is spliced into one of them, and its own far corner takes the next piece. Pieces go above and below the core
to make a spine, and then to the left and right of each part of the spine.

A square is `row * cols + col`, so a direction is a stride. In a piece, `(line, step)` is so many squares *across*
from the corner that it hangs on, and so many *out*.
"""

from array import array
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from clew.formats.squares import Square
from clew.problems.knight.solver.blocks import small_tour
from clew.problems.knight.solver.obstacles import why_not_closed


class Cutting(NamedTuple):
    """How to cut one side of a board: the core's least length, and pieces of `piece` plus a multiple of `unit`."""

    core: int
    piece: int
    unit: int


WIDE = Cutting(core=7, piece=6, unit=2)
# By the board's short side.
THIN = {3: Cutting(core=11, piece=4, unit=4), 4: Cutting(core=6, piece=3, unit=3)}
# A tour of 4 lines covers one half of the squares before the other, so a piece is this path and its mirror image.
HALF_OF_FOUR_LINES = ((1, 1), (3, 2), (2, 0), (0, 1), (2, 2), (3, 0))


class Part(NamedTuple):
    """The lines from `begin` up to `end` of one side of the board."""

    begin: int
    end: int


def link_tour(rows: int, cols: int, start: Square, after: "array[int]") -> Iterator[None]:
    """Set `after[square]` to the next square of a tour that exists, closed if it can be. Yield after each piece."""
    (row, col), down, right = start, cols, 1
    if rows > cols:
        rows, cols, row, col, down, right = cols, rows, col, row, right, down
    closed = rows > 1 and why_not_closed(rows, cols) is None
    if closed:  # It can be entered anywhere.
        row = col = 0
    cutting = THIN.get(rows, WIDE)
    tall, wide = _core(rows, row, WIDE), _core(cols, col, cutting)
    height, width, origin = tall.end - tall.begin, wide.end - wide.begin, tall.begin * down + wide.begin * right
    core = _core_tour(height, width, (row - tall.begin, col - wide.begin), closed, (height, width) != (rows, cols))
    squares = [origin + line * down + step * right for line, step in core]
    for square, following in zip(squares, squares[1:] + squares[:1], strict=True):
        after[square] = following

    above, below = _lengths(tall.begin, WIDE), _lengths(rows - tall.end, WIDE)
    yield from _extend(after, origin, -down, right, width, above)
    yield from _extend(after, origin + (height - 1) * down, down, right, width, below)
    leftwards, rightwards = _lengths(wide.begin, cutting), _lengths(cols - wide.end, cutting)
    corner = wide.begin * right
    for breadth in (*reversed(above), height, *below):
        yield from _extend(after, corner, -right, down, breadth, leftwards)
        yield from _extend(after, corner + (width - 1) * right, right, down, breadth, rightwards)
        corner += breadth * down


def _core(length: int, start: int, cutting: Cutting) -> Part:
    """Place the core so that whole pieces fit on either side, and none hangs on the line of the start."""

    def in_pieces(room: int) -> int:
        return room // cutting.unit * cutting.unit if room >= cutting.piece else 0

    begin = in_pieces(min(start - 1, length - cutting.core))
    return Part(begin, length - in_pieces(length - max(start + 2, begin + cutting.core)))


def _lengths(room: int, cutting: Cutting) -> list[int]:
    pieces, extra = divmod(room, cutting.piece)
    return [cutting.piece] * (pieces - 1) + [cutting.piece + extra] if room else []


def _core_tour(height: int, width: int, start: Square, closed: bool, bears_pieces: bool) -> tuple[Square, ...]:
    ends = None
    if closed:
        ends = frozenset({(2, 1)})
    elif bears_pieces:
        corners = {(row, col) for row in (0, height - 1) for col in (0, width - 1)}
        ends = frozenset({(row, col) for row in range(height) for col in range(width)} - corners)
    tour = small_tour(height, width, start, ends)
    assert tour, "every core has a tour"
    return tour


def _extend(
    after: "array[int]", corner: int, out: int, across: int, breadth: int, lengths: list[int]
) -> Iterator[None]:
    """Hang a chain of pieces on a corner."""
    for length in lengths:
        _splice(after, corner, corner + 2 * across - out, _offsets(breadth, length, out, across))
        if breadth == 4:
            opposite = corner + 3 * across
            _splice(after, opposite, opposite - 2 * across - out, _offsets(breadth, length, out, -across))
        corner += length * out
        yield


@lru_cache(maxsize=256)
def _offsets(breadth: int, length: int, out: int, across: int) -> tuple[int, ...]:
    """Return a piece's path, measured from the corner. It begins a jump from the corner, and ends one from its mate."""
    path = HALF_OF_FOUR_LINES if breadth == 4 else small_tour(breadth, length, (2, 0), frozenset({(1, 0)}))
    assert path, "every piece has a path"
    return tuple(line * across + (step + 1) * out for line, step in path)


def _splice(after: "array[int]", corner: int, mate: int, offsets: tuple[int, ...]) -> None:
    """Replace the jump between a corner and its mate by a detour through a piece."""
    square, rejoin, detour = (corner, mate, offsets) if after[corner] == mate else (mate, corner, offsets[::-1])
    for offset in detour:
        after[square] = corner + offset
        square = corner + offset
    after[square] = rejoin
