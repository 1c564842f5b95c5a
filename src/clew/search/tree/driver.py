"""Running tasks of the tree in compiled code. It deals in paths alone; a `Follower` turns those into answers."""

import ctypes
from array import array
from collections import deque
from operator import sub
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew.compiler.pages import Memory
from clew.compiler.program import EACH_CALL, Exactly, Own, Program, Whole, compile_call
from clew.compiler.refusal import Ground, Refusal
from clew.compiler.runtime import guards, packing
from clew.compiler.runtime.context import FRAME_SHIFT
from clew.compiler.workspace import Workspace
from clew.problem import Problem, overrides
from clew.result import Status
from clew.search.goals import Found, Goal
from clew.search.protocol import Budget, History, Incumbent, Outcome, Stop
from clew.search.tree import incumbent as best
from clew.search.tree.branch import Branch, Path, Sighting, shared_depth
from clew.search.tree.merging.memory import NativeMemo
from clew.search.tree.walker import (
    DIGEST,
    EXPAND,
    PASS,
    PAUSED,
    SKIP,
    SOLUTION,
    START,
    TOO_DEEP,
    VISIT,
    WEIGH,
    Place,
    Rules,
    walk,
)

if TYPE_CHECKING:
    from clew.search.tree.merging.plan import Plan

FIRST_FUEL = 256
# The clock is read between calls, whose fuel is tuned to last about this long.
CALL_SECONDS = 0.004
# What a walk may take without a limit. Memory is taken only as it is used.
AMPLE_BYTES = 1 << 31
# The share of that for frames. Each level is also in the path, and in the paths of some tasks.
FRAMES_SHARE, LARGEST_FRAME_BYTES = 8, 8 << FRAME_SHIFT


def translate_walk(
    problem: Problem[Any, Any], goal: Goal, plan: "Plan | None", *, lenient: bool, may_reorder: bool
) -> Program:
    """The first root only shows which parts of the second are fresh."""
    merging = (True, plan.has_score, plan.is_claimed) if plan else (False, False, False)
    rules = Rules(goal.counts, goal.optimises, goal.optimises and overrides(problem, "bound"), may_reorder, *merging)
    shared, root = problem.root(), problem.root()
    given = Whole(problem), Exactly(rules), Exactly(plan and plan.scoring), Own(root), shared
    return compile_call(walk, *given, EACH_CALL, EACH_CALL, lenient=lenient)


class NativeWalk(Workspace):
    """Between tasks it rests at the node `parked`, and can go on from there. Its last task ended at `reached`."""

    def __init__(self, driver: "Driver") -> None:
        limit, frame_bytes = driver.memory_limit, driver.memory_limit // FRAMES_SHARE + 4 * LARGEST_FRAME_BYTES
        super().__init__(driver.program, limit // (3 if driver.plan else 2), frame_bytes)
        self.context.frames_end -= 2 * LARGEST_FRAME_BYTES
        self._path, self._scratch = Memory(frame_bytes), Memory(limit // 8 + packing.SLACK)
        self.best = Memory(8 * best.MOST_WORDS)
        self.place = Place(path=self._path.address, scratch=self._scratch.address)
        self.place.best, self.place.minimizes = self.best.address, driver.minimizes
        self.place.scratch_end = self._scratch.end - packing.SLACK
        self._driver, self.fuel = driver, FIRST_FUEL
        self.parked: Path | None = None
        self.reached: Path | None = ()
        self.memo = driver.plan and NativeMemo(driver.plan, frame_bytes // 8, limit // 8)
        self.place.memo = self.memo.address if self.memo else 0

    def is_past(self, path: Path) -> bool:
        return self.reached is None or self.reached > path

    def path(self) -> Path:
        return tuple(self._path.words[1 : self.place.depth + 1])

    def take(self, step: int) -> int:
        """Go on with this step, and return why the walk stops."""
        self.context.most_laps = self._driver.patience
        status = self.call(ctypes.addressof(self.place), step)
        if status < 0:
            raise self.program.why(status)
        if status == TOO_DEEP:
            raise Stop(Status.MEMORY_LIMIT, f"the tree is more than {self.place.depth:,} levels deep")
        return status

    def replay(self, path: Path, floor: int = 0) -> int:
        """Come to the first node of a branch from the root."""
        self.reset()
        return self._follow(START, (0, *path), 0, floor)

    def move_on(self, later: Path) -> int:
        """Go on from `parked` as `Descent.move_on` does."""
        assert self.parked is not None
        fork = shared_depth(self.parked, later)
        step = PASS if fork < len(self.parked) else EXPAND if fork < len(later) else VISIT
        return self._follow(step, (0, *later), fork + 1, 0)

    def pass_on(self) -> int:
        """Having finished a branch, come to the node that follows it."""
        return self._follow(SKIP, (), 0, 0)

    def sighting(self) -> Sighting:
        if self.place.can_change:
            self.take(DIGEST)
        return Sighting(self.path(), self.place.digest)

    def sight(self, path: Path, *, moving_on: bool = False) -> Sighting | None:
        """Come to `path` without visiting a node, and digest that place. `None` is the end of the tree."""
        status = self.move_on(path) if moving_on and self.parked is not None else self.replay(path)
        return self.sighting() if status == PAUSED else None

    def _follow(self, step: int, path: Path, reached: int, floor: int) -> int:
        place, route = self.place, array("q", path)
        place.route, place.length = route.buffer_info()
        place.reached, place.floor, place.fuel = reached, floor, 0
        if self.memo:
            self.memo.leave()
        status = self.take(step)
        place.length = 0
        return status


class Driver:
    """A problem, compiled for one goal. It pickles as its translation, and loads that again where it arrives.

    No time limit could stop an endless loop in the interpreter. So if the search `is_timed`, a loop that seems
    endless is not a `Refusal`: its task goes back, to be tried for a little longer each time.

    Attributes:
        marks: Whether a replay may come to another place than a walk, so that the two must be compared.
    """

    def __init__(
        self,
        program: Program,
        problem: Problem[Any, Any],
        goal: Goal,
        plan: "Plan | None",
        memory_limit: int | None,
        is_timed: bool,
    ) -> None:
        self.program, self.goal, self.memory_limit = program, goal, memory_limit or AMPLE_BYTES
        self.plan = plan
        self.minimizes, self.patience, self._is_timed = bool(problem.minimize), guards.MOST_LAPS, is_timed
        self._after_solution = WEIGH if problem.expand_solutions else SKIP
        (first := NativeWalk(self)).replay(())
        self.marks, first.parked, self._idle = bool(first.place.can_change), (), deque([first])
        self._checkers: deque[NativeWalk] = deque()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_idle": deque(), "_checkers": deque()}

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        """Do as a `Replayer` would with this task, or raise a `Refusal` if the code gives up."""
        walk = self.take_walk(task.path)
        try:
            outcome = self._run(walk, task, budget, incumbent)
        except Refusal as refusal:
            if refusal.cause != guards.ENDLESS or not self._is_timed:
                raise
            self.patience += self.patience // 4
            return Outcome(left=[task])
        self._idle.append(walk)
        return outcome

    def take_walk(self, path: Path) -> NativeWalk:
        """Return an idle walk: one that is parked at `path`, or else one whose table serves there."""
        for each in sorted(self._idle.copy(), key=lambda each: (each.parked != path, each.is_past(path))):
            try:
                self._idle.remove(each)
            except (ValueError, IndexError):  # Another thread was quicker.
                continue
            return each
        return NativeWalk(self)

    def new_walk(self) -> NativeWalk:
        return NativeWalk(self)

    def go_on(self, walk: NativeWalk, floor: int, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        """Call the code until the branch or the budget ends. Solutions are given as sightings."""
        place, status, outcome = walk.place, PAUSED, Outcome[Branch]()
        place.floor, pruned, count, merged = floor, place.pruned, place.count, walk.memo and walk.memo.sums()
        _set_incumbent(walk, incumbent if self.goal.optimises else None)
        now, most_nodes = perf_counter(), budget.nodes
        deadline = now + budget.seconds
        while status == SOLUTION or (status == PAUSED and outcome.nodes < most_nodes):
            place.fuel = fuel = min(walk.fuel, most_nodes - outcome.nodes)
            if walk.memo:
                walk.memo.grant(fuel)
            try:
                status = walk.take(VISIT if status == PAUSED else self._after_solution)
            except Refusal as refusal:
                refusal.progress = outcome.nodes + fuel - place.fuel
                raise
            outcome.nodes += fuel - place.fuel
            if walk.memo:
                walk.memo.grant(-place.fuel)
            started, now = now, perf_counter()
            if now - started > 2 * CALL_SECONDS:
                walk.fuel = max(1, walk.fuel // 4)
            elif now - started < CALL_SECONDS / 2 and status == PAUSED and fuel == walk.fuel:
                walk.fuel *= 2
            if status == SOLUTION and self.goal.lists:
                outcome.solutions.append(walk.sighting())
            elif status == SOLUTION:
                outcome.found = Found(walk.sighting())
                if self.goal.ends_at_solution:
                    break
            if now > deadline or len(outcome.solutions) >= budget.solutions:
                most_nodes = outcome.nodes
        outcome.promising, outcome.count = outcome.nodes - (place.pruned - pruned), place.count - count
        if self.plan and walk.memo and merged:
            self.plan.add_merged(outcome, *map(sub, walk.memo.sums(), merged))
        outcome.left = [Branch(walk.path(), floor)] if status == PAUSED else []
        return outcome

    def _run(self, walk: NativeWalk, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        outcome, was_parked, walk.parked = Outcome[Branch](), walk.parked == task.path, None
        started = perf_counter()
        if walk.memo and self.goal.optimises and walk.is_past(task.path):
            walk.memo.empty()
        if was_parked or walk.replay(task.path, task.floor) == PAUSED:
            outcome = self.go_on(walk, task.floor, budget.repaying(perf_counter() - started), incumbent)
        is_over = self.goal.ends_at_solution and outcome.found
        if self.marks and not is_over and not self._ends_as_assumed(walk, task, outcome):
            raise History
        walk.parked = outcome.left[0].path if outcome.left else None
        walk.reached = walk.parked if outcome.left else task.sequel()
        return outcome

    def _ends_as_assumed(self, walk: NativeWalk, task: Branch, outcome: Outcome[Branch]) -> bool:
        if (path := outcome.left[0].path if outcome.left else task.sequel()) is None:
            return True
        walked = walk.sighting() if outcome.left or walk.pass_on() == PAUSED else None
        try:
            other = self._checkers.pop()
        except IndexError:
            other = NativeWalk(self)
        try:
            replayed = other.sight(path)
        except Refusal as refusal:
            if refusal.ground is Ground.ERROR:  # The walk has come this way with no error.
                return False
            raise
        self._checkers.append(other)
        return walked == replayed


def _set_incumbent(walk: NativeWalk, incumbent: Incumbent | None) -> None:
    walk.place.incumbency = best.OPEN
    if incumbent:
        if len(words := best.words_of(incumbent.value)) > best.MOST_WORDS:
            raise Refusal(best.UNFIT, ground=Ground.LIMIT)
        walk.best.words[: len(words)] = words
        walk.place.incumbency = best.TIES_WIN if incumbent.loses_ties else best.STRICT
