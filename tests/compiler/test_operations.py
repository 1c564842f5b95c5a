"""Each operation, on the values at which machines and Python part ways."""

import math
from itertools import product

import numpy as np
import pytest
from support.programs import DTYPES, EDGES, FLOATS, module_of, verdicts

from clew.compiler.refusal import Refusal

SMALL = [-3, -1, 0, 1, 2, 5]
TUPLES = [(), (4,), (1, 2), (2, 1, 2), tuple(range(20, 0, -1))]


def check(parameters, expressions, *choices, setup=""):
    """Try each expression on each combination of the choices, and return the verdicts by expression."""
    lines = [f"    if which == {number}: return {each}" for number, each in enumerate(expressions)]
    function = module_of("\n".join([setup, f"def function(which, {parameters}):", *lines])).function
    inputs = list(product(range(len(expressions)), *choices))
    found = {each: {} for each in expressions}
    for (which, *arguments), verdict in zip(inputs, verdicts(function, inputs), strict=True):
        found[expressions[which]][repr(arguments)[1:-1]] = verdict
    return found


def never_bails(found):
    return all("bails" not in each.values() and "same" in each.values() for each in found.values())


def test_integers_are_exact_to_64_bits():
    expressions = [
        "a + b",
        "a - b",
        "a * b",
        "a // b",
        "a % b",
        "a >> b",
        "a << b % 70",
        "a ** (b % 70)",
        "-a",
        "abs(a)",
    ]
    found = check("a, b", [*expressions, "1 << b % 70", "a << 1", "a // 8", "a % 8", "a ** 2"], EDGES, EDGES)
    for expression, each in found.items():
        for (a, b), verdict in zip(product(EDGES, EDGES), each.values(), strict=True):
            if verdict == "bails":
                assert not -(2**63) <= eval(expression, {"a": a, "b": b}) < 2**63 or (a, b) == (-(2**63), -1)


def test_booleans_count_as_integers():
    expressions = ["a + b", "a & b", "-a", "a << 62", "a / 2", "sum([a, b, a])", "(a, 2)[b]", "a is True", "a == 1"]
    assert never_bails(check("a, b", expressions, [False, True], [False, True]))


def test_bits():
    expressions = ["a.bit_count()", "a.bit_length()", "bin(a).count('1')", "~a", "a & 2**63 - 1"]
    assert never_bails(check("a", expressions, EDGES))


def test_floats_meet_integers_exactly():
    expressions = ["a + x", "a / 3", "3 / a", "a < x", "a == x", "a // x", "x % a", "int(x)", "round(x)", "max(a, x)"]
    expressions += ["x ** 2", "2 ** (a % 5 - 2)", "math.ceil(x)", "math.sqrt(x)", "math.log(a, 2)", "math.atan2(a, x)"]
    expressions += ["math.isnan(x), math.isinf(x), math.isfinite(x)", "x in (x, 1.0)", "sorted([x, 1, 0.5])"]
    expressions += ["math.fabs(x), math.trunc(x), math.cos(x), math.tan(x)", "math.log2(x), math.log10(x)"]
    found = check("a, x", expressions, EDGES, [*FLOATS, 2.5, math.nan])
    assert found["a == x"][f"{2**53 + 1}, {2.0**53}"] == "bails"
    assert found["a < x"][f"{2**62}, inf"] == found["max(a, x)"]["0, 0.5"] == "same"
    assert found["int(x)"]["0, 1e+19"] == "bails"
    assert found["math.sqrt(x)"]["0, -2.5"] == "raises"


@pytest.mark.parametrize("dtype", DTYPES)
def test_numpy_scalars_keep_their_width(dtype):
    expressions = [
        "row[i] + row[1]",
        "row[i] * b",
        "row[i] / 3",
        "row[i] < 0.1",
        "(row[i] > b) + (row[1] > b)",
        "put(i, b)",
    ]
    if "float" not in dtype:
        expressions += ["~row[i]", "row[i] << b % 9", "row[i] // b", "row.sum() - b", "row[i:].any(), row[i:].all()"]
    setup = f"row = np.array([0.1, 100, 127, 1]).astype('{dtype}')\n"
    setup += "def put(i, b):\n    copy = row.copy()\n    copy[i] = b\n    return list(copy)"
    found = check("i, b", expressions, range(-5, 5), EDGES, setup=setup)
    assert found["row[i] * b"]["1, 1"] == found["put(i, b)"]["0, 1"] == "same"
    assert found["row[i] * b"]["4, 1"] == "raises"


def test_views_of_arrays():
    expressions = [
        "grid[i, j]",
        "grid[i][j]",
        "tuple(grid[i])",
        "j in grid[:, i]",
        "grid[i:, ::j].size",
        "grid[i:j].shape",
    ]
    expressions += [
        "[list(row) for row in grid[::-1, i:j]]",
        "len(grid) + grid.ndim",
        "painted(i, j)",
        "grid[0, 1] * (i, j)",
    ]
    setup = """
grid = np.arange(12).reshape(4, 3).T
def painted(i, j):
    canvas = np.zeros((3, 4), dtype=int) if i else np.ones((j, 2), int)
    canvas[i:, j] = 7
    return [tuple(row) for row in canvas]"""
    assert never_bails(check("i, j", expressions, SMALL, SMALL, setup=setup))


def test_tuples_and_lists():
    expressions = ["t[i]", "t[i:j]", "t[j::i]", "list(t)[:i:j]", "t * i", "(i, *t, j)", "t.index(i, j)", "t.count(i)"]
    expressions += [
        "t < (i, j)",
        "t == list(t)",
        "[t, (i,)] > [(j,)]",
        "tuple(reversed(t))",
        "min(t)",
        "(i, 0.5, t)[j]",
    ]
    assert never_bails(check("t, i, j", expressions, TUPLES, SMALL, SMALL))


def test_iterators():
    expressions = [
        "list(zip(t, range(i, 9), t[1:]))",
        "list(zip((v for v in t if v > i), t))",
        "list(enumerate(filter(None, map(lambda v: v - i, t)), start=i))",
        "list(itertools.product(t[:3], (i, 7), repeat=2))",
        "list(itertools.combinations(t[:5], 3))",
        "list(itertools.pairwise(itertools.chain(t, [i], range(2))))",
        "next(v for v in t if v > i)",
        "max(t, key=lambda v: v % 2, default=None)",
        "sorted(enumerate(t), key=lambda pair: pair[1] % 3, reverse=i > 0)",
    ]
    assert never_bails(check("t, i", expressions, TUPLES, SMALL))


def test_strings_and_tables():
    expressions = [
        "word[i]",
        "word[i:] + 'é' * i",
        "word < 'b'",
        "'a' in word",
        "[ord(c) for c in word]",
        "chr(97 + i)",
    ]
    expressions += ["AGES[word]", "AGES.get(word, i)", "(i, word) in SEEN", "list(AGES.items())", "sorted(SEEN)"]
    expressions += ["{1: 'x', 2: 'y'}[i]", "sum(AGES.values()) + len(AGES)", "word in AGES.keys()", "i in MANY"]
    setup = "AGES, SEEN, MANY = {'ab': 1, '': 2, '马': 3}, {(1, 'ab'), (-3, '')}, frozenset(range(-999, 999, 3))"
    assert never_bails(check("word, i", expressions, ["", "ab", "ba", "马"], SMALL, setup=setup))


def test_sets_that_the_search_makes():
    setup = (
        "def changed(t, i):\n    s = set(t)\n    s.add(True)\n    s.discard(2)\n    s.remove(i)\n    return sorted(s)"
    )
    expressions = ["len(set(t))", "i in {v % 3 for v in t}", "not set(t)", "max(set(set(t)))", "changed(t, i)"]
    assert never_bails(check("t, i", expressions, TUPLES, SMALL, setup=setup))


def test_number_theory():
    expressions = [
        "math.gcd(a, b)",
        "math.lcm(a, b)",
        "math.isqrt(a)",
        "math.comb(a, b)",
        "divmod(a, b)",
        "pow(a, b % 9, b)",
    ]
    assert never_bails(check("a, b", [*expressions, "math.factorial(a % 21)"], [*SMALL, 24, 25], [*SMALL, 12]))


def test_none_is_a_value_but_no_number():
    found = check("a", ["a is None", "a == 1", "a or 7", "0 if a is None else a + 1", "a + 1"], [None, 0, 1])
    assert never_bails(found)
    assert found["a + 1"]["None"] == "raises"


def test_a_variable_that_may_be_unset_raises():
    setup = "def last(t):\n    for item in t:\n        pass\n    return item"
    found = check("t", ["[last(each) for each in (t[:1] or (1,), t)]"], TUPLES, setup=setup)
    assert [*found.popitem()[1].values()] == ["raises", "same", "same", "same", "same"]


def test_the_dtype_of_a_field_is_not_lost():
    found = check("a", ["a * 200"], [np.uint8(1), np.uint8(2)])
    assert [*found["a * 200"].values()] == ["same", "bails"]


@pytest.mark.parametrize("expression", ["sorted((a, 1), reverse={})", "math.gcd({}, 4)", "math.comb(4, {})"])
def test_a_numpy_boolean_is_no_integer(expression):
    with pytest.raises(Refusal, match="counting or indexing"):
        check("a", [expression.format("np.ones(2)[0] == a")], SMALL)
