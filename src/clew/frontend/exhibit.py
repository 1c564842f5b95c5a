"""An exhibit is one problem as the playground offers it: its form, its verbs, and perhaps a game."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from clew.errors import InputError
from clew.frontend.game import Game
from clew.frontend.inputs import Field, Inputs, checked
from clew.problem import Problem
from clew.search.goals import BEST, FIRST, GOALS, LAYERS, REACHABLE, SHORTEST, SOLUTIONS, Goal
from clew.search.request import Request
from clew.verbs import accepts, default_goal
from clew.view.trace import Trace, record

TRACING_SECONDS = 20.0
MOST_MOVES = 3000

GOAL_NAMES = {
    FIRST: "First solution",
    SOLUTIONS: "All solutions",
    BEST: "Best solution",
    SHORTEST: "Shortest solution",
    LAYERS: "All layers",
    REACHABLE: "All states, depth first",
}


def menu(*goals: Goal) -> dict[Goal, str]:
    return {goal: GOAL_NAMES[goal] for goal in goals}


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """
    Attributes:
        key: Its name in addresses.
        goals: What the menu calls each search that can be watched. The tab opens on the first.
        build: Makes the problem from checked inputs and the goal, which is `None` for a game.
        presets: Inputs to start from, by name. The first is the default.
        dress: Returns a better scene than the problem alone can give.
        game: Makes the game that is played by hand.
        guard: Surrounds every call into the problem.
        reload: Makes the exhibit anew, for one that serves a single request.
    """

    key: str
    name: str
    blurb: str
    goals: Mapping[Goal, str]
    build: Callable[[Inputs, Goal | None], Problem[Any, Any]]
    fields: tuple[Field, ...] = ()
    presets: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    dress: Callable[[dict[str, Any], Inputs], dict[str, Any]] = lambda scene, inputs: scene
    game: Callable[[Any], Game] | None = None
    guard: Callable[[], AbstractContextManager[None]] = nullcontext
    reload: "Callable[[], Exhibit] | None" = None

    def described(self) -> dict[str, Any]:
        """Return what the page needs to offer this exhibit."""
        verbs = {goal.name: text for goal, text in self.goals.items()}
        texts = {"key": self.key, "name": self.name, "blurb": self.blurb, "verbs": verbs, "presets": self.presets}
        return {**texts, "fields": [asdict(each) for each in self._fields()], "playable": self.game is not None}

    def trace(self, given: object, verb: object) -> Trace:
        goal = next(iter(self.goals)) if verb is None else GOALS.get(str(verb))
        if goal is None or goal not in self.goals:
            raise InputError(f"the verb must be one of {', '.join(map(str, self.goals))}")
        inputs = checked(self._fields(), given)
        with self.guard():
            trace = record(self.build(inputs, goal), Request(goal, time_limit=TRACING_SECONDS))
        return replace(trace, scene=self.dress(trace.scene, inputs))

    def play(self, given: object, moves: object) -> Game:
        """Return the game after some moves."""
        if self.game is None:
            raise InputError(f"{self.name} cannot be played by hand")
        if not isinstance(moves, list) or len(moves) > MOST_MOVES:
            raise InputError(f"the moves must be a list of at most {MOST_MOVES:,}")
        # What the game's form does not show has no say in it.
        fields = self._fields()
        inputs = checked(fields, given, ignored=[each.name for each in fields if each.watching_only])
        game = self.game(self.build(inputs, None))
        for move in moves:
            game.play(str(move))
        return game

    def _fields(self) -> list[Field]:
        usual: Mapping[str, str] = next(iter(self.presets.values()), {})
        return [replace(each, default=usual.get(each.name, each.default)) for each in self.fields]


@dataclass(frozen=True, kw_only=True)
class Recorded(Exhibit):
    """A trace that is made once, since a script's input cannot be read again. It has no form and no verb."""

    kept: Trace
    goals: Mapping[Goal, str] = field(default_factory=dict)
    build: Any = None

    def trace(self, given: object, verb: object) -> Trace:
        return self.kept


def own_exhibit(load: Callable[[], Problem[Any, Any]], guard: Callable[[], AbstractContextManager[None]]) -> Exhibit:
    """Offer a user's problem. A search may leave data on the instance, so each request must `load` its own."""
    with guard():
        problem = load()
    kind = type(problem)
    # A dataclass that has no docstring is given its signature as one.
    summary = (vars(kind).get("__doc__") or "").strip().partition("\n")[0]
    return Exhibit(
        key="yours",
        name=kind.__name__,
        blurb=summary if summary and not summary.startswith(f"{kind.__name__}(") else "Your own problem.",
        goals=menu(default_goal(problem), *(goal for goal in GOAL_NAMES if accepts(problem, goal))),
        build=lambda inputs, goal: problem,
        guard=guard,
        reload=lambda: own_exhibit(load, guard),
    )
