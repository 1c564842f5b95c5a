"""Which of the plain engines searches a problem's model."""

from functools import partial
from typing import Any

from clew.problem import Problem
from clew.search.protocol import Search, StepSearch
from clew.search.request import Request
from clew.search.tree.compiled import CompiledSearch
from clew.search.tree.search import TreeSearch


def plain_search(problem: Problem[Any, Any], request: Request) -> Search:
    """Return the search for `request.engine`, which is "python", "compiled" or "auto"."""
    if request.goal.in_graph and request.goal.lists:
        from clew.search.graph.reachable import reachable_states

        return StepSearch(partial(reachable_states, problem), "python")
    if request.goal.in_graph:
        from clew.search.graph import graph_search

        return graph_search(problem, request)
    return (TreeSearch if request.engine == "python" else CompiledSearch)(problem, request)
