"""Queens by hand. A move is a square: it places a queen there, or takes away the one that is there."""

from itertools import product
from typing import Any

from clew.errors import InputError
from clew.formats.squares import Square, square_name
from clew.frontend.game import UNDECIDED, Advice, Game, think
from clew.frontend.inputs import square
from clew.problems.queens.model import Queens, attack
from clew.problems.queens.scene import attacks_in_words
from clew.result import Result, Status
from clew.search.goals import FIRST
from clew.search.request import Request
from clew.view.chess import notation
from clew.view.text import counted


class QueensGame(Game):
    def __init__(self, problem: Queens) -> None:
        self.n = problem.n
        self.queens: list[Square] = []

    def play(self, move: str) -> None:
        chosen = square(move, self.n, self.n)
        if chosen in self.queens:
            self.queens.remove(chosen)
        elif self._attackers(chosen):
            raise InputError(self._explain(chosen))
        else:
            self.queens.append(chosen)

    def position(self) -> dict[str, Any]:
        empty = [each for each in product(range(self.n), range(self.n)) if each not in self.queens]
        attacked = {each: attackers for each in empty if (attackers := self._attackers(each))}
        names = [self._name(queen) for queen in self.queens]
        return {
            "scene": {"kind": "queens", **notation(self.n, self.n)},
            "marks": [[*queen, []] for queen in self.queens],
            "entries": names,
            "attacked": {self._name(each): {"by": by, "text": self._explain(each)} for each, by in attacked.items()},
            "solved": len(self.queens) == self.n,
            "notice": self._notice(safe=len(empty) - len(attacked)),
            "watch": {"fixed": " ".join(names)},
        }

    def advice(self) -> Advice:
        result = self._completion(self.queens)
        if result.solution is not None:
            rest = [self._name(each) for each in enumerate(result.solution) if each not in self.queens]
            return Advice(
                f"This position can be completed. Try {rest[0]}." if rest else "It is solved.", "solution", rest
            )
        if result.status is not Status.COMPLETE:
            return UNDECIDED
        for culprit in reversed(self.queens):
            if self._completion([each for each in self.queens if each != culprit]).count:
                return Advice(f"This position cannot be completed. Without {self._name(culprit)}, it could.", "prune")
        return Advice("This position cannot be completed, and taking back one queen is not enough.", "prune")

    def _completion(self, queens: list[Square]) -> Result:
        return think(Queens(self.n, fixed=dict(queens)), Request(FIRST))

    def _notice(self, safe: int) -> tuple[str, str]:
        left = self.n - len(self.queens)
        if not left:
            return f"Solved: {self.n} queens, and none attacks another.", "solution"
        if not safe:
            return "No safe square is left. Undo, or take a queen away.", "prune"
        return f"{counted(left, 'queen')} to place, and {counted(safe, 'safe square')}.", "enter"

    def _attackers(self, target: Square) -> list[Square]:
        return [queen for queen in self.queens if attack(queen, target)]

    def _explain(self, target: Square) -> str:
        return f"{attacks_in_words(target, self._attackers(target), self.n)}."

    def _name(self, place: Square) -> str:
        return square_name(place, self.n)
