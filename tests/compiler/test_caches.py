"""Functions under `functools.cache` and `lru_cache`."""

from functools import cache, lru_cache

import pytest
from support.native import outcomes, verdicts

from clew.compiler.program import EACH_CALL, Own, Whole, compile_call
from clew.compiler.refusal import Refusal
from clew.compiler.workspace import Workspace


@cache
def ways(n, steps=(1, 2)):
    return 1 if n == 0 else sum(ways(n - step) for step in steps if step <= n)


def test_a_recursion_is_cached():
    assert verdicts(lambda n: ways(n), [(80,), (3,), (150,)]) == ["same"] * 3


@pytest.mark.parametrize(("most", "typed"), [(None, False), (0, False), (3, True), (40, False)])
def test_the_same_calls_miss(most, typed):
    def misses(turns):
        log, seed = [], 1

        @lru_cache(most, typed)
        def noted(x, by=1):
            log.append(x)
            return [x * by]

        log += [bool(noted), noted == lru_cache(lambda x, by=1: [x])]
        for turn in range(turns):
            seed = seed * 48271 % 2147483647
            x = seed % 23
            (noted(x) if turn % 3 else noted(x / 1) if turn % 2 else noted(x, by=2)).append(turn)
            if turn == 500:
                noted.cache_clear()
        return log, noted(1), noted(1) is noted(1)

    assert verdicts(misses, [(5,), (2000,)]) == ["same"] * 2


@pytest.mark.parametrize("most", [None, 5])
def test_what_python_has_cached_is_kept(most):
    prices = [1, 2]
    price = lru_cache(most)(lambda item, times=1: [prices[item] * times])
    first, _ = price(0), price(1, times=3)
    prices[:] = 10, 20
    found = outcomes(lambda: (price(0) is first, price(1, times=3), price(1), price(1) is price(1)), [()])
    assert list(found) == [(True, [6], [20], True)]


def test_a_result_of_a_given_cache_must_not_change():
    rows = cache(lambda n: ([[0] * n], n))
    assert verdicts(lambda n: [*rows(n)[0][0], 1], [(2,)]) == ["same"]
    with pytest.raises(Refusal, match="changing what a cached function has returned"):
        verdicts(lambda n: rows(n)[0][0].append(1), [(2,)])


def test_a_bounded_cache_bounds_memory():
    square = lru_cache(100)(lambda n: n * n % 7)
    program = compile_call(lambda turns: max(square(n) for n in range(turns)), EACH_CALL)
    assert Workspace(program, heap_bytes=1 << 21).call(700_000) == 4


class Stairs:
    def __init__(self, steps):
        self.steps = steps

    @cache  # noqa: B019
    def ways(self, n):
        return self.one(n) if n == 0 else sum(self.ways(n - step) for step in self.steps if step <= n)

    @staticmethod
    @lru_cache
    def one(n):
        return n + 1

    @property
    @cache  # noqa: B019
    def longest(self):
        return max(self.steps)


def _climb(stairs, n, state=None):
    return stairs.ways(n) % 1009 + stairs.longest


def test_a_method_is_cached_for_each_object_and_changes_nothing_outside_the_state():
    assert verdicts(lambda n: [_climb(Stairs([1, k]), n) for k in (2, 3)], [(40,)]) == ["same"]
    Stairs.ways.cache_clear()
    Stairs.longest.fget.cache_clear()
    programs = []
    for stairs in (Stairs([1, 2]), Stairs([2, 3])):
        _climb(stairs, 5)
        programs.append(program := compile_call(_climb, Whole(stairs), EACH_CALL, Own([])))
        assert (workspace := Workspace(program)).call(60) >= 0
        assert workspace.result() == _climb(stairs, 60)
    assert programs[0].assembly is programs[1].assembly
