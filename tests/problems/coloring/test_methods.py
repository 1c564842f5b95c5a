"""In a portfolio only the winner is heard, so here each method answers alone."""

from functools import partial

import networkx as nx
import pytest
from support.coloring import THOROUGH, chromatic_number, colorings, finish, is_proper, partitions, random_graph

from clew.formats.graph import as_graph
from clew.problems.coloring.solver import classes, clauses, cliques, dsatur, tabu
from clew.problems.coloring.solver.bounds import Bounds
from clew.problems.coloring.solver.cores import Piece, peel
from clew.problems.coloring.solver.count_tasks import CountTasks
from clew.problems.coloring.solver.deciding import Instance
from clew.problems.coloring.solver.mycielski import seek_mycielskians
from clew.problems.coloring.solver.product import Product
from clew.search.protocol import Budget

SEEDS = range(500 if THOROUGH else 40)


def piece_of(graph):
    return Piece(range(len(graph)), as_graph(graph).neighbours)


def ask(method, graph, k):
    instance = Instance(piece_of(graph), k, sorted(next(nx.find_cliques(graph)))[:k], list(graph))
    answer = finish(partial(method, instance))
    assert not answer or is_proper(graph, dict(enumerate(answer)), k)
    return answer is not False


def raised_bounds(seek, graph):
    def start(meter):
        cores = yield from peel(as_graph(graph).neighbours, meter)
        yield from seek(cores, bounds, meter)

    bounds = Bounds(len(graph))
    bounds.note_clique([0])
    finish(start)
    return bounds


def test_the_exact_methods_agree_and_tabu_search_finds_what_they_find():
    for seed in SEEDS:
        graph = random_graph(seed, 2, 32)
        least = next(k for k in range(1, 33) if ask(dsatur.decide, graph, k))
        if len(graph) <= 10:
            assert least == chromatic_number(partitions(graph))
        for method in (clauses.decide, classes.decide, tabu.fewer_conflicts, tabu.fewer_gaps):
            assert ask(method, graph, least)
        if len(graph) <= classes.LARGEST_MEAN_CLASS * (least - 1):
            assert not ask(clauses.decide, graph, least - 1) and not ask(classes.decide, graph, least - 1)
        assert raised_bounds(seek_mycielskians, graph).lower <= least


@pytest.mark.parametrize("most_bits", [4096, 0])
def test_the_clique_is_the_largest(monkeypatch, most_bits):
    monkeypatch.setattr(cliques, "MOST_BITS", most_bits)
    for seed in SEEDS:
        graph = random_graph(seed, 2, 25)
        assert raised_bounds(cliques.seek_cliques, graph).lower == max(map(len, nx.find_cliques(graph)))


@pytest.mark.parametrize("seed", range(3))
def test_a_mycielski_graph_is_known_under_any_numbering(seed):
    graph = nx.mycielski_graph(7)
    order = nx.utils.create_random_state(seed).permutation(len(graph)).tolist()
    assert raised_bounds(seek_mycielskians, nx.Graph({vertex: list(graph[vertex]) for vertex in order})).lower == 7


@pytest.mark.parametrize("unique", [False, True])
def test_counting_tasks_add_up_however_they_are_cut(unique):
    for seed in SEEDS[:200]:
        graphs, k = [random_graph(seed, 1, 5), random_graph(seed + 1, 3, 5)], 2 + seed % 4
        parts = partitions(nx.disjoint_union_all(graphs))
        search = CountTasks([piece_of(graph) for graph in graphs], k, Product.empty(k, len(parts) - 1, unique))
        tasks, total = search.tasks(), 0
        while tasks:
            outcome = search.run(search.adopt(search.export(tasks.pop())), Budget(1, 1 + seed % 7), None)
            assert outcome.nodes <= 1 + seed % 7
            tasks += [part for task in outcome.left for part in search.split(task)]
            total += outcome.count
        assert search.total(total) == (sum(parts[: k + 1]) if unique else colorings(parts, k))


def test_guesses_at_the_nodes_left_are_right_on_average():
    piece = piece_of(nx.gnp_random_graph(16, 0.5, seed=3))
    search = dsatur.Backtracking(piece, 6, [piece.busiest], [0], 0)
    search.advance(100, False)
    place = search.place()
    guesses = [dsatur.Backtracking(piece, 6, *place, 0).guess_nodes(seed * 7919) for seed in range(2000)]
    assert sum(guesses) / len(guesses) == pytest.approx(search.advance(10**9, False), rel=0.2)
