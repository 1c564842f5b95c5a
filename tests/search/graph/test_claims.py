"""One false move, however late, never gives a wrong number: on any engine, at any limit, and across a resume."""

import warnings
from collections import Counter
from dataclasses import dataclass
from random import Random

import networkx as nx
import pytest
from support.layers import SEEDS, Digraph, ways

import clew
from clew.search.graph import claims
from clew.search.graph.packed import closed

both_claims = pytest.mark.parametrize("claim", ["reversible", "graded"])
engines = pytest.mark.parametrize("engine", ["python", "compiled"])


@pytest.fixture(params=["keeping", "forgetting"])
def _either_check(request, monkeypatch):
    """A small reversible search looks states up in its old layers. A large one forgets them, and tries moves back."""
    if request.param == "forgetting":
        monkeypatch.setattr(claims, "FEW_STATES", 0)
        monkeypatch.setattr(closed, "ALLOWANCE", 1)


def deep_graph(seed, claim, *, false):
    """Return 16 levels with parallel moves between them, and perhaps one more move from a late level."""
    random, width = Random(seed), 3
    targets = [[] for _ in range(16 * width)]
    for vertex in range(width, len(targets)):
        for parent in random.choices(range(width), k=3):
            targets[(vertex // width - 1) * width + parent].append(vertex)
            if claim == "reversible":
                targets[vertex] += [(vertex // width - 1) * width + parent] * random.randint(1, 2)
    goals = [vertex == len(targets) - 1 for vertex in range(len(targets))]
    problem = Digraph(targets, [(-vertex,) for vertex in range(len(targets))], goals, [False] * len(targets))
    setattr(problem, claim, True)
    if false:
        depths = nx.single_source_shortest_path_length(problem.network(), 0)
        source = random.choice([vertex for vertex, depth in depths.items() if depth >= max(depths.values()) - 6])
        targets[source].insert(random.randint(0, len(targets[source])), random.choice(list(depths)))
    return problem


def true_layers(problem):
    return [n for _, n in sorted(Counter(nx.single_source_shortest_path_length(problem.network(), 0).values()).items())]


def attempt(verb, problem, **keywords):
    """Return the result, or `None` if the claim was refused."""
    with warnings.catch_warnings(action="ignore", category=clew.ClewWarning):
        try:
            return verb(problem, **keywords)
        except clew.InputError as error:
            assert "= True, but the move" in str(error)
            return None


@both_claims
@pytest.mark.usefixtures("_either_check")
def test_layers_are_right_or_refused(claim, tmp_path):
    refused = 0
    for seed in SEEDS:
        problem = deep_graph(seed, claim, false=seed % 4)
        sizes = true_layers(problem)
        for way in ways(tmp_path):
            result = attempt(clew.layers, problem, **way)
            assert (result.layers, result.reason) == (sizes, None) if result is not None else seed % 4, (seed, way)
            refused += result is None
    assert refused


@engines
@both_claims
@pytest.mark.usefixtures("_either_check")
def test_a_search_that_is_cut_short_reports_only_true_layers(claim, engine):
    for seed in SEEDS[:3]:
        problem = deep_graph(seed, claim, false=True)
        sizes = true_layers(problem)
        for depth in range(max(0, len(sizes) - 7), len(sizes) + 1):
            for limit in {"max_depth": depth}, {"node_limit": sum(sizes[: depth + 1]) + 1}:
                result = attempt(clew.layers, problem, engine=engine, **limit)
                assert result is None or result.layers[: depth + 1] == sizes[: depth + 1], (seed, limit)
                assert result is None or result.layers == sizes[: len(result.layers)]


@both_claims
@pytest.mark.usefixtures("_either_check")
def test_the_checks_go_on_across_a_resume(claim, tmp_path):
    for seed in SEEDS[:6]:
        problem, file = deep_graph(seed, claim, false=seed % 3), tmp_path / f"{seed}.ckpt"
        sizes = true_layers(problem)
        for depth in range(2, 20, 2):
            result = attempt(
                clew.layers, problem, checkpoint=file, max_depth=depth, **Random(depth + seed).choice(ways(tmp_path))
            )
            if result is None:
                assert seed % 3
                break
            assert (result.layers, result.reason) == (sizes[: depth + 1], None)


@both_claims
@pytest.mark.usefixtures("_either_check")
def test_shortest_is_right_or_refused(claim, tmp_path):
    for seed in SEEDS:
        problem = deep_graph(seed, claim, false=seed % 4)
        unclaimed = Digraph(problem.targets, problem.luggage, problem.goals, problem.banned)
        right = clew.shortest(unclaimed, engine="python")
        for way in ways(tmp_path):
            result = attempt(clew.shortest, problem, **way)
            assert seed % 4 if result is None else (result.solution, result.reason) == (right.solution, right.reason)


@dataclass
class Slope(clew.Problem):
    """Down and to the right on a square, and from `source` also to `target`."""

    side: int
    source: tuple[int, int] = (-1, -1)
    target: tuple[int, int] = (0, 0)
    graded = True

    def root(self):
        return 0, 0

    def children(self, cell):
        row, col = cell
        if row + 1 < self.side:
            yield "down", (row + 1, col)
        if col + 1 < self.side:
            yield "right", (row, col + 1)
        if cell == self.source:
            yield "jump", self.target


def test_a_late_short_cut_is_shown_with_both_depths(tmp_path):
    for way in ways(tmp_path)[:2]:
        with pytest.raises(clew.InputError, match=r"reaches \(125, 125\) at depth 250, but it lies at depth 241 too"):
            clew.layers(Slope(150, (120, 120), (125, 125)), **way)


def test_old_layers_that_do_not_fit_go_to_disk(tmp_path):
    with pytest.raises(clew.InputError, match="at depth 190, but it lies at a lesser depth too"):
        clew.layers(Slope(100, (90, 90), (95, 95)), engine="compiled", memory_limit="60kB", spill=tmp_path)


@pytest.mark.parametrize(("engine", "side", "limit"), [("python", 500, "20MB"), ("compiled", 200, "200kB")])
def test_old_layers_that_do_not_fit_are_forgotten_and_the_result_says_so(engine, side, limit):
    result = clew.layers(Slope(side), engine=engine, memory_limit=limit)
    assert (result.status, result.count) == ("complete", side * side)
    assert "graded = True is unchecked from depth" in result.reason


def test_a_cycle_is_caught_even_then():
    with pytest.raises(clew.InputError, match="lies at a lesser depth too"):
        clew.layers(Slope(200, (199, 199), (50, 50)), engine="compiled", memory_limit="200kB")


@dataclass
class Switches(clew.Problem):
    """Two settings blow a fuse, from which there is no way back. The count of switches that are on is a symmetry."""

    count: int
    fuses: tuple[int, ...]
    reversible = True

    def root(self):
        return 0

    def children(self, setting):
        if setting < 0:
            yield 0, -3 - setting
            return
        for switch in range(self.count):
            yield switch, setting ^ (1 << switch)
        if setting in self.fuses:
            yield -1, -1

    def canonical(self, setting):
        return setting if setting < 0 else (1 << setting.bit_count()) - 1


@pytest.mark.usefixtures("_either_check")
def test_symmetry_makes_parallel_moves_that_break_no_claim(tmp_path):
    for way in ways(tmp_path):
        assert clew.layers(Switches(12, (-9,)), unique=True, **way).layers == [1] * 13


def test_a_layer_larger_than_memory_is_tried_backwards_in_passes(tmp_path, monkeypatch):
    monkeypatch.setattr(claims, "may_forget", lambda *_: True)
    way = {"engine": "compiled", "spill": tmp_path, "memory_limit": "300kB"}
    assert clew.layers(Switches(15, (-9,)), **way).count == 2**15
    with pytest.raises(clew.InputError, match="the move -1 from 254 to -1 has no way back"):
        clew.layers(Switches(15, (254, 4094)), **way)
