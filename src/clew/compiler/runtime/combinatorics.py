"""The products, permutations and combinations of `itertools`.

Each takes one item from each of some *pools*, in the order of their places. With a `gap`, a place is at least so much
after the one before. If the number of pools is known while compiling, the result is one loop inside another.
"""

import itertools
from collections.abc import Iterator
from operator import index
from typing import Any

from clew.compiler.runtime.guards import lap
from clew.compiler.runtime.iterators import each_of
from clew.compiler.runtime.primitives import buffer, clear, frozen, is_constant, item, raw
from clew.compiler.runtime.table import implements, literal, unchecked


@implements(itertools.product)
@literal
def product(*iterables: Any, repeat: Any = 1) -> Iterator[Any]:
    if repeat < 0:
        raise ValueError
    return _selections(each_of(_pool, iterables) * repeat if repeat else (), None, False)


@implements(itertools.permutations)
@literal
def permutations(iterable: Any, r: Any = None) -> Iterator[Any]:
    pool = _pool(iterable)
    return _selections(_copies(pool, len(pool) if r is None else r), None, True)


@implements(itertools.combinations)
@literal
def combinations(iterable: Any, r: Any) -> Iterator[Any]:
    return _selections(_copies(_pool(iterable), r), 1, False)


@implements(itertools.combinations_with_replacement)
@literal
def combinations_with_replacement(iterable: Any, r: Any) -> Iterator[Any]:
    return _selections(_copies(_pool(iterable), r), 0, False)


def _pool(iterable: Any) -> Any:
    return iterable if isinstance(iterable, range) else tuple(iterable)


@literal
def _copies(pool: Any, number: Any) -> Any:
    if index(number) < 0:
        raise ValueError
    return (pool,) * number


@unchecked
def _selections(pools: Any, gap: Any, is_distinct: bool) -> Iterator[Any]:
    if is_distinct and pools and len(pools) > len(pools[0]):
        return
    if is_constant(len(pools)):
        yield from _nested(pools, gap, is_distinct, (), ())
    else:
        yield from _backtracking(pools, gap, is_distinct)


@unchecked
def _nested(pools: Any, gap: Any, is_distinct: bool, places: Any, taken: Any) -> Iterator[Any]:
    if not pools:
        yield taken
        return
    for place in range(0 if gap is None or not places else places[-1] + gap, len(pools[0])):
        if not (is_distinct and place in places):
            yield from _nested(pools[1:], gap, is_distinct, (*places, place), (*taken, pools[0][place]))


@unchecked
def _backtracking(pools: Any, gap: Any, is_distinct: bool) -> Iterator[Any]:
    size = len(pools)
    for pool in pools:
        if not pool:
            return
    places, used = raw("q", size), raw("B", most := len(pools[0]) if is_distinct and pools else 0)
    clear(used, most)
    level = place = 0
    while True:
        if level == size:
            lap()
            taken = buffer(size)
            for number in range(size):
                taken[number] = item(pools, number)[places[number]]
            yield frozen(taken, size)
        elif place + (0 if gap is None else gap * (size - level - 1)) < len(item(pools, level)):
            if is_distinct and used[place]:
                place += 1
                continue
            if is_distinct:
                used[place] = 1
            places[level] = place
            level, place = level + 1, 0 if gap is None else place + gap
            continue
        if level == 0:
            return
        level -= 1
        place = places[level] + 1
        if is_distinct:
            used[place - 1] = 0
