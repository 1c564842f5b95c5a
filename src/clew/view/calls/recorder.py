"""The hook of `sys.settrace` that follows a program from call to call, and stops it at a limit."""

import inspect
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any, NoReturn

from clew.brief import shortened
from clew.errors import PACKAGE_FOLDER
from clew.result import Status
from clew.search.trace.record import Event
from clew.search.usercode import is_users_file
from clew.view.calls import frames
from clew.view.calls.caches import hit, spying_on_caches
from clew.view.calls.journal import Journal, Line
from clew.view.calls.values import LONGEST_VALUE, glimpse
from clew.view.text import printable

# An endless generator is only one node, so yields have a limit too: three a node, and at least this.
MOST_YIELDS = 120_000
# Linux leaves a little more than this free below the stack.
STACK_BYTES = 120 << 20


class Stop(SystemExit):
    """Ends the program at a limit. `except Exception` lets it pass, and a thread that it ends says nothing."""


@dataclass(eq=False)
class _Watch:
    """The hook of one frame of the user's. A generator's frame keeps it while it is suspended.

    Attributes:
        node: The node of this call, or else of the call that it is part of.
        depth: How many frames deep the program is here.
        thrown: Whether `error` was thrown in at a `yield`, which is then where the frame will seem to be left.
    """

    recorder: "Recorder"
    node: int
    is_call: bool = False
    depth: int = 0
    error: str = ""
    kind: type[BaseException] = BaseException
    thrown: bool = False

    def __call__(self, frame: FrameType, event: str, argument: Any) -> Any:
        recorder = self.recorder
        if event == "line":
            if recorder.deadline < math.inf or recorder.status is not Status.COMPLETE:
                recorder.check_limits(frame)
        elif event == "exception":
            self.kind, self.error, self.thrown = argument[0], described(argument[1]), frames.is_at_yield(frame)
        elif self.is_call and recorder.is_recording:
            recorder.leave(self, frame, argument)
        elif not self.thrown and frames.is_at_yield(frame):  # `yield from` runs no new line.
            recorder.check_limits(frame)
        return self


@dataclass
class _Revival:
    """Python drops a hook that raises, and then the frame's own hook. Put in that place, this brings both back."""

    frame: FrameType
    watch: _Watch

    def __del__(self) -> None:
        sys.settrace(self.watch.recorder)
        self.frame.f_trace = self.watch


class Recorder:
    """Records one run. Code in `file` is the user's even if that is installed.

    Attributes:
        error: What the program raised, if it did before a limit.
        lost: Whether something else took the hook away, so that calls are missing.
    """

    records_calls = True  # See `clew.machine.calls_are_recorded`.

    def __init__(self, title: str, file: str | None, node_limit: int, time_limit: float | None) -> None:
        self.journal, self.status = Journal(title), Status.COMPLETE
        self.deadline = math.inf if time_limit is None else time.monotonic() + time_limit
        self.error: BaseException | None = None
        self.lost = self._ended = False
        self._file, self._node_limit = file, node_limit
        self._names: dict[tuple[str, CodeType], str | None] = {}
        self._open: set[int] = set()
        self._lock = threading.RLock()
        self._deepest = self._python_limit = 0

    @property
    def is_recording(self) -> bool:
        return self.status is Status.COMPLETE and not self._ended

    def run(self, program: Callable[[], object]) -> None:
        hook, threads_hook, recursion_limit = sys.gettrace(), threading.gettrace(), sys.getrecursionlimit()
        with spying_on_caches(self._is_own), _deep_stack():
            try:
                self._make_room()
                threading.settrace(self)
                sys.settrace(self)
                program()
                self.lost = sys.gettrace() is not self
            except BaseException as error:
                self.error = error if self.is_recording else None
            finally:
                sys.settrace(hook)
                self._ended = True
                threading.settrace(threads_hook)
                sys.setrecursionlimit(recursion_limit)
        if isinstance(self.error, KeyboardInterrupt):
            self.status = Status.INTERRUPTED
        elif self.status is Status.COMPLETE:
            # A call is still open if the hook itself ran out of stack, or if its thread goes on.
            for node in sorted({0, *self._open}, reverse=True):
                self._end(node, None if self.error is None else type(self.error), described(self.error), None)

    def __call__(self, frame: FrameType, event: str, argument: Any) -> _Watch | None:
        """Hear that a frame starts or is resumed."""
        code = frame.f_code
        if self._ended or not (code is hit.__code__ or self._is_own(code)) or frames.is_generated(frame):
            return None
        if not self.is_recording:
            return _Watch(self, 0)
        parent, depth, site = self._caller(frame)
        self._make_room()
        if depth >= self._deepest and code is not hit.__code__:
            self._raise(RecursionError("maximum recursion depth exceeded"), frame, _Watch(self, parent))
        with self._lock:
            if code is hit.__code__:
                self._hit(parent, site, **frame.f_locals)
                return None
            watch = self._watch_of(frame)
            if watch and watch.is_call:
                watch.thrown = False
                self._enter(watch.node, site, frames.line_of(frame))
            elif (name := self._name(frame)) and self._has_room(parent):
                label, arguments = frames.written(name, code, frame.f_locals)
                node = self.journal.add(parent, label, arguments, frames.shared_variables(frame))
                watch = _Watch(self, node, is_call=True)
                self._enter(node, site, self.journal.head_of(code))
            else:
                watch = _Watch(self, parent)
        watch.depth = depth
        return watch

    def check_limits(self, frame: FrameType) -> None:
        """Past a limit, stop the program at each line until it has stopped, but let it clean up."""
        if self.is_recording and time.monotonic() > self.deadline:
            self.status = Status.TIME_LIMIT
        is_due = self.status is not Status.COMPLETE and not self._ended
        if is_due and not isinstance(sys.exception(), Stop | GeneratorExit):
            self._raise(Stop(), frame, _Watch(self, 0))

    def leave(self, watch: _Watch, frame: FrameType, value: Any) -> None:
        journal, line = self.journal, frames.line_of(frame)
        with self._lock:
            self._open.discard(watch.node)
            if frames.is_at_return(frame):
                journal.nodes[watch.node].value = glimpse(value)
                journal.step(Event.BACK, watch.node, line)
            elif frames.is_at_yield(frame) and not (watch.thrown and value is None):
                journal.yields[len(journal.steps)] = glimpse(value)
                journal.step(Event.BACK, watch.node, line)
                if len(journal.yields) >= max(MOST_YIELDS, 3 * self._node_limit):
                    self.status = Status.NODE_LIMIT
            elif watch.kind is GeneratorExit and journal.steps[-1] == (Event.ENTER, watch.node):
                journal.retract_step()  # The generator was only thrown away.
            else:
                self._end(watch.node, watch.kind, watch.error, line)

    def _enter(self, node: int, *lines: Line | None) -> None:
        self._open.add(node)
        self.journal.step(Event.ENTER, node, *lines)

    def _end(self, node: int, kind: type[BaseException] | None, error: str, line: Line | None) -> None:
        """Leave a call without a value. To exit is no failure."""
        failed = kind is not None and not issubclass(kind, SystemExit | GeneratorExit)
        self.journal.nodes[node].why = error and f"raised {error}"
        self.journal.step(Event.PRUNE if failed else Event.BACK, node, line)

    def _hit(self, parent: int, site: Line | None, function: Any, arguments: Any, keywords: Any, value: Any) -> None:
        if not self._has_room(parent):
            return
        code = function.__code__
        try:
            given = inspect.signature(function).bind(*arguments, **keywords)
            given.apply_defaults()
            values = given.arguments
        except TypeError:  # A decorator below the cache takes other arguments.
            values = dict(zip(code.co_varnames, arguments, strict=False))
        name = self._names.get((code.co_filename, code)) or function.__name__
        node = self.journal.add(parent, *frames.written(name, code, values), [])
        self.journal.nodes[node].value, self.journal.nodes[node].why = glimpse(value), "found in the cache"
        self.journal.step(Event.BOUND, node, site, self.journal.head_of(code))

    def _has_room(self, parent: int) -> bool:
        if self.journal.size_with_call(parent) > self._node_limit:
            self.status = Status.NODE_LIMIT
        return self.is_recording

    def _is_own(self, code: CodeType) -> bool:
        return is_users_file(code.co_filename) or code.co_filename == self._file

    def _name(self, frame: FrameType) -> str | None:
        key = frame.f_code.co_filename, frame.f_code
        if key not in self._names:
            self._names[key] = frames.name_of(frame)
        return self._names[key]

    def _watch_of(self, frame: FrameType) -> _Watch | None:
        return frame.f_trace if isinstance(frame.f_trace, _Watch) and frame.f_trace.recorder is self else None

    def _caller(self, frame: FrameType) -> tuple[int, int, Line | None]:
        """Return the node that a frame lies below, its depth, and the user's line that led to it."""
        depth, above = 0, frame.f_back
        while above and above.f_code is not Recorder.run.__code__:
            if watch := self._watch_of(above):
                return watch.node, watch.depth + depth + 1, frames.line_of(above)
            depth += not above.f_code.co_filename.startswith(PACKAGE_FOLDER)
            above = above.f_back
        return 0, depth, None

    def _make_room(self) -> None:
        """Take over the program's recursion limit, and keep Python's above it: hooks and spies need frames too."""
        if sys.getrecursionlimit() != self._python_limit:
            self._deepest = sys.getrecursionlimit()
            self._python_limit = min(4 * self._deepest + 200, 2**31 - 1)
            sys.setrecursionlimit(self._python_limit)

    @staticmethod
    def _raise(error: BaseException, frame: FrameType, watch: _Watch) -> NoReturn:
        frame.f_trace = _Revival(frame, watch)  # type: ignore[assignment]
        raise error


@contextmanager
def _deep_stack() -> Iterator[None]:
    """Let the C stack hold a recursion as deep as the node limit. Python 3.11 does not watch it, and would crash."""
    if sys.platform != "linux":  # Elsewhere its size is fixed when the process starts.
        yield
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    if 0 <= soft < STACK_BYTES and not 0 <= hard < STACK_BYTES:
        resource.setrlimit(resource.RLIMIT_STACK, (STACK_BYTES, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_STACK, (soft, hard))


def described(error: BaseException | None) -> str:
    """Write an exception as the last line of a traceback does."""
    if error is None:
        return ""
    try:
        message = printable(shortened(str(error), LONGEST_VALUE))
    except Exception:
        message = ""
    return type(error).__name__ + (message and f": {message}")
