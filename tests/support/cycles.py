"""Independent truth for Hamiltonian cycles, and graphs that are known to be awkward."""

import os
from itertools import pairwise, permutations

import networkx as nx

from clew.problems.hamilton.solver import finding
from clew.problems.hamilton.solver.circuit import as_circuit
from clew.run.runner import Run
from clew.search.goals import GOALS
from clew.search.portfolio import Meter
from clew.search.protocol import StepSearch
from clew.search.request import Request

THOROUGH = bool(os.environ.get("CLEW_THOROUGH"))
METHODS = {"covers": finding._by_covers, "learning": finding._by_learning, "sweeping": finding._by_sweeping}


def brute_force(graph, closed=True, start=None, fixed=()):
    """Try every order of the vertices. Return the distinct solutions, each as its set of edges."""
    edge = tuple if graph.is_directed() else frozenset
    vertices, found = list(graph), set()
    first = vertices[:1] if closed else [] if start is None else [start]
    for rest in permutations(vertex for vertex in vertices if vertex not in first):
        order = [*first, *rest]
        steps = list(pairwise(order + order[:1] if closed else order))
        if order and all(graph.has_edge(*step) for step in steps):
            edges = frozenset(map(edge, steps))
            if len(edges) == len(steps) and edges.issuperset(map(edge, fixed)):
                found.add(edges)
    return found


def edges_of(graph, solution, closed):
    edge = tuple if graph.is_directed() else frozenset
    return frozenset(map(edge, pairwise(solution + solution[:1] if closed else solution)))


def circuit_of(problem):
    return as_circuit(problem.graph, problem.closed, problem._origin)


def run(search, verb="count", **keywords):
    return Run(search, Request(GOALS[verb], **keywords)).complete()


def by_method(name, problem, seed=0):
    """Run one of the methods for `first` alone. Return its solution, () if there is none, or None if it gives up."""
    circuit, verdicts = circuit_of(problem), []

    def steps(control):
        verdicts.append((yield from METHODS[name](circuit, Meter(control))))

    run(StepSearch(steps), "first", seed=seed)
    if not verdicts[0]:
        return None if verdicts[0] is None else ()
    return tuple(problem.graph.labels[vertex] for vertex in circuit.original(circuit.cycle(verdicts[0])))


def petersen(n):
    """The generalised Petersen graph GP(n, 2): no cycle if n % 6 == 5, and exactly three if n % 6 == 3."""
    rim, spokes = [(i, (i + 1) % n) for i in range(n)], [(i, n + i) for i in range(n)]
    return nx.Graph(rim + spokes + [(n + i, n + (i + 2) % n) for i in range(n)])
