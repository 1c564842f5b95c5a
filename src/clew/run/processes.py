"""Local processes, which a long interpreted search starts by itself. If they fail, it goes on without them."""

import os
import signal
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import psutil
from loky import ProcessPoolExecutor

from clew.errors import InputError
from clew.run import threads
from clew.run.crew import Crew
from clew.run.executors import ExecutorCrew
from clew.search.protocol import Budget, Incumbent, Outcome, TaskSearch
from clew.search.request import Request


class Processes(ExecutorCrew):
    """Nobody asked for these, so no fault of theirs may end a search that one process could finish."""

    shortest_seconds = 0.4

    def __init__(self, search: TaskSearch[Any], request: Request, task: Any) -> None:
        super().__init__(search, request, None)
        workers = min(request.workers, 60) if sys.platform == "win32" else request.workers  # It can wait on no more.
        self.executor = ProcessPoolExecutor(workers, initializer=_become_worker, initargs=(os.getpid(),))
        self._fallback: Crew | None = None
        # A task of no nodes shows that a worker can load the problem and replays a path as this process does.
        self._handshake = self.submit(task, Budget(0.0, nodes=0), None)

    @classmethod
    def start(cls, search: TaskSearch[Any], request: Request, task: Any) -> "Processes | None":
        try:
            return cls(search, request, task)
        except (InputError, OSError, NotImplementedError, AssertionError):  # It will not pickle, or nothing may spawn.
            return None

    def ready(self) -> bool:
        """Say whether the handshake has succeeded. Until then the search goes on where it is."""
        return not self._fallback and self._handshake.done() and self.outcome(self._handshake) is not None

    def submit(self, task: Any, budget: Budget, incumbent: Incumbent | None) -> Future[Any]:
        sent = threads.here(lambda: ExecutorCrew.submit(self, task, budget, incumbent))
        return sent if sent.exception() else sent.result()

    def outcome(self, finished: Future[Any]) -> Outcome[Any] | None:
        try:
            return super().outcome(finished)
        except Exception:  # If the fault is in the user's code, it will recur here with its own traceback.
            self._fallback = Crew(self.search, self.request)
            self.close()
            return None

    def successor(self, task: Any) -> Crew:
        return self._fallback or self

    def close(self) -> None:
        self.executor.shutdown(wait=False, kill_workers=True)


def _become_worker(parent: int) -> None:
    # A terminal sends Ctrl-C to every process of a command. The parent alone decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def die_with_parent() -> None:
        if sys.platform == "win32":  # An orphan there keeps its parent's number.
            with suppress(psutil.NoSuchProcess):
                psutil.Process(parent).wait()
        else:
            while os.getppid() == parent:
                time.sleep(0.5)
        os._exit(0)

    threading.Thread(target=die_with_parent, daemon=True).start()
