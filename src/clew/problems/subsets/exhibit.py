"""The playground's tab."""

from clew.frontend.exhibit import Exhibit, menu
from clew.frontend.inputs import Field, words
from clew.problems.subsets.model import Subsets
from clew.search.goals import SOLUTIONS

EXHIBITS = (
    Exhibit(
        key="subsets",
        name="Subsets",
        blurb="Take or leave each item in turn: the smallest search there is.",
        goals=menu(SOLUTIONS),
        fields=(Field("items", "Items", "text", "a b c"),),
        build=lambda inputs, goal: Subsets(words(inputs["items"].replace(",", " "), "items")),
    ),
)
