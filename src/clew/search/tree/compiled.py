"""A tree search that moves from the interpreter to compiled code, and back if it must.

    no history               tasks on every core, each from a replay
    history in the state     one compiled walk from the root
    any other history        the live walk, in the interpreter

Importing this loads no part of the compiler that is slow to import.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew.compiler.refusal import OUTSIDE, Ground, Overflow, Refusal, place_of
from clew.kernels.patience import patiently
from clew.problem import Problem, overrides
from clew.search.builtin import is_trusted
from clew.search.goals import COUNT, Found
from clew.search.history.snapshot import SEARCHING, DataSnapshot
from clew.search.protocol import History, Outcome
from clew.search.refusals import uncompilable, warn_of
from clew.search.request import Request
from clew.search.tiering import NOTICEABLE_SECONDS, guarded, tier_of_class
from clew.search.tree.branch import Branch, Sighting
from clew.search.tree.native import CompiledReplayer, CompiledWalk, Follower
from clew.search.tree.places import Places
from clew.search.tree.replay import Replayer
from clew.search.tree.search import READER_CHANGES_DATA, TreeSearch

if TYPE_CHECKING:
    from clew.search.tree.driver import Driver

# A compiled search that has seen no repeat looks for them after this long.
SECONDS_BEFORE_MERGING = 3.0
_NOT_REPLAYABLE = "replaying its moves leads to other nodes; undo each mark after its `yield`, and try clew.check"


class CompiledSearch(TreeSearch):
    """`engine="compiled"` compiles before the first node, and `engine="auto"` once that is likely to pay."""

    def __init__(self, problem: Problem[Any, Any], request: Request) -> None:
        super().__init__(problem, request)
        self._is_required = request.engine == "compiled"
        self.engine = "compiled" if self._is_required else "python"
        # Nobody is told what to change in one of Clew's own models, unless they asked for it to be compiled.
        self._may_warn = self._is_required or not is_trusted(problem)
        self._has_tried, self._seconds_charged, self._to_skip = False, 0.0, 0
        self._tier, self._started = tier_of_class(problem, "tree"), perf_counter()
        self._compiled_at, self._may_reorder, self._is_long = 0.0, False, False
        self._unreported: Refusal | None = None
        self._driver: Driver | None = None
        self._follower: Follower | None = None

    def review(self) -> bool:
        is_restarted = super().review()
        if not self._has_tried:
            seconds = self._live.seconds + (self._worker.seconds if isinstance(self._worker, Replayer) else 0)
            self._tier.charge(seconds - self._seconds_charged)
            self._seconds_charged = seconds
            is_at_once = self._is_required or self._tier.is_habit
            if self._tier.is_due() and (is_at_once or self._may_hand_over()):
                self._settle(may_reorder=self._may_restart)
                is_restarted = bool(self._driver and self._driver.program.is_reordered)
        elif isinstance(self._worker, CompiledReplayer):
            self._attend(self._worker)
        self._report()
        return is_restarted

    def settle(self) -> None:
        if self._has_tried:
            return
        if self._may_merge:  # Workers cannot be given a table later, and theirs rests wherever it does not pay.
            self._is_long = True
            self._merging.try_to_start(math.inf)
        self._settle(may_reorder=False)

    @property
    def _may_restart(self) -> bool:
        """Say whether the search may begin again in an order of its own, which no path of the interpreter's follows."""
        request = self._request
        return (
            self.is_live and self.goal is COUNT and not (request.checkpoint or request.node_limit or request.executor)
        )

    def _settle(self, *, may_reorder: bool) -> None:
        """Compile now, or find out that the search stays in the interpreter."""
        self._has_tried, self._tier.is_habit, places = True, False, self._places or self._starting_point()
        try:
            can_share = not self.is_live or self._replays(places)
            if not can_share and not self._can_walk_alone(places):
                raise self._why_not_replayable(places)
            self._may_reorder = may_reorder and can_share
            driver = self._compile(places)
            if can_share:
                self._hand_to(CompiledReplayer(places, driver, may_warn=self._may_warn), places)
            else:
                self._hand_to(CompiledWalk(driver, self._live), places)
        except Refusal as refusal:
            self._explain(refusal)
            return
        self._driver, self._compiled_at = driver, perf_counter()
        if self._read and not self.goal.counts and overrides(self.problem, "answer"):
            # `answer` is called as each solution is read, so its own data may change.
            self._read = DataSnapshot(self.problem, SEARCHING - {"root", "answer"})

    def wants_processes(self, task: Branch) -> bool:
        return self._has_tried and self._worker.engine == "python" and super().wants_processes(task)

    def receive(self, outcome: Outcome[Branch]) -> None:
        super().receive(outcome)
        if outcome.found and type(outcome.found.solution) is Sighting:
            assert self._places and self._driver
            with self._turn():
                descent = Follower(self._places, self._driver).go_to(outcome.found.solution)
                value = self.problem.value(descent.state) if self.goal.optimises else None
                outcome.found = Found(self._live.answer(descent), value, tuple(descent.path))
                if self.goal.optimises and self._read and self._read.changed():
                    self._read.restore()
                    raise History(READER_CHANGES_DATA)

    def retreat(self, history: History, delivered: int) -> None:
        worker, places, read = self._worker, self._places, self._read
        super().retreat(history, delivered)
        self._follower, self._to_skip = None, 0
        if not self._driver or not places:
            return
        if self._driver.program.is_reordered:  # In the interpreter's order, the search can go on from anywhere.
            self._driver, self._has_history = None, False
            self._settle(may_reorder=False)
            return
        refusal = getattr(worker, "refusal", None)
        may_go_on = self._widen(refusal, places) if refusal else isinstance(worker, CompiledReplayer)
        if may_go_on and not history.args and self._can_walk_alone(places):
            self._worker, self._places, self._read = CompiledWalk(self._driver, self._live), places, read
            self._to_skip = delivered
        elif not (refusal and isinstance(worker, CompiledReplayer)):
            self._explain(refusal or Refusal(str(history) or _NOT_REPLAYABLE, ground=Ground.LIMIT))

    def close(self) -> None:
        super().close()
        if self._driver:
            self._tier.note_compiled((perf_counter() - self._compiled_at) * (self._worker.engine == "compiled"))

    def _answers(self, solutions: list[Any]) -> Iterator[Any]:
        skipped = min(self._to_skip, len(solutions))
        self._to_skip -= skipped
        for solution in solutions[skipped:]:
            if type(solution) is Sighting:
                assert self._places and self._driver
                self._follower = self._follower or Follower(self._places, self._driver)
                solution = self._live.answer(self._follower.go_to(solution))
            yield solution

    def _attend(self, worker: CompiledReplayer) -> None:
        if worker.refusal and self._widen(worker.refusal, worker.places):
            assert self._driver
            worker.take(self._driver)
        elif worker.refusal and worker.refusal.ground is Ground.SUBSET and self._driver:
            worker.refusal = self._driver.program.refusal or worker.refusal
            self._insist(worker.refusal)
        elif not worker.refusal and self._may_merge and not self._is_long:
            self._is_long = perf_counter() - self._compiled_at > SECONDS_BEFORE_MERGING
            if self._is_long and not worker.driver.plan and self._merging.plan_to_compile(is_long=True):
                with suppress(Refusal), self._turn():
                    worker.take(driver := self._compile(worker.places))
                    self._driver = driver
        worker.report()

    def _widen(self, refusal: Refusal, places: Places) -> bool:
        """If integers have outgrown their width, compile again, and say whether that worked."""
        if not isinstance(refusal, Overflow):
            return False
        from clew.compiler.program import widen

        widen(refusal)
        with suppress(Refusal), self._turn():
            self._driver, self._follower = self._compile(places), None
            return True
        return False

    def _why_not_replayable(self, places: Places) -> Refusal:
        from clew.search.history.writes import first_write

        if not places.can_replay:
            return Refusal(f"its methods draw on {places.data.obstacle}; use a list or a tuple", ground=Ground.LIMIT)
        place = "" if places.is_trusted else first_write(places.data.reach)
        return Refusal(OUTSIDE if place else _NOT_REPLAYABLE, place, Ground.LIMIT)

    def _can_walk_alone(self, places: Places) -> bool:
        # A compiled walk's place cannot be saved.
        return not self._is_saving and self._live.can_be_repeated(places)

    def _compile(self, places: Places) -> "Driver":
        if not places.can_replay:
            raise self._why_not_replayable(places)
        return guarded(partial(self._make_driver, places), self._request)

    def _make_driver(self, places: Places) -> "Driver":
        from clew.search.tree.driver import Driver, translate_walk

        # A detour calls the methods once more, which a user would see in their output.
        request, lenient = self._request, places.is_trusted or not places.data.reach.has_output
        plan = self._merging.plan_to_compile(is_long=self._is_long) if self._may_merge else None
        # Translating calls `root`, so it is not left to a thread that might outlast the search.
        with places.aside():
            program = translate_walk(self.problem, self.goal, plan, lenient=lenient, may_reorder=self._may_reorder)
        if fault := places.root_fault(answers=not self.goal.counts):
            raise Refusal(fault, place_of(self.problem, "root"), Ground.LIMIT)
        memory = request.memory_limit and request.memory_limit // request.workers
        return patiently(
            partial(Driver, program, self.problem, self.goal, plan, memory, request.time_limit is not None)
        )

    def _insist(self, refusal: Refusal) -> None:
        if self._is_required and refusal.ground is Ground.SUBSET:
            raise uncompilable(self.problem, refusal) from None

    def _explain(self, refusal: Refusal) -> None:
        self._insist(refusal)
        self._unreported = refusal if self._may_warn else None
        self._report()

    def _report(self) -> None:
        if self._unreported and (self._is_required or perf_counter() - self._started >= NOTICEABLE_SECONDS):
            refusal, self._unreported = self._unreported, None
            warn_of(self.problem, refusal)
