"""The player in a browser: in the playground, in a saved file, and in a notebook."""

import re
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.play import HOSTILE, Shouting, in_firefox_too, press

import clew
from clew import problems
from clew.frontend.exhibit import own_exhibit
from clew.view import page as pages
from clew.view.layout import tidy
from clew.web.catalog import EXHIBITS
from clew.web.server import serving

pytestmark = pytest.mark.xdist_group("browser")


@in_firefox_too
def test_scrubbing_keeps_board_tree_code_and_counts_in_step(page, visit):
    visit("queens/watch")
    nodes, narration = page.locator(".tree .node"), page.locator(".narration")
    expect(narration).to_have_text("Found a solution after 27 nodes.")
    expect(nodes).to_have_count(27)
    page.get_by_role("slider", name="Step").fill("3")
    expect(narration).to_contain_text("b3 is attacked by a4")
    expect(nodes).to_have_count(4)
    expect(page.locator(".board .queen")).to_have_count(2)
    expect(page.locator(".board .ray")).to_have_count(1)
    expect(page.locator(".code .lit").first).to_contain_text("if not promising(node)")
    expect(page.locator(".counts dd")).to_have_text(["4", "2", "2", "0"])
    for name, step in (("Forward", 4), ("Back", 3), ("End", 30), ("Start", 0), ("Next solution", 30), ("Back", 29)):
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.locator(".position")).to_have_text(f"{step} / 30")
    expect(page).to_have_url(re.compile(r"#queens/watch\?step=29$"))
    page.reload()
    expect(page.locator(".position")).to_have_text("29 / 30")


def test_keys_and_playing(page, visit):
    page.emulate_media(reduced_motion="no-preference")
    visit("subset-sum")
    for key, step in (("Home", 0), ("ArrowRight", 1), ("Shift+ArrowRight", 11), ("ArrowLeft", 10), ("s", 5)):
        page.keyboard.press(key)
        expect(page.locator(".position")).to_have_text(f"{step} / 21")
    for key in "]]]] ":
        page.keyboard.press(key)
    expect(page.locator(".narration")).to_have_text("Found 1 solution in 15 nodes.")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_clicking_a_node_shows_its_state(page, visit):
    visit("knapsack")
    page.locator("[data-node='3']").click()
    expect(page.locator(".totals")).to_have_text("profit 120 · weight 17")
    expect(page.locator(".item.taken")).to_have_count(3)
    expect(page.locator(".tree .node")).to_have_count(13)


def test_a_folded_subtree_opens_on_a_click(page, visit):
    visit("queens/watch?n=6")
    folded, nodes = page.locator(".node:has(.folded)").first, page.locator(".tree .node")
    before = nodes.count()
    folded.locator("text").first.click()
    expect(nodes).to_have_count(before + 6)


def test_all_of_eight_queens_takes_few_elements_however_it_is_seen(page, visit):
    visit("queens/watch?n=8&verb=solutions")
    expect(page.locator(".counts dd")).to_have_text(["15,721", "2,057", "13,664", "92"])
    page.get_by_label("Fold failures").uncheck()
    assert page.locator(".tree *").count() < 100
    for _ in range(10):
        page.get_by_role("button", name="Zoom in").click()
    page.mouse.move(800, 400)
    page.mouse.wheel(0, 100)
    assert 0 < page.locator(".tree .node").count() < 300
    before = page.locator(".tree .twig").get_attribute("d")
    page.mouse.down()
    page.mouse.move(500, 400)
    page.mouse.up()
    expect(page.locator(".tree .twig")).not_to_have_attribute("d", before)
    page.keyboard.press("0")
    expect(page.locator(".tree .node")).to_have_count(0)


def test_the_page_lays_a_tree_out_as_the_still_pictures_do(page, visit):
    visit("subsets")
    parents = [node.parent for node in clew.trace(problems.Queens(6), "count").nodes]
    script = """async (parents) => {
        const { layOut } = await import("/view/static/layout.js");
        const nodes = parents.map((parent) => ({ parent }));
        const children = parents.map((_, node) => [...parents.keys()].filter((child) => parents[child] === node));
        const { column, least } = layOut({ nodes, children, depth: [] }, () => true);
        return [...column].map((each) => each - least);
    }"""
    assert page.evaluate(script, parents) == pytest.approx(tidy(parents))


def test_a_maze_shows_three_live_layers(page, visit):
    visit("maze?grid=S..../...../....G&step=7")
    cells = [
        page.locator(f"path.shade.{name}").get_attribute("d").count("M")
        for name in ("forgotten", "previous", "current", "next")
    ]
    assert cells == [1 + 2, 3, 3, 1]


def test_editing_an_input_searches_again_or_explains(page, visit):
    visit("subset-sum")
    page.get_by_label("Target").fill("thirteen")
    expect(page.get_by_role("alert")).to_contain_text("'thirteen' is not a number")
    page.get_by_label("Target").fill("9")
    expect(page.locator(".narration")).to_contain_text("Found 2 solutions")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_label("Example").select_option("Three answers")
    expect(page.locator(".narration")).to_contain_text("Found 3 solutions")
    expect(page).to_have_url(re.compile(r"amounts=5\+6\+10\+11\+16&target=21$"))


def test_every_view_draws_each_step_at_phone_width_in_the_dark(page, visit):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    sweep = """(slider) => {
        for (let step = 0; step <= slider.max; step += Math.ceil((slider.max + 1) / 12)) {
            slider.value = step;
            slider.dispatchEvent(new Event("input"));
            if (/undefined|NaN|null/.test(document.querySelector(".player").outerHTML)) return step;
        }
    }"""
    small = {"klotski": "&layout=BAAC/.AA./..../....", "knight": "&rows=3&cols=4&start=a1"}
    for exhibit in EXHIBITS:
        for verb in map(str, exhibit.goals):
            visit(f"{exhibit.key}/watch?verb={verb}{small.get(exhibit.key, '')}")
            assert page.get_by_role("slider", name="Step").evaluate(sweep) is None, (exhibit.key, verb)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 27)")
    page.get_by_role("button", name="Light or dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 243, 238)")


@in_firefox_too
def test_a_saved_file_plays_with_no_server(page, tmp_path):
    clew.trace(problems.Queens(4)).save(tmp_path / "queens.html")
    fetched = []
    page.on("request", lambda request: request.url.startswith("data:") or fetched.append(request.url))
    page.goto(f"{(tmp_path / 'queens.html').as_uri()}#step=4")
    expect(page.locator(".tree .node")).to_have_count(5)
    page.keyboard.press("End")
    expect(page.locator(".board .queen.solution")).to_have_count(4)
    expect(page).to_have_url(re.compile("#step=30$"))
    assert set(fetched) <= {(tmp_path / "queens.html").as_uri()}


def test_the_pointer_finds_a_pruned_dots_tooltip(page, tmp_path):
    clew.trace(problems.Queens(7), "count").save(tmp_path / "queens.svg")
    page.goto((tmp_path / "queens.svg").as_uri())
    script = """() => [...document.querySelectorAll("path > title")].slice(0, 50).map(({ parentNode: dot }) => {
        const { x, y, width, height } = dot.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2).textContent.includes("is attacked by");
    })"""
    assert page.evaluate(script) == [True] * 50


def test_the_player_still_reads_version_1(page):
    sample = (Path(__file__).parents[1] / "view" / "trace-version-1.json").read_text()
    page.set_content(pages.page("Sample", sample, "saved.js", "items"))
    expect(page.locator(".tree .node")).to_have_count(13)
    expect(page.locator(".totals")).to_have_text("profit 90 · weight 12 · bound 98")


def test_calls_light_their_own_source_and_stay_text(page, tmp_path):
    @cache
    def echo(text, times):
        if not times:
            return "<img src=x>"
        return echo(text, 0) + echo(text, 0)

    clew.trace(lambda: echo(HOSTILE[0], 1)).save(tmp_path / "calls.html")
    page.goto(f"{(tmp_path / 'calls.html').as_uri()}#step=1")
    lit, node = page.locator(".code .lit"), page.locator("[data-node='1']")
    expect(lit).to_have_text(["def echo(text, times):", "return echo(text, 0) + echo(text, 0)"])
    expect(page.locator(".board code")).to_have_text([repr(HOSTILE[0]), "0"])
    expect(node).not_to_contain_text("→")
    press(page, "Forward")
    expect(lit).to_have_text(['return "<img src=x>"'])
    expect(node).to_contain_text("→ '<img src=x>'")
    press(page, "Forward")
    expect(page.locator(".narration")).to_contain_text("is in the cache: '<img src=x>'")
    expect(page.locator(".counts dd")).to_have_text(["3", "1", "1"])
    assert page.locator("main script, main img").count() == 0


def test_labels_stay_text_in_a_file_and_in_the_playground(page, visit, tmp_path):
    def is_all_text():
        expect(page.locator(".node > text").nth(2)).to_have_text(HOSTILE[1])
        page.keyboard.press("Home")
        expect(page.locator(".board .label")).to_have_text(HOSTILE[0])
        return page.locator("main script, main img, .heading b").count() == 0

    clew.trace(Shouting()).save(tmp_path / "shouting.html")
    page.goto((tmp_path / "shouting.html").as_uri())
    assert is_all_text()
    expect(page).to_have_title(repr(Shouting()))
    with serving([own_exhibit(Shouting, nullcontext)]) as server:
        visit("", server)
        assert is_all_text()
        page.goto("about:blank")  # Before its server goes, or it may yet ask for its icon.


def test_a_notebook_shows_traces_and_solutions(page):
    square = [("a", "b"), ("b", "c"), ("c", "d"), ("d", "a")]
    first, best, shortest = (partial(verb, engine="python") for verb in (clew.first, clew.best, clew.shortest))
    shown = [
        (clew.trace(problems.Queens(4)), ".tree .node", 27),
        (first(problems.Queens(8)), ".queen", 8),
        (first(problems.KnightsTour(3, 4)), ".stop", 11),
        (best(problems.Knapsack({"x": 4, "y": 3}, {"x": 2, "y": 2}, 3)), ".item.taken", 1),
        (first(problems.SubsetSum([3, 4, 5, 6], 13)), ".item.taken", 3),
        (best(problems.Coloring(square)), ".vertex.paint-1", 2),
        (first(problems.Hamilton(square)), ".vertex.solved", 4),
        (shortest(problems.Route(square, "a", "c")), ".vertex.solved", 3),
        (shortest(problems.Maze("S#/.G")), ".trail.solved[d='M0.5 0.5L0.5 1.5L1.5 1.5']", 1),
        (shortest(problems.RushHour("AAB./..B./..../....")), ".hero[style*='translate(2px, 0px)']", 1),
    ]
    for value, selector, count in shown:
        page.set_content(value._repr_html_())
        expect(page.frame_locator("iframe").locator(selector)).to_have_count(count)


def test_a_pruned_node_says_why_and_the_link_follows_it(page, visit):
    visit("subset-sum")
    node, why = page.locator("[data-node='3']"), "12 + the next item 6 is over 13"
    expect(node.locator("title")).to_have_text(why)
    node.click()
    expect(page).to_have_url(re.compile(r"#subset-sum\?node=3$"))
    page.reload()
    expect(page.locator(".narration")).to_have_text(f"Sum 12 is not promising: {why}.")


def test_a_link_opens_a_node_inside_a_folded_subtree(page, tmp_path):
    clew.trace(problems.Queens(6)).save(tmp_path / "queens.html")
    page.goto(f"{(tmp_path / 'queens.html').as_uri()}#step=100&node=5")
    expect(page.locator(".node.current")).to_have_attribute("data-node", "5")
    page.locator("[data-node='2']").click()
    expect(page).to_have_url(re.compile("#step=100&node=2$"))


def test_a_bound_is_told_unrounded(page, visit):
    visit("knapsack?values=14+2&weights=2+3&capacity=3&node=1")
    expect(page.locator(".totals")).to_have_text("profit 14 · weight 2 · bound 14.67")
    expect(page.locator(".narration")).to_contain_text("bound 14.67, rounded down to 14, cannot beat 14")


@in_firefox_too
def test_nodes_are_chosen_by_keyboard(page, visit):
    visit("queens/watch")
    page.get_by_role("button", name="Show the whole tree").focus()
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".narration")).to_contain_text("b3 is attacked by a4")
    page.keyboard.press("ArrowUp")
    expect(page.locator(".node.current > text")).to_have_text("a4")


@in_firefox_too
def test_keys_work_after_a_button_or_a_list_has_the_focus(page, visit):
    visit("subset-sum")
    page.get_by_label("Example").focus()
    for key in ("Home", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".position")).to_have_text("1 / 21")
    expect(page.get_by_label("Example")).to_have_value("Textbook")
    page.get_by_role("slider", name="Speed").click(position={"x": 2, "y": 14})
    page.keyboard.press("ArrowRight")
    expect(page.locator(".position")).to_have_text("2 / 21")
    press(page, "Start")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


@in_firefox_too
def test_a_low_screen_shows_the_controls_and_no_editor_covers_the_board(page, visit):
    page.set_viewport_size({"width": 1366, "height": 640})
    for view in ("map", "maze?step=3", "route", "rush-hour/watch?board=AA../..../..../....", "queens"):
        visit(view)
        for button in page.get_by_role("button", name="Edit the").all():
            button.click()
            editor, board = page.locator("textarea").bounding_box(), page.locator(".stage").bounding_box()
            assert editor["x"] + editor["width"] <= board["x"]
        assert page.evaluate("document.documentElement.scrollHeight") == 640
        expect(page.locator("button.primary")).to_be_in_viewport(ratio=1)
        assert page.locator(".stage").bounding_box()["height"] > 300


def test_the_board_and_the_inputs_name_squares_alike(page, visit):
    visit("queens/watch?fixed=b4&step=1")
    expect(page.locator(".coordinate")).to_have_text([*"abcd", *"4321"])
    expect(page.locator(".node.current > text")).to_have_text("b4")


def test_the_knights_default_start_is_on_any_board(page, visit):
    visit("knight/watch?rows=3&cols=4")
    expect(page.locator(".narration")).to_contain_text("Found a solution")


@pytest.mark.parametrize(("verb", "steps"), [("reachable", 6), ("layers", 2)])
def test_a_maze_ends_on_the_path_that_its_search_found(page, visit, verb, steps):
    visit(f"maze?grid=S.G/.%23./...&verb={verb}")
    expect(page.locator(".narration")).to_contain_text(f"to the goal takes {steps} steps")
    assert page.locator(".trail.solved").get_attribute("d").count("L") == steps


def test_a_cell_that_a_star_has_expanded_is_not_drawn_as_waiting(page, visit):
    visit("maze?verb=shortest&diagonal=1")
    trace = next(each for each in EXHIBITS if each.key == "maze").trace({"diagonal": "1"}, "shortest")
    done = {trace.nodes[node].mark for _, node in trace.steps}
    for shade, cells in (("forgotten", done), ("next", {node.mark for node in trace.nodes} - done)):
        drawn = re.findall(r"M(\d+) (\d+)", page.locator(f"path.shade.{shade}").get_attribute("d"))
        assert sorted(25 * int(y) + int(x) for x, y in drawn) == sorted(cells)
    expect(page.locator(".narration")).to_contain_text("costs 24.3137")
