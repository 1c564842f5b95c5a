"""The spy on a search of a graph. It records the tree of first arrivals, and of cheaper ones in a search by cost."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any

from clew.problem import Problem, overrides
from clew.result import Status
from clew.search.children import open_children, unpack, unpack_with_cost
from clew.search.graph.cheapest import estimate, price
from clew.search.graph.space import Edge, Space
from clew.search.protocol import Stop
from clew.search.request import Request
from clew.search.trace.record import Event, Narrator, Node, Step, figure


class GraphSpy(Problem[Any, Any]):
    """The states are the model's own, since the search hashes and compares them.

    The spy is neither `reversible` nor `graded`. Those flags save memory and leave the order alone, but the
    engine tests them by looking ahead, which would be recorded as part of the search.
    """

    def __init__(self, model: Problem[Any, Any], request: Request, narrator: Narrator) -> None:
        self.model, self.request, self.narrator = model, request, narrator
        self._space = Space(model, seeks=request.goal.seeks, unique=request.unique)
        self.by_cost, self._key = self._space.weighted or self._meets_cost(), self._space.key
        self._price: Any = 1
        self.nodes: list[Node] = []
        self._steps: list[Step] = []
        self._lazy = request.goal.lists
        self._numbers: dict[Hashable, int] = {}
        self._costs: list[Any] = []
        self._expanded: set[int] = set()
        self._goal: int | None = None
        for name in ("promising", "canonical", "heuristic", "answer"):
            if overrides(model, name):
                vars(self)[name] = getattr(model, name)
        if self.by_cost:  # The engine asks just after the move is yielded.
            vars(self)["cost"] = lambda state, child: self._price

    def _meets_cost(self) -> bool:
        """Say whether a move with a cost of its own lies within the trace's reach, though `children` shows none."""
        space = Space(self.model, seeks=self.request.goal.seeks, unique=self.request.unique)
        if space.has_costs is None:
            space.history.begin()
            with suppress(Exception), space.history.aside():  # The search itself will say what is wrong.
                return any(map(space.shows_cost, space.first_states(self.request.node_limit or 0)))
        return False

    def root(self) -> Any:
        state = self.model.root()
        if not self.nodes:
            self._add(state, None, -1, 0)
            if not self._space.start:  # This also names the model, not the spy, if its states are unfit.
                self._steps.append(Step(Event.PRUNE, 0))
                self.nodes[0].why = self.narrator.judge(state)[1]
            elif not self._lazy:
                self._steps.append(Step(Event.START, 0))
                if self._space.seeks:  # The engine may test the root's children before it asks.
                    self.is_solution(state)
        return state

    def children(self, state: Any) -> Iterator[tuple[Any, Any]]:
        number = self._numbers.get(self._key(state))
        # After the goal, the engine only walks the path back.
        if number is None or self._goal is not None:
            for step in open_children(self.model, state):
                move, child = unpack(self.model, step)
                yield move, child
            return
        if number not in self._expanded:
            self._expanded.add(number)
            self._steps.append(Step(Event.ENTER, number))
        for step in open_children(self.model, state):
            move, child, own_cost = unpack_with_cost(self.model, step)
            if self._goal is None and self.model.promising(child):
                self._price = price(self._space, state, Edge(0, move, child, None, own_cost)) if self.by_cost else 1
                self._meet(number, move, child)
            yield move, child
        if self._lazy:
            self._steps.append(Step(Event.BACK, number))

    def is_solution(self, state: Any) -> bool:
        solution = self.model.is_solution(state)
        if solution and self._goal is None and (number := self._numbers.get(self._key(state))) is not None:
            self._goal = number
            self._steps.append(Step(Event.SOLUTION, number))
        return solution

    def story(self, exhausted: bool) -> list[Step]:
        """Return the steps in order."""
        while self.nodes and self.nodes[-1].step >= len(self._steps):  # Met, but the search stopped before its step.
            self.nodes.pop()
        return self._steps

    def _meet(self, parent: int, move: Any, child: Any) -> None:
        cost = self._costs[parent] + self._price
        known = self._numbers.get(self._key(child))
        if known is None or (self.by_cost and cost < self._costs[known]):
            if len(self.nodes) == self.request.node_limit:
                raise Stop(Status.NODE_LIMIT)
            self._add(child, move, parent, cost)

    def _add(self, state: Any, move: Any, parent: int, cost: Any) -> None:
        self._numbers[self._key(state)] = len(self.nodes)
        depth = self.nodes[parent].depth + 1 if self.nodes else 0
        # Depth first, a state appears as it is entered. Otherwise it appears as its parent is.
        step = len(self._steps) - 1 if self.nodes and not self._lazy else len(self._steps)
        node = Node(parent, depth, *self.narrator.look(state, move, depth), step=step)
        if self.by_cost:
            node.value = figure(cost)
            node.bound = figure(cost + estimate(self._space, state)) if overrides(self.model, "heuristic") else ""
        self.nodes.append(node)
        self._costs.append(cost)
