"""How many subsets make each sum, by dynamic programming.

Counts have any size. A layer is a list of *planes*, each of which holds one digit of every cell's count. A digit leaves
room in its word to double many times, so most additions are plain ones that carry nothing.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from clew.engines.search import Control
from clew.problems.subset_sum.lattice import Lattice

DIGIT_BITS = 48
# A digit may double this often between carries, and so many digits may be added up in one word.
HEADROOM = 63 - DIGIT_BITS
STEP_CELLS = 1 << HEADROOM

Planes = list[np.ndarray[Any, Any]]


def count_matches(lattice: Lattice, control: Control) -> Iterator[int]:
    """Yield zero while at work, and at last the number of matches."""
    layers: list[Planes] = [[] for _ in lattice.floors]
    _add_plane(lattice, layers, control)
    layers[0][0][0] = 1
    n = len(lattice.amounts)
    for item in range(n):
        control.fraction = (item / n).__float__
        for _, source, target, shift, start, stop in lattice.moves(item, STEP_CELLS):
            for addends, sums in zip(layers[source], layers[target], strict=True):
                sums[start:stop] += addends[start - shift : stop - shift]
            control.tally.nodes += stop - start
            yield 0
        # After k amounts no count exceeds 2**k, so the first digit has no need to carry until it is full.
        if item >= DIGIT_BITS and (item == n - 1 or (item + 1 - DIGIT_BITS) % HEADROOM == 0):
            yield from _carry(lattice, layers, control)
    count = 0
    for layer in lattice.goals:
        start, stop = lattice.window(layer)
        for at in range(start, stop, STEP_CELLS):
            digits = (int(plane[at : min(stop, at + STEP_CELLS)].sum()) for plane in layers[layer])
            count += sum(digit << DIGIT_BITS * place for place, digit in enumerate(digits))
            yield count


def _add_plane(lattice: Lattice, layers: list[Planes], control: Control) -> None:
    control.require(8 * lattice.cells() * (len(layers[0]) + 1), "round the amounts, or lower --max-items")
    for layer, planes in enumerate(layers):
        planes.append(np.zeros(lattice.width(layer), np.uint64))


def _carry(lattice: Lattice, layers: list[Planes], control: Control) -> Iterator[int]:
    """Bring every digit below 2**DIGIT_BITS."""
    for planes in layers:
        for at in range(0, len(planes[0]), STEP_CELLS):
            cells = slice(at, at + STEP_CELLS)
            for place, plane in enumerate(planes):
                if (carries := plane[cells] >> DIGIT_BITS).any():
                    if place + 1 == len(planes):
                        _add_plane(lattice, layers, control)
                    plane[cells] &= (1 << DIGIT_BITS) - 1
                    planes[place + 1][cells] += carries
            yield 0
