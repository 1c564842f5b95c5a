"""One run of the expanding core: its memory, and the items of its best packing."""

import sys
from functools import partial
from typing import Any

from clew.problems.knapsack.model import Knapsack
from clew.problems.knapsack.solver import core
from clew.problems.knapsack.solver.items import Items
from clew.problems.knapsack.solver.trails import ERA_STAGES, Archive
from clew.search.protocol import Control, Working
from clew.search.tiering import Tier, rehearsal

FIRST_ROOM = 3000

TIER = Tier(
    "knapsack core", rehearsal("best", Knapsack([4, 3, 2], [3, 3, 2], 4), engine="specialist"), compile_seconds=2
)


def fits_words(items: Items) -> bool:
    return max(items.profit_sums[-1], items.weight_sums[-1]) <= core.LARGEST_TOTAL


class Expansion:
    """The search for a profit above `floor`, up to `ceiling`.

    Attributes:
        best: The highest profit found, or `floor`.
        finished: No packing beats `best`.
    """

    def __init__(self, items: Items, floor: int, ceiling: int, grain: int, compiled: bool, control: Control) -> None:
        self._items, self._ceiling, self._compiled, self._control = items, ceiling, compiled, control
        split, at = items.split, [0] * core.ENTRIES
        self.best, self.finished = max(floor, items.profit_sums[split]), False
        self._flips: set[int] | None = set() if self.best > floor else None
        flipped = [0] * (ERA_STAGES if compiled else len(items) + 1)
        columns = [*items.profits, 0], [*items.weights, 1], items.profit_sums, items.weight_sums, flipped, at
        self._expand: Any = partial(TIER.interpret, core.expand) if fits_words(items) else core.expand
        self._core, self._archive = core.Core(*columns), Archive()
        if compiled:
            import numpy as np

            from clew.kernels.twins import compiled_twin

            words = [np.fromiter(each, np.int64, len(each)) for each in columns]
            self._expand, self._core = compiled_twin(core.expand), core.Core(*words)
        self._lists = [self._new_list(FIRST_ROOM), self._new_list(FIRST_ROOM)]
        core.begin(self._core, items.capacity, split, self.best, grain, self._lists[0])

    @property
    def nodes(self) -> int:
        return int(self._core.at[core.NODES])

    def packing(self) -> set[int] | None:
        """Return the items that make `best`, unless that is the floor. With a grain, they may be too heavy."""
        return None if self._flips is None else self._flips.symmetric_difference(range(self._items.split))

    def advance(self, nodes: int) -> Working[None]:
        """Spend this many nodes, or finish."""
        items, at, most_nodes = self._items, self._core.at, self.nodes + nodes
        while True:
            before = self.nodes
            reason = self._expand(self._core, items.capacity, items.split, self._ceiling, most_nodes, *self._lists)
            self._control.tally.nodes += self.nodes - before
            if at[core.BEST] > self.best:
                self.best = int(at[core.BEST])
                self._flips = self._archive.flips(int(at[core.BEST_TRAIL]), self._flipped())
                self._flips.update(range(at[core.BEST_START], at[core.BEST_STOP]))
            if reason == core.NEEDS_ROOM:
                self._grow()
            elif reason == core.TRAILS_FULL:
                yield from self._end_era()
            else:
                self.finished = reason == core.PROVED
                return

    def _flipped(self) -> list[int]:
        items = self._core.flipped[: self._core.at[core.STAGES]]
        return list(items.tolist() if self._compiled else items)

    def _grow(self) -> None:
        at = self._core.at
        spare, size = 1 - at[core.SWAPPED], 3 * int(at[core.END])
        self._lists[spare] = ()
        self._require(size)
        self._lists[spare] = self._new_list(size)

    def _end_era(self) -> Working[None]:
        at = self._core.at
        trails = self._lists[at[core.SWAPPED]][2 : at[core.END] : 3]
        self._require(2 * len(trails))
        yield from self._archive.end_era(trails, self._flipped())
        at[core.STAGES] = 0

    def _require(self, more_words: int) -> None:
        words = more_words + sum(map(len, self._lists))
        # In the interpreter, a word is a pointer and an integer, and about half of a list is in use.
        longest = self._items.profit_sums[-1] | self._items.weight_sums[-1] | 1 << int(self._core.at[core.STAGES])
        word_bytes = 8 if self._compiled else 8 + sys.getsizeof(longest) // 2
        self._control.require(words * word_bytes + self._archive.bytes_held)

    def _new_list(self, size: int) -> Any:
        if not self._compiled:
            return [0] * size
        import numpy as np

        return np.empty(size, np.int64)
