"""The playground's tab."""

from clew.errors import InputError
from clew.frontend.exhibit import Exhibit, menu
from clew.frontend.inputs import Field, Inputs, square, words
from clew.problems.queens.game import QueensGame
from clew.problems.queens.model import Queens
from clew.search.goals import FIRST, SOLUTIONS, Goal


def _queens(inputs: Inputs, goal: Goal | None) -> Queens:
    squares = [square(name, inputs["n"], inputs["n"]) for name in words(inputs["fixed"], "queens")]
    if len(dict(squares)) < len(squares):
        raise InputError("two of the given queens stand in one row")
    return Queens(inputs["n"], fixed=dict(squares))


EXHIBITS = (
    Exhibit(
        key="queens",
        name="Queens",
        blurb="Place a queen in every row, so that none attacks another.",
        goals=menu(FIRST, SOLUTIONS),
        fields=(
            Field("n", "Size", "number", "4", 4, 12),
            Field("fixed", "Given queens", "word", watching_only=True, example="b4 d3"),
        ),
        build=_queens,
        game=QueensGame,
    ),
)
