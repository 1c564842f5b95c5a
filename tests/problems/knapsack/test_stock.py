import random
from collections import Counter
from decimal import Decimal
from itertools import product
from math import comb
from operator import mul

import pytest

import clew
from clew.problems import Knapsack
from clew.problems.knapsack.solver import packings
from clew.problems.knapsack.verify import verify


def stocked(seed):
    """Return a problem, and the value of each of its packings by brute force."""
    rng = random.Random(seed)
    size, top = rng.randint(0, 5), rng.choice((6, 40, 10**6))
    values, weights = ([rng.randint(least, top) for _ in range(size)] for least in (-2, 0))
    stock = [rng.choice((0, 1, 1, 2, 3, 6)) if seed % 4 else 1 for _ in range(size)]
    needed = [rng.choice((0, 0, 0, min(each, 1), each)) for each in stock]
    capacity = rng.randint(0, 6 * top)
    truth = {
        tuple(Counter(dict(enumerate(counts))).elements()): sum(map(mul, counts, values))
        for counts in product(*(range(low, high + 1) for low, high in zip(needed, stock, strict=True)))
        if sum(map(mul, counts, weights)) <= capacity
    }
    required = Counter(dict(enumerate(needed))).elements()
    return Knapsack(values, weights, capacity, quantities=stock if seed % 4 else None, required=required), truth


@pytest.mark.parametrize(("engine", "seeds"), [("auto", 300), ("python", 100), ("compiled", 2)])
def test_every_verb_agrees_with_brute_force(engine, seeds):
    for seed in range(seeds):
        problem, truth = stocked(seed)
        best = clew.best(problem, engine=engine)
        assert best.value == truth.get(best.solution) == max(truth.values(), default=None), problem
        assert clew.count(problem, engine=engine).count == len(truth), problem
        assert sorted(clew.solutions(problem, engine=engine)) == sorted(truth), problem
        assert clew.first(problem, engine=engine).solution in (truth or [None])
        assert all(verify(problem, *packing) for packing in truth.items())


@pytest.mark.parametrize("bytes_per_sum", [0, 10**12], ids=["by halves", "by table"])
def test_both_ways_of_counting(monkeypatch, bytes_per_sum):
    monkeypatch.setattr(packings, "BYTES_PER_SUM", bytes_per_sum)
    for problem, truth in map(stocked, range(300, 400)):
        if problem.capacity < 1000:
            assert clew.count(problem, engine="specialist").count == len(truth), problem


def test_large_quantities():
    assert clew.count(Knapsack([1] * 9, [1] * 9, 500, quantities=[10**9] * 9)).count == comb(509, 9)
    result = clew.best(Knapsack([11, 7], [7, 5], 100_004, quantities=[10**9, 10**9]))
    assert result.value == max(11 * first + 7 * ((100_004 - 7 * first) // 5) for first in range(100_004 // 7 + 1))


def test_ids_and_decimals(tmp_path):
    values, weights = {"pump": "3.50", "door": "-1.25"}, {"door": "0.5", "pump": "1.2"}
    problem = Knapsack(values, weights, "3", quantities={"door": 2, "pump": 9}, required=["door"])
    result = clew.best(problem)
    assert (result.value, result.solution) == (Decimal("5.75"), ("pump", "pump", "door"))
    assert eval(repr(problem))._identity() == problem._identity()
    assert not verify(problem, ("pump",)) and not verify(problem, ("door",) * 3)
    clew.trace(problem).save(tmp_path / "tree.svg")
    assert "<svg" in (tmp_path / "tree.svg").read_text()


def test_must_haves_that_do_not_fit():
    result = clew.best(Knapsack([1, 1], [4, 5], 8, required=[0, 1]))
    assert (result.status, result.solution) == ("complete", None) and "weigh 9" in result.reason


def test_a_checkpoint_knows_the_stock(tmp_path):
    items, path = ([5, 4, 3], [3, 2, 2], 7), tmp_path / "saved"
    assert clew.best(Knapsack(*items, quantities=[1, 3, 1], required=[2]), checkpoint=path).value == 12
    assert clew.best(Knapsack(*items, quantities=[1, 3, 1], required=[2]), checkpoint=path).value == 12
    with pytest.raises(clew.InputError):
        clew.best(Knapsack(*items), checkpoint=path)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"quantities": [1]}, "2 values but 1 quantities"),
        ({"quantities": [1, -1]}, r"quantities\[1\] must be zero or more"),
        ({"quantities": [1, 1.5]}, "whole number"),
        ({"quantities": [10**8, 1]}, "larger lots"),
        ({"required": [2]}, "2 is none"),
        ({"required": [True, False]}, "True is none"),
        ({"required": "a"}, "must be a list"),
        ({"required": [0], "quantities": [0, 1]}, "required 1 time, but there are 0"),
    ],
)
def test_bad_stock(keywords, message):
    with pytest.raises(clew.InputError, match=message):
        Knapsack([1, 2], [0, 4], 5, **keywords)


def test_a_sheet_of_stock(cli, tmp_path):
    path = tmp_path / "van.csv"
    path.write_text("Item,Weight,Value,Stock,Must\nWinch,9,900,0,no\nPump,12,300,3,no\nJack,8,10,2,yes\n")
    flags = "--capacity", 33, "--quantity-column", "Stock", "--require-where", "Must=yes"
    assert cli("knapsack", path, *flags, "--output", tmp_path / "out.csv").out.endswith(
        "Best value 610, proven: 3 of 5 items, weighing 32 of 33\n"
    )
    assert (tmp_path / "out.csv").read_text().split() == [
        "row,id,taken,value,weight",
        "3,Pump,2,300,12",
        "4,Jack,1,10,8",
    ]
    assert "{2 x Pump, 1 x Jack}" in cli("knapsack", path, *flags, "--all").out
    assert "must be taken weigh 8" in cli("knapsack", path, *flags, "--capacity", 7).out
    problem = Knapsack.from_file(path, capacity=33, quantity_column="Stock", require_where="Must=yes")
    assert clew.best(problem).solution == ("Pump", "Pump", "Jack")
