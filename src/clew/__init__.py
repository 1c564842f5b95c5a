"""Exhaustive search: describe the moves once, then find, list, count, optimise, estimate or watch the search.

>>> import clew
>>> from clew.problems import Queens
>>> clew.count(Queens(8)).count
92
"""

from typing import TYPE_CHECKING

from clew.errors import ClewWarning, InputError, Interrupted
from clew.fast import fast
from clew.problem import Problem
from clew.result import Estimate, Result, Status
from clew.verbs import best, check, count, estimate, first, layers, reachable, shortest, solutions
from clew.version import __version__

if TYPE_CHECKING:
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
    "fast",
    "first",
    "layers",
    "reachable",
    "shortest",
    "solutions",
    "trace",
]


def __getattr__(name: str) -> object:
    # Pictures are slow to import, and most programs draw none.
    if name == "trace":
        from clew.view.trace import trace

        return trace
    raise AttributeError(f"module 'clew' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
