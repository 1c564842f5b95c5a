"""The textbook model that all puzzles of sliding pieces share. `places` has the vocabulary."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from clew.formats.boards import EMPTY, WALL, Board, board_text
from clew.kernels.bitsets import members
from clew.problems.preparation import prepare
from clew.problems.sliding.places import HEADINGS, NOWHERE, Kind, Places, places_of
from clew.search.builtin import Builtin, is_unchanged
from clew.search.goals import GRAPH_GOALS

# The places that hold a piece, ascending. So pieces of one kind may swap, and the state is the same.
Position = tuple[int, ...]
# As the user gets it: a piece's name, and its steps as letters of "UDLR".
Slide = tuple[str, str]


class Pieces(Builtin[Position, tuple[int, int]]):
    """Pieces slide until each of some *target* places holds one. A move is the place left and the place taken."""

    reversible = True
    _goals = GRAPH_GOALS
    _solver = "clew.problems.sliding.solver.specialist"

    def __init__(
        self,
        board: Board,
        walls: int,
        pieces: dict[str, tuple[Kind, int]],
        targets: list[tuple[Kind, int]],
        metric: str,
    ) -> None:
        """`pieces` and `targets` give kinds with their corners. A target that is no place is never reached."""
        kinds = tuple(sorted({kind for kind, _ in pieces.values()}))
        self._geometry = len(board), len(board[0]), walls, kinds
        number = self._places.number
        self._names = {number[kinds.index(kind), corner]: name for name, (kind, corner) in pieces.items()}
        self._targets = tuple(number.get((kinds.index(kind), corner), NOWHERE) for kind, corner in targets)
        self._goal_mask = sum(kind.shape << corner for kind, corner in targets)
        self._turns, self._runs = metric == "moves", metric != "steps"
        self._board = board
        self._gaps = sum(row.count(EMPTY) for row in board)

    def root(self) -> Position:
        return tuple(sorted(self._names))

    def children(self, position: Position) -> Iterator[tuple[tuple[int, int], Position]]:
        taken = sum(self._covers[place] for place in position)
        for index, start in enumerate(position):
            others = taken - self._covers[start]
            for end in self._flood(start, others) if self._turns else self._straight(start, others):
                yield (start, end), inserted(position[:index] + position[index + 1 :], end)

    def is_solution(self, position: Position) -> bool:
        return all(place in position for place in self._targets)

    def canonical(self, position: Position) -> Position:
        if len(self._mirror) == 0:
            return position
        image = position[:0]
        for place in position:
            image = inserted(image, self._mirror[place])
        return image if image < position else position

    def answer(self, position: Position, moves: tuple[tuple[int, int], ...]) -> tuple[Slide, ...]:
        return self._slides(moves)

    def label(self, position: Position) -> str:
        return board_text(self._picture(position), "\n")

    def _flood(self, start: int, taken: int) -> Position:
        """Return the places that a piece reaches by any number of steps."""
        layer: Position = (start,)
        reached = previous = layer[:0]
        # Each step changes the colour of the corner's cell, so it leads to the previous layer or to the following.
        while len(layer) > 0:
            following = layer[:0]
            for place in layer:
                for near in self._steps[place]:
                    is_free = near != NOWHERE and self._covers[near] & taken == 0
                    if is_free and near not in previous and near not in following:
                        following = following + (near,)
            reached, previous, layer = reached + following, layer, following
        return reached

    def _straight(self, start: int, taken: int) -> Position:
        """Return the places that a piece reaches without turning."""
        reached: Position = (start,)
        for heading in range(4):
            place = self._steps[start][heading]
            while place != NOWHERE and self._covers[place] & taken == 0:
                reached = reached + (place,)
                place = self._steps[place][heading] if self._runs else NOWHERE
        return reached[1:]

    @cached_property
    def _places(self) -> Places:
        return places_of(*self._geometry)

    @cached_property
    def _covers(self) -> list[int]:
        return self._places.covers

    @cached_property
    def _steps(self) -> list[list[int]]:
        return self._places.steps

    @cached_property
    def _mirror(self) -> list[int]:
        """The image of each place in a mirror that leaves the goal as it is, or nothing if there is no such mirror."""
        if is_unchanged(self):  # A subclass may have a goal of its own.
            for image in prepare(len(self._covers), lambda: self._places.mirrors):
                if all(image[place] in self._targets for place in self._targets):
                    return image
        return []

    def _slides(self, moves: Iterable[tuple[int, int]]) -> tuple[Slide, ...]:
        """Follow the pieces through `moves`, and name them."""
        covers, way, names = self._places.covers, self._places.way, dict(self._names)
        taken = sum(covers[place] for place in names)
        slides = []
        for start, end in moves:
            taken -= covers[start]
            name = names[end] = names.pop(start)
            slides.append((name, way(start, end, taken)))
            taken += covers[end]
        return tuple(slides)

    def _slid(self, place: int, headings: str) -> int:
        """Return where a legal slide takes the piece at `place`."""
        for heading in headings:
            place = self._steps[place][HEADINGS.index(heading)]
        return place

    def _picture(self, position: Position) -> Board:
        """Draw a state. It does not say which of two like pieces is which, so they are named in reading order."""
        return self._drawn(zip(position, (self._names[place] for place in self.root()), strict=True))

    def _boards(self, slides: Iterable[Slide]) -> Iterator[Board]:
        """Yield the board after each of some legal moves."""
        at = {name: place for place, name in self._names.items()}
        for name, headings in slides:
            at[name] = self._slid(at[name], headings)
            yield self._drawn((place, name) for name, place in at.items())

    def _goal_cells(self) -> set[tuple[int, int]]:
        return {divmod(cell, self._places.width) for cell in members(self._goal_mask)}

    def _drawn(self, pieces: Iterable[tuple[int, str]]) -> Board:
        rows = [[cell if cell == WALL else EMPTY for cell in row] for row in self._board]
        for place, name in pieces:
            for cell in members(self._covers[place]):
                rows[cell // len(rows[0])][cell % len(rows[0])] = name
        return tuple(map(tuple, rows))


def inserted(position: Position, place: int) -> Position:
    index = 0
    while index < len(position) and position[index] < place:
        index += 1
    return position[:index] + (place,) + position[index:]
