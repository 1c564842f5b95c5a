"""Which engine searches a graph, and when one hands over to the other."""

from typing import Any

from clew.engines.graph.breadth import breadth_first
from clew.engines.graph.cheapest import cheapest_first
from clew.engines.graph.progress import Progress
from clew.engines.graph.space import Space
from clew.engines.search import Control, Steps
from clew.problem import Problem


def graph_steps(problem: Problem[Any, Any], control: Control) -> Steps:
    """Search the graph."""
    request = control.request
    space = Space(problem, seeks=request.verb == "shortest", unique=request.unique)
    progress = Progress(space, control)
    control.engine = "python"
    yield from cheapest_first(space, progress) if space.weighted else breadth_first(space, progress, None)
