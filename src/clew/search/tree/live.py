"""One walk from the root to the end, on the caller's thread. It is plain recursion, whatever history a class has."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cached_property
from itertools import islice
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew.problem import Problem
from clew.search.goals import Goal
from clew.search.history.snapshot import Change, DataSnapshot
from clew.search.protocol import Budget, Incumbent, Outcome, Worker
from clew.search.tree.answers import Answers
from clew.search.tree.branch import Branch, Descent
from clew.search.tree.places import Places
from clew.search.tree.walk import walk

if TYPE_CHECKING:
    from clew.search.tree.merging.memo import Memo

# No limit can stop the repeat of a walk.
LONGEST_REPEATED_SECONDS = 2.0


class LiveWalk(Worker[Branch]):
    """Whatever task it is given, it goes on from where it is.

    Attributes:
        left: What it has not visited.
        nodes, promising, merged, listed, seconds: What it has done.
        to_skip: How many of the next solutions the reader has had already.
    """

    engine = "python"
    threaded = False

    def __init__(self, problem: Problem[Any, Any], goal: Goal) -> None:
        self.problem, self.goal = problem, goal
        self.left = [Branch()]
        self.nodes = self.promising = self.merged = self.listed = self.to_skip = 0
        self.seconds = 0.0
        self.memo: Memo | None = None
        self._answers: Answers | None = None
        self._data: DataSnapshot | None = None
        self._readers_changes: list[Change] = []

    @cached_property
    def descent(self) -> Descent:
        descent = Descent(self.problem)
        self._answers = None if self.goal.counts else Answers(descent)
        return descent

    def answer(self, descent: Descent) -> Any:
        """Return the solution at a place of this walk, or of a replay."""
        assert self._answers
        return self._answers(descent)

    def close(self) -> None:
        if "descent" in vars(self):
            self.descent.close()

    def places(self, seconds: float = math.inf) -> Places:
        """Return a start for replays: the data as it is now, and at least as `root` has prepared it."""
        return Places(self.descent.problem, seconds)

    def can_be_repeated(self, places: Places) -> bool:
        """Say whether a second walk, unmerged and with the data as `places` has it, would come to the same place."""
        if self.seconds > LONGEST_REPEATED_SECONDS or self.merged > self.nodes or not places.can_replay:
            return False
        here, budget = places.of(self.descent), Budget(math.inf, self.nodes + self.merged)
        with suppress(Exception), places.aside(), closing(Descent(self.problem)) as descent:
            deque(walk(descent, 0, self.goal, budget, None, Outcome(), lambda _: None), maxlen=0)
            return places.of(descent) == here
        return False

    def skip(self, solutions: int, data: DataSnapshot | None) -> None:
        """Pass over some solutions, which were found while the user's data was as `data` has it."""
        self.to_skip, self._data = solutions, data
        self._readers_changes = data.changes() if data else []

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        outcome: Outcome[Branch] = Outcome()
        # The reader of a list may change what the methods read, so it gets each solution before the walk goes on.
        outcome.solutions += islice(self.listing(budget, outcome, incumbent), 1)
        if outcome.solutions:
            self._pause(outcome)
        return outcome

    def listing(self, budget: Budget, outcome: Outcome[Branch], incumbent: Incumbent | None = None) -> Iterator[Any]:
        """As `run`, but find each answer when it is asked for. `outcome` is whole after the last."""
        started, descent = perf_counter(), self.descent
        if self.to_skip:
            self._skip(budget, outcome)
        else:
            for answer in walk(descent, 0, self.goal, budget, incumbent, outcome, self.answer, self.memo):
                self.seconds, self.listed = self.seconds + perf_counter() - started, self.listed + 1
                yield answer
                started = perf_counter()
        self.seconds += perf_counter() - started
        self._pause(outcome)

    def _skip(self, budget: Budget, outcome: Outcome[Branch]) -> None:
        solutions = walk(self.descent, 0, self.goal, Budget(*budget[:2]), None, outcome, lambda _: None)
        assert self._data
        self._data.undo(self._readers_changes)
        try:
            self.to_skip -= sum(1 for _ in islice(solutions, self.to_skip))
        finally:
            self._data.redo(self._readers_changes)

    def _pause(self, outcome: Outcome[Branch]) -> None:
        is_over = self.goal.ends_at_solution and outcome.found
        outcome.left = self.left = [] if is_over else self.descent.rest(0)
        self.nodes, self.promising = self.nodes + outcome.nodes, self.promising + outcome.promising
        self.merged += outcome.merged
