"""NumPy's arrays and numbers, and Python's own packed sequences."""

import math
from itertools import product

import numpy as np
import pytest
from support.native import outcomes, verdicts
from support.operations import THOROUGH, bails
from support.programs import DTYPES

from clew.compiler.program import compile_call
from clew.compiler.workspace import Workspace

# Where NumPy would warn, compiled code must not give a result.
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SMALL = [-3, -1, 0, 1, 2, 5]
EDGES = [*SMALL, 64, 127, 128, 300, -129, 2**31, 2**53 + 1, 2**63 - 1, -(2**63)]


@pytest.mark.parametrize("dtype", DTYPES if THOROUGH else ["int8"])
def test_a_number_keeps_its_class(dtype):
    expressions = ["row[i] + row[1]", "row[i] * b", "b - row[i]", "row[i] / 3", "row[i] + 0.1", "row[i] < 0.1"]
    expressions += ["(row[i] > b) + (b != row[1])", "put(i, b)", "put(i, b / 4)", "row[i] % b", "abs(row[i])"]
    expressions += ["int(row[i]), float(row[i]), row[i] == None, {1: 2, 100: 3}.get(row[i]), sorted(row), hash(row[i])"]
    if "float" not in dtype:
        expressions += ["~row[i]", "row[i] << b", "row[i] >> b", "row[i] // b", "row[i] ^ b", "row[i] ** (b % 3)"]
        expressions += ["row[i:].sum() - b", "row[i:].any(), row[i:].all(), row[:i].max()"]
    setup = f"row = np.array([0, 100, -1, 1]).astype('{dtype}')\n"
    setup += "def put(i, b):\n    copy = row.copy()\n    copy[i] = b\n    return copy"
    found = bails("i, b", expressions, product(range(-1, 5), EDGES), setup)
    assert not [each for each in found if each[1:] == (3, 1)]


def test_numbers_of_two_classes():
    numbers = [np.True_, np.int8(-3), np.uint8(200), np.int64(-7), np.uint64(2**63 + 1), np.float32(0.1), 0.1, True]
    found = bails("a, b", ["a + b", "a < b"], product(numbers[::2], numbers))
    assert {type(each[1]) for each in found} <= {np.uint64}


def test_floats_that_are_not_finite():
    numbers = [np.float64(each) for each in (0.0, -2.5, 1e308, math.inf, math.nan)]
    found = bails("a, b", ["a + b", "a * b", "a / b", "a ** b", "a // b", "min(a, b)"], product(numbers, repeat=2))
    assert ("a + b", math.inf, -2.5) not in found


def test_views():
    expressions = ["grid[i, j]", "grid[i][j]", "tuple(grid[i])", "j in grid[:, i]", "grid[i:, ::j].size"]
    expressions += ["grid[i:j].shape", "[list(row) for row in grid[::-1, i:j]]", "len(grid) + grid.ndim"]
    expressions += [
        "painted(i, j)",
        "grid[0, 1] * (i, j)",
        "grid.T[i].tolist()",
        "cube[i, :, j]",
        "grid[(i, 0, j)[:2]]",
    ]
    expressions += ["[each[i] for each in several]", "(5, 6, 7, 8, 9)[grid[i, 0]]", "np.full(3, j)", "np.uint8(j)"]
    setup = """
grid, cube = np.arange(12).reshape(4, 3).T, np.asfortranarray(np.arange(24.0).reshape(2, 3, 4))[::-1]
several = [grid[1], np.arange(4) > 1, np.frombuffer(b"abcd", np.uint8), np.broadcast_to(np.arange(2), (3, 2))]
def painted(i, j):
    canvas = np.zeros((3, 4), dtype=int) if i else np.ones((j, 2), int)
    canvas[i:, j] = 7
    return [tuple(row) for row in canvas]"""
    assert not bails("i, j", expressions, product(SMALL, SMALL), setup)


def test_a_write_shows_through_every_view_and_leaves_the_original():
    def paint(grid, column):
        grid[1, 2] = 9
        return column[1]

    grid = np.zeros((2, 3), np.int16)
    program = compile_call(paint, grid, grid[:, 2])
    workspace = Workspace(program)
    workspace.call()
    assert (workspace.result(), grid.any()) == (9, False)


def test_a_large_table_is_read_in_place():
    def last(table):
        return int(table[-1, -1])

    table = np.zeros((1000, 1000), np.uint8)
    workspace = Workspace(compile_call(last, table))
    table[-1, -1] = 7
    assert workspace.call() == 7


def test_the_contents_of_a_view_are_its_own_items():
    given = [np.arange(6).reshape(2, 3)[:, ::2], b"ab"]
    assert list(outcomes(lambda each: each.__contents__(), zip(given))) == [((2, 2), (0, 2, 3, 5)), (97, 98)]


def test_a_read_only_array_is_not_written():
    def paint(row):
        row[0] = 1

    assert verdicts(paint, [[np.broadcast_to(np.arange(2), 2)]]) != ["same"]


def test_packed_sequences():
    expressions = ["word[i], sieve[i], costs[i], large[i], reals[i]", "word[i:j] + sieve", "sieve[::j]", "costs[i:]"]
    expressions += ["i in sieve, word.count(j), j in costs", "word.index(i + 96)", "bytes([i, j]) == sieve[:2]"]
    expressions += ["{word: 1, b'b': 2}[word[i:j]]", "bytearray(i)", "list(reversed(word)), sum(large)"]
    expressions += ["put(sieve, i, j * 60)", "put(costs, i, j * 30)", "put(large, i, j)", "put(reals, i, j / 10)"]
    setup = """
from array import array
word, sieve = b"abc", bytearray([0, 1, 1])
costs, large, reals = array("b", [1, -2, 3]), array("Q", [1, 2**64 - 1, 3]), array("f", [0.1, 2, 3])
def put(given, i, value):
    copy = given[:]
    copy[i] = value
    return copy, given"""
    assert not bails("i, j", expressions, product(SMALL, SMALL), setup)


def test_whole_arrays():
    expressions = ["grid[i] + grid[:, j], j - grid, row[0] * row, grid / 2", "grid == j, ~(grid[i] < row) | (row > 1)"]
    expressions += ["abs(-grid) % j", "np.argwhere(grid > j), np.where(grid.T == i), np.flatnonzero(row - j)"]
    expressions += ["np.sum(grid > i), np.min(row * j), np.any(grid == j), np.array_equal(grid[i], grid[j])"]
    expressions += ["shifted(i, j)", "grid[i:, ::2].flatten(), np.argmin(grid.T % j), (grid > j).argmax()"]
    setup = """
grid, row = np.arange(9, dtype=np.int8).reshape(3, 3), np.array([0.5, 3.0, 2.0])
def shifted(i, j):
    made = np.copy(grid)
    made[i] += j
    made[1:] -= made[:-1]
    made[0] = made[0, ::-1]
    return made"""
    assert not bails("i, j", expressions, product([-1, 0, 2], [-2, 1, 2]), setup)
