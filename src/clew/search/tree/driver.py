"""Running tasks of the tree in compiled code. It deals in paths alone; the interpreter turns those into answers."""

import ctypes
import math
from array import array
from collections import deque
from dataclasses import replace
from time import perf_counter
from typing import Any

from clew.compiler import machine
from clew.compiler.context import Status
from clew.compiler.image import plain_words
from clew.compiler.laps import ENDLESS, MOST_LAPS
from clew.compiler.program import ENTRY_POINT
from clew.compiler.refusal import TOO_LARGE, Ground, Refusal, place_of
from clew.compiler.walker import Contest, Entry, Walker, translate_walker
from clew.compiler.workspace import GROWTH, TOO_MUCH_MEMORY, Buffer, Workspace, is_affordable
from clew.problem import Problem
from clew.result import Status as Ending
from clew.search.children import unpack
from clew.search.goals import Found, Goal
from clew.search.protocol import Budget, Incumbent, Outcome, Stop
from clew.search.tree.branch import Branch, Descent, Path
from clew.search.tree.replay import OrderChanged

FIRST_DEPTH = 4096
FIRST_FUEL = 64
# The clock is read between calls, whose fuel is tuned to last about this long.
CALL_SECONDS = 0.004

_Signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


class _Walk(Workspace):
    """A workspace with a stack. Between tasks it rests at the node `parked`, and can go on from there."""

    def __init__(self, walker: Walker) -> None:
        super().__init__(walker.program.image)
        self.frame_words, self.best = walker.frame_words, Buffer(walker.value_type.size)
        self.fuel = FIRST_FUEL
        self.parked: Path | None = None
        self.deepen(FIRST_DEPTH)

    def deepen(self, depth: int) -> None:
        self._frames, self._path = Buffer(depth * self.frame_words), Buffer(depth)
        self.context.path, self.context.deepest = self._path.address, depth

    def aim_at(self, path: Path) -> None:
        """Go back to the root, ready to replay `path`."""
        self.reset()
        context, self._route = self.context, array("q", path)
        context.route, context.goal = self._route.buffer_info()
        context.frame, context.depth, context.reached, context.fuel = self._frames.address, 0, 0, 0

    def path(self) -> Path:
        return tuple(self._path.words[: self.context.depth])


class Driver:
    """A problem, compiled for one goal. It pickles as its translation, and loads that again where it arrives.

    No time limit could stop an endless loop in the interpreter. So if the search `is_timed`, a loop that seems
    endless is not a `Refusal`: its task goes back, to be tried for a little longer each time.
    """

    def __init__(
        self, problem: Problem[Any, Any], goal: Goal, memory_limit: int | None, is_timed: bool = False
    ) -> None:
        self.__setstate__((translate_walker(problem, goal), goal, memory_limit, is_timed))

    def __getstate__(self) -> tuple[Walker, Goal, int | None, bool]:
        return self._walker, self._goal, self._memory_limit, self._is_timed

    def __setstate__(self, state: tuple[Walker, Goal, int | None, bool]) -> None:
        self._walker, self._goal, self._memory_limit, self._is_timed = state
        self._patience = MOST_LAPS
        self.is_portable = self._walker.program.is_portable
        self._call = _Signature(machine.load(self._walker.program.assembly, ENTRY_POINT))
        self._idle: deque[_Walk] = deque()

    def run(
        self, problem: Problem[Any, Any], task: Branch, budget: Budget, incumbent: Incumbent | None
    ) -> Outcome[Branch]:
        """Do as the interpreter would with this task, or raise a `Refusal` if the code bails."""
        try:
            outcome, paths = self._search(problem, task, budget, incumbent)
        except Refusal as refusal:
            if refusal.cause != ENDLESS or not self._is_timed:
                raise
            self._patience += self._patience // 4
            return Outcome(left=[task])
        self._answer(problem, paths, outcome)
        return outcome

    def agrees(
        self,
        problem: Problem[Any, Any],
        task: Branch,
        budget: Budget,
        incumbent: Incumbent | None,
        expected: Outcome[Branch],
    ) -> bool:
        """Say whether this task, run for as many nodes, goes as it did in the interpreter."""
        found, _ = self._search(problem, task, budget._replace(seconds=math.inf, nodes=expected.nodes), incumbent)
        if found.left and found.nodes < expected.nodes:  # It stopped early to clear its memory, so nothing is known.
            return True
        return found == replace(expected, solutions=[], found=None)

    def _search(
        self, problem: Problem[Any, Any], task: Branch, budget: Budget, incumbent: Incumbent | None
    ) -> tuple[Outcome[Branch], list[Path]]:
        walk = self._take_walk(task.path)
        while True:
            outcome: Outcome[Branch] = Outcome()
            paths: list[Path] = []
            self._set_incumbent(problem, walk, incumbent)
            status = self._walk(walk, task, budget, outcome, paths)
            if status >= Status.DONE:
                break
            self._make_room(problem, walk, status)
        self._idle.append(walk)
        return outcome, paths

    def _take_walk(self, path: Path) -> _Walk:
        for walk in sorted(self._idle.copy(), key=lambda walk: walk.parked != path):
            try:
                self._idle.remove(walk)
            except (ValueError, IndexError):  # Another thread was quicker.
                continue
            return walk
        return _Walk(self._walker)

    def _set_incumbent(self, problem: Problem[Any, Any], walk: _Walk, incumbent: Incumbent | None) -> None:
        walk.context.contest = Contest.OPEN
        if incumbent and self._goal.optimises:
            words = plain_words(incumbent.value, self._walker.value_type)
            if words is None:
                raise Refusal(TOO_LARGE, place_of(problem, "value"), Ground.LIMIT)
            walk.best.words[: len(words)] = array("q", words)
            walk.context.contest = Contest.TIES_WIN if incumbent.loses_ties else Contest.STRICT

    def _walk(self, walk: _Walk, task: Branch, budget: Budget, outcome: Outcome[Branch], paths: list[Path]) -> int:
        """Call the code until the task or the budget ends. Add the solutions' paths to `paths`."""
        context, status = walk.context, int(Status.PAUSED)
        context.floor, context.promising, context.count = task.floor, 0, 0
        context.patience = self._patience
        if walk.parked != task.path:
            walk.aim_at(task.path)
            status = self._call(walk.address, Entry.REPLAY, walk.best.address)
            context.goal = 0
        walk.parked = None
        now, most_nodes = perf_counter(), budget.nodes
        deadline = now + budget.seconds
        while status == Status.SOLUTION or (status == Status.PAUSED and outcome.nodes < most_nodes):
            context.fuel = fuel = min(walk.fuel, most_nodes - outcome.nodes)
            status = self._call(
                walk.address, Entry.VISIT if status == Status.PAUSED else Entry.AFTER_SOLUTION, walk.best.address
            )
            outcome.nodes += fuel - context.fuel
            started, now = now, perf_counter()
            if now - started > 2 * CALL_SECONDS:
                walk.fuel = max(1, walk.fuel // 4)
            elif now - started < CALL_SECONDS / 2 and status == Status.PAUSED and fuel == walk.fuel:
                walk.fuel *= 2
            if status == Status.SOLUTION:
                paths[len(paths) if self._goal.lists else 0 :] = [walk.path()]
                if self._goal.ends_at_solution:
                    break
            if now > deadline or walk.is_clogged or (self._goal.lists and len(paths) >= budget.solutions):
                most_nodes = outcome.nodes
        outcome.promising, outcome.count = context.promising, context.count
        if status == Status.PAUSED:
            outcome.left = [Branch(walk.path(), task.floor)]
            walk.parked = None if walk.is_clogged else outcome.left[0].path
        return status

    def _make_room(self, problem: Problem[Any, Any], walk: _Walk, status: int) -> None:
        depth, arena_words = walk.context.deepest, walk.arena_words
        if status == Status.STACK_FULL:
            # A level costs its frame and its index, and that index again in the paths of some tasks.
            if not is_affordable(GROWTH * depth * (walk.frame_words + 4) + arena_words, self._memory_limit):
                raise Stop(Ending.MEMORY_LIMIT, f"the tree is more than {depth:,} levels deep")
            walk.deepen(GROWTH * depth)
        elif status != Status.ARENA_FULL:
            raise self._walker.program.refusal(status)
        elif is_affordable(GROWTH * arena_words, self._memory_limit):
            walk.resize(GROWTH * arena_words)
        elif walk.context.depth > FIRST_DEPTH:
            raise Stop(Ending.MEMORY_LIMIT, f"the tree is more than {walk.context.depth:,} levels deep")
        else:
            raise Refusal(TOO_MUCH_MEMORY, place_of(problem, "children"), Ground.LIMIT)

    def _answer(self, problem: Problem[Any, Any], paths: list[Path], outcome: Outcome[Branch]) -> None:
        if not paths:
            return
        descent = Descent(problem)
        for path in paths:
            if not _advance(descent, path):
                raise OrderChanged.of(problem)
            if self._goal.lists:
                outcome.solutions.append(descent.answer())
            else:
                value = problem.value(descent.state) if self._goal.optimises else None
                outcome.found = Found(descent.answer(), value, path)


def _advance(descent: Descent, path: Path) -> bool:
    """Move on to a later node, going up only as far as need be. Say whether it exists."""
    here = descent.path
    fork = next((level for level, index in enumerate(here) if index != path[level]), len(here))
    if fork < len(here):
        while len(here) > fork + 1:
            deque(descent.levels.pop(), maxlen=0)  # This undoes its marks.
            del here[-1], descent.moves[-1]
        for step in descent.levels[-1]:
            here[-1] += 1
            if here[-1] == path[fork]:
                descent.moves[-1], descent.state = unpack(descent.problem, step)
                break
        else:
            return False
    return all(descent.enter(index) for index in path[len(here) :])
