"""The check of a Hamiltonian cycle or path, which shares nothing with the solvers."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

from clew.problems.hamilton.model import Hamilton


def verify(problem: Hamilton, solution: Sequence[Hashable], value: None = None) -> bool:
    """Say whether `solution` has every vertex once, follows edges, and starts and ends as `problem` asks."""
    graph = problem.graph
    order = [graph.index.get(label, -1) for label in solution]
    if not order or sorted(order) != list(range(graph.size)) or problem.start not in (None, solution[0]):
        return False
    if problem.end not in (None, solution[-1]):
        return False
    if problem.closed and graph.size == 1:
        return bool(graph.loops)
    if problem.closed and graph.size == 2 and not graph.directed:
        return False
    steps = list(pairwise(order + order[:1] if problem.closed else order))
    if not all(v in graph.neighbours[u] for u, v in steps):
        return False
    walked = set(steps) if graph.fixed else set()
    return all((u, v) in walked or (not graph.directed and (v, u) in walked) for u, v in graph.fixed)
