"""A packed layer's states in sorted order, which owes nothing to hashes, partitions or workers."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clew.search.graph.packed.sieve import Layer, size_of
from clew.search.graph.packing import Keys, Packing
from clew.search.graph.records import Shape

SAMPLES_PER_PASS = 64


def sorted_states(layer: Layer, packing: Packing, shape: Shape, room: int) -> Iterator[Any]:
    """Yield the states, in as many passes over the layer as it takes to sort about `room` bytes at a time."""
    passes = 1 + size_of(layer) * packing.width * 8 // max(room, 1 << 16)
    cuts: list[Any] = []
    if passes > 1:
        stride = max(1, size_of(layer) // (passes * SAMPLES_PER_PASS))
        sample = np.sort(np.concatenate([_sortable(chunk.read(packing))[::stride].copy() for chunk in layer]))
        cuts = [sample[index * len(sample) // passes] for index in range(1, passes)]
    for low, high in pairwise([None, *cuts, None]):
        stretch = np.concatenate([_between(_sortable(chunk.read(packing)), low, high) for chunk in layer])
        stretch.sort()
        words = stretch if packing.width == 1 else stretch.view(">u8").astype(np.uint64)
        yield from packing.states(words.reshape(-1, packing.width), shape)


def _sortable(keys: Keys) -> NDArray[Any]:
    """Return one item for each key: its word, or its words as a string of bytes, high ones first."""
    width = keys.shape[1]
    return keys.ravel() if width == 1 else keys.astype(">u8").view(f"S{8 * width}").ravel()


def _between(items: NDArray[Any], low: Any, high: Any) -> NDArray[Any]:
    items = items if low is None else items[items >= low]
    return items if high is None else items[items < high]
