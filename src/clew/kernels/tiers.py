"""Kernels that run as plain Python until compiling pays. Importing this module does not import Numba.

One source serves both tiers, so which of them runs changes no result, and a search may move up between two steps.
Such a kernel keeps all its data in `array.array`s, and no integer that it keeps or compares may pass 63 bits.
Its arguments must have the same types in every call.
"""

from array import array
from collections.abc import Callable
from time import thread_time
from typing import Any, TypeAlias

from clew.kernels.patience import can_wait, patiently

Integers: TypeAlias = "array[int]"
Floats: TypeAlias = "array[float]"

# Between what it takes to import Numba and load a kernel from the cache, and what it takes to compile one.
PATIENCE_SECONDS = 1.0
SPEED_UP = 100


def is_due(interpreted_seconds: float) -> bool:
    """Say whether to compile, unasked, a kernel that this process has interpreted for so long."""
    return interpreted_seconds >= PATIENCE_SECONDS and can_wait()


class Tiered:
    """A kernel, with the plain functions that it calls. Its last parameter is a budget, which this supplies.

    Args:
        budget: The work of one step when compiled.
    """

    def __init__(self, function: Callable[..., int], budget: int) -> None:
        self.function, self.budget = function, budget
        self.compiled: Callable[..., int] | None = None
        self.seconds = 0.0

    def __call__(self, eager: bool, *arguments: Any) -> int:
        """Run one step. With `eager`, compile now, however little has been interpreted so far."""
        if self.compiled is None and (eager or is_due(self.seconds)):
            self.compiled = patiently(lambda: self._compile((*arguments, self.budget)))
        if self.compiled is not None:
            return self.compiled(*arguments, self.budget)
        started = thread_time()
        outcome = self.interpret(*arguments)
        self.seconds += thread_time() - started
        return outcome

    def interpret(self, *arguments: Any) -> int:
        """Run one step as plain Python, which can also take lists of numbers that fit no machine word."""
        return self.function(*arguments, max(1, self.budget // SPEED_UP))

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[..., int]:
        from numba import typeof, uintp

        from clew.kernels import bits
        from clew.kernels.twins import compiled_twin

        dispatcher = compiled_twin(self.function, {trailing_zeros: bits.trailing_zeros, unsigned: uintp})
        # Calling one signature directly saves the microseconds that Numba would spend on the arguments' types.
        entry: Callable[..., int] = dispatcher.compile(tuple(map(typeof, arguments)))
        return entry


def trailing_zeros(word: int) -> int:
    """Return the index of the lowest bit that is set. Compiled, this is one instruction."""
    return (word & -word).bit_length() - 1


def unsigned(index: int) -> int:
    """Mark an index as not negative, so that compiled code need not allow for counting from the end."""
    return index
