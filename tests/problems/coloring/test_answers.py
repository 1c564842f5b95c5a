import copy
import subprocess
import sys
import warnings
from itertools import islice, product
from math import factorial

import networkx as nx
import pytest
from support.coloring import (
    TEXTBOOK,
    THOROUGH,
    chromatic_number,
    colorings,
    is_proper,
    partitions,
    queen_graph,
    random_graph,
)

import clew
from clew.problems import Coloring
from clew.problems.coloring.verify import verify

ENGINES = ["python", "specialist", "auto"]


def agree_with_brute_force(graph, engine):
    parts = partitions(graph)
    least = chromatic_number(parts)
    best = clew.best(Coloring(graph), engine=engine, workers=1)
    assert best.value == least and is_proper(graph, best.solution, least)
    for k in range(max(0, least - 1), least + 2):
        problem, keywords = Coloring(graph, k), {"engine": engine, "workers": 1}
        assert clew.count(problem, **keywords).count == colorings(parts, k)
        assert clew.count(problem, unique=True, **keywords).count == sum(parts[: k + 1])
        found = clew.first(problem, **keywords).solution
        assert found is None if k < least else is_proper(graph, found, k)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_textbook_graph(engine):
    assert clew.first(Coloring(TEXTBOOK, 2), engine=engine).solution is None
    assert clew.count(Coloring(TEXTBOOK, 3), engine=engine).count == 6
    assert list(clew.solutions(Coloring(TEXTBOOK, 3), engine=engine, unique=True)) == [{1: 0, 2: 1, 3: 2, 4: 1}]


def test_the_model_checks_every_colour_at_each_promising_node():
    result = clew.count(Coloring(TEXTBOOK, 3), engine="python")
    assert (result.nodes, result.promising) == (1 + 3 + 9 + 18 + 18, 1 + 3 + 6 + 6 + 6)


@pytest.mark.parametrize("engine", ENGINES)
def test_graphs_with_no_edge(engine):
    assert clew.best(Coloring([]), engine=engine).value == 0
    assert list(clew.solutions(Coloring([], 0), engine=engine)) == [{}]
    assert clew.best(Coloring(nx.empty_graph(3)), engine=engine).value == 1
    assert clew.count(Coloring(nx.empty_graph(3), 2), engine=engine).count == 8


@pytest.mark.parametrize("engine", ENGINES)
def test_a_loop_allows_no_colouring(engine):
    edges = ["ab", "bb", "bc"]
    assert clew.count(Coloring(map(tuple, edges), 3), engine=engine).count == 0
    result = clew.best(Coloring(map(tuple, edges)), engine=engine)
    assert result.solution is None and (engine == "python" or "loop at b" in result.reason)


def test_every_graph_of_up_to_seven_vertices():
    for graph in nx.graph_atlas_g():
        agree_with_brute_force(graph, "specialist")


def test_the_model_on_small_graphs():
    for graph in nx.graph_atlas_g()[: 1253 if THOROUGH else 53]:
        agree_with_brute_force(graph, "python")


def test_seeded_larger_graphs():
    for seed in range(600 if THOROUGH else 25):
        agree_with_brute_force(random_graph(seed, 8, 11), "specialist")


@pytest.mark.parametrize("unique", [False, True])
def test_the_specialist_lists_what_the_model_lists(unique):
    for seed, k in product(range(200 if THOROUGH else 15), (1, 3, 4)):
        problem = Coloring(random_graph(seed, 1, 6), k)
        model, special = (
            sorted(tuple(each.values()) for each in clew.solutions(problem, engine=engine, unique=unique))
            for engine in ENGINES[:2]
        )
        assert special == model


def test_listing_is_lazy_and_starts_where_backtracking_would_not():
    graph = nx.gnp_random_graph(300, 0.05, seed=1)
    listed = list(islice(clew.solutions(Coloring(graph, 6)), 5))
    assert len({tuple(each.values()) for each in listed}) == 5 and all(is_proper(graph, each, 6) for each in listed)


@pytest.mark.parametrize(
    ("graph", "k", "count"),
    [
        (nx.petersen_graph(), 3, 120),
        (nx.dodecahedral_graph(), 3, 7200),
        (nx.cycle_graph(1001), 5, 4**1001 - 4),
        (nx.balanced_tree(2, 10), 3, 3 * 2**2046),
        (nx.complete_graph(60), 60, factorial(60)),
        (nx.complete_bipartite_graph(30, 40), 3, 3 * (2**30 + 2**40) - 6),
        (nx.grid_2d_graph(6, 6), 3, 101_596_896),
        (nx.sudoku_graph(2), 4, 288),
        (nx.cartesian_product(nx.complete_graph(5), nx.complete_graph(5)), 5, 161_280),
        (nx.disjoint_union_all([nx.petersen_graph()] * 30), 3, 120**30),
        (nx.cycle_graph(4), 10**30, (10**30 - 1) ** 4 + 10**30 - 1),
    ],
    ids=lambda value: str(value)[:30] if isinstance(value, nx.Graph) else "",
)
def test_known_counts(graph, k, count):
    assert clew.count(Coloring(graph, k)).count == count


@pytest.mark.parametrize(
    ("graph", "least", "reason"),
    [
        (nx.complete_graph("abc"), 3, "clique, each adjacent to all the others: a, b, c"),
        (nx.cycle_graph(20_001), 3, "an odd cycle of 20,001 vertices"),
        (nx.mycielski_graph(7), 7, "Mycielski"),
        (queen_graph(6), 7, "rules out 6 colours; the largest clique found has 6 vertices"),
        (queen_graph(8), 9, "rules out 8 colours"),
    ],
)
def test_known_chromatic_numbers_come_with_a_reason(graph, least, reason):
    result = clew.best(Coloring(graph))
    assert result.value == least and reason in result.reason and is_proper(graph, result.solution, least)
    refuted = clew.count(Coloring(graph, least - 1))
    assert refuted.count == 0 and refuted.status == "complete"


def test_published_chromatic_numbers(data):
    slow = () if THOROUGH else ("queen9_9.col", "le450_15a.col", "le450_15c.col", "DSJC125.9.col")
    for line in (data / "coloring" / "answers.tsv").read_text().splitlines()[1:]:
        name, answer = line.split("\t")[:2]
        if name not in (*slow, "DSJC125.5.col"):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                problem = Coloring.from_file(data / "coloring" / name)
            assert ["dropped the loop" in str(each.message) for each in caught] == [True] * (name == "homer.col")
            result = clew.best(problem)
            assert (name, result.value) == (name, int(answer)) and verify(problem, result.solution)


def test_solving_twice_gives_the_same_and_changes_nothing():
    graph = {vertex: set(others) for vertex, others in nx.gnp_random_graph(60, 0.4, seed=2).adj.items()}
    before, problem = copy.deepcopy(graph), Coloring(graph)
    assert clew.best(problem, workers=1) == clew.best(problem, workers=2) and graph == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: clew.count(Coloring(TEXTBOOK)), "use best"),
        (lambda: clew.best(Coloring(TEXTBOOK, 3)), "leave colors out"),
        (lambda: clew.shortest(Coloring(TEXTBOOK, 3)), "does not apply"),
        (lambda: Coloring(TEXTBOOK, -1), "at least 0"),
        (lambda: Coloring(TEXTBOOK, 2.5), "whole number"),
        (lambda: next(clew.solutions(Coloring(TEXTBOOK, 10**12))), "1,000,000 colours at most"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(clew.InputError, match=message):
        call()


@pytest.mark.parametrize("colors", [{1: 0, 2: 1, 3: 1, 4: 2}, {1: 0, 2: 1, 3: 2}, {1: 0, 2: 1, 3: 2, 4: 3}])
def test_the_verifier_refuses(colors):
    assert not verify(Coloring(TEXTBOOK, 3), colors)


def test_small_searches_import_neither_numba_nor_numpy():
    code = f"""
import sys, clew
from clew.problems import Coloring
edges = {list(nx.petersen_graph().edges) + list(nx.relabel_nodes(nx.mycielski_graph(4), str).edges)}
assert clew.best(Coloring(edges)).value == 4 and clew.first(Coloring(edges, 3)).solution is None
assert clew.count(Coloring(edges, 4)).count and len(list(clew.solutions(Coloring(edges[:15], 3)))) == 120
chain = [(u, v) for v in range(40) for u in range(max(0, v - 3), v)]
assert len(list(clew.solutions(Coloring(chain, 4)))) == 24
assert not {{"numba", "numpy", "networkx"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
