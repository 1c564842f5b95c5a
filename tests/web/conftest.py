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
def browsers():
    """Give the browser that a launcher starts, and start each once."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright, ExitStack() as running:
        yield cache(lambda launcher: running.enter_context(launcher(playwright)))


@pytest.fixture
def page(browsers, request):
    """A page that must log nothing, and ask for nothing beyond this machine."""
    browser = browsers(getattr(request, "param", launch))
    page = browser.new_page(viewport={"width": 1200, "height": 800}, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    trouble, own = [], ("http://127.0.0.1:", "file:", "data:", "about:")
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
    yield page
    page.close()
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
