"""Which of the tuned searches serves a request."""

from functools import partial

from clew.problems.knapsack.model import Knapsack
from clew.problems.knapsack.solver.optimum import find_best
from clew.problems.knapsack.solver.packings import counting
from clew.search.goals import BEST, COUNT
from clew.search.protocol import Search, StepSearch
from clew.search.request import Request


def choose(problem: Knapsack, request: Request) -> Search | None:
    if request.goal is BEST:
        return StepSearch(partial(find_best, problem))
    return counting(problem) if request.goal is COUNT else None
