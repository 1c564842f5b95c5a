"""Checking what graph search takes on trust, on a sample of the states.

The sample is the states nearest to the root and then, if there is a heuristic, those that it leads to. Every fault
that is reported is real; one that lies beyond the sample is missed.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import count
from time import perf_counter
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.problem import Problem, overrides
from clew.search.check.dominance import Standing, distances, refutations, reversed_links
from clew.search.check.fault import Fault
from clew.search.graph import claims
from clew.search.graph.cheapest import estimate, exceeds, price, too_high
from clew.search.graph.space import MOST_CHILDREN_INSPECTED, Edge, Space
from clew.search.graph.values import show
from clew.search.protocol import STEP_SECONDS, Control, Steps
from clew.search.tree.merging.memo import checked_claim

STATES_SAMPLED = 2_500
STATES_TRIED_WHOLE = 100


class _Node(NamedTuple):
    state: Any
    depth: int
    parent: "_Node | None" = None
    move: Any = None

    def path(self) -> tuple[Any, ...]:
        moves, node = [], self
        while node.parent:
            moves.append(node.move)
            node = node.parent
        return tuple(reversed(moves))


def check_graph(problem: Problem[Any, Any], control: Control, faults: list[Fault]) -> Steps:
    """Add to `faults` the first fault of `children`, of each claim, and of each method that graph search asks."""
    pause = perf_counter() + STEP_SECONDS
    for nodes in _Audit(problem, faults).run():
        control.tally.nodes += nodes
        if perf_counter() > pause or control.nodes_left <= 0:
            yield ()
            pause = perf_counter() + STEP_SECONDS


class _Audit:
    """States are told apart as they are, not by `canonical`, unless they cannot be hashed without it."""

    def __init__(self, problem: Problem[Any, Any], faults: list[Fault]) -> None:
        self.problem, self.faults, self.blamed = problem, faults, set[str]()
        self.merged = Space(problem, seeks=True, unique=True)
        self.space = Space(problem, seeks=False, unique=not _is_hashable(problem.root()))
        self.nodes: dict[Hashable, _Node] = {}
        self.edges: dict[Hashable, list[Edge]] = {}
        self.arrivals: dict[Hashable, list[tuple[Hashable, Any]]] = defaultdict(list)

    def run(self) -> Iterator[int]:
        """Work, and now and then yield how many more states have been checked."""
        root = _Node(self.problem.root(), 0)
        start = self._attempt("children", root, lambda: self.space.start) or {}
        self.nodes = {key: _Node(state, 0) for key, state in start.items()}
        yield from self._explore(lambda node: node.depth)
        if overrides(self.problem, "heuristic"):
            yield from self._explore(self._estimate)
            yield from self._check_heuristic()
        if self._drops_states and not self.blamed & {"children", "cost", "dominance"}:
            yield from self._check_dominance(start)
        if self.problem.reversible:
            yield from self._check_reversible()

    @property
    def _drops_states(self) -> bool:
        """Whether there is a `dominance` that is meant for `shortest`. With `value` and no costs it is for `best`."""
        problem, has_costs = self.problem, any(edge.own_cost for edges in self.edges.values() for edge in edges)
        has_costs = has_costs or overrides(problem, "cost") or overrides(problem, "heuristic")
        return self.merged.has_dominance and (has_costs or not overrides(problem, "value"))

    def _explore(self, rank: Callable[[_Node], Any]) -> Iterator[int]:
        order = count()
        queue = sorted((rank(node), next(order), key) for key, node in self.nodes.items() if key not in self.edges)
        for _ in range(STATES_SAMPLED):
            if not queue or "children" in self.blamed:
                return
            for key in self._expand(heappop(queue)[2]):
                heappush(queue, (rank(self.nodes[key]), next(order), key))
            yield 1

    def _expand(self, key: Hashable) -> list[Hashable]:
        """Check one state and its moves. Return the keys of the children that are new."""
        node, space, new = self.nodes[key], self.space, []
        self._attempt("children", node, space.vet, node.state)
        self.edges[key] = edges = self._attempt("children", node, space.inspect, node.state) or []
        if "children" in self.blamed:
            return []
        if self.merged.is_symmetric and "canonical" not in self.blamed:
            self._attempt("canonical", node, self._check_canonical, node.state)
        for edge in edges:
            if edge.key not in self.nodes:
                self.nodes[edge.key] = _Node(edge.child, node.depth + 1, node, edge.move)
                new.append(edge.key)
            self._check_move(key, node, edge)
        return new

    def _check_move(self, key: Hashable, node: _Node, edge: Edge) -> None:
        space, known = self.space, self.nodes[edge.key]
        cost = self._attempt("cost", node, price, space, node.state, edge)
        if cost is not None:
            self.arrivals[edge.key].append((key, cost))
        if self.problem.graded and known.depth != node.depth + 1:
            self._blame("graded", claims.ungraded(space, node.state, edge, (known.depth, node.depth + 1)), node)

    def _check_reversible(self) -> Iterator[int]:
        """Check the moves between sampled states, and all those of the first few, which cost far more."""
        for rank, (key, edges) in enumerate(self.edges.items()):
            node = self.nodes[key]
            for edge in edges:
                if self.blamed & {"children", "reversible"}:
                    return
                back = self.edges.get(edge.key)
                is_suspect = rank < STATES_TRIED_WHOLE if back is None else all(way.key != key for way in back)
                undoes = partial(self._has_way_back, key, edge)
                if is_suspect and self._attempt("children", self.nodes[edge.key], undoes) is False:
                    self._blame("reversible", claims.one_way(self.space, node.state, edge), node)
            yield 0

    def _has_way_back(self, key: Hashable, edge: Edge) -> bool:
        return edge.key == key or any(back.key == key for back in self.space.edges(edge.child))

    def _check_canonical(self, state: Any) -> None:
        """Hold a state to its representative. Then any two states with one representative are alike."""
        merged, problem = self.merged, self.problem
        twin = merged.key(state)
        if _is_hashable(state) and twin == state:
            return
        gives, moves = f"{merged.name}.canonical gives {show(twin)} for {show(state)}", self._priced_moves(state)
        try:
            differences = {
                "which it maps to something else again": merged.key(twin) != twin,
                "but only one of them is promising": not problem.promising(twin),
                "but only one of them is a solution": bool(problem.is_solution(twin))
                != bool(problem.is_solution(state)),
                "but their moves lead to different states or differ in cost": not _agree(
                    self._priced_moves(twin), moves
                ),
            }
        except Exception as error:  # The problem's methods may fail in any way on what is no state.
            raise InputError(f"{gives}, which must be a state, but its methods raise {error!r}") from None
        for difference, is_found in differences.items():
            if is_found:
                raise InputError(f"{gives}, {difference}")

    def _priced_moves(self, state: Any) -> dict[Hashable, Any]:
        moves: dict[Hashable, Any] = {}
        for edge in self.merged.inspect(state):
            (cost,) = edge.own_cost or [self.problem.cost(state, edge.child)]
            moves[edge.key] = min(cost, moves.get(edge.key, cost))
        return moves

    def _check_heuristic(self) -> Iterator[int]:
        """Work back from the solutions in the sample. No heuristic may exceed the cost of a path that exists."""
        for key, cost in self._costs_left().items():
            node = self.nodes[key]
            if exceeds(left := self._estimate(node), cost):
                self._blame("heuristic", too_high(self.space, node.state, left, cost), node)
            yield 0

    def _check_dominance(self, start: Iterable[Hashable]) -> Iterator[int]:
        problem, groups, most = self.problem, defaultdict[Hashable, list[Standing]](list), self._costs_left()
        unknown = [
            key for key in self.nodes if key not in self.edges or len(self.edges[key]) == MOST_CHILDREN_INSPECTED
        ]
        least = self._costs_left(unknown)
        for key, spent in distances(start, reversed_links(self.arrivals)).items():
            state = self.nodes[key].state
            if claim := self._attempt("dominance", self.nodes[key], checked_claim, problem, problem.dominance(state)):
                groups[claim[0]].append(Standing(key, state, claim[1], spent, least.get(key, math.inf), most.get(key)))
            yield 0
        for group in groups.values():
            for lower in group:
                if lower.most is not None and (message := next(refutations(lower, group), None)):
                    return self._blame("dominance", message, self.nodes[lower.key])
                yield 0
        return None

    def _costs_left(self, also: Iterable[Hashable] = ()) -> dict[Hashable, Any]:
        """Return the least cost, within the sample, from each state to a solution or to one of `also`."""
        solutions = [key for key, node in self.nodes.items() if self.problem.is_solution(node.state)]
        return distances([*solutions, *also], self.arrivals)

    def _estimate(self, node: _Node) -> Any:
        return self._attempt("heuristic", node, estimate, self.space, node.state) or 0

    def _attempt(self, method: str, node: _Node, call: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return call(*arguments)
        except InputError as error:
            self._blame(method, str(error), node)
            return None

    def _blame(self, method: str, message: str, node: _Node) -> None:
        if method not in self.blamed:
            self.blamed.add(method)
            self.faults.append(Fault(method, message, node.path()))


def _is_hashable(state: Any) -> bool:
    try:
        hash(state)
    except TypeError:
        return False
    return True


def _agree(moves: dict[Hashable, Any], others: dict[Hashable, Any]) -> bool:
    return moves.keys() == others.keys() and not any(
        exceeds(cost, others[key]) or exceeds(others[key], cost) for key, cost in moves.items()
    )
