import json

import networkx as nx
import pytest

from clew.problems import Hamilton, KnightsTour
from clew.problems.knight.verify import verify


def tour_of(grid):
    turns = {int(turn): (row, col) for row, line in enumerate(grid) for col, turn in enumerate(line)}
    return [turns[turn] for turn in range(1, len(turns) + 1)]


@pytest.fixture
def kite(tmp_path):
    (tmp_path / "kite.csv").write_text("from,to\nNew York,b\nb,c\nc,New York\nc,d\n")
    return tmp_path / "kite.csv"


def test_knight_prints_a_numbered_tour_from_a1(cli):
    *board, files, moves = cli("knight", 8).out.splitlines()
    assert verify(KnightsTour(8, start="a1"), tour_of([line.split()[1:] for line in board]))
    assert files.split() == list("abcdefgh")
    assert moves.startswith("a1 ")


def test_a_large_board_is_bare_rows(cli):
    grid = [line.split() for line in cli("knight", "5x50", "--closed", "--start", "2:30").out.splitlines()]
    assert verify(KnightsTour(5, 50, start=(2, 30), closed=True), tour_of(grid))


def test_knight_counts_lists_and_refutes(cli):
    assert cli("knight", 5, "--count").out == "1728\n"
    assert cli("knight", 5, 5, "--count", "--start", "A1").out == "304\n"
    assert len(cli("knight", "3X4", "--all").out.splitlines()) == 16
    assert cli("knight", 5, "--closed").out.startswith("No closed tour: each jump changes colour")


@pytest.mark.parametrize("arguments", [["0"], ["eight"], ["3", "4", "5"], ["8", "--start", "z9"], ["8", "--best"], []])
def test_knight_refuses_bad_arguments(cli, arguments):
    status, out, err = cli("knight", *arguments)
    assert (status, out) == (2, "")
    assert err.startswith("error: ")


def test_hamilton_finds_counts_and_refutes(cli, kite):
    assert cli("hamilton", kite).out == "No Hamiltonian cycle: vertex d has degree 1.\n"
    assert cli("hamilton", kite, "--path", "--count").out == "2\n"
    assert cli("hamilton", kite, "--path", "--directed").out == "New York -> b -> c -> d\n"
    assert cli("hamilton", kite, "--path", "--start", "b", "--all").out == "b -> New York -> c -> d\n"
    assert "did you mean 'b'" in cli("hamilton", kite, "--start", "B").err


def test_fixed_edges_are_used_and_a_start_may_be_a_number(cli, tmp_path):
    edges = "1 2\n1 3\n1 4\n2 3\n2 4\n3 4\n-1\nFIXED_EDGES :\n1 2\n2 4\n-1\nEOF\n"
    file = tmp_path / "k4.hcp"
    file.write_text(f"TYPE : HCP\nDIMENSION : 4\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n{edges}")
    assert cli("hamilton", file, "--all", "--start", 3).out == "3 -> 1 -> 2 -> 4 -> 3\n"
    assert Hamilton.from_file(file, closed=False, start=3).n == 4


def test_a_file_of_many_graphs_gets_a_line_each(cli, tmp_path):
    file = tmp_path / "two.g6"
    file.write_bytes(b"".join(nx.to_graph6_bytes(g, header=False) for g in (nx.petersen_graph(), nx.cycle_graph(3))))
    assert cli("hamilton", file).out == "graph 1: no Hamiltonian cycle.\ngraph 2: 0 -> 1 -> 2 -> 0\n"
    objects = map(json.loads, cli("hamilton", file, "--count", "--json").out.splitlines())
    assert [(each["graph"], each["count"]) for each in objects] == [(1, 0), (2, 1)]
