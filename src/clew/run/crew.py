"""Who runs the tasks."""

from concurrent.futures import Future
from functools import partial
from typing import Any

from clew.engines.search import Budget, Incumbent, Outcome, TaskSearch
from clew.run import threads


class Crew:
    """This process: threads for a search that releases the GIL, and otherwise the caller's own thread."""

    # Short enough for a prompt stop and a fresh bound, long enough that handing over costs under 1%.
    seconds = 0.04

    def __init__(self, search: TaskSearch[Any], workers: int) -> None:
        self.search, self.workers = search, workers

    @property
    def size(self) -> int:
        """How many tasks can run at once."""
        return self.workers if self.search.threaded else 1

    def submit(self, task: Any, budget: Budget, incumbent: Incumbent | None) -> Future[Outcome[Any]]:
        call = partial(self.search.run, task, budget, incumbent)
        return threads.start(call) if self.search.threaded else threads.here(call)
