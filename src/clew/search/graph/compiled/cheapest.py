"""Dijkstra's search and A*, in the interpreter's order exactly. Each visit has a record.

Costs are floats, which are exact for integers below 2**53.
"""

from heapq import heappop, heappush
from numbers import Integral
from typing import Any

from clew.compiler.runtime.primitives import cast, give_up, indexes, reject
from clew.compiler.runtime.table import unchecked
from clew.search.graph.compiled.table import EXHAUSTED, LINK, NODE_LIMIT, SOLVED, extra_at, is_kept, state_at
from clew.search.hashing import NOWHERE, OFFSETS, add, find

# The extra words after the link: the cost so far or else `_REPLACED`, and the place among the states.
_SPENT, _PLACE, _REPLACED = 1, 2, -1
EXACT_BELOW, INFINITY = 2.0**53, float("inf")
INEXACT = "compiled sums of costs would not be exact; keep them below 2**53"


class Kept:
    def __init__(self) -> None:
        self.queue: list[tuple[int, int, int]] = []
        self.states: list[Any] = []
        self.fronts: dict[Any, list[tuple[Any, float, int]]] = {}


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
    return step_of(table, problem, rules, state, child, own) + _spent(table, table.cursor)


@unchecked
def step_of(table: Any, problem: Any, rules: Any, state: Any, child: Any, own: Any) -> float:
    if not (step := _real(table, problem.cost(state, child) if rules.has_cost_method else own)) >= 0:
        give_up()
    return step


@unchecked
def left_of(table: Any, problem: Any, state: Any) -> float:
    if (left := _real(table, problem.heuristic(state))) != left:
        give_up()
    return left if left > 0 else 0.0


@unchecked
def offer(table: Any, problem: Any, rules: Any, kept: Any, child: Any, key: Any) -> None:
    (slot, rival), spent = find(table, key), child.cost
    if rules.has_dominance:
        table.has_free_move |= _is_free(table, spent)
    if rival != NOWHERE:
        table.repeats += rival + 1 != extra_at(table, table.cursor)[LINK] & OFFSETS
        if spent >= _spent(table, rival):  # `_REPLACED` is a NaN.
            return
    if rules.has_dominance and not _admit(table, problem, kept, child.state, spent):
        return
    if rival == NOWHERE:
        table.count += 1
    else:
        extra_at(table, rival)[_SPENT] = _REPLACED
    left = left_of(table, problem, child.state)
    if EXACT_BELOW <= spent < INFINITY or EXACT_BELOW <= spent + left < INFINITY:
        give_up(INEXACT)
    heappush(kept.queue, (bits_of(spent + left), bits_of(left), table.used))
    extra = add(table, key, slot)
    extra[LINK], extra[_SPENT] = child.link, bits_of(spent)
    if is_kept(rules, child.state):
        extra[_PLACE] = len(kept.states)
        kept.states.append(child.state)


@unchecked
def _admit(table: Any, problem: Any, kept: Any, state: Any, spent: float) -> bool:
    """As `Fronts.admit`, for the record that is to be added next."""
    group, given = problem.dominance(state)
    score, is_free = given if isinstance(given, tuple) else (given,), _is_free(table, spent)
    for place in indexes(len(score)):
        if not (score[place] >= 0 or score[place] < 0):
            give_up()
    if (front := kept.fronts.get(group)) is None:
        front = kept.fronts[group] = []
    for other, cost, record in front:
        is_as_cheap = cost < spent or (cost == spent and not is_free)
        if is_as_cheap and _is_covered(score, other) and not _descends(table, record):
            return False
    size = 0
    for other, cost, record in front:
        if (spent < cost or (spent == cost and not table.has_free_move)) and _is_covered(other, score):
            extra_at(table, record)[_SPENT] = _REPLACED
        else:
            front[size], size = (other, cost, record), size + 1
    del front[size:]
    front.append((score, spent, table.used))
    return True


@unchecked
def _is_free(table: Any, spent: float) -> bool:
    return table.cursor != NOWHERE and spent == _spent(table, table.cursor)


@unchecked
def _is_covered(score: Any, other: Any) -> bool:
    if len(score) != len(other):
        return False
    for place in indexes(len(score)):  # noqa: SIM110 - The items may be of different types.
        if score[place] > other[place]:
            return False
    return True


@unchecked
def _descends(table: Any, ancestor: int) -> bool:
    record = table.cursor
    while record > ancestor:
        record = (extra_at(table, record)[LINK] & OFFSETS) - 1
    return bool(record == ancestor)


@unchecked
def waits_for_batch(table: Any) -> bool:
    return True


@unchecked
def may_go_on(table: Any, rules: Any, like: Any, kept: Any) -> bool:
    while kept.queue:
        total, left, table.cursor = heappop(kept.queue)
        if extra_at(table, table.cursor)[_SPENT] != _REPLACED:
            table.bound, table.lefts = max(table.bound, total), bits_of(_float_of(table.lefts) + _float_of(left))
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
    whole = number
    if not isinstance(number, (float, Integral)):
        reject("a cost or a heuristic that is {} does not compile; convert it with int() or float()", number, whole)
    table.is_real |= isinstance(number, float)
    return float(number)


@unchecked
def _spent(table: Any, record: int) -> float:
    return _float_of(extra_at(table, record)[_SPENT])


@unchecked
def _float_of(bits: int) -> float:
    return cast("bitcast", bits, 0.0)  # type: ignore[no-any-return]


@unchecked
def bits_of(number: float) -> int:
    """Floats that are not negative are in the order of their bits."""
    return cast("bitcast", number, 0)  # type: ignore[no-any-return]
