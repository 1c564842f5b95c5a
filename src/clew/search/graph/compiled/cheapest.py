"""Dijkstra's search and A*, in the interpreter's order exactly. Each visit has a record.

Costs are floats, which are exact for integers below 2**53.
"""

from heapq import heappop, heappush
from numbers import Integral
from typing import Any

from clew.compiler.runtime.primitives import cast, give_up, refuse
from clew.compiler.runtime.table import unchecked
from clew.search.graph.compiled.table import EXHAUSTED, LINK, NODE_LIMIT, SOLVED, extra_at, is_kept, state_at
from clew.search.hashing import NOWHERE, add, find

# The extra words after the link: the cost so far or else `_REPLACED`, and the place among the states.
_SPENT, _PLACE, _REPLACED = 1, 2, -1
EXACT_BELOW, INFINITY = 2.0**53, float("inf")
INEXACT = "compiled sums of costs would not be exact; keep them below 2**53"


class Kept:
    def __init__(self) -> None:
        self.queue: list[tuple[int, int, int]] = []
        self.states: list[Any] = []


@unchecked
def enter(table: Any, rules: Any, like: Any, kept: Any) -> None:
    table.extra = _PLACE + is_kept(rules, like)


@unchecked
def own_cost(rules: Any, step: Any) -> Any:
    if len(step) != 3:
        return 1
    if rules.has_cost_method:
        give_up()
    _, _, own = step
    return own


@unchecked
def cost(table: Any, problem: Any, rules: Any, state: Any, child: Any, own: Any) -> float:
    if table.cursor == NOWHERE:
        return 0.0
    if not (step := _real(table, problem.cost(state, child) if rules.has_cost_method else own)) >= 0:
        give_up()
    return step + _spent(table, table.cursor)


@unchecked
def offer(table: Any, problem: Any, rules: Any, kept: Any, child: Any, key: Any) -> None:
    (slot, rival), spent = find(table, key), child.cost
    if rival == NOWHERE:
        table.count += 1
    elif spent < _spent(table, rival):
        extra_at(table, rival)[_SPENT] = _REPLACED
    else:
        return
    if (left := _real(table, problem.heuristic(child.state))) != left:
        give_up()
    left = left if left > 0 else 0.0
    if EXACT_BELOW <= spent < INFINITY or EXACT_BELOW <= spent + left < INFINITY:
        give_up(INEXACT)
    heappush(kept.queue, (_bits(spent + left), _bits(left), table.used))
    extra = add(table, key, slot)
    extra[LINK], extra[_SPENT] = child.link, _bits(spent)
    if is_kept(rules, child.state):
        extra[_PLACE] = len(kept.states)
        kept.states.append(child.state)


@unchecked
def waits_for_batch(table: Any) -> bool:
    return True


@unchecked
def may_go_on(table: Any, rules: Any, like: Any, kept: Any) -> bool:
    while kept.queue:
        total, _, table.cursor = heappop(kept.queue)
        if extra_at(table, table.cursor)[_SPENT] != _REPLACED:
            table.bound = max(table.bound, total)
            return True
    table.status = EXHAUSTED
    return False


@unchecked
def take(table: Any, problem: Any, rules: Any, numbers: Any, like: Any, kept: Any) -> Any:
    state = state_at(table, problem, rules, numbers, like, kept.states, extra_at(table, table.cursor)[_PLACE])
    if table.expanded == table.most_nodes:
        table.status = NODE_LIMIT
    elif problem.is_solution(state):
        table.status = SOLVED
    else:
        table.expanded += 1
    return state


@unchecked
def _real(table: Any, number: Any) -> float:
    if not isinstance(number, (float, Integral)):
        refuse("a cost or a heuristic that is {} does not compile; convert it with int() or float()", number)
    table.is_real |= isinstance(number, float)
    return float(number)


@unchecked
def _spent(table: Any, record: int) -> float:
    return cast("bitcast", extra_at(table, record)[_SPENT], 0.0)  # type: ignore[no-any-return]


@unchecked
def _bits(number: float) -> int:
    """Floats that are not negative are in the order of their bits."""
    return cast("bitcast", number, 0)  # type: ignore[no-any-return]
