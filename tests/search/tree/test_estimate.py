import itertools
import math
import os
from dataclasses import astuple
from random import Random
from statistics import fmean

import pytest
from support.trees import Langford, Queens, replayer

import clew
from clew.problems import Subsets
from clew.run.runner import Run
from clew.search.goals import COUNT, ESTIMATE
from clew.search.protocol import Budget, StepSearch
from clew.search.request import make_request
from clew.search.tree.branch import Branch
from clew.search.tree.estimate import Survey
from clew.search.tree.probe import guess_nodes
from clew.search.tree.sample import Sample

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
    return survey.findings()[0]


def test_the_interval_covers_the_truth_about_95_times_in_100():
    seeds = range(200 if THOROUGH else 30)
    intervals = [(node_interval(QuickQueens(n), 100, seed), truth) for n, truth in NODES.items() for seed in seeds]
    covered = fmean(interval.low <= truth <= interval.high for interval, truth in intervals)
    print(f"covered {covered:.3f} of {len(intervals)}")
    assert 0.9 <= covered < 0.995


class Partitions(clew.Problem):
    def __init__(self, n):
        self.n = n

    def root(self):
        return self.n, self.n

    def children(self, state):
        for part in range(1, min(state) + 1):
            yield part, (state[0] - part, part)

    def is_solution(self, state):
        return state[0] == 0


# OEIS A000070 counts the nodes of this tree.
@pytest.mark.parametrize(("n", "truth"), [(20, 2714), (30, 28_629), (50, 1_295_971)])
def test_on_a_skewed_tree_the_interval_holds_the_truth_or_has_no_upper_end(n, truth):
    intervals = [node_interval(Partitions(n), 100, seed) for seed in range(200 if THOROUGH else 30)]
    assert fmean(interval.low <= truth <= interval.high for interval in intervals) >= 0.9
    assert all(interval.low > 0 for interval in intervals)


def test_on_an_even_tree_it_stays_narrow():
    estimate = clew.estimate(QuickQueens(10), engine="python")
    for interval, truth in ((estimate.nodes, NODES[10]), (estimate.solutions, 724)):
        assert truth / 2 < interval.low <= truth <= interval.high < truth * 2
    assert estimate.reason is None


@pytest.mark.parametrize(("depth", "low", "high"), [(10, 2447, 2447), (40, 100_000, math.inf)])
def test_one_large_subtree_that_every_probe_misses(depth, low, high):
    class Needle(clew.Problem):
        def root(self):
            return 0

        def children(self, level):
            if 0 <= level < 4:
                yield from enumerate([-1] * 99 + [level + 1])
            elif 0 < level < 4 + depth:
                yield from enumerate([level + 1] * 2)

        def is_solution(self, level):
            return False

    nodes = clew.estimate(Needle(), engine="python").nodes
    assert (nodes.low, nodes.high) == (low, high)


class Visited(Partitions):
    def __init__(self, n):
        self.n, self.seen = n, set()

    def promising(self, state):
        return state not in self.seen and not self.seen.add(state)


class VisitedChildren(Visited):
    promising = clew.Problem.promising

    def children(self, state):
        return [(part, child) for part, child in super().children(state) if Visited.promising(self, child)]


@pytest.mark.parametrize("kind", [Visited, VisitedChildren])
def test_a_class_with_history_is_counted_if_small_and_left_as_it_was(kind):
    small, large = kind(12), kind(1000)
    assert set(astuple(clew.estimate(small, engine="python").nodes)) == {clew.count(kind(12), workers=1).nodes}
    assert small.seen == set()
    if kind is Visited:
        estimate = clew.estimate(large, engine="python")
        assert (estimate.nodes.high, estimate.seconds.high, large.seen) == (math.inf, math.inf, set())
        assert "visited before" in estimate.reason


def test_a_cache_or_a_mark_on_the_problem_changes_no_estimate():
    class Cached(QuickQueens):
        def __init__(self, n):
            super().__init__(n)
            vars(self).update(known={}, trail=[])

        def children(self, state):
            if state not in self.known:
                self.known[state] = list(super().children(state))
            for col, child in self.known[state]:
                self.trail.append(col)
                try:
                    yield col, child
                finally:
                    self.trail.pop()

        def is_solution(self, state):
            return len(self.trail) == self.n

    cached = Cached(11)
    assert clew.estimate(cached, probes=200, engine="python") == clew.estimate(
        QuickQueens(11), probes=200, engine="python"
    )
    assert (cached.known, cached.trail) == ({}, [])


def test_an_iterator_is_not_used_up():
    problem = type("Numbered", (Partitions,), {"promising": lambda self, state: next(self.numbers) < 99})(9)
    problem.numbers = itertools.count()
    estimate = clew.estimate(problem)
    assert (estimate.probes, estimate.nodes.high, next(problem.numbers)) == (0, math.inf, 0)
    assert "iterator" in estimate.reason


def test_a_uniform_tree_is_estimated_exactly():
    estimate = clew.estimate(Subsets(range(40)), probes=5, engine="python")
    assert (estimate.nodes.low, estimate.nodes.high, estimate.solutions.mean) == (2**41 - 1, 2**41 - 1, 2**40)
    assert estimate.seconds.low > 3600
    assert estimate.engine == "python"


def test_marks_are_undone_between_probes_and_a_seed_gives_one_answer():
    one, other = (clew.estimate(Langford(7), seed=5, probes=500, engine="python") for _ in range(2))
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
    (rest,) = replayer(Queens(7), COUNT).run(Branch(), Budget(math.inf, 1000), None).left
    random = Random(1)
    guesses = [guess for _ in range(200) if (guess := guess_nodes(Queens(7), rest, random, None))]
    assert fmean(guesses) == pytest.approx(clew.count(Queens(7)).nodes - 1000, rel=0.1)
