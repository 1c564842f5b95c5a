"""The specialist for each goal."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from math import perm

from clew.problems.coloring.model import Coloring
from clew.problems.coloring.solver.counting import count_colorings
from clew.problems.coloring.solver.searches import all_colorings, fewest_colors, one_coloring
from clew.problems.preparation import prepare
from clew.search.builtin import stepwise
from clew.search.goals import BEST, COUNT, FIRST, SOLUTIONS
from clew.search.protocol import Control, Steps
from clew.search.request import Request

# A list cannot change over to a kernel midway, since its order would change. So the model lists a tree of some millions
# of nodes. Measuring one, up to a renaming of the colours, may take so many steps, which is a twentieth of a second.
MOST_NODES_TO_LIST, MOST_STEPS_TO_MEASURE, MOST_VERTICES_TO_LIST = 2e7, 60_000, 300


def _unless_looped(steps: Callable[[Coloring, Control], Steps], problem: Coloring, control: Control) -> Steps:
    graph = problem.graph
    loops, _ = prepare(len(graph.edges), lambda: (graph.loops, graph.neighbours))
    if loops:
        control.tally.reason = f"the loop at {graph.labels[loops[0]]} joins that vertex to itself"
    else:
        yield from steps(problem, control)


def _outgrows_model(problem: Coloring, request: Request) -> bool:
    if request.engine != "auto" or problem.n > MOST_VERTICES_TO_LIST or problem.graph.loops:
        return True
    if problem.palette**problem.n <= MOST_NODES_TO_LIST // 2:
        return False
    # Each colouring of the vertices so far is its classes, as bit sets.
    palette, nodes, steps = problem.palette, 0, 0
    colorings: list[tuple[int, ...]] = [()]
    for vertex, earlier in enumerate(problem.earlier):
        uses = Counter(map(len, colorings))
        nodes += palette * sum(times * perm(palette, used) for used, times in uses.items())
        steps += len(colorings)
        if nodes > MOST_NODES_TO_LIST or steps > MOST_STEPS_TO_MEASURE:
            return True
        bit, neighbours = 1 << vertex, sum(1 << other for other in earlier)
        colorings = [
            (*classes[:color], members | bit, *classes[color + 1 :])
            for classes in colorings
            for color, members in enumerate((*classes, 0)[:palette])
            if not members & neighbours
        ]
    return False


SPECIALISTS = {
    BEST: stepwise(partial(_unless_looped, fewest_colors)),
    FIRST: stepwise(partial(_unless_looped, one_coloring)),
    COUNT: stepwise(partial(_unless_looped, count_colorings)),
    SOLUTIONS: stepwise(partial(_unless_looped, all_colorings), when=_outgrows_model),
}
