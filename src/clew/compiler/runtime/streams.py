"""The rest of `itertools`. As in `iterators`, a function checks its arguments at once and then calls a generator."""

import itertools
from collections.abc import Iterator
from operator import add, index
from typing import Any

from clew.compiler.runtime.guards import lap
from clew.compiler.runtime.iterators import Absent, each_of, filtered, source, starred, step
from clew.compiler.runtime.primitives import give_up, indexes, is_constant, item
from clew.compiler.runtime.protocols import same
from clew.compiler.runtime.table import implements, literal


@implements(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    if isinstance(start, bool) or not isinstance(start, (int, float)) or not isinstance(step, (int, float)):
        give_up("count() is given something other than an integer or a float")
    return _counting(start, step)


def _counting(number: Any, step: Any) -> Iterator[Any]:
    while True:
        lap()
        yield number
        number += step


@implements(itertools.repeat)
def repeat(object: Any, times: Any = Absent) -> Iterator[Any]:
    return _cycling(iter((object,))) if times is Absent else (object for _ in range(times))


@implements(itertools.cycle)
def cycle(iterable: Any, /) -> Iterator[Any]:
    return _cycling(source(iterable))


def _cycling(items: Any) -> Iterator[Any]:
    saved = []
    for each in items:
        saved.append(each)
        yield each
    while saved:
        lap()
        yield from saved


@implements(itertools.chain)
def chain(*iterables: Any) -> Iterator[Any]:
    for number in indexes(len(iterables)):
        yield from item(iterables, number)


@implements(itertools.chain.from_iterable)
def from_iterable(iterables: Any, /) -> Iterator[Any]:
    return (each for items in iterables for each in items)


@implements(itertools.pairwise)
def pairwise(iterable: Any, /) -> Iterator[Any]:
    return _paired(source(iterable))


def _paired(items: Any) -> Iterator[Any]:
    before = None
    for each in items:
        if before is not None:
            yield before[0], each
        before = (each,)


@implements(itertools.accumulate)
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    return _accumulated(source(iterable), add if func is None else func, initial)


def _accumulated(items: Any, function: Any, initial: Any) -> Iterator[Any]:
    total = None
    if initial is not None:
        total = (initial,)
        yield initial
    for each in items:
        total = (each if total is None else function(total[0], each),)
        yield total[0]


@implements(itertools.islice)
def islice(iterable: Any, first: Any, stop: Any = Absent, step: Any = None, /) -> Iterator[Any]:
    if stop is Absent:
        first, stop = None, first
    start, step = 0 if first is None else _bound(first, 0), 1 if step is None else _bound(step, 1)
    stop = None if stop is None else _bound(stop, 0)
    return _sliced(iter(iterable), start, stop, step)


def _bound(number: Any, least: int) -> int:
    if not isinstance(number, int):
        give_up()
    if not least <= number <= 0x7FFF_FFFF_FFFF_FFFF:
        raise ValueError
    return index(number)


def _sliced(items: Any, wanted: int, stop: Any, stride: int) -> Iterator[Any]:
    """Items are taken up to the start even if the stop comes first, and up to the stop even if none is wanted."""
    taken, start = 0, wanted
    while stop is None or taken < stop or taken < start:
        found = step(items)
        if found is None:
            return
        taken += 1
        if taken > wanted:
            yield found[0]
            wanted += stride


@implements(itertools.starmap)
def starmap(function: Any, iterable: Any, /) -> Iterator[Any]:
    return starred(function, source(iterable))


@implements(itertools.filterfalse)
def filterfalse(test: Any, iterable: Any, /) -> Iterator[Any]:
    return filtered(test, source(iterable), False)


@implements(itertools.compress)
def compress(data: Any, selectors: Any) -> Iterator[Any]:
    return (each for each, is_selected in zip(data, selectors) if is_selected)  # noqa: B905


@implements(itertools.takewhile)
def takewhile(test: Any, iterable: Any, /) -> Iterator[Any]:
    return _taken(test, source(iterable))


def _taken(test: Any, items: Any) -> Iterator[Any]:
    for each in items:
        if not test(each):
            return
        yield each


@implements(itertools.dropwhile)
def dropwhile(test: Any, iterable: Any, /) -> Iterator[Any]:
    return _dropped(test, source(iterable))


def _dropped(test: Any, items: Any) -> Iterator[Any]:
    has_begun = False
    for each in items:
        if has_begun := has_begun or not test(each):
            yield each


@implements(itertools.zip_longest)
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    return _filled(each_of(iter, iterables), (fillvalue,))


def _filled(iterators: Any, filling: Any) -> Iterator[Any]:
    while True:
        row: Any = () if is_constant(len(iterators)) else []
        goes_on = False
        for number in indexes(len(iterators)):
            found = step(item(iterators, number))
            goes_on |= found is not None
            row += found or filling
        if not goes_on:
            return
        yield tuple(row)


def batched(iterable: Any, n: Any, *, strict: Any = Absent) -> Iterator[Any]:
    if strict is not Absent:
        give_up("batched() is given `strict`")
    if index(n) < 1:
        raise ValueError
    return _batches(iter(iterable), n)


def _batches(items: Any, size: int) -> Iterator[Any]:
    while batch := tuple(itertools.islice(items, size)):
        yield batch


if hasattr(itertools, "batched"):
    implements(itertools.batched)(batched)


@implements(itertools.tee)
@literal
def tee(iterable: Any, n: Any = 2, /) -> Any:
    if n < 0:
        raise ValueError
    return each_of(_branch, ((iter(iterable), []),) * n)


def _branch(shared: Any) -> Iterator[Any]:
    (items, taken), place = shared, 0
    while True:
        if place == len(taken):
            found = step(items)
            if found is None:
                return
            taken.append(found[0])
        yield taken[place]
        place += 1


@implements(itertools.groupby)
def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    return _Grouping(iter(iterable), key).groups()


class _Grouping:
    """`waiting` is the key and the item that have been read ahead, if any. Only the latest group can go on."""

    items: Any
    key: Any
    waiting: Any
    latest: int

    def __init__(self, items: Any, key: Any) -> None:
        self.items, self.key, self.waiting, self.latest = items, key, None, 0

    def peek(self) -> Any:
        if self.waiting is None:
            for each in self.items:
                self.waiting = each if self.key is None else self.key(each), each
                break
        return self.waiting

    def groups(self) -> Iterator[Any]:
        first = None
        while True:
            self.latest += 1
            waiting = self.peek()
            if waiting is None:
                return
            if first is None or not same(first[0], waiting[0]):
                first = waiting
                yield first[0], self.members(first[0], self.latest)
            else:
                self.waiting = None

    def members(self, key: Any, number: int) -> Iterator[Any]:
        while number == self.latest:
            waiting = self.peek()
            if waiting is None or not same(key, waiting[0]):
                return
            self.waiting = None
            yield waiting[1]
