import json
import os
import pickle
import subprocess
import sys
from itertools import combinations
from math import comb
from random import Random
from statistics import fmean

import pytest
from support.queens import CLASSES, COUNTS, THOROUGH, count_by_rows, images, scattered

import clew
from clew.problems import Queens
from clew.problems.queens.solver.counting import Branch, Counting
from clew.problems.queens.solver.join import count_shares
from clew.problems.queens.solver.sectors import Sector, divide, empty_board, place, share_at, symmetric_parts
from clew.search.protocol import Budget


def joined(parts, deepest=9):
    boards = 0
    while parts:
        part = parts.pop()
        if isinstance(part, Sector):
            parts += divide(part, deepest)
        else:
            boards += part.weight * count_shares(part, 1 << 60)[0]
    return boards


def as_tuples(data):
    return tuple(map(as_tuples, data)) if isinstance(data, list) else data


def run_tasks(search, budget, tasks=None):
    """Run in a random order, splitting each task and passing it through plain data."""
    tasks, random, count, nodes = tasks or search.tasks(), Random(0), 0, 0
    while tasks:
        task = search.adopt(as_tuples(json.loads(json.dumps(search.export(tasks.pop(random.randrange(len(tasks))))))))
        for part in search.split(task):
            outcome = search.run(part, budget, None)
            tasks += outcome.left
            count, nodes = count + outcome.count, nodes + outcome.nodes
    return search.total(count), nodes


@pytest.mark.parametrize("n", range(19 if THOROUGH else 18))
def test_counts(n):
    assert clew.count(Queens(n), engine="specialist").count == COUNTS[n]


def test_the_deepest_halves_agree_with_the_walk():
    problem = Queens(18, fixed={0: 0, 1: 9})
    assert clew.count(problem).count == run_tasks(Counting(problem, joins=False), Budget(1))[0]


@pytest.mark.parametrize("n", range(17))
def test_counts_up_to_symmetry(n):
    assert clew.count(Queens(n), engine="specialist", unique=True).count == CLASSES[n]
    assert clew.count(Queens(n), unique=True).count == CLASSES[n]


def test_published_counts(published):
    counts, classes = published("A000170"), published("A002562")
    assert [counts[n] for n in range(len(COUNTS))] == COUNTS
    for n in range(1, 20 if THOROUGH else 13):
        assert clew.count(Queens(n), unique=True).count == classes[n]


@pytest.mark.parametrize("n", range(6, 14))
def test_the_way_that_large_boards_are_divided(n):
    for deepest in range(max(2, n // 2 - 2), n // 2):
        assert joined(symmetric_parts(n, deepest), deepest) == COUNTS[n]


@pytest.mark.parametrize("n", [20, 21, 27, 31, 32])
def test_the_join_on_wide_boards(n):
    board = clew.first(Queens(n, fixed={0: n - 1})).solution
    for seed in range(40 if THOROUGH else 3):
        fixed = dict(Random(seed).sample(list(enumerate(board)), n - 12))
        masks = empty_board(n)
        for row, col in fixed.items():
            masks = place(masks, row, col)
        assert joined([Sector(masks, 1)]) == count_by_rows(n, fixed) > 0


@pytest.mark.parametrize("n", range(20, 33))
def test_the_weights_of_a_wide_boards_images_add_up(n):
    parts, middle = symmetric_parts(n), n // 2
    centre = {middle: middle}
    # The queens of a middle row and a middle column are equally far out.
    tie = {middle - 1: 0, n - 1: middle - 1} | (centre if n % 2 else {})
    for fixed in (centre, tie, {0: 1}, {middle: 3}):
        for seed in range(10 if THOROUGH else 2):
            boards = images(clew.first(Queens(n, fixed=fixed), seed=seed).solution)
            weights = (
                part.weight
                for part in parts
                for board in boards
                if all(mask >> col & 1 for mask, col in zip(part.masks, board, strict=True))
            )
            assert sum(weights) == len(boards)


@pytest.mark.parametrize("n", [20, 21, 26, 31, 32])
def test_whole_shares_of_wide_boards_agree_with_the_walk(n):
    random, parts, walking, boards = Random(n), symmetric_parts(n), Counting(Queens(n), joins=False), []
    while len(boards) < (100 if THOROUGH else 5) or not any(boards):
        part = random.choice(parts)
        while isinstance(part, Sector):
            part = random.choice(divide(part) or parts)
        index = random.randrange(part.stop)
        columns = [1 << col for col in range(n) if part.columns() >> col & 1]
        above = sum(bit for at, bit in enumerate(columns) if share_at(index, 9) >> at & 1)
        domains = tuple((row, mask & (above if row < 9 else ~above)) for row, mask in enumerate(part.masks))
        boards.append(count_shares(part._replace(start=index, stop=index + 1), 1 << 60)[0])
        assert boards[-1] == walking.run(Branch(domains, 1, 1), Budget(60), None).count


@pytest.mark.parametrize("n", [20, 21])
def test_the_boards_that_turns_leave_alone_on_wide_boards(n, published):
    search = Counting(Queens(n), joins=True, unique=True)
    turned = sum(search.run(task, Budget(60), None).count for task in search.tasks() if isinstance(task, Branch))
    assert search.total(published("A000170")[n] + turned) == published("A002562")[n]
    assert (published("A000170")[n] + turned) % 8 == 0


def test_counts_with_fixed_queens():
    for seed in range(2000 if THOROUGH else 80):
        random = Random(seed)
        n = random.choice([*range(4, 13), 16, 25, 40, 70])
        fixed = scattered(n, random.randint(max(1, n - 8 - n // 8), n - 1), seed)
        expected = count_by_rows(n, fixed)
        for engine in ("auto", "specialist"):
            assert clew.count(Queens(n, fixed=fixed), engine=engine).count == expected, (n, fixed)


@pytest.mark.parametrize(("n", "row"), [(12, 0), (13, 6), (14, 9)])
def test_the_squares_of_a_row_add_up(n, row):
    assert sum(clew.count(Queens(n, fixed={row: col})).count for col in range(n)) == COUNTS[n]


def test_fixed_queens_that_clash():
    result = clew.count(Queens(30, fixed={2: 5, 9: 12}))
    assert (result.count, result.status) == (0, "complete")
    assert "rows 2 and 9" in result.reason


@pytest.mark.parametrize(
    ("n", "joins", "unique", "expected"), [(11, True, False, 2680), (12, True, True, 1787), (9, False, False, 352)]
)
def test_tasks_may_be_cut_anywhere(n, joins, unique, expected):
    search = pickle.loads(pickle.dumps(Counting(Queens(n), joins, unique)))
    count, nodes = run_tasks(search, Budget(1))
    assert count == expected
    assert run_tasks(search, Budget(1, nodes=7)) == (count, nodes)


@pytest.mark.parametrize(
    ("n", "saved", "boards"),
    [
        (8, ("sector", (1, *[255] * 7), 3), 3 * 4),
        (8, ("shares", (255,) * 8, 1, 4, True, 0, 35), 92),
        (8, ("shares", (255,) * 8, 2, 4, False, 0, 70), 2 * 92),
        (18, ("shares", (2**18 - 1,) * 18, 1, 9, False, 20_000, 20_001), 26_885),
        (8, ("branch", ((0, 2), *((row, 255) for row in range(1, 8))), 5, 1), 5 * 8),
        (8, ("branch", tuple((row, 255 - (1 << row) - (128 >> row)) for row in range(4)), 1, 2), 4),
    ],
)
def test_saved_tasks_keep_their_meaning(n, saved, boards):
    search = Counting(Queens(n), joins=True)
    assert search.export(search.adopt(saved)) == saved
    assert run_tasks(search, Budget(1), [search.adopt(saved)])[0] == boards


@pytest.mark.parametrize("saved", [("ring", 1), ("sector", (), 1, 0), ("shares", (1,) * 20, 1, 10, False, 0, 1)])
def test_tasks_of_a_later_release_are_refused(saved):
    with pytest.raises(clew.InputError, match="later release"):
        Counting(Queens(20), joins=True).adopt(saved)


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_workers_change_nothing(workers):
    assert clew.count(Queens(15), workers=workers, unique=True) == clew.count(Queens(15), workers=1, unique=True)


@pytest.mark.parametrize("n", [16, 20, 27, 32, 40, 100])
def test_a_stopped_count_is_a_lower_bound(n):
    limit, overshoot = (500_000, 300_000) if n <= 40 else (500, 0)
    with pytest.warns(clew.ClewWarning):
        result = clew.count(Queens(n), node_limit=limit, workers=1)
    assert result.status == "node_limit"
    assert limit <= result.nodes <= limit + overshoot
    assert 0 <= result.count < COUNTS[16]


def test_a_time_limit_stops_twenty():
    with pytest.warns(clew.ClewWarning, match="time"):
        assert clew.count(Queens(20), time_limit=0.2).status == "time_limit"


@pytest.mark.parametrize(("n", "joins"), [(13, True), (14, True), (10, False)])
def test_guessed_sizes_are_right_on_average(n, joins):
    search, random = Counting(Queens(n), joins), Random(0)
    guess = sum(fmean(search.size(task, random, None) for _ in range(300)) for task in search.tasks())
    assert guess == pytest.approx(run_tasks(search, Budget(1))[1], rel=0.15)


def test_shares_are_numbered_in_rising_order():
    shares = sorted(sum(1 << bit for bit in bits) for bits in combinations(range(8), 4))
    assert [share_at(index, 4) for index in range(comb(8, 4))] == shares


def test_the_same_counts_without_avx2():
    code = """
import clew
from numba.core.registry import cpu_target
from clew.kernels.lanes import has_avx2
from clew.problems import Queens
assert not has_avx2(cpu_target.target_context)
print([clew.count(Queens(n), engine="specialist").count for n in range(17)])
"""
    environment = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    ran = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    assert json.loads(ran.stdout) == COUNTS[:17]
