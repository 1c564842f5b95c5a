"""The one protocol.

A *state* is a partial solution or a position. A *move* leads from a state to a *child*. The states
below the *root* form a tree, or a graph if several paths lead to one state.
"""

import inspect
from collections.abc import Hashable, Iterable
from operator import attrgetter
from types import FunctionType
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from clew.errors import InputError

State = TypeVar("State")
Move = TypeVar("Move")

METHODS = frozenset(
    {
        "root",
        "children",
        "promising",
        "is_solution",
        "value",
        "bound",
        "canonical",
        "cost",
        "heuristic",
        "answer",
        "label",
    }
)
FLAGS = frozenset({"expand_solutions", "minimize", "reversible", "graded"})
_methods_of = attrgetter(*METHODS)


class _GivesWay:
    """A method that a subclass may hide with a field. A dataclass does not take it for that field's default."""

    def __init__(self, method: Any) -> None:
        self.method = method

    def __get__(self, instance: object, owner: type) -> Any:
        if any(self.method.__name__ in inspect.get_annotations(kind) for kind in owner.__mro__):
            raise AttributeError(self.method.__name__)
        return self.method.__get__(instance, owner)


class Problem(Generic[State, Move]):
    """Subclass this, define `root` and `children`, and override whatever else the search needs.

    >>> import clew
    >>> class Bits(clew.Problem):
    ...     def root(self):
    ...         return 0
    ...     def children(self, length):
    ...         yield "0", length + 1
    ...         yield "1", length + 1
    ...     def is_solution(self, length):
    ...         return length == 2
    >>> list(clew.solutions(Bits()))
    [('0', '0'), ('0', '1'), ('1', '0'), ('1', '1')]

    Attributes:
        expand_solutions: Whether tree search goes on below a solution.
        minimize: Whether `best` seeks the least `value` rather than the greatest.
        reversible: Every move can be undone, so a repeated state lies within three layers.
        graded: Every path to a state has the same length, so a repeated state lies within one layer.
    """

    expand_solutions: bool = False
    minimize: bool = False
    reversible: bool = False
    graded: bool = False

    def root(self) -> State:
        """Return a fresh first state."""
        raise _missing(self, "root(self)")

    def children(self, state: State, /) -> Iterable[tuple[Move, State] | tuple[Any, ...]]:
        """Yield `(move, child)`, or `(move, child, cost)` where the move has a cost of its own, for `shortest`.

        In tree search this may mark scratch data that the state holds, yield, and unmark it.
        """
        raise _missing(self, "children(self, state)")

    def promising(self, state: State, /) -> bool:
        """Return false to prune this node and all below it."""
        return True

    def is_solution(self, state: State, /) -> bool:
        """Say whether a promising state is a solution."""
        return False

    def value(self, state: State, /) -> Any:
        """Return the value of a solution, for `best`."""
        raise _missing(self, "value(self, state), which `best` needs")

    def bound(self, state: State, /) -> Any:
        """Return the best value that any descendant can reach, for `best`."""
        return float("-inf" if self.minimize else "inf")

    def dominance(self, state: State, /) -> tuple[Hashable, Any]:
        """Return `(key, score)`, for `best` and `shortest`.

        Of two states with one key, one whose score is no higher cannot do better. A score may be a tuple.
        """
        raise _missing(self, "dominance(self, state)")

    def canonical(self, state: State, /) -> Hashable:
        """Return one representative for all symmetric states, for graph search."""
        return state

    def cost(self, state: State, child: State, /) -> Any:
        """Return what the move from `state` to `child` costs, for `shortest`. Never negative."""
        return 1

    def heuristic(self, state: State, /) -> Any:
        """Return a cost from `state` to a solution that is never too high, for `shortest`."""
        return 0

    def answer(self, state: State, moves: tuple[Move, ...], /) -> Any:
        """Return the solution as the user gets it. Called before anything is unmarked."""
        return moves

    def label(self, state: State, /) -> str | None:
        """Return a node's text in pictures, or `None` to show its move."""
        return None

    def why(self, state: State, /) -> str:
        """Say why a state is not promising, for pictures. By default, give the condition that decided."""
        from clew.conditions import judged

        return judged(self.promising, state)[1]

    if not TYPE_CHECKING:
        why, dominance = _GivesWay(why), _GivesWay(dominance)

        def __init_subclass__(cls, **keywords: Any) -> None:
            # Caught here because `dataclass` would take the inherited method for the field's default.
            super().__init_subclass__(**keywords)
            for name in METHODS.intersection(inspect.get_annotations(cls)):
                raise _clash(cls, name)


def overrides(problem: Problem[Any, Any], method: str) -> bool:
    """Say whether the problem has a `method` of its own."""
    return getattr(getattr(problem, method), "__func__", None) is not getattr(Problem, method)


def has_hook(problem: Problem[Any, Any], name: str) -> bool:
    """As `overrides`, for a method whose name a class is free to use for a field."""
    is_method = isinstance(inspect.getattr_static(problem, name, None), FunctionType | staticmethod | classmethod)
    return is_method and name not in getattr(problem, "__dict__", ())


def validate(problem: object) -> None:
    """Refuse what is no problem, and a problem whose fields hide its methods or whose flags are not flags."""
    if not isinstance(problem, Problem):
        if isinstance(problem, type) and issubclass(problem, Problem):
            raise InputError(f"{problem.__name__} is a class: search an instance of it, as in {problem.__name__}(...)")
        raise InputError(f"expected a clew.Problem, not {type(problem).__name__}")
    if not all(map(callable, _methods_of(problem))):
        raise _clash(type(problem), next(name for name in METHODS if not callable(getattr(problem, name))))
    for name in FLAGS:
        if callable(flag := getattr(problem, name)) or flag not in (True, False):
            raise InputError(f"{type(problem).__name__}.{name} must be True or False; if it is your own, rename it")


def _clash(kind: type, name: str) -> InputError:
    return InputError(f"the field `{name}` of {kind.__name__} hides the method Problem.{name}(): rename the field")


def _missing(problem: object, signature: str) -> InputError:
    return InputError(f"{type(problem).__name__} must define {signature}")
