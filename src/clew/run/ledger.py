"""The tasks of a search in their order, and what the finished ones found.

Workers finish in any order, yet answers must come as one worker would give them. So each task has a *key*, and
keys sort in the search's order. The key `(*prefix, k)` owns every key that begins `(*prefix, j)` with j >= k. The
tasks that replace it take keys from that range, and the last takes a key of the same length, so a task that is
resumed a million times keeps a short key.
"""

import heapq
from typing import Any

from clew.search.goals import Found, Goal
from clew.search.protocol import Incumbent, Outcome, Tally, TaskSearch

Key = tuple[int, ...]


class Ledger:
    """Invariant: `tally` and the tasks in `open` together account for the whole search, each part once."""

    def __init__(self, search: TaskSearch[Any], goal: Goal, tally: Tally) -> None:
        self.search, self.goal, self.tally = search, goal, tally
        self.open: dict[Key, Any] = {}
        self.weight = 0
        self.found_at: Key = ()
        self.held_solutions = self.held_nodes = 0
        self._waiting: list[tuple[Key, Any]] = []
        # Outcomes of `solutions` that must wait for earlier tasks.
        self._held: dict[Key, tuple[Outcome[Any], list[tuple[Key, Any]]]] = {}

    def begin(self, tasks: list[Any], before_found: int = 0, weight: int = 0) -> None:
        """Start with these tasks. If a solution is known already, `before_found` of them precede it."""
        self.open = {(index, 0): task for index, task in enumerate(tasks)}
        self.found_at, self.weight = (before_found,), weight
        self.forget_held()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def split_for(self, workers: int) -> None:
        """Split the waiting tasks if there are too few to go round."""
        if len(self._waiting) < workers:
            waiting, self._waiting = self._waiting, []
            for key, task in waiting:
                self.record(key, Outcome(left=self.search.split(task)))

    def take(self) -> tuple[Key, Any]:
        """Hand out the earliest waiting task."""
        return heapq.heappop(self._waiting)

    def give_back(self, key: Key, task: Any) -> None:
        """Let a task that was handed out wait again."""
        heapq.heappush(self._waiting, (key, task))

    def forget_held(self) -> None:
        """Undo all that was done ahead of the earliest task. No task may be running."""
        self._held, self.held_solutions, self.held_nodes = {}, 0, 0
        self._waiting = sorted(self.open.items())

    def is_earliest(self, key: Key) -> bool:
        return key == min(self.open)

    def is_needed(self, key: Key) -> bool:
        """Say whether a task can still change the result. In `first`, none after a solution can."""
        return not self.goal.ends_at_solution or self.tally.found is None or key < self.found_at

    def incumbent(self, key: Key) -> Incumbent | None:
        """Return what the task at `key` has to beat."""
        found = self.tally.found
        return Incumbent(found.value, key < self.found_at) if self.goal.optimises and found else None

    def record(self, key: Key, outcome: Outcome[Any]) -> None:
        """Replace a task with what it did and what it left."""
        if not self.is_needed(key):
            return
        *prefix, start = key
        keys = [(*prefix, start + offset, 0) for offset in range(1, len(outcome.left))]
        left = list(zip([*keys, (*prefix, start + len(outcome.left))], outcome.left, strict=False))
        for entry in left:
            heapq.heappush(self._waiting, entry)
        if self.goal.lists:
            self._held[key] = outcome, left
            self.held_solutions += len(outcome.solutions)
            self.held_nodes += outcome.nodes
            return
        self._enter(key, outcome, left)
        if self.goal.counts:
            self.weight += outcome.count
            self.tally.count = self.search.total(self.weight)
        elif outcome.found and self._improves(outcome.found, key):
            self._keep(outcome.found, key)

    def release(self) -> list[Any]:
        """Return the solutions that no unfinished task precedes."""
        solutions: list[Any] = []
        while self._held and (key := min(self.open)) in self._held:
            outcome, left = self._held.pop(key)
            self._enter(key, outcome, left)
            solutions += outcome.solutions
            self.held_nodes -= outcome.nodes
        self.held_solutions -= len(solutions)
        return solutions

    def _enter(self, key: Key, outcome: Outcome[Any], left: list[tuple[Key, Any]]) -> None:
        del self.open[key]
        self.open.update(left)
        self.tally.nodes += outcome.nodes
        self.tally.promising += outcome.promising
        self.tally.merged += outcome.merged
        if outcome.bound is not None:
            self.tally.bound = outcome.bound

    def _improves(self, found: Found, key: Key) -> bool:
        kept, minimize = self.tally.found, self.search.minimize
        return kept is None or self.goal.prefers(found, kept, is_earlier=key < self.found_at, minimize=minimize)

    def _keep(self, found: Found, key: Key) -> None:
        self.tally.found, self.found_at = found, key
        if self.goal.ends_at_solution:
            self.open = {other: task for other, task in self.open.items() if other < key}
            self._waiting = sorted(entry for entry in self._waiting if entry[0] < key)
