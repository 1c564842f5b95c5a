"""Which of the tuned searches serves a request."""

from functools import partial

from clew.problems.queens.model import Queens
from clew.problems.queens.solver.counting import Counting
from clew.problems.queens.solver.finding import count_listed, find_first, list_all
from clew.problems.queens.solver.opening import clash
from clew.problems.queens.solver.sectors import WIDEST_BOARD
from clew.problems.queens.solver.walk import WIDEST_COMPILED
from clew.search.builtin import stepwise
from clew.search.goals import COUNT, FIRST, SOLUTIONS
from clew.search.protocol import Search, StepSearch
from clew.search.request import Request

# These limits are in open rows: those with no fixed queen.
MOST_INTERPRETED = 10
FEWEST_JOINED = 4

# A join tries every share of the columns, which is wasted where fixed queens leave few boards.
MOST_FIXED_TO_JOIN = 3


def _count(problem: Queens, request: Request) -> Search:
    return _counting(problem, request) or StepSearch(partial(count_listed, problem))


def _counting(problem: Queens, request: Request) -> Counting | None:
    open_rows = problem.n - len(problem.fixed)
    fewest = FEWEST_JOINED if request.engine == "specialist" else MOST_INTERPRETED + 1
    if not fewest <= open_rows <= WIDEST_COMPILED or clash(problem.n, problem.fixed):
        return None
    joins = problem.n <= WIDEST_BOARD and len(problem.fixed) <= MOST_FIXED_TO_JOIN
    if request.unique and (problem.fixed or not joins):
        return None
    return Counting(problem, joins, request.unique)


SPECIALISTS = {FIRST: stepwise(find_first), SOLUTIONS: stepwise(list_all), COUNT: _count}
