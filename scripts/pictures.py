"""Redraw the pictures in docs/images: `python scripts/pictures.py`. It needs the `test` extra and Chromium."""

import io
import runpy
from functools import cache
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import clew
from clew.problems import Knapsack, Queens, SubsetSum
from clew.web.catalog import EXHIBITS
from clew.web.server import serving

ROOT = Path(__file__).parent.parent
IMAGES = ROOT / "docs" / "images"


@cache
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


TREES = {
    "fib-calls.svg": lambda: fib(5),
    "queens-tree.svg": Queens(4),
    "subset-sum-tree.svg": SubsetSum([3, 4, 5, 6], 13),
    "knapsack-tree.svg": Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16),
}
# Each screenshot's address and theme.
VIEWS = {
    "playground.png": ("queens/watch?n=8&step=980", "light"),
    "maze.png": ("maze?step=198", "dark"),
    "queens-by-hand.png": ("queens?n=8&moves=a8.e7.h6", "light"),
}


def draw_trees():
    for name, problem in TREES.items():
        clew.trace(problem).save(IMAGES / name)


def take_screenshots():
    launch = runpy.run_path(str(ROOT / "tests" / "support" / "play.py"))["launch"]
    with serving(EXHIBITS) as address, sync_playwright() as playwright, launch(playwright) as browser:
        for name, (view, theme) in VIEWS.items():
            size = {"width": 1280, "height": 840}
            page = browser.new_page(viewport=size, device_scale_factor=1.4, color_scheme=theme, reduced_motion="reduce")
            page.goto(f"{address}#{view}")
            page.wait_for_selector(".view[aria-busy=false]")
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            picture.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    draw_trees()
    take_screenshots()
