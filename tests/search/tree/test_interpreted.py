import itertools
import math
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.trees import Chain, Langford, Queens, RandomTree, jittery, recursively, replayer

import clew
from clew.problems import Subsets
from clew.problems.subsets.verify import verify
from clew.run.stream import Stream
from clew.search.goals import SOLUTIONS
from clew.search.protocol import Budget
from clew.search.tree.branch import Branch

trees = st.builds(RandomTree, st.integers(0, 10**6), st.booleans(), st.booleans())


@pytest.mark.parametrize(("n", "nodes", "promising", "count"), [(4, 61, 17, 2), (8, 15_721, 2_057, 92)])
def test_textbook_node_counts(n, nodes, promising, count):
    result = clew.count(Queens(n), engine="python")
    assert (result.status, result.nodes, result.promising, result.count) == ("complete", nodes, promising, count)


def test_first_stops_at_the_first_solution():
    result = clew.first(Queens(4))
    assert (result.solution, result.nodes, result.count, result.engine) == ((1, 3, 0, 2), 27, 1, "python")


def test_no_solution_is_proved():
    result = clew.first(Queens(3))
    assert (result.status, result.solution, result.count) == ("complete", None, 0)


def test_marks_are_in_place_for_answer_and_the_problem_can_be_solved_again():
    problem = Langford(3)
    assert list(clew.solutions(problem)) == [(3, 1, 2, 1, 3, 2), (2, 3, 1, 2, 1, 3)]
    assert clew.first(problem) == clew.first(problem)
    assert clew.count(Langford(8)).count == 300


def test_a_deep_tree_needs_no_recursion():
    assert len(clew.first(Chain(100_000), engine="python").solution) == 100_000
    assert sum(1 for _ in clew.reachable(Chain(100_000))) == 100_001


@given(trees)
def test_every_verb_agrees_with_recursion(tree):
    found, nodes, promising = recursively(tree)
    counted = clew.count(tree, engine="python")
    assert (counted.count, counted.nodes, counted.promising) == (len(found), nodes, promising)
    assert list(clew.solutions(tree, engine="python")) == found
    assert clew.first(tree, engine="python").solution == next(iter(found), None)
    earliest_best = (min if tree.minimize else max)(found, key=tree.value, default=None)
    assert clew.best(tree, engine="python").solution == earliest_best


@given(trees, st.integers(1, 5))
def test_workers_change_nothing(tree, workers):
    for verb in ("first", "best"):
        alone, together = getattr(clew, verb)(tree, engine="python"), jittery(tree, verb, workers=workers).complete()
        assert (together.solution, together.value, together.bound) == (alone.solution, alone.value, alone.bound)
    assert jittery(tree, "count", workers=workers).complete() == clew.count(tree, engine="python")
    assert list(Stream(jittery(tree, "solutions", workers=workers))) == recursively(tree)[0]


@given(trees, st.integers(1, 40), st.integers(1, 4))
def test_the_parts_of_a_branch_hold_its_nodes_in_order(tree, nodes, levels):
    search = replayer(tree, SOLUTIONS)
    start = search.run(Branch(), Budget(math.inf, nodes), None)
    parts = [search.run(part, Budget(math.inf), None) for rest in start.left for part in rest.split(levels)]
    found, total, _ = recursively(tree)
    assert [solution for outcome in (start, *parts) for solution in outcome.solutions] == found
    assert start.nodes + sum(part.nodes for part in parts) == total


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_an_error_that_one_worker_would_never_meet_is_no_error(workers):
    class Mined(Queens):
        def promising(self, placed):
            return 1 / (placed[:1] != (5,)) and super().promising(placed)

    assert jittery(Mined(6), "first", workers=workers).complete().solution == (1, 3, 5, 0, 2, 4)
    with pytest.raises(ZeroDivisionError):
        list(Stream(jittery(Mined(6), "solutions", workers=workers)))


def test_solutions_are_lazy_even_in_an_endless_tree():
    class Naturals(clew.Problem):
        expand_solutions = True

        def root(self):
            return 0

        def children(self, number):
            yield "+1", number + 1

        def is_solution(self, number):
            return True

        def answer(self, number, moves):
            return number

    stream = clew.solutions(Naturals())
    assert list(itertools.islice(stream, 5)) == [0, 1, 2, 3, 4]
    assert (stream.result.status, stream.result.count) == ("interrupted", 5)
    assert stream.result.nodes < 10


def test_values_need_only_be_comparable():
    class Words(RandomTree):
        bound = clew.Problem.bound

        def value(self, path):
            return str(path)

    tree = Words(4, expand_solutions=True)
    assert clew.best(tree, engine="python").value == max(map(str, recursively(tree)[0]))


def test_reachable_is_preorder_and_merges_symmetric_states_only_if_asked():
    @dataclass
    class Line(clew.Problem):
        def root(self):
            return 0

        def children(self, at):
            return [("left", at - 1), ("right", at + 1)]

        def promising(self, at):
            return abs(at) <= 2

        def canonical(self, at):
            return abs(at)

    stream = clew.reachable(Line())
    assert list(stream) == [0, -1, -2, 1, 2]
    assert (stream.result.status, stream.result.count) == ("complete", 5)
    assert list(clew.reachable(Line(), unique=True)) == [0, -1, -2]


def test_subsets_come_in_the_textbook_order():
    problem = Subsets([1, 2, 3])
    found = list(clew.solutions(problem))
    assert found == [(1, 2, 3), (1, 2), (1, 3), (1,), (2, 3), (2,), (3,), ()]
    assert all(verify(problem, each) for each in found)
    assert not verify(problem, (2, 1))


@pytest.mark.parametrize("n", [0, 1, 7])
def test_subsets_are_counted_alike_by_every_engine(n):
    engines = ("python", "compiled", "specialist")
    assert {clew.count(Subsets(range(n)), engine=engine).count for engine in engines} == {2**n}
