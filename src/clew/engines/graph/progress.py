"""What a graph search has established, kept in the runner's tally."""

from collections.abc import Iterable
from typing import Any

from clew.engines.graph.space import Space
from clew.engines.search import UNLIMITED, Control, Stop
from clew.result import Status

STEP_SECONDS = 0.02


class Progress:
    """The tally only ever advances, so an engine that takes over may start again without losing what is known."""

    def __init__(self, space: Space, control: Control) -> None:
        self.space, self.control, self.tally = space, control, control.tally
        limit = control.request.node_limit
        self.most_nodes = UNLIMITED if limit is None else limit
        self._counted = 0

    def visit(self, nodes: int) -> None:
        """Note that the search has met this many states in all, and stop it if the node limit forbids that."""
        self.tally.nodes = self.tally.promising = max(self.tally.nodes, min(nodes, self.most_nodes))
        if nodes > self.most_nodes:
            raise Stop(Status.NODE_LIMIT)

    def add_layer(self, sizes: list[int], nodes: int, last: Iterable[Any]) -> None:
        """Record that the last of `sizes` is whole. `nodes` is their sum."""
        self.visit(nodes)
        if self.space.seeks:
            self.rule_out(len(sizes))
        elif nodes >= self._counted:
            self._counted = self.tally.count = nodes
            self.tally.layers, self.tally.last = sizes, last

    def rule_out(self, bound: Any) -> None:
        """Record that no solution costs less than `bound`."""
        if self.tally.bound is None or bound > self.tally.bound:
            self.tally.bound = bound

    def goes_deeper(self, sizes: list[int]) -> bool:
        """Say whether `max_depth` allows another layer."""
        most = self.control.request.max_depth
        return most is None or len(sizes) <= most

    def solve(self, places: Iterable[int], value: Any, nodes: int) -> None:
        """Record the path to the solution, as places among children."""
        self.visit(nodes)
        self.tally.nodes = self.tally.promising = nodes
        self.tally.found = self.space.replay(places, value)

    def exhaust(self, states: int) -> None:
        """Record that these are all the states there are."""
        self.tally.exhausted = True
        if self.space.seeks:
            symmetry = ", up to symmetry" if self.space.canonical else ""
            many = f"no solution lies among all {states:,} reachable states{symmetry}"
            few = ("the start is not promising", "the start is no solution, and no move leads anywhere else")
            self.tally.reason = many if states > 1 else few[states]
