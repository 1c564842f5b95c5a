import os
import random
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import pytest

import clew
from clew.formats.knapsacks import read_knapsacks
from clew.problems import Knapsack
from clew.problems.knapsack.verify import verify

TEXTBOOK = ([40, 30, 50, 10], [2, 5, 10, 5], 16)


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (path := tmp_path / "items").write_text(text)
        return path

    return saved


def test_the_textbook_tree():
    values = []

    class Watched(Knapsack):
        def answer(self, packing, moves):
            values.append(packing.profit)
            return super().answer(packing, moves)

    problem = Watched(*TEXTBOOK)
    result = clew.best(problem, engine="python", workers=1)
    assert (result.value, result.solution, result.nodes) == (90, (0, 2), 13)
    assert values == [0, 40, 70, 80, 90]
    assert problem.label(problem.root()) == "0\n0\n115"
    assert clew.count(Knapsack(*TEXTBOOK)).count == 12


@pytest.mark.parametrize(
    ("values", "weights", "capacity", "value"),
    [
        ([4, 5, 2], [0, 3, 2], 3, 9),
        ([4, 5, 2], [0, 3, 2], 0, 4),
        ([2**62] * 3, [1] * 3, 2, 9223372036854775808),
        ([], [], 5, 0),
        ([0.1, 0.2, 0.25], [0.1, 0.2, 0.3], 0.3, Decimal("0.3")),
        ([Fraction(1, 3), 1], [1, 2], "1.99", Fraction(1, 3)),
        ({"a": 1, "b": 2}, {"b": 9, "a": 1}, 5, 1),
    ],
)
def test_edge_cases(values, weights, capacity, value):
    problem = Knapsack(values, weights, capacity)
    result = clew.best(problem, engine="python")
    assert result.value == value and verify(problem, result.solution, value)


def test_the_model_agrees_with_brute_force():
    for seed in range(3000 if os.environ.get("CLEW_THOROUGH") else 200):
        rng = random.Random(seed)
        n, top = rng.randint(0, 8), rng.choice([3, 50, 2**70])
        values = [Fraction(rng.randint(-top // 3, top), rng.choice([1, 4])) for _ in range(n)]
        weights, capacity = [rng.randint(0, top) for _ in range(n)], rng.randint(0, 3 * top)
        subsets = (subset for size in range(n + 1) for subset in combinations(range(n), size))
        fitting = [subset for subset in subsets if sum(weights[item] for item in subset) <= capacity]
        problem = Knapsack(values, weights, capacity)
        assert sorted(clew.solutions(problem, engine="python")) == sorted(fitting)
        assert clew.best(problem, engine="python").value == max(sum(values[item] for item in each) for each in fitting)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1], [1, 2], 3), "1 values but 2 weights"),
        (([1], [-1], 3), r"weights\[0\] must be zero or more"),
        (([1], [1], -3), "capacity must be zero or more"),
        (({"a": 1}, {"b": 1}, 3), "'a' has a value but no weight"),
        (({"a": 1}, [1], 3), "both by id"),
        (([1], ["500 g"], "2 kg"), "another currency or unit"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(clew.InputError, match=message):
        Knapsack(*arguments)


def test_the_verifier_refuses_wrong_packings():
    problem = Knapsack(*TEXTBOOK)
    assert not any(verify(problem, *claim) for claim in [((0, 1, 2),), ((0, 0),), ((4,),), ((0, 2), 91)])


BLOCK = "n 4\nc 16\nz 90\ntime 0.00\n1,40,2,1\n2,30,5,0\n3,50,10,1\n4,10,5,0\n"


@pytest.mark.parametrize(
    ("text", "solution"),
    [
        ("4 16\n40 2\n30 5\n50 10\n10 5", (0, 2)),
        ("4 16\r\n40 2\r\n30 5\r\n50 10\r\n10 5\r\n1 0 1 0 \r\n", (0, 2)),
        ("# items\n4,16\n40,2\n30,5\n\n50,10\n10,5\n", (0, 2)),
        ("4;16\n40,0;2\n30;5,0\n50;10\n10;5\n", (0, 2)),
        ("4\n0 40 2\n1 30 5\n2 50 10\n3 10 5\n16\n", (0, 2)),
        (f"name\n{BLOCK}-----\n", (1, 3)),
        (BLOCK, (1, 3)),
    ],
)
def test_published_layouts(saved, text, solution):
    result = clew.best(Knapsack.from_file(saved(text)), engine="python")
    assert (result.value, result.solution) == (90, solution)


def test_a_file_of_many_instances(saved):
    path = saved(f"one\n{BLOCK}-----\n\ntwo\n{BLOCK.replace('c 16', 'c 2')}")
    assert [(each.name, each.capacity) for each in read_knapsacks(path)] == [("one", 16), ("two", 2)]
    assert Knapsack.from_file(path, instance="two").capacity == Knapsack.from_file(path, instance=2).capacity == 2
    with pytest.raises(clew.InputError, match="holds 2 instances"):
        Knapsack.from_file(path)


def test_spreadsheets(saved):
    problem = Knapsack.from_file(saved("Item;Gewicht (kg);Wert\ntent;2,5;40\nstove;1,25;30\n"), capacity="3,5")
    assert clew.best(problem, engine="python").solution == ("tent",)
    problem = Knapsack.from_file(saved("2,16\n3,4\n5,6\n"), capacity=9, value_column=2, weight_column=1)
    assert problem.values == (16, 4, 6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 16\n40 2\n30 5\n", "line 1: this announces 3 items, but 2 follow"),
        ("1 16\n40 2\n30 5\n", "line 1: this announces 1 items, but 2 follow"),
        ("2 16\n40 2\n30\n", "line 3: expected 2 numbers"),
        ("2 16\n40 2\n30 x\n", "line 3: 'x' is not a number"),
        ("2 16\n40 2\n30 -5\n", "line 3: a weight must be zero or more"),
        ("2\n0 40 2\n1 30 5\n", "line 3: the last line should be the capacity"),
        (BLOCK.replace("4,10,5,0\n", ""), "line 1: this announces 4 items, but 3 follow"),
        ("item,value,weight\na,1,2\n", "give one with capacity="),
        ("item,value,weight,cost\na,1,2,3\n", "weight_column='cost'"),
        ("item,x,y\na,1,2\n", "which of the columns 'x', 'y' is the value"),
    ],
)
def test_bad_files_are_refused(saved, text, message):
    with pytest.raises(clew.InputError, match=message):
        Knapsack.from_file(saved(text))


def test_every_public_file_is_read(data):
    files = [line.split("\t")[0] for line in (data / "knapsack" / "answers.tsv").read_text().splitlines()[1:]]
    for name in files:
        for instance in read_knapsacks(data / "knapsack" / name):
            assert instance.capacity > 0 and instance.rows
            if instance.optimum is not None:
                chosen = [row.cells[3] == "1" for row in instance.rows]
                assert sum(map(int.__mul__, instance.values.amounts, chosen)) == instance.optimum
