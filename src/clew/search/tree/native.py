"""The workers that run compiled code, and the follower that gives their solutions to `answer`."""

import math
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from clew.compiler.refusal import Ground, Refusal
from clew.errors import gathered_warnings
from clew.search.protocol import Budget, History, Incumbent, Outcome, Worker
from clew.search.refusals import warn_of
from clew.search.tree.branch import Branch, Descent, Sighting
from clew.search.tree.live import LiveWalk
from clew.search.tree.places import Places
from clew.search.tree.replay import Replayer

if TYPE_CHECKING:
    from clew.search.tree.driver import Driver, NativeWalk

# A detour costs about what the interpreter takes over so many nodes.
NODES_PER_DETOUR, FREE_DETOURS, DETOUR_NODES = 2000, 4, 4


class CompiledReplayer(Replayer):
    """Both engines take the same tasks, so one at which compiled code gives up is run again in the interpreter.

    At a helper that did not compile, the interpreter makes a *detour* of a few nodes, for as long as that is rare.
    """

    def __init__(self, places: Places, driver: "Driver", *, may_warn: bool) -> None:
        super().__init__(places, driver.goal)
        self._may_warn, self._detours, self._nodes = may_warn, 0, 0
        self.take(driver)

    def take(self, driver: "Driver") -> None:
        self.driver, self.engine, self.threaded = driver, "compiled", True
        self.refusal: Refusal | None = None

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        if self.refusal:
            if gathered_warnings.get() is not None:  # This is an executor's worker, which the search cannot ask.
                self.report()
            return super().run(task, budget, incumbent)
        driver = self.driver
        try:
            outcome = driver.run(task, budget, incumbent)
        except Refusal as refusal:
            if driver.program.is_reordered:  # Its paths mean nothing to the interpreter.
                raise History from None
            if refusal.ground is Ground.SUBSET and self._detours < FREE_DETOURS + self._nodes / NODES_PER_DETOUR:
                return self._go_round(refusal, task, budget, incumbent)
            if driver is self.driver:
                self.refusal, self.engine, self.threaded = refusal, "python", False
            return Outcome(left=[task])  # The runner gives it to the right thread.
        self._nodes += outcome.nodes
        return outcome

    def _go_round(self, refusal: Refusal, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        if 1 < refusal.progress <= budget.nodes:
            return self.run(task, budget._replace(nodes=refusal.progress - 1), incumbent)
        self._detours += 1
        return super().run(task, budget._replace(nodes=min(budget.nodes, DETOUR_NODES)), incumbent)

    def report(self) -> None:
        """Warn, once, if the code has given up."""
        if self.refusal and self._may_warn:
            self._may_warn = False
            warn_of(self.problem, self.refusal)

    def export(self, task: Branch) -> Any:
        # Code that compiles goes through no set but those of its data, which a worker checks before it interprets.
        return (*task, None)


class CompiledWalk(Worker[Branch]):
    """One compiled walk from the root, for a class whose history is all in its state. It never replays.

    It first repeats what the live walk has done.
    """

    engine = "compiled"

    def __init__(self, driver: "Driver", live: LiveWalk) -> None:
        self._driver, self._nodes = driver, live.nodes + live.merged
        self._walk: NativeWalk | None = None
        self.refusal: Refusal | None = None

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        try:
            self._walk = self._walk or self._caught_up()
            return self._driver.go_on(self._walk, 0, budget, incumbent)
        except Refusal as refusal:
            self.refusal = refusal
            raise History from None

    def _caught_up(self) -> "NativeWalk":
        walk = self._driver.new_walk()  # Another's table may hold subtrees whose solutions have been dropped.
        walk.replay(())
        with walk.memo.stopped() if walk.memo else nullcontext():  # Its table would pass over other nodes.
            self._driver.go_on(walk, 0, Budget(math.inf, self._nodes), None)
        return walk


class Follower:
    """Goes from solution to solution in the interpreter, visiting nothing on the way.

    Under history a path would lead it to another node. So compiled code goes the same way beside it, and must come to
    the place at which the solution was sighted.
    """

    def __init__(self, places: Places, driver: "Driver") -> None:
        with places.aside():
            self.descent = Descent(places.problem)
        self._beside = driver.new_walk() if driver.marks else None

    def go_to(self, sighting: Sighting) -> Descent:
        if beside := self._beside:
            try:
                is_there = beside.sight(sighting.path, moving_on=True) == sighting
            except Refusal:
                is_there = False
            if not is_there:
                raise History
            beside.parked = sighting.path
        if not self.descent.move_on(sighting.path):
            raise History
        return self.descent
