"""A set of tasks as a series of steps: hand tasks to idle workers, and enter what comes back."""

import math
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain, islice
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import Any, NamedTuple

from clew.errors import warn
from clew.result import Status
from clew.run.crew import Crew
from clew.run.eta import Forecast
from clew.run.hiring import hire, stays_here
from clew.run.ledger import Key, Ledger
from clew.run.threads import POLL_SECONDS
from clew.search.protocol import Budget, Control, History, Outcome, Snapshot, Stop, Tally, TaskSearch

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
        self._crew = self._hired = Crew(search, control.request)
        self._last_live: tuple[Tally, list[Any]] | None = None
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

    def steps(self) -> Generator[Iterable[Any], None, None]:
        control, ledger, search = self.control, self.ledger, self.search
        try:
            self._begin()
            self._crew = self._hired = hire(search, control.request)
            if ledger.goal.optimises and ledger.open:
                search.review()
                control.tally.bound = search.bound()
            while ledger.open:
                self._note_if_live()
                if search.review():
                    control.tally.nodes = control.tally.promising = control.tally.count = control.tally.merged = 0
                    ledger.begin(search.tasks())
                self._crew = self._crew.successor(next(iter(ledger.open.values())))
                control.engine = self._crew.engine
                # With a checkpoint, the search may be saved after any solution, so each is a step of its own.
                is_in_step = search.is_live and ledger.goal.lists and not control.request.checkpoint
                batch = self._step_with_reader() if is_in_step else self._step()
                if batch or ledger.open:
                    yield batch
        finally:
            self._hired.close()
            search.close()

    def _step(self) -> Iterable[Any]:
        control, ledger = self.control, self.ledger
        try:
            self._assign(self._crew)
            self._collect_all()
        except History as history:
            self._retreat(history)
        control.engine = self._crew.engine
        if control.request.checkpoint and ledger.goal.lists:
            self._open_before_batch = dict(ledger.open)
        if not (solutions := ledger.release()):
            return ()
        self._released = control.tally.count + len(solutions)
        self._batch = min(2 * self._batch, LARGEST_BATCH)
        return self._deliver(solutions)

    def _deliver(self, solutions: list[Any]) -> Iterator[Any]:
        try:
            yield from self.search.deliver(solutions)
        except History as history:
            self._retreat(history)

    def _step_with_reader(self) -> Iterable[Any]:
        if self.control.nodes_left <= 0:
            raise Stop(Status.NODE_LIMIT)
        answers = self._walk_for_reader(Budget(self._seconds(self._crew, False), self.control.nodes_left))
        first = list(islice(answers, 1))
        return first and chain(first, answers)

    def _walk_for_reader(self, budget: Budget) -> Iterator[Any]:
        tally, outcome = self.control.tally, Outcome[Any]()
        (key, _), nodes, promising = self.ledger.take(), tally.nodes, tally.promising
        for answer in self.search.listing(budget, outcome):
            tally.nodes, tally.promising = nodes + outcome.nodes, promising + outcome.promising
            yield answer
        tally.nodes, tally.promising = nodes, promising
        self.ledger.record(key, outcome)
        self.ledger.release()

    def _begin(self) -> None:
        search, control, ledger = self.search, self.control, self.ledger
        if control.saved and (resumed := search.resume(state := control.saved.state)):
            ledger.begin(resumed[0], state["before_found"], state["weight"])
            control.tally.found, control.tally.merged = resumed[1], state.get("merged", 0)
        else:
            if control.saved:
                control.tally.nodes = control.tally.promising = control.tally.count = 0
            ledger.begin(search.tasks())
        self._note_if_live()
        control.snapshot, control.fraction = self._snapshot, Forecast(ledger).fraction

    def _note_if_live(self) -> None:
        if self.search.is_live:
            self._last_live = replace(self.control.tally), list(self.ledger.open.values())

    def _retreat(self, history: History) -> None:
        """Drop all that tasks have done since the search was last live, but for the solutions delivered."""
        tally, search = self.control.tally, self.search
        earlier, tasks = self._last_live or (Tally(), search.tasks())
        self._hired.close()
        search.retreat(history, tally.count - earlier.count if self.ledger.goal.lists else 0)
        if self.control.request.executor is not None and type(self._crew) is not Crew:
            warn(stays_here(history))
        tally.nodes, tally.promising, tally.found = earlier.nodes, earlier.promising, earlier.found
        tally.merged = earlier.merged
        tally.count = tally.count if self.ledger.goal.lists else earlier.count
        self.ledger.begin(tasks, weight=earlier.count)
        self._crew = self._hired = Crew(search, self.control.request)
        self._running, self._finished = {}, SimpleQueue()
        self._nodes_promised = self._released = 0

    def _snapshot(self) -> Snapshot:
        ledger = self.ledger
        tasks = self._open_before_batch if self.control.tally.count < self._released else ledger.open
        keys = sorted(tasks)
        state = self.search.save([tasks[key] for key in keys], self.control.tally.found)
        before_found = sum(key < ledger.found_at for key in keys)
        state |= {"merged": merged} if (merged := self.control.tally.merged) else {}
        return Snapshot({**state, "weight": ledger.weight, "before_found": before_found})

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
            if (outcome := crew.outcome(future)) is not None and ledger.is_needed(key):
                self.search.receive(outcome)
        except History:
            raise
        except Exception:
            if ledger.is_needed(key) and ledger.is_earliest(key):
                raise
            # One walk might never have come here. The error counts only if it recurs when the task's turn comes.
            outcome, self._in_order = None, True
        if outcome is not None:
            if outcome.nodes and crew.size > max(1, ledger.waiting):  # Keep some work ready for the next idle worker.
                outcome.left = [part for rest in outcome.left for part in self.search.split(rest)]
            ledger.record(key, outcome)
        elif ledger.is_needed(key):
            ledger.give_back(key, task)
