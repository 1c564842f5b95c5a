import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from random import Random

import networkx as nx
import pytest
from support.cycles import METHODS, THOROUGH, brute_force, by_method, circuit_of, edges_of, petersen, run

import clew
from clew.formats.graph import as_graph
from clew.formats.graph_files import read_graphs
from clew.problems import Hamilton, KnightsTour
from clew.problems.hamilton.solver import cdcl, counting, frontier, rotation, specialist
from clew.problems.hamilton.solver.branches import Branches
from clew.problems.hamilton.solver.circuit import Circuit
from clew.problems.hamilton.solver.pieces import take_apart
from clew.problems.hamilton.solver.planner import Planner
from clew.problems.hamilton.verify import verify
from clew.run.runner import Run
from clew.search.goals import COUNT
from clew.search.portfolio import Meter
from clew.search.protocol import StepSearch
from clew.search.request import Request

KITE = [("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")]


def by_frontier(problem, order=None, **keywords):
    circuit = circuit_of(problem)
    planner = Planner(circuit)
    for _ in range(3):
        list(planner.attempt())
    return run(StepSearch(partial(frontier.count_cycles, circuit, order or planner.order, 1)), **keywords)


def by_branches(problem, **keywords):
    return run(Branches(circuit_of(problem), 1), **keywords)


def check_methods(problem, count, seed=0):
    for name in METHODS:
        solution = by_method(name, problem, seed)
        assert verify(problem, solution) if count else solution == (), name


def check_everything(graph, closed, start=None, fixed=()):
    truth = brute_force(graph, closed, start, fixed)
    problem = Hamilton(replace(as_graph(graph), fixed=tuple(fixed)), closed=closed, start=start)
    for engine in ("python", "specialist"):
        listed = list(clew.solutions(problem, engine=engine))
        assert len(listed) == len(truth) == clew.count(problem, engine=engine, workers=1).count
        assert {edges_of(graph, solution, closed) for solution in listed} == truth
        assert all(verify(problem, solution) for solution in listed)
        assert clew.first(problem, engine=engine).solution == next(iter(listed), None)
    assert set(listed) == set(clew.solutions(problem, engine="python"))
    if len(graph) > 1 and not specialist._obstacle(problem):
        assert by_frontier(problem).count == by_branches(problem).count == len(truth)
        check_methods(problem, len(truth))


@pytest.mark.parametrize("closed", [True, False])
def test_every_graph_of_up_to_seven_vertices(closed):
    for graph in nx.graph_atlas_g():
        problem = Hamilton(graph, closed=closed)
        if THOROUGH or len(graph) <= 5:
            check_everything(graph, closed)
        elif closed or len(graph) == 6:
            count = len(brute_force(graph, closed))
            assert clew.count(problem, engine="specialist").count == count
            assert clew.first(problem).count == min(count, 1)


def test_directions_starts_and_fixed_edges():
    for seed in range(4000 if THOROUGH else 120):
        random = Random(seed)
        size = random.randint(1, 6)
        graph = nx.gnp_random_graph(size, random.uniform(0.4, 0.9), seed, directed=random.random() < 0.6)
        fixed = random.sample(list(graph.edges), min(graph.size(), random.choice((0, 0, 1, 2, 3))))
        check_everything(graph, random.random() < 0.5, random.choice((None, random.randrange(size))), fixed)


def test_the_solvers_agree_on_larger_graphs():
    for seed in range(1500 if THOROUGH else 40):
        random = Random(seed)
        size, kind = 2 * random.randint(6, 14), seed % 4
        if kind == 0:
            graph = nx.gnm_random_graph(size // 2 + 2, 2 * size, seed, directed=True)
        else:
            graph = nx.random_regular_graph(3, size, seed)
            graph.remove_edges_from(random.sample(list(graph.edges), random.randint(0, 5)))
            graph.add_edges_from(random.sample(range(size), 2) for _ in range(random.randint(0, 5)))
        problem = Hamilton(graph, closed=kind != 1, start=random.choice((None, 3)))
        count = by_branches(problem).count
        assert count == by_frontier(problem).count == sum(1 for _ in clew.solutions(problem, engine="specialist"))
        assert size > 16 or count == clew.count(problem, engine="python").count
        check_methods(problem, count, seed)


@pytest.mark.parametrize("n", [5, 9, 11, 23, 33, 35])
def test_cycles_that_are_well_hidden_or_missing(n):
    problem, count = Hamilton(petersen(n)), 3 if n % 6 == 3 else 0
    assert clew.count(problem).count == count
    check_methods(problem, count)


def test_the_learner_stays_right_when_it_restarts_and_forgets_often(monkeypatch):
    monkeypatch.setattr(cdcl, "FIRST_CLAUSES", 1)
    for n in (57, 59):
        problem = Hamilton(petersen(n))
        solution = by_method("learning", problem)
        assert verify(problem, solution) if n % 6 == 3 else solution == ()


def test_the_learner_agrees_with_the_frontier_near_the_threshold():
    for seed in range(600 if THOROUGH else 15):
        graph, random = nx.random_regular_graph(3, 60, seed), Random(seed)
        graph.remove_edges_from(random.sample(sorted(nx.maximal_matching(graph)), random.randint(4, 12)))
        check_methods(Hamilton(graph), by_frontier(Hamilton(graph)).count, seed)


def test_graphs_glued_at_two_edges_are_solved_piece_by_piece():
    divided = 0
    for seed in range(3000 if THOROUGH else 100):
        random, graph = Random(seed), nx.complete_graph(4)
        for _ in range(random.randint(1, 5)):
            size, (a, b) = len(graph), random.choice(list(graph.edges))
            graph = nx.disjoint_union(graph, nx.gnp_random_graph(random.randint(1, 6), 0.9, seed))
            graph.remove_edge(a, b)
            graph.add_edges_from([(a, size), (b, len(graph) - 1)])
        if seed % 3 == 0:
            graph = graph.to_directed()
            graph.remove_edges_from(random.sample(list(graph.edges), 4))
        fixed = tuple(random.sample(list(graph.edges), seed % 2))
        problem = Hamilton(replace(as_graph(graph), fixed=fixed))
        divided += take_apart(circuit_of(problem)) is not None
        assert clew.first(problem).count == min(1, by_branches(problem, workers=1).count), seed
    assert divided > 30


def test_small_cases():
    assert clew.count(Hamilton(KITE)).count == 0
    assert clew.count(Hamilton(KITE, closed=False)).count == 2
    assert clew.count(Hamilton(nx.complete_graph(4))).count == 3
    assert clew.count(Hamilton(nx.dodecahedral_graph())).count == 30


@pytest.mark.parametrize("engine", ["python", "specialist"])
def test_loops_and_repeated_edges(engine):
    def count(edges, **keywords):
        return clew.count(Hamilton(edges, **keywords), engine=engine).count

    assert count([(1, 1)]) == count([(1, 1)], directed=True) == count({1: []}, closed=False) == 1
    fixed_loop = replace(as_graph([(1, 1)]), fixed=((0, 0),))
    assert (count(fixed_loop), count(fixed_loop, closed=False)) == (1, 0)
    assert count({1: []}) == count([(1, 2), (2, 1)]) == count([]) == count([], closed=False) == 0
    assert count([(1, 2), (2, 1)], directed=True) == count([(1, 2), (2, 1), (2, 3), (3, 3), (3, 1)]) == 1


@pytest.mark.parametrize(
    ("graph", "keywords", "reason"),
    [
        (KITE, {}, "vertex d has degree 1"),
        ([*KITE, ("d", "e"), ("e", "c")], {}, "vertex c is a cut vertex"),
        (KITE, {"closed": False, "start": "c"}, "vertex c is a cut vertex"),
        (nx.complete_bipartite_graph(30, 31), {}, "unequal sides, of 30 and 31"),
        (nx.grid_2d_graph(9, 9), {"closed": False, "start": (0, 1)}, "(0, 1) is on the smaller"),
        (nx.star_graph(3), {"closed": False}, "a path has only two ends"),
        (nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3)), {"closed": False}, "not connected"),
        (KITE, {"directed": True}, "no edge leaves vertex d"),
        ([(1, 2), (2, 1), (3, 4), (4, 3), (1, 3), (2, 4)], {"directed": True}, "1 cannot be reached from vertex 3"),
    ],
)
def test_none_comes_with_its_reason(graph, keywords, reason):
    problem = Hamilton(graph, **keywords)
    listing = clew.solutions(problem)
    assert list(listing) == []
    for result in (clew.first(problem), clew.count(problem), listing.result):
        assert (result.status, result.count) == ("complete", 0)
        assert reason in result.reason


def test_the_verifier_refuses_each_kind_of_fault():
    square = Hamilton(nx.cycle_graph(4), start=0)
    assert verify(square, (0, 1, 2, 3))
    assert not any(verify(square, wrong) for wrong in [(), (0, 1, 2), (0, 1, 0, 1), (0, 2, 1, 3), (1, 2, 3, 0)])
    assert not verify(Hamilton(nx.path_graph(4)), (0, 1, 2, 3))
    assert not verify(Hamilton(nx.cycle_graph(4, nx.DiGraph)), (0, 3, 2, 1))
    assert not verify(Hamilton(replace(as_graph(nx.complete_graph(4)), fixed=((0, 2),))), (0, 1, 2, 3))


def test_counts_pass_64_bits():
    counts = [clew.count(Hamilton(nx.grid_2d_graph(n, n))).count for n in (4, 6, 8, 10, 12)]
    assert counts == [6, 1072, 4638576, 467260456608, 1076226888605605706]
    assert clew.count(Hamilton(nx.grid_2d_graph(3, 600))).count == 2**299
    assert clew.count(Hamilton(nx.complete_graph(12))).count == math.factorial(11) // 2


def test_a_frontier_in_both_words_and_many_shards(monkeypatch):
    problem = Hamilton(nx.random_regular_graph(3, 44, 3))
    monkeypatch.setattr(frontier, "WORDS_PER_SHARD", 5000)
    monkeypatch.setattr(frontier, "MOST_WORDS_PER_CALL", 5000)
    # Sweeping by distance is poor, and makes the frontier wide.
    order = list(nx.bfs_tree(nx.Graph(circuit_of(problem).edges), 0))
    assert max(slot for stage in frontier.stages(circuit_of(problem), order) for slot in stage.slots) >= 13
    one, three = (by_frontier(problem, order, workers=workers) for workers in (1, 3))
    assert one == three
    assert one.count == by_branches(problem).count > 0
    assert verify(problem, by_method("sweeping", problem))


def test_a_wide_graph_is_counted_by_tasks_on_any_number_of_workers():
    graph = nx.random_regular_graph(3, 64, 2)
    results = [by_branches(Hamilton(graph), workers=workers) for workers in (1, 3)]
    assert results[0] == results[1]
    assert results[0].count == by_frontier(Hamilton(graph)).count


@pytest.mark.filterwarnings("ignore::clew.ClewWarning")
@pytest.mark.parametrize("sweeping", [True, False])
def test_a_count_resumes(sweeping, tmp_path, monkeypatch):
    def prefer(sweep):
        def worth_sweeping(circuit, order):
            yield from ()
            return sweep

        monkeypatch.setattr(counting, "_worth_sweeping", worth_sweeping)

    prefer(sweeping)
    problem, checkpoint = Hamilton(nx.grid_2d_graph(6, 7)), tmp_path / "count.clew"
    whole = clew.count(problem)
    stopped = clew.count(problem, node_limit=whole.nodes // 2, checkpoint=checkpoint, workers=2)
    assert stopped.status == "node_limit"
    assert 0 < stopped.nodes <= whole.nodes // 2
    prefer(not sweeping)
    assert clew.count(problem, checkpoint=checkpoint, workers=1) == whole
    assert clew.count(problem, checkpoint=checkpoint) == whole
    assert whole.count == 5320


@pytest.mark.parametrize("problem", [Hamilton(petersen(9)), KnightsTour(6)])
def test_a_count_does_no_work_before_its_limits_apply(problem, monkeypatch):
    monkeypatch.setattr(Circuit, "__init__", lambda *_: pytest.fail("prepared outside the runner"))
    monkeypatch.setattr(specialist, "obstacle", lambda *_: pytest.fail("examined outside the runner"))
    assert isinstance(problem._specialist(Request(COUNT, engine="specialist")), StepSearch)


def test_backtracking_counts_on_an_executor(monkeypatch):
    monkeypatch.setattr(Planner, "order", [])
    with ThreadPoolExecutor(2) as executor:
        assert clew.count(KnightsTour(5), executor=executor).count == 1728


def test_a_long_ring_is_not_left_to_the_model():
    result = clew.count(Hamilton(nx.cycle_graph(1000)))
    assert (result.count, result.engine) == (1, "specialist")


def test_limits_hold():
    hopeless = Hamilton(nx.complete_graph(40))
    with pytest.warns(clew.ClewWarning):
        partial_count = clew.count(hopeless, node_limit=10_000)
    assert (partial_count.status, partial_count.nodes) == ("node_limit", 10_000)
    assert partial_count.count > 0
    with pytest.warns(clew.ClewWarning):
        assert clew.count(Hamilton(nx.grid_2d_graph(20, 20)), memory_limit="5MB").status == "memory_limit"
    with pytest.warns(clew.ClewWarning):
        assert clew.first(Hamilton(petersen(305)), node_limit=50).status == "node_limit"


@pytest.mark.parametrize(
    ("graph", "closed"),
    [
        (nx.grid_2d_graph(40, 40), True),
        (nx.random_regular_graph(3, 5000, 1), True),
        (nx.random_regular_graph(3, 3000, 1), False),
        (nx.path_graph(20_000), False),
        (nx.gnp_random_graph(200, 0.2, 1, directed=True), True),
        (petersen(603), True),
    ],
)
def test_large_graphs_get_the_same_answer_twice(graph, closed):
    problem = Hamilton(graph, closed=closed)
    solution = clew.first(problem).solution
    assert verify(problem, solution)
    assert next(clew.solutions(problem, workers=1)) == solution


@pytest.mark.parametrize("keywords", [{"start": "z"}, {"closed": "yes"}, {"directed": "no"}])
def test_bad_arguments(keywords):
    with pytest.raises(clew.InputError):
        Hamilton(KITE, **keywords)


@pytest.mark.parametrize(
    ("problem", "field", "value"),
    [(Hamilton(KITE), "closed", False), (Hamilton(KITE), "start", "b"), (KnightsTour(8, start="a1"), "rows", 5)],
)
def test_a_change_that_would_be_half_obeyed_is_refused(problem, field, value):
    with pytest.raises(AttributeError, match="cannot be changed"):
        setattr(problem, field, value)


def test_the_models_compile():
    assert clew.count(Hamilton(nx.dodecahedral_graph()), engine="compiled").count == 30
    assert clew.count(KnightsTour(5, start="a1"), engine="compiled").count == 304


def test_small_searches_never_import_numba():
    program = """
import sys, clew
from clew.problems import Hamilton, KnightsTour
rim = [(i, (i + 1) % 5) for i in range(5)]
petersen = Hamilton(rim + [(i, i + 5) for i in range(5)] + [(i + 5, (i + 2) % 5 + 5) for i in range(5)])
assert clew.first(petersen).count == clew.count(petersen).count == 0
assert clew.first(KnightsTour(50)).count == 1 and clew.count(KnightsTour(3, 4)).count == 16
def complete(n): return [(u, v) for u in range(n) for v in range(u)]
assert len(clew.first(Hamilton(complete(100))).solution) == 100
assert sum(1 for _ in clew.solutions(Hamilton(complete(8)))) == 2520
assert "numba" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize("keywords", [{}, {"closed": False}, {"closed": False, "start": 3, "end": 7}])
@pytest.mark.parametrize("directed", [False, True])
def test_rotations_give_a_right_cycle_or_give_up(keywords, directed):
    found = 0
    for seed in range(12):
        problem = Hamilton(nx.gnp_random_graph(10, 0.3 + seed / 15, seed, directed), **keywords)
        circuit = specialist._circuit(problem)

        def steps(control, problem=problem, circuit=circuit):
            edges = yield from rotation.find_cycle(circuit, Meter(control))
            assert edges is None or verify(
                problem, specialist._labelled(problem, circuit.original(circuit.cycle(edges)))
            )
            control.tally.count = bool(edges)

        found += Run(StepSearch(steps), Request(COUNT)).complete().count
    assert found >= 2


def test_published_instances(data):
    slow = () if THOROUGH else ("graph156.col", "graph223.col", "graph424.col", "graph86.col", "graph62.col")
    for line in (data / "hamilton" / "answers.tsv").read_text().splitlines()[1:]:
        name, answer, *_ = line.split("\t")
        graphs = [] if name in slow else list(read_graphs(data / "hamilton" / name))
        for problem in map(Hamilton, graphs if THOROUGH else graphs[:3]):
            solution = clew.first(problem).solution
            assert verify(problem, solution) if answer == "Hamiltonian" else solution is None, name
