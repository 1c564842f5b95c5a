"""The playground's tab."""

from clew.frontend.exhibit import Exhibit, menu
from clew.frontend.inputs import Field
from clew.problems.knight.game import KnightGame
from clew.problems.knight.model import KnightsTour
from clew.search.goals import FIRST, SOLUTIONS

EXHIBITS = (
    Exhibit(
        key="knight",
        name="Knight",
        blurb="Jump to every square exactly once.",
        goals=menu(FIRST, SOLUTIONS),
        fields=(
            Field("rows", "Rows", "number", "5", 3, 10),
            Field("cols", "Columns", "number", "5", 3, 10),
            Field("start", "Start", "word", "a1", watching_only=True, example="anywhere"),
            Field("closed", "Closed", "flag", watching_only=True),
        ),
        build=lambda inputs, goal: KnightsTour(
            inputs["rows"], inputs["cols"], start=inputs["start"] or None, closed=inputs["closed"]
        ),
        game=KnightGame,
    ),
)
