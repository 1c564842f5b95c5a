import math
import os
from random import Random
from statistics import fmean

import pytest
from support.trees import Langford, Queens

import clew
from clew.problems import Subsets
from clew.run.runner import Run
from clew.search.goals import COUNT, ESTIMATE
from clew.search.protocol import Budget, StepSearch
from clew.search.request import make_request
from clew.search.tree.branch import Branch
from clew.search.tree.estimate import Sample, Survey
from clew.search.tree.interpreted import TreeSearch
from clew.search.tree.probe import guess_nodes

THOROUGH = bool(os.environ.get("CLEW_THOROUGH"))
NODES = {8: 15_721, 9: 72_379, 10: 348_151, 11: 1_806_707, 12: 10_103_869}
UNSAFE = 0, 0, 0, 0, False


class QuickQueens(Queens):
    """The same tree. A state is the row, the squares that it has under attack, and whether the last queen was safe."""

    def root(self):
        return 0, 0, 0, 0, True

    def children(self, state):
        row, cols, left, right, _ = state
        attacked = cols | left | right
        for col in range(self.n):
            bit = 1 << col
            yield col, UNSAFE if attacked & bit else (row + 1, cols | bit, (left | bit) << 1, (right | bit) >> 1, True)

    def promising(self, state):
        return state[4]

    def is_solution(self, state):
        return state[0] == self.n


def node_interval(problem, probes, seed):
    survey = Survey(problem)
    Run(StepSearch(survey.steps, "python"), make_request(ESTIMATE, {"seed": seed}, probes=probes)).complete()
    return survey.nodes.interval()


def test_the_interval_covers_the_truth_about_95_times_in_100():
    seeds = range(200 if THOROUGH else 30)
    intervals = [(node_interval(QuickQueens(n), 100, seed), truth) for n, truth in NODES.items() for seed in seeds]
    covered = fmean(interval.low <= truth <= interval.high for interval, truth in intervals)
    print(f"covered {covered:.3f} of {len(intervals)}")
    assert 0.9 <= covered < 0.995


def test_a_uniform_tree_is_estimated_exactly():
    estimate = clew.estimate(Subsets(range(40)), probes=5, engine="python")
    assert (estimate.nodes.low, estimate.nodes.high, estimate.solutions.mean) == (2**41 - 1, 2**41 - 1, 2**40)
    assert estimate.seconds.low > 3600
    assert estimate.engine == "python"


def test_marks_are_undone_between_probes_and_a_seed_gives_one_answer():
    one, other = (clew.estimate(Langford(7), seed=5, probes=500) for _ in range(2))
    assert one == other
    assert one.nodes.mean == pytest.approx(clew.count(Langford(7)).nodes, rel=0.15)


def test_meeting_no_solution_claims_nothing():
    assert clew.estimate(Queens(3)).solutions.high == math.inf


def test_numbers_past_the_range_of_a_float():
    sample = Sample()
    for number in (10**400, 10**401):
        sample.add(number)
    assert (sample.interval().mean, sample.interval().low) == (math.inf, 0)


def test_guesses_at_what_is_left_are_right_on_average():
    (rest,) = TreeSearch(Queens(7), COUNT).run(Branch(), Budget(math.inf, 1000), None).left
    random = Random(1)
    guesses = [guess for _ in range(200) if (guess := guess_nodes(Queens(7), rest, random, None))]
    assert fmean(guesses) == pytest.approx(clew.count(Queens(7)).nodes - 1000, rel=0.1)
