"""The playground's tab."""

from clew.frontend.exhibit import Exhibit, menu
from clew.frontend.inputs import Field, Inputs
from clew.problems.knight.game import KnightGame
from clew.problems.knight.model import KnightsTour
from clew.search.goals import FIRST, SOLUTIONS, Goal


def _knight(inputs: Inputs, goal: Goal | None) -> KnightsTour:
    start = inputs["start"] if goal is not None and inputs["start"] else None
    return KnightsTour(inputs["rows"], inputs["cols"], start=start, closed=inputs["closed"] and goal is not None)


EXHIBITS = (
    Exhibit(
        key="knight",
        name="Knight",
        blurb="Jump to every square exactly once.",
        goals=menu(FIRST, SOLUTIONS),
        fields=(
            Field("rows", "Rows", "number", "5", 3, 10),
            Field("cols", "Columns", "number", "5", 3, 10),
            Field("start", "Start", "word", "e5", watching_only=True, example="anywhere"),
            Field("closed", "Closed", "flag", watching_only=True),
        ),
        build=_knight,
        game=KnightGame,
    ),
)
