"""Telling the user why a search is not compiled. Nobody is told to edit one of Clew's own models."""

from typing import Any

from clew.compiler.refusal import Refusal, place_of
from clew.errors import InputError, warn
from clew.problem import Problem
from clew.search.builtin import is_trusted

_UNSUITED = "the compiled engine does not take this instance with this verb; use engine auto"


def uncompilable(problem: Problem[Any, Any], refusal: Refusal) -> InputError:
    """Return the error for a user who has asked for the compiled engine."""
    return InputError(f"{type(problem).__name__} cannot be compiled: {_UNSUITED if is_trusted(problem) else refusal}")


def warn_of(problem: Problem[Any, Any], refusal: Refusal) -> None:
    """Say why a search leaves compiled code, unless the interpreter is about to raise an error of its own."""
    if not refusal.python_raises:
        refusal.place = refusal.place or place_of(problem, "children")
        cause = _UNSUITED if is_trusted(problem) else refusal
        warn(f"{type(problem).__name__} goes on in the slower interpreter: {cause}")
