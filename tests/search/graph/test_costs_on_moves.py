"""`yield move, child, cost`."""

import random
from dataclasses import dataclass

import networkx as nx
import pytest

import clew
from clew.search.graph.pairs import gives_only_pairs
from clew.verbs import default_goal

ENGINES = ("python", "compiled")


@dataclass
class Listed(clew.Problem):
    """Its text does not show whether moves have costs."""

    steps: list

    def root(self):
        return 0

    def children(self, stop):
        return self.steps[stop]

    def is_solution(self, stop):
        return stop == len(self.steps) - 1


class Spelt(Listed):
    def children(self, stop):
        for move, child, cost in self.steps[stop]:
            if cost == 1:
                yield move, child
            else:
                yield move, child, cost


class TwiceCosted(Listed):
    def cost(self, stop, other):
        return 1


FARES = [[("bus", 1, 5), ("tram", 1, 2), ("taxi", 2, 9)], [("walk", 2, 1)], []]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("kind", [Listed, Spelt])
def test_shortest_agrees_with_networkx_where_moves_are_parallel_and_mixed(kind, engine):
    for seed in range(12 if engine == "compiled" else 60):
        draw, graph = random.Random(seed), nx.MultiDiGraph()
        steps = [[(move, draw.randrange(9), draw.choice([0, 1, 1, 1, 4])) for move in range(3)] for _ in range(9)]
        graph.add_weighted_edges_from((stop, child, cost) for stop in range(9) for _, child, cost in steps[stop])
        given = [[step[:2] if kind is Listed and step[2] == 1 else step for step in each] for each in steps]
        result = clew.shortest(kind(given), engine=engine)
        assert result.value == nx.single_source_dijkstra_path_length(graph, 0).get(8)
        stop = spent = 0
        for move in result.solution or ():
            stop, spent = steps[stop][move][1], spent + steps[stop][move][2]
        assert result.value is None or (stop, spent, result.engine) == (8, result.value, engine)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("spills", [False, True])
def test_a_cost_that_breadth_first_search_would_not_have_come_to_counts(engine, spills, tmp_path, recwarn):
    problem = Listed([[(10, 1), (20, 2)], [(30, 3)], [(40, 3, 0)], []])
    result = clew.shortest(problem, engine=engine, spill=tmp_path if spills else None)
    assert (result.solution, result.value) == ((20, 40), 1)


@pytest.mark.parametrize("engine", ENGINES)
def test_other_verbs_ignore_the_cost(engine):
    assert clew.count(Spelt(FARES), engine=engine).count == 3
    assert clew.layers(Spelt(FARES), engine=engine).layers == [1, 2]


def test_the_tools_accept_it():
    for problem in Listed(FARES), Spelt(FARES):
        assert list(clew.reachable(problem)) == [0, 1, 2]
        assert next(iter(clew.solutions(problem))) == ("bus", "walk")
        assert clew.estimate(problem).nodes.mean > 1
        assert clew.check(problem) == []
        assert clew.trace(problem, "shortest").nodes[-1].value == "3"
        assert len(clew.trace(problem, "count").nodes) == 6
    assert default_goal(Spelt(FARES)).name == "shortest"


def appended(self, stop):
    steps = []
    steps.append(("on", stop + 1))
    return steps


def extended(self, stop):
    steps = [("on", stop + 1)]
    steps += self.steps[stop]
    return steps


def comprehended(self, stop):
    return [(step, stop + step) for step in (1, 2)]


def starred(self, stop):
    return [("on", *rest) for rest in self.steps[stop]]


def test_only_a_text_that_spells_out_its_pairs_spares_the_look_for_costs():
    functions = appended, comprehended, extended, starred, Listed.children, None
    assert [each for each in functions if gives_only_pairs(each)] == [appended, comprehended]


def test_the_root_is_expanded_once():
    class Counting(Listed):
        def children(self, stop):
            expanded.append(stop)
            return self.steps[stop]

    expanded = []
    assert (clew.shortest(Counting(FARES)).value, expanded) == (3, [0, 1])


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (TwiceCosted(FARES), "there is a `cost` method too"),
        (Listed([[("bus", 1, -2)], []]), "children gives the cost -2 for the move 'bus'"),
    ],
)
def test_mistakes_are_explained(problem, message, engine):
    with pytest.raises(clew.InputError, match=message):
        clew.shortest(problem, engine=engine)
    assert message in clew.check(problem)[0].message


def test_a_state_of_three_parts_without_its_move_is_found():
    class Jugs(clew.Problem):
        def root(self):
            return 8, 0, 0

        def children(self, jugs):
            a, b, c = jugs
            yield a - 1, b + 1, c

        def is_solution(self, jugs):
            return jugs[0] == 4

    with pytest.raises(clew.InputError, match="a state without its move"):
        clew.shortest(Jugs())
