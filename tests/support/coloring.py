"""Graphs for the colouring tests, and the truth about them by methods that share nothing with Clew's."""

import os
import random
from functools import cache
from itertools import combinations
from math import perm

import networkx as nx

from clew.run.runner import Run
from clew.search.goals import FIRST
from clew.search.portfolio import Meter
from clew.search.protocol import StepSearch
from clew.search.request import Request

THOROUGH = os.environ.get("CLEW_THOROUGH") == "1"
TEXTBOOK = [(1, 2), (1, 3), (1, 4), (2, 3), (3, 4)]


def partitions(graph):
    """Return, for each j, the ways to part the vertices into j independent sets. It takes 3^n steps."""
    vertices = list(graph)
    edges = [1 << vertices.index(u) | 1 << vertices.index(v) for u, v in graph.edges]
    independent = [all(subset & edge != edge for edge in edges) for subset in range(1 << len(vertices))]

    @cache
    def ways(left):
        if not left:
            return (1, *[0] * len(vertices))
        total, lowest, part = [0] * (len(vertices) + 1), left & -left, left
        while part:
            if part & lowest and independent[part]:
                for classes, count in enumerate(ways(left ^ part)[:-1], 1):
                    total[classes] += count
            part = (part - 1) & left
        return total

    return ways(len(independent) - 1)


def chromatic_number(parts):
    return next(classes for classes, ways in enumerate(parts) if ways)


def colorings(parts, k):
    return sum(ways * perm(k, classes) for classes, ways in enumerate(parts))


def is_proper(graph, colors, k):
    in_range = set(colors) == set(graph) and set(colors.values()) <= set(range(k))
    return in_range and all(colors[u] != colors[v] for u, v in graph.edges)


def random_graph(seed, least, most):
    draw = random.Random(seed)
    return nx.gnp_random_graph(draw.randint(least, most), draw.uniform(0.15, 0.9), seed=seed)


def queen_graph(n):
    pairs = combinations([(row, col) for row in range(n) for col in range(n)], 2)
    return nx.Graph(((a, b), (c, d)) for (a, b), (c, d) in pairs if a == c or b == d or abs(a - c) == abs(b - d))


def finish(start):
    """Run the job that `start(meter)` makes, and return its result."""
    results = []

    def steps(control):
        results.append((yield from start(Meter(control))))

    Run(StepSearch(steps), Request(FIRST, progress=False)).complete()
    return results[0]
