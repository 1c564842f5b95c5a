"""What the scenes on a graph share. Marks name vertices by number."""

from collections.abc import Sequence
from typing import Any

from clew.view.scene import Scene, text

MOST_VERTICES, MOST_EDGES = 80, 600


class GraphScene(Scene):
    def fits(self) -> bool:
        graph = self.problem.graph
        return bool(graph.size <= MOST_VERTICES and len(graph.edges) <= MOST_EDGES)

    def board(self) -> dict[str, Any]:
        graph = self.problem.graph
        return drawing(graph.labels, graph.edges, graph.directed)


def drawing(labels: Sequence[Any], edges: Sequence[tuple[int, int]], directed: bool) -> dict[str, Any]:
    from clew.view.places import places

    names = [text(label) for label in labels]
    return {"kind": "graph", "names": names, "places": places(len(names), edges), "edges": edges, "directed": directed}
