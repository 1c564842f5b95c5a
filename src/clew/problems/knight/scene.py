"""The knight on its board. A mark is the square jumped to."""

from typing import Any

from clew.view.chess import LONGEST_SIDE, notation
from clew.view.scene import Scene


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

    def solved(self, solution: Any) -> list[Any]:
        return list(solution)


SCENE = KnightsTourScene
