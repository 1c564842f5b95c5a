"""What is typed into the playground, or into a user's file, is what is searched, and is never lost."""

import math
import sys
from functools import partial
from itertools import permutations
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from support.play import in_firefox_too, press

from clew.cli.userclass import blaming_user, load_problem
from clew.errors import InputError
from clew.frontend.exhibit import own_exhibit
from clew.web.catalog import EXHIBITS
from clew.web.server import serving

pytestmark = pytest.mark.xdist_group("browser")

WALK = """import clew
from walk_limits import GOAL

class Walk(clew.Problem):
    def __init__(self):
        self.seen = set()
    def root(self):
        return 0
    def children(self, n):
        yield "+1", n + 1
    def promising(self, n):
        new = n not in self.seen
        self.seen.add(n)
        return new and n < 9
    def is_solution(self, n):
        return n == GOAL
"""


@pytest.fixture
def own_file(tmp_path, page, visit, monkeypatch):
    """Serve a user's file, and give a function that edits it and reloads the page."""
    monkeypatch.setattr(sys, "path", sys.path[:])

    def edit(name, text):
        (tmp_path / name).write_text(text)
        page.reload()

    edit("walk_limits.py", "GOAL = 3")
    edit("walk.py", WALK)
    with serving([own_exhibit(partial(load_problem, str(tmp_path / "walk.py"), []), blaming_user)]) as server:
        visit("", server)
        yield edit
        page.goto("about:blank")
    sys.modules.pop("walk_limits", None)


def test_each_search_has_a_fresh_instance_of_the_file_as_it_is_now(page, own_file):
    narration = page.locator(".narration")
    own_file("walk.py", WALK)
    expect(narration).to_have_text("Found a solution after 4 nodes.")
    own_file("walk.py", WALK.replace("n < 9", "n < 2"))
    expect(page.locator(".node.pruned title")).to_have_text("n < 2 is false, with n = 2")
    own_file("walk_limits.py", "GOAL = 1  # Nearer")
    expect(narration).to_have_text("Found a solution after 2 nodes.")


def test_a_slip_in_a_class_is_shown_with_its_line(page, own_file):
    for right, wrong, message in [
        ("return n == GOAL", "n == GOAL", "line 15: Walk.is_solution never returns"),
        ("return new and", "new and", "line 11: Walk.promising never returns"),
        ("return 0", "0", "line 7: Walk.root returns nothing"),
        ("children(self, n)", "children(n)", "line 9: Walk.children lacks `self`"),
        ("def promising", "def promissing", "line 11: Walk has `promissing`"),
        ("def root(self):", "def root(self)", "line 7: SyntaxError"),
    ]:
        own_file("walk.py", WALK.replace(right, wrong))
        expect(page.get_by_role("alert")).to_contain_text(message)


def test_typed_input_survives_another_tab_and_an_example(page, visit):
    visit("subset-sum")
    amounts = page.get_by_label("Amounts")
    amounts.fill("6 7 8")
    page.get_by_role("link", name="Subsets").click()
    expect(page.get_by_role("textbox", name="Items")).to_be_visible()
    page.get_by_role("link", name="Subset sum").click()
    expect(amounts).to_have_value("6 7 8")
    page.get_by_label("Example").select_option("Three answers")
    expect(amounts).to_have_value("5 6 10 11 16")
    page.get_by_label("Example").select_option("Your own")
    expect(amounts).to_have_value("6 7 8")
    expect(page.locator(".narration")).to_contain_text("Found 1 solution")


@in_firefox_too
def test_roads_are_read_as_meant_or_refused(page, visit):
    visit("route?from=A&to=C&roads=A-C:1")
    for roads, cost in (("A-B 4 B-C 5", "9"), ("A-B:2,5 B–C:1", "3.5"), ("C->A:1 A->B:2 B-C:4", "6")):
        page.get_by_label("Roads").fill(roads)
        expect(page.locator(".narration")).to_contain_text(f"costs {cost},")
    page.get_by_label("Roads").fill("A-B:4 B-C")
    expect(page.get_by_role("alert")).to_contain_text("B-C has no cost")


def test_only_one_way_roads_have_arrowheads(page, visit):
    visit(f"route?{urlencode({'from': 'C', 'to': 'A', 'roads': 'A-B:4 B-C:5 A=>C:1'})}")
    expect(page.locator(".narration")).to_contain_text("costs 9,")
    assert page.locator(".graph .edge").get_attribute("d").count("M") == 5 + 1


@pytest.mark.parametrize(
    ("tab", "inputs", "message"),
    [
        ("color", {"edges": "a b b c"}, "join the ends of each edge"),
        ("hamilton", {"edges": "a b b c c d d e a c"}, "join the ends of each edge"),
        ("route", {"from": "A", "to": "C", "roads": "A-B-4 B-C-5"}, "in 'A-B-4', put a colon before a cost"),
    ],
)
def test_what_would_be_some_other_graph_is_refused(tab, inputs, message):
    with pytest.raises(InputError, match=message):
        next(each for each in EXHIBITS if each.key == tab).trace(inputs, None)


@pytest.mark.parametrize("edges", ["a,b b,c", "a->b b->c", "a–b, b – c"])
def test_edges_are_read_as_meant(page, visit, edges):
    visit(f"color?{urlencode({'edges': edges, 'verb': 'solutions'})}")
    expect(page.locator(".vertex .name")).to_have_text(["a", "b", "c"])
    expect(page.locator(".narration")).to_contain_text("Found 12 solutions")


def test_a_graph_on_the_samples_vertices_has_its_own_layout(page, visit):
    edges = ["AD", "BE", "CF", "AB", "BC", "CD", "DE", "EF", "FG", "GA"]
    visit(f"hamilton?edges={'+'.join(map('-'.join, edges))}")
    discs = {each.locator(".name").text_content(): each.locator(".disc") for each in page.locator(".vertex").all()}
    boxes = {name: disc.bounding_box() for name, disc in discs.items()}
    at = {name: (box["x"], box["y"]) for name, box in boxes.items()}
    for u, v, other in permutations(at, 3):
        if u + v in edges:
            way = [[a + (b - a) * share / 50 for a, b in zip(at[u], at[v], strict=True)] for share in range(51)]
            assert min(math.dist(point, at[other]) for point in way) > boxes[other]["width"] / 2


@pytest.mark.parametrize("drawn", ["  AA\nBBCC", "    A A\nB B C C"])
def test_a_map_is_as_typed(page, visit, drawn):
    visit("map?verb=solutions")
    press(page, "Edit the map")
    page.get_by_role("textbox", name="Map").fill(drawn)
    expect(page.locator(".map .region")).to_have_count(3)
    page.reload()
    expect(page.locator(".narration")).to_contain_text("Found 12 solutions")
    a, b, c = (each.bounding_box()["x"] for each in page.locator(".map .region").all())
    assert b < a == pytest.approx(c, abs=2)


def test_the_page_asks_which_car_must_get_out(page, visit):
    visit("rush-hour?board=AA../..B./XXB./....")
    expect(page.get_by_role("alert")).to_contain_text("either A or X could be the red car")
    press(page, "X must get out")
    expect(page.locator(".piece.hero")).to_have_attribute("data-name", "X")
    expect(page.get_by_label("Red car")).to_have_value("X")
