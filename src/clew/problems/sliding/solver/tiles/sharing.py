"""An iteration on several threads. Each node at one depth is a *task*, and tasks are begun in order.

A task counts only once all before it are done, so the solution and the nodes are those of one walk.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from threading import Lock

from clew.problems.sliding.solver.tiles.kernel import (
    AT_CEILING,
    CEILING,
    EXHAUSTED,
    FLOOR,
    MOST_NODES,
    NODES,
    PAUSED,
    SOLVED,
    Walk,
    advance,
)
from clew.problems.sliding.solver.tiles.walks import Heuristic, hand_over
from clew.search.protocol import UNLIMITED

# Some thousands of nodes lie at this depth. With more, Python would spend too long in handing them out.
SHARED_DEPTH = 9
# A worker's turn lasts so many nodes, and to begin a task takes as long as so many.
NODES_PER_TURN, NODES_PER_TASK = 800_000, 1000


@dataclass
class Task:
    """`nodes` are not yet in the tally. They include those above the task, since the one before."""

    walk: Walk
    nodes: int
    outcome: int = PAUSED


class SharedIteration:
    def __init__(self, heuristic: Heuristic, limit: int, place: Sequence[int]) -> None:
        self._rules, self._lock = heuristic.rules, Lock()
        self._coming = _tasks(heuristic, limit, place)
        self._begun: deque[Task] = deque()
        self._paused: list[Task] = []
        self.is_over = False

    def work(self, worker: int) -> None:
        """Take a turn, beside other threads."""
        nodes = NODES_PER_TURN
        while nodes > 0 and (task := self._take()):
            cursor = task.walk.cursor
            cursor[NODES] = 0
            if task.outcome == PAUSED:
                cursor[MOST_NODES] = nodes
                task.outcome = advance(self._rules, task.walk)
            task.nodes += cursor[NODES]
            nodes -= cursor[NODES] + NODES_PER_TASK
            with self._lock:
                if task.outcome == PAUSED:
                    self._paused.append(task)
                elif task.outcome == SOLVED:
                    self._coming = iter(())

    def settled(self) -> Iterator[Task]:
        """Between turns, yield the tasks that have no unfinished one before them."""
        while self._begun:
            task = self._begun[0]
            yield task
            task.nodes = 0
            if task.outcome == PAUSED:
                return
            self._begun.popleft()
            # The walk above the tasks is the last of them.
            self.is_over = task.walk.cursor[FLOOR] == 0

    def _take(self) -> Task | None:
        with self._lock:
            if self._paused:
                return self._paused.pop()
            if task := next(self._coming, None):
                self._begun.append(task)
            return task


def _tasks(heuristic: Heuristic, limit: int, place: Sequence[int]) -> Iterator[Task]:
    """Yield the subtrees from `place` on, and last the walk above them, when it has ended."""
    if len(place) > SHARED_DEPTH:
        begun = heuristic.walk(limit, place)
        begun.cursor[FLOOR] = SHARED_DEPTH
        yield Task(begun, 0)
    walk, outcome = heuristic.walk(limit, place[:SHARED_DEPTH]), PAUSED
    walk.cursor[CEILING], walk.cursor[MOST_NODES] = SHARED_DEPTH, UNLIMITED
    while outcome not in (SOLVED, EXHAUSTED):
        if (outcome := advance(heuristic.rules, walk)) == AT_CEILING:
            yield Task(hand_over(walk), walk.cursor[NODES])
            walk.cursor[NODES] = 0
    yield Task(walk, walk.cursor[NODES], outcome)
