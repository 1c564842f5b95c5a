"""Building a problem's tables so that limits and Ctrl-C hold meanwhile."""

import heapq
from array import array
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from clew.kernels.patience import patiently

T = TypeVar("T")

# So many entries take some tens of milliseconds at most.
ENTRIES_PER_STEP = 20_000


def prepare(entries: int, build: Callable[[], T]) -> T:
    """Return `build()`, which goes through so many entries. If they are many, the search may be stopped meanwhile."""
    return build() if entries <= ENTRIES_PER_STEP else patiently(build)


def in_order(items: Sequence[T], key: Callable[[T], Any] | None = None, *, reverse: bool = False) -> list[T]:
    """As `sorted`, for use within `prepare`. One long sort would hold the GIL, and so keep the runner from its limits.

    >>> in_order(range(100_000), lambda number: number % 2, reverse=True)[:3]
    [1, 3, 5]
    """
    order: dict[str, Any] = {"key": key, "reverse": reverse}
    if len(items) <= ENTRIES_PER_STEP:
        return sorted(items, **order)
    starts = range(0, len(items), ENTRIES_PER_STEP)
    return list(heapq.merge(*[sorted(items[at : at + ENTRIES_PER_STEP], **order) for at in starts], **order))


def zeros(typecode: str, size: int) -> "array[Any]":
    """Return an array of zeros. It is filled piece by piece, since to clear it at once would hold the GIL too.

    >>> zeros("i", 3), len(zeros("d", 50_001))
    (array('i', [0, 0, 0]), 50001)
    """

    def fill() -> "array[Any]":
        numbers, piece = array(typecode), array(typecode, [0]) * min(size, ENTRIES_PER_STEP)
        for start in range(0, size, ENTRIES_PER_STEP):
            numbers += piece[: size - start]
        return numbers

    # To clear an entry takes a fiftieth of the time that Python takes over one.
    return prepare(size // 50, fill)
