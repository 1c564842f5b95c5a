"""Library functions written in the subset itself. They are never run: each is translated where it is called.

Those that recurse do so on a length or a number that is known in advance, so the recursion unrolls.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from clew.translator.types import LARGEST_SCRATCH_SET, ScratchSet

Function = TypeVar("Function", bound=Callable[..., Any])

PRELUDE: dict[str, Callable[..., Any]] = {}
_MISSING = object()
_NO_KEYS: frozenset[Any] = frozenset()


def _stands_for(*names: str) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        PRELUDE.update(dict.fromkeys(names, function))
        return function

    return register


@_stands_for("all")
def _all(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


@_stands_for("any")
def _any(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@_stands_for("sum")
def _sum(items: Any, /, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


@_stands_for("math.prod")
def _prod(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@_stands_for("min")
def _min(*items: Any, key: Any = None, default: Any = _MISSING) -> Any:
    return _extreme(items, key, default, lambda rank, best: rank < best)


@_stands_for("max")
def _max(*items: Any, key: Any = None, default: Any = _MISSING) -> Any:
    return _extreme(items, key, default, lambda rank, best: rank > best)


def _extreme(items: Any, key: Any, default: Any, beats: Any) -> Any:
    if len(items) != 1 and default is not _MISSING:
        raise TypeError
    if len(items) == 2 and key is None:
        return items[1] if beats(items[1], items[0]) else items[0]
    best: Any
    best_rank: Any
    is_found = False
    for item in items[0] if len(items) == 1 else items:
        rank = item if key is None else key(item)
        if not is_found or beats(rank, best_rank):  # noqa: F821
            best, best_rank, is_found = item, rank, True
    if default is not _MISSING and not is_found:
        return default
    return best


@_stands_for("next")
def _next(items: Any, default: Any = _MISSING, /) -> Any:
    for item in items:
        return item
    if default is _MISSING:
        raise StopIteration
    return default


@_stands_for("map")
def _map(function: Any, first: Any, /, *others: Any) -> Any:
    return (function(*items) for items in zip(first, *others))  # noqa: B905


@_stands_for("filter")
def _filter(function: Any, items: Any, /) -> Any:
    return (item for item in items if (item if function is None else function(item)))


@_stands_for("sorted")
def _sorted(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    result = list(items)
    _sort_by(result, result if key is None else [key(item) for item in result], reverse)
    return result


@_stands_for("list.sort")
def _sort(items: Any, /, *, key: Any = None, reverse: Any = False) -> None:
    ranks = items
    if key is not None:  # To a key that looks at it, Python's list is empty.
        held = items[:]
        items.clear()
        ranks = [key(item) for item in held]
        if items:
            raise ValueError
        items.extend(held)
    _sort_by(items, ranks, reverse)


def _sort_by(items: Any, ranks: Any, reverse: Any) -> None:
    """Sort by insertion, which is stable, and the fastest way for the short lists of a search."""
    reverse = _whole(reverse)
    for end in range(len(items)):
        item, rank, gap = items[end], ranks[end], end
        if rank not in (rank,):  # This bails on NaN, which each way of sorting puts somewhere else.
            raise ValueError
        while gap and (ranks[gap - 1] < rank if reverse else rank < ranks[gap - 1]):
            items[gap], ranks[gap] = items[gap - 1], ranks[gap - 1]
            gap -= 1
        items[gap], ranks[gap] = item, rank


@_stands_for("tuple.count", "list.count")
def _count(items: Any, wanted: Any, /) -> int:
    return sum(1 for item in items if wanted in (item,))


@_stands_for("tuple.index", "list.index")
def _index(items: Any, wanted: Any, start: Any = 0, stop: Any = None, /) -> int:
    first = max(start + len(items), 0) if start < 0 else start
    last = len(items) if stop is None else stop + len(items) if stop < 0 else min(stop, len(items))
    for position in range(first, last):
        if wanted in (items[position],):
            return position
    raise ValueError


@_stands_for("list.insert")
def _insert(items: Any, index: Any, item: Any, /) -> None:
    place = len(items) - len(items[index:])
    items.append(item)
    for position in range(len(items) - 1, place, -1):
        items[position] = items[position - 1]
    items[place] = item


@_stands_for("list.remove")
def _remove(items: Any, item: Any, /) -> None:
    items.pop(items.index(item))


@_stands_for("list.reverse")
def _reverse(items: Any, /) -> None:
    for front in range(len(items) // 2):
        back = len(items) - 1 - front
        items[front], items[back] = items[back], items[front]


@_stands_for("set")
def _set(items: Any = (), /) -> ScratchSet:
    result = ScratchSet([])
    for item in items:
        _add(result, item)
    return result


@_stands_for("set.add")
def _add(members: ScratchSet, item: Any, /) -> None:
    # Looking in a real set refuses what cannot be a key.
    if item not in _NO_KEYS and item not in members.items:
        if len(members.items) >= LARGEST_SCRATCH_SET:
            give_up("a set grows large; use a list of booleans")
        members.items.append(item)


@_stands_for("set.discard")
def _discard(members: ScratchSet, item: Any, /) -> None:
    _take_out(members, item)


@_stands_for("set.remove")
def _remove_member(members: ScratchSet, item: Any, /) -> None:
    if not _take_out(members, item):
        raise KeyError


def _take_out(members: ScratchSet, item: Any) -> bool:
    items = members.items
    for position in reversed(range(len(items))):  # What was added last is most often removed first.
        if item in (items[position],):
            items[position] = items[-1]
            items.pop()
            return True
    return False


@_stands_for("set.copy")
def _copy_set(members: ScratchSet, /) -> ScratchSet:
    return ScratchSet(members.items[:])


def give_up(advice: str) -> None:
    """Bail, and tell the user why. `calls` translates this itself."""
    raise NotImplementedError(advice)


@_stands_for("divmod")
def _divmod(dividend: Any, divisor: Any, /) -> Any:
    return dividend // divisor, dividend % divisor


@_stands_for("pow")
def _pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    result = (base ** min(exp, 0) & 1) % mod
    while exp:
        if exp & 1:
            result = result * base % mod
        base, exp = base * base % mod, exp >> 1
    return result


@_stands_for("math.gcd")
def _gcd(*numbers: Any) -> int:
    result = 0
    for number in numbers:
        other = abs(_whole(number))
        while other:
            result, other = other, result % other
    return result


@_stands_for("math.lcm")
def _lcm(*numbers: Any) -> int:
    result = 1
    for number in numbers:
        result = abs(result // _gcd(result, number) * _whole(number)) if number and result else 0
    return result


@_stands_for("math.isqrt")
def _isqrt(number: Any, /) -> int:
    square, root = _whole(number), 0
    if square < 0:
        raise ValueError
    for bit in range(square.bit_length() // 2, -1, -1):
        if (larger := root | 1 << bit) <= square // larger:
            root = larger
    return root


@_stands_for("math.factorial")
def _factorial(number: Any, /) -> Any:
    if number < 0:
        raise ValueError
    return _prod(range(2, _whole(number) + 1))


@_stands_for("math.comb")
def _comb(n: Any, k: Any, /) -> int:
    n, k = _whole(n), _whole(k)
    if n < 0 or k < 0:
        raise ValueError
    result = int(k <= n)
    for taken in range(min(k, n - k)):
        result = result * (n - taken) // (taken + 1)
    return result


def _whole(number: Any) -> int:
    """Return any integer as an `int`. `range` refuses what Python would here: floats and NumPy's booleans."""
    range(number, number)
    return int(number)


@_stands_for("itertools.chain")
def _chain(*iterables: Any) -> Any:
    if iterables:
        yield from iterables[0]
        yield from _chain(*iterables[1:])


@_stands_for("itertools.pairwise")
def _pairwise(items: Any, /) -> Any:
    previous: Any
    for position, item in enumerate(items):
        if position:
            yield previous, item  # noqa: F821
        previous = item


@_stands_for("itertools.product")
def _product(*iterables: Any, repeat: int = 1) -> Any:
    if repeat < 0:
        raise ValueError
    return _pick_from_each(_as_tuples(iterables) * repeat)


def _as_tuples(iterables: Any) -> Any:
    return (tuple(iterables[0]),) + _as_tuples(iterables[1:]) if iterables else ()


def _pick_from_each(pools: Any) -> Any:
    if not pools:
        yield ()
        return
    for item in pools[0]:
        for rest in _pick_from_each(pools[1:]):
            yield (item,) + rest


@_stands_for("itertools.combinations")
def _combinations(iterable: Any, r: int) -> Any:
    if r < 0:
        raise ValueError
    return _pick_in_order(tuple(iterable), 0, r)


def _pick_in_order(pool: Any, start: int, count: int) -> Any:
    if count == 0:
        yield ()
        return
    for position in range(start, len(pool)):
        for rest in _pick_in_order(pool, position + 1, count - 1):
            yield (pool[position],) + rest
