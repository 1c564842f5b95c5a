"""The items that are still to be decided, and the ways to make them fewer."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from math import gcd

from clew.problems.knapsack.densities import densest_first
from clew.problems.preparation import in_order


class Items:
    """A knapsack in its lowest terms, densest item first. Each item has some profit, and some weight that fits.

    Attributes:
        packing: Turns a choice of these items into one of the user's, with those that are in every packing.
        base, unit: A profit here is worth `base + unit * profit` in the model.
        split: The first item that does not fit after all those before it.
    """

    def __init__(
        self,
        profits: list[int],
        weights: list[int],
        capacity: int,
        packing: Callable[[Iterable[int]], list[int]],
        base: int,
        unit: int,
    ) -> None:
        profit_unit, weight_unit = gcd(*profits) or 1, gcd(*weights) or 1
        self.packing, self.base, self.unit = packing, base, unit * profit_unit
        self.profits = [profit // profit_unit for profit in profits] if profit_unit > 1 else profits
        self.weights = [weight // weight_unit for weight in weights] if weight_unit > 1 else weights
        self.profit_sums, self.weight_sums = [0, *accumulate(self.profits)], [0, *accumulate(self.weights)]
        self.capacity = min(capacity // weight_unit, self.weight_sums[-1])
        self.split = bisect_right(self.weight_sums, self.capacity) - 1

    def __len__(self) -> int:
        return len(self.profits)

    def worth(self, profit: int) -> int:
        return self.base + self.unit * profit

    def profit_within(self, worth: int) -> int:
        """Return the greatest profit that is worth no more than this."""
        return (worth - self.base) // self.unit

    def fractional_bound(self) -> int:
        split, room = self.split, self.capacity - self.weight_sums[self.split]
        return self.profit_sums[split] + (room * self.profits[split] // self.weights[split] if room else 0)

    def narrowed(self, undecided: Iterable[int], taken: Sequence[int] = ()) -> "Items":
        """Take some items for good, and drop all the others but the `undecided`."""
        room = self.capacity - sum(self.weights[item] for item in taken)
        kept = [item for item in undecided if self.weights[item] <= room]
        profits, weights = [self.profits[item] for item in kept], [self.weights[item] for item in kept]
        base = self.worth(sum(self.profits[item] for item in taken))

        def packing(chosen: Iterable[int]) -> list[int]:
            return self.packing([*taken, *(kept[item] for item in chosen)])

        return Items(profits, weights, room, packing, base, self.unit)


def useful_items(profits: Sequence[int], weights: Sequence[int], capacity: int) -> Items:
    """Take what weighs nothing, drop what is worthless or too heavy, and sort the rest."""
    order = densest_first(profits, weights)
    del order[bisect_left(order, True, key=lambda item: profits[item] <= 0) :]
    free = order[: bisect_right(order, False, key=lambda item: weights[item] > 0)]
    del order[: len(free)]
    if max(weights, default=0) > capacity:
        order = [item for item in order if weights[item] <= capacity]

    def packing(chosen: Iterable[int]) -> list[int]:
        return free + [order[item] for item in chosen]

    base = sum(profits[item] for item in free)
    return Items([profits[at] for at in order], [weights[at] for at in order], capacity, packing, base, 1)


def without_settled(items: Items, best: int) -> Items:
    """Decide each item that no packing worth more than `best` decides otherwise than the greedy one does."""
    split = items.split
    slope_profit, slope_weight = items.profits[split], items.weights[split]
    room, wanted = items.capacity - items.weight_sums[split], items.profit_within(best) + 1 - items.profit_sums[split]
    slack = room * slope_profit - wanted * slope_weight
    losses = [
        abs(profit * slope_weight - weight * slope_profit)
        for profit, weight in zip(items.profits, items.weights, strict=True)
    ]
    undecided = [item for item, loss in enumerate(losses) if loss <= slack]
    return items.narrowed(undecided, [item for item in range(split) if losses[item] > slack])


def without_dominated(items: Items) -> Items:
    """Drop each item that does not fit beside all those that are no heavier and no less valuable.

    Some optimal packing holds all of those whenever it holds the item, since it loses nothing by a swap.
    """
    profits, weights = items.profits, items.weights
    ranks = {profit: rank for rank, profit in enumerate(in_order([*set(profits)], reverse=True), 1)}
    # A Fenwick tree of the weight of the lighter items, by rank of profit. Among equal weights, the densest are first.
    tree, kept = [0] * (len(ranks) + 1), []
    # What a dropped item dominates is dropped too, so the tree can do without both.
    richest_dropped = 0
    for item in in_order(range(len(items)), weights.__getitem__):
        if (profit := profits[item]) > richest_dropped:
            if weights[item] + _total_up_to(tree, ranks[profit]) > items.capacity:
                richest_dropped = profit
            else:
                kept.append(item)
                _add_at(tree, ranks[profit], weights[item])
    return items.narrowed(in_order(kept))


def _total_up_to(tree: list[int], rank: int) -> int:
    total = 0
    while rank:
        total += tree[rank]
        rank &= rank - 1
    return total


def _add_at(tree: list[int], rank: int, weight: int) -> None:
    size = len(tree)
    while rank < size:
        tree[rank] += weight
        rank += rank & -rank


def bundled(items: Items) -> Items:
    """Merge equal items into bundles of 1, 2, 4 and so on, from which any number of them can be made."""
    alike: dict[tuple[int, int], list[int]] = {}
    for item, kind in enumerate(zip(items.profits, items.weights, strict=True)):
        alike.setdefault(kind, []).append(item)
    bundles, profits, weights = [], [], []
    for (profit, weight), copies in alike.items():
        del copies[items.capacity // weight :]
        for power in range(len(copies).bit_length()):
            bundle = copies[2**power - 1 : 2 ** (power + 1) - 1]
            bundles.append(bundle)
            profits.append(profit * len(bundle))
            weights.append(weight * len(bundle))

    def packing(chosen: Iterable[int]) -> list[int]:
        return items.packing([item for bundle in chosen for item in bundles[bundle]])

    return Items(profits, weights, items.capacity, packing, items.base, items.unit)
