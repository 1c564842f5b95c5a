"""Dynamic programming over an expanding core, after Pisinger's minknap and combo.

The items come densest first, and the *break item* is the first that does not fit. The *core* is the items from
`left` up to `right`. A *state* is a packing with every item before the core, none after it, and any choice within;
it may be too heavy. Each *stage* takes one more item into the core, from each side in turn, and *flips* it: it merges
the states with their copies that decide it the other way. Only states that no other dominates, and whose fractional
bound beats the best packing, are kept. When none is left, the best packing is optimal.

A list of states is a run of triples (weight, profit, trail), rising in weight and in profit, and then a weight that
nothing can carry. Bit i of a *trail* says that the state flipped the item `flipped[i]`.

With a *grain*, a state replaces the one before it if that is lighter by no more than the grain, and takes over its
weight. The result is then only an upper bound. But its trail is a packing with just that profit, so if the packing
really fits, it is optimal.

The same code runs in the interpreter, on lists of integers of any length, and compiled, on arrays of words.
"""

from typing import Any, NamedTuple

from clew.kernels.plain import product_is_less

# Why `expand` returns.
PROVED, SPENT, NEEDS_ROOM, TRAILS_FULL = range(4)

# The entries of `Core.at`. `END` is the index past the last state, and `SWAPPED` says that they are in the spare list.
LEFT, RIGHT, STAGES, END, SWAPPED, NODES, NEXT_PAIRING, GRAIN = range(8)
# Within a stage: +1 or -1 as its item goes in or out, three indexes into the lists, and the highest profit so far.
MERGING, KEPT, COPIED, WRITTEN, HIGHEST = range(8, 13)
# The best packing: a state's trail, with the items from `BEST_START` up to `BEST_STOP` flipped as well.
BEST, BEST_TRAIL, BEST_START, BEST_STOP = range(13, 17)
ENTRIES = 17

# Pairing costs a binary search for each item, so it waits for this many nodes for each.
PAIRING_NODES = 64
# The kernel adds up to four totals.
LARGEST_TOTAL = (1 << 61) - 1


class Core(NamedTuple):
    """The items end with one of no profit. `*_sums[k]` is the total of the first k. `at` is where the search stands."""

    profits: Any
    weights: Any
    profit_sums: Any
    weight_sums: Any
    flipped: Any
    at: Any


def begin(core: Core, capacity: int, split: int, best: int, grain: int, states: Any) -> None:
    """Start from an empty core, whose one state is the greedy packing."""
    at = core.at
    for entry in range(ENTRIES):
        at[entry] = 0
    at[LEFT], at[RIGHT], at[END], at[BEST], at[GRAIN] = split, split, 3, best, grain
    at[NEXT_PAIRING] = PAIRING_NODES * (len(core.profits) - 1)
    states[0], states[1], states[2] = core.weight_sums[split], core.profit_sums[split], 0
    states[3] = 2 * capacity + core.weight_sums[-1]


def expand(core: Core, capacity: int, split: int, ceiling: int, most_nodes: int, states: Any, spare: Any) -> int:
    """Run stages until one of the four reasons holds. `split` is the break item, and no packing beats `ceiling`."""
    at = core.at
    if at[SWAPPED]:
        states, spare = spare, states
    # A stage that has begun is finished, so the nodes do not depend on where the search paused.
    while at[MERGING] or at[BEST] < ceiling:
        if not at[MERGING]:
            if at[END] == 0:
                break
            if at[STAGES] == len(core.flipped):
                return TRAILS_FULL
            if len(spare) < 2 * at[END] + 1:
                return NEEDS_ROOM
            if at[NODES] >= at[NEXT_PAIRING]:
                pair(core, capacity, states)
            if not begin_stage(core, capacity, split):
                break
        if not merge(core, capacity, most_nodes, states, spare):
            return SPENT
        spare[at[WRITTEN]] = 2 * capacity + core.weight_sums[-1]
        at[END], at[MERGING], at[SWAPPED] = at[WRITTEN], 0, 1 - at[SWAPPED]
        states, spare = spare, states
    return PROVED


def begin_stage(core: Core, capacity: int, split: int) -> bool:
    """Widen the core up to the next item that a better packing could flip. Say whether there is one."""
    profits, weights, at, count = core.profits, core.weights, core.at, len(core.profits) - 1
    room, wanted = capacity - core.weight_sums[split], at[BEST] + 1 - core.profit_sums[split]
    while at[LEFT] > 0 or at[RIGHT] < count:
        if at[LEFT] == 0 or (at[RIGHT] < count and at[RIGHT] - split <= split - at[LEFT]):
            item, sign = at[RIGHT], 1
            at[RIGHT] += 1
        else:
            at[LEFT] -= 1
            item, sign = at[LEFT], -1
        # Dembo and Hammer's test: after the flip, the room left is worth at most the break item's density.
        if not product_is_less(
            room - sign * weights[item], profits[split], wanted - sign * profits[item], weights[split]
        ):
            core.flipped[at[STAGES]] = item
            at[STAGES] += 1
            at[MERGING], at[KEPT], at[COPIED], at[WRITTEN], at[HIGHEST] = sign, 0, 0, 0, -1
            return True
    return False


def merge(core: Core, capacity: int, most_nodes: int, states: Any, merged: Any) -> bool:
    """Go on with the stage, and say whether it is finished."""
    at = core.at
    item, bit = core.flipped[at[STAGES] - 1], 1 << at[STAGES] - 1
    more_weight, more_profit = at[MERGING] * core.weights[item], at[MERGING] * core.profits[item]
    kept, copied, written, highest, nodes, best = at[KEPT], at[COPIED], at[WRITTEN], at[HIGHEST], at[NODES], at[BEST]
    grain = at[GRAIN]
    # Completed greedily, a state up to the weight `reach` gains `gain`, and then the item `cut` does not fit.
    reach, gain, cut, cut_profit, cut_weight = -1, 0, 0, 0, 1
    while nodes < most_nodes:
        if states[kept] <= states[copied] + more_weight:
            weight, source = states[kept], kept
            step_profit, step_bit = 0, 0
        else:
            weight, source = states[copied] + more_weight, copied
            step_profit, step_bit = more_profit, bit
        if weight > reach:
            if weight > capacity + core.weight_sums[at[LEFT]]:
                break
            reach, gain, cut = complete(core, capacity, weight)
            cut_profit, cut_weight = core.profits[cut], core.weights[cut]
        kept, copied = (kept, copied + 3) if step_bit else (kept + 3, copied)
        nodes += 1
        profit = states[source + 1] + step_profit
        if profit <= highest:
            continue
        highest, trail = profit, states[source + 2] | step_bit
        if profit + gain > best:
            best = profit + gain
            record(at, best, trail, min(cut, at[RIGHT]), cut if cut >= at[RIGHT] else at[LEFT])
        if not product_is_less(reach - weight, cut_profit, best + 1 - profit - gain, cut_weight):
            if written and weight - merged[written - 3] <= grain:
                written -= 3
                weight = merged[written]
            merged[written], merged[written + 1], merged[written + 2] = weight, profit, trail
            written += 3
    at[KEPT], at[COPIED], at[WRITTEN], at[HIGHEST], at[NODES] = kept, copied, written, highest, nodes
    return bool(nodes < most_nodes)


def complete(core: Core, capacity: int, weight: int) -> tuple[int, int, int]:
    """Fill up a state with the items after the core, or lighten it of those before. Return (reach, gain, cut)."""
    if weight <= capacity:
        edge, low, high = core.at[RIGHT], core.at[RIGHT], len(core.profits) - 1
    else:
        edge, low, high = core.at[LEFT], 0, core.at[LEFT]
    most = capacity - weight + core.weight_sums[edge]
    cut = last_within(core.weight_sums, 1, low, high, most)
    return weight + most - core.weight_sums[cut], core.profit_sums[cut] - core.profit_sums[edge], cut


def pair(core: Core, capacity: int, states: Any) -> None:
    """Try each item outside the core with the best state that it suits. This finds tight fits long before a stage."""
    at, count = core.at, len(core.profits) - 1
    for item in range(count):
        sign = -1 if item < at[LEFT] else 1 if item >= at[RIGHT] else 0
        most = capacity - sign * core.weights[item]
        if sign and states[0] <= most:
            state = 3 * last_within(states, 3, 0, at[END] // 3 - 1, most)
            profit = states[state + 1] + sign * core.profits[item]
            if profit > at[BEST]:
                record(at, profit, states[state + 2], item, item + 1)
    at[NEXT_PAIRING] = at[NODES] + max(PAIRING_NODES * count, at[NODES] // 4)


def last_within(rising: Any, stride: int, low: int, high: int, most: int) -> int:
    """Return the last index from `low` to `high` whose entry is at most `most`, as that at `low` is."""
    while low < high:
        middle = (low + high + 1) >> 1
        if rising[stride * middle] <= most:
            low = middle
        else:
            high = middle - 1
    return low


def record(at: Any, profit: int, trail: int, start: int, stop: int) -> None:
    at[BEST], at[BEST_TRAIL], at[BEST_START], at[BEST_STOP] = profit, trail, start, stop
