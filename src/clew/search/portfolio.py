"""Several solvers take turns, by the work that they have done, so that no result depends on a clock.

*Effort* is work that is counted, in units that take about a nanosecond. A solver is a generator that yields after each
short turn, and returns its result, or `None` if it gives up.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from clew.search.protocol import UNLIMITED, Control, Working

MILLISECOND = 1_000_000
TURN = MILLISECOND


class Meter:
    """The effort of one search. Nodes go to the tally."""

    def __init__(self, control: Control) -> None:
        self.control, self.require, self.seed = control, control.require, control.request.seed
        self.effort = 0
        self._turn_ends = TURN
        self._tally = control.tally
        self._most_nodes = control.tally.nodes + control.nodes_left

    def spend(self, effort: int, nodes: int = 0) -> bool:
        """Count some work, and say whether the solver must now yield."""
        self.effort += effort
        self._tally.nodes += nodes
        if self.effort < self._turn_ends and not (nodes and self._tally.nodes >= self._most_nodes):
            return False
        self.begin_turn()
        return True

    def begin_turn(self) -> None:
        self._turn_ends = self.effort + TURN

    def allow(self, nodes: int) -> int:
        """Return how many of these nodes the node limit allows, but at least one."""
        return max(1, min(nodes, self._most_nodes - self._tally.nodes))


@dataclass
class _Entry:
    steps: Working[Any]
    share: float
    clock: float


class Portfolio:
    """Solvers by name. The turn goes to the one that has had the least effort for its share.

    Args:
        least_turn: The effort that a turn counts for, even if the solver reports less.
    """

    def __init__(self, meter: Meter, least_turn: int = TURN // 10) -> None:
        self._meter, self._least_turn, self._now = meter, least_turn, 0.0
        self.solvers: dict[Hashable, _Entry] = {}

    def add(self, name: Hashable, steps: Working[Any], share: float = 1, delay: float = 0) -> None:
        """Add a solver, whose first turn comes when each solver of share 1 has had `delay` more effort."""
        self.solvers[name] = _Entry(steps, share, self._now + delay)

    def turn(self) -> tuple[Hashable, Any]:
        """Give a solver its turn. Return its name, and its result if that ended it, or else `None`."""
        name, entry = min(self.solvers.items(), key=lambda item: item[1].clock)
        self._now, before = entry.clock, self._meter.effort
        self._meter.begin_turn()
        try:
            next(entry.steps)
        except StopIteration as end:
            del self.solvers[name]
            return name, end.value
        entry.clock += max(self._meter.effort - before, self._least_turn) / entry.share
        return name, None

    def first_result(self, effort: int = UNLIMITED) -> Working[Any]:
        """Return the first result that is not `None`, if one comes within so much effort."""
        until = self._meter.effort + effort
        while self.solvers and self._meter.effort < until:
            if (result := self.turn()[1]) is not None:
                return result
            yield ()
        return None
