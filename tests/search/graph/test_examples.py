"""The examples give the published numbers."""

import math
import os
import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from pancakes import Pancakes
from pocket_cube import PocketCube
from three_layers import search
from tiles import GuidedTiles, Tiles

import clew
from clew.problems import Queens, SlidingBlocks

THOROUGH = bool(os.environ.get("CLEW_THOROUGH"))
HARDEST = (8, 0, 6, 5, 4, 7, 2, 3, 1)


def play(problem, moves):
    state = problem.root()
    for move in moves:
        state = dict(problem.children(state))[move]
    return state


def test_8_puzzle(published):
    assert clew.layers(Tiles(3), engine="compiled").layers == list(published("A089473").values())


def test_15_puzzle(published):
    depth = 24 if THOROUGH else 19
    assert clew.layers(Tiles(4), max_depth=depth).layers == list(published("A089484").values())[: depth + 1]


@pytest.mark.parametrize(("half_turns", "sequence"), [(True, "A079761"), (False, "A079762")])
def test_pocket_cube(published, half_turns, sequence):
    result = clew.layers(PocketCube(half_turns), engine="compiled", max_depth=None if THOROUGH else 7)
    assert result.layers == list(published(sequence).values())[: None if THOROUGH else 8]


def test_pancakes(data, published):
    rows = [line.split("\t") for line in (data / "sequences.tsv").read_text().splitlines()]
    for n, row in enumerate((row for row in rows if row[0] == "A092113"), 4):
        result = clew.layers(Pancakes(n), engine="compiled")
        assert result.layers == [int(size) for size in row[3].split(",")]
        assert len(set(result.last)) == published("A067607")[n]


def test_every_stack_is_reached_once():
    result = clew.layers(Pancakes(9), engine="compiled", workers=3)
    assert (result.count, result.exhausted) == (math.factorial(9), True)


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_queens(engine):
    result = clew.layers(Queens(8), engine=engine)
    assert result.layers == [1, 8, 42, 140, 344, 568, 550, 312, 92]
    assert list(result.last) == list(clew.solutions(Queens(8)))


@pytest.mark.parametrize("kind", [Tiles, GuidedTiles])
def test_an_8_puzzle_is_proved_unsolvable(kind):
    result = clew.shortest(kind(3, (0, 2, 1, 3, 4, 5, 6, 7, 8)), engine="compiled")
    assert (result.status, result.solution, result.value, result.nodes) == ("complete", None, None, 181_440)
    assert "181,440" in result.reason


@pytest.mark.parametrize("problem", [Tiles(3, HARDEST), GuidedTiles(3, HARDEST)])
def test_the_hardest_8_puzzle(problem):
    result = clew.shortest(problem, engine="python")
    assert (result.value, play(problem, result.solution)) == (31, tuple(range(9)))
    for workers in 1, 3:
        assert clew.shortest(problem, engine="compiled", workers=workers) == replace(result, engine="compiled")


def test_a_published_15_puzzle(data):
    rows = [line.split("\t") for line in (data / "sliding" / "korf100.tsv").read_text().splitlines()]
    row = next(row for row in rows if row[0] == "12")
    problem = GuidedTiles(4, tuple(map(int, row[1].split())))
    result = clew.shortest(problem, engine="compiled")
    assert (result.value, play(problem, result.solution)) == (int(row[2]), tuple(range(16)))


def test_three_layers_find_what_all_states_do():
    klotski = SlidingBlocks("HAAI/HAAI/JBBK/JNOK/P..Q")
    everything, three = search(klotski, forget=False), search(klotski, forget=True)
    assert everything.layers == three.layers == clew.layers(klotski, engine="compiled").layers
    assert everything.most_held == 25_955
    assert three.most_held == max(sum(three.layers[depth : depth + 3]) for depth in range(len(three.layers)))
    assert three.comparisons < everything.comparisons / 10


def test_the_queens_example_prints_its_layers(capsys):
    runpy.run_path(Path(__file__).parents[3] / "examples" / "queens_layers.py", run_name="__main__")
    assert "8 queens   92" in capsys.readouterr().out
