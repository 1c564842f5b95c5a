"""The games, played in a browser."""

import os
import re

import pytest
from playwright.sync_api import expect
from support.play import click, drag, in_firefox_too, on_screen, press

from clew.web.catalog import EXHIBITS

pytestmark = pytest.mark.xdist_group("browser")


@in_firefox_too
def test_four_queens_with_an_undo_and_a_removal(page, visit):
    visit("queens")
    queens, notice = page.locator(".entries li"), page.get_by_role("status")
    expect(page.get_by_role("heading", name="Current queens")).to_be_visible()
    click(page, "a4", "c3")
    expect(queens).to_have_text(["a4", "c3"])
    expect(page.locator("[data-state=attacked]")).to_have_count(13)
    click(page, "c2")
    expect(notice).to_have_text("c2 is attacked by a4 along a diagonal, and by c3 along its file.")
    expect(page.locator(".ray")).to_have_count(2)
    click(page, "b1")
    expect(notice).to_contain_text("No safe square is left")
    press(page, "Undo")
    expect(queens).to_have_text(["a4", "c3"])
    press(page, "Hint")
    expect(notice).to_have_text("This position cannot be completed, and taking back one queen is not enough.")
    click(page, "c3", "a4")
    expect(queens).to_have_count(0)
    press(page, "Undo")
    expect(queens).to_have_text(["a4"])
    click(page, "a4")
    expect(queens).to_have_count(0)
    for count, square in enumerate(("b4", "d3", "a2", "c1"), 1):
        click(page, square)
        expect(queens).to_have_count(count)
    expect(notice).to_contain_text("Solved")


def test_queens_by_keyboard_then_by_link_then_solved_from_here(page, visit):
    visit("queens?n=8")
    page.locator("[data-square=a8]").focus()
    for key in ("Enter", "ArrowDown", *["ArrowRight"] * 4, "Space"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"#queens\?n=8&moves=a8\.e7$"))
    page.reload()
    press(page, "Hint")
    expect(page.get_by_role("status")).to_have_text("This position can be completed. Try h6.")
    press(page, "Solve from here")
    expect(page.locator(".entries li")).to_have_text(["a8", "e7", "h6", "f5", "c4", "g3", "b2", "d1"])
    press(page, "Undo")
    expect(page.locator(".entries li")).to_have_count(7)
    page.get_by_role("link", name="Watch the search from here").click()
    expect(page.locator(".queen.ghost")).to_have_count(7)


def test_a_link_with_an_illegal_move_opens_the_game_at_its_start(page, visit):
    visit("queens?moves=a1.b2")
    expect(page.get_by_role("alert")).to_contain_text("b2 is attacked by a1")
    expect(page.locator("[data-state=safe]")).to_have_count(16)


def test_a_knights_tour(page, visit):
    visit("knight?rows=3&cols=4")
    click(page, "a1", "a2")
    expect(page.get_by_role("status")).to_have_text("The knight cannot jump to a2.")
    expect(page.locator("[data-state='in reach']")).to_have_count(2)
    press(page, "Solve from here")
    expect(page.get_by_role("status")).to_contain_text("Solved: all 12 squares")


def test_klotski_is_finished_by_dragging_as_the_hints_say(page, visit):
    # Painting is dear, so the opening comes by link unless the run is thorough.
    by_hand = 81 if os.environ.get("CLEW_THOROUGH") else 12
    advised = next(each for each in EXHIBITS if each.key == "klotski").play({}, []).advice().moves
    page.set_viewport_size({"width": 730, "height": 720})
    visit(f"klotski?moves={'.'.join(advised[: 81 - by_hand])}")
    left, top = on_screen(page, 0.5, 0.5)
    side, hint = on_screen(page, 1.5, 0)[0] - left, page.get_by_role("button", name="Hint").bounding_box()
    for needed in range(by_hand, 0, -1):
        page.wait_for_function("n => document.querySelector('.countdown dd').textContent == n", arg=needed)
        page.mouse.click(hint["x"] + 9, hint["y"] + 9)
        start = int(page.locator(".course").get_attribute("data-move").split("-")[0])
        cells = [complex(start % 4, start // 4)]
        for heading in re.findall("up|down|left|right", page.locator(".notice").text_content()):
            cells.append(cells[-1] + {"up": -1j, "down": 1j, "left": -1, "right": 1}[heading])
        drag(page, *[(left + cell.real * side, top + cell.imag * side) for cell in cells])
    expect(page.get_by_role("status")).to_have_text("Solved in 81 moves.")


@in_firefox_too
def test_cars_stop_at_obstacles_and_keys_extend_a_move(page, visit):
    visit("rush-hour?board=....../...B../AA.B../....../....../......")
    moves, needed = page.locator(".entries li"), page.locator(".countdown dd")
    expect(needed).to_have_text("2")
    drag(page, on_screen(page, 0.5, 2.5), on_screen(page, 5.5, 4.5))
    expect(moves).to_have_text(["A →"])
    page.get_by_role("button", name="Piece B").focus()
    for key in ("ArrowLeft", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(moves).to_have_text(["A →", "B ↓↓"])
    expect(needed).to_have_text("1")
    page.emulate_media(reduced_motion="no-preference")
    press(page, "Solve from here")
    expect(page.get_by_role("status")).to_have_text("Solved in 3 moves.")


@in_firefox_too
def test_drawing_a_maze_changes_its_search(page, visit):
    visit("maze?grid=S..../...../....G&verb=shortest")
    narration = page.locator(".narration")
    expect(narration).to_contain_text("costs 6")
    drag(page, on_screen(page, 2.5, 0.5), on_screen(page, 2.5, 2.5))
    expect(narration).to_contain_text("There is no solution")
    drag(page, on_screen(page, 4.5, 2.5), on_screen(page, 1.5, 2.5))
    expect(narration).to_contain_text("costs 3")
    page.locator(".board").focus()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(re.escape("grid=S.%23../..%23../%23G%23..")))


def test_a_maze_flows_as_it_opens_and_again_after_each_stroke(page, visit):
    page.emulate_media(reduced_motion="no-preference")
    visit("maze?grid=S.../...G")
    page.get_by_role("slider", name="Speed").fill("4")
    expect(page.locator(".narration")).to_contain_text("Reached 8 states in 5 layers.")
    page.evaluate(
        "new MutationObserver(() => (window.flowed ||= !!document.querySelector('.icon.pause')))"
        ".observe(document.body, { childList: true, subtree: true })"
    )
    drag(page, on_screen(page, 1.5, 0.5))
    expect(page.locator(".narration")).to_contain_text("Reached 7 states in 6 layers.")
    assert page.evaluate("window.flowed")


def test_a_game_survives_watching_and_starting_over(page, visit):
    visit("queens?n=6&moves=b6.d5")
    queens = page.locator(".entries li")
    page.get_by_role("link", name="Watch the search", exact=True).click()
    page.get_by_label("Given queens").fill("z9 a1 b1")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_role("link", name="By hand").click()
    expect(queens).to_have_text(["b6", "d5"])
    expect(page.get_by_role("alert")).to_be_hidden()
    press(page, "Start over")
    expect(queens).to_have_count(0)
    press(page, "Undo")
    expect(queens).to_have_text(["b6", "d5"])


def test_a_hint_stays_while_the_pointer_moves(page, visit):
    visit("queens?moves=b4")
    press(page, "Hint")
    expect(page.get_by_role("status")).to_contain_text("Try d3")
    for square in ("b1", "d3", "b2"):
        page.hover(f"[data-square={square}]")
    expect(page.locator(".ray")).to_have_count(1)
    expect(page.get_by_role("status")).to_contain_text("Try d3")


def test_solving_goes_on_with_the_piece_moved_last_and_counts_that_once(page, visit):
    visit("rush-hour?board=....../...B../AA.B../....../....../......&moves=9-15")
    press(page, "Solve from here")
    expect(page.get_by_role("status")).to_have_text("Solved in 2 moves.")
    expect(page.locator(".entries li")).to_have_text(["B ↓↓", "A →→→→"])


def test_sliding_blocks_take_a_goal(page, visit):
    visit("klotski?layout=AB/..")
    expect(page.get_by_role("alert")).to_contain_text("give a goal")
    press(page, "Edit the goal")
    page.get_by_role("textbox", name="Goal").fill(".A\n..")
    expect(page.locator(".countdown dd")).to_have_text("2")


def test_each_stroke_in_a_maze_can_be_undone(page, visit):
    visit("maze?grid=S..../...../....G&verb=shortest")
    narration = page.locator(".narration")
    drag(page, on_screen(page, 2.5, 0.5), on_screen(page, 2.5, 2.5))
    expect(narration).to_contain_text("There is no solution")
    drag(page, on_screen(page, 4.5, 2.5), on_screen(page, 1.5, 2.5))
    expect(narration).to_contain_text("costs 3")
    page.keyboard.press("Control+z")
    expect(narration).to_contain_text("There is no solution")
    press(page, "Undo")
    expect(page).to_have_url(re.compile(re.escape("grid=S..../...../....G&")))
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
