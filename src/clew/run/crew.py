"""Who runs the tasks."""

from concurrent.futures import Future
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew.run import threads
from clew.search.protocol import Budget, Incumbent, Outcome, TaskSearch
from clew.search.request import Request

if TYPE_CHECKING:
    from clew.run.processes import Processes

# Starting processes costs about half a second, so a search must have shown that it is long.
PROCESSES_AFTER_SECONDS = 0.6


class Crew:
    """Workers, as the scheduler sees them. These are threads, or for Python code the caller's own thread."""

    def __init__(self, search: TaskSearch[Any], request: Request) -> None:
        self.search, self.request = search, request

    @property
    def size(self) -> int:
        """How many tasks can run at once."""
        return self.request.workers if self.search.threaded else 1

    @property
    def seconds(self) -> float:
        """A task's budget: short for a prompt stop and a fresh bound, yet long beside the cost of handing over."""
        return 0.04

    @property
    def engine(self) -> str:
        return self.search.engine

    def submit(self, task: Any, budget: Budget, incumbent: Incumbent | None) -> Future[Any]:
        call = partial(self.search.run, task, budget, incumbent)
        return threads.start(call) if self.search.threaded else threads.here(call)

    def outcome(self, finished: Future[Any]) -> Outcome[Any] | None:
        """Return what a task did, or raise what it raised. `None` means that it must be run again."""
        outcome: Outcome[Any] = finished.result()
        return outcome

    def successor(self, tasks: list[Any]) -> "Crew":
        """Return the crew that should take the next tasks, given some that are open."""
        return self

    def close(self) -> None:
        """Let go of the workers. Tasks that are still running end within their budget, unheeded."""


class GrowingCrew(Crew):
    """The default. If a long search stays in the interpreter, it tries to pass the work to local processes."""

    def __init__(self, search: TaskSearch[Any], request: Request) -> None:
        super().__init__(search, request)
        # A memory limit is kept by weighing this process, so under one the search stays here.
        self._may_grow = request.workers > 1 and request.memory_limit is None
        self._not_before = perf_counter() + PROCESSES_AFTER_SECONDS
        self._processes: Processes | None = None

    def successor(self, tasks: list[Any]) -> Crew:
        if self._may_grow and perf_counter() > self._not_before and tasks and self.search.wants_processes(tasks[0]):
            from clew.run.processes import Processes

            self._may_grow, self._processes = False, Processes.start(self.search, self.request, tasks[0])
        return self._processes if self._processes and self._processes.ready() else self

    def close(self) -> None:
        if self._processes:
            self._processes.close()


def hire(search: TaskSearch[Any], request: Request) -> Crew:
    """Return the crew that `request` asks for."""
    if request.executor is None:
        return GrowingCrew(search, request)
    from clew.run.executors import DaskCrew, ExecutorCrew

    search.settle()
    return (DaskCrew if hasattr(request.executor, "nthreads") else ExecutorCrew)(search, request, request.executor)
