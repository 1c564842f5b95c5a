from contextlib import ExitStack
from functools import cache

import pytest
from support.play import launch

from clew.frontend import exhibit, game
from clew.web import guard
from clew.web.catalog import EXHIBITS
from clew.web.server import serving

# Generous, since it only bounds a failure.
PATIENCE_MILLISECONDS = 90_000


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """The playground's time limits suit a person. A busy machine must not fail a test by them."""
    for module, limits in ((game, "THINKING"), (exhibit, "TRACING"), (guard, "IDLE READING WORKING")):
        for limit in limits.split():
            monkeypatch.setattr(module, f"{limit}_SECONDS", 600)


@pytest.fixture(scope="package")
def address():
    with serving(EXHIBITS) as address:
        yield address


@pytest.fixture(scope="package")
def windows():
    """Give the one page of a launcher's browser, and its list of trouble. A new page costs more than most tests."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright, ExitStack() as running:

        @cache
        def window(launcher):
            page = running.enter_context(launcher(playwright)).new_page()
            page.set_default_timeout(PATIENCE_MILLISECONDS)
            trouble, own = [], ("http://127.0.0.1:", "file:", "data:", "about:")
            page.on("console", lambda message: trouble.append(message.text))
            page.on("pageerror", lambda error: trouble.append(str(error)))
            page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
            return page, trouble

        yield window


@pytest.fixture
def page(windows, request):
    """A blank page that must log nothing, and ask for nothing beyond this machine."""
    page, trouble = windows(getattr(request, "param", launch))
    page.set_viewport_size({"width": 1200, "height": 800})
    page.emulate_media(reduced_motion="reduce", color_scheme="light")
    trouble.clear()
    yield page
    if page.url.startswith("http"):
        page.evaluate("localStorage.clear()")
    page.goto("about:blank")
    assert trouble == []


@pytest.fixture
def visit(page, address):
    """Go to a view of the playground, and wait until it is drawn."""

    def visit(view, server=address):
        if page.url.startswith(server):
            page.evaluate("document.querySelector('.view').remove()")
        page.goto(f"{server}#{view}")
        page.locator(".view[aria-busy=false]").wait_for(state="attached")

    return visit
