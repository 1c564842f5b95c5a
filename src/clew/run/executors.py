"""Crews in other processes and on other machines: any `concurrent.futures.Executor`, or a Dask client."""

import contextlib
from concurrent.futures import Future
from time import perf_counter
from typing import Any

from clew.run.crew import Crew
from clew.run.parcel import Parcel, work
from clew.search.protocol import Budget, Incumbent, Outcome, TaskSearch
from clew.search.request import Request

# Tasks grow with the crew, so that the coordinator is handed at most this many a second, however large it is.
TASKS_A_SECOND = 50


class ExecutorCrew(Crew):
    """Each task travels with the whole search, so a worker that joins late or starts again needs nothing else."""

    shortest_seconds = 0.25

    def __init__(self, search: TaskSearch[Any], request: Request, executor: Any) -> None:
        super().__init__(search, request)
        self.executor, self.parcel = executor, Parcel(search.worker)
        self._engine = search.worker.engine
        self._out: set[Any] = set()

    @property
    def size(self) -> int:
        return int(getattr(self.executor, "_max_workers", None) or self.request.workers)

    @property
    def seconds(self) -> float:
        return max(self.shortest_seconds, self.size / TASKS_A_SECOND)

    @property
    def engine(self) -> str:
        return self._engine

    def submit(self, task: Any, budget: Budget, incumbent: Incumbent | None) -> Future[Any]:
        reply: Future[bytes] = Future()

        def fetch(sent: Any) -> None:
            # This runs on the executor's thread, where waiting for a result from afar holds up no limit.
            try:
                reply.set_result(sent.result())
            except BaseException as error:
                reply.set_exception(error)
            self._out.discard(sent)

        sent = self._send(self.parcel.order(task, budget, incumbent))
        self._out.add(sent)
        sent.add_done_callback(fetch)
        return reply

    def outcome(self, finished: Future[Any]) -> Outcome[Any] | None:
        outcome, self._engine = self.parcel.read(finished.result())
        return outcome

    def close(self) -> None:
        for sent in self._out.copy():
            with contextlib.suppress(Exception):  # The executor may be gone already.
                sent.cancel()

    def _send(self, order: tuple[Any, ...]) -> Any:
        return self.executor.submit(work, *order)


class DaskCrew(ExecutorCrew):
    """Dask itself reruns the task of a worker that dies. This adds a crew whose size follows the cluster's."""

    shortest_seconds = 1.0
    # Dask gives up on a task after a few deaths. Where jobs are often killed that can be chance, so try again.
    MOST_LOSSES_IN_A_ROW = 3

    def __init__(self, search: TaskSearch[Any], request: Request, executor: Any) -> None:
        super().__init__(search, request, executor)
        self._threads, self._next_census, self._losses = 0, 0.0, 0

    @property
    def size(self) -> int:
        if perf_counter() > self._next_census:
            self._threads, self._next_census = sum(self.executor.nthreads().values()), perf_counter() + 1
        # With no worker yet, one task waits for the first, and tells an adaptive cluster that there is work.
        return max(1, self._threads)

    def outcome(self, finished: Future[Any]) -> Outcome[Any] | None:
        from distributed import KilledWorker

        self._losses = self._losses + 1 if isinstance(finished.exception(), KilledWorker) else 0
        return None if 0 < self._losses <= self.MOST_LOSSES_IN_A_ROW else super().outcome(finished)

    def _send(self, order: tuple[Any, ...]) -> Any:
        return self.executor.submit(work, *order, pure=False)
