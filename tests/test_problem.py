from dataclasses import dataclass

import pytest
from support.trees import Chain, Queens

import clew
import clew.problems
from clew.problems import Subsets
from clew.search.goals import COUNT
from clew.search.request import make_request


@pytest.mark.parametrize(
    ("keyword", "value"),
    [
        ("time_limit", -1),
        ("time_limit", "soon"),
        ("time_limit", float("nan")),
        ("node_limit", 1.5),
        ("workers", 0),
        ("workers", True),
        ("workers", 10**9),
        ("memory_limit", "lots"),
        ("memory_limit", 0),
        ("engine", "fast"),
        ("checkpoint", 3),
        ("executor", "cluster"),
    ],
)
def test_a_bad_keyword_is_refused_by_name(keyword, value):
    with pytest.raises(clew.InputError, match=keyword):
        clew.solutions(Queens(4), **{keyword: value})


def test_an_unknown_keyword_is_a_type_error():
    with pytest.raises(TypeError, match="timeout"):
        clew.count(Queens(4), timeout=1)


@pytest.mark.parametrize(
    ("text", "size"), [("2GB", 2 * 10**9), ("1.5 gib", 3 << 29), ("500M", 5 * 10**8), (1e6, 10**6)]
)
def test_sizes(text, size):
    assert make_request(COUNT, {"memory_limit": text}).memory_limit == size


def test_a_field_that_hides_a_method_is_named():
    with pytest.raises(clew.InputError, match="`cost` of Trip hides"):

        @dataclass
        class Trip(clew.Problem):
            cost: int
            n: int

    class Shop(Chain):
        def __init__(self):
            self.value = [1, 2]

    with pytest.raises(clew.InputError, match="`value` of Shop hides"):
        clew.count(Shop())


@pytest.mark.parametrize(
    ("children", "cause"),
    [(lambda self, at: [at + 1], "it gave 1"), (lambda self, at: None, "it returned None")],
)
@pytest.mark.parametrize("verb", [clew.count, clew.estimate, lambda problem: list(clew.reachable(problem))])
def test_children_of_the_wrong_shape_are_explained(verb, children, cause):
    with pytest.raises(clew.InputError, match=rf"test_problem.py, line \d+: Odd.children must yield .* {cause}"):
        verb(type("Odd", (Chain,), {"children": children})(3))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: clew.count(Queens), "search an instance"),
        (lambda: clew.count(8), "expected a clew.Problem"),
        (lambda: clew.count(clew.Problem()), "must define root"),
        (lambda: clew.best(Queens(3)), "must define value"),
        (lambda: clew.best(Subsets("ab")), "use solutions, first, count"),
        (lambda: clew.count(Queens(4), unique=True), "no symmetry"),
        (lambda: clew.count(Queens(4), engine="specialist"), "no specialist"),
    ],
)
def test_a_request_that_does_not_suit_the_problem(call, message):
    with pytest.raises(clew.InputError, match=message):
        call()


def test_a_subclass_that_overrides_a_method_has_no_specialist():
    class Renamed(Subsets):
        def describe(self):
            return "mine"

    class Shallow(Subsets):
        def is_solution(self, decided):
            return decided == 1

    patched = Subsets("abc")
    patched.is_solution = lambda decided: decided == 2
    assert clew.count(Renamed("abc")).engine == "specialist"
    assert (clew.count(Shallow("abc")).count, clew.count(patched).count) == (2, 4)


@pytest.mark.parametrize(
    ("name", "arguments", "field", "others"),
    [
        ("Knapsack", ([1], [2], 3), "capacity", ([1], [5], 3)),
        ("SubsetSum", ([1, 2], 3), "target", ([1, 2], 2)),
        ("Coloring", ([(1, 2)], 2), "colors", ([(1, 2)], 3)),
        ("Queens", (4,), "fixed", (5,)),
        ("Subsets", ("ab",), "items", ("abc",)),
        ("Maze", ("S.G",), "goal", ("S#G",)),
    ],
)
def test_a_built_in_refuses_a_change_that_it_would_obey_only_in_part(name, arguments, field, others):
    problem = getattr(clew.problems, name)(*arguments)
    setattr(problem, field, getattr(problem, field))
    with pytest.raises(AttributeError, match=f"`{field}` cannot be changed: make a new {name}"):
        setattr(problem, field, 7)
    with pytest.raises(AttributeError, match="cannot be changed"):
        problem.__init__(*others)
