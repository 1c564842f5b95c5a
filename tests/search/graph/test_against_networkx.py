"""Every engine against networkx, and against the others, on random graphs."""

from collections import Counter
from dataclasses import replace

import networkx as nx
import pytest
from support.layers import SEEDS, random_digraph, random_priced, ways

import clew

CLAIMS = [None, "reversible", "graded"]


@pytest.mark.parametrize("claim", CLAIMS)
def test_layers(claim, tmp_path):
    for seed in SEEDS:
        problem, most = random_digraph(seed, claim), [None, None, 0, 3][seed % 4]
        depths = nx.single_source_shortest_path_length(problem.network(), 0, cutoff=most)
        deepest = max(depths.values())
        last = [problem.state(vertex) for vertex, depth in depths.items() if depth == deepest]
        for way in ways(tmp_path):
            result = clew.layers(problem, max_depth=most, **way)
            assert result.layers == [size for _, size in sorted(Counter(depths.values()).items())], (seed, way)
            assert result.count == result.nodes == len(depths)
            assert list(result.last) == list(result.last) == sorted(last, key=lambda state: (len(state), state))
            assert (result.exhausted, result.engine) == (deepest != most, way["engine"])


@pytest.mark.parametrize("claim", CLAIMS)
def test_shortest_is_the_first_of_the_shortest_paths(claim, tmp_path):
    solved = 0
    for seed in SEEDS:
        problem = random_digraph(seed, claim)
        graph = problem.network()
        depths = nx.single_source_shortest_path_length(graph, 0)
        length = min((depth for vertex, depth in depths.items() if problem.goals[vertex]), default=None)
        paths = [
            tuple(problem.targets[u].index(v) for u, v in nx.utils.pairwise(path))
            for goal, depth in depths.items()
            if problem.goals[goal] and depth == length
            for path in nx.all_shortest_paths(graph, 0, goal)
        ]
        solved += bool(paths)
        for way in ways(tmp_path):
            result = clew.shortest(problem, **way)
            assert (result.status, result.value, result.solution) == ("complete", length, min(paths, default=None))
            assert result.nodes == (1 + sum(depth < length for depth in depths.values()) if paths else len(depths))
            assert (result.reason is None) == bool(paths)
    assert 0 < solved < len(SEEDS)


@pytest.mark.parametrize("unit", [1, 0.25])
def test_cheapest_with_an_inconsistent_heuristic(unit):
    for seed in SEEDS:
        problem, least = random_priced(seed, unit)
        result = clew.shortest(problem, engine="python")
        assert result.value == least, seed
        if least is not None:
            path = problem.walk(result.solution)
            assert problem.goals[path[-1]]
            assert sum(problem.prices[u][v] for u, v in nx.utils.pairwise(path)) == least
        assert clew.shortest(problem, engine="compiled") == replace(result, engine="compiled"), seed
