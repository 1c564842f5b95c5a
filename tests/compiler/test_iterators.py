"""The built-in functions of iterables, and `itertools`, `operator` and `functools`, against CPython."""

# ruff: noqa: B905
import collections
import functools
import itertools as it
import math
import operator as op
import random

import pytest
from support.native import verdicts

from clew.compiler.refusal import Refusal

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


def known_selections(items):
    pairs = list(it.permutations(range(len(items)), 2)), list(it.combinations_with_replacement(items, 2))
    products = list(it.product(items[:2], (0.5, None), repeat=2)), list(it.product())
    return pairs, products, list(it.combinations(items, 3)), list(it.permutations((1, len(items), 3)))


def any_selections(items):
    return [
        (
            list(it.permutations(items[:5], r)),
            list(it.combinations(items, r)),
            list(it.combinations_with_replacement(items[:3], r)),
            list(it.product(*[items[start:3] for start in range(r)])),
        )
        for r in range(5)
    ]


def slices(items):
    log, found = [], []
    for start, stop, step in it.product((None, 1, 4), (None, 0, 2, 5), (None, 3)):
        found.append(list(it.islice(logged(log, items), start, stop, step)))
    endless = zip(it.count(3), it.count(0, 0.5), it.cycle(items), it.repeat(None))
    return found, log, list(it.islice(endless, 12)), list(it.repeat(1, len(items) - 2))


def streams(items):
    def is_small(x):
        return x < 4

    chains = list(it.pairwise(it.chain(items, (0.5,), range(2)))), list(it.chain.from_iterable([items, items]))
    totals = list(it.accumulate(items)), list(it.accumulate(items, max, initial=2))
    tests = list(it.takewhile(is_small, items)), list(it.dropwhile(is_small, items)), list(it.filterfalse(None, items))
    longest = list(it.zip_longest(items, range(3))), list(it.zip_longest(*[range(x) for x in items], fillvalue=-1))
    return chains, totals, tests, longest, list(it.compress(range(9), items)), list(map(op.sub, items, items))


def groups(items):
    whole = [(key, list(group)) for key, group in it.groupby(items, key=lambda x: x > 1)]
    stale = [next(group, None) for _, group in list(it.groupby(x % 2 for x in items))]
    return whole, stale, [(key, next(group)) for key, group in it.groupby(sorted(items), op.truth)]


class Job:
    def __init__(self, cost):
        self.cost, self.own = cost, range(3)

    def __lt__(self, other):
        return self.cost < other.cost


def scaled(x, by=1, plus=0):
    return x * by + plus


GIVEN = [functools.partial(scaled, by=3), functools.partial(scaled, 2, plus=0.5), op.neg]
SECOND, ENDS, COST = op.itemgetter(1), op.itemgetter(0, -1), op.attrgetter("cost")


def functions(items):
    made, pairs, n = functools.partial(scaled, by=len(items), plus=1), [(None, x) for x in items], len(items)
    calls = [each(n) for each in GIVEN], made(2), made(2, by=7), [each(n, 3) for each in (op.add, op.lt, op.xor)]
    getters = (
        sorted(pairs, key=op.itemgetter(1)),
        [*map(SECOND, pairs)],
        COST(Job(n)),
        op.attrgetter("own.stop", "cost")(Job(n)),
    )
    backwards = sorted(items, key=functools.cmp_to_key(lambda a, b: b // 2 - a // 2))
    folds = functools.reduce(op.mul, items, 1), functools.reduce(op.or_, items)
    return calls, getters, backwards, folds, ENDS(items), op.itemgetter(n - 1)(items)


AGES, Pair = {1: 2, 3: 4}, collections.namedtuple("Pair", "left right")
JOIN, AGE_OF, ENTRIES = "-".join, AGES.get, AGES.items()


def named_methods(items):
    one, other = it.tee(x for x in items)
    counts = op.countOf(items, 1), op.methodcaller("count", 1)(items)
    pair = Pair._make(items[:2])._asdict()
    return JOIN("ab" * len(items)), [*map(AGE_OF, items)], [*ENTRIES], next(other), [*zip(one, other)], counts, pair


@pytest.mark.parametrize(
    "function",
    [extremes, zips, laziness, known_selections, any_selections, slices, streams, groups, functions, named_methods],
)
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


def test_sorting_gives_up_without_a_total_order():
    def sorts(costs):
        return sorted(costs), sorted(map(Job, costs))

    assert verdicts(sorts, [([2.0, 0.0, -0.0, 1.0],), ([2.0, math.nan, 1.0],)]) == ["same", "bails"]


@pytest.mark.parametrize("known", [op.lt, op.le, op.gt, op.ge])
def test_total_ordering(known):
    methods = {f"__{known.__name__}__": lambda a, b: known(a.cost, b.cost), "__eq__": lambda a, b: a.cost == b.cost}
    cls = functools.total_ordering(type("Ordered", (), {"__init__": Job.__init__, **methods}))

    def compare(cost):
        one, other = cls(cost), cls(1)
        return one < other, one <= other, one > other, one >= other

    assert verdicts(compare, [(0,), (1,), (2,)]) == ["same"] * 3


def test_a_built_in_function_is_refused_the_wrong_arguments():
    with pytest.raises(Refusal, match=r"len\(\) does not compile with these arguments"):
        verdicts(lambda items: len(items, 1), LISTS)
