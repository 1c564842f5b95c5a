import os
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import count, product
from random import Random

import numpy as np
import pytest

import clew
from clew.formats.knapsacks import read_knapsacks
from clew.problems import Knapsack
from clew.problems.knapsack.solver import optimum, packings, trails
from clew.problems.knapsack.solver.cardinality import cardinality_bound
from clew.problems.knapsack.solver.items import bundled, useful_items, without_dominated
from clew.problems.knapsack.verify import verify

THOROUGH = bool(os.environ.get("CLEW_THOROUGH"))
SCALE = 20 if THOROUGH else 1

# Each gives (value, weight) from a random weight up to `top`.
KINDS = [
    lambda random, weight, top: (random.randint(1, top), weight),
    lambda random, weight, top: (weight + top // 10 + 1, weight),
    lambda random, weight, top: (weight, weight + top // 10 + 1),
    lambda random, weight, top: (weight, weight),
    lambda random, weight, top: (6 * weight + 3, 4 * weight),
    lambda random, weight, top: (weight % 3 * 7 + 2, weight % 3 * 5 + 2),
    lambda random, weight, top: tuple((4 * top >> weight % 4) + random.randint(0, top // 40) for _ in range(2)),
    lambda random, weight, top: (random.randint(-top // 4, top), weight * random.randint(0, 2)),
]


def instance(seed, sizes, tops):
    random = Random(seed)
    kind, top = KINDS[seed % len(KINDS)], random.choice(tops)
    items = [kind(random, random.randint(1, top), top) for _ in range(random.randint(*sizes))]
    values, weights = [value for value, _ in items], [weight for _, weight in items]
    return values, weights, random.randint(0, sum(weights) * 9 // 8)


def every_packing(values, weights, capacity):
    totals = [(0, 0)]
    for value, weight in zip(values, weights, strict=True):
        totals += [(worth + value, load + weight) for worth, load in totals if load + weight <= capacity]
    return [worth for worth, _ in totals]


def best_by_table(values, weights, capacity):
    table = np.zeros(capacity + 1, np.int64)
    for value, weight in zip(values, weights, strict=True):
        if weight <= capacity:
            table[weight:] = np.maximum(table[weight:], table[: capacity + 1 - weight] + value)
    return int(table[-1])


def proved(*arguments, **keywords):
    problem = Knapsack(*arguments)
    result = clew.best(problem, **keywords)
    assert (result.status, result.engine, result.bound) == ("complete", "specialist", result.value)
    assert verify(problem, result.solution, result.value)
    return result


def finished(stage):
    try:
        while True:
            next(stage)
    except StopIteration as end:
        return end.value


def subset_sum_of_long_numbers(bits):
    random = Random(0)
    weights = [random.getrandbits(bits) for _ in range(80)]
    return Knapsack(weights, weights, sum(weights) // 2)


def changing_over_after(steps, arguments, monkeypatch):
    """Solve as a new process does, which begins without the kernel."""
    with monkeypatch.context() as patch:
        asked = count()
        patch.setattr(optimum.TIER, "is_due", lambda: next(asked) >= steps)
        return proved(*arguments)


@pytest.fixture(params=["as shipped", "tightened at once", "coarse at once"])
def passes(request, monkeypatch):
    """Small instances end in the first pass, so send them through the later ones too."""
    if request.param != "as shipped":
        for name, value in [("FEW_TRAILS", 0), ("TRAILS_PER_STEP", 50)]:
            monkeypatch.setattr(trails, name, value)
        monkeypatch.setattr(optimum, "FIRST_PASS_NODES", 0)
    if request.param == "coarse at once":
        for name, value in [("SECOND_PASS_NODES", 0), ("SECOND_PASS_NODES_PER_ITEM", 0), ("COARSEST_GRAINS", 8)]:
            monkeypatch.setattr(optimum, name, value)
        monkeypatch.setattr(optimum, "REFINEMENT", 4)


@pytest.mark.parametrize(
    ("values", "weights", "capacity", "value"),
    [
        ([40, 30, 50, 10], [2, 5, 10, 5], 16, 90),
        ([4, 5, 2], [0, 3, 2], 3, 9),
        ([4, 5, 2], [0, 3, 2], 0, 4),
        ([2**62] * 3, [1] * 3, 2, 2**63),
        ([], [], 5, 0),
        ([-1, 0], [0, 1], 10**30, 0),
        (["0.10", "0.20", "0.25"], [0.1, 0.2, 0.3], "0.3", Decimal("0.30")),
        ([Fraction(1, 3)] * 3, [2] * 3, 5, Fraction(2, 3)),
    ],
)
def test_known_values(values, weights, capacity, value):
    assert proved(values, weights, capacity).value == value


def test_against_brute_force(passes):
    for seed in range(500 * SCALE):
        arguments = instance(seed, (0, 11), (5, 100, 10**6, 2**55, 2**58, 2**61, 2**90))
        assert proved(*arguments, engine="specialist").value == max(every_packing(*arguments)), seed


def test_against_a_table_of_capacities(passes):
    for seed in range(64 * SCALE):
        arguments = instance(seed, (30, 200), (30, 400))
        assert proved(*arguments, engine="specialist").value == best_by_table(*arguments), seed


@pytest.mark.parametrize("scale", [2**45, 2**70])
def test_a_tie_is_broken_by_the_last_bit(scale, passes):
    for seed in range(16 * SCALE):
        values, weights, capacity = instance(seed, (20, 40), (100,))
        # With these changes the same packings fit, and the last bits of the values matter only in a tie.
        small = best_by_table([64 * value + item % 2 for item, value in enumerate(values)], weights, capacity)
        values = [scale * value + item % 2 for item, value in enumerate(values)]
        weights = [scale * weight + item for item, weight in enumerate(weights)]
        assert proved(values, weights, scale * capacity + 1000).value == small // 64 * scale + small % 64


@pytest.mark.parametrize("bits", range(22, 33))
def test_the_closest_densities_are_told_apart(bits):
    weights = [2**bits - step for step in range(2, 40)]
    values = [weight + 1 for weight in weights]
    assert Knapsack(values, weights, 0)._order == list(reversed(range(len(weights))))


@pytest.mark.parametrize("budget", [0, 7, 300, optimum.FIRST_PASS_NODES])
def test_the_interpreter_and_the_kernel_agree_to_the_node(budget, monkeypatch):
    monkeypatch.setattr(optimum, "FIRST_PASS_NODES", budget)
    monkeypatch.setattr(optimum, "INTERPRETED_STEP_NODES", 5)
    for seed in range(64 * SCALE):
        arguments = instance(seed, (0, 14), (3, 10**6, 2**50, 2**58, 2**64))
        for each in (arguments, instance(seed, (30, 120), (100, 1000))):
            expected = proved(*each, engine="specialist")
            assert all(changing_over_after(steps, each, monkeypatch) == expected for steps in (3, 10**9)), seed


@pytest.mark.parametrize("large", [2**60, 2**61 - 2, 2**61, 2**63 - 1, 2**63, 2**64])
def test_numbers_at_the_edge_of_a_word(large):
    for values, weights in product(
        [[large, 1, 0], [large, large - 1, 3], [-large, 5, 4]], [[large, 1, 0], [2, 3, large]]
    ):
        for capacity in (4, large - 1, large, large + 1, 2**70):
            found = proved(values, weights, capacity, engine="specialist")
            assert found.value == max(every_packing(values, weights, capacity))


def test_just_the_dominated_items_are_dropped():
    for seed in range(200 * SCALE):
        items = useful_items(*instance(seed, (1, 30), (5, 100)))
        ranked = sorted(zip(items.weights, range(len(items)), items.profits, strict=True))
        kept = [
            item
            for place, (_, item, profit) in enumerate(ranked)
            if sum(weight for weight, _, other in ranked[: place + 1] if other >= profit) <= items.capacity
        ]
        fewer = without_dominated(items)
        assert fewer.packing(range(len(fewer))) == items.packing(sorted(kept)), seed


def test_reductions_and_the_cardinality_bound_keep_the_optimum():
    for seed in range(400 * SCALE):
        problem = Knapsack(*instance(seed, (1, 10), (5, 100, 2**70)))
        items = useful_items(problem._profits, problem._weights, problem._capacity)
        best = max(every_packing(items.profits, items.weights, items.capacity))
        assert best <= finished(cardinality_bound(items, best - 1)) <= items.fractional_bound()
        for fewer in (bundled(items), without_dominated(items)):
            assert fewer.worth(max(every_packing(fewer.profits, fewer.weights, fewer.capacity))) == items.worth(best)


@pytest.mark.parametrize("kind", KINDS[1:3])
def test_correlated_instances_are_proved_by_cardinality(kind):
    random = Random(1)
    values, weights = zip(*(kind(random, random.randint(1, 10**6), 10**6) for _ in range(2000)), strict=True)
    assert proved(values, weights, sum(weights) // 3).nodes < 2_000_000


def test_equal_items_are_merged():
    assert proved([10, 7] * 5000, [6, 5] * 5000, 20_002).value == max(
        10 * sixes + 7 * ((20_002 - 6 * sixes) // 5) for sixes in range(3334)
    )


def test_published_optima(data):
    slow = "n_1200_c_100000000_g_14"
    for line in (data / "knapsack" / "answers.tsv").read_text().splitlines()[1:]:
        name, answer = line.split("\t")[:2]
        for each in read_knapsacks(data / "knapsack" / name) if THOROUGH or not name.startswith(slow) else ():
            value = proved(each.values.amounts, each.weights.amounts, each.capacity).value
            assert round(value, 4) == (each.optimum or Decimal(answer)), each.name


@pytest.mark.parametrize(
    ("bits", "keywords", "status"),
    [
        (50, {"node_limit": 200_000}, "node_limit"),
        (50, {"time_limit": 0.2}, "time_limit"),
        (50, {"memory_limit": "8MB"}, "memory_limit"),
        (100, {"memory_limit": "2MB"}, "memory_limit"),
    ],
)
def test_a_limit_leaves_the_best_so_far_and_a_bound(bits, keywords, status):
    problem = subset_sum_of_long_numbers(bits)
    with pytest.warns(clew.ClewWarning):
        result = clew.best(problem, **keywords)
    assert result.status == status
    assert verify(problem, result.solution, result.value)
    assert 0 < result.value < result.bound <= problem.capacity
    assert result.nodes == keywords.get("node_limit", result.nodes)


@pytest.mark.filterwarnings("ignore::clew.ClewWarning")
def test_the_optimum_lies_between_value_and_bound_wherever_it_stops(passes):
    for seed, nodes in product(range(16), (1, 30, 1000)):
        arguments = instance(seed, (30, 60), (400,))
        result = clew.best(Knapsack(*arguments), node_limit=nodes)
        assert result.value <= best_by_table(*arguments) <= result.bound


def test_a_checkpoint_keeps_the_best_so_far(tmp_path):
    arguments, file = instance(1, (80, 80), (1000,)), tmp_path / "saved"
    with pytest.warns(clew.ClewWarning):
        stopped = clew.best(Knapsack(*arguments), node_limit=100, checkpoint=file)
        again = clew.best(Knapsack(*arguments), node_limit=1, checkpoint=file)
    assert again.value >= stopped.value
    assert proved(*arguments, checkpoint=file).value == best_by_table(*arguments)


@pytest.mark.parametrize("bytes_per_sum", [0, 10**30])
def test_counts_against_brute_force(bytes_per_sum, monkeypatch):
    monkeypatch.setattr(packings, "BYTES_PER_SUM", bytes_per_sum)
    for seed in range(300 * SCALE):
        arguments = instance(seed, (0, 12), (5, 300))
        result = clew.count(Knapsack(*arguments), engine="specialist")
        assert result.count == len(every_packing(*arguments)), seed


def test_large_counts():
    assert clew.count(Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16)).count == 12
    # A packing fits just if the items that it leaves out do not.
    for size, top in [(300, 100), (30, 10**15)]:
        weights = Random(0).choices(range(2, top, 2), k=size - 1) + [1]
        assert clew.count(Knapsack([1] * size, weights, sum(weights) // 2)).count == 2 ** (size - 1)


def test_a_count_that_suits_no_table_falls_to_the_tree():
    weights = [10**12 + item * item for item in range(45)]
    assert clew.count(Knapsack(weights, weights, 2 * 10**12)).count == 46


def test_small_instances_never_import_numba():
    code = """
import random, sys, clew
from clew.problems import Knapsack
random.seed(0)
weights = random.choices(range(1, 1000), k=1000)
assert clew.best(Knapsack(random.choices(range(1, 1000), k=1000), weights, 100_000)).status == "complete"
assert clew.count(Knapsack(weights[:30], weights[:30], 5000)).count
assert not {"numba", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
