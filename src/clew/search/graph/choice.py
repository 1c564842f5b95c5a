"""Which engine searches a graph, and when one hands over to another.

    interpreter   at first, and for a class with history; see `history`
    compiled      once that pays
    packed        for a breadth-first search of integers and tuples that is large, spills or is saved

With a heuristic, `turns` has them alternate with iterative deepening.

Every engine gives the same answer, so a handover may depend on the clock. A faster engine starts afresh, since it
redoes in moments what has been done. The interpreter takes over from the last whole layer that it can read.
"""

from collections.abc import Callable, Generator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from time import perf_counter, thread_time
from typing import Any, TypeVar

from clew.compiler.refusal import Ground, Overflow, Refusal
from clew.errors import warn
from clew.kernels.patience import load, patiently
from clew.problem import Problem, overrides
from clew.result import Status
from clew.search.builtin import is_trusted
from clew.search.goals import Found
from clew.search.graph.breadth import breadth_first
from clew.search.graph.cheapest import cheapest_first
from clew.search.graph.history import CHANGES_DATA
from clew.search.graph.progress import Progress
from clew.search.graph.records import Flattener, Unpackable
from clew.search.graph.saving import Saved
from clew.search.graph.space import STATES_JUDGED, CostOnMove, Space, UnexplainedFault
from clew.search.graph.tiers import Growth, packed_tier
from clew.search.graph.turns import SuitsDeepening, in_turns
from clew.search.protocol import Control, Steps, Stop, Tally
from clew.search.refusals import uncompilable, warn_of
from clew.search.tiering import NOTICEABLE_SECONDS, guarded, tier_of_class

# The packed engine spends about this on a layer however thin, so a long corridor is better left to another.
SECONDS_PER_LAYER = 0.0005
# With fewer states, the compiled engine is as fast as the packed one. A layer must hold this many on average.
STATES_BEFORE_PACKING, STATES_PER_LAYER = 1_000_000, 2000
# A class that has been packed before is likely to get there again, and is packed this many times sooner.
HASTE = 16
# By now A* has cost as much as compiling iterative deepening does. Under a `memory_limit`, a quarter are enough.
STATES_BEFORE_DEEPENING = 1_600_000
# Kernels may be long in coming. By now it costs little to find out that the class could not use them, and to say so.
SECONDS_BEFORE_VETTING = 2.0
# What the interpreter holds for a typical state.
BYTES_PER_STATE = 300
# The interpreter takes a noticeable time over this many.
MANY_STATES = 100_000

T = TypeVar("T")
Attempt = Generator[Any, None, bool]
_ADVICE = "keep such data in the state, and a cache in `functools.cache`"
_END = object()
_PACKED = "clew.search.graph.packed"


def graph_steps(problem: Problem[Any, Any], control: Control) -> Steps:
    """Search the graph. A search of exactly `node_limit` states completes, wherever its steps happen to end."""
    engines = _Engines(problem, control)
    control.fraction, steps = engines.progress.fraction, in_turns(engines) if engines.may_deepen else engines.steps()
    try:
        for _ in steps:
            unspent = control.nodes_left == 0 < control.tally.nodes
            control.tally.nodes -= unspent
            yield ()
            control.tally.nodes += unspent
        if path := engines.progress.path:
            control.tally.found = Found(problem.answer(path.end, tuple(path.moves)), path.cost)
    finally:
        steps.close()
        engines.interpreter.close()
        # Left in a cycle, the last layers would stay in memory until the next garbage collection.
        control.fraction = control.make_room = None


class _Engines:
    """Each attempt returns whether it finished the search. The interpreter waits meanwhile, or is started afresh."""

    def __init__(self, problem: Problem[Any, Any], control: Control) -> None:
        self.control, self.request = control, control.request
        self.started = thread_time()
        self._expander: Any = None
        self._has_left = self.may_give_way = False
        self.may_compile = self.request.engine != "python"
        self.space = space = Space(problem, seeks=self.request.goal.seeks, unique=self.request.unique)
        self.spills, engine = bool(self.request.spill) and not space.weighted, self.request.engine
        self._must_pack = self.spills or (self.request.checkpoint is not None and not space.seeks)
        self._tier = packed_tier(space) if self._must_pack else tier_of_class(problem, "graph")
        for root in space.start.values():
            space.vet(root)
        self._is_habit = engine == "auto" and self._tier.is_habit
        may_leave_at_once = engine == "compiled" or self._is_habit or (engine == "auto" and self.request.memory_limit)
        self.may_deepen = space.seeks and overrides(problem, "heuristic")
        may_deepen_soon = self.may_deepen and self.request.memory_limit
        if self.spills or may_leave_at_once or may_deepen_soon or self.request.checkpoint is not None:
            space.history.begin()
        elif engine == "auto" or self.may_deepen:
            space.history.begin_later()
        self.progress = Progress(space, control)
        self._restart(self.progress.saved)

    def steps(self) -> Generator[Any, None, None]:
        try:
            yield from self._search()
        except CostOnMove:
            self.space.weighted = self.space.has_costs = True
            self.spills = self._must_pack = False
            self._tier = tier_of_class(self.space.problem, "graph")
            if not self.space.opened and not self.space.history.is_late:
                self.space.history.restore()
            self.progress.retract()
            self._restart(None)
            yield from self._search()

    def abandon(self) -> Generator[Any, None, str | None]:
        self._restart(None)
        self.space.history.begin()
        try:
            if not self._has_left:
                yield from self._check_restart()
        except Unpackable as cause:
            return cause.cause
        return self.space.history.cause

    def _search(self) -> Generator[Any, None, None]:
        engine, saved = self.request.engine, self.saved
        if saved and saved.changes is not None:  # The plain pass goes on, with the data that it had.
            self.space.history.apply(saved.changes)
            yield from breadth_first(self.space, self.progress, saved)
            return
        if self.request.spill and not self.spills:
            warn("`spill` is not used: a search with costs or a `heuristic` keeps all its states in memory")
        is_far_on = saved is not None and sum(saved.sizes) > MANY_STATES
        may_start_slowly = engine == "auto" and not (self.spills or is_far_on or self._is_habit)
        if may_start_slowly and (yield from self._interpret_a_while()):
            return
        # Only the interpreter reads states that were not packed, and starting afresh would lose too much.
        must_interpret = saved is not None and is_far_on and not saved.is_packed
        if engine != "python" and not must_interpret and (yield from self._leave_interpreter()):
            return
        self.control.engine = "python"
        if self.spills and (yield from self._run_spilling()):
            return
        yield from self.interpreter

    def _restart(self, saved: Saved | None) -> None:
        self.saved = saved
        self.interpreter = self._interpret(saved)

    def _interpret(self, saved: Saved | None) -> Generator[Any, None, None]:
        space, progress = self.space, self.progress
        if saved and saved.is_packed:
            try:
                self._check_exact()
            except Unpackable:
                saved = None
        if not saved or not (yield from self._unless_history(breadth_first(space, progress, saved))):
            yield from self._plain_pass(progress)

    def _plain_pass(self, progress: Progress) -> Steps:
        space = self.space
        return cheapest_first(space, progress) if space.weighted else breadth_first(space, progress, None)

    def _check_restart(self) -> Generator[Any, None, None]:
        """Refuse to start from the root again if history has ended that shaped the search so far."""
        if self.space.history.is_late:
            control = copy(self.control)
            control.tally, control.request = Tally(), replace(self.request, node_limit=None)
            if not (yield from self.space.history.is_repeated_by(self._plain_pass(Progress(self.space, control)))):
                raise Unpackable(f"{CHANGES_DATA}; {_ADVICE}")

    def _unless_history(self, steps: Steps) -> Attempt:
        """Search in another order than the plain pass. If that changes the problem's data, undo it all."""
        history = self.space.history
        try:
            for _ in steps:
                if history.changed(if_cheap=True):
                    break
                yield
        except (Exception, Stop):
            if not history.changed():
                raise
        finally:
            if changed := history.changed():
                self.progress.retract()
        if changed:
            warn(f"{self.space.name} is searched from the root and in memory: {history.cause}")
            history.restore()
        return not changed

    def _interpret_a_while(self) -> Attempt:
        progress, history, limit = self.progress, self.space.history, self.request.memory_limit
        tier, fraction, first_depth = self._tier, Growth(progress).fraction, progress.depth
        if self._must_pack:
            try:
                self._shape_from_root(None)
            except Unpackable:
                return False
        while tier.interpret(next, self.interpreter, _END) is not _END:
            age = thread_time() - self.started
            is_wide = not self._must_pack or age > SECONDS_PER_LAYER * (progress.depth - first_depth)
            if self._must_pack and is_wide and age > SECONDS_BEFORE_VETTING and history.is_known:
                try:
                    self._expander = self._expander or self._make_expander(None)
                except Refusal:
                    return False
            if (is_wide and tier.is_due(fraction)) or (limit and progress.tally.nodes * BYTES_PER_STATE > limit / 2):
                if history.is_known:
                    return False
                history.hurry()
            yield
        return True

    def _leave_interpreter(self) -> Attempt:
        self._tier.is_habit = False
        while True:
            try:
                return (yield from self._run_packed() if self._must_pack else self._run_compiled())
            except Overflow as overflow:
                load("clew.compiler.program").widen(overflow)
                self._expander = None
            except UnexplainedFault:
                self.spills = False
                return False
            except Refusal as refusal:
                return (yield from self._go_on_refused(refusal))

    def _go_on_refused(self, refusal: Refusal) -> Attempt:
        has_begun, self.control.engine, self.may_compile = self._has_left, "python", False
        is_subset = refusal.ground is Ground.SUBSET and not (self._must_pack and (has_begun or self.saved))
        if self.request.engine == "compiled" and is_subset:
            raise uncompilable(self.space.problem, refusal) from None
        if has_begun and self._must_pack:
            self._restart(self.progress.latest())
        may_end_soon = self.request.engine == "auto" and not self.spills and not has_begun
        refused_at = thread_time()
        while may_end_soon and thread_time() - refused_at < NOTICEABLE_SECONDS:
            if next(self.interpreter, _END) is _END:
                return True
            yield
        may_warn = self.request.engine == "compiled" or not is_trusted(self.space.problem)
        # If the states cannot be packed, the attempt to spill them is about to say so.
        if may_warn and not (self.spills and isinstance(refusal, Unpackable)):
            warn_of(self.space.problem, refusal)
        return False

    def _run_compiled(self) -> Attempt:
        space, driver = self.space, load("clew.search.graph.compiled.driver")
        self._check_history()
        program = self._translate(lambda: driver.translate_search(space))
        search = guarded(lambda: patiently(lambda: driver.CompiledSearch(space, self.progress, program)), self.request)
        yield from self._begin()
        started, self._tier.is_loaded = perf_counter(), True
        try:
            if (yield from search.steps(partial(self._give_way, search) if space.weighted else self._when_to_pack())):
                self._tier.note_compiled(perf_counter() - started)
                return True
        except Refusal as refusal:
            raise (refusal.ground is Ground.SUBSET and program.refusal) or refusal from None
        except Stop as stop:
            # The other engines take less room, or can forget old layers.
            if stop.status is not Status.MEMORY_LIMIT or space.weighted:
                raise
            if not self._can_pack():
                if space.reversible or space.graded:
                    return False
                raise
        self._tier.note_compiled(perf_counter() - started)
        del search
        return (yield from self._run_packed())

    def _give_way(self, search: Any, states: int) -> bool:
        fewest = STATES_BEFORE_DEEPENING // (4 if self.request.memory_limit else 1)
        if self.may_give_way and states > fewest and search.is_full:
            self.may_give_way = False
            if search.suits_deepening:
                raise SuitsDeepening
        return False

    def _when_to_pack(self) -> Callable[[int], bool]:
        tier, may_pack, since = packed_tier(self.space), True, perf_counter()
        fewest = STATES_BEFORE_PACKING // (HASTE if tier.is_loaded else 1)

        def is_due(states: int) -> bool:
            nonlocal may_pack, since
            if not may_pack or states < max(fewest, STATES_PER_LAYER * self.progress.depth):
                return False
            tier.charge(-since + (since := perf_counter()))
            may_pack = self._can_pack()
            return may_pack and (tier.is_loaded or tier.is_due())

        return is_due

    def _can_pack(self) -> bool:
        with suppress(Refusal):
            self._expander = self._expander or self._make_expander(None)
        return bool(self._expander)

    def _run_packed(self) -> Attempt:
        saved = self.saved if self.saved and self.saved.is_packed else None
        self._expander = self._expander or self._make_expander(saved)
        packed_tier(self.space).wait()
        yield from self._begin()
        yield from load(f"{_PACKED}.search").packed_search(self.space, self.progress, self._expander, saved)
        return True

    def _begin(self) -> Generator[Any, None, None]:
        if not self._has_left:
            yield from self._check_restart()
        self.control.engine, self._has_left = "compiled", True
        self._restart(self.saved)

    def _run_spilling(self) -> Attempt:
        space, saved = self.space, self.saved
        try:
            shape = self._check_packable(saved)
            self._check_exact()
            expander = load(f"{_PACKED}.interpreted").InterpretedExpander(space, shape)
            if (
                yield from self._unless_history(
                    load(f"{_PACKED}.search").packed_search(space, self.progress, expander, saved)
                )
            ):
                return True
            self._restart(None)
        except UnexplainedFault:
            self._restart(None)
        except Unpackable as cause:
            warn(f"{space.name} cannot spill to disk, so its states stay in memory: {cause}")
            self._restart(self.progress.latest())
        return False

    def _check_packable(self, saved: Saved | None) -> Any:
        """Return the shape of the states so far."""
        self._check_history()
        space, shape = self.space, self._shape_from_root(saved)
        if saved and not saved.is_packed:
            raise Unpackable("the checkpoint holds states that are not made of tuples and 64-bit integers")
        with space.history.aside():
            if space.is_symmetric and not patiently(space.keys_are_states):
                raise Unpackable("only its results are kept, so `canonical` must return a state with the same moves")
        return shape

    def _shape_from_root(self, saved: Saved | None) -> Any:
        flattener = Flattener(saved.shape if saved else None)
        for key, root in self.space.start.items():
            flattener.row(key if self.space.is_symmetric else root)
        return flattener.shape

    def _check_exact(self) -> None:
        """Refuse states that the interpreter would not get back from packed keys, judging by the first few."""
        space, flattener = self.space, Flattener(exact=True)
        with space.history.aside():
            patiently(lambda: [flattener.row(space.key(state)) for state in space.first_states(STATES_JUDGED)])

    def _check_history(self) -> None:
        if cause := self.space.history.cause:
            raise Unpackable(f"{cause}; {_ADVICE}")

    def _make_expander(self, saved: Saved | None) -> Any:
        self._check_packable(saved)
        return self._translate(lambda: load("clew.search.graph.expander").Expander(self.space))

    def _translate(self, translate: Callable[[], T]) -> T:
        with self.space.history.aside():
            return guarded(lambda: patiently(translate), self.request)
