"""Which crew runs a search's tasks."""

from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew.errors import warn
from clew.run.crew import Crew
from clew.search.protocol import History, TaskSearch
from clew.search.request import Request

if TYPE_CHECKING:
    from clew.run.processes import Processes

# Starting processes costs about half a second, so a search must have shown that it is long.
PROCESSES_AFTER_SECONDS = 0.6


class GrowingCrew(Crew):
    """The default. If a long search stays in the interpreter, it tries to pass the work to local processes."""

    def __init__(self, search: TaskSearch[Any], request: Request) -> None:
        super().__init__(search, request)
        # A memory limit is kept by weighing this process, so under one the search stays here.
        self._may_grow = request.workers > 1 and request.memory_limit is None
        self._not_before = perf_counter() + PROCESSES_AFTER_SECONDS
        self._processes: Processes | None = None

    def successor(self, task: Any) -> Crew:
        if self._may_grow and perf_counter() > self._not_before and self.search.wants_processes(task):
            from clew.run.processes import Processes

            self._may_grow, self._processes = False, Processes.start(self.search, self.request, task)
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
    if not search.share():
        warn(stays_here(History()))
        return Crew(search, request)
    return (DaskCrew if hasattr(request.executor, "nthreads") else ExecutorCrew)(search, request, request.executor)


def stays_here(history: History) -> str:
    """Say why an executor is not used."""
    cause = str(history) or "its methods leave changes behind, so its tree must be walked once, in order"
    return f"the search runs in this process and not on the executor: {cause}"
