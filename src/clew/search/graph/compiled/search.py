"""The loop of a compiled graph search. It pauses at a choice point, and the next call goes on from there."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from clew.compiler.runtime.memory import mark, release
from clew.compiler.runtime.packing import admitted
from clew.compiler.runtime.primitives import (
    address_of,
    alike,
    backtrack,
    buffer,
    choice_point,
    context,
    frozen,
    give_up,
    in_any_order,
    raw_at,
    view,
)
from clew.compiler.runtime.table import unchecked
from clew.search.graph.compiled.table import BATCH, Table, fill_slots, stage
from clew.search.hashing import NOWHERE, OFFSET_BITS, Key, fetch_rival, fetch_slot
from clew.search.level import child_of

START, GO_ON, FILL_SLOTS, LIST = range(4)
MOST_CHILDREN = 1 << 63 - OFFSET_BITS


class Child(NamedTuple):
    state: Any
    start: Any
    size: int
    link: int
    cost: Any


@unchecked
def search(problem: Any, order: Any, rules: Any, like: Any, kept: Any, numbers: Any, address: int, entry: int) -> Any:
    """`order` is `breadth` or `cheapest`, and `kept` is its own. `like` is a box with the root; `numbers` a dict."""
    table = view(Table, address)
    if entry == FILL_SLOTS:
        return fill_slots(table)
    if not rules.seeks and entry == LIST:
        return (order.listed(table, rules, like.value, kept),)
    order.enter(table, rules, like.value, kept)
    if entry != START:
        backtrack()
    state, marked, end, table.cursor = like.value, mark(), raw_at("B", table.stage), NOWHERE
    batch, count = buffer(2 * BATCH), 0
    while True:
        place = -1
        for step, cost in _level(table, problem, order, rules, like.value, state):
            child, place, table.fuel, context().laps = admitted(like, step), place + 1, table.fuel - 1, 0
            if problem.promising(child):
                size, link = stage(problem, rules, numbers, child, end), (place << OFFSET_BITS) + table.cursor + 1
                batch[count] = Child(child, end, size, link, order.cost(table, problem, rules, state, child, cost))
                count, end = count + 1, end + size
            if count == 2 * BATCH or table.fuel < 0:
                if place >= MOST_CHILDREN - 2 * BATCH:
                    give_up("a state has too many children for compiled code")
                count, end = 0, _offer(table, problem, order, rules, kept, frozen(batch, count))
                if table.status or (_must_pause(table) and choice_point()):
                    return None
        table.fuel -= 1
        if count >= BATCH or table.fuel < 0 or order.waits_for_batch(table):
            count, end = 0, _offer(table, problem, order, rules, kept, frozen(batch, count))
            if (
                table.status
                or not order.may_go_on(table, rules, like.value, kept)
                or (_must_pause(table) and choice_point())
            ):
                return None
            release(address_of(marked))
            marked, batch = mark(), alike(buffer(2 * BATCH), batch)
        state = order.take(table, problem, rules, numbers, like.value, kept)
        if table.status:
            return None


@unchecked
def _level(table: Any, problem: Any, order: Any, rules: Any, root: Any, state: Any) -> Iterator[tuple[Any, Any]]:
    """As `level`, with what each move costs unless the problem has a method for that."""
    if table.cursor == NOWHERE:
        yield root, 0
    else:
        for step in problem.children(state) if rules.seeks else in_any_order(problem.children(state)):
            yield child_of(step), order.own_cost(rules, step)


@unchecked
def _offer(table: Any, problem: Any, order: Any, rules: Any, kept: Any, batch: Any) -> Any:
    """Return where the next batch is staged."""
    codes = raw_at("q", table.codes)
    for place, child in enumerate(batch):
        codes[place] = fetch_slot(table, child.start, child.size).code
    for place, child in enumerate(batch):
        fetch_rival(table, Key(child.start, child.size, codes[place]))
    for place, child in enumerate(batch):
        order.offer(table, problem, rules, kept, child, Key(child.start, child.size, codes[place]))
        if table.status:
            break
    return raw_at("B", table.stage)


@unchecked
def _must_pause(table: Any) -> bool:
    return bool(table.fuel < 0 or table.count > table.capacity or table.used > table.room)
