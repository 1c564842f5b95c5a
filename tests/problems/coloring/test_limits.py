from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, islice

import networkx as nx
import pytest
from support.coloring import is_proper, queen_graph
from support.keyboard import ctrl_c

import clew
from clew.problems import Coloring
from clew.problems.coloring.solver import counting
from clew.search.sat import Sat

pytestmark = pytest.mark.filterwarnings("ignore::clew.ClewWarning")

HARD = nx.gnp_random_graph(200, 0.5, seed=1)
LATIN_SQUARES = nx.cartesian_product(nx.complete_graph(5), nx.complete_graph(5))


@pytest.fixture
def no_room(monkeypatch):
    """Send all but the smallest counts to the tasks."""
    monkeypatch.setattr(counting, "MANY_STATES", 20)


def resumed(verb, problem, path, **keywords):
    results = [verb(problem, checkpoint=path, **keywords)]
    while results[-1].status != "complete":
        assert len(results) < 200
        results.append(verb(problem, checkpoint=path, **keywords))
    assert len(results) > 2
    return results


def test_at_a_limit_there_is_a_colouring_a_bound_and_its_clique():
    result = clew.best(Coloring(HARD), node_limit=20_000)
    assert result.status == "node_limit" and 20_000 <= result.nodes < 20_100
    assert is_proper(HARD, result.solution, result.value) and 8 < result.bound < result.value < 32
    clique = [int(name) for name in result.reason.rpartition(":")[2].split(",")]
    assert len(clique) > 8 and all(HARD.has_edge(*pair) for pair in combinations(clique, 2))


def test_a_resumed_search_keeps_its_bounds(tmp_path):
    before = clew.best(Coloring(HARD), node_limit=20_000, checkpoint=tmp_path / "saved")
    after = clew.best(Coloring(HARD), node_limit=1, checkpoint=tmp_path / "saved")
    assert (after.solution, after.bound, after.reason) == (before.solution, before.bound, before.reason)


def test_a_memory_limit_keeps_the_greedy_colouring():
    result = clew.best(Coloring(HARD), memory_limit="10kB")
    assert result.status == "memory_limit" and is_proper(HARD, result.solution, result.value)
    assert "clique" in result.reason


def test_a_node_limit_ends_the_renamings_of_one_colouring():
    stream = clew.solutions(Coloring(nx.complete_graph(15), 15), node_limit=100)
    assert 0 < len(list(islice(stream, 1000))) <= 101 and stream.result.status == "node_limit"


def test_a_count_that_is_cut_short_is_a_lower_bound():
    result = clew.count(Coloring(LATIN_SQUARES, 5), node_limit=300)
    assert result.status == "node_limit" and 0 < result.count < 161_280


@pytest.mark.parametrize("unique", [False, True])
def test_a_sweep_resumes(tmp_path, unique):
    problem = Coloring(nx.disjoint_union(nx.grid_2d_graph(6, 6), nx.petersen_graph()), 3)
    results = resumed(clew.count, problem, tmp_path / "saved", node_limit=150, unique=unique)
    assert results[-1].count == 101_596_896 * (20 if unique else 120)


def test_tasks_resume(tmp_path, no_room):
    graph = nx.disjoint_union_all([LATIN_SQUARES, nx.cycle_graph(4), queen_graph(5), nx.path_graph(2)])
    counts = [each.count for each in resumed(clew.count, Coloring(graph, 5), tmp_path / "saved", node_limit=3000)]
    assert counts == sorted(counts) and counts[-1] == 161_280 * 260 * 240 * 20
    assert clew.count(Coloring(graph, 5), checkpoint=tmp_path / "saved").count == counts[-1]


def test_workers_and_executors_give_one_count(no_room):
    problem = Coloring(LATIN_SQUARES, 5)
    assert {clew.count(problem, workers=workers).count for workers in (1, 2, 3)} == {161_280}
    with ThreadPoolExecutor(2) as executor:
        assert clew.count(problem, executor=executor, unique=True).count == 161_280 // 120


def test_ctrl_c_leaves_the_sat_solver_whole():
    sat, holes = Sat(), 12
    pigeons = [[pigeon * holes + hole + 1 for hole in range(holes)] for pigeon in range(holes + 1)]
    apart = [[-a, -b] for one, other in combinations(pigeons, 2) for a, b in zip(one, other, strict=True)]
    list(sat.load(pigeons + apart))
    with pytest.raises(KeyboardInterrupt), ctrl_c(after=0.05) as press:
        press()
        while sat.advance() is None:
            pass
    sat.add([1])
    assert sat.advance(assumptions=[holes + 1]) is False
