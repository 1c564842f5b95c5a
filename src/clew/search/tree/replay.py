"""Tasks that begin with a replay of their path, so that any thread or process can run any of them.

A task counts only if the place where it ends is the one that a replay reaches, as the next task assumes. By
induction the tasks then add up to one walk. Otherwise it raises `History`.
"""

import os
import threading
from contextlib import closing
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew.search.goals import Goal
from clew.search.protocol import Budget, History, Incumbent, Outcome, Worker
from clew.search.tree.answers import Answers
from clew.search.tree.branch import Branch, Descent
from clew.search.tree.places import Places
from clew.search.tree.walk import Answering, walk

if TYPE_CHECKING:
    from clew.search.tree.merging.memo import Memo

# The longest that a search waits for a task on another thread before it ends.
STOPPING_SECONDS = 2.0
_THIS_PROCESS = os.urandom(16)


class Replayer(Worker[Branch]):
    """Runs tasks in the interpreter. They share the user's data, so within a process they take turns.

    Attributes:
        tasks_done, seconds: How many have passed their check, and the time that they took.
    """

    engine = "python"
    threaded = False

    def __init__(self, places: Places, goal: Goal) -> None:
        self.places, self.problem, self.goal = places, places.problem, goal
        self.tasks_done, self._is_suspended, self._senders_data = 0, False, b""
        self.seconds = 0.0
        self.memo: Memo | None = None
        self.turn = threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "turn": None, "_senders_data": self._portable_data()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, turn=threading.RLock())

    @property
    def can_travel(self) -> bool:
        return self.places.is_trusted or not self.places.data.reach.uses_identity

    def suspend(self, is_suspended: bool = True) -> None:
        """Keep tasks away from the user's data, which the user's own code is about to have, or let them back."""
        self._is_suspended = is_suspended
        if is_suspended and self.turn.acquire(timeout=STOPPING_SECONDS):
            self.turn.release()

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        with self.turn:
            if self._is_suspended:
                return Outcome(left=[task])
            self._check_data()
            started, outcome = perf_counter(), Outcome[Branch]()
            with self.places.aside(), closing(Descent(self.problem)) as descent:
                answers: Answering = Descent.answer if self.goal.counts else Answers(descent)
                descent.arrived = descent.move_on(task.path)
                budget = budget.repaying(perf_counter() - started)
                if memo := self.memo:
                    memo.start_at(task.path)
                outcome.solutions += walk(descent, task.floor, self.goal, budget, incumbent, outcome, answers, memo)
                if not self._ends_as_assumed(descent, task, outcome):
                    raise History
            if memo:
                memo.reached = outcome.left[0].path if outcome.left else task.sequel()
            self.tasks_done, self.seconds = self.tasks_done + 1, self.seconds + perf_counter() - started
            return outcome

    def export(self, task: Branch) -> Any:
        """Add a digest of the task's first place, since a set of strings has another order in each process."""
        with self.turn:
            if self.places.is_trusted:
                return (*task, self.places.lasting_digest(task.path))
            return (*task, None if self._is_suspended else self.places.of_path(task.path))

    def adopt(self, data: Any) -> Branch:
        task, digest = Branch(*data[:2]), data[2]
        if digest is not None and self.export(task)[2] not in (digest, None):
            raise History("its data or its children come in another order in another process")
        return task

    def _ends_as_assumed(self, descent: Descent, task: Branch, outcome: Outcome[Branch]) -> bool:
        try:
            if self.goal.ends_at_solution and outcome.found:  # No task follows, but the user may look at their data.
                return self.places.agree(descent, None)
            return self.places.agree(descent, outcome.left[0].path if outcome.left else task.sequel())
        except Exception:  # It came after this task. One walk will show whether the search gets that far.
            return False

    def _portable_data(self) -> bytes:
        return b"" if self.places.is_trusted else self.places.of_data() + _THIS_PROCESS * (not self.can_travel)

    def _check_data(self) -> None:
        if self._senders_data and self._senders_data != self._portable_data():
            raise History("its data means something else in another process, as an `id` or the order of a set does")
        self._senders_data = b""
