"""Kernels that run as plain Python until compiling pays. Importing this module does not import Numba.

One source serves both tiers, so which of them runs changes no result, and a search may move up between two steps.
Such a kernel keeps all its data in `array.array`s, and no integer that it keeps or compares may pass 63 bits.
Its arguments must have the same types in every call.
"""

from array import array
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar, cast

from clew.kernels.patience import patiently
from clew.search.tiering import Tier

SPEED_UP = 100

T = TypeVar("T")


class Tiered(Generic[T]):
    """A kernel, with the plain functions that it calls. Its last parameter is a budget, which this supplies.

    Args:
        budget: The work of one step when compiled.
        compile_seconds: What Numba takes over it.
    """

    def __init__(self, function: Callable[..., T], budget: int, compile_seconds: float = 2.0) -> None:
        self.function, self.budget = function, budget
        self.tier = Tier(f"{function.__module__}.{function.__name__}", compile_seconds=compile_seconds)
        self.compiled: Callable[..., T] | None = None

    def __call__(self, *arguments: Any) -> T:
        """Run one step."""
        if self.compiled is None:
            job = self.tier.job = self.tier.job or partial(_compile, self.function, _sample((*arguments, self.budget)))
            if not self.tier.is_due():
                return self.tier.interpret(self.interpret, *arguments)
            self.compiled = cast(Callable[..., T], patiently(job))
        return self.compiled(*arguments, self.budget)

    def interpret(self, *arguments: Any) -> T:
        """Run one step as plain Python, which can also take lists of numbers that fit no machine word."""
        return self.function(*arguments, max(1, self.budget // SPEED_UP))


def _sample(value: Any) -> Any:
    """Return a value of the same type for Numba, with nothing in its arrays."""
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_sample, value))
    return array(value.typecode) if isinstance(value, array) else value


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    from numba import typeof

    from clew.kernels.twins import compiled_twin

    dispatcher = compiled_twin(function)
    # Calling one signature directly saves the microseconds that Numba would spend on the arguments' types.
    return dispatcher.compile(tuple(map(typeof, arguments)))
