"""A trace is of the real search."""

import subprocess
import sys
from collections import Counter
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clew
from clew.problems import Coloring, Knapsack, Maze, Queens, Route, RushHour, Subsets, SubsetSum
from clew.run.crew import Crew
from clew.search.protocol import Budget

TEXTBOOK_KNAPSACK = Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16)


def story(trace):
    return [(event.value, trace.nodes[node].label) for event, node in trace.steps]


class Drawn(clew.Problem):
    """Any tree. A node is (promising, solution, value, slack in the bound, children)."""

    def __init__(self, tree, expand_solutions):
        self.tree, self.expand_solutions = tree, expand_solutions

    def root(self):
        return "r", self.tree

    def children(self, state):
        for index, child in enumerate(state[1][4]):
            yield index, (f"{state[0]}{index}", child)

    def promising(self, state):
        return state[1][0]

    def is_solution(self, state):
        return state[1][1]

    def value(self, state):
        return state[1][2]

    def bound(self, state):
        return state[1][2] + state[1][3]

    def label(self, state):
        return state[0]


def by_recursion(problem, verb):
    """The steps of a search, from the textbook's recursive statement of it."""
    steps, best = [], None

    def search(state):
        nonlocal best
        name = state[0]
        if not problem.promising(state):
            return steps.append(("prune", name))
        if problem.is_solution(state):
            kept = verb != "best" or best is None or problem.value(state) > best
            if kept:
                best = problem.value(state)
                steps.append(("solution", name))
            if verb == "first":
                return True
            if not problem.expand_solutions:
                return None if kept else steps.append(("worse", name))
        if verb == "best" and best is not None and problem.bound(state) <= best:
            return steps.append(("bound", name))
        steps.append(("enter", name))
        return any(search(child) for _, child in problem.children(state)) or steps.append(("back", name))

    search(problem.root())
    return steps


def nodes_with(children):
    mostly = st.sampled_from([True, True, True, False])
    return st.tuples(mostly, mostly.map(lambda yes: not yes), st.integers(0, 9), st.integers(0, 5), children)


TREES = st.recursive(nodes_with(st.just([])), lambda inner: nodes_with(st.lists(inner, min_size=1, max_size=4)))


@pytest.mark.parametrize("verb", ["first", "solutions", "count", "best"])
@given(TREES, st.booleans())
def test_steps_are_those_of_the_recursive_search(verb, tree, expand_solutions):
    problem = Drawn(tree, expand_solutions)
    trace = clew.trace(problem, verb)
    assert story(trace) == by_recursion(problem, verb)
    assert len(trace.nodes) == getattr(clew, verb.replace("solutions", "count"))(problem, engine="python").nodes
    assert all(trace.steps[node.step].node == number for number, node in enumerate(trace.nodes))


def test_a_search_resumed_after_every_node_tells_the_same_story(monkeypatch):
    whole = story(clew.trace(TEXTBOOK_KNAPSACK))
    submit = Crew.submit
    monkeypatch.setattr(Crew, "submit", lambda self, task, _, *rest: submit(self, task, Budget(1, 1), *rest))
    assert story(clew.trace(TEXTBOOK_KNAPSACK)) == whole


@pytest.mark.parametrize(
    ("problem", "verb", "kinds"),
    [
        (Queens(4), "first", {"entered": 8, "pruned": 18, "solution": 1}),
        (Subsets("123"), "solutions", {"entered": 7, "solution": 8}),
        (SubsetSum([3, 4, 5, 6], 13), "solutions", {"entered": 7, "pruned": 7, "solution": 1}),
        (TEXTBOOK_KNAPSACK, "best", {"entered": 2, "pruned": 2, "bounded": 4, "solution": 5}),
    ],
)
def test_textbook_trees(problem, verb, kinds):
    trace = clew.trace(problem)
    assert (trace.verb, Counter(trace.kinds), trace.cut) == (verb, kinds, False)


def test_knapsack_nodes_show_profit_weight_and_bound():
    trace = clew.trace(TEXTBOOK_KNAPSACK)
    assert len(trace.nodes) == 13
    improvements = [label.split() for event, label in story(trace) if event == "solution"]
    assert [profit for profit, _, _ in improvements] == ["0", "40", "70", "80", "90"]
    assert (improvements[0], improvements[-1]) == (["0", "0", "115"], ["90", "12", "98"])


def test_all_of_eight_queens_fits_by_default():
    trace = clew.trace(Queens(8), "count")
    assert Counter(trace.kinds) == {"pruned": 15_721 - 2_057, "entered": 2_057 - 92, "solution": 92}
    assert trace.summary == "Found 92 solutions in 15,721 nodes."


def test_each_node_is_kept_as_it_was_when_visited():
    class Scratch(clew.Problem):
        def root(self):
            return []

        def children(self, chosen):
            for letter in "ab" if len(chosen) < 2 else "":
                chosen.append(letter)
                yield letter, chosen
                chosen.pop()

        def label(self, chosen):
            return "".join(chosen)

        def is_solution(self, state):
            return False

    nodes = clew.trace(Scratch(), "count").nodes
    assert [node.label for node in nodes] == ["", "a", "aa", "ab", "b", "ba", "bb"]
    assert (nodes[3].edge, nodes[3].mark) == ("b", "['a', 'b']")


@pytest.mark.parametrize("verb", ["solutions", "layers"])
@pytest.mark.parametrize("limit", [0, 1, 10])
def test_a_cut_trace_says_so_everywhere(verb, limit, tmp_path):
    with pytest.warns(clew.ClewWarning, match="cut at .* raise node_limit"):
        trace = clew.trace(Queens(6), verb, node_limit=limit)
    assert (trace.cut, len(trace.nodes)) == (True, max(limit, 1))
    for suffix in ("svg", "dot", "html", "json"):
        trace.save(tmp_path / f"cut.{suffix}")
        assert "Cut at the node limit" in (tmp_path / f"cut.{suffix}").read_text(encoding="utf-8")


def test_a_limit_that_the_search_just_fits_is_no_cut():
    assert not clew.trace(Queens(4), "count", node_limit=61).cut
    assert not clew.trace(Queens(4), "layers", node_limit=17).cut


@dataclass(frozen=True)
class Web(clew.Problem):
    """Any graph, from 0 to the last vertex."""

    arcs: list

    def root(self):
        return 0

    def children(self, vertex):
        return [(near, near) for near in self.arcs[vertex]]

    def is_solution(self, vertex):
        return vertex == len(self.arcs) - 1

    def answer(self, vertex, moves):
        return ["0", *map(str, moves)]

    def label(self, vertex):
        return str(vertex)


class CostlyWeb(Web):
    def cost(self, vertex, near):
        return self.arcs[vertex][near]


ARCS = st.integers(1, 9).flatmap(
    lambda n: st.lists(st.dictionaries(st.integers(0, n - 1), st.integers(0, 9)), min_size=n, max_size=n)
)


@given(ARCS)
def test_graph_traces_agree_with_their_verbs(arcs):
    problem = Web(arcs)
    assert clew.trace(problem, "layers").layers == clew.layers(problem).layers
    entered = [int(label) for event, label in story(clew.trace(problem, "reachable")) if event == "enter"]
    assert entered == list(clew.reachable(problem))


@pytest.mark.parametrize("kind", [Web, CostlyWeb])
@given(ARCS)
def test_the_way_to_the_goal_is_the_one_that_shortest_returns(kind, arcs):
    trace, result = clew.trace(kind(arcs), "shortest"), clew.shortest(kind(arcs), engine="python")
    event, number = trace.steps[-1]
    assert (event == "solution") == bool(result.count)
    if result.count:
        assert (trace.nodes[number].value or str(trace.nodes[number].depth)) == str(result.value)
        way = []
        while number >= 0:
            way.insert(0, trace.nodes[number].label)
            number = trace.nodes[number].parent
        assert way == result.solution


def test_breadth_first_search_records_its_layers():
    assert clew.trace(Queens(8), "layers").layers == [1, 8, 42, 140, 344, 568, 550, 312, 92]
    assert clew.trace(Queens(8), "layers", max_depth=2).summary == "Reached 51 states in the first 3 layers."


@pytest.mark.parametrize(
    ("problem", "summary"),
    [
        (Maze("S#/.G"), "The shortest solution costs 2, found after 3 nodes."),
        (Maze("S./.."), "Reached 4 states in 3 layers."),
        (Maze("S#G"), "There is no solution, as 1 node proves."),
        (Route([("a", "b", "0.10"), ("b", "c", "0.20")], "a", "c"), "The shortest solution costs 0.30, found after"),
        (RushHour("ooBoooooBoooAABooooooooooooooooooooo"), "The shortest solution takes 2 moves"),
        (Coloring([(1, 2), (2, 3), (1, 3)]), "The best value is 3"),
        (Coloring([(1, 2), (2, 3), (1, 3)], 2), "There is no solution"),
        (Coloring([], 2), "Found a solution after 1 node."),
        (Knapsack([10**400], [10**400], 10**400), "The best value is 1000"),
        (Queens(0), "Found a solution after 1 node."),
    ],
)
def test_each_problem_has_a_verb_that_suits_it(problem, summary, tmp_path):
    trace = clew.trace(problem)
    trace.save(tmp_path / "any.html")
    trace.save(tmp_path / "any.svg")
    assert trace.summary.startswith(summary)


def test_mistakes_name_the_users_class_and_not_the_spy():
    class Careless(clew.Problem):
        def root(self):
            return []

        def children(self, state):
            yield 5

        def is_solution(self, state):
            return False

    with pytest.raises(clew.InputError, match=r"Careless\.children must yield"):
        clew.trace(Careless())
    with pytest.raises(clew.InputError, match=r"Careless\.children must yield"):
        clew.trace(Careless(), "layers")


@pytest.mark.parametrize(
    ("problem", "keywords", "message"),
    [
        (Queens, {}, "is a class"),
        (Queens(4), {"verb": "estimate"}, "records one of"),
        (Queens(4), {"verb": "best"}, "does not apply"),
        (Queens(4), {"max_depth": 2}, "goes with `layers`"),
    ],
)
def test_bad_requests(problem, keywords, message):
    with pytest.raises(clew.InputError, match=message):
        clew.trace(problem, **keywords)


def test_hints_and_traces_do_not_load_numba():
    script = """
import sys
from clew.web.catalog import EXHIBITS
for exhibit in EXHIBITS:
    if exhibit.key != "klotski":
        exhibit.trace({}, None)
games = {exhibit.key: exhibit.play for exhibit in EXHIBITS}
assert games["queens"]({"n": "12"}, ["l1", "j2"]).advice().text
assert games["knight"]({"rows": "10", "cols": "10"}, []).advice().moves
assert games["knight"]({"rows": "8", "cols": "8"}, ["a1", "b3"]).advice().moves
assert games["rush-hour"]({}, []).advice().moves
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
