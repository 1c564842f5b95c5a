"""Ctrl-C, as a person presses it."""

import signal
import threading
from contextlib import contextmanager


@contextmanager
def ctrl_c(after):
    """Give a function that presses it `after` some seconds, and again if Python loses it, as it does in a finaliser."""
    over = threading.Event()

    def press():
        seconds = after
        while not over.wait(seconds):
            signal.raise_signal(signal.SIGINT)
            seconds = 5

    try:
        yield threading.Thread(target=press).start
    finally:
        over.set()
