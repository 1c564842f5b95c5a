"""Problems on a graph. Marks name vertices by number."""

from collections.abc import Sequence
from typing import Any

from clew.search.trace.record import Look, figure
from clew.view.scenes.base import Scene, text

MOST_VERTICES, MOST_EDGES = 80, 600


class _GraphScene(Scene):
    def fits(self) -> bool:
        graph = self.problem.graph
        return bool(graph.size <= MOST_VERTICES and len(graph.edges) <= MOST_EDGES)

    def board(self) -> dict[str, Any]:
        graph = self.problem.graph
        return drawing(graph.labels, graph.edges, graph.directed)


class ColoringScene(_GraphScene):
    """A mark is `[vertex, colour, the neighbours that have that colour already]`."""

    def board(self) -> dict[str, Any]:
        return {
            **super().board(),
            "shows": "colors",
            "noun": "colour",
            "colors": min(self.problem.colors or 0, MOST_VERTICES),
        }

    def levels(self) -> list[str]:
        return [f"vertex {label}" if isinstance(label, int) else text(label) for label in self.problem.graph.labels]

    def key(self) -> str:
        return "Each node: the colour tried."

    def look(self, state: Any, move: Any, depth: int) -> Look:
        if not depth:
            return Look("start")
        clashes = [other for other in self.model.earlier[depth - 1] if state[other] == move]
        return Look(str(move), "", [depth - 1, move, clashes])

    def solved(self, solution: Any) -> list[Any]:
        return [[vertex, solution[label], []] for vertex, label in enumerate(self.problem.graph.labels)]


class HamiltonScene(_GraphScene):
    """A mark is the vertex stepped to."""

    def board(self) -> dict[str, Any]:
        return {**super().board(), "shows": "path", "noun": "vertex", "closed": self.problem.closed}

    def edge(self, move: Any, depth: int) -> str:
        return ""

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return state[-1] if state else None

    def solved(self, solution: Any) -> list[Any]:
        return [self.problem.graph.index[label] for label in solution]


class RouteScene(Scene):
    """A mark is the stop reached."""

    def fits(self) -> bool:
        arcs = self.problem.graph.arcs
        return len(arcs) <= MOST_VERTICES and sum(map(len, arcs)) <= MOST_EDGES

    def board(self) -> dict[str, Any]:
        route, network = self.problem, self.problem.graph
        edges = [(u, v) for u, costs in enumerate(network.arcs) for v in costs if network.directed or u < v]
        costs = [figure(network.arcs[u][v]) for u, v in edges]
        ends = {"source": network.index[route.source], "target": network.index.get(route.target)}
        drawn = drawing(network.labels, edges, network.directed)
        return {**drawn, **ends, "shows": "route", "noun": "place", "costs": [] if set(costs) == {"1"} else costs}

    def edge(self, move: Any, depth: int) -> str:
        return ""

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return self.problem.graph.index[state]

    def solved(self, solution: Any) -> list[Any]:
        return [self.problem.graph.index[stop] for stop in solution]


def drawing(labels: Sequence[Any], edges: Sequence[tuple[int, int]], directed: bool) -> dict[str, Any]:
    from clew.view.scenes.places import places

    names = [text(label) for label in labels]
    return {"kind": "graph", "names": names, "places": places(len(names), edges), "edges": edges, "directed": directed}
