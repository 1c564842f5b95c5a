"""Whether compiled code pays.

A compiled call first copies the data that it reaches, so a short one is slower than Python's. Such losses are allowed
up to a point. Then the function *rests*: for a while it is the original, with nothing in front of it.
"""

import threading
from types import CodeType
from typing import Protocol
from weakref import WeakSet

# In seconds: what may be lost at first, and then between two rests.
FIRST_ALLOWANCE, ALLOWANCE = 0.1, 0.01
# A rest lasts this many times the loss, which bounds the share of the time that is lost.
REST_PER_LOSS = 20
# What it takes to compile, to enter compiled code, and to time a call in the interpreter.
COMPILING_SECONDS, ENTRY_SECONDS, TIMING_SECONDS = 0.4, 4e-4, 5e-6
# Compiled code is taken to be this much faster, as it is for most programs.
SPEED_UP = 10
# So many translations are the price of starting: for other types, wider integers, or constants that turn out to vary.
FREE_TRANSLATIONS = 8


class Switch(Protocol):
    def switch(self) -> None: ...


class Ledger:
    """All functions of one code share this, since an inner function is decorated anew at each call of the outer one.

    Attributes:
        is_due: Whether calls are to be compiled, or `None` before the first.
        is_retired: Whether they never will be.
    """

    def __init__(self) -> None:
        self.gates: WeakSet[Switch] = WeakSet()
        self.is_due: bool | None = None
        self.is_retired = self.has_warned = False
        self.translations = self.native_calls = 0
        self.faults: object = None  # Those of the latest translation, by which that is known.
        self._balance, self._interpreted = ALLOWANCE, 0.0
        self._rest: threading.Timer | None = None

    @property
    def is_open(self) -> bool:
        return not self.is_retired and not self._rest

    def make_due(self) -> None:
        self.is_due, self._balance = True, FIRST_ALLOWANCE

    def retire(self) -> None:
        self.is_retired = True
        self._switch()

    def note_interpreted(self, seconds: float) -> None:
        """Note a call of a function that is not yet due."""
        if seconds < ENTRY_SECONDS:
            self.note_gain(-TIMING_SECONDS)
        else:
            self._interpreted += seconds - ENTRY_SECONDS
            if self._interpreted > COMPILING_SECONDS:
                self.make_due()

    def note_gain(self, seconds: float) -> None:
        self._balance = min(self._balance + seconds, FIRST_ALLOWANCE)
        if self._balance < 0 and self.is_open:
            self._rest = rest = threading.Timer(REST_PER_LOSS * (ALLOWANCE - self._balance), self._wake)
            rest.name, rest.daemon, self._balance = "clew.fast", True, ALLOWANCE
            self._switch()
            try:
                rest.start()
            except RuntimeError:  # Python is shutting down, or has no thread to spare.
                self.retire()

    def _wake(self) -> None:
        self._rest = None
        self._switch()

    def _switch(self) -> None:
        with lock:
            for gate in list(self.gates):
                gate.switch()


lock = threading.RLock()
_ledgers: dict[int, tuple[CodeType, Ledger]] = {}


def ledger_of(code: CodeType) -> Ledger:
    """Code is told by its identity, since the same text in another module may have other helpers."""
    return (_ledgers.get(id(code)) or _ledgers.setdefault(id(code), (code, Ledger())))[1]
