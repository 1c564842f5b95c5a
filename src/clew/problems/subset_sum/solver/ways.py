"""How many subsets make each sum, by dynamic programming.

Counts have any size. A layer is a list of *planes*, each of which holds one digit of every cell's count. A digit leaves
room in its word to double many times, so most additions are plain ones that carry nothing.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from clew.problems.subset_sum.solver.layout import TableLayout
from clew.search.protocol import Control

DIGIT_BITS = 48
# A digit may double this often between carries, and so many digits may be added up in one word.
HEADROOM = 63 - DIGIT_BITS
STEP_CELLS = 1 << HEADROOM

Planes = list[np.ndarray[Any, Any]]


class Ways:
    """The counts of one layout.

    Attributes:
        place: The amount that is being added, and the layer and cell that it has come down to.
    """

    def __init__(self, layout: TableLayout, control: Control) -> None:
        self.layout, self.control = layout, control
        self.place = 0, len(layout.floors), 0
        self._layers: list[Planes] = [[] for _ in layout.floors]
        self._add_plane()
        self._layers[0][0][0] = 1

    def arrays(self) -> dict[str, Any]:
        layers = enumerate(self._layers)
        return {f"{layer}-{digit}": plane for layer, planes in layers for digit, plane in enumerate(planes)}

    def resume(self, place: tuple[int, int, int], arrays: Mapping[str, Any]) -> None:
        while len(self._layers) * len(self._layers[0]) < len(arrays):
            self._add_plane()
        for layer, planes in enumerate(self._layers):
            planes[:] = (arrays[f"{layer}-{digit}"] for digit in range(len(planes)))
        self.place = place

    def totals(self) -> Iterator[int]:
        """Yield zero while at work, and at last the number of matches."""
        n = len(self.layout.amounts)
        for item in range(self.place[0], n):
            self.control.fraction = (item / n).__float__
            yield from self._add(item)
            # After k amounts no count exceeds 2**k, so the first digit has no need to carry until it is full.
            if item >= DIGIT_BITS and (item == n - 1 or (item + 1 - DIGIT_BITS) % HEADROOM == 0):
                yield from self._carry()
            self.place = item + 1, len(self._layers), 0
        count = 0
        for layer in self.layout.goals:
            start, stop = self.layout.window(layer)
            for at in range(start, stop, STEP_CELLS):
                digits = (int(plane[at : min(stop, at + STEP_CELLS)].sum()) for plane in self._layers[layer])
                count += sum(digit << DIGIT_BITS * place for place, digit in enumerate(digits))
                yield count

    def _add(self, item: int) -> Iterator[int]:
        _, lowest_layer, lowest_cell = self.place
        for _, source, target, shift, start, end in self.layout.moves(item, STEP_CELLS):
            stop = end if target < lowest_layer else min(end, lowest_cell) if target == lowest_layer else start
            if start < stop:
                for addends, sums in zip(self._layers[source], self._layers[target], strict=True):
                    sums[start:stop] += addends[start - shift : stop - shift]
                self.control.tally.nodes += stop - start
                self.place = item, target, start
                yield 0

    def _add_plane(self) -> None:
        held = 8 * self.layout.cells() * (len(self._layers[0]) + 1)
        self.control.require(held, "round the amounts, or lower `max_items` (--max-items)")
        # If the system refuses the memory, all layers must still have as many planes, for the checkpoint.
        added = [np.zeros(self.layout.width(layer), np.uint64) for layer in range(len(self._layers))]
        for planes, plane in zip(self._layers, added, strict=True):
            planes.append(plane)

    def _carry(self) -> Iterator[int]:
        """Bring every digit below 2**DIGIT_BITS. No count changes, so this may be broken off and begun again."""
        for planes in self._layers:
            for at in range(0, len(planes[0]), STEP_CELLS):
                cells = slice(at, at + STEP_CELLS)
                for place, plane in enumerate(planes):
                    if (carries := plane[cells] >> DIGIT_BITS).any():
                        if place + 1 == len(planes):
                            self._add_plane()
                        plane[cells] &= (1 << DIGIT_BITS) - 1
                        planes[place + 1][cells] += carries
                yield 0
