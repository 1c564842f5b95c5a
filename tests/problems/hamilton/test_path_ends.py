from itertools import pairwise, permutations
from random import Random

import networkx as nx
import pytest

import clew
from clew.problems import Hamilton
from clew.problems.hamilton.verify import verify


@pytest.mark.parametrize("engine", ["python", "specialist"])
def test_paths_to_an_end_are_those_of_brute_force(engine):
    solved = 0
    for seed in range(150):
        rng = Random(seed)
        size, directed = rng.randint(1, 6), rng.random() < 0.4
        graph = nx.gnp_random_graph(size, rng.choice((0.5, 0.8)), seed, directed)
        if seed % 3 == 0:
            graph.remove_edges_from([(u, v) for u, v in graph.edges if (u + v) % 2 == 0])
        end = rng.randrange(size)
        start = rng.choice([None, rng.choice([vertex for vertex in graph if vertex != end] or [end])])
        orders = (order for order in permutations(graph) if order[-1] == end and start in (None, order[0]))
        truth = [order for order in orders if all(graph.has_edge(*step) for step in pairwise(order))]
        problem = Hamilton(graph, closed=False, start=start, end=end)
        assert sorted(clew.solutions(problem, engine=engine)) == truth, seed
        assert clew.count(problem, engine=engine).count == len(truth), seed
        assert clew.first(problem, engine=engine).solution in (truth or [None]), seed
        assert [order for order in permutations(graph) if verify(problem, order)] == truth, seed
        solved += bool(truth)
    assert solved > 40


def test_corner_to_corner_on_a_grid():
    def across(side):
        return Hamilton(nx.grid_2d_graph(side, side), closed=False, start=(0, 0), end=(side - 1, side - 1))

    assert clew.count(across(7)).count == 111_712  # OEIS A001184
    assert "(0, 0) and (19, 19) are on one side" in clew.first(across(20)).reason


def test_ends_that_make_no_sense():
    with pytest.raises(clew.InputError, match="closed=False"):
        Hamilton([(1, 2)], end=2)
    with pytest.raises(clew.InputError, match="that is a cycle"):
        Hamilton([(1, 2)], closed=False, start=2, end=2)


def test_the_flag_asks_for_a_path(cli, tmp_path):
    (tmp_path / "line").write_text("1 2\n2 3\n")
    assert cli("hamilton", tmp_path / "line", "--end", 1).out == "3 -> 2 -> 1\n"
    assert cli("hamilton", tmp_path / "line", "--end", 2).out.startswith("No Hamiltonian path: vertex 2 is a cut")
