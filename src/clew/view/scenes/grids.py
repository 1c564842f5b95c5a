"""Mazes and sliding pieces. A cell is named by its number in reading order."""

from typing import Any

from clew.problems.sliding.places import cells_of
from clew.view.scenes.base import Scene, text

MOST_MAZE_CELLS = 300_000


class MazeScene(Scene):
    """A mark is the cell stepped to."""

    def fits(self) -> bool:
        return len(self.problem.grid.free) <= MOST_MAZE_CELLS

    def board(self) -> dict[str, Any]:
        maze, width = self.problem, self.problem.grid.width
        cells = maze.grid.free.translate(b"#." + bytes(254)).decode()
        rows = [cells[first : first + width] for first in range(0, len(cells), width)]
        goal = None if maze.goal is None else self._number(maze.goal)
        return {"kind": "maze", "noun": "cell", "rows": rows, "start": self._number(maze.start), "goal": goal}

    def edge(self, move: Any, depth: int) -> str:
        return ""

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return self._number(state)

    def solved(self, solution: Any) -> list[Any]:
        return [self._number(cell) for cell in solution]

    def _number(self, cell: tuple[int, int]) -> int:
        return int(cell[0] * self.problem.grid.width + cell[1])


class SlidingBlocksScene(Scene):
    """A piece lies at its first cell. A mark is `[where a piece lay, where it lies now]`."""

    style = "blocks"

    def board(self) -> dict[str, Any]:
        problem = self.problem
        kinds = {kind for (kind, _), place in problem._places.number.items() if place in problem._targets}
        heroes = {place for (kind, _), place in problem._places.number.items() if kind in kinds}
        pieces = [
            {"name": text(name), "cells": [*cells_of(problem._covers[place])], "hero": place in heroes}
            for place, name in problem._names.items()
        ]
        return {
            "kind": "blocks",
            "style": self.style,
            "rows": problem._places.height,
            "cols": problem._places.width,
            "walls": [*cells_of(problem._places.walls)],
            "goal": [[*cells_of(problem._covers[place])] for place in problem._targets],
            "pieces": pieces,
        }

    def edge(self, move: Any, depth: int) -> str:
        return ""

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return [next(cells_of(self.problem._covers[place])) for place in move] if depth else None

    def solved(self, solution: Any) -> list[Any]:
        problem, marks = self.problem, []
        at = {name: place for place, name in problem._names.items()}
        for name, headings in solution:
            start = at[name]
            at[name] = problem._slid(start, headings)
            marks.append(self.mark(None, (start, at[name]), 1))
        return marks


class RushHourScene(SlidingBlocksScene):
    style = "cars"
