"""Exhaustive search: describe the moves once, then find, list, count, optimise, estimate or watch the search.

>>> import clew
>>> from clew.problems import Queens
>>> clew.count(Queens(8)).count
92
"""

from clew.errors import ClewWarning, InputError, Interrupted
from clew.problem import Problem
from clew.result import Estimate, Result, Status
from clew.verbs import best, check, count, estimate, first, layers, reachable, shortest, solutions
from clew.version import __version__
from clew.view.trace import trace

__all__ = [
    "ClewWarning",
    "Estimate",
    "InputError",
    "Interrupted",
    "Problem",
    "Result",
    "Status",
    "__version__",
    "best",
    "check",
    "count",
    "estimate",
    "first",
    "layers",
    "reachable",
    "shortest",
    "solutions",
    "trace",
]
