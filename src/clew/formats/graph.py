"""Any graph that a user may give, as plain data: labels outside, integers inside.

A *vertex* is a number from 0, and its *label* is what the user calls it. Vertices are numbered in the order in
which their labels first appear. A set has no such order, so it is sorted, and every process gets the same numbers.
"""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Number
from typing import Any

from clew.errors import InputError

Edge = tuple[int, int]
LabelledEdge = tuple[Any, Any, Any]

_NO_WEIGHT = object()
_KINDS = "a networkx graph, a mapping of neighbours, or edges (u, v) or (u, v, weight)"


@dataclass(frozen=True)
class Graph:
    """A graph as it was given, with its loops and repeated edges.

    Attributes:
        labels: The label of each vertex.
        edges: Pairs of vertices. If the graph is not `directed`, each stands for both directions.
        weights: For each edge, its weight as given, unchecked, or 1 if none has any. `None` if they were not asked for.
        fixed: The edges that a TSPLIB file says every tour must use.
    """

    labels: tuple[Hashable, ...]
    edges: tuple[Edge, ...]
    directed: bool = False
    weights: tuple[Any, ...] | None = None
    fixed: tuple[Edge, ...] = ()

    @property
    def size(self) -> int:
        """The number of vertices."""
        return len(self.labels)

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """For each vertex, the others that an edge leads to: each once, ascending."""
        return _adjacency(self.size, self.edges, self.directed)

    @cached_property
    def predecessors(self) -> list[list[int]]:
        """For each vertex, the others from which an edge leads to it: each once, ascending."""
        return _adjacency(self.size, ((v, u) for u, v in self.edges), True) if self.directed else self.neighbours

    @cached_property
    def loops(self) -> list[int]:
        """The vertices that have an edge to themselves, ascending."""
        return sorted({u for u, v in self.edges if u == v})

    @cached_property
    def index(self) -> dict[Hashable, int]:
        """The vertex of each label."""
        return {label: vertex for vertex, label in enumerate(self.labels)}

    def vertex(self, label: Any, role: str = "vertex") -> int:
        """Return the vertex with this label, or refuse the label under the name `role`."""
        try:
            return self.index[label]
        except (KeyError, TypeError):
            alike = [other for other in self.labels if str(other).casefold() == str(label).casefold()]
            hint = f"; did you mean {alike[0]!r}?" if alike else ""
            raise InputError(f"the {role} {label!r} is not in the graph{hint}") from None

    def __repr__(self) -> str:
        return f"<{'directed ' if self.directed else ''}graph of {self.size:,} vertices and {len(self.edges):,} edges>"


@dataclass(frozen=True, repr=False)
class Timetable(Graph):
    """A graph of exams that clash, whose colours are time slots."""


def as_graph(given: Any, *, directed: bool | None = None, weight: Hashable | None = None) -> Graph:
    """Copy a networkx graph, a mapping of neighbours, or edges. Weights are kept if `weight` names them.

    >>> graph = as_graph({"a": {"c", "b"}, "d": []})
    >>> graph.labels, graph.neighbours
    (('a', 'd', 'b', 'c'), [[2, 3], [], [0], [0]])
    >>> as_graph([("a", "b"), ("b", "c")], weight="weight").weights
    (1, 1)
    """
    if directed not in (None, True, False):
        raise InputError(f"directed must be True, False or None, not {directed!r}")
    if isinstance(given, Graph):
        weights = None if weight is None else given.weights or (1,) * len(given.edges)
        return replace(given, directed=given.directed if directed is None else bool(directed), weights=weights)
    labels: Iterable[Any] = ()
    if hasattr(given, "is_directed") and hasattr(given, "edges"):
        directed = given.is_directed() if directed is None else directed
        source = given.to_directed(as_view=True) if directed and not given.is_directed() else given
        labels, edges = given.nodes, source.edges(data=True)
    elif isinstance(given, Mapping):
        labels, edges = given, _edges_of_mapping(given)
    else:
        edges = _edges_of_list(given)
    return _numbered(labels, edges, bool(directed), weight)


def _numbered(labels: Iterable[Any], edges: Iterable[LabelledEdge], directed: bool, weight: Hashable | None) -> Graph:
    index = {label: vertex for vertex, label in enumerate(labels)}
    pairs, weights = [], []
    for u, v, data in edges:
        try:
            pairs.append((index.setdefault(u, len(index)), index.setdefault(v, len(index))))
        except TypeError:
            raise InputError(f"the ends of an edge must be hashable, as text and tuples are: {u!r}, {v!r}") from None
        if weight is not None:
            weights.append(data.get(weight, _NO_WEIGHT) if isinstance(data, Mapping) else data)
    for label in index:
        if label is None or (isinstance(label, float) and label != label):
            raise InputError(f"{label} cannot be a vertex: is the end of an edge missing?")
    if bare := [pair for pair, each in zip(pairs, weights, strict=False) if each is _NO_WEIGHT]:
        if len(bare) < len(pairs):
            u, v = (list(index)[end] for end in bare[0])
            raise InputError(f"the edge from {u!r} to {v!r} has no {weight!r}, as others have")
        weights = [1] * len(pairs)
    return Graph(tuple(index), tuple(pairs), directed, None if weight is None else tuple(weights))


def _edges_of_list(given: Any) -> Iterator[LabelledEdge]:
    if isinstance(given, str | bytes | os.PathLike):
        raise InputError(f"graph must be {_KINDS}, not {given!r}; to read a file, use from_file")
    if not isinstance(given, Iterable):
        raise InputError(f"graph must be {_KINDS}, not {given!r}")
    # A pandas table would iterate over the names of its columns.
    for edge in given.itertuples(index=False, name=None) if hasattr(given, "itertuples") else _in_order(given):
        fields = edge if type(edge) is tuple else tuple(_in_order(edge)) if _is_collection(edge) else ()
        if len(fields) not in (2, 3) or (len(fields) == 3 and isinstance(edge, Set)):
            raise InputError(f"an edge must be (u, v) or (u, v, weight), not {edge!r}")
        yield fields[0], fields[1], fields[2] if len(fields) == 3 else _NO_WEIGHT


def _edges_of_mapping(given: Mapping[Any, Any]) -> Iterator[LabelledEdge]:
    for label, others in given.items():
        if not _is_collection(others):
            raise InputError(f"the neighbours of {label!r} must be a list, a set or a mapping, not {others!r}")
    rows = {label: others if isinstance(others, Mapping) else _in_order(others) for label, others in given.items()}
    paired = _lists_weights(rows)
    for label, others in rows.items():
        if isinstance(others, Mapping):
            yield from ((label, other, data) for other, data in others.items())
        else:
            yield from ((label, *entry) if paired else (label, entry, _NO_WEIGHT) for entry in others)


def _lists_weights(rows: Mapping[Any, Any]) -> bool:
    """Tell neighbours listed as `(label, weight)` from neighbours whose labels are pairs, such as grid cells."""
    entries = [entry for others in rows.values() if not isinstance(others, Mapping) for entry in others]
    if not all(
        isinstance(entry, tuple | list) and len(entry) == 2 and isinstance(entry[1], Number) for entry in entries
    ):
        return False
    if not any(isinstance(label, tuple) for label in rows):
        return True
    return all(isinstance(entry[0], tuple) for entry in entries) and not all(
        isinstance(label, tuple) and len(label) == 2 and isinstance(label[0], tuple) for label in rows
    )


def _is_collection(thing: Any) -> bool:
    return isinstance(thing, Iterable) and not isinstance(thing, str | bytes)


def _in_order(things: Iterable[Any]) -> list[Any]:
    if isinstance(things, set | frozenset):
        return sorted(things, key=_rank)
    return list(things.tolist() if hasattr(things, "tolist") else things)


def _rank(label: Any) -> tuple[int, Any]:
    """A sort key that orders labels of any mix of types, and alike in every process."""
    if isinstance(label, int | float):
        return 0, label
    if isinstance(label, str):
        return 1, label
    if isinstance(label, tuple):
        return 2, [_rank(part) for part in label]
    if isinstance(label, frozenset):
        return 3, sorted(map(_rank, label))
    return 4, repr(label)


def _adjacency(size: int, edges: Iterable[Edge], directed: bool) -> list[list[int]]:
    rows: list[list[int]] = [[] for _ in range(size)]
    for u, v in edges:
        if u != v:
            rows[u].append(v)
            if not directed:
                rows[v].append(u)
    return [sorted(set(row)) for row in rows]
