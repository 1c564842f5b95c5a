"""How methods take turns: by the work they have done, so that no result depends on a clock.

*Effort* is work that is counted, in units that take about a nanosecond. A *job* is a generator that yields after
each short turn and returns its result.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from clew.search.protocol import Control, T, Working

Job = Working[T]

MILLISECOND = 1_000_000
TURN = MILLISECOND


class Meter:
    """The effort of one search. Nodes go to the tally."""

    def __init__(self, control: Control) -> None:
        self.require, self.seed = control.require, control.request.seed
        self.effort = 0
        self._turn_ends = TURN
        self._tally = control.tally
        self._most_nodes = control.tally.nodes + control.nodes_left

    def spend(self, effort: int, nodes: int = 0) -> bool:
        """Count some work, and say whether the job must now yield."""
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
class _Entrant:
    job: Job[Any]
    share: float
    clock: float


class Race:
    """Jobs by name. The turn goes to the one that has had the least effort for its share."""

    def __init__(self, meter: Meter) -> None:
        self._meter, self._now = meter, 0.0
        self.entrants: dict[Hashable, _Entrant] = {}

    def enter(self, name: Hashable, job: Job[Any], share: float = 1, delay: int = 0) -> None:
        """Add a job, whose first turn comes when each job of share 1 has had `delay` more effort."""
        self.entrants[name] = _Entrant(job, share, self._now + delay)

    def turn(self) -> tuple[Hashable, Any]:
        """Give a job its turn. Return its name, and its result if that ended it, or else `None`."""
        name, entrant = min(self.entrants.items(), key=lambda item: item[1].clock)
        self._now, before = entrant.clock, self._meter.effort
        self._meter.begin_turn()
        try:
            next(entrant.job)
        except StopIteration as end:
            del self.entrants[name]
            return name, end.value
        entrant.clock += max(self._meter.effort - before, TURN // 10) / entrant.share
        return name, None

    def winner(self) -> Job[Any]:
        """Return the first result that is not `None`."""
        while self.entrants:
            if (result := self.turn()[1]) is not None:
                return result
            yield ()
        return None
