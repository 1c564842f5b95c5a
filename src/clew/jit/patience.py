"""Slow calls that cannot be cut into steps, such as compiling, made so that limits and Ctrl-C still hold."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

# While a search advances, the runner puts here its way of waiting for a call made on another thread.
waiter: ContextVar[Callable[[Callable[[], Any]], Any] | None] = ContextVar("waiter", default=None)


def patiently(call: Callable[[], T]) -> T:
    """Return `call()`. If the search is stopped meanwhile, this raises, and the call ends unheeded."""
    wait = waiter.get()
    return call() if wait is None else wait(call)
