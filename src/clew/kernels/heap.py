"""The binary heap of every kernel, least key first. It is plain Python, which kernels inline.

The caller keeps the entries as it likes, and passes two functions: `key_at(heap, index)`, and
`move(heap, source, target)`, which copies an entry. To push, put the entry where a hole at the end rises to. To pop,
let the hole at the top sink, let it rise for the last entry's key, and move that entry there. This takes fewer
comparisons than sinking the last entry, and none that is hard to predict.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Heap = TypeVar("Heap")
KeyAt = Callable[[Heap, int], Any]
Move = Callable[[Heap, int, int], None]


def rise(heap: Heap, hole: int, key: Any, key_at: KeyAt[Heap], move: Move[Heap]) -> int:
    """Move a hole up to where `key` belongs, above its equals, and return that index."""
    while hole > 0 and key <= key_at(heap, (hole - 1) >> 1):
        move(heap, (hole - 1) >> 1, hole)
        hole = (hole - 1) >> 1
    return hole


def sink(heap: Heap, last: int, key_at: KeyAt[Heap], move: Move[Heap]) -> int:
    """Overwrite the first entry, and return the leaf at which that leaves a hole. `last` indexes the last entry."""
    hole, child = 0, 1
    while child < last:
        child += key_at(heap, child + 1) < key_at(heap, child)
        move(heap, child, hole)
        hole, child = child, 2 * child + 1
    return hole
