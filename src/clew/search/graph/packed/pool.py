"""Jobs shared among the workers, a step at a time."""

from collections import deque
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from clew.kernels.patience import patiently
from clew.search.graph.packed.store import Store
from clew.search.protocol import Working

Job = TypeVar("Job")

STEP_SECONDS = 0.035


class Worker:
    """What belongs to one worker: buffers that last from job to job."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._buffers: dict[str, NDArray[np.uint64]] = {}

    def buffer(self, name: str, words: int) -> NDArray[np.uint64]:
        """Return the buffer of this name, with at least so many words. If it has to grow, its contents are lost."""
        if name not in self._buffers or len(self._buffers[name]) < words:
            self._buffers.pop(name, None)
            self._buffers[name] = self._store.array(words + words // 8)
        return self._buffers[name]


class WorkerPool:
    """The workers of one search.

    Attributes:
        paused: A job sets this to end the step early, because the search has something to attend to.
    """

    def __init__(self, store: Store) -> None:
        self._control, self.workers = store.control, [Worker(store) for _ in range(store.workers)]
        self.paused = False

    def step(self, work: Callable[[Worker], bool], workers: int, *, foreign: bool = False) -> None:
        """Call `work` on up to so many workers, again and again until it says that none is left or the step is over.

        `foreign` work runs the user's code. It stays off this thread, where it could keep Ctrl-C waiting.
        """
        deadline, self.paused = perf_counter() + STEP_SECONDS, False

        def drain(worker: Worker) -> None:
            while work(worker) and not self.paused and perf_counter() < deadline:
                pass

        try:
            if workers > 1 and len(self.workers) > 1:
                self._control.each(drain, self.workers[:workers])
            elif foreign:
                patiently(lambda: drain(self.workers[0]))
            else:
                drain(self.workers[0])
        except BaseException:
            self.paused = True
            raise

    def share(
        self, do: Callable[[Worker, Job], Any], jobs: Iterable[Job], workers: int, *, foreign: bool = False
    ) -> Working[None]:
        """Do every job, on up to so many workers."""
        queue = deque(jobs)

        def work(worker: Worker) -> bool:
            try:
                job = queue.popleft()
            except IndexError:
                return False
            do(worker, job)
            return True

        while queue:
            self.step(work, min(workers, len(queue)), foreign=foreign)
            yield ()
