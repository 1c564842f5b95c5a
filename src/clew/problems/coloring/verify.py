"""Check a colouring against the graph as it was given."""

from collections.abc import Hashable, Mapping

from clew.problems.coloring.model import Coloring


def verify(problem: Coloring, coloring: Mapping[Hashable, int]) -> bool:
    """Say whether each vertex has one of the allowed colours, and no edge joins two of the same."""
    graph = problem.graph
    allowed = range(graph.size if problem.colors is None else problem.colors)
    if len(coloring) != graph.size:
        return False
    colors = [coloring.get(label, -1) for label in graph.labels]
    return all(color in allowed for color in colors) and not any(colors[u] == colors[v] for u, v in graph.edges)
