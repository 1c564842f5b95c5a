import json

import networkx as nx
import pytest

from clew.formats.graph_files import read_graph
from clew.problems.coloring.terminal import painted


@pytest.fixture
def color(cli, tmp_path):
    def run(content, *flags):
        (tmp_path / "graph").write_text(content)
        return cli("color", tmp_path / "graph", *flags)

    return run


TEXTBOOK = "1 2\n1 3\n1 4\n2 3\n3 4\n"


def test_the_fewest_colours(color):
    status, out, _ = color(TEXTBOOK)
    assert status == 0 and out.startswith("Chromatic number: 3\ncolour 0: 1\ncolour 1: 2, 4\ncolour 2: 3\nAt least 3")
    answer = json.loads(color(TEXTBOOK, "--json").out)
    assert (answer["value"], answer["solution"]) == (3, {"1": 0, "2": 1, "3": 2, "4": 1})


def test_a_given_number_of_colours(color):
    assert color(TEXTBOOK, "--colors", 3).out == "colour 0: 1\ncolour 1: 2, 4\ncolour 2: 3\n"
    assert color(TEXTBOOK, "--colors", 2).out.startswith("No colouring with 2 colours: these 3 vertices are a clique")
    assert color(TEXTBOOK, "--colors", 3, "--count").out == "6\n"
    assert color(TEXTBOOK, "--colors", 3, "--all", "--unique").out == "1=0 2=1 3=2 4=1\n"


def test_loops(color):
    refused = color("a b\nb b\nb c\n")
    assert "loop at b" in refused.out and "--drop-loops" in refused.err
    assert color("a b\nb b\nb c\n", "--colors", 3, "--count", "--drop-loops").out == "12\n"


def test_a_timetable(color):
    assert color("student,exam\nAnn,Art\nAnn,Latin\nBo,Latin\nBo,Maths\n").out.splitlines() == [
        "Fewest slots: 2",
        "slot 1: Art, Maths",
        "slot 2: Latin",
        "At least 2, as these 2 exams all clash with one another: Latin, Maths.",
    ]


def test_many_graphs(color):
    assert color("Bw\nA_\n").out == "graph 1: 3\ngraph 2: 2\n"
    assert color("Bw\nA_\n", "--colors", 3, "--count").out == "6\n6\n"
    assert [json.loads(line)["graph"] for line in color("Bw\nA_\n", "--json").out.splitlines()] == [1, 2]


def test_at_a_limit(color):
    status, out, _ = color(nx.to_graph6_bytes(nx.gnp_random_graph(200, 0.5, seed=1)).decode(), "--node-limit", 2000)
    assert status == 3 and out.startswith("Chromatic number: between ") and "clique" in out.splitlines()[-1]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--count"], "--count needs --colors"),
        (["--best", "--colors", 3], "leave out --colors"),
        (["--format", "png"], "format must be one of"),
        (["--columns", "1"], "two columns"),
    ],
)
def test_flags_that_make_no_sense(color, flags, message):
    status, _, err = color(TEXTBOOK, *flags)
    assert status == 2 and message in err


def test_names_cannot_steer_the_terminal(color):
    assert "\x1b" not in color("a,b\x1b[31m\nb\x1b[31m,c\n").out
    assert color('"a\nb",c\n').out.splitlines()[-1].endswith("others: a\\nb, c.")


def test_a_map_is_painted(tmp_path):
    (tmp_path / "map").write_text("aab\n.bb\n")
    regions = read_graph(tmp_path / "map")
    picture = painted(regions, {"a": 0, "b": 1}, 80)
    assert picture.plain == "a   b \n      \n" and len({span.style for span in picture.spans}) == 2
    assert painted(regions, {"a": 0, "b": 1}, 2) is None


def test_output_writes_the_timetable(color, tmp_path):
    exams, path = "student,exam\nAda,Art\nAda,=Maths\nBo,=Maths\nBo,Music\n", tmp_path / "slots.csv"
    assert color(exams, "--output", path).status == 0
    header, *rows = (line.split(",") for line in path.read_text().splitlines())
    slots = {exam: int(slot) for slot, exam in rows}
    assert header == ["slot", "exam"] and slots["Art"] == slots["Music"] == 3 - slots["'=Maths"]
    assert color(TEXTBOOK, "--colors", 3, "--output", path).status == 0
    assert path.read_text().startswith("colour,vertex\n0,")
    assert "does not go with --count" in color(TEXTBOOK, "--colors", 3, "--count", "--output", path).err
    assert "overwrite" in color(TEXTBOOK, "--output", tmp_path / "graph").err
