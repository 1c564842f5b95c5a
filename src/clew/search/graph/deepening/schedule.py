"""The series of iterations.

The next threshold is the least total that the last one cut off. Where that adds few nodes, as it does with float
costs, it is raised further. A solution may then be too dear, so the rest of the tree is searched for a cheaper one.

A* meets a solution early among the nodes of its last total, since it takes those of least heuristic first. To the same
end, an iteration of a large search *looks ahead* to the next threshold where the heuristic is small. If that finds a
solution, the last and largest iteration is not needed.
"""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from numbers import Integral
from typing import Any

from clew.compiler.refusal import Ground, Refusal
from clew.kernels.patience import load, patiently
from clew.result import Status
from clew.search.graph.cheapest import estimate, replay
from clew.search.graph.deepening.census import Census
from clew.search.graph.deepening.interpreted import Interpreter
from clew.search.graph.deepening.iteration import Engine, Iteration, Threshold
from clew.search.graph.progress import Progress
from clew.search.graph.space import Space
from clew.search.protocol import History, Snapshot, Stop, Working
from clew.search.refusals import uncompilable, warn_of
from clew.search.tiering import guarded
from clew.search.tree.branch import Branch, Path, sibling

# An iteration that is not this many times the last has its threshold raised further.
LEAST_GROWTH = 2
# While A* has room, it is the better if each state is expanded so often, or if an iteration grows so much.
MOST_REPEATS, MOST_GROWTH = 4, 30
# A search is large after so many. It looks ahead where the heuristic is below this share of its mean in A*.
MANY_EXPANSIONS, NEARNESS = 100_000, 0.85
# Some seconds' work, which is never given up for repeats alone.
FEW_EXPANSIONS = {"python": 200_000, "compiled": 5_000_000}
# The least that A* holds for each state that it expands.
BYTES_PER_EXPANSION = 100


@dataclass
class _Place:
    """Where the series is. With the open tasks, this is its checkpoint.

    Attributes:
        lower: No solution is cheaper.
        threshold, least: Of this iteration.
        stride, rise: How far the threshold is above `lower`, and how far that is above the last threshold.
        nearness: The iteration looks ahead where the heuristic is within this share of the threshold.
        best, upper: The cheapest path so far, and its cost.
        expansions, before: Those of this iteration so far, and of the last, or before the first those of A*.
        outgrown: The memory in which A* has not fitted.
    """

    lower: Any = 0
    threshold: Any = 0
    least: Any = None
    stride: Any = 0
    rise: Any = 0
    nearness: float = 0.0
    best: Path | None = None
    upper: Any = None
    expansions: int = 0
    before: int = 0
    outgrown: int = 0


_COSTS = ("lower", "threshold", "least", "stride", "rise", "upper")


class Deepening:
    """It can be left for A*, and taken up again."""

    def __init__(self, space: Space, progress: Progress) -> None:
        self._space, self._progress, self._control = space, progress, progress.control
        self._place, self._census, self._stamp = _Place(), Census(), 1
        self._may_compile = self._control.request.engine != "python"
        self._interpreter = Interpreter(space, self._control.memory_limit)
        # Gives the open tasks, as the scheduler saves them.
        self._tasks: Callable[[], dict[str, Any]]
        self._go_on_from(Branch())

    @property
    def has_outgrown(self) -> bool:
        """Whether A* is known not to fit."""
        return self._control.memory_limit < 1.5 * self._place.outgrown

    def take_over(self, *, has_outgrown: bool, may_compile: bool) -> None:
        """Go on from what A* has shown."""
        place, bound = self._place, self._control.tally.bound
        bound = _plain(estimate(self._space, self._space.root) if bound is None else bound)
        if bound > place.lower or not place.before:
            place = self._place = _Place(bound, bound, before=self._progress.expansions)
            self._stamp += 1
            self._go_on_from(Branch())
        if 0 < bound < math.inf and place.before > MANY_EXPANSIONS:
            place.nearness = NEARNESS * self._progress.mean_heuristic / bound
        place.outgrown, self._may_compile = self._control.memory_limit * has_outgrown, may_compile

    def resume(self, saved: dict[str, Any]) -> None:
        """Go on from a checkpoint. If its paths mean something else in this process, its iteration starts again."""
        costs = {name: Fraction(*cost) for name in _COSTS if isinstance(cost := saved["place"][name], tuple)}
        place = self._place = _Place(**saved["place"] | costs)
        adopt = self._interpreter.adopt
        try:
            place.best = place.best and adopt(place.best).path
            state = saved | {"tasks": list(map(adopt, saved["tasks"]))}
            state["witness"] = saved["witness"] and adopt(saved["witness"]).path
            self._tasks = lambda: state
        except History:
            self._place = _Place(place.lower, place.lower, before=place.before, outgrown=place.outgrown)

    def steps(self) -> Working[bool]:
        """Search, and say whether that came to its end. If not, the iterations have stopped paying."""
        self._control.snapshot = self._snapshot
        try:
            return (yield from self._run())
        except Stop as stop:
            if self.has_outgrown or stop.status is not Status.MEMORY_LIMIT:
                raise
        return False

    def _run(self) -> Working[bool]:
        while self._may_compile:
            engine = None
            try:
                return (yield from self._iterate(engine := self._compile()))
            except Refusal as refusal:
                if engine and engine.overflow:
                    load("clew.compiler.program").widen(engine.overflow)
                    continue
                self._may_compile = False
                if not self.has_outgrown:
                    return False
                self._explain((engine and refusal.ground is Ground.SUBSET and engine.program.refusal) or refusal)
            finally:
                if engine:
                    engine.close()
            self._census = Census()  # The interpreter has other hashes.
        return (yield from self._iterate(self._interpreter))

    def _compile(self) -> Any:
        space, request, driver = self._space, self._control.request, load("clew.search.graph.deepening.driver")
        with space.history.aside():
            program = guarded(lambda: patiently(lambda: driver.translate_contour(space)), request)
        given, is_timed = (program, space, self._control.memory_limit, request.workers), request.time_limit is not None
        return guarded(lambda: patiently(lambda: driver.CompiledEngine(*given, is_timed=is_timed)), request)

    def _explain(self, refusal: Refusal) -> None:
        if self._control.request.engine == "compiled" and refusal.ground is Ground.SUBSET:
            raise uncompilable(self._space.problem, refusal) from None
        warn_of(self._space.problem, refusal)

    def _iterate(self, engine: Engine) -> Working[bool]:
        self._control.engine = engine.name
        place = self._place
        while place.lower < (math.inf if place.best is None else place.upper):
            self._progress.rule_out(place.lower)
            if not (yield from self._search_rest(engine)):
                return False
            if (witness := self._tasks()["witness"]) is None:
                self._raise_threshold()
            else:
                place.best, place.upper = witness, _plain(replay(self._space, witness).cost)
                self._go_on_from(Branch(sibling(witness) if witness else ()))
            yield ()
        if place.best is None:
            self._control.tally.reason = "iterative deepening has followed every path, and none leads to a solution"
        else:
            self._progress.path = replay(self._space, place.best)
        return True

    def _raise_threshold(self) -> None:
        place, self._stamp = self._place, self._stamp + 1
        if place.least is None or (place.best is not None and place.upper <= place.threshold):
            place.lower = math.inf if place.best is None else place.upper
            return
        is_first, lower = not place.rise, _plain(place.least)
        place.rise = lower - place.threshold
        if place.expansions < LEAST_GROWTH * place.before and not is_first:
            place.stride = max(2 * place.stride, place.rise)
        elif place.expansions > LEAST_GROWTH**3 * place.before:
            place.stride = place.stride // 2 if isinstance(place.stride, int) else place.stride / 2
        place.lower, place.threshold, place.least = lower, lower + place.stride, None
        place.before, place.expansions = max(place.before * is_first, place.expansions), 0
        self._go_on_from(Branch())

    def _go_on_from(self, task: Branch) -> None:
        self._tasks = lambda: {"tasks": [task], "witness": None, "before_found": 0, "weight": 0}

    def _threshold(self) -> Threshold:
        place, cost = self._place, self._place.threshold
        if place.best is not None:
            return Threshold(min(cost, place.upper), place.upper <= cost, -1, 0, self._stamp)
        further = cost + place.rise if place.nearness and not place.stride else -1
        return Threshold(cost, False, further, place.nearness * float(cost) if place.nearness else 0, self._stamp)

    def _search_rest(self, engine: Engine) -> Working[bool]:
        """Go on to the next solution or the end of the iteration, unless that stops paying."""
        place, control, threshold = self._place, self._control, self._threshold()
        iteration = Iteration(self._space.problem, engine, threshold, self._census)
        # A solution is not to be the result until it is known to be the cheapest.
        inner, start = copy(control), self._census.expansions - place.expansions
        inner.tally, inner.saved, inner.snapshot = replace(control.tally), Snapshot(self._tasks()), None
        iteration.least, steps = place.least, inner.steps_of(iteration)

        def note() -> None:
            place.least, place.expansions = iteration.least, self._census.expansions - start
            control.tally.nodes = control.tally.promising = inner.tally.nodes = max(
                inner.tally.nodes, control.tally.nodes
            )

        try:
            for _ in steps:
                note()
                self._tasks = lambda: inner.snapshot().state  # type: ignore[misc]
                if not self._pays():
                    return False
                yield ()
        finally:
            steps.close()
            note()
            if inner.snapshot:
                state = inner.snapshot().state
                self._tasks = lambda: state
        return True

    def _pays(self) -> bool:
        census, place = self._census, self._place
        has_stalled = census.has_stalled and census.expansions > FEW_EXPANSIONS[self._control.engine]
        if has_stalled or self._space.history.changed(if_cheap=True):
            return False
        if self.has_outgrown:
            return True
        fits = census.states * BYTES_PER_EXPANSION < self._control.memory_limit
        is_repetitive = fits and census.expansions > MOST_REPEATS * max(census.states, place.before)
        return not is_repetitive and place.expansions < MOST_GROWTH * place.before

    def _snapshot(self) -> Snapshot:
        place, state, export = asdict(self._place), self._tasks(), self._interpreter.export
        for name in _COSTS:
            cost = place[name] = None if place[name] is None else _plain(place[name])
            place[name] = cost.as_integer_ratio() if isinstance(cost, Fraction) else cost
        place["best"], witness = (path and export(Branch(path)) for path in (place["best"], state["witness"]))
        return Snapshot(state | {"tasks": list(map(export, state["tasks"])), "witness": witness, "place": place})


def _plain(cost: Any) -> Any:
    """Return the same number in a type that mixes with any other, and that a checkpoint can hold."""
    if isinstance(cost, Integral):
        return int(cost)
    return float(cost) if isinstance(cost, float) or cost == math.inf else Fraction(*cost.as_integer_ratio())
