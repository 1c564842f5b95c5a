"""Browsers, for the tests of the page and the README's pictures, and a problem whose labels are markup."""

import os
import shutil

import pytest

import clew

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def launch(playwright):
    """Start the browser that CLEW_CHROMIUM names, or else one on the PATH, or else Playwright's own."""
    path = os.environ.get("CLEW_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return playwright.chromium.launch(executable_path=path, args=OFFLINE + ["--no-sandbox"] * as_root)


def launch_firefox(playwright):
    """Start the Firefox that CLEW_FIREFOX names, or else Firefox ESR."""
    path = os.environ.get("CLEW_FIREFOX") or shutil.which("firefox-esr")
    if not path:
        pytest.skip("install firefox-esr, or set CLEW_FIREFOX")
    calm = {"ui.prefersReducedMotion": 1}
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path, firefox_user_prefs=calm)


in_firefox_too = pytest.mark.parametrize("page", [launch, launch_firefox], ids=["chromium", "firefox"], indirect=True)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def click(page, *squares):
    for square in squares:
        page.click(f"[data-square={square}]")


def on_screen(page, x, y):
    """Return the pixel at a point of the board, in its own units."""
    script = "(board, [x, y]) => new DOMPoint(x, y).matrixTransform(board.getScreenCTM()).toJSON()"
    point = page.locator(".board").evaluate(script, [x, y])
    return point["x"], point["y"]


def drag(page, *pixels):
    page.mouse.move(*pixels[0])
    page.mouse.down()
    for pixel in pixels[1:]:
        page.mouse.move(*pixel)
    page.mouse.up()


HOSTILE = ["<script>boom()</script>", "</script><img src=x>", '"&amp;\\N\\', "<!--]]>", "\x1b[31m\x00\ud800"]


class Shouting(clew.Problem):
    """<b>Every text of this problem is markup.</b>"""

    def root(self):
        return HOSTILE[0], 0

    def children(self, state):
        return [(text, (text, 1)) for text in HOSTILE if not state[1]]

    def is_solution(self, state):
        return state[0] == HOSTILE[-1]

    def label(self, state):
        return state[0]

    def __repr__(self):
        return "</title><script>boom()</script>"
