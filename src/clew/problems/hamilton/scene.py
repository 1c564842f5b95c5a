"""A path through a graph. A mark is the vertex stepped to."""

from typing import Any

from clew.view.graphs import GraphScene


class HamiltonScene(GraphScene):
    names_moves = False

    def board(self) -> dict[str, Any]:
        return {**super().board(), "shows": "path", "noun": "vertex", "closed": self.problem.closed}

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return state[-1] if state else None

    def solved(self, solution: Any) -> list[Any]:
        return [self.problem.graph.index[label] for label in solution]


SCENE = HamiltonScene
