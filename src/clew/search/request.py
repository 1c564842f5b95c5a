"""What the user asked for: a verb and its keywords, checked."""

import math
import os
import re
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypedDict

from clew.errors import InputError, whole_number
from clew.machine import usable_cores
from clew.search.goals import Goal

ENGINES = ("auto", "python", "compiled", "specialist")
MOST_WORKERS = 4096


class Keywords(TypedDict, total=False):
    """The keywords of every verb.

    Attributes:
        time_limit: Stop after this many seconds.
        node_limit: Stop after this many nodes.
        memory_limit: What the search may hold, in bytes or as text such as `"2GB"`. Default: most of what is free.
        workers: How many cores to use. Default: all that this process may use.
        progress: Whether a long search shows a bar on the terminal.
        seed: For the verbs and solvers that draw random numbers.
        checkpoint: A file in which the search saves itself, and from which the same call resumes.
        executor: A `concurrent.futures.Executor` or a Dask client to run the tasks.
        spill: A folder for layers that do not fit in memory.
        engine: `"auto"`, `"python"`, `"compiled"` or `"specialist"`.
        unique: Whether symmetric answers or states count once.
        merge: For `count`, `first` and `best`: whether equal states share one search of their subtree. By default
            `engine="auto"` decides, and the others do not merge.
    """

    time_limit: float | None
    node_limit: int | None
    memory_limit: int | str | None
    workers: int | None
    progress: bool
    seed: int | None
    checkpoint: str | os.PathLike[str] | None
    executor: Any
    spill: str | os.PathLike[str] | None
    engine: str
    unique: bool
    merge: bool | None


@dataclass(frozen=True)
class Request:
    """A goal with its keywords in their one plain form. `Keywords` says what each means."""

    goal: Goal
    time_limit: float | None = None
    node_limit: int | None = None
    memory_limit: int | None = None
    workers: int = 1
    progress: bool = True
    seed: int = 0
    checkpoint: str | None = None
    executor: Any = None
    spill: str | None = None
    engine: str = "auto"
    unique: bool = False
    merge: bool | None = None
    max_depth: int | None = None
    probes: int | None = None


def make_request(goal: Goal, keywords: Keywords, **extras: int | None) -> Request:
    """Check the user's `keywords`. `extras` are those that only this verb has."""
    if not Keywords.__optional_keys__.issuperset(keywords):
        unknown = next(name for name in keywords if name not in Keywords.__optional_keys__)
        raise TypeError(f"{goal}() got an unexpected keyword argument {unknown!r}")
    given: dict[str, Any] = {"goal": goal}
    for name, value in ({**keywords, **extras} if extras else keywords).items():
        if value is not None:
            given[name] = _PARSERS[name](name, value)
    if given.get("merge") and not goal.may_merge:
        raise InputError(f"`merge` goes with `count`, `first` and `best`, and not with `{goal}`")
    if "workers" not in given:
        given["workers"] = usable_cores()
    return Request(**given)


def _seconds(name: str, value: Any) -> float:
    # `Real` alone would do, but asking an abstract class is slow.
    if isinstance(value, bool) or not isinstance(value, (int, float, Real)) or math.isnan(value) or value < 0:
        raise InputError(f"{name} must be a number of seconds, zero or more, not {value!r}")
    return float(value)


def _bytes(name: str, value: Any) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, str):
        return whole_number(name, value, 1)
    match = re.fullmatch(r"\s*(\d{1,20}(?:\.\d+)?)\s*(?:([kmgt])(i)?)?b?\s*", value.lower())
    if not match:
        raise InputError(f"{name} must be a size such as 500MB or 2GiB, not {value!r}")
    number, prefix, binary = match.groups()
    return whole_number(name, int(float(number) * (1024 if binary else 1000) ** " kmgt".index(prefix or " ")), 1)


def _path(name: str, value: Any) -> str:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        raise InputError(f"{name} must be a path, not {value!r}")
    return os.fspath(value)


def _engine(name: str, value: Any) -> str:
    if value not in ENGINES:
        raise InputError(f"{name} must be one of {', '.join(ENGINES)}, not {value!r}")
    return str(value)


def _executor(name: str, value: Any) -> Any:
    if not callable(getattr(value, "submit", None)):
        raise InputError(f"{name} must be a concurrent.futures.Executor or a Dask client, not {value!r}")
    return value


_PARSERS: dict[str, Any] = {
    "time_limit": _seconds,
    "node_limit": whole_number,
    "memory_limit": _bytes,
    "workers": lambda name, value: whole_number(name, value, 1, MOST_WORKERS),
    "progress": lambda name, value: bool(value),
    "seed": whole_number,
    "checkpoint": _path,
    "executor": _executor,
    "spill": _path,
    "engine": _engine,
    "unique": lambda name, value: bool(value),
    "merge": lambda name, value: bool(value),
    "max_depth": whole_number,
    "probes": lambda name, value: whole_number(name, value, 2),
}
