"""The specialist for each goal."""

from collections.abc import Callable
from functools import partial
from math import log2

from clew.problems.coloring.model import Coloring
from clew.problems.coloring.solver.counting import count_colorings
from clew.problems.coloring.solver.searches import all_colorings, fewest_colors, one_coloring
from clew.problems.preparation import prepare
from clew.search.builtin import stepwise
from clew.search.goals import BEST, COUNT, FIRST, SOLUTIONS
from clew.search.protocol import Control, Steps
from clew.search.request import Request

# The model lists a tree of 2 ** this many leaves, most of them pruned, sooner than Numba loads.
SMALL_TREE_BITS = 20


def _unless_looped(steps: Callable[[Coloring, Control], Steps], problem: Coloring, control: Control) -> Steps:
    graph = problem.graph
    loops, _ = prepare(len(graph.edges), lambda: (graph.loops, graph.neighbours))
    if loops:
        control.tally.reason = f"the loop at {graph.labels[loops[0]]} joins that vertex to itself"
    else:
        yield from steps(problem, control)


def _outgrows_model(problem: Coloring, request: Request) -> bool:
    is_large = problem.n * log2(max(2, problem.palette)) > SMALL_TREE_BITS
    return request.engine != "auto" or is_large or bool(problem.graph.loops)


SPECIALISTS = {
    BEST: stepwise(partial(_unless_looped, fewest_colors)),
    FIRST: stepwise(partial(_unless_looped, one_coloring)),
    COUNT: stepwise(partial(_unless_looped, count_colorings)),
    SOLUTIONS: stepwise(partial(_unless_looped, all_colorings), when=_outgrows_model),
}
