"""The whole first pass as one kernel, from the items as given to the items chosen.

On an easy instance, the interpreter spends far longer in sorting the items and naming the chosen than the core does
in searching. This reaches the same `Items` as `useful_items`, and takes the core through the same nodes as an
`Expansion`. It is meant to be compiled: in the interpreter, those two are faster.

All its data lies in two arrays of words. The *table* has `ROWS` rows, each one longer than there are items. The
*scratch* holds the core's entries, its two lists of states, and the trails as they were when each era ended.
"""

from math import gcd
from typing import Any, NamedTuple

from clew.kernels.tiers import unsigned
from clew.problems.knapsack.solver.core import (
    BEST,
    BEST_START,
    BEST_STOP,
    BEST_TRAIL,
    END,
    ENTRIES,
    LARGEST_TOTAL,
    NODES,
    PROVED,
    STAGES,
    SWAPPED,
    TRAILS_FULL,
    Core,
    begin,
    expand,
    last_within,
    product_is_less,
)
from clew.problems.knapsack.solver.sorting import sort
from clew.problems.knapsack.solver.trails import ERA_STAGES

# The caller fills the first two rows. `CHOSEN` and `ORDER` come back as indexes into those.
# A row whose turn has not come, or is over, serves as working space.
GIVEN_PROFITS, GIVEN_WEIGHTS, CHOSEN, ORDER, PROFITS, WEIGHTS, PROFIT_SUMS, WEIGHT_SUMS, FLIPPED = range(9)
ROWS = 9
TOO_LARGE = -1


class Pass(NamedTuple):
    """The best packing found. Unless that is proved optimal, `order` is the items to search on, densest first."""

    nodes: int
    chosen: list[int]
    profit: int
    order: list[int] | None


def scratch_words(most_nodes: int) -> int:
    """Each state and each old trail took a node to make, so no pass outgrows this."""
    return ENTRIES + 2 * _list_words(most_nodes) + most_nodes + 1


def _list_words(most_nodes: int) -> int:
    return 6 * (most_nodes + 1) + 1


def solve(table: Any, scratch: Any, capacity: int, most_nodes: int) -> tuple[int, int, int, int, int]:
    """Return the nodes or `TOO_LARGE`, the best profit, whether it is proved, and the items in `CHOSEN` and `ORDER`."""
    given_profits, given_weights, order = table[GIVEN_PROFITS], table[GIVEN_WEIGHTS], table[ORDER]
    count = _list_useful(given_profits[:-1], given_weights, capacity, table[CHOSEN])
    if count == TOO_LARGE:
        return TOO_LARGE, 0, 0, 0, 0
    sort(given_profits, given_weights, table[CHOSEN][:count], order, table[PROFITS], table[WEIGHTS])
    profits, weights = table[PROFITS][: count + 1], table[WEIGHTS][: count + 1]
    profit_sums, weight_sums = table[PROFIT_SUMS][: count + 1], table[WEIGHT_SUMS][: count + 1]
    _in_lowest_terms(given_profits, order[:count], profits, profit_sums)
    weight_unit = _in_lowest_terms(given_weights, order[:count], weights, weight_sums)
    profits[count], weights[count] = 0, 1
    capacity = min(capacity // weight_unit, weight_sums[count])
    core = Core(profits, weights, profit_sums, weight_sums, table[FLIPPED], scratch[:ENTRIES])
    proved = _search(core, capacity, most_nodes, scratch[ENTRIES:], table[CHOSEN])
    chosen, profit = _name_chosen(table, count)
    return core.at[NODES], profit, int(proved), chosen, count


def _list_useful(profits: Any, weights: Any, capacity: int, useful: Any) -> int:
    """List the items that have some profit, and some weight that fits. Return how many, or `TOO_LARGE`."""
    count, profit_total, weight_total = 0, 0, 0
    for item in range(len(profits)):
        profit, weight = profits[item], weights[item]
        if profit > 0 and weight <= capacity:
            if profit > LARGEST_TOTAL - profit_total or weight > LARGEST_TOTAL - weight_total:
                return TOO_LARGE
            profit_total, weight_total = profit_total + profit, weight_total + weight
            useful[count] = item
            count += weight > 0
    return count


def _in_lowest_terms(given: Any, order: Any, amounts: Any, sums: Any) -> int:
    """Fill in the amounts in order and their running sums, and return the unit of both."""
    unit = 0
    for item in order:
        unit = gcd(unit, given[item])
        if unit == 1:
            break
    sums[0] = total = 0
    for place in range(len(order)):
        amount = given[unsigned(order[place])]
        amounts[place] = amount = amount // unit if unit > 1 else amount
        sums[place + 1] = total = total + amount
    return max(unit, 1)


def _search(core: Core, capacity: int, most_nodes: int, scratch: Any, taken: Any) -> bool:
    """Mark the items of the best packing in `taken`, and say whether it is optimal."""
    at, size, count = core.at, _list_words(most_nodes), len(core.profits) - 1
    states, spare, old_trails = scratch[:size], scratch[size : 2 * size], scratch[2 * size :]
    split = last_within(core.weight_sums, 1, 0, count, capacity)
    greedy, room = core.profit_sums[split], capacity - core.weight_sums[split]
    ceiling = greedy + _share(core.profits[split], room, core.weights[split])
    begin(core, capacity, split, greedy, 0, states)
    era, best_era, kept = 0, 0, 0
    while True:
        best, flipped = at[BEST], core.flipped[era * ERA_STAGES : (era + 1) * ERA_STAGES]
        view = Core(core.profits, core.weights, core.profit_sums, core.weight_sums, flipped, at)
        reason = expand(view, capacity, split, ceiling, most_nodes, states, spare)
        best_era = era if at[BEST] > best else best_era
        if reason != TRAILS_FULL:
            break
        kept = _end_era(spare if at[SWAPPED] else states, at[END], old_trails, kept)
        era, at[STAGES] = era + 1, 0
    for item in range(count):
        taken[item] = (item < split) != (at[BEST_START] <= item < at[BEST_STOP])
    _flip(taken, at[BEST_TRAIL], best_era, core.flipped, old_trails)
    return reason == PROVED


def _share(profit: int, room: int, weight: int) -> int:
    """Return `profit * room // weight`, where the room is less than the weight and the product may outgrow a word."""
    low, high = 0, profit
    while low < high:
        middle = (low + high + 1) >> 1
        low, high = (low, middle - 1) if product_is_less(profit, room, middle, weight) else (middle, high)
    return low


def _end_era(states: Any, end: int, old_trails: Any, kept: int) -> int:
    """Keep the states' trails, and point each at its copy, as an `Archive` does. Return how many are kept in all."""
    for trail in range(2, end, 3):
        old_trails[kept], states[trail] = states[trail], kept << ERA_STAGES
        kept += 1
    return kept


def _flip(taken: Any, trail: int, last_era: int, flipped: Any, old_trails: Any) -> None:
    for era in range(last_era, -1, -1):
        for stage in range(ERA_STAGES):
            if trail >> stage & 1:
                taken[flipped[era * ERA_STAGES + stage]] ^= 1
        if era:
            trail = old_trails[trail >> ERA_STAGES]


def _name_chosen(table: Any, count: int) -> tuple[int, int]:
    """Turn the marks in `CHOSEN` into rising indexes, with what weighs nothing. Return how many, and their profit."""
    profits, weights, chosen, is_chosen = table[GIVEN_PROFITS], table[GIVEN_WEIGHTS], table[CHOSEN], table[FLIPPED]
    for item in range(len(profits) - 1):
        is_chosen[item] = (weights[item] == 0) & (profits[item] > 0)
    for place in range(count):
        is_chosen[unsigned(table[ORDER][place])] = chosen[place]
    size, profit = 0, 0
    for item in range(len(profits) - 1):
        chosen[unsigned(size)] = item
        size, profit = size + is_chosen[item], profit + is_chosen[item] * profits[item]
    return size, profit
