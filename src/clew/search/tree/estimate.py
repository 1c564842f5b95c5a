"""Many probes, and the confidence intervals that they give."""

import math
from dataclasses import dataclass
from random import Random
from time import perf_counter
from typing import Any

from clew.problem import Problem
from clew.result import Interval
from clew.search.protocol import STEP_SECONDS, Control, Steps
from clew.search.tree.probe import Probe, as_float

# Without `probes`, stop at the first of these: it is decided by work, not time, so that a seed gives one answer.
DEFAULT_PROBES = 2000
DEFAULT_NODES = 400_000
FEWEST_PROBES = 30

UNKNOWN = Interval(0.0, 0.0, math.inf)


@dataclass
class Sample:
    """Running sums of whole numbers, kept exactly, since a probe's estimate can pass the range of a float."""

    size: int = 0
    total: int = 0
    squares: int = 0

    def add(self, number: int) -> None:
        self.size += 1
        self.total += number
        self.squares += number * number

    def interval(self) -> Interval:
        """Return the mean with its 95% interval. Nothing but zeros says nothing about how high it may be."""
        size = self.size
        if not self.total:
            return UNKNOWN
        mean = as_float(self.total, size)
        if size < 2:
            return Interval(mean, 0.0, math.inf)
        error = as_float(math.isqrt(((size * self.squares - self.total**2) << 64) // (size - 1)), size << 32)
        margin = error * (1.96 + 2.4 / (size - 1) + 8.3 / (size - 1) ** 2)  # Student's t, nearly
        return Interval(mean, max(0.0, mean - margin) if margin < math.inf else 0.0, mean + margin)


class Survey:
    """The probes of one `estimate`."""

    def __init__(self, problem: Problem[Any, Any]) -> None:
        self.problem = problem
        self.nodes, self.solutions = Sample(), Sample()

    def steps(self, control: Control) -> Steps:
        tally, wanted, random = control.tally, control.request.probes, Random(control.request.seed)

        def fraction() -> float:
            made = self.nodes.size
            if wanted:
                return made / wanted
            return min(made / FEWEST_PROBES, max(made / DEFAULT_PROBES, tally.nodes / DEFAULT_NODES))

        control.fraction = fraction
        pause = perf_counter() + STEP_SECONDS
        while fraction() < 1:
            probe, before = Probe(self.problem, random), tally.nodes
            for _ in probe.from_root():
                tally.nodes = before + probe.checked
                if control.nodes_left <= 0 or perf_counter() > pause:
                    yield ()
                    pause = perf_counter() + STEP_SECONDS
            tally.nodes = before + probe.checked
            self.nodes.add(probe.nodes)
            self.solutions.add(probe.solutions)
