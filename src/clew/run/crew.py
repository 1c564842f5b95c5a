"""Who runs the tasks."""

from concurrent.futures import Future
from functools import partial
from typing import Any

from clew.run import threads
from clew.search.protocol import Budget, Incumbent, Outcome, TaskSearch
from clew.search.request import Request


class Crew:
    """Workers, as the scheduler sees them. These are threads, or for Python code the caller's own thread."""

    def __init__(self, search: TaskSearch[Any], request: Request) -> None:
        self.search, self.request = search, request

    @property
    def size(self) -> int:
        """How many tasks can run at once."""
        return self.request.workers if self.search.worker.threaded else 1

    @property
    def seconds(self) -> float:
        """A task's budget: short for a prompt stop and a fresh bound, yet long beside the cost of handing over."""
        return 0.04

    @property
    def engine(self) -> str:
        return self.search.worker.engine

    def submit(self, task: Any, budget: Budget, incumbent: Incumbent | None) -> Future[Any]:
        call = partial(self.search.worker.run, task, budget, incumbent)
        return threads.start(call) if self.search.worker.threaded else threads.here(call)

    def outcome(self, finished: Future[Any]) -> Outcome[Any] | None:
        """Return what a task did, or raise what it raised. `None` means that it must be run again."""
        outcome: Outcome[Any] = finished.result()
        return outcome

    def successor(self, task: Any) -> "Crew":
        """Return the crew that should take the next tasks, given one that is open."""
        return self

    def close(self) -> None:
        """Let go of the workers. Tasks that are still running end within their budget, unheeded."""
