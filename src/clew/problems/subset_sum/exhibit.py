"""The playground's tab."""

from clew.frontend.exhibit import Exhibit, menu
from clew.frontend.inputs import Field, numbers
from clew.problems.subset_sum.model import SubsetSum
from clew.search.goals import BEST, FIRST, SOLUTIONS

SUMS = {
    "Textbook": {"amounts": "3 4 5 6", "target": "13"},
    "Three answers": {"amounts": "5 6 10 11 16", "target": "21"},
    "Invoices and a refund": {"amounts": "120.50 -45.25 75.25 30 44.75", "target": "75.25"},
}


EXHIBITS = (
    Exhibit(
        key="subset-sum",
        name="Subset sum",
        blurb="Which amounts add up to the target? Turn back when it is out of reach.",
        goals=menu(SOLUTIONS, FIRST) | {BEST: "Fewest items"},
        fields=(Field("amounts", "Amounts", "text"), Field("target", "Target", "word")),
        presets=SUMS,
        build=lambda inputs, goal: SubsetSum(numbers(inputs["amounts"], "amounts"), inputs["target"]),
    ),
)
