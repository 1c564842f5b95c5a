"""Calls on other threads. The caller only waits, so Ctrl-C reaches it even while compiled code runs."""

import atexit
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

T = TypeVar("T")

# The longest that a waiting runner goes without looking at its limits.
POLL_SECONDS = 0.02
EXIT_WAIT_SECONDS = 20.0

_unfinished: set[Future[Any]] = set()


def start(call: Callable[[], T]) -> Future[T]:
    """Make `call` on a new daemon thread, which a user's endless loop cannot keep the process alive with."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)
        finally:
            _unfinished.discard(future)

    _unfinished.add(future)
    threading.Thread(target=work, name="clew", daemon=True).start()
    return future


def here(call: Callable[[], T]) -> Future[T]:
    """Make `call` on this thread, and give its outcome in the form that `start` does."""
    future: Future[T] = Future()
    try:
        future.set_result(call())
    except Exception as error:
        future.set_exception(error)
    return future


def finish(future: Future[T], check: Callable[[], None]) -> T:
    """Wait for the result of `future`, calling `check` meanwhile, which may raise."""
    while not wait([future], POLL_SECONDS).done:
        check()
    return future.result()


def busy() -> bool:
    """Say whether a call that a stopped search left behind is still going on."""
    return bool(_unfinished)


@atexit.register
def _let_calls_end() -> None:
    # Shutting Python down under a thread that is compiling, or is inside compiled code, can crash it.
    wait(_unfinished.copy(), EXIT_WAIT_SECONDS)
