"""Which sums can be reached, by bitsets, and by which amount first. From that, matches are listed with no dead ends."""

from collections.abc import Iterator

import numpy as np

from clew.problems.subset_sum.solver.instance import Match, Matches
from clew.problems.subset_sum.solver.kernels import Array, add_to_bits
from clew.problems.subset_sum.solver.layout import Sized, TableLayout, Unsized
from clew.search.protocol import Control

STEP_CELLS = 1 << 22


class Reach:
    """A cell's *stamp* is 0 if its sum is out of reach, or else n - i, where the amounts up to i first reach it."""

    def __init__(self, layout: TableLayout, control: Control) -> None:
        self.layout, self.control, self.n = layout, control, len(layout.amounts)
        words = [(layout.width(layer) + 63) // 64 for layer in range(len(layout.floors))]
        kind = np.dtype(np.uint16 if self.n < 0xFFFF else np.uint32)
        control.require(sum(words) * (8 + 64 * kind.itemsize))
        self._bits = [np.zeros(count + 2, np.uint64) for count in words]
        self.stamps: list[Array] = [np.zeros(64 * count, kind) for count in words]
        self._bits[0][1], self.stamps[0][0] = 1, self.n + 1

    def fill(self) -> Iterator[None]:
        for item in range(self.n):
            self.control.fraction = (item / self.n).__float__
            for _, source, target, shift, start, stop in self.layout.moves(item, STEP_CELLS):
                bits, stamps = self._bits, self.stamps[target]
                add_to_bits(bits[source], bits[target], stamps, self.n - item, shift, start, stop)
                self.control.tally.nodes += 1 + (stop - start) // 64
                yield None
        self.control.fraction = None

    def goal_cells(self, layer: int) -> Iterator[int | None]:
        """Yield the cells in the window that were reached."""
        start, stop = self.layout.window(layer)
        for at in range(start, stop, STEP_CELLS):
            for offset in np.flatnonzero(self.stamps[layer][at : min(stop, at + STEP_CELLS)]):
                yield at + int(offset)
            yield None


def any_match(layout: Unsized, control: Control) -> Matches:
    """Yield one match of whatever size, if there is one."""
    reach = Reach(layout, control)
    yield from reach.fill()
    for cell in reach.goal_cells(0):
        if cell is not None:
            items = []
            while cell:
                items.append(reach.n - int(reach.stamps[0][cell]))
                cell -= layout.amounts[items[-1]]
            yield layout.match(items)
            return
        yield None


def all_matches(layout: Sized, control: Control) -> Matches:
    """Yield the matches of the layout's sizes, fewest amounts first."""
    reach = Reach(layout, control)
    yield from reach.fill()
    amounts, stamps_needed = np.array(layout.amounts, np.int64), np.arange(reach.n, 0, -1)

    def greatest_amounts(size: int, total: int, below: int) -> list[int]:
        """Return each position under `below` at which `size` amounts that make `total` can end."""
        cells, stamps = total - layout.floors[size - 1] - amounts[:below], reach.stamps[size - 1]
        usable = (cells >= 0) & (cells < len(stamps)) & (stamps.take(cells, mode="clip") > stamps_needed[:below])
        control.tally.nodes += 1
        return np.flatnonzero(usable).tolist()

    for size in layout.goals:
        for cell in reach.goal_cells(size):
            stack: list[tuple[Match, int]] = [] if cell is None else [((), layout.floors[size] + cell)]
            while stack:
                taken, total = stack.pop()
                if len(taken) < size:
                    ends = greatest_amounts(size - len(taken), total, taken[-1] if taken else reach.n)
                    stack += [((*taken, end), total - layout.amounts[end]) for end in ends]
                yield taken if len(taken) == size else None
            yield None
