"""`clew.fast`: an ordinary function, with the results and effects that it had, at compiled speed.

    gate        what stands in for the function, and decides at each entry which of the two runs
    ledger      whether compiled code pays
    depth       the limit of recursion
    bounds      whether a function is sure to be brief
    native      one call in compiled code: on a copy of the data, which is then written back
    steps       the same for a generator
    host        the interpreter's part while that runs
    output      what it prints

Only the first three are imported before a decorated function is called.
"""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any, TypeVar, cast

from clew.compiler.originals import original_of
from clew.errors import InputError, warn

F = TypeVar("F", bound=Callable[..., Any])


def fast(function: F) -> F:
    """Compile a function and all that it calls, without changing what it does.

    After a call, the arguments, globals and closures hold what Python would have left in them, the same text has been
    printed, and an exception is Python's own. Code that cannot compile runs as it is, with one `ClewWarning`.

    >>> import clew
    >>> @clew.fast
    ... def area(width, height):
    ...     return width * height
    >>> area(6, 7)
    42
    """
    return cast(F, _standing_in_for(function))


def _standing_in_for(function: Any) -> Any:
    from clew.fast.gate import Gate

    if isinstance(function, staticmethod | classmethod):
        return type(function)(fast(function.__func__))
    if isinstance(function, MethodType):
        return MethodType(fast(function.__func__), function.__self__)
    if isinstance(function, functools._lru_cache_wrapper):
        return _cached_as(function)
    if not callable(function):
        raise InputError(f"clew.fast takes a function, not {function!r}; write `@clew.fast` right above its `def`")
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    if is_async or not isinstance(function, FunctionType):
        name = getattr(function, "__qualname__", type(function).__name__)
        warn(f"{name} runs as it is: clew.fast takes only a plain `def` or `lambda`, a method, or a cached function")
        return function
    return Gate(function).wrapper if original_of(function) is function else function


def _cached_as(cached: Any) -> Any:
    """The cache goes outside, so that a hit costs what it did, and a recursion takes the same depth."""
    outer: Any = functools.lru_cache(**cached.cache_parameters())(fast(cached.__wrapped__))
    clear = outer.cache_clear

    def cache_clear() -> None:
        clear()
        cached.cache_clear()

    outer.cache_clear = cache_clear
    return outer


def _unchanged(function: F) -> F:
    return function


# In code that is being compiled, the decorator has nothing left to do.
vars(fast)["__original__"] = fast, _unchanged
