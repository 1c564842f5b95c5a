"""Queens on their board. A mark is `[row, col, the queens that attack it]`."""

from typing import Any

from clew.problems.queens.model import attack
from clew.view.chess import LONGEST_SIDE
from clew.view.scene import Scene


class QueensScene(Scene):
    names_moves = False

    def fits(self) -> bool:
        return bool(0 < self.problem.n <= LONGEST_SIDE)

    def board(self) -> dict[str, Any]:
        lines = [str(line) for line in range(self.problem.n)]  # As the labels and the solution count them.
        return {
            "kind": "queens",
            "noun": "square",
            "files": lines,
            "ranks": lines,
            "fixed": [*self.problem.fixed.items()],
        }

    def levels(self) -> list[str]:
        return [f"row {row}" for row in range(self.problem.n)]

    def key(self) -> str:
        return "Each node: row, column."

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        if not state:
            return None
        *earlier, last = enumerate(state)
        return [*last, [square for square in earlier if attack(square, last)]]

    def solved(self, solution: Any) -> list[Any]:
        return [[row, col, []] for row, col in enumerate(solution)]


SCENE = QueensScene
