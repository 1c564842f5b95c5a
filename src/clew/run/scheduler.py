"""A set of tasks as a series of steps: hand tasks to idle workers, and enter what comes back."""

from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, NamedTuple

from clew.engines.search import Budget, Control, Outcome, Steps, Stop, TaskSearch
from clew.result import Status
from clew.run.crew import Crew
from clew.run.eta import Forecast
from clew.run.ledger import Key, Ledger
from clew.run.threads import POLL_SECONDS

LARGEST_BATCH = 1024
# With this many solutions waiting for an earlier task, only the earliest task runs.
MOST_HELD = 16 * LARGEST_BATCH


class _Assignment(NamedTuple):
    key: Key
    task: Any
    nodes: int


class Scheduler:
    def __init__(self, search: TaskSearch[Any], control: Control) -> None:
        self.search, self.control = search, control
        self.ledger = Ledger(search, control.request.verb, control.tally)
        self.crew = Crew(search, control.request.workers)
        self._running: dict[Future[Outcome[Any]], _Assignment] = {}
        # The first solution is delivered alone, and batches grow from there.
        self._batch = 1
        self._in_order = False

    def steps(self) -> Steps:
        control, ledger = self.control, self.ledger
        ledger.begin(self.search.tasks())
        control.fraction = Forecast(ledger).fraction
        if control.request.verb == "best":
            control.tally.bound = self.search.bound()
        while ledger.open:
            self._assign()
            for future in wait(self._running, POLL_SECONDS, FIRST_COMPLETED).done:
                self._collect(future)
            control.engine = self.search.engine
            if solutions := ledger.release():
                self._batch = min(2 * self._batch, LARGEST_BATCH)
            if solutions or ledger.open:
                yield solutions

    def _assign(self) -> None:
        ledger, crew = self.ledger, self.crew
        while (idle := crew.size - len(self._running)) > 0:
            nodes = self.control.nodes_left - sum(running.nodes for running in self._running.values())
            if nodes <= 0 and not self._running:
                raise Stop(Status.NODE_LIMIT)
            if nodes <= 0 or (entry := ledger.take(idle)) is None:
                return
            key, task = entry
            if (self._in_order or ledger.held_solutions > MOST_HELD) and self._running and not ledger.is_earliest(key):
                ledger.give_back(key, task)
                return
            budget = Budget(crew.seconds, max(1, nodes // idle), self._batch)
            self._running[crew.submit(task, budget, ledger.incumbent(key))] = _Assignment(key, task, budget.nodes)

    def _collect(self, future: Future[Outcome[Any]]) -> None:
        key, task, _ = self._running.pop(future)
        ledger = self.ledger
        if future.exception() is None or ledger.verb == "count" or (ledger.open and ledger.is_earliest(key)):
            ledger.record(key, future.result())
        elif ledger.is_needed(key):
            # One worker might never have come here. The error counts only if it recurs when the task's turn comes.
            self._in_order = True
            ledger.give_back(key, task)
