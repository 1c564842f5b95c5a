"""The built-in functions that make or consume an iterator.

Python asks for the iterators of the arguments at once, and for their items later. So each lazy function here is a
plain one that calls a generator.
"""

from collections.abc import Iterator
from operator import index
from typing import Any

from clew.compiler.runtime.guards import lap
from clew.compiler.runtime.primitives import buffer, frozen, give_up, indexes, is_constant, item, select
from clew.compiler.runtime.protocols import same
from clew.compiler.runtime.table import implements, unchecked


class Absent:
    """The default of a parameter for which `None` is a value like any other."""


def source(iterable: Any) -> Any:
    """Return an iterator, or else a sequence that is as well looped over later, and by index."""
    return iterable if type(iterable) is tuple or type(iterable) is list else iter(iterable)


@unchecked
def each_of(function: Any, items: Any) -> Any:
    """As `tuple(map(function, items))` for a tuple. If its length is known, so is that of the result."""
    if is_constant(len(items)):
        made: Any = ()
        for place in indexes(len(items)):
            made += (function(item(items, place)),)
        return made
    made = buffer(len(items))
    for place in range(len(items)):
        made[place] = function(item(items, place))
    return frozen(made, len(items))


@implements(enumerate)
def enumerate_(iterable: Any, start: Any = Absent) -> Iterator[Any]:
    if start is Absent:
        return _counted(source(iterable))
    return _numbered(source(iterable), start if isinstance(start, int) else index(start))


@unchecked
def _counted(items: Any) -> Iterator[Any]:
    number = 0
    for each in items:
        yield number, each
        number += 1  # noqa: SIM113


def _numbered(items: Any, start: int) -> Iterator[Any]:
    for number, each in _counted(items):
        yield start + number, each


@implements(zip)
def zip_(*iterables: Any, strict: Any = False) -> Iterator[Any]:
    return _zipped(each_of(source, iterables), strict)


@unchecked
def _zipped(sources: Any, is_strict: Any) -> Iterator[Any]:
    place = 0
    while sources:
        row: Any = () if is_constant(len(sources)) else buffer(len(sources))
        for number in indexes(len(sources)):
            items = item(sources, number)
            if isinstance(items, (tuple, list)):
                found = (
                    (item(items, place) if isinstance(items, tuple) else items[place],) if place < len(items) else None
                )
            else:
                found = step(items)
            if found is None:
                if is_strict and (number > 0 or _any_goes_on(sources[1:], place)):
                    raise ValueError
                return
            if isinstance(row, tuple):
                row += found
            else:
                row[number] = found[0]
        yield row if isinstance(row, tuple) else frozen(row, len(sources))
        place += 1


def step(iterator: Any) -> Any:
    """Return the next item in a tuple of one, or else `None`."""
    for each in iterator:
        return (each,)
    return None


def _any_goes_on(sources: Any, place: int) -> bool:
    for number in indexes(len(sources)):
        items = item(sources, number)
        if place < len(items) if isinstance(items, (tuple, list)) else step(items) is not None:
            return True
    return False


@implements(map)
def map_(function: Any, first: Any, /, *others: Any) -> Iterator[Any]:
    if others:
        return starred(function, zip(first, *others))  # noqa: B905
    return _mapped(function, source(first))


def _mapped(function: Any, items: Any) -> Iterator[Any]:
    for each in items:
        yield function(each)


def starred(function: Any, rows: Any) -> Iterator[Any]:
    for row in rows:
        yield function(*row)


@implements(filter)
def filter_(test: Any, iterable: Any, /) -> Iterator[Any]:
    return filtered(test, source(iterable), True)


def filtered(test: Any, items: Any, wanted: bool) -> Iterator[Any]:
    for each in items:
        if test is None and wanted:
            if each:  # This tells the types apart, so that `None` is known to be gone.
                yield each
        elif bool(each if test is None else test(each)) == wanted:
            yield each


@implements(iter)
def iter_(function: Any, sentinel: Any, /) -> Iterator[Any]:
    if not callable(function):
        give_up()
    return _called_until(function, sentinel)


def _called_until(function: Any, sentinel: Any) -> Iterator[Any]:
    while True:
        lap()
        try:
            each = function()
        except StopIteration:
            return
        if same(sentinel, each):
            return
        yield each


@implements(reversed)
def reversed_(items: Any, /) -> Any:
    return items.__reversed__()


@implements(any)
def any_(items: Any, /) -> bool:
    for each in items:  # noqa: SIM110
        if each:
            return True
    return False


@implements(all)
def all_(items: Any, /) -> bool:
    for each in items:  # noqa: SIM110
        if not each:
            return False
    return True


@implements(min)
def min_(*given: Any, key: Any = None, default: Any = Absent) -> Any:
    return _extreme(given, key, default, False)


@implements(max)
def max_(*given: Any, key: Any = None, default: Any = Absent) -> Any:
    return _extreme(given, key, default, True)


def _extreme(given: Any, key: Any, default: Any, is_max: bool) -> Any:
    if len(given) == 1:
        return _extreme_of(given[0], key, default, is_max)
    if not given or default is not Absent:
        give_up()
    return _extreme_of(given, key, Absent, is_max)


def _extreme_of(items: Any, key: Any, default: Any, is_max: bool) -> Any:
    if key is None and isinstance(items, tuple) and is_constant(len(items)) and items:
        best = items[0]
        for place in indexes(len(items) - 1):
            each = items[place + 1]
            best = select(each > best if is_max else each < best, each, best)
        return best
    best = None
    for each in items:
        score = each if key is None else key(each)
        if best is None or (score > best[0] if is_max else score < best[0]):
            best = score, each
    if best is not None:
        return best[1]
    if default is Absent:
        raise ValueError
    return default
