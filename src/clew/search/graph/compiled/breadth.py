"""Breadth-first search. The records are its queue.

It keeps all layers, and gives up at a broken claim, for the interpreter to show.
"""

from typing import Any

from clew.compiler.runtime.packing import unpack
from clew.compiler.runtime.primitives import address_of, below, give_up, object_at, raw_at, refuse
from clew.compiler.runtime.table import unchecked
from clew.search.graph.compiled.table import CUT_OFF, EXHAUSTED, LINK, NODE_LIMIT, SOLVED, after, is_kept, state_at
from clew.search.hashing import NOWHERE, OFFSETS, add, find, key_at

SIZES_HELD = 1024
MAY_HAVE_COSTS = "a move may have a cost of its own"


class Kept:
    """The states of the new layer, the last, and the last that the driver knows of."""

    def __init__(self) -> None:
        self.new: list[Any] = []
        self.last = self.reported = list[Any]()


@unchecked
def enter(table: Any, rules: Any, like: Any, kept: Any) -> None:
    table.extra, kept.reported = rules.seeks, kept.last


@unchecked
def own_cost(rules: Any, step: Any) -> int:
    if rules.seeks and len(step) == 3:
        refuse(MAY_HAVE_COSTS)
    return 0


@unchecked
def cost(table: Any, problem: Any, rules: Any, state: Any, child: Any, own: int) -> None:
    pass


@unchecked
def offer(table: Any, problem: Any, rules: Any, kept: Any, child: Any, key: Any) -> None:
    slot, rival = find(table, key)
    if rival == NOWHERE:
        record, extra, table.count = table.used, add(table, key, slot), table.count + 1
        if is_kept(rules, child.state):
            kept.new.append(child.state)
        if rules.seeks:
            extra[LINK] = child.link
        if table.count > table.most_nodes:
            table.status = NODE_LIMIT
        elif rules.seeks and problem.is_solution(child.state):
            table.status, table.cursor = SOLVED, record
    elif (rules.reversible and rival < table.earlier) or (rules.graded and rival < table.new):
        give_up()
    elif rules.reversible and below(rival, table.last) and child.link & OFFSETS != table.returner:
        table.one_way, table.returner = table.one_way - 1, child.link & OFFSETS


@unchecked
def waits_for_batch(table: Any) -> bool:
    """Say whether the state in hand is the last of its layer."""
    return bool(table.cursor == NOWHERE or after(table, table.cursor) == table.new)


@unchecked
def may_go_on(table: Any, rules: Any, like: Any, kept: Any) -> bool:
    if not waits_for_batch(table):
        return True
    if rules.reversible and table.one_way:
        give_up()
    if not (size := table.count - table.known):
        table.status = EXHAUSTED
        return False
    raw_at("q", table.sizes)[table.layers - table.reported], table.one_way = size, size if table.layers else 0
    table.earlier, table.last, table.new, table.known = table.last, table.new, table.used, table.count
    if is_kept(rules, like):
        kept.new, kept.last = [], kept.new
    table.layers, table.kept, table.turn = table.layers + 1, address_of(kept.last), -1
    if table.layers - table.reported == SIZES_HELD:
        table.fuel = -1
    if table.layers == table.most_layers:
        table.status = CUT_OFF
    return not table.status


@unchecked
def take(table: Any, problem: Any, rules: Any, numbers: Any, like: Any, kept: Any) -> Any:
    table.cursor = 0 if table.cursor == NOWHERE else after(table, table.cursor)
    table.turn, table.expanded = table.turn + 1, table.expanded + 1
    return state_at(table, problem, rules, numbers, like, kept.last, table.turn)


@unchecked
def listed(table: Any, rules: Any, like: Any, kept: Any) -> Any:
    """Return a state of the last layer. `turn` counts them, and `last` is moved past their records."""
    record, table.last, table.turn = table.last, after(table, table.last), table.turn + 1
    return object_at(table.kept, kept.last)[table.turn] if is_kept(rules, like) else unpack(like, key_at(table, record))
