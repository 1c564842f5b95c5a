import numpy as np
import pytest
import queens_table
from support.queens import CLASSES, THOROUGH, all_boards, completions, images

import clew
from clew.problems import Queens
from clew.problems.queens.model import attack
from clew.problems.queens.verify import verify

TABLE = [
    (4, 341, 24, 61, 17, 2),
    (8, 19_173_961, 40_320, 15_721, 2_057, 92),
    (12, 9_726_655_034_461, 479_001_600, 10_103_869, 856_189, 14_200),
    (14, 11_966_776_581_370_171, 87_178_291_200, 377_901_399, 27_358_553, 365_596),
]


@pytest.mark.parametrize("row", TABLE if THOROUGH else TABLE[:3])
def test_the_textbook_table(row):
    assert queens_table.row(row[0]) == row


def test_the_table_is_printed_in_columns():
    assert queens_table.table([4]).splitlines()[1].split() == ["4", "341", "24", "61", "17", "2"]


def test_first_solution_of_four():
    result = clew.first(Queens(4), engine="python")
    assert (result.solution, result.nodes) == ((1, 3, 0, 2), 27)


def test_layers_of_eight():
    assert clew.layers(Queens(8)).layers == [1, 8, 42, 140, 344, 568, 550, 312, 92]


@pytest.mark.parametrize("engine", ["python", "specialist"])
@pytest.mark.parametrize("n", range(9))
def test_all_boards_and_their_classes_in_rising_order(n, engine):
    assert list(clew.solutions(Queens(n), engine=engine)) == all_boards(n)
    least = sorted({min(images(board)) for board in all_boards(n)})
    assert list(clew.solutions(Queens(n), engine=engine, unique=True)) == least
    assert len(least) == CLASSES[n]


@pytest.mark.parametrize("engine", ["python", "compiled", "specialist"])
def test_fixed_queens_and_their_classes(engine):
    for n, fixed in [(5, {2: 2}), (7, {3: 3}), (7, {0: 0}), (7, {6: 1, 1: 2}), (8, {0: 2, 7: 5}), (6, {0: 0, 5: 5})]:
        boards, problem = completions(n, fixed), Queens(n, fixed=fixed)
        least = sorted({min(images(board) & set(boards)) for board in boards})
        assert list(clew.solutions(problem, engine=engine)) == boards
        assert clew.count(problem, engine=engine, unique=True).count == len(least)


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_every_solution_comes_once_with_any_workers(workers):
    assert list(clew.solutions(Queens(8), workers=workers)) == all_boards(8)


def test_a_subclass_keeps_its_fixed_queens():
    class NoCorner(Queens):
        def is_solution(self, placed):
            return len(placed) == self.n and placed[0] != 0

    assert list(clew.solutions(NoCorner(7, fixed={3: 6}))) == [each for each in completions(7, {3: 6}) if each[0]]


def test_input_is_copied_and_numpy_integers_pass():
    fixed = {np.int64(5): np.int8(0), 0: 1}
    problem = Queens(np.int32(8), fixed=fixed)
    fixed.clear()
    assert repr(problem) == "Queens(8, fixed={0: 1, 5: 0})"
    assert clew.first(problem) == clew.first(problem)


@pytest.mark.parametrize(
    ("n", "fixed", "message"),
    [
        (-1, None, "at least 0"),
        (8.0, None, "whole number"),
        ("8", None, "whole number"),
        (10**7 + 1, None, "at most 10,000,000"),
        (8, [(0, 1)], "mapping"),
        (8, {8: 0}, "off the 8 x 8 board"),
        (8, {0: -1}, "at least 0"),
        (8, {"a": 1}, "whole number"),
    ],
)
def test_bad_input(n, fixed, message):
    with pytest.raises(clew.InputError, match=message):
        Queens(n, fixed=fixed)


def test_requests_that_make_no_sense():
    with pytest.raises(clew.InputError, match="use first"):
        clew.best(Queens(8))
    with pytest.raises(clew.InputError, match="unique"):
        clew.layers(Queens(8), unique=True)
    for verb in (clew.count, clew.solutions, clew.estimate):
        with pytest.raises(clew.InputError, match="at most 1,000 queens"):
            verb(Queens(1001))


def test_the_verifier_refuses_each_kind_of_fault():
    assert verify(Queens(4), (1, 3, 0, 2))
    for board in [(1, 3, 0), (1, 3, 0, 0), (0, 2, 3, 1), (0, 1, 2, 3), (3, 2, 1, 0), (2, 4, 1, 3)]:
        assert not verify(Queens(4), board)
    assert not verify(Queens(4, fixed={0: 2}), (1, 3, 0, 2))


def test_attacks_are_named():
    assert [attack((1, 1), other) for other in [(1, 5), (4, 1), (0, 2), (3, 2)]] == ["row", "column", "diagonal", None]
