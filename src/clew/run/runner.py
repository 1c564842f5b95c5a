"""Advance a search step by step, and stop it at a limit or on Ctrl-C with what it has found."""

import math
import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from functools import cached_property
from threading import get_ident
from time import perf_counter
from types import GeneratorType
from typing import TYPE_CHECKING, Any, TypeVar

from clew.errors import Interrupted, warn
from clew.kernels.patience import Job, waiter
from clew.result import Layers, Result, Status
from clew.run import memory, threads
from clew.run.scheduler import Scheduler
from clew.run.wording import cut_short
from clew.search.builtin import Builtin
from clew.search.protocol import (
    SPILL_ADVICE,
    UNLIMITED,
    Control,
    Search,
    Snapshot,
    Steps,
    StepSearch,
    Stop,
    Tally,
    TaskSearch,
)
from clew.search.request import Request

if TYPE_CHECKING:
    from clew.run.progress import Bar

T = TypeVar("T")
R = TypeVar("R")

BAR_DELAY_SECONDS = 1.0
BAR_SECONDS = 0.25
WEIGHING_SECONDS = 0.1
# No machine lacks this much, so a search that holds less is spared the cost of asking what is free.
TRIFLING_BYTES = 32_000_000


class Run:
    """One search from start to end. To the search, this is its `Control` and its `Waiter`.

    `problem` serves only to draw the result and to explain an error. A `quiet` run does not warn when cut short.
    """

    def __init__(self, search: Search, request: Request, problem: object = None, *, quiet: bool = False) -> None:
        self.search, self.request, self.problem, self.engine = search, request, problem, search.engine
        self.tally = Tally()
        self.saved: Snapshot | None = None
        self.snapshot: Callable[[], Snapshot] | None = None
        self.fraction: Callable[[], float | None] | None = None
        self.make_room: Callable[[], bool] | None = None
        # Until it ends, a search is one that its reader has broken off.
        self.status = Status.INTERRUPTED
        self._quiet = quiet
        self._stop_reason: str | None = None
        self._started = self._ended = self._next_weighing = self._next_bar = 0.0
        self._nodes_at_start = 0
        self._resident_at_start: int | None = None
        self._bar: Bar | None = None
        self._thread = 0
        # The latest job that this search gave the compiling process, and the latest that it cannot go on without.
        self.compiling: Future[bool] | None = None
        self.awaited: Future[bool] | None = None

    def complete(self) -> Result:
        """Run to the end or to a limit."""
        for _ in self.answers():
            pass
        return self.result()

    def answers(self) -> Generator[Any, None, None]:
        """Run, and yield and count the solutions one by one."""
        with closing(self.batches()) as batches:
            for batch in batches:
                try:
                    for answer in batch:
                        self.tally.count += 1
                        yield answer
                except (Exception, KeyboardInterrupt) as error:  # A batch may be searching as it is read.
                    with suppress(StopIteration):
                        batches.throw(error)

    def batches(self) -> Generator[Iterable[Any], None, None]:
        """Run, and yield solutions as they come. Whoever takes them adds them to `tally.count`."""
        self._started = now = perf_counter()
        self._next_weighing = now + (0 if self.request.memory_limit else WEIGHING_SECONDS)
        self._next_bar = now + BAR_DELAY_SECONDS
        try:
            steps = steps_of(self.search, self)
            try:
                yield from self._take_steps(steps)
            finally:
                self._end(steps)
            self.status = Status.COMPLETE
        except Stop as stop:
            self.status, self._stop_reason = stop.status, stop.reason
        except MemoryError:
            self.status, self._stop_reason = Status.MEMORY_LIMIT, "the system refused more memory"
        except KeyboardInterrupt:
            self.status = Status.INTERRUPTED
        except Exception as error:
            from clew.search.slips.yields import blame_yield

            blame_yield(self.problem, error)
            raise
        finally:
            self._ended = perf_counter()
            self._hide_bar()
        if self.status is Status.COMPLETE:
            return
        if self.status is Status.INTERRUPTED:
            raise Interrupted(self.result())
        if not self._quiet:
            warn(cut_short(self.request.goal, self.status, self._stop_reason))

    def result(self) -> Result:
        tally, found, complete = self.tally, self.tally.found, self.status is Status.COMPLETE
        if found and self.engine == "specialist" and isinstance(self.problem, Builtin):
            self.problem._verify(found)
        value = found.value if found else None
        fields: dict[str, Any] = {
            "status": self.status,
            "count": 1 if found else tally.count,
            "solution": found.solution if found else None,
            "value": value,
            "bound": value if complete else tally.bound,
            "reason": "; ".join(filter(None, [self._stop_reason, tally.reason])) or None,
            "nodes": tally.nodes + tally.merged * self.request.goal.counts,
            "promising": tally.promising,
            "seconds": self.seconds,
            "engine": self.engine,
        }
        if self.request.goal.in_graph and self.request.goal.counts:
            return Layers(**fields, layers=list(tally.layers), last=tally.last, exhausted=complete and tally.exhausted)
        return Result(**fields, _problem=self.problem)

    @property
    def seconds(self) -> float:
        return (self._ended or perf_counter()) - self._started if self._started else 0.0

    @property
    def time_left(self) -> float:
        return math.inf if self.request.time_limit is None else max(0.0, self.request.time_limit - self.seconds)

    @property
    def nodes_left(self) -> int:
        limit = self.request.node_limit
        return UNLIMITED if limit is None else min(UNLIMITED, limit - (self.tally.nodes - self._nodes_at_start))

    @cached_property
    def memory_limit(self) -> int:
        return self.request.memory_limit or memory.default_limit()

    def require(self, held: int, advice: str = "") -> None:
        if (held > TRIFLING_BYTES or self.request.memory_limit) and held > self.memory_limit:
            reason = f"it needs more than {memory.describe(self.memory_limit)}"
            raise Stop(Status.MEMORY_LIMIT, f"{reason}; {advice}" if advice else reason)

    def each(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        return threads.each(function, items, self.request.workers, self._check)

    def steps_of(self, search: TaskSearch[Any]) -> Generator[Iterable[Any], None, None]:
        return Scheduler(search, self).steps()

    def wait_for(self, call: Callable[[], T]) -> T:
        return self._finish(threads.start(call)) if get_ident() == self._thread else call()

    def compile(self, job: Job) -> Future[bool]:
        from clew.run.compiling import compiler

        self.compiling = compiler.submit(job)
        return self.compiling

    def wait_for_compiler(self, done: Future[bool]) -> None:
        self.awaited = done
        if get_ident() == self._thread:
            self._finish(done)
        else:
            threads.finish(done, self._check_not_ended)
            self._check_not_ended()

    def _finish(self, future: Future[T]) -> T:
        self._resident_at_start = None  # The compiler's memory is not the search's.
        return threads.finish(future, lambda: self._check(weigh=False))

    def _check_not_ended(self) -> None:
        if self._ended:  # A worker that the search has left behind must not hold up the program's exit.
            raise Stop(self.status)

    def _take_steps(self, steps: Steps) -> Generator[Iterable[Any], None, None]:
        self._check()
        while (batch := self._step(steps)) is not None:
            if batch:
                self._hide_bar()
                yield batch
                if sys.stdout is not None and sys.stdout.isatty():  # Do not flicker between printed solutions.
                    self._next_bar = perf_counter() + BAR_DELAY_SECONDS
            # A step that delivered solutions may have been the last, so at the very limit it gets another.
            if self.nodes_left < 0 or (self.nodes_left == 0 and not batch):
                raise Stop(Status.NODE_LIMIT)
            self._check()

    def _end(self, steps: Steps) -> None:
        if isinstance(steps, GeneratorType):
            steps.close()
        if not isinstance(self.search, StepSearch):
            self.search.leave()

    def _step(self, steps: Steps) -> Iterable[Any] | None:
        self._thread, token = get_ident(), waiter.set(self)
        try:
            return next(steps, None)
        finally:
            waiter.reset(token)

    def _check(self, weigh: bool = True) -> None:
        now, limit = perf_counter(), self.request.time_limit
        if limit is not None and now - self._started >= limit:
            raise Stop(Status.TIME_LIMIT)
        if weigh and now >= self._next_weighing:
            self._next_weighing = now + WEIGHING_SECONDS / (10 if self.request.memory_limit else 1)
            self._weigh()
        if now >= self._next_bar:
            self._next_bar = now + BAR_SECONDS
            # Under a bar, standard error is Rich's stand-in, which need not say that it is a terminal.
            if self._bar or (self.request.progress and (_in_notebook() or (sys.stderr and sys.stderr.isatty()))):
                self._show_bar()

    def _weigh(self) -> None:
        # Python's objects cannot be counted as they are made, so the process is weighed instead.
        if self.engine != "python":
            self._resident_at_start = None
            return
        resident = memory.resident()
        if self._resident_at_start is None:
            self._resident_at_start = resident
        may_spill = self.request.goal.in_graph and not self.request.goal.lists and self.request.spill is None
        try:
            self.require(resident - self._resident_at_start, SPILL_ADVICE if may_spill else "")
        except Stop:
            if not (self.make_room and self.make_room()):
                raise

    def _show_bar(self) -> None:
        from clew.run.progress import NotebookBar, TerminalBar

        self._bar = self._bar or (NotebookBar() if _in_notebook() else TerminalBar())
        self._bar.show(self.tally, self.seconds, self.fraction() if self.fraction else None, self._remark())

    def _remark(self) -> str | None:
        if self.awaited and not self.awaited.done():
            return "waiting for the compiler, this once"
        return "compiling in the background" if self.compiling and not self.compiling.done() else None

    def _hide_bar(self) -> None:
        if self._bar:
            self._bar.hide()


def steps_of(search: Search, control: Control) -> Steps:
    """Return either kind of search as steps."""
    return search.steps(control) if isinstance(search, StepSearch) else control.steps_of(search)


def _in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")
