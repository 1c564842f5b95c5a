"""Check a colouring against the graph as it was given."""

from collections.abc import Hashable, Mapping

from clew.problems.coloring.model import Coloring


def verify(problem: Coloring, coloring: Mapping[Hashable, int], value: int | None = None) -> bool:
    """Say whether each vertex has an allowed colour, and no edge joins two of the same. `value` counts the colours."""
    graph = problem.graph
    allowed = range(graph.size if problem.colors is None else problem.colors)
    colors = [coloring.get(label, -1) for label in graph.labels]
    if len(coloring) != graph.size or value not in (None, len(set(colors))):
        return False
    return all(color in allowed for color in colors) and not any(colors[u] == colors[v] for u, v in graph.edges)
