"""What the games allow and advise, against brute force and the solvers."""

from itertools import combinations, permutations
from random import Random

import pytest

import clew
from clew.problems import KnightsTour, RushHour
from clew.problems.rush_hour.exhibit import TRAFFIC
from clew.problems.sliding import distances
from clew.web.catalog import EXHIBITS

PLAY = {exhibit.key: exhibit.play for exhibit in EXHIBITS}


def test_a_queens_hint_is_right_about_every_pair_of_queens():
    boards = [
        cols
        for cols in permutations(range(6))
        if all(abs(cols[a] - cols[b]) != b - a for a, b in combinations(range(6), 2))
    ]
    solutions = [{f"{'abcdef'[col]}{6 - row}" for row, col in enumerate(cols)} for cols in boards]
    for pair in combinations([file + rank for file in "abcdef" for rank in "123456"], 2):
        across, down = (abs(ord(one) - ord(other)) for one, other in zip(*pair, strict=True))
        if across == down or not across or not down:
            with pytest.raises(clew.InputError, match=f"{pair[1]} is attacked by {pair[0]}"):
                PLAY["queens"]({"n": "6"}, list(pair))
            continue
        rest = PLAY["queens"]({"n": "6"}, list(pair)).advice().moves
        assert {*pair, *rest} in solutions if any(set(pair) <= each for each in solutions) else not rest


def test_a_knights_hint_is_right_along_random_walks():
    tours = [
        [f"{'abcdefg'[col]}{3 - row}" for row, col in tour]
        for tour in clew.solutions(KnightsTour(3, 7), engine="python")
    ]
    random, size = Random(1), {"rows": "3", "cols": "7"}
    for _ in range(6):
        moves = []
        while onward := PLAY["knight"](size, moves).position()["onward"]:
            rest = list(PLAY["knight"](size, moves).advice().moves)
            assert moves + rest in tours if any(tour[: len(moves)] == moves for tour in tours) else not rest
            moves.append(rest[0] if rest and random.random() < 0.7 else random.choice(list(onward)))


@pytest.mark.parametrize("most_states", [distances.MOST_STATES, 5], ids=["by table", "too many states"])
def test_the_moves_needed_are_the_fewest(most_states, monkeypatch):
    monkeypatch.setattr(distances, "MOST_STATES", most_states)
    monkeypatch.setattr(distances, "_tables", {})
    inputs, moves, random = {"board": ".II.../.EEFF./AABHC./..BHC./..JDGG/..JD.."}, [], Random(2)
    for _ in range(10):
        game = PLAY["rush-hour"](inputs, moves)
        advice, here = game.advice(), RushHour(game.problem.label(game.state))
        assert advice.needed == len(advice.moves) == clew.shortest(here, engine="python").value
        assert PLAY["rush-hour"](inputs, [*moves, *advice.moves]).position()["solved"]
        moves.append(random.choice(list(game.position()["ways"])))


def test_every_traffic_jam_can_be_cleared():
    assert all(clew.shortest(RushHour(each["board"]), engine="python").count for each in TRAFFIC.values())


def test_a_hopeless_puzzle_is_called_so():
    assert PLAY["rush-hour"]({"board": "AABB/..../..../...."}, []).advice().text == "No moves can solve this."
    assert PLAY["knight"]({"rows": "4", "cols": "4"}, []).advice().text == "This board has no tour."


@pytest.mark.parametrize(
    ("key", "moves"),
    [
        ("queens", ["z9"]),
        ("queens", "a1"),
        ("knight", ["a1", "a2"]),
        ("klotski", ["1-13"]),
        ("klotski", [{}]),
        ("maze", []),
    ],
)
def test_illegal_moves_are_refused(key, moves):
    with pytest.raises(clew.InputError):
        PLAY[key]({}, moves)
