"""The spy on a depth-first search of a tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from clew.brief import brief
from clew.problem import Problem, overrides
from clew.search.children import open_children, unpack
from clew.search.goals import Goal
from clew.search.trace.record import Event, Narrator, Node, Step, figure


@dataclass(slots=True)
class _Place:
    """What the search has asked about one place in the tree. It may ask twice, as when it replays a path."""

    parent: int
    number: int = -1
    promising: bool = False
    solution: bool = False
    answered: bool = False
    expanded: bool = False
    bound: str = ""
    below: list["_Place"] = field(default_factory=list)


# The spy's state: the model's state, the move that led to it, and its place.
Visit = tuple[Any, Any, _Place]


class TreeSpy(Problem[Visit, Any]):
    def __init__(self, model: Problem[Any, Any], goal: Goal, narrator: Narrator) -> None:
        self.model, self.goal, self.narrator = model, goal, narrator
        self.expand_solutions, self.minimize = model.expand_solutions, model.minimize
        self.nodes: list[Node] = []
        self._places: list[_Place] = []
        self._root = _Place(-1)
        if overrides(model, "bound"):
            vars(self)["bound"] = self._bound

    def root(self) -> Visit:
        return self.model.root(), None, self._root

    def children(self, visit: Visit) -> Iterator[tuple[Any, Visit]]:
        state, _, place = visit
        place.expanded = True
        for index, step in enumerate(open_children(self.model, state)):
            move, child = unpack(self.model, step)
            if index == len(place.below):
                place.below.append(_Place(place.number))
            yield move, (child, move, place.below[index])
        if not place.below and not place.solution:
            self.nodes[place.number].why = self.narrator.dead_end(state)

    def promising(self, visit: Visit) -> bool:
        state, move, place = visit
        if place.number < 0:
            depth = self.nodes[place.parent].depth + 1 if self.nodes else 0
            place.number = len(self.nodes)
            self.nodes.append(Node(place.parent, depth, *self.narrator.look(state, move, depth)))
            self._places.append(place)
        place.promising, self.nodes[place.number].why = self.narrator.judge(state)
        return place.promising

    def is_solution(self, visit: Visit) -> bool:
        state, _, place = visit
        place.solution = bool(self.model.is_solution(state))
        return place.solution

    def value(self, visit: Visit) -> Any:
        state, _, place = visit
        value = self.model.value(state)
        self.nodes[place.number].value = figure(value)
        return value

    def answer(self, visit: Visit, moves: tuple[Any, ...]) -> Any:
        state, _, place = visit
        answer = self.model.answer(state, moves)
        place.answered, self.nodes[place.number].answer = True, brief(answer)
        return answer

    def _bound(self, visit: Visit) -> Any:
        state, _, place = visit
        bound = self.model.bound(state)
        exact = self.narrator.exact_bound(state)
        self.nodes[place.number].bound = shown = figure(bound if exact in (None, bound) else exact)
        place.bound = shown if exact in (None, bound) else f"{shown}, rounded down to {figure(bound)},"
        return bound

    def story(self, exhausted: bool) -> list[Step]:
        """Return the steps in order. A search that `exhausted` its tree ends by backing out of the root."""
        steps: list[Step] = []
        entered: list[int] = []
        best = ""
        for node, place in zip(self.nodes, self._places, strict=True):
            while entered and entered[-1] != node.parent:
                steps.append(Step(Event.BACK, entered.pop()))
            node.step = len(steps)
            for event in self._events(place):
                steps.append(Step(event, place.number))
                if event is Event.SOLUTION:
                    best = node.value
                elif event is Event.BOUND:
                    node.why = f"bound {place.bound} cannot beat {best}"
                elif event is Event.WORSE:
                    node.why = f"value {node.value} does not beat {best}"
            if place.expanded:
                entered.append(place.number)
        return steps + [Step(Event.BACK, number) for number in reversed(entered) if exhausted]

    def _events(self, place: _Place) -> Iterator[Event]:
        if not place.promising:
            yield Event.PRUNE
            return
        # `best` asks for the answer only of a solution that it keeps.
        kept = place.solution and (place.answered or not self.goal.optimises)
        if kept:
            yield Event.SOLUTION
        if place.expanded:
            yield Event.ENTER
        elif place.solution and not self.expand_solutions:
            if not kept:
                yield Event.WORSE
        elif self.goal.optimises:
            yield Event.BOUND
