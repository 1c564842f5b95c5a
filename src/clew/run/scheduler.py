"""A set of tasks as a series of steps: hand tasks to idle workers, and enter what comes back."""

import math
from concurrent.futures import Future
from itertools import islice
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import Any, NamedTuple

from clew.result import Status
from clew.run.crew import Crew, hire
from clew.run.eta import Forecast
from clew.run.ledger import Key, Ledger
from clew.run.threads import POLL_SECONDS
from clew.search.protocol import Budget, Control, Snapshot, Steps, Stop, TaskSearch

LARGEST_BATCH = 1024
# With this many solutions waiting for an earlier task, only the earliest task runs.
MOST_HELD = 16 * LARGEST_BATCH
# As a time limit nears, tasks shrink to this, so that little work is cut off.
BRIEF_SECONDS = 0.02


class _Assignment(NamedTuple):
    key: Key
    task: Any
    nodes: int
    crew: Crew


class Scheduler:
    """Turns a `TaskSearch` into steps, and its ledger into snapshots and back."""

    def __init__(self, search: TaskSearch[Any], control: Control) -> None:
        self.search, self.control = search, control
        self.ledger = Ledger(search, control.request.goal, control.tally)
        self._running: dict[Future[Any], _Assignment] = {}
        self._finished: SimpleQueue[Future[Any]] = SimpleQueue()
        self._nodes_promised = 0
        self._deadline = perf_counter() + (control.request.time_limit or math.inf)
        # The first solution is delivered alone, and batches grow from there.
        self._batch = 1
        self._in_order = False
        # Until the count shows that a batch has been delivered, a snapshot has the tasks that found it.
        self._released = 0
        self._open_before_batch: dict[Key, Any] = {}

    def steps(self) -> Steps:
        control, ledger = self.control, self.ledger
        self._begin()
        crew = hired = hire(self.search, control.request)
        try:
            while ledger.open:
                crew = crew.successor(list(islice(ledger.open.values(), 1)))
                self._assign(crew)
                self._collect_all()
                control.engine = crew.engine
                if control.request.checkpoint and ledger.goal.lists:
                    self._open_before_batch = dict(ledger.open)
                if solutions := ledger.release():
                    self._released = control.tally.count + len(solutions)
                    self._batch = min(2 * self._batch, LARGEST_BATCH)
                if solutions or ledger.open:
                    yield solutions
        finally:
            hired.close()

    def _begin(self) -> None:
        search, control, ledger = self.search, self.control, self.ledger
        if control.saved is None:
            ledger.begin(search.tasks())
        else:
            state = control.saved.state
            ledger.begin([search.adopt(task) for task in state["tasks"]], state["before_found"])
            ledger.weight = state["weight"]
            if state["witness"] is not None:
                control.tally.found = search.recall(state["witness"])
        if control.request.checkpoint:
            self._snapshot()  # The search copies what it needs for exporting before any task has run.
        control.snapshot, control.fraction = self._snapshot, Forecast(ledger).fraction
        if control.request.goal.optimises:
            control.tally.bound = search.bound()

    def _snapshot(self) -> Snapshot:
        ledger, found = self.ledger, self.control.tally.found
        tasks = self._open_before_batch if self.control.tally.count < self._released else ledger.open
        keys = sorted(tasks)
        return Snapshot(
            {
                "tasks": [self.search.export(tasks[key]) for key in keys],
                "weight": ledger.weight,
                "witness": self.search.export_witness(found.witness) if found else None,
                "before_found": sum(key < ledger.found_at for key in keys),
            }
        )

    def _assign(self, crew: Crew) -> None:
        ledger = self.ledger
        if not self._running and self.control.nodes_left <= ledger.held_nodes:
            if self.control.nodes_left <= 0:
                raise Stop(Status.NODE_LIMIT)
            # Later tasks have spent nodes that the earliest needs. The list must end where one worker would end it.
            ledger.forget_held()
            self._in_order = True
        nodes = self.control.nodes_left - self._nodes_promised - ledger.held_nodes
        idle = min(crew.size - len(self._running), nodes)
        if self._in_order or ledger.held_solutions > MOST_HELD:
            # What is held waits for the earliest task, so that one must go on, alone.
            idle = 0 if self._running else 1
        # Splitting only for workers that will start now ensures that even an empty task is run, and so ends.
        ledger.split_for(idle)
        seconds = self._seconds(crew, others_wait=crew.size > 1 and idle >= ledger.waiting)
        for _ in range(min(idle, ledger.waiting)):
            key, task = ledger.take()
            budget = Budget(seconds, max(1, nodes // idle), self._batch)
            future = crew.submit(task, budget, ledger.incumbent(key))
            self._running[future] = _Assignment(key, task, budget.nodes, crew)
            self._nodes_promised += budget.nodes
            future.add_done_callback(self._finished.put)

    def _seconds(self, crew: Crew, others_wait: bool) -> float:
        if others_wait:  # The last tasks come back soon, to be shared with whoever is idle by then.
            return crew.seconds / 10
        return max(BRIEF_SECONDS, min(crew.seconds, (self._deadline - perf_counter()) / 2))

    def _collect_all(self) -> None:
        try:
            self._collect(self._finished.get(timeout=POLL_SECONDS))
        except Empty:
            return
        while not self._finished.empty():
            self._collect(self._finished.get())

    def _collect(self, future: Future[Any]) -> None:
        key, task, nodes, crew = self._running.pop(future)
        self._nodes_promised -= nodes
        ledger = self.ledger
        try:
            outcome = crew.outcome(future)
        except Exception:
            if ledger.goal.counts or (ledger.is_needed(key) and ledger.is_earliest(key)):
                raise
            # One worker might never have come here. The error counts only if it recurs when the task's turn comes.
            outcome, self._in_order = None, True
        if outcome is not None:
            if outcome.nodes and crew.size > max(1, ledger.waiting):  # Keep some work ready for the next idle worker.
                outcome.left = [part for rest in outcome.left for part in self.search.split(rest)]
            ledger.record(key, outcome)
        elif ledger.is_needed(key):
            ledger.give_back(key, task)
