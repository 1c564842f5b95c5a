"""Problems on a chessboard. A square is `[row, col]`."""

from typing import Any

from clew.formats.squares import file_name
from clew.problems.queens.model import attack
from clew.view.scenes.base import Scene

LONGEST_SIDE = 50


class QueensScene(Scene):
    """A mark is `[row, col, the queens that attack it]`."""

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

    def edge(self, move: Any, depth: int) -> str:
        return ""

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        if not state:
            return None
        *earlier, last = enumerate(state)
        return [*last, [square for square in earlier if attack(square, last)]]

    def solved(self, solution: Any) -> list[Any]:
        return [[row, col, []] for row, col in enumerate(solution)]


class KnightsTourScene(Scene):
    """A mark is the square jumped to."""

    def fits(self) -> bool:
        return bool(max(self.problem.rows, self.problem.cols) <= LONGEST_SIDE)

    def board(self) -> dict[str, Any]:
        return {
            "kind": "knight",
            "noun": "square",
            **notation(self.problem.rows, self.problem.cols),
            "closed": self.problem.closed,
        }

    def edge(self, move: Any, depth: int) -> str:
        return ""

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return divmod(state[-1], self.problem.cols) if state else None

    def solved(self, solution: Any) -> list[Any]:
        return list(solution)


def notation(rows: int, cols: int) -> dict[str, list[str]]:
    """Return the captions of a board in chess notation."""
    return {"files": [file_name(col) for col in range(cols)], "ranks": [str(rows - row) for row in range(rows)]}
