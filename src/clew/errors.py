"""Clew's exceptions and its warning."""

import os
import sys
import warnings
from contextvars import ContextVar

from clew.result import Result

PACKAGE_FOLDER = os.path.dirname(__file__) + os.sep

# While a worker runs a task, its warnings are gathered here, to be issued where the search was started.
gathered_warnings: ContextVar[list[str] | None] = ContextVar("gathered_warnings", default=None)


class InputError(ValueError):
    """A problem, a file or an argument is wrong. The message says where and why."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a search. `result` holds what it had found."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result


class ClewWarning(UserWarning):
    """A search was cut short, could not be compiled, or left part of its input out."""


def warn(message: str) -> None:
    """Issue a `ClewWarning` at the line of the caller's program that led here."""
    if (gathered := gathered_warnings.get()) is not None:
        gathered.append(message)
        return
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(PACKAGE_FOLDER):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ClewWarning, stacklevel=level)


def whole_number(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    """Return `value` as an `int` in range, or refuse it by `name`. NumPy's integers pass; `True` and 8.0 do not."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    number: int = value.__index__()
    if number < least:
        raise InputError(f"{name} must be at least {least}, not {number}")
    if most is not None and number > most:
        raise InputError(f"{name} must be at most {most:,}, not {number:,}")
    return number
