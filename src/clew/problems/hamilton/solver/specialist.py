"""The specialist's side of each verb."""

import math
from collections.abc import Hashable, Sequence

from clew.kernels.patience import patiently
from clew.problems.hamilton.model import Hamilton
from clew.problems.hamilton.solver.circuit import Circuit, as_circuit
from clew.problems.hamilton.solver.counting import count_cycles
from clew.problems.hamilton.solver.finding import all_cycles, find_cycle
from clew.problems.hamilton.solver.obstacles import obstacle, obstacle_to_end
from clew.problems.hamilton.verify import verify
from clew.search.builtin import stepwise
from clew.search.goals import COUNT, FIRST, SOLUTIONS, Found
from clew.search.protocol import Control, Steps
from clew.search.request import Request

# The model gets through a tree of the first size before Numba would have loaded. A list cannot change over midway,
# since its order would change, so it stays with the model up to the second: some millions of real nodes.
MOST_NODES_TO_COUNT, MOST_NODES_TO_LIST = 1e5, 6e7
# Each of its nodes holds a whole path, so even a single ring costs the square of its length.
MOST_VERTICES_FOR_THE_MODEL = 300


def _outgrows_model(problem: Hamilton, request: Request) -> bool:
    most = MOST_NODES_TO_LIST if request.goal.lists else MOST_NODES_TO_COUNT
    return request.engine != "auto" or not _is_small(problem, most) or bool(_obstacle(problem))


def _count(problem: Hamilton, control: Control) -> Steps:
    control.tally.reason = patiently(lambda: _obstacle(problem))
    if control.tally.reason:
        return
    if problem.n == 1:
        control.tally.count = 1
    else:
        yield from count_cycles(patiently(lambda: _circuit(problem)), 1, control)


def _find(problem: Hamilton, control: Control) -> Steps:
    every = control.request.goal.lists
    control.tally.reason = patiently(lambda: _obstacle(problem))
    if control.tally.reason:
        return
    if problem.n == 1:
        only = _verified(problem, [0])
    else:
        circuit = patiently(lambda: _circuit(problem))
        edges = yield from find_cycle(circuit, control)
        if not edges:
            return
        if every:
            for cycles in all_cycles(circuit, edges, control):
                yield [_verified(problem, circuit.original(cycle)) for cycle in cycles]
            return
        only = patiently(lambda: _labelled(problem, circuit.original(circuit.cycle(edges))))
    if every:
        yield [only]
    else:
        control.tally.found = Found(only)


def _labelled(problem: Hamilton, vertices: Sequence[int]) -> tuple[Hashable, ...]:
    """Name the vertices. An undirected path with only an `end` may come the wrong way round."""
    return tuple(map(problem.graph.labels.__getitem__, vertices[::-1] if vertices[0] == problem._end else vertices))


def _verified(problem: Hamilton, vertices: Sequence[int]) -> tuple[Hashable, ...]:
    solution = _labelled(problem, vertices)
    if not verify(problem, solution):
        raise AssertionError(f"Clew's solver gave a wrong solution for {problem!r}; please report this")
    return solution


def _obstacle(problem: Hamilton) -> str | None:
    reason = obstacle(problem.graph, problem.closed, problem._origin)
    return reason if reason or problem._end < 0 else obstacle_to_end(problem.graph, problem._origin, problem._end)


def _circuit(problem: Hamilton) -> Circuit:
    return as_circuit(problem.graph, problem.closed, problem._origin, problem._end)


def _is_small(problem: Hamilton, most_nodes: float) -> bool:
    """Guess the model's nodes, by Bregman's bound on the ways to leave every vertex by another edge."""
    if problem.n > MOST_VERTICES_FOR_THE_MODEL:
        return False
    ways = [len(row) - (not problem.directed) for row in problem.graph.neighbours]
    logarithm = sum(math.lgamma(each + 1) / each for each in ways if each > 0)
    roots = problem.n if problem._origin < 0 else 1
    return logarithm < math.log(most_nodes / max(1, roots * (problem.n + sum(ways))))


SPECIALISTS = {
    FIRST: stepwise(_find),
    SOLUTIONS: stepwise(_find, when=_outgrows_model),
    COUNT: stepwise(_count, when=_outgrows_model),
}
