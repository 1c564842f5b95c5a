"""One iteration, as a set of tasks of the tree."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar
from weakref import WeakValueDictionary

from clew.result import Status
from clew.search.goals import Found
from clew.search.graph.deepening.census import SKETCH_BYTES, Census
from clew.search.protocol import Budget, History, Incumbent, Outcome, Stop, TaskSearch, Worker
from clew.search.tree.branch import Branch, Path
from clew.search.tree.search import DEEPEST_SHARED

T = TypeVar("T")

# Tasks would spend their time on replays.
LONGEST_PATH = 20_000

_tables: WeakValueDictionary[bytes, Any] = WeakValueDictionary()


class Threshold(NamedTuple):
    """Which nodes are in a contour.

    Attributes:
        cost: What their totals may be, or if it `is_strict`, what those must be below.
        further, near: A total may be as high as `further` if the heuristic is no more than `near`.
        stamp: The iteration, from 1 up. Within one, a contour can only shrink.
    """

    cost: Any
    is_strict: bool
    further: Any
    near: Any
    stamp: int


@dataclass
class Report(Outcome[Branch]):
    """`least` is the least finite total that this process has seen beyond the threshold. See `census` for `sketch`."""

    least: Any = None
    sketch: bytes = bytes(SKETCH_BYTES)

    @classmethod
    def of(cls, outcome: Outcome[Branch], path: Path | None, least: Any, sketch: bytes) -> "Report":
        found, least = None if path is None else Found(None, None, path), None if least == math.inf else least
        return cls(outcome.nodes, outcome.promising, found=found, left=outcome.left, least=least, sketch=sketch)


class Engine(Protocol):
    """What walks contours. It pickles without its table."""

    name: str

    def walk(self, threshold: Threshold, task: Branch, budget: Budget) -> Report: ...

    def export(self, task: Branch) -> Any: ...

    def adopt(self, data: Any) -> Branch: ...


def new_token() -> bytes:
    return os.urandom(16)


def table_of(token: bytes, make: Callable[[], T]) -> T:
    """Return this process's table for an engine, which is sent anew for each iteration."""
    table: T = _tables.get(token) or _tables.setdefault(token, make())
    return table


class _Walker(Worker[Branch]):
    def __init__(self, problem: object, engine: Engine, threshold: Threshold) -> None:
        self.problem, self._engine, self._threshold = problem, engine, threshold
        self.engine, self.threaded = engine.name, engine.name == "compiled"

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Report:
        return self._engine.walk(self._threshold, task, budget)

    def export(self, task: Branch) -> Any:
        return self._engine.export(task)

    def adopt(self, data: Any) -> Branch:
        return self._engine.adopt(data)


class Iteration(TaskSearch[Branch]):
    """What is left of an iteration. A `Found` has nothing but its path, as its witness.

    Attributes:
        least: The least finite total beyond the threshold so far.
    """

    kind = "graph"

    def __init__(self, problem: object, engine: Engine, threshold: Threshold, census: Census) -> None:
        self._walker, self._census, self.engine = _Walker(problem, engine, threshold), census, engine.name
        self.least: Any = None

    @property
    def worker(self) -> Worker[Branch]:
        return self._walker

    def tasks(self) -> list[Branch]:
        return [Branch()]

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Report:
        return self._walker.run(task, budget, incumbent)

    def split(self, task: Branch) -> list[Branch]:
        return task.split()

    def wants_processes(self, task: Branch) -> bool:
        return not self._walker.threaded and len(task.path) <= DEEPEST_SHARED

    def receive(self, outcome: Outcome[Branch]) -> None:
        assert isinstance(outcome, Report)
        if any(len(task.path) > LONGEST_PATH for task in outcome.left):
            raise Stop(Status.MEMORY_LIMIT, f"iterative deepening follows no path of more than {LONGEST_PATH:,} moves")
        self._census.add(outcome.promising, outcome.sketch)
        if outcome.least is not None and (self.least is None or outcome.least < self.least):
            self.least = outcome.least

    def retreat(self, history: History, delivered: int) -> None:
        """Another process has the children in another order, so the scheduler starts again in this one."""

    def save(self, tasks: list[Branch], found: Found | None) -> dict[str, Any]:
        return {"tasks": tasks, "witness": found and found.witness}

    def resume(self, state: dict[str, Any]) -> tuple[list[Branch], Found | None]:
        return state["tasks"], None if state["witness"] is None else Found(None, None, state["witness"])
