"""A problem seen as a graph: its keys, its edges and its paths, all in the interpreter."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple
from weakref import WeakSet

from clew.errors import InputError
from clew.problem import Problem, has_hook, overrides
from clew.search.builtin import is_trusted
from clew.search.children import open_children, spells_costs, unpack_with_cost
from clew.search.graph.history import TRIFLING_SECONDS, History
from clew.search.graph.values import deep_contents, frozen, is_hashable, is_immutable, show

# A look at a state's children, as opposed to a search of them, stops here: `children` may be endless.
MOST_CHILDREN_INSPECTED = 1000
STATES_JUDGED = 32

# The classes that have passed `vet`.
_vetted: WeakSet[type] = WeakSet()


class UnexplainedFault(Exception):
    """The packed engine has met a cost or a path that makes no sense. The interpreter can show why."""


class CostOnMove(Exception):
    """A breadth-first search for a solution has met a move with a cost of its own, so it must start again by cost."""


class Edge(NamedTuple):
    """A move to a promising child. `place` counts the unpromising children too, and `own_cost` may be empty."""

    place: int
    move: Any
    child: Any
    key: Hashable
    own_cost: list[Any]


class Path(NamedTuple):
    """A solution, the moves to it, and their cost."""

    end: Any
    moves: Sequence[Any]
    cost: Any


class Space:
    """What one search needs to know of its problem.

    Attributes:
        seeks: Whether solutions matter, as they do to `shortest`.
        is_symmetric: Whether symmetric states count once.
        weighted: Whether the search is by cost rather than by layers.
        has_costs: Whether some moves have a cost of their own, or `None` while that is not known.
        opened: The root's moves, if a breadth-first search has left them to the search by cost.
        reversible, graded: The claim that the search relies on. At most one is true.
    """

    def __init__(self, problem: Problem[Any, Any], *, seeks: bool, unique: bool) -> None:
        self.problem, self.name, self.seeks = problem, type(problem).__name__, seeks
        self.is_symmetric = (seeks or unique) and overrides(problem, "canonical")
        self.has_costs = seeks and not is_trusted(problem) and spells_costs(problem)
        self.has_cost_method = overrides(problem, "cost")
        self.has_dominance = seeks and has_hook(problem, "dominance")
        is_guided = self.has_dominance or overrides(problem, "heuristic")
        self.weighted = seeks and bool(self.has_costs or self.has_cost_method or is_guided)
        self.opened: Iterator[Any] | None = None
        self.history = History(problem)
        self.reversible = bool(problem.reversible)
        self.graded = bool(problem.graded) and not self.reversible

    @cached_property
    def root(self) -> Any:
        """The first state. `root` is called once, whichever engines search."""
        return self.problem.root()

    @cached_property
    def may_be_unhashable(self) -> bool:
        """Whether states hold lists or the like, as the root does, so that their keys are `frozen` copies."""
        return not self.is_symmetric and not is_hashable(self.root)

    @cached_property
    def canonical(self) -> Callable[[Any], Hashable] | None:
        """What gives a state's key, unless that is the state itself."""
        return self.problem.canonical if self.is_symmetric else frozen if self.may_be_unhashable else None

    @cached_property
    def start(self) -> dict[Hashable, Any]:
        """The first layer, from key to state. It is empty unless the root is promising."""
        return {self.key(self.root): self.root} if self.problem.promising(self.root) else {}

    def key(self, state: Any) -> Hashable:
        """Return the key of a state, or explain why it has none."""
        key = self.canonical(state) if self.canonical else state
        if not is_hashable(key):
            source = f"{self.name}.canonical gave {show(key)}" if self.is_symmetric else ""
            raise InputError(
                f"{source or f'{self.name} has the state {show(state)}'}, which cannot be hashed: "
                "graph search needs states such as integers and tuples, all built as the root is"
            )
        return key

    def edges(self, state: Any) -> Iterator[Edge]:
        """Yield the moves from `state` that lead to promising children."""
        problem = self.problem
        for place, step in enumerate(open_children(problem, state)):
            move, child, own_cost = unpack_with_cost(problem, step)
            if problem.promising(child):
                yield Edge(place, move, child, self.key(child), own_cost)

    def inspect(self, state: Any) -> list[Edge]:
        """Return the edges from `state`, or the first of very many."""
        return list(islice(self.edges(state), MOST_CHILDREN_INSPECTED))

    def shows_cost(self, state: Any) -> bool:
        """Say whether a move from a state that the search has no need to expand has a cost of its own."""
        with suppress(Exception):
            return 3 in map(len, islice(self.problem.children(state), MOST_CHILDREN_INSPECTED))
        return False

    def vet(self, state: Any) -> None:
        """Refuse a state that `children` changes in place, or whose children never equal their own copies.

        The calls must be undone, so a class with much data is vetted only once.
        """
        if is_immutable(state) or (type(self.problem) in _vetted and self.history.price > TRIFLING_SECONDS / 5):
            return
        self.history.begin()
        if self.history.can_undo:
            self._vet(state)
        _vetted.add(type(self.problem))

    def _vet(self, state: Any) -> None:
        before, keys = deep_contents(state), []
        with self.history.aside():
            for edge in islice(self.edges(state), MOST_CHILDREN_INSPECTED):
                keys.append(edge.key)
                if deep_contents(state) != before:
                    raise self.changed(f", for the move {show(edge.move)}")
        if deep_contents(state) != before:
            raise self.changed()
        with self.history.aside():
            again = {edge.key for edge in self.inspect(state)}
        if len(keys) < MOST_CHILDREN_INSPECTED and again != set(keys):
            raise InputError(
                f"{self.name}.children gave unequal states when called twice, so no repeat would be recognised: "
                "graph search needs states that compare by value, such as tuples and frozen dataclasses"
            )

    def changed(self, when: str = "") -> InputError:
        """Explain that a state was changed in place."""
        return InputError(
            f"{self.name}.children changed a state in place{when}: graph search keeps states, "
            "so each child must be a new one, such as a tuple"
        )

    def first_states(self, most: int) -> list[Any]:
        """Return the states nearest to the root."""
        met = dict(self.start)
        states = list(met.values())
        for state in states:
            for edge in self.inspect(state):
                if len(states) >= most:
                    return states
                if edge.key not in met:
                    met[edge.key] = edge.child
                    states.append(edge.child)
        return states

    def keys_are_states(self) -> bool:
        """Say whether canonical forms can be expanded in place of their states, judging by the first few."""
        if not self.is_symmetric:
            return True
        for state in self.first_states(STATES_JUDGED):
            key, expected = self.key(state), {edge.key for edge in self.inspect(state)}
            try:
                if {edge.key for edge in self.inspect(key)} != expected or self.key(key) != key:
                    return False
            except Exception:  # The problem's methods may fail in any way on what is no state.
                return False
        return True
