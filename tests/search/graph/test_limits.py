"""Limits, spilling and checkpoints."""

import enum
import errno
import gc
import itertools
import json
import tracemalloc
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from pancakes import Pancakes
from support.keyboard import ctrl_c
from support.layers import ways
from tiles import GuidedTiles, Tiles

import clew
from clew.run.runner import Run
from clew.search.goals import LAYERS
from clew.search.graph import graph_search
from clew.search.graph.packed.store import SpillFile
from clew.search.graph.progress import Progress
from clew.search.protocol import Snapshot
from clew.search.request import Request

engines = pytest.mark.parametrize("engine", ["python", "compiled"])
PANCAKES_7 = [1, 6, 30, 149, 543, 1357, 1903, 1016, 35]
FAR = (15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)


class Unclaimed(Pancakes):
    reversible = False


def stopped(verb, problem, **keywords):
    with pytest.warns(clew.ClewWarning):
        return verb(problem, **keywords)


@pytest.fixture
def spilled(monkeypatch):
    """The size of everything that goes to disk."""
    sizes, add = [], SpillFile.add
    monkeypatch.setattr(SpillFile, "add", lambda file, keys: sizes.append(keys.nbytes) or add(file, keys))
    return sizes


@engines
@pytest.mark.parametrize("limit", [0, 1, 186, 187, 5039])
def test_a_node_limit_keeps_the_whole_layers(engine, limit):
    result = stopped(clew.layers, Pancakes(7), engine=engine, node_limit=limit)
    whole = [size for size, total in zip(PANCAKES_7, itertools.accumulate(PANCAKES_7), strict=True) if total <= limit]
    assert (result.status, result.nodes, result.layers, result.exhausted) == ("node_limit", limit, whole, False)
    assert (result.count, len(list(result.last))) == (sum(whole), sum(whole[-1:]))


@engines
def test_a_node_limit_that_is_just_enough(engine):
    assert clew.layers(Pancakes(7), engine=engine, node_limit=5040).exhausted


@engines
@pytest.mark.parametrize("kind", [Tiles, GuidedTiles])
def test_shortest_cut_short_keeps_a_true_bound(engine, kind):
    result = stopped(clew.shortest, kind(3, (8, 0, 6, 5, 4, 7, 2, 3, 1)), engine=engine, node_limit=2000)
    assert (result.status, result.nodes, result.solution, result.value) == ("node_limit", 2000, None, None)
    assert 10 < result.bound <= 31


@engines
@pytest.mark.parametrize("verb", [clew.layers, clew.shortest])
def test_memory_running_short_is_a_result(engine, verb):
    result = stopped(verb, Tiles(4, FAR), engine=engine, memory_limit="5MB")
    assert result.status == "memory_limit"
    assert "spill" in result.reason


@engines
def test_endless_children_meet_the_time_limit(engine):
    class Endless(clew.Problem):
        def root(self):
            return 0

        def children(self, number):
            while True:
                number += 1
                yield "on", number

    clew.layers(Endless(), engine=engine, max_depth=0)  # So that the time is not spent on compiling.
    result = stopped(clew.layers, Endless(), engine=engine, time_limit=0.2, memory_limit="200MB")
    assert result.status in ("time_limit", "memory_limit")
    assert result.count <= 1


def test_endless_unpromising_children_meet_the_time_limit_in_a_search_by_cost():
    class Barren(clew.Problem):
        def root(self):
            return 0

        def children(self, number):
            while True:
                yield "on", -1

        def promising(self, number):
            return number >= 0

        def is_solution(self, number):
            return False

        def cost(self, number, child):
            return 1

    assert stopped(clew.shortest, Barren(), engine="python", time_limit=0.05).status == "time_limit"


def test_ctrl_c_carries_the_layers_so_far(tmp_path, monkeypatch):
    add_layer = Progress.add_layer

    def press_soon(progress, sizes, *rest):
        add_layer(progress, sizes, *rest)
        if len(sizes) == 8:
            press()

    for way in ways(tmp_path)[:3]:
        with pytest.raises(KeyboardInterrupt) as caught, monkeypatch.context() as patch, ctrl_c(after=0.1) as press:
            patch.setattr(Progress, "add_layer", press_soon)
            clew.layers(Tiles(4), time_limit=60, **way)
        result = caught.value.result
        assert (result.status, result.count) == ("interrupted", sum(result.layers))
        assert result.layers == clew.layers(Tiles(4), max_depth=len(result.layers) - 1, engine="compiled").layers


@pytest.mark.parametrize("kind", [Pancakes, Unclaimed])
@pytest.mark.parametrize("workers", [1, 3])
def test_spilling_gives_the_same_layers_and_leaves_nothing(kind, workers, tmp_path, spilled):
    whole = clew.layers(Pancakes(9), max_depth=8, engine="compiled")
    result = clew.layers(kind(9), max_depth=8, engine="compiled", workers=workers, spill=tmp_path, memory_limit="4MB")
    assert result == whole
    assert list(result.last) == list(whole.last)
    assert sum(spilled) > 4e6
    del result  # Its last layer may lie in a file, which Windows shows for as long as it is open.
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_the_interpreter_spills_too(tmp_path, spilled):
    assert clew.layers(Pancakes(7), engine="python", spill=tmp_path, memory_limit="150kB").layers == PANCAKES_7
    assert spilled


@pytest.mark.parametrize("kind", [Pancakes, Unclaimed])
def test_the_way_back_leads_through_spilled_layers(kind, tmp_path, spilled):
    problem = kind(9, (0, 2, 4, 6, 8, 5, 7, 1, 3))
    result = clew.shortest(problem, engine="compiled", spill=tmp_path, memory_limit="1MB")
    assert result == clew.shortest(problem, engine="compiled")
    assert spilled


@pytest.mark.parametrize("spills", [False, True])
def test_the_search_keeps_within_its_limit_and_then_lets_go(spills, tmp_path):
    keywords = {"spill": tmp_path, "memory_limit": 10_000_000} if spills else {"memory_limit": 45_000_000}
    clew.layers(Tiles(4), max_depth=8, engine="compiled", **keywords)
    gc.disable()
    tracemalloc.start()
    try:
        assert clew.layers(Tiles(4), max_depth=20, engine="compiled", **keywords).layers[-1] == 1_637_383
        left, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert peak < keywords["memory_limit"]
    assert left < 2_000_000


def test_a_full_disk_is_a_result(tmp_path, monkeypatch):
    def refuse(file, keys):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(SpillFile, "add", refuse)
    result = stopped(clew.layers, Pancakes(9), engine="compiled", spill=tmp_path, memory_limit="1MB")
    assert result.status == "memory_limit"
    assert "No space left" in result.reason
    assert result.layers[:4] == [1, 8, 56, 391]


def test_a_file_is_no_place_to_spill(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(clew.InputError, match="not a folder"):
        clew.layers(Pancakes(4), spill=tmp_path / "file")


@pytest.mark.parametrize("kind", [Pancakes, Unclaimed])
def test_a_checkpoint_passes_from_engine_to_engine(kind, tmp_path):
    file, turns = tmp_path / "layers.ckpt", ways(tmp_path / "spill")
    for way in [*turns, *turns[::-1]]:
        result = stopped(clew.layers, kind(7), checkpoint=file, node_limit=450, **way)
        assert result.layers == PANCAKES_7[: len(result.layers)]
    assert result.nodes == 10 * 450
    for way in turns:
        assert clew.layers(kind(7), checkpoint=file, **way).layers == PANCAKES_7
    assert list(clew.layers(kind(7), checkpoint=file).last) == list(clew.layers(kind(7)).last)


def test_a_checkpoint_goes_deeper_and_survives_a_shallower_question(tmp_path):
    file = tmp_path / "layers.ckpt"
    for depth in 3, 7, 2, 7, 2:
        result = clew.layers(Pancakes(7), checkpoint=file, max_depth=depth)
        assert (result.layers, result.nodes) == (PANCAKES_7[: depth + 1], sum(PANCAKES_7[: depth + 1]))
    assert clew.layers(Pancakes(7), checkpoint=file, node_limit=35).exhausted


class Side(enum.Enum):
    NEAR, FAR = "near", "far"


class Spot(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Holder:
    spot: Spot
    side: Side


WRAPPERS = {
    "named tuple": (lambda n: Spot(n, -n), lambda state: state.x),
    "text": (str, int),
    "wide integer": (lambda n: n << 70, lambda state: state >> 70),
    "frozenset": (lambda n: frozenset([(n, None, b"\xff", 0.5)]), lambda state: min(state)[0]),
    "dataclass": (lambda n: Holder(Spot(n, n), Side.FAR), lambda state: state.spot.x),
}


@dataclass
class Wrapped(clew.Problem):
    wrapper: str

    def root(self):
        return WRAPPERS[self.wrapper][0](0)

    def children(self, state):
        wrap, unwrap = WRAPPERS[self.wrapper]
        for step in 3, 5:
            yield step, wrap((unwrap(state) + step) % 50)


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_checkpoint_holds_states_of_many_kinds(wrapper, tmp_path):
    problem, file = Wrapped(wrapper), tmp_path / "layers.ckpt"
    assert stopped(clew.layers, problem, checkpoint=file, node_limit=30).count > 20
    result, whole = clew.layers(problem, checkpoint=file, node_limit=30), clew.layers(problem)
    assert (result, list(result.last)) == (whole, list(whole.last))


class Flagged(clew.Problem):
    def root(self):
        return False, 0

    def children(self, state):
        if len(state) < 5:
            yield "flip", (not state[0], *state[1:], 1)
            if state[0] is True:
                yield "keep", (*state, 2)


class Wrapping(clew.Problem):
    def root(self):
        return np.uint8(1)

    def children(self, byte):
        yield "shift", byte << 1


@pytest.mark.parametrize(("problem", "count"), [(Flagged(), 7), (Wrapping(), 9)])
def test_a_state_that_would_come_back_changed_is_not_packed(problem, count, tmp_path):
    layers = partial(clew.layers, problem, engine="python")
    layers(max_depth=2, checkpoint=tmp_path / "layers.ckpt")
    assert layers(max_depth=20, checkpoint=tmp_path / "layers.ckpt").count == count
    with pytest.warns(clew.ClewWarning, match="cannot spill"):
        assert layers(max_depth=20, spill=tmp_path).count == count


def test_numpy_integers_wrap_in_compiled_code_too():
    assert clew.layers(Wrapping(), max_depth=20, engine="compiled").count == 9


def test_states_that_no_checkpoint_can_hold_are_refused_at_once(tmp_path):
    problem = type("Complex", (Wrapped,), {"root": lambda self: 1j, "children": lambda self, state: ()})("text")
    with pytest.raises(clew.InputError, match="cannot hold a state with 1j"):
        clew.layers(problem, checkpoint=tmp_path / "layers.ckpt")


@engines
def test_a_snapshot_of_format_1_still_resumes(engine):
    sample = json.loads((Path(__file__).parent / "snapshot_1.json").read_text())
    problem, request = Pancakes(5), Request(LAYERS, engine=engine)
    run = Run(graph_search(problem, request), request, problem)
    run.saved = Snapshot(sample["state"], {name: np.array(keys, np.uint64) for name, keys in sample["arrays"].items()})
    assert run.complete().layers == [1, 4, 12, 35, 48, 20]
