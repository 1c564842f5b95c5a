"""Slow calls that cannot be cut into steps, such as compiling, made so that limits and Ctrl-C still hold."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Protocol, TypeVar

T = TypeVar("T")


class Waiter(Protocol):
    def wait_for(self, call: Callable[[], T]) -> T:
        """Make `call` on another thread, and return its result."""

    def can_wait(self) -> bool:
        """Say whether the search should wait for a compiler that it could do without."""


# While a search advances, the runner puts itself here.
waiter: ContextVar[Waiter | None] = ContextVar("waiter", default=None)


def patiently(call: Callable[[], T]) -> T:
    """Return `call()`. If the search is stopped meanwhile, this raises, and the call ends unheeded."""
    runner = waiter.get()
    return call() if runner is None else runner.wait_for(call)


def can_wait() -> bool:
    runner = waiter.get()
    return runner is None or runner.can_wait()
