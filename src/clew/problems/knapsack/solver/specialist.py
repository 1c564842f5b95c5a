"""The specialist for each goal."""

from clew.problems.knapsack.solver.optimum import find_best
from clew.problems.knapsack.solver.packings import counting
from clew.search.builtin import stepwise
from clew.search.goals import BEST, COUNT

SPECIALISTS = {BEST: stepwise(find_best), COUNT: counting}
