import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

from clew import InputError
from clew.formats.graph import as_graph


@pytest.mark.parametrize(
    "given",
    [
        [(0, 1, 5), (1, 2, 7)],
        iter([[0, 1, 5], [1, 2, {"weight": 7}]]),
        np.array([[0, 1, 5], [1, 2, 7]]),
        {0: {1: 5}, 1: {2: {"weight": 7}}},
        {0: [(1, 5)], 1: [(2, 7)], 2: []},
        nx.MultiGraph([(0, 1, {"weight": 5}), (1, 2, {"weight": 7})]),
    ],
)
def test_every_kind_of_graph_comes_out_alike(given):
    graph = as_graph(given, weight="weight")
    assert (graph.labels, graph.neighbours, graph.weights) == ((0, 1, 2), [[1], [0, 2], [1]], (5, 7))
    assert all(type(label) is int for label in graph.labels) and not graph.directed


def test_neighbours_that_are_pairs_may_be_cells_or_carry_weights():
    assert as_graph({(0, 0): [(0, 1), (1, 0)]}).labels == ((0, 0), (0, 1), (1, 0))
    assert as_graph({(0, 0): [((0, 1), 3)]}, weight="weight").weights == (3,)


def test_direction():
    assert as_graph(nx.DiGraph([(0, 1)])).neighbours == [[1], []]
    assert as_graph([(0, 1)], directed=True).predecessors == [[], [0]]
    assert as_graph(nx.DiGraph([(0, 1)]), directed=False).neighbours == [[1], [0]]
    assert as_graph(nx.Graph([(0, 1)]), directed=True).neighbours == [[1], [0]]


def test_sets_are_numbered_alike_in_every_process():
    given = "{'hub': {'b', 'a', 2, ('c', 1), 'd'}}, {frozenset('xy'), frozenset('zy'), frozenset('wx')}"
    code = f"from clew.formats.graph import as_graph; print([as_graph(each).labels for each in ({given})])"
    outputs = {
        subprocess.check_output([sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": seed}, text=True)
        for seed in "12"
    }
    assert outputs == {"[('hub', 2, 'a', 'b', 'd', ('c', 1)), ('w', 'x', 'y', 'z')]\n"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("graph.col", "from_file"),
        (7, "must be a networkx graph"),
        ([(1, 2, 3, 4)], "an edge must be"),
        (["ab"], "an edge must be"),
        ({"WA": "NT"}, "neighbours of 'WA'"),
        ([([1], 2)], "hashable"),
        ([(1, float("nan"))], "missing"),
    ],
)
def test_what_is_no_graph_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        as_graph(given)
