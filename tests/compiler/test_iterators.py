"""The built-in functions of iterables, and `itertools`, `operator` and `functools`, against CPython."""

# ruff: noqa: B905
import math
import random

import pytest
from support.native import verdicts

_random = random.Random(0)
LISTS = [([_random.randrange(-5, 9) for _ in range(size)],) for size in (0, 1, 2, 3, 4, 5, 7)]


def logged(log, items):
    for each in items:
        log.append(each)
        yield each


def extremes(items):
    n = len(items)
    several = min(n, 3), max(n, 2, 4 - n), max(n, 2.0), min((n, 1), (2, n)), max(n, -3, key=lambda x: x * x)
    defaults = min(items, default=None), max((x for x in items if x > 3), key=lambda x: x % 2, default=-1)
    return several, defaults, min(items), max(*items, 0), max(enumerate(items), key=lambda pair: pair[1])


def zips(items):
    log, rows, shared = [], [items, items[::-1], items + items][: len(items)], iter(items)
    mixed = list(zip(logged(log, items), range(3), (0.5, 1.5, 2.5, 3.5)))
    try:
        strict = list(zip(items, logged(log, range(3)), strict=True))
    except ValueError:
        strict = None
    lazy = list(zip(*[logged(log, row) for row in rows]))
    return mixed, strict, list(zip(*rows)), lazy, list(zip(shared, shared)), list(zip()), log


def laziness(items):
    log, stack = [], items[:]
    doubled, odd = map(lambda x: log.append(x) or 2 * x, items), filter(lambda x: x % 2, items)  # noqa: C417
    numbered, backwards = enumerate(items, len(items)), reversed(items)
    first = next(doubled, None)
    items.append(3)
    popped = list(iter(lambda: stack.pop() if stack else 0, 0))
    present = [x + 1 for x in filter(None, [x if x > 2 else None for x in items])]
    lists = list(odd), list(numbered), list(backwards), list(map(max, items, range(4)))
    return first, log, lists, popped, present, callable(len), callable(items), callable(lambda: 0)


@pytest.mark.parametrize("function", [extremes, zips, laziness])
def test_it_is_as_in_python(function):
    found = verdicts(function, LISTS)
    assert "bails" not in found and "same" in found


def test_sorting_is_stable_and_asks_for_each_key_once():
    def sorts(items):
        log, own = [], items[:]
        own.sort(key=lambda x: log.append(x) or x % 5 + len(own), reverse=len(items) % 2)
        return own, log, sorted(items), sorted(((x % 3, x / 2) for x in items), reverse=True), sorted((len(items), 9))

    inputs = [([_random.randrange(99) for _ in range(size)],) for size in (*range(70), 1500)]
    assert set(verdicts(sorts, inputs)) == {"same"}


class Job:
    def __init__(self, cost):
        self.cost = cost

    def __lt__(self, other):
        return self.cost < other.cost


def test_sorting_gives_up_without_a_total_order():
    def sorts(costs):
        return sorted(costs), sorted(map(Job, costs))

    assert verdicts(sorts, [([2.0, 0.0, -0.0, 1.0],), ([2.0, math.nan, 1.0],)]) == ["same", "bails"]
