"""A tree search that moves from the interpreter to compiled code, and back if it must.

Both engines take the same tasks, and running a task changes nothing. So to change engine is only to give the next
task to the other one, and a task at which compiled code bails is simply run again.
"""

import sys
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew.compiler.refusal import Ground, Refusal, place_of
from clew.errors import InputError, warn
from clew.kernels.patience import patiently
from clew.problem import Problem
from clew.search.protocol import Budget, Incumbent, Outcome
from clew.search.request import Request
from clew.search.tree.branch import Branch
from clew.search.tree.interpreted import TreeSearch

if TYPE_CHECKING:
    from clew.search.tree.driver import Driver

# Interpreting for about as long as compiling takes at most doubles the time of a search that was nearly over.
SECONDS_BEFORE_COMPILING = 0.3
SECONDS_ONCE_LOADED = 0.1
REHEARSED_NODES = 2000
_NOT_REPLAYABLE = "replaying its moves leads to other nodes; undo each mark after its `yield`, and try clew.check"
_DRIVER = "clew.search.tree.driver"


class CompiledSearch(TreeSearch):
    """`engine="compiled"` compiles before the first node, and `engine="auto"` once the search has lasted."""

    def __init__(self, problem: Problem[Any, Any], request: Request) -> None:
        super().__init__(problem, request.goal)
        self.stays_interpreted = False
        self._is_required = request.engine == "compiled"
        self.engine = "compiled" if self._is_required else "python"
        self._memory_share = request.memory_limit and request.memory_limit // request.workers
        self._is_timed = request.time_limit is not None
        self._driver: Driver | None = None
        patience = SECONDS_ONCE_LOADED if _DRIVER in sys.modules else SECONDS_BEFORE_COMPILING
        self._seconds_left = 0.0 if self._is_required else patience
        self._is_replayable = True
        # Nobody is told what to change in one of Clew's own models, unless they asked for it to be compiled.
        self._may_warn = self._is_required or not type(problem).__module__.startswith("clew.")
        self._unreported: list[Refusal] = []

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if self._driver and not self._driver.is_portable:  # The other process must translate for itself, if it can.
            state.update(_driver=None, threaded=False, _seconds_left=0.0, _is_required=False)
        return state

    def settle(self) -> None:
        """Compile now, or find out that the search stays in the interpreter."""
        if self._driver is None and not self.stays_interpreted:
            try:
                self._driver = patiently(self._compile)
                self.engine, self.threaded = "compiled", not self._parked
            except Refusal as refusal:
                if self._is_required and refusal.ground is Ground.SUBSET:
                    raise InputError(f"{type(self.problem).__name__} cannot be compiled: {refusal}") from None
                self._give_up(refusal)
        self._report()

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        # On a change of engine the task goes back untouched, so that the runner can give it to the right thread.
        if driver := self._driver:
            if self._parked:
                return self._hand_over(driver, task, budget, incumbent)
            try:
                return driver.run(self.problem, task, budget, incumbent)
            except Refusal as refusal:
                self._give_up(refusal)
                return Outcome(left=[task])
        if self._seconds_left <= 0:
            self.settle()
        if self._driver:
            return Outcome(left=[task])
        started = perf_counter()
        outcome = super().run(task, budget, incumbent)
        self._seconds_left -= perf_counter() - started
        return outcome

    def wants_processes(self, task: Branch) -> bool:
        return self._is_replayable and super().wants_processes(task)

    def _hand_over(
        self, driver: "Driver", task: Branch, budget: Budget, incumbent: Incumbent | None
    ) -> Outcome[Branch]:
        """Interpret a last stretch, and hold compiled code to it.

        The interpreter has come here step by step and compiled code comes by replay, so a mark that was never undone
        makes them disagree.
        """
        outcome = super().run(task, budget._replace(nodes=min(budget.nodes, REHEARSED_NODES)), incumbent)
        try:
            if not driver.agrees(self.problem, task, budget, incumbent, outcome):
                self._is_replayable = False
                raise Refusal(_NOT_REPLAYABLE, place_of(self.problem, "children"), Ground.LIMIT)
            self.threaded, self._parked = True, {}
        except Refusal as refusal:
            self._give_up(refusal)
            self._report()
        return outcome

    def _compile(self) -> "Driver":
        try:
            from clew.search.tree.driver import Driver

            return Driver(self._replica(), self.goal, self._memory_share, self._is_timed)
        except Exception as error:
            if self._is_required or isinstance(error, Refusal | InputError):
                raise
            # Nobody asked for the compiler, so its failure must not end a search that the interpreter can finish.
            raise Refusal(f"compiling failed with {error!r}", place_of(self.problem, "children")) from error

    def _give_up(self, refusal: Refusal) -> None:
        self.stays_interpreted, self.threaded, self.engine, self._seconds_left = True, False, "python", 0.0
        self._driver = None
        if not refusal.python_raises:
            self._unreported.append(refusal)

    def _report(self) -> None:
        if self._unreported and self._may_warn:
            self._may_warn = False
            warn(f"{type(self.problem).__name__} goes on in the slower interpreter: {self._unreported[0]}")
