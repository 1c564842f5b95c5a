"""Searches of a problem's graph: `layers` and `shortest`. Importing this imports neither NumPy nor Numba.

A *layer* is the states at one distance from the root. A state's *key* is what makes it a repeat: its `canonical`
form where symmetry counts, and otherwise the state itself.
"""

from functools import partial
from typing import Any

from clew.engines.graph.choice import graph_steps
from clew.engines.request import Request
from clew.engines.search import StepSearch
from clew.problem import Problem


def graph_search(problem: Problem[Any, Any], request: Request) -> StepSearch:
    """Return the search for `layers` or `shortest` on `request.engine`, which is "python", "compiled" or "auto"."""
    return StepSearch(partial(graph_steps, problem), "compiled" if request.engine == "compiled" else "python")
