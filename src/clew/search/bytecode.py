"""What a function's instructions show, with or without its source."""

import dis
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FunctionType, MethodType
from typing import Any

from clew.compiler.originals import original_of

_CACHED_FUNCTION = type(lru_cache(print))


def code_of(method: Any) -> CodeType | None:
    """Return the code that runs when `method` is called, if that is a Python function, cached or not."""
    function = method.__func__ if type(method) is MethodType else method
    if type(function) is _CACHED_FUNCTION:
        function = function.__wrapped__
    return original_of(function).__code__ if type(function) is FunctionType else None


def is_generated(code: CodeType) -> bool:
    """Say whether `dataclass` wrote this code."""
    return "__create_fn__" in code.co_qualname


def place(code: CodeType | None, line: int | None = None) -> str:
    """Return the start of a message about a line of `code`: by default, its first."""
    return f"{code.co_filename}, line {line or code.co_firstlineno}: " if code else ""


@lru_cache(maxsize=1024)
def constant_results(code: CodeType) -> frozenset[Any] | None:
    """Return all that a function may return, or `None` unless those are all constants."""
    results = set()
    for before, step in pairwise(dis.get_instructions(code)):
        if step.opname == "RETURN_CONST":
            results.add(step.argval)
        elif step.opname == "RETURN_VALUE":
            if before.opname != "LOAD_CONST" or step.is_jump_target:
                return None
            results.add(before.argval)
    return frozenset(results)


@lru_cache(maxsize=1024)
def yields_of(code: CodeType) -> frozenset[tuple[int | None, int | None]]:
    """Return the line of each yield, and the length of the tuple that it spells out, if it does."""
    return frozenset(
        (step.positions and step.positions.lineno, None if step.is_jump_target else _length_made(before))
        for before, step in pairwise(dis.get_instructions(code))
        if step.opname == "YIELD_VALUE"
    )


def attributes_read(code: CodeType, *, of_self: bool = True) -> Iterator[str]:
    """Yield the attributes that `code` reads, or the code within it. Those of `self` can be left out."""
    steps = (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for before, step in pairwise(steps):
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR") and (of_self or before.argval != "self"):
            yield step.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from attributes_read(constant, of_self=of_self)


def _length_made(step: dis.Instruction) -> int | None:
    if step.opname == "LOAD_CONST" and isinstance(step.argval, tuple):
        return len(step.argval)
    return step.arg if step.opname == "BUILD_TUPLE" else None
