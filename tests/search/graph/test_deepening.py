"""Iterative deepening, against A*."""

import random
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from multiprocessing import get_context

import pytest
from tiles import GuidedTiles

import clew
from clew.result import Status
from clew.search.graph import choice, turns
from clew.search.graph.compiled import driver as astar
from clew.search.graph.deepening import census, driver, interpreted, schedule
from clew.search.protocol import Stop

engines = pytest.mark.parametrize("engine", ["python", "compiled"])
HARD = GuidedTiles(3, (8, 0, 6, 5, 4, 7, 2, 3, 1))
UNSOLVABLE = GuidedTiles(3, (0, 2, 1, 3, 4, 5, 6, 7, 8))
# Korf's twelfth, in 45 moves.
FIFTEEN = GuidedTiles(4, (14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15))


@pytest.fixture
def no_room(monkeypatch):
    """A* has no room even for the root."""

    def full(astar):
        raise Stop(Status.MEMORY_LIMIT)

    monkeypatch.setattr(turns, "_while_there_is_room", full)


def stopped(problem, **keywords):
    with pytest.warns(clew.ClewWarning):
        return clew.shortest(problem, **keywords)


@dataclass
class Roads(clew.Problem):
    """The heuristic is a random share of the truth, so it is not consistent. Keys are of many lengths."""

    roads: list
    guesses: list

    def root(self):
        return (0,)

    def children(self, stop):
        for number, (other, cost) in enumerate(self.roads[stop[0]]):
            yield number, (other,) * (1 + other % 4 * 13), cost

    def promising(self, stop):
        return stop[0] % 9 != 5

    def is_solution(self, stop):
        return stop[0] == len(self.roads) - 1

    def heuristic(self, stop):
        return self.guesses[stop[0]]


def random_roads(seed, costs):
    """Return a problem, and the first of its cheapest paths that never comes back to a stop, with its cost."""
    draw, size = random.Random(seed), 12
    roads = [[(draw.randrange(size), draw.choice(costs)) for _ in range(3)] for _ in range(size)]

    def paths(stop, met):
        if stop == size - 1:
            yield 0, ()
            return
        for number, (other, cost) in enumerate(roads[stop]):
            if other not in met and other % 9 != 5:
                yield from ((cost + rest, (number, *moves)) for rest, moves in paths(other, met | {other}))

    cheapest = [min(paths(stop, {stop}), default=(None, None)) for stop in range(size)]
    return Roads(roads, [(cost or 0) * draw.randrange(5) / 4 for cost, _ in cheapest]), *cheapest[0]


@engines
@pytest.mark.usefixtures("no_room")
@pytest.mark.parametrize("looks_ahead", [False, True])
def test_it_finds_the_first_cheapest_path_however_small_the_table(engine, looks_ahead, monkeypatch):
    if looks_ahead:
        monkeypatch.setattr(schedule._Place, "nearness", property(lambda _: 0.5, lambda *_: None))
    for seed in range(60):
        for module in driver, interpreted:
            monkeypatch.setattr(module, "MOST_TABLE_BYTES", [256, 1024, 1 << 16][seed % 3])
        has_free_moves = seed % 4 == 0
        problem, cost, moves = random_roads(seed, [0.0, 1.0] if has_free_moves else [0.25, 1.0, 1.0, 2.5, 9.0])
        result = clew.shortest(problem, engine=engine, workers=2)
        assert (result.value, result.status, result.engine) == (cost, "complete", engine)
        assert has_free_moves or looks_ahead or result.solution == moves


@pytest.mark.usefixtures("no_room")
def test_fractions_go_through_checkpoints_exactly(tmp_path, recwarn):
    problem, cost, moves = random_roads(1, [Fraction(1, 3), Fraction(5, 7), 2])
    problem.guesses = [0] * len(problem.roads)
    keywords = {"checkpoint": tmp_path / "saved", "node_limit": 7, "engine": "python"}
    while (result := clew.shortest(problem, **keywords)).status != "complete":
        assert result.solution is None
        assert result.bound <= cost
    assert (result.value, result.solution) == (cost, moves)


@engines
def test_it_goes_on_where_a_star_has_no_room(engine):
    result = clew.shortest(HARD, engine=engine, memory_limit="100kB")
    assert (result.value, result.status, result.engine) == (31, "complete", engine)


def test_workers_an_executor_and_resumes_give_one_path(tmp_path):
    keywords = {"memory_limit": "1MB", "engine": "compiled"}
    alone = clew.shortest(FIFTEEN, workers=1, **keywords)
    assert (alone.value, alone.solution) == (45, clew.shortest(FIFTEEN, workers=3, **keywords).solution)
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        assert clew.shortest(FIFTEEN, executor=executor, **keywords).solution == alone.solution
    first = stopped(FIFTEEN, checkpoint=tmp_path / "saved", node_limit=alone.nodes // 2, **keywords)
    assert (first.status, first.nodes, first.solution) == ("node_limit", alone.nodes // 2, None)
    second = stopped(FIFTEEN, checkpoint=tmp_path / "saved", node_limit=1000, engine="python", memory_limit="1MB")
    assert (second.nodes, 35 < first.bound <= second.bound <= 45) == (first.nodes + 1000, True)
    for _ in range(2):
        assert clew.shortest(FIFTEEN, checkpoint=tmp_path / "saved", **keywords).solution == alone.solution


def test_it_hands_back_to_a_star_where_states_recur(monkeypatch):
    monkeypatch.setattr(choice, "STATES_BEFORE_DEEPENING", 10_000)
    result = clew.shortest(UNSOLVABLE, engine="compiled")
    assert (result.status, result.reason) == ("complete", "no solution lies among all 181,440 reachable states")
    assert 181_440 < result.nodes < 5_000_000


def test_a_star_keeps_a_search_with_many_repeats(monkeypatch):
    monkeypatch.setattr(choice, "STATES_BEFORE_DEEPENING", 10_000)
    monkeypatch.setattr(astar, "FEW_REPEATS", 0.001)
    assert clew.shortest(UNSOLVABLE, engine="compiled").nodes == 181_440


def test_a_long_corridor_stays_with_a_star_while_that_has_room(monkeypatch):
    class Corridor(clew.Problem):
        def root(self):
            return 0

        def children(self, cell):
            yield "on", cell + 1

        def is_solution(self, cell):
            return cell == self.end

        def heuristic(self, cell):
            return 0

    monkeypatch.setattr(choice, "STATES_BEFORE_DEEPENING", 1000)
    Corridor.end = 5000
    assert clew.shortest(Corridor(), engine="compiled").nodes == 5001
    Corridor.end = -1
    assert stopped(Corridor(), engine="python", memory_limit="100kB").status == "memory_limit"


def test_where_neither_can_progress_it_ends_with_the_bound(monkeypatch):
    monkeypatch.setitem(schedule.FEW_EXPANSIONS, "compiled", 0)
    result = stopped(UNSOLVABLE, engine="compiled", memory_limit="2MB")
    assert (result.status, result.bound > 20, turns.STALLED in result.reason) == ("memory_limit", True, True)


def test_a_class_with_history_is_not_searched_again():
    class Wary(GuidedTiles):
        def promising(self, board):
            return board not in seen and not seen.add(board)

    seen = set()
    result = stopped(Wary(4, tuple(range(15, -1, -1))), engine="python", memory_limit="100kB")
    assert (result.status, "change data outside the state" in result.reason) == ("memory_limit", True)


@pytest.mark.parametrize("states", [50, 30_000])
def test_the_census_is_close(states):
    sketch, counted = bytearray(census.SKETCH_BYTES), census.Census()
    for state in range(2 * states):
        census.note(sketch, state % states)
    counted.add(2 * states, bytes(sketch))
    assert counted.states == pytest.approx(states, rel=0.12)
