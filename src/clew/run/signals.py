"""Ctrl-C and SIGTERM, put off until a moment at which stopping does no harm."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


class Signals:
    """`received` says that a signal came. A second one interrupts at once, since the search may be stuck."""

    def __init__(self) -> None:
        self.received = False

    @contextmanager
    def deferred(self, numbers: tuple[int, ...] = (signal.SIGINT, signal.SIGTERM)) -> Iterator[None]:
        """Catch signals for a while. A handler that the user's program installed is left alone."""
        numbers = numbers if threading.current_thread() is threading.main_thread() else ()
        ours = [
            number for number in numbers if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)
        ]
        previous = {number: signal.signal(number, self._receive) for number in ours}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    def _receive(self, number: int, frame: FrameType | None) -> None:
        if self.received and number == signal.SIGINT:
            raise KeyboardInterrupt
        self.received = True
