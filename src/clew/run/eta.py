"""How much of a set of tasks is left."""

import math
from random import Random
from time import perf_counter

from clew.run.ledger import Ledger

SAMPLING_SECONDS, MOST_NODES = 0.004, 1e300


class Forecast:
    """A running estimate of the nodes left, from the search's own guesses at the sizes of its open tasks."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._random = ledger, Random(0)
        self._left, self._guesses, self._nodes = 0.0, 0, 0

    def fraction(self) -> float | None:
        """Guess again for a few milliseconds, and return the share of the search that is done."""
        visited = self._ledger.tally.nodes
        nodes = visited + self._ledger.tally.merged
        if nodes > MOST_NODES or (guess := self._guess()) is None:
            return None
        # Old guesses count for less the more of what they spoke of has been searched since.
        progress, self._nodes, self._guesses = nodes - self._nodes, nodes, self._guesses + 1
        trust = max(1 / self._guesses, min(1.0, 2 * progress / (self._left + 1)))
        self._left = guess if trust == 1 else (1 - trust) * max(0.0, self._left - progress) + trust * guess
        # Under merging, the work is taken to go on growing as the same power of the nodes that it has covered.
        power = math.log(1 + visited) / math.log(1 + nodes) if nodes else 1
        return float((nodes / (nodes + self._left)) ** power) if nodes else None

    def _guess(self) -> float | None:
        ledger, deadline = self._ledger, perf_counter() + SAMPLING_SECONDS
        tasks = list(ledger.open.items())
        self._random.shuffle(tasks)
        sizes: list[float] = []
        while tasks and (not sizes or perf_counter() < deadline):
            key, task = tasks[len(sizes) % len(tasks)]
            try:
                size = ledger.search.size(task, self._random, ledger.incumbent(key))
            except Exception:  # A probe goes where the search may never go. What fails there is not its to report.
                return None
            if size is None:
                return None
            sizes.append(size)
        return sum(sizes) / len(sizes) * len(tasks) if sizes else 0.0
