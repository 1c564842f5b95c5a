"""Klotski and Rush Hour by hand. A move such as "13-17" gives a piece's first cell before and after.

To move one piece twice running is one move, as in the solvers' count.
"""

from typing import Any

from clew.errors import InputError
from clew.frontend.game import UNDECIDED, Advice, Game, think
from clew.problem import Problem
from clew.problems.sliding.distances import distances
from clew.problems.sliding.pieces import Pieces, Position
from clew.problems.sliding.terminal import WORDS
from clew.result import Status
from clew.search.goals import SHORTEST
from clew.search.request import Request
from clew.view.scene import scene_of

Move = tuple[int, int]

_ARROWS = str.maketrans("UDLR", "↑↓←→")


class SlidingGame(Game):
    def __init__(self, problem: Pieces) -> None:
        self.problem, self.scene = problem, scene_of(problem, problem)
        self.state = problem.root()
        self.moves: list[Move] = []

    def play(self, move: str) -> None:
        step = next((step for step in self.problem.children(self.state) if self._word(step[0]) == move), None)
        if step is None:
            raise InputError("No piece can make that move.")
        (start, end), self.state = step
        if self._continues((start, end)):
            start = self.moves.pop()[0]
        if start != end:
            self.moves.append((start, end))

    def position(self) -> dict[str, Any]:
        solved, made = self.problem.is_solution(self.state), len(self.moves)
        done = f"Solved in {made} move{'s' * (made != 1)}.", "solution"
        return {
            "scene": self.scene.board(),
            "moves": [self._word(move) for move in self.moves],
            "marks": [self._mark(move) for move in self.moves],
            "entries": [f"{name} {way.translate(_ARROWS)}" for name, way in self.problem._slides(self.moves)],
            "ways": {self._word(move): self._slide(move)[1] for move, _ in self.problem.children(self.state)},
            "solved": solved,
            "notice": done if solved else ("Drag a piece, or choose it and use the arrow keys.", "enter"),
        }

    def advice(self) -> Advice:
        if (table := distances(self.problem)) is not None:
            rest = self._downhill(table) if self.state in table else None
        else:
            result = think(_Onward(self.problem, self.state), Request(SHORTEST, engine="python"))
            if result.status is not Status.COMPLETE:
                return UNDECIDED
            rest = result.solution
        if rest is None:
            return Advice("No moves can solve this.", "prune")
        if not rest:
            return Advice("It is solved.", "solution", needed=0)
        name, way = self._slide(rest[0])
        text = f"Move {name} {', '.join(WORDS[each] for each in way)}."
        text += " That is still part of your last move." * self._continues(rest[0])
        return Advice(text, "solution", [self._word(move) for move in rest], len(rest))

    def _downhill(self, table: dict[Any, int]) -> list[Move]:
        state, rest = self.state, []
        while table[state]:
            # Of equally good moves, one that goes on with the piece moved last adds nothing to the count.
            steps = sorted(self.problem.children(state), key=lambda step: not self._continues(step[0]))
            move, state = min(steps, key=lambda step: table[step[1]])
            rest.append(move)
        return rest

    def _continues(self, move: Move) -> bool:
        return bool(self.moves) and self.moves[-1][1] == move[0]

    def _slide(self, move: Move) -> tuple[str, str]:
        return self.problem._slides([*self.moves, move])[-1]

    def _mark(self, move: Move) -> Any:
        return self.scene.mark(None, move, 1)

    def _word(self, move: Move) -> str:
        return "-".join(map(str, self._mark(move)))


class _Onward(Problem[Position, Move]):
    """The same puzzle from another position. A solution is the model's own moves."""

    reversible = True

    def __init__(self, problem: Pieces, state: Position) -> None:
        self.state = state
        vars(self).update(children=problem.children, is_solution=problem.is_solution, canonical=problem.canonical)

    def root(self) -> Position:
        return self.state
