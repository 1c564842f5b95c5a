"""Random programs must do in compiled code what they do in Python. CLEW_THOROUGH=1 runs thousands."""

import os
from dataclasses import replace
from random import Random

import pytest
from clew.translator.walker import translate_walker
from support.native import verdicts
from support.programs import module_of, random_function, random_tree

from clew.compiler.refusal import Refusal
from clew.search.goals import GOALS
from clew.search.protocol import Budget, Incumbent, Outcome
from clew.search.tree.branch import Branch, Descent
from clew.search.tree.driver import Driver
from clew.search.tree.walk import walk

FUNCTIONS, TREES = (2400, 600) if os.environ.get("CLEW_THOROUGH") else (27, 6)
MOST_NODES = 400


@pytest.mark.parametrize("seed", range(FUNCTIONS))
def test_a_random_function_gives_pythons_result_or_bails(seed):
    source, inputs = random_function(seed)
    print(source)
    try:
        assert len(verdicts(module_of(source).function, inputs)) == len(inputs)
    except Refusal as refusal:
        # Only NumPy's scalars may take a program outside the subset, as when a float32 is used as an index.
        assert "row[" in source, refusal
        pytest.skip(refusal.cause)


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
    driver = Driver(translate_walker(problem, goal), goal)
    problem.seen = Recorder()
    for *order, outcome in steps:
        compiled = driver.run(*order)
        assert [sighting.path for sighting in compiled.solutions] == outcome.solutions
        assert (compiled.found and compiled.found.solution.path) == (outcome.found and outcome.found.solution)
        assert replace(compiled, solutions=[], found=None) == replace(outcome, solutions=[], found=None)
