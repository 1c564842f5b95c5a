import io
import json
import subprocess
import sys

import pytest
from rich.console import Console

from clew.formats.squares import named_square, square_name
from clew.frontend.chessboard import QUEEN, Chessboard


def drawn(board, **keywords):
    console = Console(file=io.StringIO(), no_color=False, **keywords)
    console.print(board)
    return console.file.getvalue()


def test_a_board_is_drawn(cli):
    assert cli("queens", 4) == (0, "4 . Q . .\n3 . . . Q\n2 Q . . .\n1 . . Q .\n  a b c d\n1 3 0 2\n", "")


def test_a_large_board_is_one_line(cli):
    assert [len(line.split()) for line in cli("queens", "1,000").out.splitlines()] == [1000]


def test_the_other_verbs(cli):
    assert cli("queens", 4, "--all").out == "1 3 0 2\n2 0 3 1\n"
    assert cli("queens", 8, "--count", "--unique").out == "12\n"
    assert cli("queens", 3).out == "No solution.\n"
    assert json.loads(cli("queens", 4, "--json").out)["solution"] == [1, 3, 0, 2]


@pytest.mark.parametrize("flags", [["a1,B7"], ["a1 b7"], ["7:0", "--fixed", "1:1"], ["a1; b7; a1"]])
def test_fixed_squares(cli, flags):
    assert cli("queens", 8, "--all", "--fixed", *flags).out == "3 1 6 2 5 7 4 0\n4 1 3 6 2 7 5 0\n"


def test_a_stopped_count_is_marked(cli):
    status, out, _ = cli("queens", 20, "--count", "--node-limit", 1000)
    assert (status, out[:2]) == (3, ">=")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["eight"], "one whole number"),
        (["8.5"], "one whole number"),
        (["9" * 5000], "one whole number"),
        (["99999999999"], "at most"),
        ([8, "--fixed", "a9"], "off the 8 x 8 board"),
        ([8, "--fixed", "i1"], "off the 8 x 8 board"),
        ([8, "--fixed", "8:0"], "off the 8 x 8 board"),
        ([8, "--fixed", "0,3"], "ROW:COL"),
        ([8, "--fixed", "a1,c1"], "two queens in row 7"),
    ],
)
def test_bad_input(cli, arguments, message):
    status, out, err = cli("queens", *arguments)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(("given", "status", "out"), [(b"8\r\n", 0, "92\n"), (b"", 2, ""), (b"8 9", 2, "")])
def test_the_size_comes_from_standard_input(cli, monkeypatch, given, status, out):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
    assert cli("queens", "--count")[:2] == (status, out)


def test_small_searches_never_import_numba():
    code = """
import sys
from clew.cli import app
for line in ["8", "14", "100000", "10 --count --unique", "10 --all", "50 --fixed a1", "12 --fixed a1,b3,c5,d2"]:
    assert app.run(["queens", *line.split()]) == 0
assert not {"numba", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_a_colour_terminal_gets_a_chequered_board():
    lines = drawn(Chessboard(2, 2, {(0, 1): QUEEN}), force_terminal=True, color_system="truecolor").splitlines()
    assert QUEEN in lines[0]
    assert lines[1].index("181;136;99") < lines[1].index("240;217;181")  # a1 is dark.


def test_marks_line_up_and_a_narrow_terminal_gets_no_board():
    board = Chessboard(2, 3, {(0, 0): "1", (1, 2): "12"})
    assert drawn(board, force_terminal=False) == "2  1  .  .\n1  .  . 12\n   a  b  c\n"
    assert drawn(board, force_terminal=False, width=9) == ""


def test_square_names_go_both_ways():
    for square in [(0, 0), (799, 25), (3, 26), (5, 701), (5, 702)]:
        assert named_square(square_name(square, 800), 800) == square
