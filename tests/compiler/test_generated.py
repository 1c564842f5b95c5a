"""Random programs must do in compiled code what they do in Python.

CLEW_THOROUGH=1 runs thousands, and CLEW_PROGRAMS says how many functions. A function is named by its seed.
"""

import os
from contextlib import nullcontext
from dataclasses import replace
from random import Random

import pytest
from support.generated import batch, check, in_haste
from support.programs import module_of, random_tree

from clew.search.goals import GOALS
from clew.search.protocol import Budget, Incumbent, Outcome
from clew.search.tree.branch import Branch, Descent
from clew.search.tree.driver import Driver, translate_walk
from clew.search.tree.walk import walk

PROGRAMS, TREES = (10_000, 600) if os.environ.get("CLEW_THOROUGH") else (50, 3)
PROGRAMS = int(os.environ.get("CLEW_PROGRAMS", PROGRAMS))
BATCH, OPTIMISED_ONE_IN = 10, 5
MOST_NODES = 400


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("first", range(0, PROGRAMS, BATCH))
def test_random_programs_give_pythons_results_and_exceptions(first):
    with in_haste() if first // BATCH % OPTIMISED_ONE_IN else nullcontext():
        tally = check(batch(range(first, first + BATCH)))
    assert tally["same"] + tally["raises"] > tally.total() / 2, tally


class Recorder:
    """Stands in for the set of a tree's states, and collects them."""

    def __init__(self):
        self.digests = set()

    def __contains__(self, digest):
        self.digests.add(digest)
        return True


@pytest.mark.parametrize("seed", range(TREES))
def test_a_random_tree_is_walked_as_the_interpreter_walks_it(seed):
    source, random = random_tree(seed), Random(seed)
    print(source)
    problem, goal = module_of(source).Tree(), GOALS[("count", "solutions", "best")[seed % 3]]
    problem.seen = recorder = Recorder()
    tasks, incumbent, steps = [Branch()], None, []
    while tasks and sum(outcome.nodes for *_, outcome in steps) < MOST_NODES:
        task, budget = tasks.pop(), Budget(60, random.choice([1, 2, 7, 60]), random.choice([1, 5]))
        outcome, descent = Outcome(), Descent(problem, task.path)
        outcome.solutions += walk(descent, task.floor, goal, budget, incumbent, outcome, lambda at: tuple(at.path))
        steps.append((task, budget, incumbent, outcome))
        if outcome.found:
            incumbent = Incumbent(outcome.found.value, loses_ties=random.random() < 0.3)
        for left in outcome.left:
            tasks += reversed(left.split() if random.random() < 0.3 else [left])

    problem.seen = frozenset(recorder.digests)
    driver = Driver(
        translate_walk(problem, goal, None, lenient=False, may_reorder=False), problem, goal, None, None, False
    )
    problem.seen = Recorder()
    for *order, outcome in steps:
        compiled = driver.run(*order)
        assert [sighting.path for sighting in compiled.solutions] == outcome.solutions
        assert (compiled.found and compiled.found.solution.path) == (outcome.found and outcome.found.solution)
        assert replace(compiled, solutions=[], found=None) == replace(outcome, solutions=[], found=None)
