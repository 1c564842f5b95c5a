"""Dijkstra's search and A* in the interpreter: the reference for the compiled one.

A *visit* is one way of reaching a state. A cheaper visit to a state replaces the earlier one even if that has been
expanded, so a heuristic need not be consistent. Ties go to the smaller heuristic, and then to the earlier visit.
"""

from collections.abc import Iterable
from decimal import Decimal, getcontext
from functools import partial
from heapq import heappop, heappush
from numbers import Rational
from time import perf_counter
from typing import Any

from clew.compiler.refusal import place_of
from clew.errors import InputError
from clew.problem import overrides
from clew.search.children import CHILDREN_PER_LOOK, opener, unpack_with_cost
from clew.search.graph.progress import Progress
from clew.search.graph.space import Edge, Path, Space, UnexplainedFault
from clew.search.graph.values import is_immutable, show
from clew.search.protocol import STEP_SECONDS, Steps

# By the bytes of a float: the share by which sums may differ with the order of adding.
ROUNDING = {2: 0.05, 4: 1e-5, 8: 1e-9}

# A state on a path, the move to it, its cost so far and its heuristic.
Stage = tuple[Any, Any, Any, Any]


def cheapest_first(space: Space, progress: Progress) -> Steps:
    """Expand the visit whose cost so far plus heuristic is least, until that is a solution."""
    problem, start, history, canonical = space.problem, space.start, space.history, space.canonical
    children, is_solution, has_costs = opener(problem), problem.is_solution, space.has_costs
    cost_of = problem.cost if space.has_cost_method else None
    opened, space.opened = space.opened, None
    promising = problem.promising if overrides(problem, "promising") else None
    is_informed, plain = overrides(problem, "heuristic"), all(map(is_immutable, start.values()))
    cheapest = dict.fromkeys(start, 0)
    queue: list[Any] = [
        ((left := estimate(space, root)), left, 0, 0, key, root, None, None) for key, root in start.items()
    ]
    fronts = _fronts(space, cheapest) if space.has_dominance else None
    # No solution costs less than `bound`. `progress` hears of that and of `nodes` only when others may look.
    visits = nodes = 0
    bound, most_nodes, fuel = queue and queue[0][0], progress.most_nodes, CHILDREN_PER_LOOK
    pause = perf_counter() + STEP_SECONDS

    def report(nodes: int, bound: Any) -> None:
        if nodes:
            progress.visit(nodes)
            progress.rule_out(bound)

    def rest(nodes: int, bound: Any) -> Steps:
        nonlocal pause
        if perf_counter() > pause:
            report(nodes, bound)
            yield ()
            pause = perf_counter() + STEP_SECONDS

    while queue:
        total, _, _, spent, own_key, state, _, _ = visit = heappop(queue)
        if not plain and (own_key not in cheapest or space.key(state) != own_key):
            raise space.changed()
        if spent != cheapest[own_key] or (fronts and visit[2] in fronts.dropped):
            continue
        if (is_solved := is_solution(state)) or nodes >= most_nodes:
            report(nodes, bound)
            if is_solved:
                return progress.solve(_solution(space, _stages(visit)), nodes + 1)
            progress.visit(nodes + 1)
        nodes += 1
        if total > bound:
            bound = total
        steps, opened = opened or children(state), None
        for step in steps:
            try:
                if has_costs and len(step) == 3:
                    move, child, cost = step
                else:
                    (move, child), cost = step, 1
            except (TypeError, ValueError):
                (move, child, (cost,)), has_costs = unpack_with_cost(problem, step), True
            if promising is None or promising(child):
                key = child if canonical is None else canonical(child)
                try:
                    least = cheapest.get(key)
                except TypeError:
                    space.key(child)
                    raise
                if cost_of is not None:
                    if has_costs:
                        raise _two_costs(space)
                    cost = cost_of(state, child)
                if type(cost) is not int or cost < 0:
                    _check_cost(space, cost, state, move, child)
                cost = spent + cost
                if fronts.admit(child, key, cost, visits + 1, visit) if fronts else least is None or cost < least:
                    cheapest[key], left, visits = cost, estimate(space, child) if is_informed else 0, visits + 1
                    heappush(queue, (cost + left, left, visits, cost, key, child, move, visit))
            if not (fuel := fuel - 1):
                fuel = CHILDREN_PER_LOOK
                yield from rest(nodes, bound)
        if perf_counter() > pause:
            yield from rest(nodes, bound)
        if nodes >= history.milestone:
            history.pass_milestone(nodes, partial(_place, cheapest, queue))
    report(nodes, bound)
    return progress.exhaust(len(cheapest))


def _fronts(space: Space, cheapest: dict[Any, Any]) -> Any:
    from clew.search.graph.dominance import Fronts

    fronts = Fronts(space.problem, cheapest)
    for key, root in space.start.items():
        fronts.admit(root, key, 0, 0, None)
    return fronts


def _place(cheapest: dict[Any, Any], queue: list[Any]) -> Any:
    """Return the least costs, and the waiting visits with those that led to them, each with its parent's number."""
    visits = {}
    for visit in queue:
        while visit and (number := visit[2]) not in visits:
            *details, visit = visit
            visits[number] = details, visit and visit[2]
    return dict(cheapest), [visit[2] for visit in queue], visits


def replay(space: Space, places: Iterable[int]) -> Path:
    """Return the solution that these places among children lead to."""
    state, spent = space.root, 0
    path = [(state, None, spent, estimate(space, state))]
    for place in places:
        edge = next((edge for edge in space.edges(state) if edge.place == place), None)
        if edge is None:
            raise UnexplainedFault
        state, spent = edge.child, spent + price(space, state, edge)
        path.append((state, edge.move, spent, estimate(space, state)))
    return _solution(space, path)


def _stages(visit: Any) -> list[Stage]:
    path = []
    while visit:
        _, left, _, spent, _, state, move, visit = visit
        path.append((state, move, spent, left))
    return path[::-1]


def _solution(space: Space, path: list[Stage]) -> Path:
    """Refuse a heuristic that this path shows to be too high, since a cheaper path may then have been passed over."""
    end, _, cost, _ = path[-1]
    for state, _, spent, left in path:
        if exceeds(spent + left, cost):
            raise InputError(f"{too_high(space, state, left, cost - spent)}, so the path found may not be the cheapest")
    return Path(end, [move for _, move, _, _ in path[1:]], cost)


def exceeds(one: Any, other: Any) -> bool:
    """Say whether one sum of costs is the greater by more than rounding."""
    if one <= other or (isinstance(one, Rational) and isinstance(other, Rational)):
        return bool(one > other)
    return float(one) - float(other) > max(ROUNDING[8], _rounding(one), _rounding(other)) * (float(other) or 1)


def _rounding(number: Any) -> float:
    if isinstance(number, Decimal):
        return 10.0 ** (2 - getcontext().prec)
    return 0 if isinstance(number, Rational) else ROUNDING.get(getattr(number, "itemsize", 8), 0)


def too_high(space: Space, state: Any, left: Any, cost: Any) -> str:
    """Show a heuristic that is more than the cost of a path."""
    claim = f"{_method(space, 'heuristic')} is {show(left)} for {show(state)}"
    return f"{claim}, but a solution can be reached from there for {show(cost)}"


def _method(space: Space, name: str) -> str:
    return f"{place_of(space.problem, name)}: {space.name}.{name}"


def price(space: Space, state: Any, edge: Edge) -> Any:
    """Return the cost of a move, or refuse one that would make the answer wrong."""
    if edge.own_cost and space.has_cost_method:
        raise _two_costs(space)
    (cost,) = edge.own_cost or [space.problem.cost(state, edge.child)]
    _check_cost(space, cost, state, edge.move, edge.child)
    return cost


def _two_costs(space: Space) -> InputError:
    return InputError(
        f"{_method(space, 'children')} yields (move, child, cost), and there is a `cost` method too: keep one of them"
    )


def _check_cost(space: Space, cost: Any, state: Any, move: Any, child: Any) -> None:
    try:
        if cost >= 0:
            return
    except (TypeError, ArithmeticError):
        pass
    source = f"{_method(space, 'cost')} is" if space.has_cost_method else f"{_method(space, 'children')} gives the cost"
    raise InputError(
        f"{source} {show(cost)} for the move {show(move)} from {show(state)} to {show(child)}: "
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
    raise InputError(f"{_method(space, 'heuristic')} is {show(left)} for {show(state)}: it must be a number")
