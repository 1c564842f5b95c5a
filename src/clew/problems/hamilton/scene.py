"""A path through a graph. A mark is the vertex stepped to."""

from typing import Any

from clew.view.graphs import GraphScene
from clew.view.scene import text


class HamiltonScene(GraphScene):
    names_moves = False

    def board(self) -> dict[str, Any]:
        return {**super().board(), "shows": "path", "noun": "vertex", "closed": self.problem.closed}

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return state[-1] if state else None

    def why(self, state: Any) -> str:
        return f"{self.model.label(state)} is on the path already"

    def dead_end(self, state: Any) -> str:
        problem, names = self.problem, [text(self.problem.graph.labels[vertex]) for vertex in state]
        if not state or len(state) < problem.n:
            return f"no edge leads on from {names[-1]}" if state else "the graph has no vertex"
        if problem.closed and state[0] not in problem._neighbours[state[-1]]:
            return f"no edge leads from {names[-1]} back to {names[0]}"
        if problem._runs_forwards(state):
            return "it leaves out an edge that must be used"
        if problem.closed and problem.n == 2:
            return "the way back would use the same edge again"
        forwards = "-".join([names[0], *names[:0:-1], names[0]] if problem.closed else names[::-1])
        return text(f"this is the reverse of {forwards}, and each {'cycle' if problem.closed else 'path'} counts once")

    def solved(self, solution: Any) -> list[Any]:
        return [self.problem.graph.index[label] for label in solution]


SCENE = HamiltonScene
