import math
import os
import signal
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from clew.cli import app
from clew.kernels.patience import waiter
from clew.search import tiering
from clew.search.tiering import Tier
from clew.search.tree.driver import Driver
from clew.search.tree.live import LiveWalk
from clew.search.tree.replay import Replayer
from clew.search.tree.search import RECURRING, TreeSearch

settings.register_profile(
    "quick", max_examples=60, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

# A job in the background starts with Ctrl-C ignored, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _no_habits():
    """What one test's search has learnt of a class must not choose the next one's engine."""
    yield
    RECURRING.clear()
    for tiers in list(tiering._of_class.values()):
        for tier in tiers.values():
            tier.is_habit = False


@pytest.fixture
def hasty(monkeypatch):
    """Force a tree search to move: keep its tasks short, and compile after the first."""

    def briefly(method, at, nodes):
        def run(*arguments):
            budget = arguments[at]
            if budget.seconds < math.inf:
                budget = budget._replace(nodes=min(budget.nodes, nodes))
            return method(*arguments[:at], budget, *arguments[at + 1 :])

        return run

    monkeypatch.setattr(LiveWalk, "listing", briefly(LiveWalk.listing, 1, 100))
    monkeypatch.setattr(Replayer, "run", briefly(Replayer.run, 2, 200))
    monkeypatch.setattr(Driver, "go_on", briefly(Driver.go_on, 3, 500))
    monkeypatch.setattr(Tier, "is_due", lambda tier: (run := waiter.get()).request.engine != "auto" or run.tally.nodes)
    monkeypatch.setattr("clew.search.tree.compiled.NOTICEABLE_SECONDS", 0)
    monkeypatch.setattr(TreeSearch, "_may_hand_over", lambda search: True)


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def data():
    """The folder of public instances. A test that needs it is skipped without it."""
    if not os.environ.get("CLEW_DATA"):
        pytest.skip("set CLEW_DATA to the folder of public instances")
    return Path(os.environ["CLEW_DATA"])


@pytest.fixture
def published(data):
    """Look up an OEIS sequence as {n: value}."""

    def look_up(name):
        rows = (line.split("\t") for line in (data / "sequences.tsv").read_text().splitlines())
        row = next(row for row in rows if row[0] == name)
        return dict(enumerate(map(int, row[3].split(",")), int(row[2])))

    return look_up


@pytest.fixture
def cli(capsys):
    """Run the command in this process."""

    def run(*arguments):
        status = app.run([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run
