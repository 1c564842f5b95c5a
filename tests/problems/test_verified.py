"""No solution of a specialist gets past its verifier."""

import pytest

import clew
from clew import problems
from clew.problems.queens import verify as queens
from clew.search.goals import Found
from clew.search.protocol import StepSearch

SQUARE = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")]


@pytest.mark.parametrize(
    ("verb", "problem", "wrong"),
    [
        (clew.first, problems.Queens(4), Found((0, 2, 3, 1))),
        (clew.first, problems.KnightsTour(3, 4), Found(((0, 0), (1, 2)) * 6)),
        (clew.first, problems.Hamilton(SQUARE), Found(tuple("acbd"))),
        (clew.first, problems.Subsets("ab"), Found(("c",))),
        (clew.best, problems.Coloring(SQUARE), Found({"a": 0, "b": 1, "c": 2, "d": 1}, 2)),
        (clew.best, problems.Knapsack([4, 3], [2, 2], 3), Found((0, 1), 7)),
        (clew.best, problems.SubsetSum([3, 4, 7], 7), Found((0, 1), 1)),
        (clew.best, problems.SubsetSum([3, 4], 5, nearest=True), Found((0,), 1)),
        (clew.shortest, problems.Maze("S#/.G"), Found(((0, 0), (0, 1), (1, 1)), 2)),
        (clew.shortest, problems.Route(SQUARE, "a", "c"), Found(("a", "c"), 1)),
        (clew.shortest, problems.SlidingBlocks("AB/..", goal=".A/.."), Found((("A", "R"),), 1)),
        (clew.shortest, problems.RushHour("AA../..../..../...."), Found((("A", "RR"),), 2)),
    ],
)
def test_a_wrong_solution_is_never_returned(verb, problem, wrong, monkeypatch):
    def steps(control):
        control.tally.found = wrong
        yield ()

    monkeypatch.setattr(type(problem), "_specialist", lambda self, request: StepSearch(steps))
    with pytest.raises(AssertionError, match="wrong solution"):
        verb(problem)


def test_large_boards_are_judged_as_small_ones(monkeypatch):
    monkeypatch.setattr(queens, "MOST_IN_SETS", 0)
    boards = [(1, 3, 0, 2), (0, 2, 3, 1), (1, 3, 2, 0), (1, 3, 1, 3), (2, 4, 1, 3), (0, 2, -1, 1)]
    assert [queens.verify(problems.Queens(4), board) for board in boards] == [True] + [False] * 5
