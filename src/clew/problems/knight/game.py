"""A knight's tour by hand. A move is the square to jump to."""

from typing import Any

from clew.errors import InputError
from clew.formats.squares import square_name
from clew.frontend.game import UNDECIDED, Advice, Game, think
from clew.problems.hamilton.model import Hamilton
from clew.problems.knight.model import KnightsTour
from clew.result import Status
from clew.search.goals import FIRST
from clew.search.request import Request
from clew.view.chess import notation
from clew.view.text import counted

Path = tuple[int, ...]


class KnightGame(Game):
    def __init__(self, problem: KnightsTour) -> None:
        self.problem, self.path = problem, problem.root()

    def play(self, move: str) -> None:
        jumps = self._jumps(self.path)
        if move not in jumps:
            raise InputError(f"The knight cannot jump to {move[:8]}.")
        self.path = jumps[move]

    def position(self) -> dict[str, Any]:
        problem, jumps = self.problem, self._jumps(self.path)
        left = problem.rows * problem.cols - len(self.path)
        if not left:
            notice = f"Solved: all {len(self.path)} squares, each once.", "solution"
        elif not jumps:
            notice = f"No jump is left, with {counted(left, 'square')} to go. Undo.", "prune"
        elif self.path:
            notice = f"{left} to go. Each number counts the jumps on from its square: few is good.", "enter"
        else:
            notice = "Choose any square to start from.", "enter"
        return {
            "scene": {"kind": "knight", **notation(problem.rows, problem.cols)},
            "marks": [divmod(each, problem.cols) for each in self.path],
            "entries": [self._name(each) for each in self.path],
            "onward": {name: len(self._jumps(path)) for name, path in jumps.items()},
            "solved": not left,
            "notice": notice,
        }

    def advice(self) -> Advice:
        problem, path = self.problem, self.path
        if path:
            # The rest of a tour is a path from the knight through all the squares that it has not left.
            free = {each for each in range(problem.rows * problem.cols) if each not in path[:-1]}
            jumps = {each: [far for _, (_, far) in problem.children((each,)) if far in free] for each in sorted(free)}
            result = think(Hamilton(jumps, closed=False, start=path[-1]), Request(FIRST))
            rest = [self._name(each) for each in (result.solution or ())[1:]]
        else:
            result = think(problem, Request(FIRST))
            rest = [square_name(each, problem.rows) for each in result.solution or ()]
        if result.count:
            return Advice(f"This tour can be completed. Try {rest[0]}." if rest else "It is solved.", "solution", rest)
        if result.status is not Status.COMPLETE:
            return UNDECIDED
        return Advice("This tour cannot be completed. Undo some jumps." if path else "This board has no tour.", "prune")

    def _jumps(self, path: Path) -> dict[str, Path]:
        return {square_name(square, self.problem.rows): longer for square, longer in self.problem.children(path)}

    def _name(self, number: int) -> str:
        return square_name(divmod(number, self.problem.cols), self.problem.rows)
