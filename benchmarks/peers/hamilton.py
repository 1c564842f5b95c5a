"""Other ways to decide whether a graph has a Hamiltonian cycle, and to count the cycles."""

import warnings

import clew
from clew.problems.hamilton.solver import subtours
from clew.problems.hamilton.solver.circuit import as_circuit
from clew.run.runner import Run
from clew.search.goals import FIRST, Found
from clew.search.portfolio import Meter
from clew.search.protocol import StepSearch
from clew.search.request import Request


def cp_sat(graph, seconds):
    """OR-Tools' own constraint for the job. Each peer returns whether there is a cycle, or None if time runs out."""
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    arcs = {(u, v): model.new_bool_var("") for u, row in enumerate(graph.neighbours) for v in row}
    model.add_circuit([(u, v, arc) for (u, v), arc in arcs.items()])
    for u, v in graph.fixed:
        model.add_bool_or(arcs[u, v], arcs[v, u])
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
    return {cp_model.OPTIMAL: True, cp_model.INFEASIBLE: False}.get(solver.solve(model))


def cadical(graph, seconds):
    """Cycle covers refined by cut clauses and joined by 2-opt. It is one of Clew's three methods, run alone."""

    def steps(control):
        if edges := (yield from subtours.find_cycle(as_circuit(graph, True, 0), Meter(control))):
            control.tally.found = Found(edges)

    with warnings.catch_warnings(action="ignore", category=clew.ClewWarning):
        result = Run(StepSearch(steps), Request(FIRST, time_limit=seconds, progress=False)).complete()
    return bool(result.count) if result.status == "complete" else None


def graphillion_count(edges):
    """Count the cycles with a decision diagram, taking the edges in the order given."""
    from graphillion import GraphSet, Universe

    Universe.set_universe(edges, traversal="as-is")
    return GraphSet.cycles(is_hamilton=True).len()
