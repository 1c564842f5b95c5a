"""Calls on other threads. The caller only waits, so Ctrl-C reaches it even while compiled code runs."""

import atexit
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# The longest that a waiting runner goes without looking at its limits.
POLL_SECONDS = 0.02
EXIT_WAIT_SECONDS = 20.0
FORK_WAIT_SECONDS = 2.0
IDLE_SECONDS = 0.2

_Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]

_unfinished: set[Future[Any]] = set()
_idle: list[_Inbox] = []
if hasattr(os, "register_at_fork"):  # A forked process has none of its parent's threads.
    os.register_at_fork(before=lambda: _let_imports_end())
    os.register_at_fork(after_in_child=_idle.clear)
    os.register_at_fork(after_in_child=_unfinished.clear)


def _let_imports_end() -> None:
    # A stopped search may have left a thread in the midst of an import, which a fork could never finish.
    if threading.current_thread().name != "clew":
        wait(_unfinished.copy(), FORK_WAIT_SECONDS)


def start(call: Callable[[], T]) -> Future[T]:
    """Make `call` on a daemon thread, which a user's endless loop cannot keep the process alive with.

    The call sees the caller's context variables, such as the precision of `decimal`.
    """
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()
    _unfinished.add(future)
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=(inbox,), name="clew", daemon=True).start()
    inbox.put((partial(copy_context().run, call), future))
    return future


def _serve(inbox: _Inbox) -> None:
    """Make calls until none comes for a while. A thread that is reused keeps its core, which is worth a tenth."""
    while True:
        try:
            _make(inbox, *inbox.get(timeout=IDLE_SECONDS))
        except Empty:
            with suppress(ValueError):  # Somebody has just taken this thread, and their call is on its way.
                _idle.remove(inbox)
                return


def _make(inbox: _Inbox, call: Callable[[], Any], future: Future[Any]) -> None:
    try:
        report = partial(future.set_result, call())
    except BaseException as error:
        report = partial(future.set_exception, error)
    # Whoever hears of the end hands out the next call at once, and should find this thread free.
    _idle.append(inbox)
    _unfinished.discard(future)
    report()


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


def each(function: Callable[[T], R], items: Sequence[T], workers: int, check: Callable[[], None]) -> list[R]:
    """Map `function` over `items` on that many threads, calling `check` meanwhile."""
    if workers == 1 or len(items) < 2:
        return [function(item) for item in items]
    results: list[Any] = [None] * len(items)
    queue = list(enumerate(items))[::-1]

    def work() -> None:
        while True:
            try:
                index, item = queue.pop()
            except IndexError:
                return
            results[index] = function(item)

    futures = [start(work) for _ in range(min(workers, len(items)))]
    try:
        for future in futures:
            finish(future, check)
    except BaseException:
        # The caller is about to clean up what these calls are using.
        queue.clear()
        wait(futures, 0.1)
        raise
    return results


def busy() -> bool:
    """Say whether a call that a stopped search left behind is still going on."""
    return bool(_unfinished)


@atexit.register
def _let_calls_end() -> None:
    # Shutting Python down under a thread that is compiling, or is inside compiled code, can crash it.
    wait(_unfinished.copy(), EXIT_WAIT_SECONDS)
