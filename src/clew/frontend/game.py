"""What every game gives the page. A position is the moves made, each as a short word, so the server keeps none."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from clew.problem import Problem
from clew.result import Result
from clew.run.runner import Run
from clew.search.request import Request
from clew.verbs import choose

THINKING_SECONDS = 15.0


class Advice(NamedTuple):
    """What a hint says, and the moves that would finish the game, if any are known.

    Attributes:
        tone: The event whose colour suits the text.
        needed: The fewest moves that finish the game, where that is a question.
    """

    text: str
    tone: str
    moves: Sequence[str] = ()
    needed: int | None = None


UNDECIDED = Advice("The search ran out of time before it could tell.", "bound")


class Game(ABC):
    @abstractmethod
    def play(self, move: str) -> None:
        """Make a move, or raise `InputError` with the reason that it is not allowed."""

    @abstractmethod
    def position(self) -> dict[str, Any]:
        """Return the `scene` and `marks` to draw, the `entries` to list, a `notice`, and the moves on offer.

        A game that joins moves into one also gives the `moves` made, as it counts them.
        """

    @abstractmethod
    def advice(self) -> Advice:
        """Say whether the game can still be finished, and how."""


def think(problem: Problem[Any, Any], request: Request) -> Result:
    """Search for as long as a person will wait. Running out of time is an answer here, and no cause for a warning."""
    request = replace(request, time_limit=THINKING_SECONDS, progress=False)
    return Run(choose(problem, request), request, quiet=True).complete()
