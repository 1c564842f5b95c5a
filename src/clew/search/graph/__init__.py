"""Searches of a problem's graph: `layers` and `shortest`. Importing this imports neither NumPy nor Numba.

A *layer* is the states at one distance from the root. A state's *key* is what makes it a repeat: its `canonical`
form where symmetry counts, and otherwise the state itself.
"""

from functools import partial
from typing import Any

from clew.problem import Problem
from clew.search.graph.choice import graph_steps
from clew.search.protocol import StepSearch
from clew.search.request import Request


def graph_search(problem: Problem[Any, Any], request: Request) -> StepSearch:
    """Return the search for `layers` or `shortest` on `request.engine`, which is "python", "compiled" or "auto"."""
    return StepSearch(partial(graph_steps, problem), "compiled" if request.engine == "compiled" else "python")
