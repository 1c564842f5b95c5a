from itertools import count, islice
from random import Random

import pytest
from support.queens import COUNTS, THOROUGH, all_boards, completions, count_by_rows, scattered

import clew
from clew.problems import Queens
from clew.problems.queens.solver import finding
from clew.problems.queens.verify import verify


def test_a_board_of_every_size():
    for n in [0, 1, *range(4, 300), *range(10_000, 10_006), 1_000_000]:
        assert verify(Queens(n), clew.first(Queens(n)).solution), n


@pytest.mark.parametrize("n", range(9))
def test_a_small_board_gets_the_textbook_solution(n):
    result = clew.first(Queens(n))
    assert (result.status, result.solution) == ("complete", min(all_boards(n), default=None))


def test_any_two_fixed_queens_on_a_small_board():
    for seed in range(300):
        random = Random(seed)
        fixed = {random.randrange(7): random.randrange(7) for _ in range(2)}
        assert clew.first(Queens(7, fixed=fixed)).solution == min(completions(7, fixed), default=None)


@pytest.mark.parametrize(("n", "queens"), [(50, 10), (50, 25), (100, 60), (300, 200)])
def test_completions(n, queens):
    for seed in range(100 if THOROUGH else 4):
        problem = Queens(n, fixed=scattered(n, queens, seed))
        assert verify(problem, clew.first(problem).solution)


def test_completing_a_huge_board():
    problem = Queens(50_000, fixed={0: 0, 7: 3, 49_999: 25_000})
    assert verify(problem, clew.first(problem).solution)


def test_tight_boards_are_completed_or_refuted():
    answers = set()
    for seed in range(500 if THOROUGH else 30):
        problem = Queens(60, fixed=scattered(60, 43, seed))
        result = clew.first(problem)
        assert result.status == "complete"
        assert result.count == bool(count_by_rows(60, problem.fixed))
        assert result.solution is None or verify(problem, result.solution)
        answers.add(result.count)
    assert answers == {0, 1}


def test_a_row_with_no_square_is_named():
    assert clew.first(Queens(4, fixed={1: 1, 2: 3})).reason == "the fixed queens attack every square of row 0"


def test_the_seed_chooses_the_completion():
    problem = Queens(50, fixed={0: 0})
    boards = [clew.first(problem, seed=seed).solution for seed in (1, 1, 2)]
    assert boards[0] == boards[1] != boards[2]


def test_listing_goes_on_in_order_after_compiling():
    boards = list(clew.solutions(Queens(12)))
    assert boards == sorted(set(boards))
    assert len(boards) == COUNTS[12]
    assert all(verify(Queens(12), board) for board in boards[::50])


@pytest.mark.parametrize("steps", [0, 2, 10**9])
def test_when_the_walk_is_compiled_changes_nothing(steps, monkeypatch):
    problem = Queens(60, fixed=scattered(60, 38, 1))
    expected = clew.first(problem)
    asked = count()
    monkeypatch.setattr(finding.TIER, "is_due", lambda: next(asked) >= steps)
    assert clew.first(problem) == expected


def test_a_walk_from_a_known_solution_misses_none(monkeypatch):
    monkeypatch.setattr(finding, "IN_ORDER_ROWS", 0)
    assert sorted(clew.solutions(Queens(8))) == all_boards(8)
    assert sorted(clew.solutions(Queens(8, fixed={3: 1}))) == completions(8, {3: 1})


@pytest.mark.parametrize("n", [20, 30, 62, 63])
def test_wide_boards_stream(n):
    boards = list(islice(clew.solutions(Queens(n)), 3))
    assert len(set(boards)) == 3
    assert all(verify(Queens(n), board) for board in boards)


@pytest.mark.parametrize("problem", [Queens(14), Queens(5000, fixed={0: 0})])
def test_a_node_limit_proves_nothing(problem):
    with pytest.warns(clew.ClewWarning):
        result = clew.first(problem, node_limit=20)
    assert (result.status, result.solution) == ("node_limit", None)


def test_the_memory_limit_holds():
    with pytest.warns(clew.ClewWarning):
        assert clew.first(Queens(1_000_000), memory_limit="1MB").status == "memory_limit"
