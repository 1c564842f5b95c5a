"""Sweeping a graph, vertex by vertex, so that little must be remembered.

Sweeping a vertex decides all its edges to later vertices. A vertex *enters* when it or a neighbour is first swept,
and the *frontier* holds those that have entered and are not yet swept. Each has a *slot* while it is there. The
states of a frontier grow exponentially with its width, so the order is everything.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clew.problems.hamilton.solver.circuit import Circuit
from clew.search.protocol import Working

SLOTS = 24
STAGES_PER_STEP = 300


class Stage(NamedTuple):
    """The sweeping of one vertex.

    Attributes:
        own: The vertex's slot.
        entering: The slots of the vertices that enter now.
        later: The neighbours that are still to be swept. The next four fields run parallel to this.
        least, most: The degrees from which each can still end with two edges, once this vertex is swept.
        may_close: Whether every vertex has entered, so that the cycle may close.
    """

    vertex: int
    own: int
    entering: list[int]
    later: list[int]
    slots: list[int]
    required: list[bool]
    least: list[int]
    most: list[int]
    may_close: bool


def stages(circuit: Circuit, order: Sequence[int]) -> Iterator[Stage]:
    """Describe each step of a sweep whose frontier fits the slots."""
    rows, required = circuit.neighbours, {arc for u, v in circuit.required for arc in ((u, v), (v, u))}
    undecided, owed = [len(row) for row in rows], [0] * circuit.size
    for u, _ in required:
        owed[u] += 1
    free, slot, swept = list(range(SLOTS)), dict[int, int](), set[int]()
    for vertex in order:
        later = [other for other in rows[vertex] if other not in swept]
        fresh = [each for each in (vertex, *later) if each not in slot]
        slot.update((each, heapq.heappop(free)) for each in fresh)
        for other in later:
            undecided[other] -= 1
            owed[other] -= (vertex, other) in required
        yield Stage(
            vertex,
            own=slot[vertex],
            entering=[slot[each] for each in fresh],
            later=later,
            slots=[slot[other] for other in later],
            required=[(vertex, other) in required for other in later],
            least=[2 - undecided[other] for other in later],
            most=[2 - owed[other] for other in later],
            may_close=len(slot) == circuit.size,
        )
        swept.add(vertex)
        heapq.heappush(free, slot[vertex])


def peak_states(circuit: Circuit, order: Sequence[int]) -> Working[float]:
    """Bound the states of the fullest frontier. Planar and other tame graphs have far fewer."""
    touched, degrees, peak = dict[int, int](), dict[int, range](), 1.0
    for done, stage in enumerate(stages(circuit, order), 1):
        if done % STAGES_PER_STEP == 0:
            yield ()
        degrees.pop(stage.own, None)
        for other, slot, least, most in zip(stage.later, stage.slots, stage.least, stage.most, strict=True):
            touched[other] = touched.get(other, 0) + 1
            degrees[slot] = range(max(least, 0), min(most, touched[other]) + 1)
        # ways[k] counts the choices of degrees in which k vertices are ends of paths, which can pair in (k-1)!! ways.
        ways = [1]
        for allowed in degrees.values():
            idle, end = (0 in allowed) + (2 in allowed), 1 in allowed
            ways = [same * idle + fewer * end for same, fewer in zip([*ways, 0], [0, *ways], strict=True)]
        peak = max(peak, sum(ways[k] * math.prod(range(1, k, 2)) for k in range(0, len(ways), 2)))
    return peak
