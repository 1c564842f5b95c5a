"""Small problems, and a recursive search that shares nothing with Clew's, for the tests of the core."""

import random
import zlib
from dataclasses import dataclass

import clew
from clew.run.runner import Run
from clew.search.goals import GOALS
from clew.search.request import make_request
from clew.search.tree.places import Places
from clew.search.tree.replay import Replayer
from clew.search.tree.search import TreeSearch


@dataclass(frozen=True)
class Queens(clew.Problem):
    n: int

    def root(self):
        return ()

    def children(self, placed):
        for col in range(self.n):
            yield col, placed + (col,)

    def promising(self, placed):
        row = len(placed) - 1
        return all(placed[r] != placed[row] and abs(placed[r] - placed[row]) != row - r for r in range(row))

    def is_solution(self, placed):
        return len(placed) == self.n


@dataclass(frozen=True)
class Langford(clew.Problem):
    """Marks and unmarks one list."""

    n: int

    def root(self):
        return self.n, [0] * (2 * self.n)

    def children(self, state):
        k, slots = state
        for at in range(2 * self.n - k - 1):
            if not slots[at] and not slots[at + k + 1]:
                slots[at] = slots[at + k + 1] = k
                yield at, (k - 1, slots)
                slots[at] = slots[at + k + 1] = 0

    def is_solution(self, state):
        return state[0] == 0

    def answer(self, state, moves):
        return tuple(state[1])


@dataclass(frozen=True)
class Chain(clew.Problem):
    length: int

    def root(self):
        return 0

    def children(self, at):
        if at < self.length:
            yield 1, at + 1

    def is_solution(self, at):
        return at == self.length


@dataclass(frozen=True)
class RandomTree(clew.Problem):
    """A lopsided tree with many ties in value, and a bound that is true but loose."""

    seed: int
    expand_solutions: bool = False
    minimize: bool = False
    depth: int = 6

    def roll(self, path, what, sides):
        return zlib.crc32(repr((self.seed, what, path)).encode()) % 1009 % sides

    def root(self):
        return ()

    def children(self, path):
        if len(path) < self.depth:
            for index in range(self.roll(path, "width", 5) or (not path) * 3):
                yield index, path + (index,)

    def promising(self, path):
        return self.roll(path, "promising", 8) > 0

    def is_solution(self, path):
        return self.roll(path, "solution", 3 + 4 * (self.depth - len(path))) == 0

    def value(self, path):
        return sum(self.roll(path[:depth], "value", 3) - 1 for depth in range(len(path)))

    def bound(self, path):
        return self.value(path) + (self.depth - len(path)) * (-1 if self.minimize else 1)


def recursively(problem):
    """Return the solutions' states, the nodes and the promising nodes."""
    found, counts = [], [0, 0]

    def visit(state):
        counts[0] += 1
        if problem.promising(state):
            counts[1] += 1
            if problem.is_solution(state):
                found.append(state)
                if not problem.expand_solutions:
                    return
            for _, child in problem.children(state):
                visit(child)

    visit(problem.root())
    return found, *counts


class Jittery(TreeSearch):
    """The interpreter on threads, a few nodes at a time, so that tasks split and finish in every order."""

    def review(self):
        if self.is_live and self.share():
            run, self.worker.threaded = self.worker.run, True
            self.worker.run = lambda task, budget, incumbent: run(task, _few_nodes(budget), incumbent)


def _few_nodes(budget):
    return budget._replace(nodes=min(budget.nodes, random.randint(1, 12)))


def jittery(problem, verb, **keywords):
    request = make_request(GOALS[verb], keywords)
    return Run(Jittery(problem, request), request)


def replayer(problem, goal):
    return Replayer(Places(problem), goal)
