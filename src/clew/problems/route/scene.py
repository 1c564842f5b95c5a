"""A search along roads. A mark is the stop reached."""

from typing import Any

from clew.search.trace.record import figure
from clew.view.graphs import MOST_EDGES, MOST_VERTICES, drawing
from clew.view.scene import Scene


class RouteScene(Scene):
    names_moves = False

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

    def mark(self, state: Any, move: Any, depth: int) -> Any:
        return self.problem.graph.index[state]

    def solved(self, solution: Any) -> list[Any]:
        return [self.problem.graph.index[stop] for stop in solution]


SCENE = RouteScene
