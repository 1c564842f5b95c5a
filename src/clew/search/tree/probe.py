"""Knuth's Monte Carlo estimate of a search tree.

A *probe* walks from the root to a dead end by random promising moves. If the nodes on its way offered
d1, d2, ... such moves, then the node it reaches at depth k stands for d1 * d2 * ... * dk nodes: its *weight*.
Summing weights gives numbers that are right on average (Knuth, "Estimating the efficiency of backtrack
programs", 1975).
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from time import perf_counter
from typing import Any

from clew.errors import InputError
from clew.problem import Problem, overrides
from clew.search.children import open_children, unpack
from clew.search.protocol import Incumbent
from clew.search.tree.branch import Branch, Descent

GUESS_SECONDS = 0.03
GUESS_LEVELS = 6


class ChildrenChanged(InputError):
    """A node had other children a moment ago."""


@dataclass
class Probe:
    """One random walk. `nodes` and `solutions` are its estimates; `checked` is the nodes it really saw."""

    problem: Problem[Any, Any]
    random: Random
    incumbent: Incumbent | None = None
    nodes: int = 0
    solutions: int = 0
    checked: int = 0

    def from_root(self) -> Iterator[None]:
        """Probe the whole tree, pausing after each node."""
        descent = Descent(self.problem)
        expands = self.weigh(descent.state, 1)
        yield
        if expands:
            yield from self.below(descent)
        for level in reversed(descent.levels):  # This undoes the marks, which may be outside the state.
            deque(level, maxlen=0)

    def exhaustively(self, most_nodes: int) -> Iterator[None]:
        """Take every path rather than one, as far as `most_nodes`, pausing after each node."""
        levels: list[Iterator[Any]] = [iter([(None, self.problem.root())])]
        while levels and self.checked < most_nodes:
            for step in levels[-1]:
                if self.weigh(state := unpack(self.problem, step)[1], 1):
                    levels.append(open_children(self.problem, state))
                yield
                break
            else:
                levels.pop()

    def below(self, descent: Descent, skip: int = 0) -> Iterator[None]:
        """Probe below the state that `descent` has reached, leaving out its first `skip` children."""
        weight = 1
        while True:
            # The children are run through to the end, and then again to the chosen one, so marks are undone.
            expandable = []
            for index, step in enumerate(open_children(self.problem, descent.state)):
                if index >= skip and self.weigh(unpack(self.problem, step)[1], weight):
                    expandable.append(index)
                yield
            if not expandable:
                return
            if not descent.enter(self.random.choice(expandable)):
                name = type(self.problem).__name__
                raise ChildrenChanged(f"{name}.children gave fewer children when called again: clew.check shows where")
            weight, skip = weight * len(expandable), 0

    def weigh(self, state: Any, weight: int) -> bool:
        """Add one node of this weight, and say whether the search would expand it."""
        problem = self.problem
        self.checked += 1
        self.nodes += weight
        if not problem.promising(state):
            return False
        if problem.is_solution(state):
            self.solutions += weight
            if not problem.expand_solutions:
                return False
        if self.incumbent is None or not overrides(problem, "bound"):
            return True
        bound = problem.bound(state)
        return bool(bound < self.incumbent.value if problem.minimize else bound > self.incumbent.value)


def guess_nodes(problem: Problem[Any, Any], task: Branch, random: Random, incumbent: Incumbent | None) -> float | None:
    """Guess the nodes in a branch by one probe at each of its top levels. Give up on a very deep tree."""
    deadline = perf_counter() + GUESS_SECONDS
    if len(task.path) > 1000:
        return None
    probe = Probe(problem, random, incumbent)
    for path, floor in task.split(GUESS_LEVELS):
        descent = Descent(problem, path[:floor])
        if not descent.arrived:
            continue
        # A part that is still deep counts from the child that it has entered, as if that were untouched.
        skip = path[floor] if floor < len(path) else 0
        if skip == 0 and floor == len(path) and not probe.weigh(descent.state, 1):
            continue
        if any(perf_counter() > deadline for _ in probe.below(descent, skip)):
            return None
    return as_float(probe.nodes)


def as_float(number: int, divisor: int = 1) -> float:
    """Divide, and give infinity where the quotient is too large for a float."""
    try:
        return number / divisor
    except OverflowError:
        return math.inf
