"""Running tasks of the tree in compiled code. It deals in paths alone; a `Follower` turns those into answers."""

import ctypes
from array import array
from collections import deque
from contextlib import suppress
from time import perf_counter

from clew.compiler.refusal import TOO_LARGE, Ground, Refusal
from clew.result import Status as Ending
from clew.search.goals import Found, Goal
from clew.search.protocol import Budget, History, Incumbent, Outcome, Stop
from clew.search.tree.branch import Branch, Path, Sighting, shared_depth
from clew.translator import machine
from clew.translator.context import Status
from clew.translator.image import plain_words
from clew.translator.laps import ENDLESS, MOST_LAPS
from clew.translator.program import ENTRY_POINT
from clew.translator.walker import Entry, Incumbency, Walker
from clew.translator.workspace import GROWTH, TOO_MUCH_MEMORY, Buffer, Workspace, is_affordable

FIRST_DEPTH = 4096
FIRST_FUEL = 64
# The clock is read between calls, whose fuel is tuned to last about this long.
CALL_SECONDS = 0.004
# A walk that cannot start again has this much room from the outset. Memory is taken only as it is used.
AMPLE_WORDS, AMPLE_DEPTH = 1 << 27, 1 << 20

_Signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


class _NoRoom(History):
    """A walk has grown its memory, and must start again from a replay, which one with history cannot."""


class NativeWalk(Workspace):
    """A workspace with a stack. Between tasks it rests at the node `parked`, and can go on from there."""

    def __init__(self, driver: "Driver") -> None:
        walker = driver.walker
        super().__init__(walker.program.image)
        self._driver, self._frame_words, self.best = driver, walker.frame_words, Buffer(walker.value_type.size)
        self.fuel = FIRST_FUEL
        self.parked: Path | None = None
        self.deepen(FIRST_DEPTH)

    def deepen(self, depth: int) -> None:
        self._frames, self._path = Buffer(depth * self._frame_words), Buffer(depth)
        self.context.path, self.context.deepest = self._path.address, depth

    def path(self) -> Path:
        return tuple(self._path.words[: self.context.depth])

    def call(self, entry: Entry) -> int:
        """Return `SOLUTION`, `PAUSED` or `DONE`."""
        status: int = self._driver.code(self.address, entry, self.best.address)
        if status < Status.DONE:
            self.parked = None
            self._make_room(status)
            raise _NoRoom
        return status

    def replay(self, path: Path, floor: int = 0) -> int:
        """Come to the first node of a branch from the root."""
        self.reset()
        self.context.frame, self.context.depth = self._frames.address, 0
        return self._follow(Entry.REPLAY, path, 0, floor)

    def move_on(self, later: Path) -> int:
        """Go on from `parked` as `Descent.move_on` does."""
        assert self.parked is not None
        fork = shared_depth(self.parked, later)
        return self._follow(Entry.NEXT if fork < len(self.parked) else Entry.REPLAY, later, fork, 0)

    def pass_on(self) -> int:
        """Having finished a branch, come to the node that follows it."""
        return self._follow(Entry.NEXT, (), 0, 0)

    def sighting(self) -> Sighting:
        if self._driver.walker.marks:
            self.call(Entry.DIGEST)
        return Sighting(self.path(), self.context.digest)

    def sight(self, path: Path, *, moving_on: bool = False) -> Sighting | None:
        """Come to `path` without visiting a node, and digest that place. `None` is the end of the tree."""
        while True:
            with suppress(_NoRoom):
                status = self.move_on(path) if moving_on and self.parked is not None else self.replay(path)
                return self.sighting() if status == Status.PAUSED else None

    def _follow(self, entry: Entry, path: Path, reached: int, floor: int) -> int:
        context, route = self.context, array("q", path)
        context.route, context.goal = route.buffer_info()
        context.reached, context.floor, context.fuel, context.patience = reached, floor, 0, self._driver.patience
        status = self.call(entry)
        context.goal = 0
        return status

    def _make_room(self, status: int) -> None:
        depth, arena_words, limit = self.context.deepest, self.arena_words, self._driver.memory_limit
        if status == Status.STACK_FULL:
            # A level costs its frame and its index, and that index again in the paths of some tasks.
            if not is_affordable(GROWTH * depth * (self._frame_words + 4) + arena_words, limit):
                raise Stop(Ending.MEMORY_LIMIT, f"the tree is more than {depth:,} levels deep")
            self.deepen(GROWTH * depth)
        elif status != Status.ARENA_FULL:
            raise self._driver.walker.program.refusal(status)
        elif is_affordable(GROWTH * arena_words, limit):
            self.resize(GROWTH * arena_words)
        elif self.context.depth > FIRST_DEPTH:
            raise Stop(Ending.MEMORY_LIMIT, f"the tree is more than {self.context.depth:,} levels deep")
        else:
            raise Refusal(TOO_MUCH_MEMORY, ground=Ground.LIMIT)


class Driver:
    """A problem, compiled for one goal. It pickles as its translation, and loads that again where it arrives.

    No time limit could stop an endless loop in the interpreter. So if the search `is_timed`, a loop that seems
    endless is not a `Refusal`: its task goes back, to be tried for a little longer each time.
    """

    def __init__(self, walker: Walker, goal: Goal, memory_limit: int | None = None, is_timed: bool = False) -> None:
        self.walker, self.goal, self.memory_limit, self._is_timed = walker, goal, memory_limit, is_timed
        self.patience = MOST_LAPS
        self.code = _Signature(machine.load(walker.program.assembly, ENTRY_POINT))
        self._idle: deque[NativeWalk] = deque()

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Driver, (self.walker, self.goal, self.memory_limit, self._is_timed)

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        """Do as a `Replayer` would with this task, or raise a `Refusal` if the code bails."""
        walk = self._take_walk(task.path)
        while True:
            try:
                outcome = self._run(walk, task, budget, incumbent)
            except _NoRoom:
                continue
            except Refusal as refusal:
                if refusal.cause != ENDLESS or not self._is_timed:
                    raise
                self.patience += self.patience // 4
                return Outcome(left=[task])
            self._idle.append(walk)
            return outcome

    def new_walk(self) -> NativeWalk:
        return NativeWalk(self)

    def from_root(self) -> NativeWalk:
        """Return a walk for `go_on` that need never replay."""
        walk = NativeWalk(self)
        walk.resize(min(AMPLE_WORDS, (self.memory_limit or AMPLE_WORDS << 3) >> 3))
        walk.deepen(max(FIRST_DEPTH, min(AMPLE_DEPTH, walk.arena_words // self.walker.frame_words)))
        walk.replay(())
        return walk

    def go_on(self, walk: NativeWalk, floor: int, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        """Call the code until the branch or the budget ends. Solutions are given as sightings."""
        context, status, outcome = walk.context, int(Status.PAUSED), Outcome[Branch]()
        context.floor, context.promising, context.count, context.patience = floor, 0, 0, self.patience
        self._set_incumbent(walk, incumbent)
        now, most_nodes = perf_counter(), budget.nodes
        deadline, was_clogged = now + budget.seconds, walk.is_clogged
        while status == Status.SOLUTION or (status == Status.PAUSED and outcome.nodes < most_nodes):
            context.fuel = fuel = min(walk.fuel, most_nodes - outcome.nodes)
            status = walk.call(Entry.VISIT if status == Status.PAUSED else Entry.AFTER_SOLUTION)
            outcome.nodes += fuel - context.fuel
            started, now = now, perf_counter()
            if now - started > 2 * CALL_SECONDS:
                walk.fuel = max(1, walk.fuel // 4)
            elif now - started < CALL_SECONDS / 2 and status == Status.PAUSED and fuel == walk.fuel:
                walk.fuel *= 2
            if status == Status.SOLUTION and self.goal.lists:
                outcome.solutions.append(walk.sighting())
            elif status == Status.SOLUTION:
                outcome.found = Found(walk.sighting())
                if self.goal.ends_at_solution:
                    break
            if now > deadline or walk.is_clogged > was_clogged or len(outcome.solutions) >= budget.solutions:
                most_nodes = outcome.nodes
        outcome.promising, outcome.count = context.promising, context.count
        outcome.left = [Branch(walk.path(), floor)] if status == Status.PAUSED else []
        return outcome

    def _run(self, walk: NativeWalk, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        outcome, was_parked, walk.parked = Outcome[Branch](), walk.parked == task.path, None
        started = perf_counter()
        if was_parked or walk.replay(task.path, task.floor) == Status.PAUSED:
            outcome = self.go_on(walk, task.floor, budget.repaying(perf_counter() - started), incumbent)
        is_over = self.goal.ends_at_solution and outcome.found
        if self.walker.marks and not is_over and not self._ends_as_assumed(walk, task, outcome):
            raise History
        walk.parked = outcome.left[0].path if outcome.left and not walk.is_clogged else None
        return outcome

    def _ends_as_assumed(self, walk: NativeWalk, task: Branch, outcome: Outcome[Branch]) -> bool:
        if (path := outcome.left[0].path if outcome.left else task.sequel()) is None:
            return True
        walked = walk.sighting() if outcome.left or walk.pass_on() == Status.PAUSED else None
        other = self._take_walk(None)
        replayed = other.sight(path)
        other.parked = None
        self._idle.append(other)
        return walked == replayed

    def _take_walk(self, path: Path | None) -> NativeWalk:
        for walk in sorted(self._idle.copy(), key=lambda walk: walk.parked != path):
            try:
                self._idle.remove(walk)
            except (ValueError, IndexError):  # Another thread was quicker.
                continue
            return walk
        return NativeWalk(self)

    def _set_incumbent(self, walk: NativeWalk, incumbent: Incumbent | None) -> None:
        walk.context.incumbency = Incumbency.OPEN
        if incumbent:
            words = plain_words(incumbent.value, self.walker.value_type)
            if words is None:
                raise Refusal(TOO_LARGE, ground=Ground.LIMIT)
            walk.best.words[: len(words)] = array("q", words)
            walk.context.incumbency = Incumbency.TIES_WIN if incumbent.loses_ties else Incumbency.STRICT
