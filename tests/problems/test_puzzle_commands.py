import json
import subprocess
import sys
from pathlib import Path

import pytest

from clew.formats.mazes import as_grid
from clew.problems.maze.terminal import maze_picture

SAMPLES = Path(__file__).parents[2] / "examples" / "data"
JAM = "ooBoooooBoooAABooooooooooooooooooooo"


def test_klotski_alone_solves_heng_dao_li_ma(cli):
    status, out, _ = cli("klotski")
    assert (status, out.splitlines()[-1]) == (0, "Solved in 81 moves, the fewest possible.")
    assert "│ H │ A   A │ I │" in out
    assert "\n81. A " in out


def test_klotski_by_name_metric_and_verb(cli):
    assert json.loads(cli("klotski", "heng", "dao", "li", "ma", "--metric", "steps", "--json").out)["value"] == 116
    assert cli("klotski", "横刀立马", "--layers").out.endswith("total\t25955\n")
    assert "Feng Hui Lu Zhuan" in cli("klotski", "--list").out


def test_every_board_is_drawn(cli):
    assert cli("klotski", "AA#/.B.", "--goal", ".../AA.", "--boards").out == (
        "Start           1. B right      2. A down\n"
        "┌───────┬───┐   ┌───────┬───┐   ┌───────┬───┐\n"
        "│ A   A │▒▒▒│   │ A   A │▒▒▒│   │ ·   · │▒▒▒│\n"
        "├───┬───┼───┤   ├───────┼───┤   ├───────┼───┤\n"
        "│ · │ B │ · │   │ ·   · │ B │   │ A   A │ B │\n"
        "└───┴───┴───┘   └───────┴───┘   └───────┴───┘\n"
        "Solved in 2 moves, the fewest possible.\n"
    )


def test_a_solved_board_and_an_unsolvable_one(cli):
    assert cli("klotski", ".../.A.").out.endswith("Solved in 0 moves, the fewest possible.\n")
    assert cli("klotski", "AB.", "--goal", "..A") == (
        0,
        "Unsolvable: no solution lies among all 3 reachable states.\n",
        "",
    )


def test_names_cannot_steer_the_terminal(cli, tmp_path):
    (tmp_path / "roads.csv").write_text("from,to\na,\u202e[red]b\n", "utf-8")
    assert "\\u202e[red]b" in cli("route", tmp_path / "roads.csv", "--from", "a", "--to", "\u202e[red]b").out
    assert "\x1b" not in cli("klotski", ".\x1b./...").out


def test_rush_hour_with_one_board_and_with_many(cli, tmp_path):
    assert "1. B down 3\n2. A right 4\n" in cli("rush-hour", JAM).out
    path = tmp_path / "boards.txt"
    path.write_text(f"02 {JAM} 14\n\n{'o' * 12}AAxooo{'o' * 18}\n")
    assert [line.split("\t")[1] for line in cli("rush-hour", path).out.splitlines()] == ["2", "none"]
    assert [json.loads(line)["count"] for line in cli("rush-hour", path, "--layers", "--json").out.splitlines()] == [
        14,
        1,
    ]
    path.write_text(f"{JAM}\n{JAM[1:]}\n")
    assert "boards.txt, line 2: a Rush Hour board has 36" in cli("rush-hour", path).err


def test_maze(cli):
    assert cli("maze", "S#/.G").out == "S ██\n• G\ndown 1, right 1\nThe shortest path takes 2 steps.\n"
    assert cli("maze", "../..", "--from", "0,0", "--to", "1,1", "--diagonal").out.endswith("of length 1.41421356.\n")
    assert cli("maze", "S#G").out == "No path: walls part the start from the goal.\n"


def test_a_large_maze_is_drawn_within_the_width():
    grid = as_grid(["." * 500] * 300)
    lines = maze_picture(grid, [(0, col) for col in range(500)], 61).plain.splitlines()
    assert max(map(len, lines)) <= 61
    assert (lines[0][0], lines[0][-1]) == ("S", "G")


def test_scenarios_are_compared_with_their_lengths(cli, tmp_path):
    level, queries = tmp_path / "level.map", tmp_path / "level.scen"
    level.write_text("type octile\nheight 2\nwidth 3\nmap\n..T\n...\n")
    queries.write_text("version 1\n0\tmy maps/level.map\t3\t2\t0\t0\t2\t1\t2.41421\n\n")
    assert cli("maze", level, "--scenario", queries) == (0, "0,0\t1,2\t2.41421\t2.41421356\n", "")
    assert "1 of 1 lengths differ" in cli("maze", level, "--scenario", queries, "--no-diagonal").err
    queries.write_text("version 1\n0\tlevel.map\t3\t2\t2\t0\t2\t1\t1\n")
    assert "line 2: the start at row 0, column 2 is inside a wall" in cli("maze", level, "--scenario", queries).err


def test_route(cli):
    roads = SAMPLES / "roads.csv"
    assert cli("route", roads, "--from", "harbour", "--to", "Station").out.endswith("cost is 14.5, with 4 stops.\n")
    assert json.loads(cli("route", roads, "--from", "Station", "--to", "Harbour", "--json").out)["value"] == 16
    fewest = cli("route", roads, "--from", "Harbour", "--to", "Station", "--fewest-stops").out
    assert fewest == "● Harbour\n○ Lighthouse\n● Station\n2 stops, the fewest possible.\n"
    assert cli("route", roads, "--from", "Harbour", "--layers").out == "0\t1\n1\t2\n2\t3\ntotal\t6\n"
    assert cli("route", roads, "--from", "Market", "--to", "Market").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["klotski", "missing.txt"], "missing.txt: No such file"),
        (["klotski", "--count"], "use --shortest"),
        (["maze", "missing"], "missing: No such file"),
        (["maze", "S#/.G", "--start", "one"], "a row and a column"),
        (["route", SAMPLES / "roads.csv", "--from", "Harbor", "--to", "Station"], "did you mean 'Harbour'"),
        (["route", SAMPLES / "roads.csv", "--from", "Harbour"], "--to"),
    ],
)
def test_bad_input(cli, arguments, message):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_a_small_search_needs_no_numba_and_many_searches_get_it():
    code = f"""
import sys, clew
from clew.problems import Maze, Route, RushHour, SlidingBlocks
for problem in Maze("S./.G"), Route([(1, 2)], 1, 2), RushHour("{JAM}"), SlidingBlocks("A../..."):
    assert clew.shortest(problem).engine == "specialist"
assert "numba" not in sys.modules and "numpy" not in sys.modules
route = Route([(stop, stop + 1) for stop in range(2000)], 0, 2000)
while "numba" not in sys.modules:
    assert clew.shortest(route).value == 2000
"""
    subprocess.run([sys.executable, "-c", code], check=True)
