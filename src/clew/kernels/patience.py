"""Slow calls that cannot be cut into steps, such as loading a library, made so that limits and Ctrl-C still hold."""

import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import ContextVar
from importlib import import_module
from typing import Any, Protocol, TypeVar

T = TypeVar("T")

# A call that pickles, and that leaves kernels in the cache.
Job = Callable[[], object]


class Waiter(Protocol):
    """The runner, as code sees it that has no `Control` at hand. The attributes are those of `Control`."""

    request: Any
    fraction: Callable[[], float | None] | None

    @property
    def time_left(self) -> float:
        """The seconds until the time limit."""

    def wait_for(self, call: Callable[[], T]) -> T:
        """Make `call` on another thread, and return its result."""

    def compile(self, job: Job) -> Future[bool]:
        """Give `job` to the compiling process. The future says whether it was done."""

    def wait_for_compiler(self, done: Future[bool]) -> None:
        """Wait for a job without which the search cannot go on."""


# While a search advances, the runner puts itself here, also for the threads that work for it.
waiter: ContextVar[Waiter | None] = ContextVar("waiter", default=None)


def patiently(call: Callable[[], T]) -> T:
    """Return `call()`. If the search is stopped meanwhile, this raises, and the call ends unheeded."""
    runner = waiter.get()
    return call() if runner is None else runner.wait_for(call)


def load(module: str) -> Any:
    """Import a module that imports Numba, patiently."""
    return import_module(module) if module in sys.modules else patiently(lambda: import_module(module))
