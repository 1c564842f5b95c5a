"""The files that a trace is saved as."""

import json
import shutil
import subprocess
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.play import HOSTILE, Shouting

import clew
from clew.problems import Knapsack, Queens, Subsets
from clew.view.figure import keeps_columns
from clew.view.layout import tidy

SVG = "{http://www.w3.org/2000/svg}"
KNAPSACK = Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16)


@pytest.fixture
def saved(tmp_path):
    def saved(trace, suffix):
        trace.save(tmp_path / f"search.{suffix}")
        return (tmp_path / f"search.{suffix}").read_text(encoding="utf-8")

    return saved


def nodes_in(svg):
    return [each for each in ElementTree.fromstring(svg).iter(f"{SVG}g") if each.get("class", "").startswith("node")]


@given(st.lists(st.integers(0, 6), max_size=60))
def test_layout_keeps_order_and_room_and_centres_parents(reaches):
    parents = [-1, *(max(0, node - reach) for node, reach in enumerate(reaches))]
    x, children = tidy(parents), defaultdict(list)
    for node, parent in enumerate(parents):
        children[parent].append(node)
    level = [0]
    while level:
        assert all(x[right] - x[left] > 0.999 for left, right in pairwise(level))
        for node in filter(children.get, level):
            assert x[node] == pytest.approx((x[children[node][0]] + x[children[node][-1]]) / 2)
        level = [child for node in level for child in children[node]]
    assert min(x) == 0


def test_svg_of_four_queens(saved):
    nodes = nodes_in(saved(clew.trace(Queens(4)), "svg"))
    assert Counter(node.get("class") for node in nodes) == {"node entered": 8, "node pruned": 18, "node solution": 1}
    assert [node.findtext(f"{SVG}text") for node in nodes[:5]] == ["start", "a4", "a3", "b3", "c3"]
    assert all(node.findtext(f"{SVG}title") for node in nodes if node.get("class") == "node pruned")


def test_kinds_of_node_differ_in_shape(saved):
    shapes = {}
    for node in nodes_in(saved(clew.trace(KNAPSACK), "svg")):
        outline = [(part.tag, part.get("rx")) for part in node if part.get("fill") and part.tag != f"{SVG}text"]
        shapes[node.get("class")] = tuple(outline)
    assert len({shapes[f"node {kind}"] for kind in ("entered", "pruned", "bounded", "solution")}) == 4


def test_a_large_svg_folds_failures_and_accounts_for_every_node(saved):
    nodes = nodes_in(saved(clew.trace(Queens(8)), "svg"))
    folded = [int(texts[1].text) for node in nodes if len(texts := node.findall(f"{SVG}text")) == 2]
    assert len(nodes) < 50
    assert len(nodes) + sum(folded) == 877


def test_an_svg_fits_a_slide(saved):
    class Chain(clew.Problem):
        def root(self):
            return 0

        def children(self, depth):
            return [("on", depth + 1)] if depth < 5000 else []

    for trace in (clew.trace(Queens(7), "count"), clew.trace(Chain(), "layers"), clew.trace(Queens(5), "count")):
        picture = ElementTree.fromstring(saved(trace, "svg"))
        assert int(picture.get("width")) <= 1280 and int(picture.get("height")) <= 720


def test_dot_holds_the_whole_tree(saved):
    dot = saved(clew.trace(KNAPSACK), "dot")
    assert (dot.count("shape="), dot.count(" -> ")) == (13, 12)
    assert r'n0 [label="0\n0\n115"' in dot


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_reads_labels_as_text(saved):
    dot = saved(clew.trace(Shouting()), "dot")
    drawn = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True).stdout
    texts = {each.text for each in ElementTree.fromstring(drawn).iter(f"{SVG}text")}
    assert {*HOSTILE[:-1], r"\x1b[31m\x00\ud800"} <= texts


@pytest.mark.parametrize("problem", [Shouting(), Subsets(HOSTILE[:2])])
def test_labels_stay_text_in_svg(problem, saved):
    picture = ElementTree.fromstring(saved(clew.trace(problem), "svg"))
    assert {each.tag.removeprefix(SVG) for each in picture.iter()} <= {
        "svg",
        "title",
        "desc",
        "g",
        "rect",
        "path",
        "text",
    }
    assert HOSTILE[0] in "".join(picture.itertext())


def test_a_value_that_is_text_cannot_break_a_picture(saved):
    class Ranked(Shouting):
        def value(self, state):
            return state[0]

    picture = ElementTree.fromstring(saved(clew.trace(Ranked(), "best"), "svg"))
    assert r"The best value is \x1b[31m\x00\ud800" in "".join(picture.itertext())


@pytest.mark.parametrize(
    ("labels", "expected"),
    [(["12\n3."], True), (["....", "#..#"], True), (["start", "0,0"], False), (["0", "3"], False), (["start"], False)],
)
def test_drawings_in_characters_keep_their_columns(labels, expected):
    assert keeps_columns(labels) is expected


def test_version_1_is_still_what_is_written(saved):
    """A change that fails this needs a new version, and a player that still reads the sample."""
    sample = json.loads(Path(__file__).with_name("trace-version-1.json").read_text())
    written = json.loads(saved(clew.trace(KNAPSACK), "json"))
    assert sample["version"] == 1
    for node in written["nodes"]:  # Keys may be added within a version.
        node.pop("why", None)
    assert {key: written[key] for key in sample} == sample


def test_an_unknown_suffix_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(clew.InputError, match=r"tree\.png: a trace is saved as"):
        clew.trace(Queens(4)).save(tmp_path / "tree.png")
    assert not list(tmp_path.iterdir())


def test_the_command_saves_a_trace(cli, tmp_path):
    assert cli("queens", 4, "--first", "--trace", tmp_path / "TREE.SVG").status == 0
    assert len(nodes_in((tmp_path / "TREE.SVG").read_text(encoding="utf-8"))) == 27


def test_only_a_solution_on_a_board_is_drawn_in_a_notebook():
    assert clew.first(Queens(4))._repr_html_().startswith("<iframe")
    assert clew.first(Queens(3))._repr_html_() is None
    assert clew.count(Queens(4))._repr_html_() is None
    assert clew.first(Queens(100))._repr_html_() is None
