"""The textbook model of a route, for Dijkstra's algorithm."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any, Self

from clew.errors import InputError
from clew.formats.text import Source
from clew.problem import Problem
from clew.problems.preparation import prepare
from clew.problems.route.network import Network, as_network
from clew.problems.settled import Settled
from clew.search.builtin import Builtin
from clew.search.goals import GRAPH_GOALS, SHORTEST
from clew.search.request import Request


class Route(Settled, Builtin[Hashable, Hashable]):
    """Go from `source` to `target` at the least cost. A solution is the stops on the way, both ends included.

    Args:
        graph: A networkx graph, a mapping of neighbours, or edges `(u, v)` or `(u, v, cost)`. Another route's
            `.graph` is ready at once, with all that was prepared for searching it.
        target: May be `None` for `layers` and `reachable`.
        weight: The attribute that holds an edge's cost. With `None`, the route has the fewest stops.
        directed: Whether edges are one-way. By default they are not, unless the graph says so.

    >>> import clew
    >>> clew.shortest(Route([("a", "b", 1), ("b", "c", 2), ("a", "c", 5)], "a", "c")).solution
    ('a', 'b', 'c')
    """

    _goals = GRAPH_GOALS
    _solver = "clew.problems.route.solver.specialist"
    _settled = ("graph", "source", "target")

    def __init__(
        self,
        graph: Any,
        source: Hashable,
        target: Hashable,
        *,
        weight: Hashable | None = "weight",
        directed: bool | None = None,
    ) -> None:
        self.graph = network = as_network(graph, weight, directed)
        self.source = network.labels[network.stop(source, "source")]
        self.target = None if target is None else network.labels[network.stop(target, "target")]
        self.reversible = not network.directed
        self._shares_graph = isinstance(graph, Network)

    @classmethod
    def from_file(cls, path: Source, *, source: Hashable, target: Hashable = None, **keywords: Any) -> Self:
        """Read a table of edges or a DIMACS `.gr` file. The other keywords are the flags of `clew route`."""
        from clew.formats.roads import read_roads

        return cls(read_roads(path, **keywords), source, target, weight=keywords.get("weight", "weight"))

    def root(self) -> Hashable:
        return self.source

    def children(self, stop: Hashable) -> Iterator[tuple[Hashable, Hashable]]:
        for near in self.graph.arcs[self.graph.index[stop]]:
            yield self.graph.labels[near], self.graph.labels[near]

    def is_solution(self, stop: Hashable) -> bool:
        return stop == self.target

    def cost(self, stop: Hashable, near: Hashable) -> Any:
        return self.graph.cost(self.graph.index[stop], self.graph.index[near])

    def answer(self, stop: Hashable, moves: tuple[Hashable, ...]) -> tuple[Hashable, ...]:
        return (self.source, *moves)

    def label(self, stop: Hashable) -> str:
        return str(stop)

    def __repr__(self) -> str:
        return f"Route({self.graph!r}, {self.source!r}, {self.target!r})"

    def _identity(self) -> object:
        return self.graph.labels, [list(costs.items()) for costs in self.graph.arcs], self.source, self.target

    def _check(self, request: Request) -> None:
        super()._check(request)
        if request.goal is SHORTEST and self.target is None:
            raise InputError("a shortest route needs a target")

    def _model(self, request: Request) -> Problem[Any, Any]:
        return _NumberedRoute(self) if request.engine == "compiled" and request.goal is SHORTEST else self


class _NumberedRoute(Problem[int, int]):
    """A route in lists of the stops' numbers, since a `Network` does not compile, and a label may be any object."""

    def __init__(self, route: Route) -> None:
        self.route, self.target = route, route.graph.index[route.target]
        costs = (cost for row in route.graph.arcs for cost in row.values())  # They are all of one type.
        if not isinstance(next(costs, 0), int | float):
            raise InputError("the compiled engine takes no exact fractions as costs: use engine auto")

    @cached_property
    def nears(self) -> list[list[int]]:
        return prepare(len(self.route.graph.arcs), lambda: [list(costs) for costs in self.route.graph.arcs])

    @cached_property
    def costs(self) -> list[list[float]]:
        return prepare(len(self.route.graph.arcs), lambda: [list(costs.values()) for costs in self.route.graph.arcs])

    def root(self) -> int:
        return self.route.graph.index[self.route.source]

    def children(self, stop: int) -> Iterator[tuple[int, int]]:
        for near in self.nears[stop]:
            yield near, near

    def is_solution(self, stop: int) -> bool:
        return stop == self.target

    def cost(self, stop: int, near: int) -> Any:
        return self.costs[stop][self.nears[stop].index(near)]

    def answer(self, stop: int, moves: tuple[int, ...]) -> tuple[Hashable, ...]:
        return (self.route.source, *(self.route.graph.labels[near] for near in moves))
