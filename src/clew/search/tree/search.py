"""A search of a problem's tree: one live walk, which is shared out as tasks only once that is shown to be sound.

The live walk waits where the sharing began. If a task meets history, the search retreats to it for good.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from functools import cached_property
from random import Random
from timeit import repeat
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from clew.problem import Problem, has_hook, overrides
from clew.search.builtin import is_trusted
from clew.search.goals import Found
from clew.search.history.snapshot import DataSnapshot
from clew.search.protocol import Budget, History, Incumbent, Outcome, TaskSearch, Worker
from clew.search.request import Request
from clew.search.tree.branch import Branch, Descent
from clew.search.tree.live import LiveWalk
from clew.search.tree.places import Places
from clew.search.tree.probe import guess_nodes
from clew.search.tree.replay import Replayer
from clew.search.tree.walk import walk

if TYPE_CHECKING:
    from clew.search.tree.merging.policy import Merging
    from clew.search.tree.saving import Saver

# Replaying and digesting a longer path than this for each task would cost more than processes give.
DEEPEST_SHARED = 500
# So many tasks pass their check here before processes are started for the rest.
TASKS_ON_TRIAL = 3
# What it costs to bring a solution from another thread or process, and to check one level of a walk against a replay.
DELIVERY_SECONDS, LEVEL_SECONDS = 2e-5, 1e-4
# A snapshot of the data may take this long at any time, and else this share of the search's time so far.
TRIFLING_SECONDS, PROBING_SHARE, HANDOVER_SHARE = 0.01, 0.1, 0.5
READER_CHANGES_DATA = "`answer`, or the loop over its solutions, changes data that the search reads"

# The classes whose last search gained by merging. The next merges from its first node.
RECURRING: WeakSet[type] = WeakSet()


class TreeSearch(TaskSearch[Branch]):
    """`first`, `solutions`, `count` or `best`, in the interpreter."""

    kind = "tree"
    engine = "python"

    def __init__(self, problem: Problem[Any, Any], request: Request) -> None:
        self.problem, self.goal, self.minimize = problem, request.goal, bool(problem.minimize)
        self._live = LiveWalk(problem, request.goal)
        self._worker: Worker[Branch] = self._live
        self._is_saving, self._has_history = request.checkpoint is not None, False
        self._saver: Saver | None = None
        # What the tasks start from; and while the search is live, what probes do.
        self._places: Places | None = None
        self._recent: Places | None = None
        self._too_few_seconds = 0.0
        # What the reader must leave as it is, if the search is to run ahead of it.
        self._read: DataSnapshot | None = None
        self._request, self._must_merge = (
            request,
            request.merge or (self.goal.optimises and has_hook(problem, "dominance")),
        )
        is_automatic = request.merge is None and request.engine == "auto" and not is_trusted(problem)
        self._may_merge = self.goal.may_merge and (self._must_merge or is_automatic)

    @property
    def worker(self) -> Worker[Branch]:
        return self._worker

    @property
    def is_live(self) -> bool:
        return self._worker is self._live

    @cached_property
    def _merging(self) -> "Merging":
        from clew.search.tree.merging.policy import Merging

        self._live.descent  # noqa: B018 - `root` may prepare the data.
        return Merging(self.problem, self._request, RECURRING)

    def review(self) -> bool:
        worker = self._worker
        is_time = self._must_merge or self._live.nodes or type(self.problem) in RECURRING
        if self._may_merge and is_time and isinstance(worker, LiveWalk | Replayer):
            if worker.engine == "python" and self.is_live:
                self._merging.try_to_start(max(TRIFLING_SECONDS, PROBING_SHARE * self._live.seconds))
            worker.memo = self._merging.memo
        return False

    def receive(self, outcome: Outcome[Branch]) -> None:
        if "_merging" in vars(self):
            self._merging.note(outcome)

    @property
    def _stays_whole(self) -> bool:
        return "_merging" in vars(self) and self._merging.is_heavy

    def tasks(self) -> list[Branch]:
        if self._is_saving and not self._saver:
            from clew.search.tree.saving import Saver

            self._saver = Saver(self._live)
        return [Branch()]

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        return self._worker.run(task, budget, incumbent)

    def listing(self, budget: Budget, outcome: Outcome[Branch]) -> Iterator[Any]:
        return self._live.listing(budget, outcome)

    def split(self, task: Branch) -> list[Branch]:
        return task.split() if isinstance(self._worker, Replayer) and not self._stays_whole else [task]

    def size(self, task: Branch, random: Random, incumbent: Incumbent | None) -> float | None:
        if not (places := self._places or self._lately(PROBING_SHARE)):
            return None
        if not places.is_trusted and (not places.can_replay or places.data.reach.has_output):
            return None
        if self.is_live and not places.is_trusted and places.data.changed():
            self._recent = None
            return None
        with self._turn(), places.aside():
            return guess_nodes(self.problem, task, random, incumbent)

    def bound(self) -> Any:
        places = self._places or (self._saver and self._saver.places)
        if not places or not places.can_replay or not overrides(self.problem, "bound"):
            return None
        with self._turn(), places.aside(), closing(Descent(self.problem)) as descent:
            outcome: Outcome[Branch] = Outcome()
            next(walk(descent, 0, self.goal, Budget(math.inf, 1), None, outcome, lambda _: None), None)
            return outcome.bound

    def share(self) -> bool:
        if self.is_live and not self._has_history:
            places = self._starting_point()
            if self._replays(places):
                self._hand_to(Replayer(places, self.goal), places)
        if isinstance(self._worker, Replayer) and "_merging" in vars(self):
            self._worker.memo = self._merging.memo
        return isinstance(self._worker, Replayer)

    def wants_processes(self, task: Branch) -> bool:
        is_tied = len(task.path) > DEEPEST_SHARED or (self.is_live and self._has_history) or self._stays_whole
        if is_tied or not self._may_hand_over():
            return False
        worker = self._worker if self.share() else None
        return isinstance(worker, Replayer) and worker.tasks_done >= TASKS_ON_TRIAL and worker.can_travel

    def deliver(self, solutions: list[Any]) -> Iterator[Any]:
        worker, read = self._worker, self._read
        if isinstance(worker, Replayer):
            worker.suspend()
        for answer in self._answers(solutions):
            yield answer
            if read and read.changed():
                raise History(READER_CHANGES_DATA)
        if isinstance(worker, Replayer):
            worker.suspend(False)

    def retreat(self, history: History, delivered: int) -> None:
        self.close()
        self._live.skip(delivered, self._read)
        self._worker, self._has_history, self._places, self._read = self._live, True, None, None
        if "_merging" in vars(self):
            self._merging.start_again()

    def leave(self) -> None:
        if self._places and self._places.holds_marks:  # The live walk will not go on, so it must undo them.
            self._live.descent.unwind()
        self._live.close()

    def close(self) -> None:
        if isinstance(self._worker, Replayer):
            self._worker.suspend()

    def save(self, tasks: list[Branch], found: Found | None) -> dict[str, Any]:
        assert self._saver
        with self._turn():
            return self._saver.live(tasks, found) if self.is_live else self._saver.shared(tasks, found)

    def resume(self, state: dict[str, Any]) -> tuple[list[Branch], Found | None] | None:
        self.tasks()
        assert self._saver
        resumed = self._saver.resume(state)
        if resumed and resumed[0] != self._live.left:  # The live walk stays at the root.
            self._hand_to(Replayer(self._saver.places, self.goal), self._saver.places)
        return resumed

    def _answers(self, solutions: list[Any]) -> Iterable[Any]:
        return solutions

    def _turn(self) -> AbstractContextManager[Any]:
        return self._worker.turn if isinstance(self._worker, Replayer) else nullcontext()

    def _starting_point(self) -> Places:
        """Return what replays start from: the data as it is now, or under a checkpoint as it was."""
        if self._saver:
            return self._saver.places
        is_fresh = self._recent and (self._recent.is_trusted or not self._recent.data.changes())
        return self._recent if self._recent and is_fresh else self._live.places()

    def _lately(self, share: float) -> Places | None:
        """Return the data as it was a moment ago, unless that takes more than this share of the search's time."""
        seconds = max(TRIFLING_SECONDS, share * self._live.seconds)
        if self._recent is None and seconds > 2 * self._too_few_seconds:
            try:
                self._recent = self._live.places(seconds)
            except TimeoutError:
                self._too_few_seconds = seconds
        return self._recent

    def _replays(self, places: Places) -> bool:
        """Say whether others could go on from where the live walk is. If not, they never may."""
        descent, path = self._live.descent, self._live.left[0].path
        is_untouched = not self._has_history and (places.is_trusted or not places.data.changes())
        self._has_history = not (is_untouched and places.agree(descent, path) and places.is_at_rest(path))
        return not self._has_history

    def _hand_to(self, worker: Worker[Branch], places: Places) -> None:
        self._worker, self._places, self._read = worker, places, None if places.is_trusted else places.data
        if isinstance(worker, Replayer) and self._must_merge:
            worker.memo = self._merging.memo

    def _may_hand_over(self) -> bool:
        """Say whether looking over the data costs little beside the search: now, and in a list after each solution."""
        live = self._live
        if not self.is_live:
            return True
        if len(live.descent.path) * LEVEL_SECONDS > HANDOVER_SHARE * live.seconds:
            return False
        if not (places := self._lately(HANDOVER_SHARE)) or not live.listed:
            return places is not None
        looking = 0.0 if places.is_trusted else min(repeat(places.data.changed, number=1, repeat=2))
        return looking + DELIVERY_SECONDS < live.seconds / live.listed
