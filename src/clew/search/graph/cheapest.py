"""Dijkstra's search and A* in the interpreter: the reference for the compiled one.

A *visit* is one way of reaching a state. A cheaper visit to a state replaces the earlier one even if that has been
expanded, so a heuristic need not be consistent. Ties go to the smaller heuristic, and then to the earlier visit.
"""

from array import array
from heapq import heappop, heappush
from time import perf_counter
from typing import Any

from clew.errors import InputError
from clew.search.graph.breadth import path_to
from clew.search.graph.progress import Progress
from clew.search.graph.space import Space
from clew.search.graph.values import is_immutable, show
from clew.search.protocol import STEP_SECONDS, Steps


def cheapest_first(space: Space, progress: Progress) -> Steps:
    """Expand the visit whose cost so far plus heuristic is least, until that is a solution."""
    problem, start = space.problem, space.start()
    cheapest = dict.fromkeys(start, 0)
    queue = [((left := estimate(space, root)), left, 0, 0, key, root) for key, root in start.items()]
    plain = all(map(is_immutable, start.values()))
    parents, places = array("q", [-1]), array("q", [-1])
    nodes, pause = 0, perf_counter() + STEP_SECONDS
    while queue:
        total, _, visit, spent, own_key, state = heappop(queue)
        if not plain and (own_key not in cheapest or space.key(state) != own_key):
            raise space.changed()
        if spent > cheapest[own_key]:
            continue
        nodes += 1
        if problem.is_solution(state):
            return progress.solve(path_to(visit, parents, places), nodes)
        progress.visit(nodes)
        progress.rule_out(total)
        for place, move, child, key in space.edges(state):
            cost = spent + price(space, state, move, child)
            if key not in cheapest or cost < cheapest[key]:
                cheapest[key], left = cost, estimate(space, child)
                heappush(queue, (cost + left, left, len(parents), cost, key, child))
                parents.append(visit)
                places.append(place)
            if perf_counter() > pause:
                yield ()
                pause = perf_counter() + STEP_SECONDS
    return progress.exhaust(len(cheapest))


def price(space: Space, state: Any, move: Any, child: Any) -> Any:
    """Return the cost of a move, or refuse one that would make the answer wrong."""
    cost = space.problem.cost(state, child)
    try:
        if cost >= 0:
            return cost
    except (TypeError, ArithmeticError):
        pass
    raise InputError(
        f"{space.name}.cost is {show(cost)} for the move {show(move)} from {show(state)} to {show(child)}: "
        "a cost must be a number, and never negative"
    )


def estimate(space: Space, state: Any) -> Any:
    """Return the heuristic of a state. One below zero says less than zero does, and could put a dear solution first."""
    left = space.problem.heuristic(state)
    try:
        if left >= 0:
            return left
        if left < 0:
            return 0
    except (TypeError, ArithmeticError):
        pass
    raise InputError(f"{space.name}.heuristic is {show(left)} for {show(state)}: it must be a number")
