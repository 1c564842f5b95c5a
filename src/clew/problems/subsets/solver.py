"""The specialist for subsets."""

from clew.problems.subsets.model import Subsets
from clew.search.builtin import stepwise
from clew.search.goals import COUNT
from clew.search.protocol import Control, Steps


def _double_for_each_item(problem: Subsets, control: Control) -> Steps:
    control.tally.count = 2**problem.n
    yield from ()


SPECIALISTS = {COUNT: stepwise(_double_for_each_item)}
