"""A search through a maze. A mark is the cell stepped to, by its number in reading order."""

from typing import Any

from clew.view.scene import Scene

MOST_CELLS = 300_000


class MazeScene(Scene):
    names_moves = False

    def fits(self) -> bool:
        return len(self.problem.grid.free) <= MOST_CELLS

    def board(self) -> dict[str, Any]:
        maze, width = self.problem, self.problem.grid.width
        cells = maze.grid.free.translate(b"#." + bytes(254)).decode()
        rows = [cells[first : first + width] for first in range(0, len(cells), width)]
        goal = None if maze.goal is None else self._number(maze.goal)
        ends = {"start": self._number(maze.start), "goal": goal, "target": goal}
        return {"kind": "maze", "noun": "cell", "rows": rows, **ends}

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return self._number(state)

    def solved(self, solution: Any) -> list[Any]:
        return [self._number(cell) for cell in solution]

    def _number(self, cell: tuple[int, int]) -> int:
        return int(cell[0] * self.problem.grid.width + cell[1])


SCENE = MazeScene
