"""`heapq` and `bisect`. A heap is a list that the user can see, so each item must end up where CPython puts it."""

import bisect
import heapq
from operator import index
from typing import Any

from clew.compiler.runtime.primitives import give_up
from clew.compiler.runtime.table import implements, unchecked


@implements(heapq.heappush)
@unchecked
def heappush(heap: Any, value: Any, /) -> None:
    size = _size_of(heap)
    heap.append(value)
    _rise(heap, 0, size)


@implements(heapq.heappop)
def heappop(heap: Any, /) -> Any:
    size, last = _size_of(heap), heap.pop()
    return heapreplace(heap, last) if size > 1 else last


@implements(heapq.heapreplace)
def heapreplace(heap: Any, value: Any, /) -> Any:
    if not _size_of(heap):
        raise IndexError
    least, heap.items[0] = heap.items[0], value
    _sink(heap, 0)
    return least


@implements(heapq.heappushpop)
def heappushpop(heap: Any, value: Any, /) -> Any:
    return heapreplace(heap, value) if _size_of(heap) and heap[0] < value else value


@implements(heapq.heapify)
def heapify(heap: Any, /) -> None:
    for place in range((_size_of(heap) >> 1) - 1, -1, -1):
        _sink(heap, place)


def _size_of(heap: Any) -> int:
    if not isinstance(heap, list):
        raise TypeError
    return len(heap)


@unchecked
def _rise(heap: Any, top: int, place: int) -> None:
    items, size = heap.items, heap.size
    value = items[place]
    while place > top and value < (above := items[parent := place - 1 >> 1]):
        items[parent], items[place] = value, above
        place = parent
    if heap.size != size:
        give_up()


@unchecked
def _sink(heap: Any, top: int) -> None:
    """Take an item down to a leaf along the lesser children, and then let it rise."""
    items, size, place = heap.items, heap.size, top
    value = items[top]
    while (child := 2 * place + 1) < size:
        if child + 1 < size:
            child += not items[child] < items[child + 1]
        items[place], items[child] = items[child], value
        place = child
    if heap.size != size:
        give_up()
    _rise(heap, top, place)


@implements(heapq.nsmallest)
def nsmallest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[:n] if index(n) > 0 else []


@implements(heapq.nlargest)
def nlargest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[:n] if index(n) > 0 else []


@implements(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, x, index(lo), hi, key, True)


@implements(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _bisect(a, x, index(lo), hi, key, False)


@implements(bisect.insort_left)
def insort_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


@implements(bisect.insort_right)
def insort_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


@unchecked
def _bisect(items: Any, value: Any, low: int, given: Any, key: Any, is_left: bool) -> int:
    if low < 0:
        raise ValueError
    high = len(items) if given is None or index(given) == -1 else index(given)
    while low < high:
        middle = low + (high - low >> 1)
        each = items[middle] if key is None else key(items[middle])
        if each < value if is_left else not value < each:
            low = middle + 1
        else:
            high = middle
    return low
