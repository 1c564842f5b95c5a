"""A graph whose costs are checked, and which never changes, so that many searches can share it."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

from clew.errors import InputError
from clew.formats.amounts import exact
from clew.formats.graph import Graph, as_graph

_UNROUNDED = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Stops, and the ways between them.

    Attributes:
        labels: The label of each stop. Stops are numbered from 0.
        arcs: For each stop, the least cost of going straight to each other one.
        directed: Whether the edges were given as one-way.
        weight: What the costs were read from.
    """

    labels: tuple[Hashable, ...]
    arcs: tuple[dict[int, Any], ...]
    directed: bool
    weight: Hashable | None

    @cached_property
    def index(self) -> dict[Hashable, int]:
        return {label: stop for stop, label in enumerate(self.labels)}

    @cached_property
    def arcs_in(self) -> tuple[dict[int, Any], ...]:
        """For each stop, the least cost of coming straight from each other one."""
        return _arcs(len(self.labels), self._turned(), True) if self.directed else self.arcs

    @cached_property
    def unweighted(self) -> "Network":
        return replace(self, arcs=tuple(dict.fromkeys(costs, 1) for costs in self.arcs), weight=None)

    @cached_property
    def two_way(self) -> "Network":
        return replace(self, arcs=_arcs(len(self.labels), self._turned(), False), directed=False)

    def cost(self, stop: int, near: int) -> Any:
        """Return the cost of an arc, as a number that any engine adds exactly unless it is a float."""
        cost = self.arcs[stop][near]
        return ExactDecimal(cost) if type(cost) is Decimal else cost

    def _turned(self) -> list[tuple[int, int, Any]]:
        return [(near, stop, cost) for stop, costs in enumerate(self.arcs) for near, cost in costs.items()]

    def stop(self, label: Any, role: str) -> int:
        """Return the stop with this label, or refuse the label with the likeliest that there are."""
        try:
            return self.index[label]
        except (KeyError, TypeError):
            alike = " or ".join(map(repr, self._alike(str(label))))
            hint = f"; did you mean {alike}?" if alike else ""
            raise InputError(f"the {role} {label!r} is not in the graph{hint}") from None

    def _alike(self, text: str) -> list[Hashable]:
        from difflib import get_close_matches

        key, spelt = text.casefold().strip(), {str(label).casefold(): label for label in self.labels}
        if key in spelt:
            return [spelt[key]]
        if key.isdigit():  # A number is no likelier meant for sharing digits with another.
            return []
        containing = [name for name in spelt if key in name] if len(key) > 2 else []
        return [spelt[name] for name in dict.fromkeys(containing + get_close_matches(key, spelt, 3, 0.7))][:3]

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.labels, self.arcs, self.directed, self.weight)

    def __repr__(self) -> str:
        return f"<{'one' if self.directed else 'two'}-way network of {len(self.labels):,} stops>"


class ExactDecimal(Decimal):
    """A cost whose sums are exact. `Decimal`'s own addition would round to whatever precision the caller has set."""

    __slots__ = ()

    def __add__(self, other: Any) -> "ExactDecimal":
        return ExactDecimal(_UNROUNDED.add(self, other)) if isinstance(other, int | Decimal) else NotImplemented

    __radd__ = __add__


def as_network(given: Any, weight: Hashable | None, directed: bool | None) -> Network:
    """Copy any graph, or take a `Network` as it is."""
    if isinstance(given, Network):
        if directed and not given.directed:
            raise InputError("this network was read as two-way: give the edges again, with directed=True")
        if weight not in (None, "weight", given.weight):
            raise InputError(
                f"this network was read with weight={given.weight!r}: for {weight!r}, give the edges again"
            )
        network = given.two_way if given.directed and directed is not None and not directed else given
        return network.unweighted if weight is None else network
    if weight not in (None, "weight"):
        given = list(given) if isinstance(given, Iterator) else given
        _require_attribute(given, weight)
    graph = as_graph(given, directed=directed, weight=weight)
    costs = _costs(graph) if graph.weights else [1] * len(graph.edges)
    edges = [(stop, near, cost) for (stop, near), cost in zip(graph.edges, costs, strict=True)]
    return Network(graph.labels, _arcs(graph.size, edges, graph.directed), graph.directed, weight)


def _require_attribute(given: Any, weight: Hashable) -> None:
    """Keep a misspelt `weight` from making every edge cost 1."""
    if hasattr(given, "is_directed") and hasattr(given, "edges"):
        names = {name for *_, data in given.edges(data=True) for name in data}
        if weight not in names and given.number_of_edges():
            raise InputError(f"no edge has a {weight!r}; they have {sorted(map(str, names)) or 'no attributes'}")
    elif isinstance(given, Iterable):
        rows: Iterable[Iterable[Any]]
        if isinstance(given, Mapping):
            rows = (others.values() for others in given.values() if isinstance(others, Mapping))
        else:
            rows = (edge[2:] for edge in given if isinstance(edge, tuple | list))
        attributes = [data for row in rows for data in row if isinstance(data, Mapping)]
        if attributes and not any(weight in data for data in attributes):
            raise InputError(f"no edge has a {weight!r}")


def _arcs(size: int, edges: list[tuple[int, int, Any]], directed: bool) -> tuple[dict[int, Any], ...]:
    arcs: tuple[dict[int, Any], ...] = tuple({} for _ in range(size))
    for stop, near, cost in edges:
        if stop != near and (near not in arcs[stop] or cost < arcs[stop][near]):
            arcs[stop][near] = cost
            if not directed:
                arcs[near][stop] = cost
    return arcs


def _costs(graph: Graph) -> list[Any]:
    """Return the weights as numbers of one type, so that any two can be added."""
    costs = []
    for (stop, near), weight in zip(graph.edges, graph.weights or (), strict=True):
        cost = weight if type(weight) is int else _number(weight)
        if cost is None or cost < 0:
            fault = f"{weight!r}, which is no finite number" if cost is None else f"{cost}: a cost may not be negative"
            raise InputError(f"the edge from {graph.labels[stop]!r} to {graph.labels[near]!r} costs {fault}")
        costs.append(cost)
    types = set(map(type, costs))
    if len(types) > 1:
        # Beside an exact number that no float can stand for, a float is read as it prints.
        needs_digits = Decimal in types or any(type(cost) is int and cost > 2**53 for cost in costs)
        common: Any = Fraction if Fraction in types else Decimal if needs_digits else float
        return [common(repr(cost) if type(cost) is float else cost) for cost in costs]
    return costs


def _number(weight: Any) -> int | float | Decimal | Fraction | None:
    weight = weight.item() if hasattr(weight, "item") else weight
    if isinstance(weight, float):
        return float(weight) if math.isfinite(weight) else None
    try:
        return exact(weight, "a cost")
    except InputError:
        return None
