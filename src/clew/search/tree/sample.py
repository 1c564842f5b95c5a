"""The mean of the probes, and how far it can be trusted.

A probe's estimate is an importance weight, and in a skewed tree rare weights carry the mean. A sample that lacks them
also lacks their variance, so the usual interval is both too low and too narrow. The tests that tell are those of
importance sampling: the effective sample size, and the Pareto shape k of the largest weights (Vehtari and others,
"Pareto smoothed importance sampling").
"""

import heapq
import math
from dataclasses import dataclass, field

from clew.result import Interval
from clew.search.tree.probe import as_float

UNKNOWN = Interval(0.0, 0.0, math.inf)

# `python -m benchmarks estimates` measures the coverage that these give.
LEAST_EFFECTIVE_SIZE = 15
LONGEST_TAIL = 1000


@dataclass
class Sample:
    """Running sums of whole numbers, kept exactly, since a probe's estimate can pass the range of a float."""

    size: int = 0
    total: int = 0
    squares: int = 0
    cubes: int = 0
    positive: int = 0
    largest: list[int] = field(default_factory=list)

    def add(self, number: int) -> None:
        self.size += 1
        self.total += number
        self.squares += number**2
        self.cubes += number**3
        self.positive += number > 0
        (heapq.heappush if len(self.largest) <= LONGEST_TAIL else heapq.heappushpop)(self.largest, number)

    def interval(self) -> Interval:
        """Return the mean with its 95% interval, which has no upper end if the sample cannot show one."""
        size, total = self.size, self.total
        if not total:
            return UNKNOWN
        mean = as_float(total, size)
        if size < 2 or mean == math.inf:
            return Interval(mean, 0.0, math.inf)
        spread = size * self.squares - total**2
        error = math.sqrt(spread / (total**2 * (size - 1)))  # The standard error, as a share of the mean.
        t = 1.96 + 2.4 / (size - 1) + 8.3 / (size - 1) ** 2  # Student's, nearly
        if not spread:
            return Interval(mean, mean, mean)
        if total**2 < LEAST_EFFECTIVE_SIZE * self.squares or self._pareto_k() >= self._highest_k():
            # By Markov's inequality, at most one mean in 40 is 40 times too high.
            return Interval(mean, mean * max(1 - t * error, 1 / 40), math.inf)
        third = size**2 * self.cubes - 3 * size * total * self.squares + 2 * total**3
        skewness = math.sqrt(max(0, third) ** 2 / spread**3)
        # The first term of the Edgeworth expansion, doubled because a sample understates its skewness.
        shift = skewness * (2 * t**2 + 1) / (3 * math.sqrt(size))
        return Interval(mean, mean * math.exp(-t * error), mean * math.exp((t + shift) * error))

    def _pareto_k(self) -> float:
        """Return Hill's estimate. From 0.5 on a Pareto tail has no variance, and from 1 on no mean."""
        length = int(min(self.positive / 5, 3 * math.sqrt(self.positive), LONGEST_TAIL))
        *tail, threshold = map(math.log, heapq.nlargest(length + 1, self.largest))
        return sum(tail) / length - threshold

    def _highest_k(self) -> float:
        return 0.7 if self.size >= 1000 else 0.6
