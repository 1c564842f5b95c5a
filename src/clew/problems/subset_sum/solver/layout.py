"""The shape of dynamic programming over sums, which the search for matches and the count of them share.

A *layer* has one *cell* for each sum in a range. Each amount in turn is added to the sums of one layer, to give sums
of the next. A *sized* layout has a layer for each number of amounts. An unsized one has one layer, which feeds itself.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from clew.problems.subset_sum.solver.instance import Instance, Match


class Move(NamedTuple):
    """With amount `item`, the cells from `start` to `stop` of layer `target` follow from cells `shift` lower."""

    item: int
    source: int
    target: int
    shift: int
    start: int
    stop: int


class TableLayout:
    """Layer j holds the sums from `floors[j]` to `ceilings[j]`. The empty sum lies in layer 0.

    Attributes:
        goals: The layers whose sums from `low` to `high` are matches.
    """

    amounts: Sequence[int]
    low: int
    high: int
    floors: list[int]
    ceilings: list[int]
    goals: Sequence[int]

    def width(self, layer: int) -> int:
        return self.ceilings[layer] - self.floors[layer] + 1

    def cells(self) -> int:
        return sum(self.ceilings) - sum(self.floors) + len(self.floors)

    def uses(self, layer: int) -> int:
        """Return how many of the amounts may lead into a layer."""
        return len(self.amounts)

    def window(self, layer: int) -> tuple[int, int]:
        """Return the start and stop of the cells that lie in the window."""
        floor = self.floors[layer]
        return max(0, self.low - floor), max(0, min(self.high, self.ceilings[layer]) - floor + 1)

    def moves(self, item: int, most_cells: int) -> Iterator[Move]:
        """Yield what adds one amount, from the top down, so that no move reads what another has written.

        Long moves are cut at multiples of `most_cells`.
        """
        amount, floors, ceilings = self.amounts[item], self.floors, self.ceilings
        for source, target, least, most in self._spans(item):
            start = max(least, floors[target], floors[source] + amount) - floors[target]
            stop = min(most, ceilings[target], ceilings[source] + amount) - floors[target] + 1
            while stop > start:
                cut = max(start, (stop - 1) // most_cells * most_cells)
                yield Move(item, source, target, floors[source] + amount - floors[target], cut, stop)
                stop = cut

    def _spans(self, item: int) -> Iterator[tuple[int, int, int, int]]:
        """Yield a source layer, a target layer, and the least and most useful sum that ends with this amount."""
        raise NotImplementedError


class Unsized(TableLayout):
    """Signs are dropped: a cell is a distance from the least possible sum, or from the greatest if that is nearer."""

    def __init__(self, instance: Instance) -> None:
        signed, fall = instance.amounts, min(instance.sums)
        rise = instance.sums[-1] - fall
        from_below = instance.high - fall <= rise - instance.low
        self._positions = sorted(range(len(signed)), key=lambda position: abs(signed[position]))
        self._taken_at_start = {at for at, amount in enumerate(signed) if (amount < 0) == from_below}
        self.amounts = [abs(signed[position]) for position in self._positions]
        self._sums = [*accumulate(self.amounts)]
        self.low, self.high = sorted(abs(end - (fall if from_below else rise)) for end in (instance.low, instance.high))
        self.floors, self.ceilings, self.goals = [0], [self.high], [0]

    def match(self, items: Sequence[int]) -> Match:
        """Return the match that these amounts of the layout stand for."""
        return tuple(sorted(self._taken_at_start ^ {self._positions[item] for item in items}, reverse=True))

    def _spans(self, item: int) -> Iterator[tuple[int, int, int, int]]:
        yield 0, 0, self.low - (self._sums[-1] - self._sums[item]), self._sums[item]


class Sized(TableLayout):
    """Layer j holds what the j least amounts of a match may add up to, for matches of the given `sizes`."""

    def __init__(self, instance: Instance, sizes: Sequence[int]) -> None:
        self.amounts, self._sums, self.low, self.high = instance[:4]
        self.goals = sizes
        self.floors, self.ceilings = [0], [0]
        negatives = bisect_left(self.amounts, 0)
        for layer in range(1, sizes[-1] + 1):
            # The rest of the match has from `fewest` to `most` amounts, and their mean is no less than this layer's.
            fewest, most = max(0, sizes[0] - layer), sizes[-1] - layer
            rise = instance.greatest(min(max(len(self.amounts) - negatives, fewest), most))
            fall = self._sums[min(max(negatives, fewest), most)]
            share = max(self.high * layer // (layer + rest) for rest in (fewest, most))
            below_the_rest = instance.greatest(layer + fewest) - instance.greatest(fewest)
            self.floors.append(max(self._sums[layer], self.low - rise))
            self.ceilings.append(max(self.floors[-1], min(below_the_rest, self.high - fall, share)))

    def uses(self, layer: int) -> int:
        if layer == 0:
            return 0
        # Only from some amount on do the sums that end with it come up to the layer's floor.
        ends, sums = range(layer, len(self._sums)), self._sums
        return len(ends) - bisect_left(ends, self.floors[layer], key=lambda end: sums[end] - sums[end - layer])

    def _spans(self, item: int) -> Iterator[tuple[int, int, int, int]]:
        for layer in range(min(item + 1, self.goals[-1]), 0, -1):
            yield layer - 1, layer, self.floors[layer], self._sums[item + 1] - self._sums[item + 1 - layer]
