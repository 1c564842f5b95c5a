"""An exhibit is one problem as the playground offers it: its form, its verbs, and perhaps a game."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from clew.errors import InputError
from clew.problem import Problem
from clew.search.goals import GOALS
from clew.search.request import Request
from clew.view.recording import Trace
from clew.view.trace import record, suitable_verbs
from clew.web.games.game import Game
from clew.web.inputs import Field, Inputs, checked

TRACING_SECONDS = 20.0
MOST_MOVES = 3000

VERB_NAMES = {
    "first": "First solution",
    "solutions": "All solutions",
    "best": "Best solution",
    "shortest": "Shortest solution",
    "layers": "All layers",
    "reachable": "All states, depth first",
}


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """
    Attributes:
        key: Its name in addresses.
        verbs: What the menu calls each verb that can be watched. The first is the default.
        build: Makes the problem from checked inputs and the verb, which is "play" for a game.
        presets: Inputs to start from, by name. The first is the default.
        dress: Returns a better scene than the problem alone can give.
        game: Makes the game that is played by hand.
        guard: Surrounds every call into the problem.
    """

    key: str
    name: str
    blurb: str
    verbs: Mapping[str, str]
    build: Callable[[Inputs, str], Problem[Any, Any]]
    fields: tuple[Field, ...] = ()
    presets: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    dress: Callable[[dict[str, Any], Inputs], dict[str, Any]] = lambda scene, inputs: scene
    game: Callable[[Any], Game] | None = None
    guard: Callable[[], AbstractContextManager[None]] = nullcontext

    def described(self) -> dict[str, Any]:
        """Return what the page needs to offer this exhibit."""
        texts = {"key": self.key, "name": self.name, "blurb": self.blurb, "verbs": self.verbs, "presets": self.presets}
        return {**texts, "fields": [asdict(each) for each in self._fields()], "playable": self.game is not None}

    def trace(self, given: object, verb: object) -> Trace:
        verb = next(iter(self.verbs)) if verb is None else str(verb)
        if verb not in self.verbs:
            raise InputError(f"the verb must be one of {', '.join(self.verbs)}")
        inputs = checked(self._fields(), given)
        with self.guard():
            trace = record(self.build(inputs, verb), Request(GOALS[verb], time_limit=TRACING_SECONDS))
        return replace(trace, scene=self.dress(trace.scene, inputs))

    def play(self, given: object, moves: object) -> Game:
        """Return the game after some moves."""
        if self.game is None:
            raise InputError(f"{self.name} cannot be played by hand")
        if not isinstance(moves, list) or len(moves) > MOST_MOVES:
            raise InputError(f"the moves must be a list of at most {MOST_MOVES:,}")
        game = self.game(self.build(checked(self._fields(), given), "play"))
        for move in moves:
            game.play(str(move))
        return game

    def _fields(self) -> list[Field]:
        usual: Mapping[str, str] = next(iter(self.presets.values()), {})
        return [replace(each, default=usual.get(each.name, each.default)) for each in self.fields]


def own_exhibit(problem: Problem[Any, Any], guard: Callable[[], AbstractContextManager[None]]) -> Exhibit:
    """Offer a user's problem, which no request can alter."""
    kind = type(problem)
    # A dataclass that has no docstring is given its signature as one.
    summary = (vars(kind).get("__doc__") or "").strip().partition("\n")[0]
    return Exhibit(
        key="yours",
        name=kind.__name__,
        blurb=summary if summary and not summary.startswith(f"{kind.__name__}(") else "Your own problem.",
        verbs={verb: VERB_NAMES[verb] for verb in suitable_verbs(problem)},
        build=lambda inputs, verb: problem,
        guard=guard,
    )
