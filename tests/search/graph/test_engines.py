"""Symmetry, kinds of state, deep graphs, and handing over from one engine to the other."""

import json
import subprocess
import sys
from dataclasses import dataclass, replace
from typing import NamedTuple
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pancakes import Pancakes
from support.layers import EDGE_VALUES, ways

import clew
from clew.search.graph import choice
from clew.search.graph.packed import search as packed
from clew.search.graph.packing import widened
from clew.search.graph.records import Flattener


@dataclass
class Grid(clew.Problem):
    """From the centre of a square to any corner. The square's eight symmetries keep all that."""

    radius: int
    start: tuple[int, int] = (0, 0)
    reversible: bool = False

    def root(self):
        return self.start

    def children(self, cell):
        x, y = cell
        for dx, dy in (-1, 0), (0, -1), (1, 0), (0, 1):
            yield (dx, dy), (x + dx, y + dy)

    def promising(self, cell):
        return max(abs(cell[0]), abs(cell[1])) <= self.radius

    def is_solution(self, cell):
        return abs(cell[0]) == abs(cell[1]) == self.radius

    def canonical(self, cell):
        x, y = abs(cell[0]), abs(cell[1])
        return min(x, y), max(x, y)

    def answer(self, cell, moves):
        return cell, moves


class HillyGrid(Grid):
    def cost(self, cell, other):
        return 1 + abs(other[0] * other[1]) % 5


class Walker(NamedTuple):
    trail: tuple
    tired: bool


class Trails(clew.Problem):
    graded = True

    def root(self):
        return Walker((), False)

    def children(self, walker):
        for step in range(3):
            yield step, Walker(walker.trail + ((step, -step),), not walker.tired)


class Powers(clew.Problem):
    """Layer k is the k + 1 numbers 2**a * 3**b with a + b = k, which pass 64 bits at depth 40."""

    graded = True

    def root(self):
        return 1

    def children(self, number):
        yield 2, number * 2
        yield 3, number * 3

    def is_solution(self, number):
        return number % 1024 == 0 and number > 4 * 10**18 and number % 3**35 == 0


@pytest.mark.parametrize("reversible", [False, True])
def test_symmetric_states_count_once_only_when_asked(reversible, tmp_path):
    for way in ways(tmp_path):
        assert clew.layers(Grid(6, reversible=reversible), **way).count == 13 * 13
        merged = clew.layers(Grid(6, reversible=reversible), unique=True, **way)
        assert (merged.count, list(merged.last)) == (7 * 8 // 2, [(6, 6)])


def test_with_symmetry_the_path_is_legal_from_the_real_start(tmp_path):
    for way in ways(tmp_path):
        result = clew.shortest(Grid(6, (3, -1), reversible=True), **way)
        assert result.solution == ((6, -6), ((0, -1),) * 5 + ((1, 0),) * 3)


def test_symmetry_with_costs():
    result = clew.shortest(HillyGrid(30, (3, -1)), engine="python")
    plain = type("Unmerged", (HillyGrid,), {"canonical": clew.Problem.canonical})(30, (3, -1))
    assert result.value == clew.shortest(plain, engine="python").value
    assert clew.shortest(HillyGrid(30, (3, -1)), engine="compiled") == replace(result, engine="compiled")


def test_a_canonical_form_that_is_no_state_is_never_expanded(tmp_path):
    class Keyed(Grid):
        def canonical(self, cell):
            return abs(cell[0]) + abs(cell[1]), abs(cell[0] * cell[1])

    for engine in "python", "compiled":
        assert clew.layers(Keyed(6), unique=True, engine=engine).count == 7 * 8 // 2
    with pytest.raises(clew.InputError, match="`canonical` must return a state"):
        clew.layers(Keyed(6), unique=True, engine="compiled", spill=tmp_path)


def test_nested_states_come_back_as_they_went_in(tmp_path):
    results = [list(clew.layers(Trails(), max_depth=4, **way).last) for way in ways(tmp_path)]
    assert len(results[0]) == 81
    assert {repr(last) for last in results} == {repr(results[0])}


def test_states_of_many_words():
    class Lamps(clew.Problem):
        reversible = True

        def root(self):
            return (0,) * 200

        def children(self, lamps):
            for lamp in range(200):
                yield lamp, lamps[:lamp] + (1 - lamps[lamp],) + lamps[lamp + 1 :]

    result = clew.layers(Lamps(), max_depth=2, engine="compiled", memory_limit="4MB")
    assert result.layers == [1, 200, 200 * 199 // 2]
    last = list(result.last)
    assert (last == sorted(set(last)), len(last), set(map(sum, last))) == (True, 19_900, {2})


def test_a_deep_graph_with_no_claim():
    result = clew.layers(Grid(150), engine="compiled")
    assert result.layers == [1, *range(4, 601, 4), *range(600, 0, -4)]


def test_a_long_corridor():
    class Corridor(clew.Problem):
        def root(self):
            return 0

        def children(self, place):
            yield "on", place + 1

        def is_solution(self, place):
            return place == 100_000

    result = clew.shortest(Corridor())
    assert (result.value, len(result.solution)) == (100_000, 100_000)


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_a_root_that_is_not_promising(engine):
    result = clew.layers(Grid(1, (5, 5)), engine=engine)
    assert (result.layers, result.count, list(result.last), result.exhausted) == ([], 0, [], True)
    for kind in Grid, HillyGrid:
        assert clew.shortest(kind(1, (5, 5)), engine=engine).reason == "the start is not promising"


def test_integers_widen_as_a_search_goes_on():
    result = clew.layers(Powers(), max_depth=50, engine="compiled")
    assert (result.engine, result.layers) == ("compiled", list(range(1, 52)))
    assert set(result.last) == {2**twos * 3 ** (50 - twos) for twos in range(51)}


def test_a_checkpoint_from_past_64_bits_resumes_under_the_same_call(tmp_path):
    keywords = {"engine": "compiled", "checkpoint": tmp_path / "layers.ckpt"}
    for depth in 45, 50:
        with pytest.warns(clew.ClewWarning, match="64 bits"):
            assert clew.layers(Powers(), max_depth=depth, **keywords).layers == list(range(1, depth + 2))


def test_costs_past_exact_floats_are_left_to_the_interpreter():
    class Dear(Grid):
        def cost(self, cell, other):
            return 2**53 + cell[0] % 2

    with pytest.warns(clew.ClewWarning, match=r"2\*\*53"):
        assert clew.shortest(Dear(3), engine="compiled") == clew.shortest(Dear(3), engine="python")


def test_an_error_in_the_users_code_is_raised_as_in_python(tmp_path):
    class Careless(clew.Problem):
        def root(self):
            return 0

        def children(self, number):
            yield "on", (1, 2, 3)[number]

    for way in ways(tmp_path):
        with pytest.raises(IndexError):
            clew.layers(Careless(), **way)


class Words(clew.Problem):
    def root(self):
        return ""

    def children(self, word):
        for letter in "ab":
            yield letter, word + letter


class Looking(Words):
    def promising(self, word):
        return dir(word)


def test_auto_moves_over_if_it_can_and_says_why_if_not(monkeypatch):
    monkeypatch.setattr("clew.search.tiering.Tier.is_due", lambda *_: True)
    monkeypatch.setattr("clew.search.graph.breadth.STEP_SECONDS", 0)
    assert clew.layers(Looking(), max_depth=6).engine == "python"
    monkeypatch.setattr(choice, "NOTICEABLE_SECONDS", 0)
    result = clew.layers(Words(), max_depth=16)
    assert (result.engine, result.count, result.nodes) == ("compiled", 2**17 - 1, 2**17 - 1)
    with pytest.warns(clew.ClewWarning, match=r"dir\(\) does not compile") as warnings:
        result = clew.layers(Looking(), max_depth=10)
    assert (len(warnings), result.engine, result.count) == (1, "python", 2**11 - 1)
    with pytest.raises(clew.InputError, match="cannot be compiled"):
        clew.layers(Looking(), max_depth=1, engine="compiled")


def test_a_large_search_moves_on_to_packed_keys(monkeypatch):
    monkeypatch.setattr(choice, "STATES_BEFORE_PACKING", 0)
    monkeypatch.setattr(choice, "STATES_PER_LAYER", 0)
    monkeypatch.setattr(packed, "packed_search", spy := Mock(wraps=packed.packed_search))
    assert clew.layers(Words(), max_depth=14, engine="compiled").count == 2**15 - 1
    assert not spy.called
    assert clew.layers(Pancakes(8), engine="compiled").layers == clew.layers(Pancakes(8), engine="python").layers
    assert spy.called


def test_a_refusal_is_reported_while_the_kernels_are_still_being_compiled(monkeypatch, tmp_path):
    monkeypatch.setattr("clew.search.tiering.Tier.is_due", lambda *_: False)
    for name in "SECONDS_PER_LAYER", "SECONDS_BEFORE_VETTING", "NOTICEABLE_SECONDS":
        monkeypatch.setattr(choice, name, 0)
    assert clew.layers(Pancakes(7), checkpoint=tmp_path / "pancakes").engine == "python"
    with pytest.warns(clew.ClewWarning, match="only integers and tuples"):
        assert clew.layers(Words(), max_depth=16, checkpoint=tmp_path / "words").count == 2**17 - 1


def test_the_rehearsals_call_every_kernel():
    code = """
import gc, types
from clew.problems import Queens
from clew.search.graph.tiers import packed_tier
packed_tier(types.SimpleNamespace(problem=Queens(1))).job()
from clew.kernels.kernel import _Kernel
print([len(each.overloads) for each in gc.get_objects() if type(each) is _Kernel])
"""
    assert set(json.loads(subprocess.check_output([sys.executable, "-c", code]))) == {1}


def test_a_small_search_imports_neither_numba_nor_numpy():
    code = (
        "import clew, sys; from clew.problems import Queens;"
        "list(clew.layers(Queens(6), engine='auto').last); assert not {'numba', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


integers = st.sampled_from(EDGE_VALUES) | st.integers(-20, 20) | st.integers(-(2**63), 2**63 - 1)
tuples = st.lists(integers, max_size=5).map(tuple)


@given(st.lists(st.tuples(integers, st.lists(tuples, max_size=3).map(tuple)), min_size=1, max_size=6))
def test_a_packing_that_has_widened_holds_every_state_in_order(states):
    flattener, packing = Flattener(), None
    rows = [flattener.row(state) for state in states]
    for row in rows:
        packing = widened(packing, [row], flattener.shape)
    keys = packing.pack(rows)
    assert all(map(packing.fits, rows))
    assert list(packing.states(keys, flattener.shape)) == states
    assert packing.rows(keys[sorted(range(len(rows)), key=keys.tolist().__getitem__)]) == sorted(rows)


@pytest.mark.parametrize("board", [range(16), range(1, 17)])
def test_sixteen_tiles_take_one_word_from_the_start(board):
    flattener = Flattener()
    packing = widened(None, [flattener.row(tuple(board))], flattener.shape)
    assert packing.width == 1
    assert packing.fits(flattener.row(tuple(reversed(board))))


class Words(clew.Problem):
    def root(self):
        return "a"

    def children(self, word):
        yield "a", word + "a"
        yield "b", word + "b"


def test_saved_layers_say_at_once_that_the_root_cannot_be_packed(tmp_path, monkeypatch):
    monkeypatch.setattr("clew.search.graph.choice.NOTICEABLE_SECONDS", 0)
    with pytest.warns(clew.ClewWarning, match="slower interpreter.*cannot be packed") as caught:
        assert clew.layers(Words(), max_depth=3, checkpoint=tmp_path / "words.ckpt").count == 15
    assert len(caught) == 1


def test_reachable_says_that_it_is_not_compiled():
    with pytest.warns(clew.ClewWarning, match="no compiled engine"):
        assert next(clew.reachable(Words(), engine="compiled")) == "a"


def test_a_very_long_corridor_in_compiled_code():
    class Corridor(clew.Problem):
        def root(self):
            return 0

        def children(self, place):
            if place < 1_000_000:
                yield "on", place + 1

    assert clew.layers(Corridor(), engine="compiled").count == 1_000_001
