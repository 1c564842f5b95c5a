"""What an engine or a specialist hands to the runner. There are two kinds of search.

A `StepSearch` is a generator that works for some milliseconds, brings the `Tally` up to date, and yields.
A `TaskSearch` is a set of *tasks*: one runs for a `Budget`, then returns its `Outcome` with the tasks left.
Only the second kind can spread over processes and machines.

Neither watches the clock for a limit, catches Ctrl-C, starts a thread or writes a checkpoint. The runner does.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from clew.result import Status
from clew.search.goals import Found
from clew.search.request import Request

T = TypeVar("T")
R = TypeVar("R")
Task = TypeVar("Task")

# A budget with no limit. It fits a machine word, with room to add to it.
UNLIMITED = 1 << 62
# How long an interpreted search works before it yields.
STEP_SECONDS = 0.02
SLOW_START_SECONDS = 0.002
SPILL_ADVICE = "with a folder as `spill` (--spill DIR), breadth-first search keeps on disk what does not fit"


class Stop(BaseException):
    """Ends a search at a limit; the runner turns it into a partial result. `except Exception` lets it pass."""

    def __init__(self, status: Status, reason: str | None = None) -> None:
        super().__init__(status, reason)
        self.status, self.reason = status, reason


class History(Exception):
    """Tasks have gone other than one walk would, so none of them counts. The argument, if any, says why."""


class Unsavable(Exception):
    """A search cannot save its present place, so the last save stands. The message, if any, is for the user."""


@dataclass
class Tally:
    """All that a search has established so far. It may become the result at any moment, so it is always true.

    Attributes:
        merged: The nodes that were passed over for the sake of others. `nodes` has only those that were visited.
        count: Solutions counted. The runner itself counts those that are yielded, and the one in `found`.
        bound: No solution is better. When the search completes, the runner sets it to the value found.
        reason: Why there is no solution.
        layers, last, exhausted: For `layers` alone, as in its result.
    """

    nodes: int = 0
    promising: int = 0
    count: int = 0
    found: Found | None = None
    bound: Any = None
    reason: str | None = None
    layers: list[int] = field(default_factory=list)
    last: Iterable[Any] = ()
    exhausted: bool = False
    merged: int = 0


class Snapshot(NamedTuple):
    """A search's place, for a checkpoint.

    `state` is plain data: `None`, booleans, integers, floats, text, tuples, lists, and dicts keyed by text.
    Lists come back as tuples. `arrays` holds NumPy arrays by name, and is read one at a time, so it may be lazy.
    """

    state: Any
    arrays: Mapping[str, Any] = {}


class Control(Protocol):
    """The runner, as a `StepSearch` sees it.

    Attributes:
        engine: Reported in the result. A search that changes engine says so here.
        saved: Where an earlier run left off, if this one resumes. `tally.nodes`, `.promising` and `.count` are
            then restored already.
        snapshot: Set this to be resumable. It is called between steps, after a `Stop` and at the end, and must
            agree with those three numbers whenever it can be called. A search that lists solutions needs
            none: it is run again, and those already delivered are skipped.
        fraction: Set this for an ETA. It is called between steps, and returns the share of the work that is done.
        make_room: Set this to be asked, rather than stopped, when the interpreter outgrows the memory limit. It says
            whether the search will keep within the limit by itself from its next step on.
    """

    request: Request
    tally: Tally
    engine: str
    saved: Snapshot | None
    snapshot: Callable[[], Snapshot] | None
    fraction: Callable[[], float | None] | None
    make_room: Callable[[], bool] | None

    @property
    def nodes_left(self) -> int:
        """How many more nodes the node limit allows."""

    @property
    def memory_limit(self) -> int:
        """The bytes that the search may hold: the user's limit, or most of what is free."""

    def require(self, held: int, advice: str = "") -> None:
        """Call this before growing to `held` bytes in all. It raises `Stop` if that passes the memory limit."""

    def each(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Map `function` over `items` on the workers' threads. Together the calls should last one step."""

    def steps_of(self, search: "TaskSearch[Any]") -> Generator[Iterable[Any], None, None]:
        """Run a set of tasks, which takes over `tally`, `saved`, `snapshot` and `fraction`."""


# Each step yields the solutions it found if the verb is lazy, and otherwise `()`. A step lasts 50 ms at most.
Steps = Iterator[Iterable[Any]]
# Steps that yield no solutions and end with a value, for use with `yield from`.
Working = Generator[tuple[()], None, T]


class StepSearch(NamedTuple):
    """A search as a generator. When it returns, the tally is proven. Its `finally` blocks always run."""

    steps: Callable[[Control], Steps]
    engine: str = "specialist"


class Budget(NamedTuple):
    """A task returns once it has spent any of these. The plain engines keep to `nodes` exactly."""

    seconds: float
    nodes: int = UNLIMITED
    solutions: int = UNLIMITED

    def repaying(self, overhead: float) -> "Budget":
        """Return a budget that is long beside a slow start, so that a wide or deep tree still takes linear time."""
        return self if overhead < SLOW_START_SECONDS else Budget(max(self.seconds, 8 * overhead), self.nodes)


class Incumbent(NamedTuple):
    """The best value so far. If it was found later in the search's order than this task, a tie beats it."""

    value: Any
    loses_ties: bool = False


@dataclass
class Outcome(Generic[Task]):
    """What one run of one task did.

    Attributes:
        count: For `count`: the solutions counted, in the search's own unit (see `TaskSearch.total`).
        merged: As in a `Tally`. For `count`, the other numbers cover those nodes too.
        solutions: For `solutions`: the answers, in order.
        found: For `first`: the solution. For `best`: the best one, if it beats the incumbent.
        left: The rest of the task, in order.
        bound: For `best`, from the task that visits the root: a value that no solution beats.
    """

    nodes: int = 0
    promising: int = 0
    count: int = 0
    solutions: list[Any] = field(default_factory=list)
    found: Found | None = None
    left: list[Task] = field(default_factory=list)
    bound: Any = field(default=None, compare=False)
    merged: int = 0


class Worker(ABC, Generic[Task]):
    """What runs tasks. It must pickle, since a copy goes to each worker process.

    A task is plain data that describes its own work, never an index into today's way of splitting, so that a
    checkpoint outlives a release. Running one changes nothing, so it may run twice, or on two threads at once.

    Attributes:
        threaded: Whether `run` releases the GIL. If not, it runs on the caller's thread, or in other processes.
    """

    engine: str = "specialist"
    threaded: bool = True

    @abstractmethod
    def run(self, task: Task, budget: Budget, incumbent: Incumbent | None) -> Outcome[Task]:
        """Work on `task`. Make some progress however small the budget, unless it allows no node."""

    def export(self, task: Task) -> Any:
        """Return `task` as it leaves the process: plain data, as in a `Snapshot`."""
        return task

    def adopt(self, data: Any) -> Task:
        """Undo `export`, unless the task would mean something else in this process."""
        task: Task = data
        return task


class TaskSearch(Worker[Task]):
    """A search that splits. Unless it says otherwise, it is its own worker.

    Attributes:
        kind: Names the meaning of the tasks in a checkpoint.
        minimize: For `best`.
    """

    kind: str
    minimize: bool = False

    @abstractmethod
    def tasks(self) -> list[Task]:
        """Return the whole search, in order."""

    def split(self, task: Task) -> list[Task]:
        """Cut `task` into parts, in order, because a worker is idle."""
        return [task]

    def size(self, task: Task, random: Random, incumbent: Incumbent | None) -> float | None:
        """Guess the nodes in `task` within a few milliseconds. For the ETA, guesses need only be right on average."""
        return None

    def total(self, count: int) -> int:
        """Turn the sum of the outcomes' counts into solutions. Of a partial sum, give a lower bound."""
        return count

    def bound(self) -> Any:
        """For `best`: a value that no solution beats, if one is known and no task will tell."""
        return None

    def save(self, tasks: list[Task], found: Found | None) -> dict[str, Any]:
        """Return the open tasks and the solution so far as plain data, or raise `Unsavable`."""
        return {"tasks": list(map(self.export, tasks)), "witness": None}

    def resume(self, state: dict[str, Any]) -> tuple[list[Task], Found | None] | None:
        """Undo `save`, or return `None` if the search must start again."""
        return list(map(self.adopt, state["tasks"])), None

    # The rest is for a search of the user's own methods, which changes its worker as it learns what they are like.

    @property
    def worker(self) -> Worker[Task]:
        return self

    @property
    def is_live(self) -> bool:
        """Say whether the search is one walk on the caller's thread, to which it can later `retreat`."""
        return False

    def review(self) -> bool:
        """Between steps, change to a faster worker if it is time to. Say whether that must start from the root."""
        return False

    def settle(self) -> None:
        """Choose an engine for good, because the search is about to be timed or sent away."""

    def share(self) -> bool:
        """Change to a worker that can be sent away, and say whether there is one."""
        return True

    def wants_processes(self, task: Task) -> bool:
        """Say whether only more processes could speed this search up, and may. `task` is an open one."""
        return False

    def listing(self, budget: Budget, outcome: Outcome[Task]) -> Iterator[Any]:
        """While it is live: find each answer when it is asked for. `outcome` is whole after the last."""
        raise NotImplementedError

    def receive(self, outcome: Outcome[Task]) -> None:
        """Complete an outcome on the caller's thread."""

    def deliver(self, solutions: list[Any]) -> Iterator[Any]:
        """Hand the reader solutions that were found ahead of it."""
        return iter(solutions)

    def retreat(self, history: History, delivered: int) -> None:
        """Go back to where the search was last live. The reader has had `delivered` solutions since."""
        raise NotImplementedError

    def close(self) -> None:
        """No more tasks are wanted, though some may still be running. The search may yet be saved."""

    def leave(self) -> None:
        """The search has been saved for the last time, so leave the user's data as one walk would."""


Search = StepSearch | TaskSearch[Any]
