import math
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random

import networkx as nx
import numpy as np
import pytest
from support.puzzles import interpreted, layer_sizes, seeds

import clew
from clew.formats.mazes import read_grid, read_scenarios
from clew.problems import Maze
from clew.problems.maze.verify import verify

MAP = "type octile\nheight 2\nwidth 3\nmap\n.T.\nGS.\n"


@pytest.mark.parametrize("engine", ["auto", "python", "compiled", "specialist"])
def test_corners_are_not_cut(engine):
    assert clew.shortest(Maze("S#/.G", diagonal=True), engine=engine).value == 2
    assert clew.shortest(Maze("S./.G", diagonal=True), engine=engine).value == pytest.approx(math.sqrt(2), rel=1e-11)


@pytest.mark.parametrize("engine", ["auto", "python"])
def test_a_corridor_of_5000_cells(engine):
    problem = Maze("S" + "." * 4998 + "G")
    assert clew.shortest(problem, engine=engine).solution == tuple((0, col) for col in range(5000))
    assert len(list(clew.reachable(problem))) == len(clew.layers(problem, engine=engine).layers) == 5000


def as_networkx(rows, diagonal):
    free = {(row, col) for row, line in enumerate(rows) for col, wall in enumerate(line) if not wall}
    graph = nx.Graph()
    graph.add_nodes_from(sorted(free))
    for (row, col), (down, right) in product(free, [(0, 1), (1, 0), (1, 1), (1, -1)][: 4 if diagonal else 2]):
        if {(row + down, col + right), (row + down, col), (row, col + right)} <= free:
            graph.add_edge((row, col), (row + down, col + right), weight=math.hypot(down, right))
    return graph


@pytest.mark.parametrize("diagonal", [False, True])
def test_random_mazes_against_networkx(diagonal):
    for seed in seeds(60):
        random = Random(seed)
        density, width = random.choice([0.03, 0.1, 0.2, 0.35]), random.randint(1, 22)
        rows = [[random.random() < density for _ in range(width)] for _ in range(random.randint(1, 22))]
        rows[0][0] = False
        graph = as_networkx(rows, diagonal)
        start = random.choice(list(graph))
        lengths = nx.single_source_dijkstra_path_length(graph, start)
        first = Maze(rows, start, random.choice(list(graph)), diagonal=diagonal)
        for goal in random.choices(list(graph), k=25):
            problem = Maze(first.grid, start, goal, diagonal=diagonal)
            result = clew.shortest(problem, engine="specialist")
            assert result.value == (pytest.approx(lengths[goal]) if goal in lengths else None), (seed, goal)
            assert result.value is None or verify(problem, result.solution, result.value)
        plain = clew.shortest(problem, engine="python")
        assert (plain.value, type(plain.value)) == (result.value, type(result.value)) or start == goal
        sizes = layer_sizes(nx.single_source_shortest_path_length(graph, start))
        assert clew.layers(first, engine="python").layers == sizes
        with interpreted():  # A column of walls changes nothing, but makes this a grid that is not yet prepared.
            assert clew.shortest(Maze([[*row, 1] for row in rows], start, goal, diagonal=diagonal)) == result


@pytest.mark.parametrize("name", ["arena", "den520d", "Berlin_0_256", "16room_000", "maze512-32-0"])
def test_published_scenarios(data, name):
    grid = read_grid(data / f"routes/{name}.map")
    queries = read_scenarios(data / f"routes/{name}.map.scen", grid)
    assert len(queries) >= 160
    for query in queries:
        problem = Maze(grid, query.start, query.goal, diagonal=True)
        result = clew.shortest(problem, engine="specialist")
        assert result.value == pytest.approx(float(query.length), rel=1e-5)
        assert query.line % 50 or verify(problem, result.solution, result.value)


def scattered(size):
    random = Random(1)
    return [[row % 2 and col % 2 and random.random() < 0.6 for col in range(size)] for row in range(size)]


def test_a_stopped_search_gives_a_true_bound_and_spoils_no_other():
    problem = Maze(scattered(101), (0, 0), (100, 60), diagonal=True)
    whole = clew.shortest(problem)
    with pytest.warns(clew.ClewWarning):
        cut, starved = clew.shortest(problem, node_limit=20), clew.shortest(problem, memory_limit=1000)
    assert (cut.status, cut.nodes, cut.solution, starved.status) == ("node_limit", 20, None, "memory_limit")
    assert 100 < cut.bound <= whole.value
    assert clew.shortest(problem) == clew.shortest(problem, node_limit=whole.nodes) == whole


def test_threads_may_share_a_grid():
    grid = Maze(scattered(101)).grid
    problems = [Maze(grid, (0, 0), (100, col), diagonal=True) for col in range(100)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda problem: clew.shortest(problem, engine="specialist"), problems))
    assert results == [clew.shortest(problem) for problem in problems]


@pytest.mark.parametrize(
    "grid",
    [
        "S#./..G",
        "S# \r\n  G\r\n\r\n",
        "\n  s█.\n  ..e\n",
        ["S#.", "..G"],
        [["S", 1, 0], [0, 0, "G"]],
        "S # .\n. . G",
        "S,1,0\n0,0,G",
        '"S";"1";"0"\n;;\n"0";"0";"G"\n  \n',
    ],
)
def test_ways_to_write_a_maze(grid):
    assert clew.shortest(Maze(grid)).solution == ((0, 0), (1, 0), (1, 1), (1, 2))


def test_indentation_is_no_way_round_the_walls():
    drawn = """
        S  #
        ## #
        G  #
    """
    assert clew.shortest(Maze(drawn)).value == 6


def test_empty_lines_around_a_file(tmp_path):
    (tmp_path / "maze.txt").write_text("\nS#G\n   \n\n")
    assert clew.shortest(Maze.from_file(tmp_path / "maze.txt")).value == 4


@pytest.mark.parametrize("field", ["grid", "start", "goal", "diagonal"])
def test_a_field_cannot_be_reassigned(field):
    with pytest.raises(AttributeError, match="make a new Maze"):
        setattr(Maze("S.G"), field, (0, 1))


def test_a_numpy_grid():
    assert clew.shortest(Maze(np.eye(3, k=2), np.array([0, 0]), (2, np.int8(2)))).value == 4


def test_a_map_allows_diagonals_and_its_letters_are_terrain(tmp_path):
    path = tmp_path / "tiny.map"
    path.write_text(MAP.replace("\n", "\r\n"))
    problem = Maze.from_file(path, start=(0, 0), goal=(0, 2))
    assert (problem.diagonal, clew.shortest(problem).value) == (True, 4)
    assert Maze.from_file(path, diagonal=False).start is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["S../../..G"], "ragged at row 1, column 2"),
        (["S#/.G", (0, 1)], "the start at row 0, column 1 is inside a wall"),
        (["S#/.G", None, (2, 0)], "the goal at row 2, column 0 is outside"),
        (["S#/.G", (-1, 0)], "outside"),
        (["S#/.G", 3], r"must be \(row, column\)"),
        (["S#/.G", (0.5, 0)], "whole number"),
        (["S?/.G"], "row 0, column 1 holds '\\?'"),
        (["SS/.G"], "start twice"),
        ([[[0, 2]]], "row 0, column 1 holds 2"),
        (["../.G"], "no start"),
        (["S./.."], "no goal"),
        ([""], "no cells"),
        ([MAP[:-4]], "promises 2 rows"),
        ([MAP.replace("width 3", "width x")], "four lines"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(clew.InputError, match=message):
        clew.shortest(Maze(*arguments))


def test_the_verifier_refuses_wrong_paths():
    problem = Maze("S#/.G", diagonal=True)
    assert verify(problem, [(0, 0), (1, 0), (1, 1)], 2)
    assert not verify(problem, [(0, 0), (1, 0), (1, 1)], 3)
    assert not verify(problem, [(0, 0), (1, 1)], math.sqrt(2))
    assert not verify(problem, [(0, 0), (1, 0)], 1)
