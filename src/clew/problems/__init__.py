"""The built-in problems. Each is a plain textbook model, with a tuned specialist and a verifier beside it."""

from clew.problems.coloring.model import Coloring
from clew.problems.hamilton.model import Hamilton
from clew.problems.knapsack.model import Knapsack
from clew.problems.knight.model import KnightsTour
from clew.problems.maze.model import Maze
from clew.problems.queens.model import Queens
from clew.problems.reconciliation.model import Reconciliation
from clew.problems.route.model import Route
from clew.problems.rush_hour.model import RushHour
from clew.problems.sliding.model import SlidingBlocks
from clew.problems.subset_sum.model import SubsetSum
from clew.problems.subsets.model import Subsets

__all__ = [
    "Coloring",
    "Hamilton",
    "Knapsack",
    "KnightsTour",
    "Maze",
    "Queens",
    "Reconciliation",
    "Route",
    "RushHour",
    "SlidingBlocks",
    "SubsetSum",
    "Subsets",
]
