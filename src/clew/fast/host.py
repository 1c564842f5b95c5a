"""The interpreter's part while compiled code runs: writing out its text, and hearing Ctrl-C.

A clock on another thread says now and then that the code `is_wanted`. At its next lap the code calls its host, on the
caller's own thread, where Python then runs the handlers of any signals.
"""

import ctypes
import threading
from collections.abc import Iterator
from itertools import starmap
from time import sleep, thread_time
from typing import Any

from clew.compiler.runtime.context import MOST_ARGUMENTS
from clew.compiler.runtime.guards import INTERRUPTED
from clew.compiler.runtime.script import TEXT_BYTES
from clew.compiler.workspace import Workspace
from clew.fast.output import Output, Unwritten

TICK_SECONDS = 0.02
# The clock stops when it has found no code running so many times in a row.
IDLE_TICKS = 10

_Callback = ctypes.CFUNCTYPE(None)


class Host:
    def __init__(self, workspace: Workspace, output: Output) -> None:
        self._workspace, self._output = workspace, output
        self._text = ctypes.create_string_buffer(TEXT_BYTES)
        workspace.context.text = ctypes.addressof(self._text)
        output.begin()

    def run(self) -> tuple[int, float, BaseException | None]:
        """Return the code's status, the seconds that it took, and any interruption that it has not caught."""
        workspace, context, outcome = self._workspace, self._workspace.context, list[int]()
        errors: list[BaseException] = []
        next(serving := self._serve(errors))
        callback = _Callback(serving.__next__)
        context.host, context.is_wanted, context.calls = ctypes.c_int64.from_buffer(callback).value, 0, 0
        started = thread_time()
        try:
            _clock.watch(workspace)
            # A signal may be waiting when the code returns, so the status is kept before Python goes on.
            outcome.extend(starmap(workspace.entry, [(workspace.address, *[0] * MOST_ARGUMENTS)]))
        except BaseException as error:
            if not outcome:
                raise
            errors.append(error)
            context.is_wanted = INTERRUPTED
        finally:
            _clock.watched.discard(workspace)
        seconds = thread_time() - started
        if failures := [each for each in errors if isinstance(each, Unwritten)]:
            raise failures[0]
        try:
            self._output.drain(context)
        except KeyboardInterrupt as error:
            return outcome[0], seconds, error
        if outcome[0] >= 0 and context.is_wanted != INTERRUPTED:  # The code has caught what was raised in it.
            errors = [each for each in errors if not isinstance(each, KeyboardInterrupt)]
        return outcome[0], seconds, errors[-1] if errors else None

    def _serve(self, errors: list[BaseException]) -> Iterator[None]:
        """This is a generator so that each call begins inside the `try`. A function might be interrupted before."""
        context = self._workspace.context
        while True:
            try:
                while True:
                    if context.is_wanted != INTERRUPTED:
                        context.is_wanted = 0
                    if not any(isinstance(each, Unwritten) for each in errors):
                        self._output.drain(context)
                    yield
            except GeneratorExit:
                return
            except BaseException as error:
                errors.append(error)
                context.is_wanted = INTERRUPTED


class _Clock:
    def __init__(self) -> None:
        self.watched: set[Any] = set()
        self._lock, self._thread = threading.Lock(), threading.Thread()

    def watch(self, workspace: Workspace) -> None:
        with self._lock:
            self.watched.add(workspace)
            if not self._thread.is_alive():
                self._thread = threading.Thread(target=self._tick, name="clew.fast", daemon=True)
                self._thread.start()

    def _tick(self) -> None:
        idle = 0
        while True:
            sleep(TICK_SECONDS)
            with self._lock:
                idle = 0 if self._want() else idle + 1
                if idle > IDLE_TICKS:
                    self._thread = threading.Thread()
                    return

    def _want(self) -> bool:
        for workspace in (watched := list(self.watched)):
            workspace.context.is_wanted = workspace.context.is_wanted or 1
        return bool(watched)


_clock = _Clock()
