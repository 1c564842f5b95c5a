"""Advance a search step by step, and stop it at a limit or on Ctrl-C with what it has found."""

import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import wait
from functools import cached_property
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from clew.engines.request import Request
from clew.engines.search import UNLIMITED, Search, Snapshot, Steps, StepSearch, Stop, Tally
from clew.errors import Interrupted, warn
from clew.jit.patience import waiter
from clew.result import Layers, Result, Status
from clew.run import memory, threads
from clew.run.scheduler import Scheduler
from clew.run.wording import cut_short

if TYPE_CHECKING:
    from clew.run.progress import Bar

T = TypeVar("T")
R = TypeVar("R")

BAR_DELAY_SECONDS = 1.0
CHORE_SECONDS = 0.25
# No machine lacks this much, so a search that holds less is spared the cost of asking what is free.
TRIFLING_BYTES = 32_000_000


class Run:
    """One search from start to end. To the search, this is its `Control`."""

    def __init__(self, search: Search, request: Request, *, quiet: bool = False) -> None:
        self.search, self.request, self.engine = search, request, search.engine
        self.tally = Tally()
        self.saved: Snapshot | None = None
        self.snapshot: Callable[[], Snapshot] | None = None
        self.fraction: Callable[[], float | None] | None = None
        # Until it ends, a search is one that its reader has broken off.
        self.status = Status.INTERRUPTED
        self._quiet = quiet
        self._stop_reason: str | None = None
        self._started = self._ended = self._next_chores = 0.0
        self._resident_at_start: int | None = None
        self._bar: Bar | None = None

    def complete(self) -> Result:
        """Run to the end or to a limit."""
        for _ in self.batches():
            pass
        return self.result()

    def batches(self) -> Generator[Sequence[Any], None, None]:
        """Run, and yield solutions as they come. Whoever takes them adds them to `tally.count`."""
        self._started = perf_counter()
        self._next_chores = self._started + (0 if self.request.memory_limit else CHORE_SECONDS)
        search = self.search
        steps = search.steps(self) if isinstance(search, StepSearch) else Scheduler(search, self).steps()
        try:
            self._check()
            while (batch := self._step(steps)) is not None:
                if batch:
                    self._hide_bar()
                    yield batch
                # A step that delivered solutions may have been the last, so at the very limit it gets another.
                if self.nodes_left < 0 or (self.nodes_left == 0 and not batch):
                    raise Stop(Status.NODE_LIMIT)
                self._check()
            self.status = Status.COMPLETE
        except Stop as stop:
            self.status, self._stop_reason = stop.status, stop.reason
        except MemoryError:
            self.status, self._stop_reason = Status.MEMORY_LIMIT, "the system refused more memory"
        except KeyboardInterrupt:
            raise Interrupted(self.result()) from None
        finally:
            self._ended = perf_counter()
            self._hide_bar()
            if isinstance(steps, Generator):
                steps.close()
        if self.status is Status.INTERRUPTED:
            raise Interrupted(self.result())
        if self.status is not Status.COMPLETE and not self._quiet:
            warn(cut_short(self.request.verb, self.status, self._stop_reason))

    def result(self) -> Result:
        tally, found, complete = self.tally, self.tally.found, self.status is Status.COMPLETE
        value = found.value if found else None
        fields: dict[str, Any] = {
            "status": self.status,
            "count": 1 if found else tally.count,
            "solution": found.solution if found else None,
            "value": value,
            "bound": value if complete else tally.bound,
            "reason": self._stop_reason or tally.reason,
            "nodes": tally.nodes,
            "promising": tally.promising,
            "seconds": self.seconds,
            "engine": self.engine,
        }
        if self.request.verb == "layers":
            return Layers(**fields, layers=list(tally.layers), last=tally.last, exhausted=complete and tally.exhausted)
        return Result(**fields)

    @property
    def seconds(self) -> float:
        return (self._ended or perf_counter()) - self._started if self._started else 0.0

    @property
    def nodes_left(self) -> int:
        limit = self.request.node_limit
        return UNLIMITED if limit is None else min(UNLIMITED, limit - self.tally.nodes)

    @cached_property
    def memory_limit(self) -> int:
        return self.request.memory_limit or memory.default_limit()

    def require(self, held: int, advice: str = "") -> None:
        if (held > TRIFLING_BYTES or self.request.memory_limit) and held > self.memory_limit:
            reason = f"it needs more than {memory.describe(self.memory_limit)}"
            raise Stop(Status.MEMORY_LIMIT, f"{reason}; {advice}" if advice else reason)

    def each(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        results: list[Any] = [None] * len(items)
        queue = list(enumerate(items))[::-1]

        def work() -> None:
            while True:
                try:
                    index, item = queue.pop()
                except IndexError:
                    return
                results[index] = function(item)

        if self.request.workers == 1 or len(items) < 2:
            work()
            return results
        futures = [threads.start(work) for _ in range(min(self.request.workers, len(items)))]
        try:
            for future in futures:
                threads.finish(future, self._check)
        except BaseException:
            # The caller is about to clean up what these calls are using.
            queue.clear()
            wait(futures, 0.1)
            raise
        return results

    def _step(self, steps: Steps) -> Sequence[Any] | None:
        token = waiter.set(self._wait_for)
        try:
            return next(steps, None)
        finally:
            waiter.reset(token)

    def _wait_for(self, call: Callable[[], T]) -> T:
        result = threads.finish(threads.start(call), self._check)
        self._resident_at_start = None  # The compiler's memory is not the search's.
        return result

    def _check(self) -> None:
        now, limit = perf_counter(), self.request.time_limit
        if limit is not None and now - self._started >= limit:
            raise Stop(Status.TIME_LIMIT)
        if now >= self._next_chores:
            self._next_chores = now + (0.01 if self.request.memory_limit and not self._bar else CHORE_SECONDS)
            self._check_growth()
            if self.request.progress and now - self._started >= BAR_DELAY_SECONDS and _is_terminal():
                self._show_bar()

    def _check_growth(self) -> None:
        # Python's objects cannot be counted as they are made, so the process is weighed instead.
        if self.engine != "python":
            self._resident_at_start = None
            return
        resident = memory.resident()
        if self._resident_at_start is None:
            self._resident_at_start = resident
        self.require(resident - self._resident_at_start)

    def _show_bar(self) -> None:
        from clew.run.progress import Bar

        self._bar = self._bar or Bar()
        self._bar.show(self.tally, self.seconds, self.fraction() if self.fraction else None)

    def _hide_bar(self) -> None:
        if self._bar:
            self._bar.hide()


def _is_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()
