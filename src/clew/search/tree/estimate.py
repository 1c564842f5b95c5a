"""Many probes, and what else it takes to trust them."""

import math
from collections.abc import Iterator
from random import Random
from time import perf_counter
from typing import Any

from clew.problem import Problem
from clew.result import Interval
from clew.search.history.snapshot import DataSnapshot
from clew.search.protocol import STEP_SECONDS, Control, Steps
from clew.search.tree.probe import ChildrenChanged, Probe
from clew.search.tree.sample import UNKNOWN, Sample

# Without `probes`, stop at the first of these: it is decided by work, not time, so that a seed gives one answer.
DEFAULT_PROBES = 2000
DEFAULT_NODES = 400_000
FEWEST_PROBES = 30
# A tree that seems to have half as many nodes is also walked, in case every probe missed one large subtree.
WALKED_NODES = 100_000

SKEWED = "a few rare paths hold much of the tree, so it may be far larger than it seems"
TOO_FEW = "too few probes were made to bound the tree"
HISTORY = "the methods depend on what was visited before, so probes cannot judge the tree"
ITERATOR = "the methods reach an iterator or an open file, which probes would use up"


class Survey:
    """The probes of one `estimate`. `data` is what the methods reach, unless they are known to change nothing."""

    def __init__(self, problem: Problem[Any, Any], data: DataSnapshot | None = None) -> None:
        self.problem, self._data = problem, data
        self.nodes, self.solutions = Sample(), Sample()
        self._checked = 0
        self._obstacle = None if data is None or data.is_restorable else ITERATOR
        self._walk: Probe | None = None

    def steps(self, control: Control) -> Steps:
        wanted, pause = control.request.probes, perf_counter() + STEP_SECONDS
        control.fraction = lambda: min(1.0, self._fraction(wanted))
        for _ in self._work(wanted, Random(control.request.seed)):
            control.tally.nodes += 1
            if control.nodes_left <= 0 or perf_counter() > pause:
                yield ()
                pause = perf_counter() + STEP_SECONDS

    def findings(self) -> tuple[Interval, Interval, str | None]:
        """Return the nodes, the solutions, and why the nodes have no upper end, if so."""
        nodes, solutions = (UNKNOWN, UNKNOWN) if self._obstacle else (self.nodes.interval(), self.solutions.interval())
        if walk := self._walk:
            whole = walk.checked < WALKED_NODES
            nodes, solutions = _corrected(nodes, walk.nodes, whole), _corrected(solutions, walk.solutions, whole)
        if nodes.high < math.inf or nodes.mean == math.inf:
            return nodes, solutions, None
        reason = self._obstacle or (SKEWED if self.nodes.size >= FEWEST_PROBES else TOO_FEW)
        return nodes, Interval(solutions.mean, solutions.low, math.inf), reason

    def _fraction(self, wanted: int | None) -> float:
        made = self.nodes.size
        if wanted:
            return made / wanted
        return min(made / FEWEST_PROBES, max(made / DEFAULT_PROBES, self._checked / DEFAULT_NODES))

    def _work(self, wanted: int | None, random: Random) -> Iterator[None]:
        """Pause after each node."""
        if self._obstacle:
            return
        try:
            while not self._obstacle and self._fraction(wanted) < 1:
                yield from self._batch(wanted, random)
        except ChildrenChanged:
            if not (self._data and self._data.changed()):
                raise
            self._obstacle = HISTORY
        if self._obstacle or (not wanted and self.nodes.interval().mean < WALKED_NODES / 2):
            if self._data:
                self._data.restore()
            walk = Probe(self.problem, random)
            yield from walk.exhaustively(WALKED_NODES)
            self._walk = walk

    def _batch(self, wanted: int | None, random: Random) -> Iterator[None]:
        """Double the probes. If data has changed, make the new ones again: with a mere cache, they go as before."""
        start, size = random.getstate(), self.nodes.size
        again = Probe(self.problem, random, nodes=self.nodes.total, solutions=self.solutions.total)
        while self.nodes.size <= 2 * size and self._fraction(wanted) < 1:
            probe = Probe(self.problem, random)
            yield from probe.from_root()
            self._checked += probe.checked
            self.nodes.add(probe.nodes)
            self.solutions.add(probe.solutions)
        if self._data and self._data.changed():
            random.setstate(start)
            for _ in range(self.nodes.size - size):
                yield from again.from_root()
            if (again.nodes, again.solutions) != (self.nodes.total, self.solutions.total):
                self._obstacle = HISTORY


def _corrected(interval: Interval, counted: int, whole: bool) -> Interval:
    """Hold an interval to what a walk counted, in the whole tree or in a part."""
    if not whole:
        return Interval(max(interval.mean, float(counted)), max(interval.low, float(counted)), math.inf)
    if not counted or interval.low <= counted <= interval.high < math.inf:
        return interval
    return Interval(*[float(counted)] * 3)
