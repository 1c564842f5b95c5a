"""The knight on its board. A mark is the square jumped to."""

from typing import Any

from clew.view.chess import LONGEST_SIDE, notation
from clew.view.scene import Scene
from clew.view.text import counted


class KnightsTourScene(Scene):
    names_moves = False

    def fits(self) -> bool:
        return bool(max(self.problem.rows, self.problem.cols) <= LONGEST_SIDE)

    def board(self) -> dict[str, Any]:
        return {
            "kind": "knight",
            "noun": "square",
            **notation(self.problem.rows, self.problem.cols),
            "closed": self.problem.closed,
        }

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return divmod(state[-1], self.problem.cols) if state else None

    def dead_end(self, state: Any) -> str:
        cols = self.problem.cols
        if left := self.problem.rows * cols - len(state):
            return f"no jump leads to a new square, with {counted(left, 'square')} still to visit"
        (first_row, first_col), (row, col) = divmod(state[0], cols), divmod(state[-1], cols)
        if abs((row - first_row) * (col - first_col)) != 2:
            return f"no jump leads from {self.model.label(state)} back to {self.model.label(state[:1])}"
        return "this tour counts once, in its other direction"

    def solved(self, solution: Any) -> list[Any]:
        return list(solution)


SCENE = KnightsTourScene
