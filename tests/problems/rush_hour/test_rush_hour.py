from itertools import product
from random import Random

import pytest
from support.puzzles import STEPS, drawn, ends_in, scatter, search_by_cells, seeds

import clew
from clew.problems import RushHour
from clew.problems.rush_hour.verify import verify

CARS = [[(0, 0), (0, 1)], [(0, 0), (1, 0)], [(0, 0), (0, 1), (0, 2)], [(0, 0), (1, 0), (2, 0)]]
HARDEST = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"


@pytest.mark.parametrize("engine", ["python", "compiled", "specialist"])
def test_the_hardest_board(engine):
    problem = RushHour(HARDEST)
    result = clew.shortest(problem, engine=engine)
    assert (result.value, clew.layers(problem, engine=engine).count) == (60, 2332)
    assert verify(problem, result.solution)


def test_published_boards(data):
    lines = (data / "sliding/rush_sample.txt").read_text().splitlines()
    assert len(lines) == 111
    for moves, board, states in map(str.split, lines):
        problem = RushHour(board)
        result = clew.shortest(problem, engine="specialist")
        assert (result.value, clew.layers(problem, engine="specialist").count) == (int(moves), int(states))
        assert verify(problem, result.solution)


def along(cells):
    return STEPS[2:] if len({row for row, _ in cells}) == 1 else STEPS[:2]


def test_random_boards_against_a_search_by_cells():
    depths = set()
    for seed in seeds(60):
        random = Random(seed)
        height, width = random.choice([(4, 4), (5, 5), (3, 6), (5, 4)])
        red = frozenset((height // 2, col) for col in (0, 1))
        others = sorted(set(product(range(height), range(width))) - red)
        walls = random.sample(others, random.choice([0, 0, 1]))
        room = set(others) - set(walls)
        car, names = ("A", "BCDEFG") if seed % 2 else ("R", "AXCDEF")
        cars = {car: red, **scatter(random, room, CARS, names, 3)}
        out = car, frozenset((height // 2, col) for col in (width - 2, width - 1))
        sizes, depth = search_by_cells(room | red, cars, cars, {out}.issubset, ends_in("slides", along))
        problem = RushHour(drawn(height, width, cars, walls), car=car)
        for engine in ("python", "specialist"):
            result = clew.shortest(problem, engine=engine)
            assert (result.value, clew.layers(problem, engine=engine).layers) == (depth, sizes), problem
            assert depth is None or verify(problem, result.solution)
        depths.add(depth)
    assert {None, 1, 2, 3} <= depths


@pytest.mark.parametrize("row", ["AAooox", "AAoxoo", "AAoBBo"])
@pytest.mark.parametrize("engine", ["auto", "python"])
def test_a_blocked_exit_is_proved(row, engine):
    result = clew.shortest(RushHour("o" * 12 + row + "o" * 18), engine=engine)
    assert (result.status, result.solution) == ("complete", None)


def test_ways_to_write_a_board(tmp_path):
    rows = [HARDEST[first : first + 6] for first in range(0, 36, 6)]
    path = tmp_path / "board.txt"
    for text in (HARDEST.replace("o", "."), "\r\n".join(rows), "\n".join(map(" ".join, rows)), f"60 {HARDEST} 2332\n"):
        path.write_text(text)
        assert repr(RushHour.from_file(path)) == repr(RushHour(rows)) == repr(RushHour(HARDEST))


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (HARDEST[:-1], "36 characters.* not 35"),
        ("BB./.../...", "no car A"),
        ("A../A../...", "must lie across"),
        ("AA./..B/...", "car B at row 1, column 2 covers one cell"),
        ("AAB/.BB/...", "not straight"),
        ("AAB/.../..B", "two parts"),
        ("AA./../...", "ragged at row 1"),
    ],
)
def test_bad_boards(board, message):
    with pytest.raises(clew.InputError, match=message):
        RushHour(board)


def test_the_red_car_is_a_or_x_unless_both_could_be(cli):
    assert clew.shortest(RushHour("..A/XXA/.../...")).solution == (("A", "DD"), ("X", "R"))
    with pytest.raises(clew.InputError, match="either A or X"):
        RushHour("AA./XX./...")
    assert "1. X right" in cli("rush-hour", "AA./XX./...", "--car", "X").out
    assert "no car Q" in cli("rush-hour", "AA./XX./...", "--car", "Q").err
    chosen = RushHour("AA./XX./...", car="X")
    assert not verify(chosen, [("A", "R")]) and chosen._identity() != RushHour("AA./XX./...", car="A")._identity()


def test_the_verifier_refuses_a_car_that_moves_sideways():
    problem = RushHour("AAB./..B./..../....")
    assert verify(problem, [("B", "D"), ("A", "RR")])
    assert not verify(problem, [("A", "DD"), ("A", "RR")])
    assert not verify(problem, [("B", "D"), ("A", "R")])
