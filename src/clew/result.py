"""What a search gives back."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, NoReturn

from clew.brief import brief, grouped


class Status(StrEnum):
    """How a search ended. Only `complete` proves anything."""

    COMPLETE = "complete"
    TIME_LIMIT = "time_limit"
    NODE_LIMIT = "node_limit"
    MEMORY_LIMIT = "memory_limit"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """What a search found, and whether it saw everything.

    Attributes:
        status: `complete` if the count is exact, the value optimal, or a missing solution impossible.
        count: The solutions found; for `first`, `best` and `shortest`, 0 or 1.
        solution: The answer of `first`, `best` or `shortest`, or `None`.
        value: The solution's value, length or cost.
        bound: No solution has a better value than this. Once complete, it equals `value`.
        reason: Why there is no solution, or why the search stopped, where a short reason is known.
        nodes: The nodes checked, the root included. A specialist counts its own kind of node.
        promising: The nodes that passed `promising`.
        seconds: Time on the clock.
        engine: `"python"`, `"compiled"` or `"specialist"`: the engine that ran last.
    """

    status: Status
    count: int = 0
    solution: Any = None
    value: Any = None
    bound: Any = None
    reason: str | None = None
    nodes: int = 0
    promising: int = 0
    seconds: float = field(default=0.0, compare=False)
    engine: str = "python"
    _problem: Any = field(default=None, repr=False, compare=False)

    def __repr__(self) -> str:
        shown = ((each.name, getattr(self, each.name)) for each in fields(self) if each.repr)
        return f"{type(self).__name__}({', '.join(f'{name}={_whole(value)}' for name, value in shown)})"

    def _repr_html_(self) -> str | None:
        return self._problem._solution_html(self) if hasattr(self._problem, "_solution_html") else None

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Show the gist on one line in IPython and Jupyter."""
        facts = [self.status.value, *self._findings(), f"{grouped(self.nodes)} nodes in {self.seconds:.2f} s"]
        printer.text(f"<{type(self).__name__}: {', '.join(facts)}>")

    def _findings(self) -> list[str]:
        from reprlib import Repr

        short = Repr()
        short.maxtuple = short.maxlist = 8
        if self.solution is None:
            return [f"count {self.count if self.count < 10**40 else grouped(self.count)}"]
        solution = " ".join(short.repr(self.solution).split())
        value = [] if self.value is None else [f"value {self.value}"]
        return [*value, f"solution {solution if len(solution) <= 50 else solution[:47] + '...'}"]

    def __getstate__(self) -> dict[str, Any]:
        # The problem is here only to be drawn, and may not pickle.
        return {**vars(self), "_problem": None}

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a Result is neither true nor false, since a search that was cut short proves nothing: "
            "test `result.solution is not None`, `result.count` or `result.status == 'complete'`"
        )


def _whole(value: Any) -> str:
    try:
        return repr(value)
    except ValueError:  # An integer has more digits than Python will write.
        return brief(value)


@dataclass(frozen=True, kw_only=True)
class Layers(Result):
    """The result of `layers`; `count` is the number of states.

    Attributes:
        layers: How many states lie at each distance from the root. Only whole layers are listed.
        last: The states of the deepest layer, unpacked as you iterate.
        exhausted: Whether every reachable state was seen. False if `max_depth` or a limit cut the search.
    """

    layers: list[int] = field(default_factory=list)
    last: Iterable[Any] = field(default=(), repr=False, compare=False)
    exhausted: bool = False


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95% confidence interval. `high` is infinite where no upper end can be told."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """The size of a search tree, judged from random probes.

    Attributes:
        status: `complete` if all the probes asked for were made.
        nodes: The nodes that `count` would check in the problem's plain model.
        solutions: The solutions. If no probe met one, `high` is infinite.
        seconds: The time `count` would take on `engine`.
        probes: How many probes were made.
        engine: The engine that `count` would run.
        reason: Why `nodes.high` is infinite, if it is.
        merges: Whether states recur so often that `count` merges them. `seconds.mean` may then be far too high.
    """

    status: Status
    nodes: Interval
    solutions: Interval
    seconds: Interval = field(compare=False)
    probes: int
    engine: str
    reason: str | None = None
    merges: bool = field(default=False, compare=False)
