"""How often the intervals of `estimate` hold the truth, on even and skewed trees of known size."""

import math
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache
from statistics import median

import clew
from benchmarks.harness import table
from clew.run.runner import Run
from clew.search.goals import ESTIMATE
from clew.search.protocol import StepSearch
from clew.search.request import make_request
from clew.search.tree.estimate import Survey

# OEIS A001168
POLYOMINOES = [1, 2, 6, 19, 63, 216, 760, 2725, 9910, 36446, 135268, 505861, 1903890, 7204874, 27394666, 104592937]
POLYOMINOES += [400795844, 1540820542, 5940738676, 22964779660, 88983512783, 345532572678, 1344372335524, 5239988770268]


@dataclass(frozen=True)
class Tree(clew.Problem):
    """A family whose states repeat, so that a table gives its exact size."""

    n: int

    def children(self, state):
        return enumerate(self.below(state))

    def truth(self):
        @cache
        def size(state):
            if self.is_solution(state):
                return 1, 1
            sizes = [size(child) for child in self.below(state)]
            return 1 + sum(nodes for nodes, _ in sizes), sum(solutions for _, solutions in sizes)

        return size(self.root())


class Queens(Tree):
    def root(self):
        return 0, 0, 0

    def below(self, state):
        cols, left, right = state
        bits = [1 << col for col in range(self.n) if not (cols | left | right) >> col & 1]
        return [(cols | bit, (left | bit) << 1, (right | bit) >> 1) for bit in bits]

    def is_solution(self, state):
        return state[0].bit_count() == self.n


class Derangements(Tree):
    def root(self):
        return 0

    def below(self, used):
        return [used | 1 << item for item in range(self.n) if item != used.bit_count() and not used >> item & 1]

    def is_solution(self, used):
        return used.bit_count() == self.n


class Brackets(Tree):
    def root(self):
        return 0, 0

    def below(self, state):
        opened, closed = state
        return [(opened + 1, closed)] * (opened < self.n) + [(opened, closed + 1)] * (closed < opened)

    def is_solution(self, state):
        return state[1] == self.n


class SetPartitions(Tree):
    def root(self):
        return 0, 0

    def below(self, state):
        placed, blocks = state
        return [(placed + 1, blocks)] * blocks + [(placed + 1, blocks + 1)]

    def is_solution(self, state):
        return state[0] == self.n


class Partitions(Tree):
    def root(self):
        return self.n, self.n

    def below(self, state):
        return [(state[0] - part, part) for part in range(1, min(state) + 1)]

    def is_solution(self, state):
        return state[0] == 0


class Combinations(Tree):
    """A third of n items, in rising order."""

    def root(self):
        return 0, 0

    def below(self, state):
        return [(state[0] + 1, item + 1) for item in range(state[1], self.n)]

    def is_solution(self, state):
        return state[0] == self.n // 3


class SubsetSums(Tree):
    """Subsets of the first n squares that make a fifth of their sum."""

    def root(self):
        return self.n, sum(item**2 for item in range(self.n + 1)) // 5

    def below(self, state):
        item, owed = state
        return [(item - 1, left) for left in (owed, owed - item**2) if item and left >= 0]

    def is_solution(self, state):
        return state[1] == 0


class Comb(Tree):
    """At each of n levels a dead end, and below them all a full binary tree."""

    def root(self):
        return 0

    def below(self, depth):
        return [] if depth < 0 else [depth + 1, -1 if depth < self.n else depth + 1]

    def is_solution(self, depth):
        return depth == self.n + 20


class Polyominoes(Tree):
    """Redelmeier's search."""

    def root(self):
        return 0, (0,), (0,)

    def below(self, state):
        size, untried, seen = state
        for index, cell in enumerate(untried):
            new = tuple(near for near in (cell + 1, cell - 1, cell + 64, cell - 64) if near > 0 and near not in seen)
            yield size + 1, untried[index + 1 :] + new, seen + new

    def is_solution(self, state):
        return state[0] == self.n

    def truth(self):
        return 1 + sum(POLYOMINOES[: self.n]), POLYOMINOES[self.n - 1]


EVEN = [Queens(10), Derangements(12), Brackets(15), SetPartitions(10)]
SKEWED = [Polyominoes(13), Polyominoes(24), Partitions(35), Partitions(100), SetPartitions(30), Combinations(30)]
SKEWED += [SubsetSums(30), Comb(25)]


def row(tree, probes, seeds):
    truths, counts, means = tree.truth(), Counter(), []
    for seed in range(seeds):
        survey = Survey(tree)
        Run(StepSearch(survey.steps, "python"), make_request(ESTIMATE, {"seed": seed}, probes=probes)).complete()
        *intervals, _ = survey.findings()
        means.append(intervals[0].mean / truths[0])
        for index, (interval, truth) in enumerate(zip(intervals, truths, strict=True)):
            counts[index, "holds"] += interval.low <= truth <= interval.high
            counts[index, "finite"] += interval.high < math.inf
    shares = (f"{counts[index, kind] / seeds:.0%}" for index in (0, 1) for kind in ("holds", "finite"))
    return f"{type(tree).__name__}({tree.n})", f"{truths[0]:.2g}", median(means), *shares


if __name__ == "__main__":
    seeds, probes = (int(word) if word else None for word in [*sys.argv[1:], "", ""][:2])
    header = ["Tree", "Nodes", "Estimate / truth", "Nodes: holds", "finite", "Solutions: holds", "finite"]
    table(f"{seeds or 40} seeds", header, (row(tree, probes, seeds or 40) for tree in EVEN + SKEWED))
