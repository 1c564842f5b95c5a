"""The playground's tab."""

from clew.frontend.exhibit import Exhibit, menu
from clew.frontend.inputs import Field, Inputs, numbers
from clew.problems.knapsack.model import Knapsack
from clew.search.goals import BEST, SOLUTIONS, Goal

KNAPSACKS = {
    "Textbook": {"values": "40 30 50 10", "weights": "2 5 10 5", "capacity": "16"},
    "Greed fails": {"values": "60 100 120", "weights": "10 20 30", "capacity": "50"},
    "Eight items": {"values": "24 41 33 52 18 45 29 37", "weights": "4 8 7 12 5 13 9 14", "capacity": "34"},
}


def _knapsack(inputs: Inputs, goal: Goal | None) -> Knapsack:
    values, weights = numbers(inputs["values"], "values"), numbers(inputs["weights"], "weights")
    return Knapsack(values, weights, inputs["capacity"])


EXHIBITS = (
    Exhibit(
        key="knapsack",
        name="Knapsack",
        blurb="Pack the most value. Turn back when even fractions of items could not beat the best.",
        goals=menu(BEST) | {SOLUTIONS: "All packings"},
        fields=(
            Field("values", "Values", "text"),
            Field("weights", "Weights", "text"),
            Field("capacity", "Capacity", "word"),
        ),
        presets=KNAPSACKS,
        build=_knapsack,
    ),
)
