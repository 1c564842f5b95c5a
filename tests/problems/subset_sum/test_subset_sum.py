import os
import random
import subprocess
import sys
import warnings
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, islice, product
from math import comb

import pytest

import clew
from clew.problems.subset_sum.model import SubsetSum
from clew.problems.subset_sum.solver import backtrack, costs, halves, instance, listing, reach, ways
from clew.problems.subset_sum.verify import verify

SEEDS = 3000 if os.environ.get("CLEW_THOROUGH") else 150
ENGINES = ["auto", "python"]


def taken(problem, **keywords):
    return [[problem.amounts[index] for index in match] for match in clew.solutions(problem, **keywords)]


def ledger(seed, rows):
    rng = random.Random(seed)
    return [rng.randrange(1_000, 500_000) * (-1 if rng.random() < 0.1 else 1) for _ in range(rows)]


def test_the_textbook_examples():
    assert taken(SubsetSum([5, 6, 10, 11, 16], 21), engine="python") == [[5, 6, 10], [5, 16], [10, 11]]
    assert taken(SubsetSum([3, 4, 5, 6], 13), engine="python") == [[3, 4, 6]]
    assert clew.count(SubsetSum([3, 4, 5, 6], 13), engine="python").nodes == 15


def test_the_specialist_lists_fewest_items_first():
    assert taken(SubsetSum([5, 6, 10, 11, 16], 21)) == [[5, 16], [10, 11], [5, 6, 10]]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("amounts", "target", "matches"),
    [
        ([120, -45, 75, 30], 75, [(0, 1), (2,)]),
        ([-5, -5], -10, [(0, 1)]),
        (["0.10", "0.20", "0.70"], "0.30", [(0, 1)]),
        ([Decimal("0.10"), Decimal("0.20"), Decimal("0.70")], Decimal("0.30"), [(0, 1)]),
        ([0.1, 0.2, 0.7], 0.3, [(0, 1)]),
        ([Fraction(1, 3), Fraction(1, 6), 0.5], "0.5", [(0, 1), (2,)]),
        ([], 0, [()]),
        ([], 1, []),
        ([0, 0], 0, [(), (0,), (0, 1), (1,)]),
        ([10**40, 1, Decimal("1e-40")], 10**40 + 1, [(0, 1)]),
        ({"a": "1,234", "b": "0.50"}, "1,234.50", [("a", "b")]),
    ],
)
def test_inputs_that_other_tools_get_wrong(engine, amounts, target, matches):
    assert sorted(clew.solutions(SubsetSum(amounts, target), engine=engine)) == matches


def test_numpy_arrays_and_pandas_series():
    import numpy as np
    import pandas as pd

    assert clew.first(SubsetSum(np.array([0.1, 0.2, 0.7], np.float32), np.float64(0.3))).solution == (0, 1)
    assert clew.first(SubsetSum(np.array([2**62, 2**62, 5]), 2**63)).solution == (0, 1)
    assert clew.first(SubsetSum(pd.Series([0.1, 0.2, 0.7], list("xyz"), "float32"), 0.3)).solution == ("x", "y")
    with pytest.raises(clew.InputError, match="repeats an id"):
        SubsetSum(pd.Series([1, 2], ["x", "x"]), 3)


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (([1, float("nan")], 1), {}, r"amounts\[1\] must be a finite number"),
        (({"a": None}, 1), {}, r"amounts\['a'\] must be a number"),
        (([True], 1), {}, "must be a number"),
        (("123", 1), {}, "must be a sequence"),
        (({1, 2}, 1), {}, "must be a sequence"),
        ((["1,234"], 1), {}, "could be 1234 or 1.234"),
        (([1], "ten"), {}, "target: 'ten' is not a number"),
        (([Decimal("1e999999999")], 1), {}, "more digits than the limit"),
        (([1], 1), {"tolerance": -1}, "tolerance must be zero or more"),
        (([1], 1), {"max_items": -1}, "max_items must be at least 0"),
    ],
)
def test_bad_input_is_named(arguments, keywords, message):
    with pytest.raises(clew.InputError, match=message):
        SubsetSum(*arguments, **keywords)


def random_case(seed, largest):
    rng = random.Random(seed)
    top = rng.choice([top for top in (1, 4, 20, 300, 5000, 2**40, 2**62, 2**90) if top <= largest])
    factor, offset = rng.choice([1, 1, 1, 6]), rng.choice([0, 0, 0, top])
    least = rng.choice([0, 1, -top // 3, -top])
    sign = rng.choice([1, 1, 1, -1])
    amounts = [sign * (factor * rng.randint(least, top) + offset) for _ in range(rng.randint(0, 10))]
    amounts[:1] = [amount + rng.choice([0, 1]) for amount in amounts[:1]]
    target = sum(amount for amount in amounts if rng.random() < 0.5) + rng.choice([0, 0, 0, 1, -2, top // 7])
    tolerance = rng.choice([0, 0, 0, 1, top // 9, top])
    return amounts, target, rng.choice([None, None, rng.randint(0, 6)]), tolerance


@pytest.fixture(params=["python", "interpreted", "compiled", "halves", "sifted", "by size", "tables"])
def method(request, monkeypatch):
    """Force one method on tiny instances, after so little backtracking that the handover is tested too."""
    name = request.param
    monkeypatch.setattr(backtrack.descend, "compiled", None)
    monkeypatch.setattr(backtrack.descend.tier, "is_due", lambda: name == "compiled")
    monkeypatch.setattr(halves.SIFTING, "is_due", lambda: name == "sifted")
    if name in ("halves", "sifted", "by size", "tables"):
        monkeypatch.setattr(costs, "LEAST_ALLOWANCE", 4)
        monkeypatch.setattr(listing, "STEPS_PER_MATCH", 0)
        monkeypatch.setattr(listing, "SORTED_MATCHES", (1, 1) if name == "by size" else (1000, 1000))
        monkeypatch.setattr(halves, "SLICE_PAIRS", 16)
        monkeypatch.setattr(reach, "STEP_CELLS", 1024)
        monkeypatch.setattr(ways, "STEP_CELLS", 1000)
        for cost in ("of_halves", "of_reach", "of_ways"):
            chosen = (cost == "of_halves") != (name == "tables")
            monkeypatch.setattr(costs, cost, lambda *_, chosen=chosen: 0 if chosen else costs.NEVER)
    return name


def test_every_method_agrees_with_brute_force(method):
    engine = "python" if method == "python" else "specialist"
    for seed in range(SEEDS):
        amounts, target, most, tolerance = random_case(seed, 5000 if method == "tables" else 2**90)
        sizes = range(1 + (len(amounts) if most is None else most))
        subsets = [subset for size in sizes for subset in combinations(range(len(amounts)), size)]
        distances = {subset: abs(sum(amounts[index] for index in subset) - target) for subset in subsets}
        matches = [subset for subset in subsets if distances[subset] <= tolerance]
        problem = SubsetSum(amounts, target, max_items=most, tolerance=tolerance)

        listed = list(clew.solutions(problem, engine=engine))
        assert sorted(listed) == sorted(matches), seed
        assert engine == "python" or listed == sorted(listed, key=len), seed
        assert clew.count(problem, engine=engine).count == len(matches), seed
        assert clew.first(problem, engine=engine).solution in (matches or [None]), seed
        best = clew.best(problem, engine=engine)
        assert best.solution in (matches or [None]), seed
        assert not matches or best.value == len(best.solution) == len(matches[0]), seed
        nearest = clew.best(SubsetSum(amounts, target, max_items=most, nearest=True), engine=engine)
        assert nearest.value == distances[nearest.solution] == min(distances.values()), seed


def test_the_order_does_not_depend_on_whether_numba_is_loaded(monkeypatch):
    rng = random.Random(1)
    amounts = [rng.randrange(10**5) for _ in range(24)]
    orders = []
    monkeypatch.setattr(listing, "SORTED_MATCHES", (5, 5))
    for loaded in (False, True):
        monkeypatch.setattr(backtrack.descend, "compiled", None)
        for tier in (backtrack.descend.tier, halves.SIFTING):
            monkeypatch.setattr(tier, "is_due", lambda loaded=loaded: loaded)
        orders.append(list(clew.solutions(SubsetSum(amounts, sum(amounts) // 2))))
    assert orders[0] == orders[1] and len(orders[0]) > 20


@pytest.mark.parametrize("max_items", [None, 70])
def test_counts_beyond_64_bits(max_items):
    rng = random.Random(2)
    amounts, counts = [rng.choice([-3, 0, 1, 2, 7]) for _ in range(150)], {(0, 0): 1}
    for amount, copies in Counter(amounts).items():
        before, counts = counts, Counter()
        for ((size, total), count), more in product(before.items(), range(copies + 1)):
            counts[size + more, total + more * amount] += count * comb(copies, more)
    expected = sum(
        count for (size, total), count in counts.items() if abs(total - 100) <= 2 and size <= (max_items or 150)
    )
    assert clew.count(SubsetSum(amounts, 100, tolerance=2, max_items=max_items)).count == expected > 2**128


def test_repeats_of_large_amounts_are_counted_not_listed():
    one, other = 10**15 + 37, 10**14 + 31
    assert clew.count(SubsetSum([one] * 30 + [other] * 30, 15 * one + 12 * other)).count == comb(30, 15) * comb(30, 12)


def test_halves_and_tables_give_one_count_for_a_ledger(monkeypatch):
    amounts = [amount // 10 for amount in ledger(3, 36)]
    problem, counts = SubsetSum(amounts, sum(amounts) // 3, tolerance=1), set()
    for cost in ("of_halves", "of_ways"):
        with monkeypatch.context() as patch:
            patch.setattr(costs, cost, lambda *_: costs.NEVER)
            counts.add(clew.count(problem).count)
    assert len(counts) == 1 and counts.pop() > 10_000


@pytest.mark.parametrize("rows", [25, 100, 1000, 20_000])
def test_ledgers_with_credits(rows):
    amounts = ledger(rows, rows)
    planted = random.Random(0).sample(amounts, rows // 3)
    problem = SubsetSum(amounts, sum(planted))
    best = clew.best(problem)
    assert verify(problem, best.solution) and best.value <= len(planted)
    assert verify(problem, clew.first(problem).solution)


@pytest.mark.parametrize(("n", "bits", "workers"), [(44, 48, 1), (50, 56, 2), (30, 100, 1)])
def test_large_numbers_with_a_planted_match(n, bits, workers):
    rng = random.Random(n)
    amounts, planted = [rng.getrandbits(bits) for _ in range(n)], tuple(sorted(rng.sample(range(n), n // 2)))
    target = sum(amounts[index] for index in planted)
    assert list(clew.solutions(SubsetSum(amounts, target), workers=workers)) == [planted]


def test_none_is_proved_where_backtracking_would_never_end(monkeypatch):
    monkeypatch.setattr(instance, "MOST_REMAINDERS", 0)
    rng = random.Random(4)
    amounts = [100 * rng.randrange(10, 900) for _ in range(200)] + [1, 2]
    assert clew.first(SubsetSum(amounts, 1_000_050)).solution is None
    assert clew.count(SubsetSum(amounts, 1_000_050)).count == 0
    assert clew.best(SubsetSum(amounts, 1_000_050, nearest=True)).value == 47


def test_a_match_that_needs_the_few_odd_amounts():
    rng = random.Random(5)
    amounts = [100 * rng.randrange(10, 900) for _ in range(120)] + [1, 2, 4, 8]
    problem = SubsetSum(amounts, 1_000_015)
    matches = list(islice(clew.solutions(problem), 50))
    assert len(set(matches)) == 50 and all(verify(problem, match) for match in matches)
    assert len(matches[0]) == 4 + clew.best(SubsetSum(amounts[:120], 1_000_000)).value


@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        (SubsetSum([1, 2], 4), "above every possible sum"),
        (SubsetSum([1, 2], -1), "below every possible sum"),
        (SubsetSum([1, 2, 50], 10), "overshoot"),
        (SubsetSum([2, 4, 6], 7), "multiples"),
        (SubsetSum([*range(10**9, 10**9 + 50_000, 100), 1, 2], 10**11 + 50), "most amounts are round"),
        (SubsetSum([1, 2, 3], 6, max_items=2), "at least 3 items"),
    ],
)
def test_quick_tests_give_their_reason(problem, reason):
    assert reason in clew.first(problem).reason


def test_limits_keep_what_was_found():
    rng = random.Random(6)
    amounts = [rng.getrandbits(50) for _ in range(90)]
    problem = SubsetSum(amounts, sum(amounts) // 2, nearest=True)
    with pytest.warns(clew.ClewWarning):
        result = clew.best(problem, node_limit=100_000)
    assert result.status == "node_limit" and result.nodes < 101_000
    assert verify(problem, result.solution, result.value) and result.bound <= result.value < 2**42


def test_a_count_that_outgrows_the_memory_limit_says_so():
    with pytest.warns(clew.ClewWarning):
        result = clew.count(SubsetSum(range(1, 400), 30_000), memory_limit=600_000)
    assert result.status == "memory_limit"


@pytest.mark.parametrize("nearest", [False, True])
def test_best_resumes_from_a_checkpoint(tmp_path, nearest):
    rng = random.Random(7)
    amounts = [rng.getrandbits(34) for _ in range(30)]
    problem = SubsetSum(amounts, sum(amounts[:14]) + 5 * nearest, nearest=nearest)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", clew.ClewWarning)
        assert clew.best(problem, node_limit=15_000, checkpoint=tmp_path / "saved").status == "node_limit"
    assert clew.best(problem, checkpoint=tmp_path / "saved").value == clew.best(problem).value


def count_in_stages(problem, path, node_limit):
    """Resume until the count is complete. Return it, and the number of runs."""
    counts = []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "^(?!.*cannot save)", clew.ClewWarning)
        while (result := clew.count(problem, node_limit=node_limit, checkpoint=path)).status != "complete":
            counts.append(result.count)
            assert len(counts) < 500
    again = clew.count(problem, checkpoint=path)
    assert (again.count, again.nodes) == (result.count, result.nodes) and sorted([*counts, result.count])[:-1] == counts
    return result.count, len(counts) + 1


@pytest.mark.parametrize("method", ["interpreted", "compiled", "halves", "tables"], indirect=True)
def test_a_count_resumes_from_any_step(method, tmp_path):
    runs = 0
    for seed in range(SEEDS // 6):
        amounts, target, most, tolerance = random_case(seed, 300 if method == "tables" else 2**90)
        problem = SubsetSum(amounts, target, max_items=most, tolerance=tolerance)
        count, stages = count_in_stages(problem, tmp_path / str(seed), 1 + seed % 3 * 9)
        assert count == clew.count(problem, engine="python").count, seed
        runs += stages
    assert runs > SEEDS // 4


@pytest.mark.parametrize("method", ["halves"], indirect=True)
@pytest.mark.parametrize(("tolerance", "most"), [(3, None), (900, None), (900, 7)])
def test_a_count_by_halves_resumes_within_a_slice(method, tmp_path, tolerance, most):
    amounts = random.Random(8).sample(range(-300, 1000), 14)
    problem = SubsetSum(amounts, sum(amounts) // 2, tolerance=tolerance, max_items=most)
    count, stages = count_in_stages(problem, tmp_path / "saved", 1)
    assert count == clew.count(problem, engine="python").count and stages > 10


def test_a_count_of_many_digits_resumes(tmp_path):
    count, stages = count_in_stages(SubsetSum([1] * 130, 65), tmp_path / "saved", 1500)
    assert count == comb(130, 65) and stages > 10


def test_the_verifier_refuses_what_is_no_match():
    problem = SubsetSum({"a": 1, "b": 1, "c": 2}, 2, max_items=1)
    assert verify(problem, ["c"])
    assert not any(verify(problem, chosen) for chosen in (["a"], ["a", "a"], ["a", "b"], ["z"]))


def test_a_small_search_imports_neither_numba_nor_numpy():
    code = (
        "import sys, clew; from clew.problems.subset_sum.model import SubsetSum\n"
        "problem = SubsetSum(range(1, 15), 40); clew.count(problem); list(clew.solutions(problem))\n"
        "assert not {'numba', 'numpy'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
