"""Which of the tuned searches serves a request."""

from functools import partial

from clew.engines.request import Request
from clew.engines.search import Search, StepSearch
from clew.problems.knapsack.model import Knapsack
from clew.problems.knapsack.optimum import find_best
from clew.problems.knapsack.packings import counting


def choose(problem: Knapsack, request: Request) -> Search | None:
    if request.verb == "best":
        return StepSearch(partial(find_best, problem))
    return counting(problem) if request.verb == "count" else None
