"""The textbook model of Hamiltonian cycles and paths."""

from collections.abc import Hashable, Iterator
from typing import Any, Self

from clew.errors import InputError
from clew.formats.graph import as_graph
from clew.formats.text import Source
from clew.problems.settled import Settled
from clew.search.builtin import Builtin
from clew.search.goals import TREE_GOALS

Path = tuple[int, ...]


class Hamilton(Settled, Builtin[Path, int]):
    """Visit every vertex of a graph once, and if `closed`, return to the first. A solution is the vertices in order.

    Each cycle or path counts once, wherever it is entered and whichever way it is walked. A cycle is written
    from `start`; a path must begin there, and finish at `end`. Repeated edges count as one, and a loop is a cycle only
    on a lone vertex.

    >>> import clew
    >>> edges = [("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")]
    >>> clew.first(Hamilton(edges)).solution is None
    True
    >>> list(clew.solutions(Hamilton(edges, closed=False)))
    [('a', 'b', 'c', 'd'), ('b', 'a', 'c', 'd')]
    """

    _goals = TREE_GOALS
    _solver = "clew.problems.hamilton.solver.specialist"
    _settled = ("graph", "closed", "start", "end", "directed", "n")

    def __init__(
        self,
        graph: Any,
        *,
        closed: bool = True,
        start: Hashable | None = None,
        end: Hashable | None = None,
        directed: bool | None = None,
    ) -> None:
        if closed not in (True, False):
            raise InputError(f"closed must be True or False, not {closed!r}")
        self.graph = as_graph(graph, directed=directed)
        self.closed, self.start, self.directed = bool(closed), start, self.graph.directed
        self.n, self._fixed = self.graph.size, self.graph.fixed
        self._neighbours = [[0]] if self.n == 1 and self.graph.loops else self.graph.neighbours
        # The vertex that solutions begin with, or -1 if any may.
        self._origin = self.graph.vertex(start, "start") if start is not None else 0 if closed and self.n else -1
        self.end, self._end = end, -1 if end is None else self.graph.vertex(end, "end")
        if end is not None and closed:
            raise InputError("a cycle has no end: give closed=False with `end`")
        if end is not None and self._end == self._origin and self.n > 1:
            raise InputError(f"a path cannot both start and end at {end!r}: that is a cycle, which needs no end")

    @classmethod
    def from_file(
        cls,
        path: Source,
        *,
        closed: bool = True,
        start: Hashable | None = None,
        end: Hashable | None = None,
        directed: bool | None = None,
        format: str | None = None,
        **keywords: Any,
    ) -> Self:
        """Read TSPLIB, DIMACS, graph6, GraphML, GML, an edge list or an adjacency matrix."""
        from clew.formats.graph_files import read_graph

        graph = read_graph(path, directed=directed, format=format, **keywords)
        return cls(graph, closed=closed, start=start, end=end)

    def root(self) -> Path:
        return () if self._origin < 0 else (self._origin,)

    def children(self, path: Path) -> Iterator[tuple[int, Path]]:
        if len(path) == 0:
            for vertex in range(self.n):
                yield vertex, path + (vertex,)
        elif len(path) < self.n:
            for vertex in self._neighbours[path[-1]]:
                yield vertex, path + (vertex,)

    def promising(self, path: Path) -> bool:
        return len(path) == 0 or (path[-1] not in path[:-1] and (path[-1] != self._end or len(path) == self.n))

    def is_solution(self, path: Path) -> bool:
        if len(path) == 0 or len(path) < self.n or (self.closed and path[0] not in self._neighbours[path[-1]]):
            return False
        if self._end >= 0 and path[-1] != self._end:
            return False
        return self._runs_forwards(path) and all(self._uses(path, u, v) for u, v in self._fixed)

    def answer(self, path: Path, moves: tuple[int, ...]) -> tuple[Hashable, ...]:
        return tuple(self.graph.labels[vertex] for vertex in path)

    def label(self, path: Path) -> str | None:
        return str(self.graph.labels[path[-1]]) if path else None

    def __repr__(self) -> str:
        ends = "".join(f", {name}={at!r}" for name, at in (("start", self.start), ("end", self.end)) if at is not None)
        return f"Hamilton({self.graph!r}{'' if self.closed else ', closed=False'}{ends})"

    def _runs_forwards(self, path: Path) -> bool:
        """Where a solution could be walked either way, say whether this is the way that counts."""
        if self.directed or self.n == 1 or self._end >= 0:
            return True
        return path[1] < path[-1] if self.closed else self._origin >= 0 or path[0] < path[-1]

    def _uses(self, path: Path, u: int, v: int) -> bool:
        gap = path.index(v) - path.index(u)
        follows = gap == 1 or (self.closed and gap == 1 - self.n)
        precedes = gap == -1 or (self.closed and gap == self.n - 1)
        return follows or (precedes and not self.directed)

    def _identity(self) -> object:
        given = self._neighbours, self._fixed, self.directed, self.closed, self._origin, repr(self.graph.labels)
        return given if self._end < 0 else (*given, self._end)
