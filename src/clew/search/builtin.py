"""The base of the built-in problems: a plain textbook model that may also have a specialist."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from clew.errors import InputError
from clew.problem import FLAGS, METHODS, Move, Problem, State
from clew.result import Result
from clew.search.goals import Found, Goal
from clew.search.protocol import Control, Search, Steps, StepSearch
from clew.search.request import Request

# Returns the tuned search for a problem and a request, or `None` to use the model. With `engine="auto"`, it chooses
# from the instance and the goal alone, and keeps small searches free of Numba. It returns at once: work is for steps.
Specialist = Callable[[Any, Request], Search | None]


class Builtin(Problem[State, Move]):
    """A problem that knows which verbs suit it and how best to serve them. None of this is public.

    Attributes:
        _goals: The goals that make sense, the default first. Any other is refused with these named.
        _solver: The module whose `SPECIALISTS` maps goals to specialists. It is loaded when a search begins.
    """

    _goals: tuple[Goal, ...]
    _solver: str | None = None

    def _check(self, request: Request) -> None:
        """Refuse a verb that makes no sense for this instance."""
        if request.goal not in self._goals:
            name = type(self).__name__
            raise InputError(f"`{request.goal}` does not apply to {name}: use {', '.join(map(str, self._goals))}")

    def _specialist(self, request: Request) -> Search | None:
        """Return the tuned search, or `None` to use the model."""
        specialist = import_module(self._solver).SPECIALISTS.get(request.goal) if self._solver else None
        return specialist(self, request) if specialist else None

    def _model(self, request: Request) -> Problem[Any, Any]:
        """Return the problem that the plain engines search and pictures show."""
        return self

    def _identity(self) -> object:
        """Return the instance as plain data. Checkpoints hold its digest, so it is the same in every release."""
        raise NotImplementedError

    def _has_symmetry(self) -> bool:
        """Say whether the model and the specialist honour `unique` in tree search."""
        return False

    def _part(self, name: str) -> Any:
        """Load a module of this problem's folder, such as "verify" or "scene", or return `None` if there is none."""
        model = next(kind.__module__ for kind in type(self).__mro__ if kind.__module__.startswith("clew."))
        return part_of(model.rpartition(".")[0], name)

    def _verify(self, found: Found) -> None:
        """Check a specialist's solution by the rules alone."""
        if not self._part("verify").verify(self, found.solution, found.value):
            raise AssertionError(f"the specialist for {type(self).__name__} gave a wrong solution; please report this")

    def _scene(self, model: Problem[Any, Any]) -> Any:
        """Return how pictures show this problem, or `None` if only through its labels."""
        module = self._part("scene") if is_unchanged(self) else None
        return module and module.SCENE(self, model)

    def _solution_html(self, result: Result) -> str | None:
        """Draw a result's solution on its board, for a notebook."""
        scene = self._scene(self)
        return scene.solution_html(result) if scene else None


@cache
def part_of(package: str, name: str) -> Any:
    """Load a module of a built-in's folder, or return `None` if there is none."""
    return import_module(f"{package}.{name}") if find_spec(f"{package}.{name}") else None


def stepwise(steps: Callable[[Any, Control], Steps], when: Callable[[Any, Request], bool] | None = None) -> Specialist:
    """Return the specialist that takes these steps: always, or only `when` it suits the request."""

    def specialist(problem: Any, request: Request) -> Search | None:
        return StepSearch(partial(steps, problem)) if when is None or when(problem, request) else None

    return specialist


def is_trusted(problem: Problem[Any, Any]) -> bool:
    """Say whether all the methods are Clew's own, which have no history."""
    return is_unchanged(problem) if isinstance(problem, Builtin) else type(problem).__module__.startswith("clew.")


def is_unchanged(problem: Builtin[Any, Any]) -> bool:
    """Say whether a built-in is as Clew wrote it, and not a subclass that overrides one of its members."""
    if not METHODS.isdisjoint(vars(problem)):
        return False
    if type(problem).__module__.startswith("clew."):  # The usual case, made quick.
        return True
    classes = type(problem).__mro__
    own = next(index for index, kind in enumerate(classes) if kind.__module__.startswith("clew."))
    return not any(
        name in FLAGS or (not name.startswith("__") and (callable(member) or isinstance(member, property)))
        for kind in classes[:own]
        for name, member in vars(kind).items()
        if hasattr(classes[own], name)
    )
