"""Queens on their board. A mark is `[row, col, the queens that attack it]`."""

from typing import Any

from clew.formats.squares import Square, square_name
from clew.problems.queens.model import attack
from clew.search.trace.record import Look
from clew.view.chess import LONGEST_SIDE, notation
from clew.view.scene import Scene

_LINES = {"row": "along its rank", "column": "along its file", "diagonal": "along a diagonal"}


class QueensScene(Scene):
    def fits(self) -> bool:
        return bool(0 < self.problem.n <= LONGEST_SIDE)

    def board(self) -> dict[str, Any]:
        n = self.problem.n
        return {"kind": "queens", "noun": "square", **notation(n, n), "fixed": [*self.problem.fixed.items()]}

    def levels(self) -> list[str]:
        return [f"rank {rank}" for rank in range(self.problem.n, 0, -1)]

    def look(self, state: Any, move: Any, depth: int) -> Look:
        label = square_name((depth - 1, move), self.problem.n) if depth else "start"
        return Look(label, "", self.mark(state, move, depth))

    def why(self, state: Any) -> str:
        *last, attackers = self.mark(state, None, 0)
        return attacks_in_words((last[0], last[1]), attackers, self.problem.n)

    def dead_end(self, state: Any) -> str:
        if len(state) == self.problem.n:
            return "a turned or mirrored copy of this board is the one that counts"
        return f"the given queens attack every square of rank {self.problem.n - len(state)}"

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        if not state:
            return None
        *earlier, last = enumerate(state)
        return [*last, [square for square in earlier if attack(square, last)]]

    def solved(self, solution: Any) -> list[Any]:
        return [[row, col, []] for row, col in enumerate(solution)]


def attacks_in_words(target: Square, attackers: list[Square], n: int) -> str:
    threats = [f"{square_name(each, n)} {_LINES[attack(each, target) or '']}" for each in attackers]
    return f"{square_name(target, n)} is attacked by {', and by '.join(threats)}"


SCENE = QueensScene
