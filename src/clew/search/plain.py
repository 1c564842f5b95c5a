"""Which of the plain engines searches a problem's model."""

import sys
from functools import partial
from typing import Any

from clew.errors import warn
from clew.problem import Problem
from clew.search.protocol import Search, StepSearch
from clew.search.request import Request


def plain_search(problem: Problem[Any, Any], request: Request) -> Search:
    """Return the search for `request.engine`, which is "python", "compiled" or "auto"."""
    _keep_fields_quick(problem)
    if request.goal.in_graph and request.goal.lists:
        from clew.search.graph.reachable import reachable_states

        if request.engine == "compiled":
            warn("`reachable` has no compiled engine, so it runs in the slower interpreter: `layers` has one")
        return StepSearch(partial(reachable_states, problem), "python")
    if request.goal.in_graph:
        from clew.search.graph import graph_search

        return graph_search(problem, request)
    from clew.search.tree.compiled import CompiledSearch
    from clew.search.tree.search import TreeSearch

    return (TreeSearch if request.engine == "python" else CompiledSearch)(problem, request)


def _keep_fields_quick(problem: Problem[Any, Any]) -> None:
    """Once Clew has looked at `vars(problem)`, older Pythons read `self.x` slowly, unless that dict has its own keys.

    `popitem` gives it those, in place.
    """
    if sys.version_info < (3, 13) and type(fields := getattr(problem, "__dict__", None)) is dict:
        fields[""] = None
        fields.popitem()
