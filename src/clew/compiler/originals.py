"""Seeing through `clew.fast`. What it gives changes its code, so whoever reads code asks for the original."""

from types import FunctionType
from typing import Any


def original_of(function: Any) -> Any:
    """Return anything else as it is. The note names its own function, since `functools.wraps` copies it."""
    noted, original = (
        vars(function).get("__original__", (None, None)) if type(function) is FunctionType else (None, None)
    )
    return original if noted is function and original else function
