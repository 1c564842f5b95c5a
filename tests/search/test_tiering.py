"""The policy, on a clock that the tests set."""

import math
import sys
from concurrent.futures import Future

import pytest

from clew.kernels.patience import waiter
from clew.search import tiering
from clew.search.goals import COUNT, FIRST
from clew.search.request import Request
from clew.search.tiering import Tier

STEP = 0.01


class Runner:
    """Stands for a run whose search takes `seconds` in the interpreter."""

    def __init__(self, seconds, *, foresees=False, goal=COUNT, engine="auto", time_limit=math.inf):
        self.request, self.seconds, self.time_limit, self.spent = Request(goal, engine=engine), seconds, time_limit, 0
        self.fraction = (lambda: self.spent / seconds) if foresees else None
        self.jobs = []
        self.compile_seconds, self.succeeds = 0, True

    @property
    def time_left(self):
        return self.time_limit - self.spent

    def compile(self, job):
        self.jobs.append((self.spent, job, Future()))
        return self.jobs[-1][2]

    def wait_for_compiler(self, done):
        self.finish_jobs(math.inf)

    def finish_jobs(self, now):
        for started, job, done in self.jobs:
            if not done.done() and now >= started + self.compile_seconds:
                if self.succeeds:
                    job()
                done.set_result(self.succeeds)


@pytest.fixture
def search(monkeypatch, tmp_path):
    """Run a search, and return when it changed over, or `None`."""
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(tiering, "_is_to_import", lambda module: True)
    monkeypatch.setattr(tiering, "NUMBA_SECONDS", 0.5 - tiering.LOADING_SECONDS)
    monkeypatch.setattr(tiering, "TRANSLATING_SECONDS", 0.1)

    def run(tier, runner):
        monkeypatch.setattr(tiering, "thread_time", lambda: runner.spent)
        token = waiter.set(runner)
        try:
            while runner.spent < min(runner.seconds, runner.time_limit):
                if tier.is_due():
                    return runner.spent
                tier.interpret(setattr, runner, "spent", runner.spent + STEP)
                runner.finish_jobs(runner.spent)
            return None
        finally:
            waiter.reset(token)

    return run


def kernels():
    return Tier("kernels", lambda: None, compile_seconds=5)


@pytest.fixture
def warm(search):
    assert search(kernels(), Runner(1, engine="specialist")) == 0
    return kernels()


def about(seconds):
    return pytest.approx(seconds, abs=2.5 * STEP)


def test_with_no_forecast_a_search_loads_once_it_has_lasted_half_as_long_as_loading(search, warm):
    assert search(warm, runner := Runner(9)) == about(0.25)
    assert not runner.jobs


@pytest.mark.parametrize(("seconds", "moment"), [(0.5, None), (0.6, 0.5 / tiering.MOST_FORESEEN)])
def test_a_forecast_decides_sooner(search, warm, seconds, moment):
    assert search(warm, Runner(seconds, foresees=True)) == (moment and about(moment))


def test_a_search_that_may_end_at_any_solution_does_not_trust_a_long_forecast(search, warm):
    assert search(warm, Runner(1e9, foresees=True, goal=FIRST)) == about(0.5 / tiering.GUESS)


def test_time_counts_across_calls(search, warm):
    assert [search(warm, Runner(0.2)) for _ in range(4)] == [None, about(0.15), 0, 0]


def test_a_price_for_every_search_is_never_paid_by_short_ones(search):
    tier = Tier("translation", translates=True)
    assert {search(tier, Runner(0.02)) for _ in range(50)} == {None}
    assert search(tier, Runner(1)) == about(0.03)


def test_a_search_starts_as_the_last_of_its_class_should_have(search):
    tier = Tier("translation", translates=True)
    assert search(tier, Runner(9))
    for seconds, moment in (0.5, 0), (0.001, about(0.03)):
        tier.note_compiled(seconds)
        assert search(tier, Runner(9)) == moment


def test_a_quick_search_keeps_its_time_limit(search, warm):
    assert {search(warm, Runner(0.2, time_limit=0.3)) for _ in range(9)} == {None}


def test_a_cold_search_goes_on_while_another_process_compiles(search):
    runner = Runner(60)
    runner.compile_seconds = 5
    assert search(kernels(), runner) == about(6)
    assert [started for started, *_ in runner.jobs] == [about(1)]
    assert search(kernels(), Runner(60)) == about(0.25)


def test_a_short_search_starts_no_compiler(search):
    assert search(kernels(), runner := Runner(0.9)) is None
    assert not runner.jobs


def test_if_that_process_fails_only_a_long_search_compiles_for_itself(search):
    runner = Runner(60)
    runner.succeeds = False
    assert search(kernels(), runner) == about(2.75)
    assert len(runner.jobs) == 1


def test_another_installation_does_not_count_as_warm(search, warm, monkeypatch):
    monkeypatch.setattr(sys, "version", "4.0")
    assert search(warm, Runner(0.9)) is None
