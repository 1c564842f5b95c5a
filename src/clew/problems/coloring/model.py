"""The textbook model of graph colouring."""

from bisect import bisect
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from clew.errors import InputError, whole_number
from clew.formats.graph import Graph, as_graph
from clew.formats.text import Source
from clew.problems.preparation import prepare
from clew.problems.settled import Settled
from clew.search.builtin import Builtin
from clew.search.goals import BEST, TREE_GOALS
from clew.search.request import Request

# The colours of the first few vertices.
Painted = tuple[int, ...]


class Coloring(Settled, Builtin[Painted, int]):
    """Colour the vertices of `graph` so that the ends of each edge differ. A solution maps vertices to 0, 1, ...

    With `colors`, find, list or count the colourings that use that many at most; `unique` counts once those that
    differ only in the names of the colours. Without, `best` finds the fewest colours: the chromatic number.

    >>> import clew
    >>> edges = [(1, 2), (1, 3), (1, 4), (2, 3), (3, 4)]
    >>> clew.count(Coloring(edges, 3)).count
    6
    >>> clew.best(Coloring(edges)).solution
    {1: 0, 2: 1, 3: 2, 4: 1}
    """

    minimize = True
    _goals = (BEST, *TREE_GOALS)
    _solver = "clew.problems.coloring.solver.specialist"
    _settled = ("graph", "colors")

    def __init__(self, graph: Any, colors: int | None = None) -> None:
        self.colors = None if colors is None else whole_number("colors", colors)
        self.graph = as_graph(graph, directed=False)
        self.n = self.graph.size
        self.palette = self.n if self.colors is None else self.colors

    @cached_property
    def earlier(self) -> list[list[int]]:
        """For each vertex, the neighbours that are coloured before it, and itself if it has a loop."""
        return prepare(len(self.graph.edges), self._list_earlier)

    def _list_earlier(self) -> list[list[int]]:
        rows = [row[: bisect(row, vertex)] for vertex, row in enumerate(self.graph.neighbours)]
        for vertex in self.graph.loops:
            rows[vertex].append(vertex)
        return rows

    def root(self) -> Painted:
        return ()

    def children(self, painted: Painted) -> Iterator[tuple[int, Painted]]:
        if len(painted) < self.n:
            for color in range(self.palette):
                yield color, painted + (color,)

    def promising(self, painted: Painted) -> bool:
        last = len(painted) - 1
        return last < 0 or all(painted[other] != painted[last] for other in self.earlier[last])

    def is_solution(self, painted: Painted) -> bool:
        return len(painted) == self.n

    def value(self, painted: Painted) -> int:
        return max(painted) + 1 if len(painted) > 0 else 0

    def bound(self, painted: Painted) -> int:
        return self.value(painted)

    def answer(self, painted: Painted, moves: tuple[int, ...]) -> dict[Hashable, int]:
        return dict(zip(self.graph.labels, painted, strict=True))

    def label(self, painted: Painted) -> str | None:
        return f"{self.graph.labels[len(painted) - 1]}={painted[-1]}" if painted else None

    @classmethod
    def from_file(
        cls,
        path: Source,
        colors: int | None = None,
        *,
        format: str | None = None,
        drop_loops: bool = False,
        **keywords: Any,
    ) -> Self:
        """Read a graph file, a map or an enrolment table. `drop_loops` leaves out edges from a vertex to itself."""
        from clew.formats.graph_files import read_graph

        graph = read_graph(path, directed=False, format=format, **keywords)
        return cls(without_loops(graph) if drop_loops else graph, colors)

    def __repr__(self) -> str:
        return f"Coloring({self.graph!r}{'' if self.colors is None else f', colors={self.colors}'})"

    def _check(self, request: Request) -> None:
        super()._check(request)
        if self.colors is None and request.goal is not BEST:
            raise InputError(f"`{request.goal}` needs a number of colors; for the fewest that will do, use best")
        if self.colors is not None and request.goal is BEST:
            raise InputError(
                "`best` finds the fewest colours, so leave colors out, or use first, solutions, count, estimate"
            )

    def _identity(self) -> object:
        return self.graph.labels, self.earlier, self.colors

    def _has_symmetry(self) -> bool:
        return True

    def _model(self, request: Request) -> "Coloring":
        if not request.unique and request.goal is not BEST:
            return self
        model = ColoringUpToRenaming.__new__(ColoringUpToRenaming)
        vars(model).update(vars(self))
        return model


class ColoringUpToRenaming(Coloring):
    """Colours that no vertex has yet are all alike, so only the first of them is tried."""

    def children(self, painted: Painted) -> Iterator[tuple[int, Painted]]:
        if len(painted) < self.n:
            for color in range(min(self.palette, self.value(painted) + 1)):
                yield color, painted + (color,)


def without_loops(graph: Graph) -> Graph:
    return replace(graph, edges=tuple((u, v) for u, v in graph.edges if u != v))
