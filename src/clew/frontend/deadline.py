"""What ends a command early: its time limit, which also covers reading the input, and a batch system's SIGTERM."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

# However short the limit, a small input is read, so that its faults are still reported.
LEAST_READING_SECONDS = 0.5


class Deadline:
    """A search keeps to the time that is `left`. Until the first asks for that, an alarm interrupts the command.

    Attributes:
        rang: Whether the alarm has interrupted it.
    """

    def __init__(self, seconds: float | None) -> None:
        self.rang = False
        self._seconds, self._started = seconds, perf_counter()
        self._searching, self._lock = threading.Event(), threading.Lock()

    def left(self) -> float | None:
        with self._lock:
            self._searching.set()
        return None if self._seconds is None else max(0.0, self._seconds - self.spent())

    def spent(self) -> float:
        return perf_counter() - self._started

    def restart(self) -> None:
        """Give the whole limit to the next of a file's instances."""
        self._started = perf_counter()

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Treat SIGTERM as Ctrl-C, so that a search prints what it has and saves."""
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            if self._seconds is not None:
                seconds = min(max(self._seconds, LEAST_READING_SECONDS), threading.TIMEOUT_MAX)
                threading.Thread(target=self._ring_after, args=(seconds,), daemon=True).start()
            yield
        finally:
            self.left()
            signal.signal(signal.SIGTERM, previous)

    def _ring_after(self, seconds: float) -> None:
        self._searching.wait(seconds)
        with self._lock:
            if self._searching.is_set():
                return
            self.rang = True
            _interrupt()


def _interrupt() -> None:
    """Raise `KeyboardInterrupt` in the main thread, even if that is asleep or waiting for input."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        signal.raise_signal(signal.SIGINT)
        ctypes.windll.kernel32.CancelIoEx(ctypes.c_void_p(msvcrt.get_osfhandle(0)), None)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
