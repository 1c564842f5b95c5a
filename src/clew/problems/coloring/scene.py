"""A graph being coloured. A mark is `[vertex, colour, the neighbours that have that colour already]`."""

from typing import Any

from clew.formats.graph_files.maps import RegionMap
from clew.search.trace.record import Look
from clew.view.graphs import MOST_VERTICES, GraphScene
from clew.view.scene import text

MOST_CELLS = 20_000


class ColoringScene(GraphScene):
    def board(self) -> dict[str, Any]:
        graph = self.problem.graph
        is_map = isinstance(graph, RegionMap) and len(graph.grid) * len(graph.grid[0]) <= MOST_CELLS
        colors = min(self.problem.colors or 0, MOST_VERTICES)
        return {**(_map(graph) if is_map else super().board()), "shows": "colors", "noun": "colour", "colors": colors}

    def levels(self) -> list[str]:
        return [f"vertex {label}" if isinstance(label, int) else text(label) for label in self.problem.graph.labels]

    def key(self) -> str:
        return "Each node: the colour tried."

    def look(self, state: Any, move: Any, depth: int) -> Look:
        if not depth:
            return Look("start")
        return Look(str(move), "", [depth - 1, move, self._clashes(state)])

    def why(self, state: Any) -> str:
        vertex, labels = len(state) - 1, self.problem.graph.labels
        other = self._clashes(state)[0]
        if other == vertex:
            return f"{labels[vertex]} has an edge to itself"
        return f"{labels[vertex]}'s neighbour {labels[other]} has colour {state[vertex]} already"

    def dead_end(self, state: Any) -> str:
        return "there is no colour to try"

    def solved(self, solution: Any) -> list[Any]:
        return [[vertex, solution[label], []] for vertex, label in enumerate(self.problem.graph.labels)]

    def _clashes(self, state: Any) -> list[int]:
        return [other for other in self.model.earlier[len(state) - 1] if state[other] == state[-1]]


def _map(graph: RegionMap) -> dict[str, Any]:
    """Give each region as its cells, which are numbered in reading order."""
    cells = [region for row in graph.grid for region in row]
    regions = [[cell for cell, owner in enumerate(cells) if owner == region] for region in range(graph.size)]
    names = [text(label) for label in graph.labels]
    return {"kind": "map", "rows": len(graph.grid), "cols": len(graph.grid[0]), "regions": regions, "names": names}


SCENE = ColoringScene
