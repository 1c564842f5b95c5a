"""A problem that breaks a promise gets an error that shows where, from the search and from `check`."""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import partial

import numpy as np
import pytest
from pancakes import Pancakes
from support.layers import SEEDS, random_digraph, random_priced, ways
from tiles import GuidedTiles

import clew
from clew.run.runner import Run
from clew.search.check.graph import check_graph
from clew.search.goals import CHECK
from clew.search.protocol import StepSearch
from clew.search.request import Request

engines = pytest.mark.parametrize("engine", ["python", "compiled"])
verbs = pytest.mark.parametrize("verb", [clew.layers, clew.shortest])


@dataclass
class Line(clew.Problem):
    """Steps up to `length`, and down if `two_way`. One further move goes from `source` to `target`."""

    length: int
    source: int
    target: int
    two_way: bool
    reversible: bool = False
    graded: bool = False

    def root(self):
        return 0

    def children(self, place):
        if place < self.length:
            yield "up", place + 1
        if self.two_way and place > 0:
            yield "down", place - 1
        if place == self.source:
            yield "jump", self.target

    def is_solution(self, state):
        return False


def faults_of(problem):
    """The graph's share of `clew.check`, without the other processes that the rest of it starts."""
    faults = []
    Run(StepSearch(partial(check_graph, problem, faults=faults)), Request(CHECK)).complete()
    return faults


def methods(problem):
    return [fault.method for fault in faults_of(problem)]


@engines
@verbs
def test_a_one_way_ring_is_not_reversible(verb, engine):
    with pytest.raises(clew.InputError, match="reversible = True, but the move 'up' from 0 to 1 has no way back"):
        verb(Line(2, 2, 0, two_way=False, reversible=True), engine=engine)


@engines
@pytest.mark.parametrize(("source", "target"), [(100, 0), (77, 21), (100, 97)])
def test_one_false_move_far_from_the_root_is_shown(engine, source, target):
    with pytest.raises(clew.InputError, match=f"the move 'jump' from {source} to {target} has no way back"):
        clew.layers(Line(100, source, target, two_way=True, reversible=True), engine=engine)


@engines
@verbs
@pytest.mark.parametrize("target", [0, 70, 100])
def test_a_cycle_is_not_graded(verb, engine, target):
    with pytest.raises(clew.InputError, match=f"graded = True, but the move 'jump' from 100 reaches {target} at depth"):
        verb(Line(100, 100, target, two_way=False, graded=True), engine=engine)


@engines
def test_a_false_move_into_the_last_layer_is_shown(engine):
    with pytest.raises(clew.InputError, match="the move 'jump' from 100 to 0"):
        clew.layers(Line(100, 100, 0, two_way=True, reversible=True), max_depth=101, engine=engine)


def test_a_cycle_beyond_the_states_that_are_kept_is_caught():
    with pytest.raises(clew.InputError, match="claims graded"):
        clew.layers(Line(12_000, 12_000, 11_000, two_way=False, graded=True), engine="python")


@engines
def test_a_small_search_never_miscounts_under_a_false_reversible(engine):
    refused = 0
    for seed in SEEDS:
        problem = random_digraph(seed, "reversible")
        problem.targets[-1].append(0)
        most = [None, 4][seed % 2]
        try:
            sizes = clew.layers(problem, engine=engine, max_depth=most).layers
        except clew.InputError:
            refused += 1
        else:
            problem.reversible = False
            assert sizes == clew.layers(problem, engine="python", max_depth=most).layers
    assert refused


@dataclass
class Trap(clew.Problem):
    """A cube of `bits` dimensions, two corners of which drop into one pit. There is a move inside it if `roomy`."""

    bits: int
    roomy: bool
    reversible = True

    def root(self):
        return 0

    def children(self, corner):
        if corner >= 0:
            for bit in range(self.bits):
                yield "flip", corner ^ (1 << bit)
        if corner in (0b1010101101, 0b1110111111):
            yield "drop", -1
        if corner < 0 and self.roomy:
            yield "pace", -3 - corner

    def is_solution(self, state):
        return False


def test_a_pit_that_leads_back_to_no_landmark_is_not_counted_twice(tmp_path):
    for way in ways(tmp_path)[:3]:
        with pytest.raises(clew.InputError, match="the move 'drop' from 685 to -1 has no way back"):
            clew.layers(Trap(10, roomy=True), **way)


@verbs
def test_a_dead_end_is_caught_in_a_layer_of_any_size(verb):
    with pytest.raises(clew.InputError, match="the move 'drop' from 685 to -1 has no way back"):
        verb(Trap(20, roomy=False), engine="compiled")


@engines
def test_a_short_cut_is_not_graded(engine):
    with pytest.raises(clew.InputError, match="reaches 80 at depth 80, but it lies at depth 71 too"):
        clew.layers(Line(100, 70, 80, two_way=False, graded=True), engine=engine)


class Lists(clew.Problem):
    def root(self):
        return [0]

    def children(self, state):
        yield "next", [(state[0] + 1) % 3]

    def is_solution(self, state):
        return False


class LateList(Lists):
    def root(self):
        return (0,)


class InPlace(Lists):
    def children(self, state):
        state[0] += 1
        yield "next", state
        state[0] -= 1

    def canonical(self, state):
        return tuple(state)


class Box:
    def __init__(self, number):
        self.number = number


class ByIdentity(clew.Problem):
    def root(self):
        return Box(0)

    def children(self, box):
        yield "next", Box((box.number + 1) % 3)

    def is_solution(self, state):
        return False


class SameBox(ByIdentity):
    def children(self, box):
        box.number += 1
        yield "next", box


@verbs
@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (LateList(), r"has the state \[1\], which cannot be hashed"),
        (InPlace(), "changed a state in place, for the move 'next'"),
        (SameBox(), "changed a state in place"),
        (ByIdentity(), "compare by value"),
    ],
)
def test_states_that_cannot_be_remembered(verb, problem, message):
    with pytest.raises(clew.InputError, match=message):
        verb(problem, unique=True)


@engines
@pytest.mark.parametrize("price", [-4.0, float("nan")])
def test_a_cost_below_zero_is_refused_with_its_move(engine, price):
    problem, _ = random_priced(0, 0.25)
    problem.targets[0], problem.banned[1], problem.goals[0], problem.prices[0][1] = [1], False, False, price
    with pytest.raises(clew.InputError, match=f"line .*cost is {price} for the move 0 from"):
        clew.shortest(problem, engine=engine)
    problem.reversible = False
    assert "cost" in methods(problem)


@dataclass
class Detour(clew.Problem):
    """From 0 to 3 by way of 1 or, for more, of 2."""

    guesses: tuple[float, ...]

    def root(self):
        return 0

    def children(self, town):
        for other in ((1, 2), (3,), (3,), (3,))[town]:
            yield other, other

    def cost(self, town, other):
        return 0.1 * other

    def heuristic(self, town):
        return self.guesses[town]

    def is_solution(self, town):
        return town == 3


@engines
@pytest.mark.parametrize(
    ("guesses", "message"),
    [
        ((0.0, 9.0, 0.31, 0.0), "0.31 for 2, but a solution can be reached from there for 0.3"),
        ((7.0, 0.0, 0.0, 0.0), "7.0 for 0, but"),
        ((0.0, 0.0, 0.0, 0.01), "0.01 for 3, but"),
        ((0.0, 0.0, float("nan"), 0.0), "nan for 2: it must be a number"),
    ],
)
def test_a_heuristic_that_is_shown_to_be_wrong_is_refused_with_its_line(engine, guesses, message):
    line = Detour.heuristic.__code__.co_firstlineno
    with pytest.raises(clew.InputError, match=f"test_mistakes.py, line {line}: Detour.heuristic is {message}"):
        clew.shortest(Detour(guesses), engine=engine)


@engines
def test_a_heuristic_may_be_too_high_by_rounding(engine):
    assert clew.shortest(Detour((0.4 + 1e-15, 0.3 + 1e-15, 0.3, 1e-17)), engine=engine).solution == (1, 3)


@pytest.mark.parametrize("number", [Decimal, np.float16, np.float32])
def test_rounding_is_that_of_the_numbers_in_use(number):
    class Track(clew.Problem):
        def root(self):
            return 0

        def children(self, place):
            yield "on", place + 1

        def cost(self, place, _):
            return number(place + 1) / number(7)

        def heuristic(self, place):
            return sum(self.cost(each, None) for each in reversed(range(place, 30)))

        def is_solution(self, place):
            return place == 30

    with localcontext(prec=5):
        assert float(clew.shortest(Track()).value) == pytest.approx(465 / 7, rel=0.01)


def test_costs_may_be_decimals_and_states_need_no_order():
    class Tolls(clew.Problem):
        def root(self):
            return "start"

        def children(self, town):
            yield from ((other, other) for other in {"start": [1, "b"], 1: [None], "b": [None]}[town])

        def cost(self, town, other):
            return Decimal("0.10")

        def is_solution(self, town):
            return town is None

    result = clew.shortest(Tolls())
    assert (result.solution, result.value) == ((1, None), Decimal("0.20"))


@pytest.mark.parametrize("problem", [Pancakes(5), GuidedTiles(3, (8, 0, 6, 5, 4, 7, 2, 3, 1))])
def test_check_passes_the_examples(problem):
    assert faults_of(problem) == []


def test_check_shows_the_path_to_a_false_claim():
    [fault] = clew.check(Line(9, 3, 0, two_way=True, reversible=True))
    assert (fault.method, fault.path) == ("reversible", ("up", "up", "up"))
    assert "'jump' from 3 to 0" in fault.message
    assert methods(Line(9, 1, 5, two_way=False, graded=True)) == ["graded"]


def test_check_finds_an_overestimate_far_from_the_root():
    class Hasty(GuidedTiles):
        def heuristic(self, board):
            return 2 * super().heuristic(board)

    assert methods(Hasty(3, (8, 0, 6, 5, 4, 7, 2, 3, 1))) == ["heuristic"]


def test_check_does_not_blame_a_heuristic_for_being_inconsistent():
    assert not any(faults_of(random_priced(seed, 0.1)[0]) for seed in range(3))


@pytest.mark.parametrize(
    ("canonical", "message"),
    [
        (lambda stack: min(stack, stack[::-1]), "only one of them is a solution"),
        (lambda stack: stack if stack[0] == 0 else (3, 2, 1, 0), "their moves lead to different states"),
        (lambda stack: stack[::-1], "maps to something else again"),
        (lambda stack: hash(stack), "must be a state"),
        (list, "cannot be hashed"),
    ],
)
def test_check_finds_a_false_symmetry(canonical, message):
    [fault] = faults_of(type("Merged", (Pancakes,), {"canonical": staticmethod(canonical)})(4))
    assert fault.method == "canonical"
    assert message in fault.message


def test_check_finds_a_state_that_cannot_be_hashed():
    assert methods(type("Claimed", (LateList,), {"reversible": True})()) == ["children"]
