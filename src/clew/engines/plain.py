"""Which of the plain engines searches a problem's model."""

from functools import partial
from typing import Any

from clew.engines.compiled import tree_search
from clew.engines.graph import graph_search
from clew.engines.reachable import reachable_states
from clew.engines.request import GRAPH_VERBS, Request
from clew.engines.search import Search, StepSearch
from clew.engines.tree import TreeSearch
from clew.problem import Problem


def plain_search(problem: Problem[Any, Any], request: Request) -> Search:
    """Return the search for `request.engine`, which is "python", "compiled" or "auto"."""
    if request.verb == "reachable":
        return StepSearch(partial(reachable_states, problem), "python")
    if request.verb in GRAPH_VERBS:
        return graph_search(problem, request)
    return TreeSearch(problem, request.verb) if request.engine == "python" else tree_search(problem, request)
