"""An order in which to sweep a graph so that little must be remembered.

Sweeping a vertex decides all its edges to later vertices. A vertex *enters* when it or a neighbour is first swept,
and the *frontier* holds those that have entered and are not yet swept. Each has a *slot* while it is there. The
states of a frontier grow exponentially with its width, so the order is everything.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from clew.problems.hamilton.circuit import Circuit
from clew.problems.hamilton.effort import Working

SLOTS = 24
VERTICES_A_STEP = 1000


class Stage(NamedTuple):
    """The sweeping of one vertex.

    Attributes:
        own: The vertex's slot.
        entering: The slots of the vertices that enter now.
        later: The neighbours that are still to be swept. The next four fields run parallel to this.
        least, most: The degrees from which each can still end with two edges, once this vertex is swept.
        last_call: Whether every vertex has entered, so that the cycle may close.
    """

    vertex: int
    own: int
    entering: list[int]
    later: list[int]
    slots: list[int]
    required: list[bool]
    least: list[int]
    most: list[int]
    last_call: bool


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
            last_call=len(slot) == circuit.size,
        )
        swept.add(vertex)
        heapq.heappush(free, slot[vertex])


class Planner:
    """Tries orders, and keeps the best that fits the slots.

    The first is the vertices' own order, which often follows the shape of the graph. The rest are greedy.

    Attributes:
        order: The best so far, or empty.
        weight: A rough measure of its states, good only for comparing orders of one graph.
        tries, work: The orders tried, and the edges looked at.
    """

    def __init__(self, circuit: Circuit) -> None:
        self.order: list[int] = []
        self.weight, self.tries, self.work = math.inf, 0, 0
        self._rows, self._random = circuit.neighbours, Random(0)
        # The hub touches everything, so it would lead a greedy order astray. It is best kept for last.
        hubs = self._hubs = [circuit.anchor, circuit.anchor + 1][: 1 + circuit.split] if circuit.hub else []
        self._others = [vertex for vertex in range(circuit.size) if vertex not in hubs]
        self._body = [[other for other in row if other not in hubs] for row in self._rows] if hubs else self._rows

    def attempt(self) -> Working[None]:
        """Try one more order."""
        entered, swept, weight = set(self._hubs), list[int](), 0.0
        self.tries += 1
        for vertex in (
            _greedy(self._body, self._others, self._start(), self._random) if self.tries > 1 else self._others
        ):
            entered.add(vertex)
            entered.update(self._rows[vertex])
            width = len(entered) - len(swept)
            weight += 3.0 ** min(width, SLOTS)
            self.work += len(self._rows[vertex])
            if width > SLOTS or weight >= self.weight:
                return
            swept.append(vertex)
            if len(swept) % VERTICES_A_STEP == 0:
                yield ()
        self.order, self.weight = swept + self._hubs, weight

    def _start(self) -> int:
        if self.tries == 2:
            return min(self._others, key=lambda vertex: len(self._body[vertex]))
        # The end of a good order is usually a fine place to begin one.
        if self.order and self._random.random() < 0.25:
            return self.order[len(self._others) - 1]
        return self._random.choice(self._others)


def _greedy(rows: list[list[int]], vertices: list[int], start: int, random: Random) -> Iterator[int]:
    """Sweep next the vertex that makes the fewest enter. Ties go to the oldest or to the newest, as chance has it."""
    fresh: dict[int, int] = {}
    entered, swept = set[int](), set[int]()
    tick, clock, blur = random.choice((1, -1)), 0, random.choice((0, 4, 16))
    for seed in chain([start], vertices):
        queue = [(0, 0.0, seed)]
        while queue:
            vertex = heapq.heappop(queue)[2]
            if vertex in swept:
                continue
            swept.add(vertex)
            yield vertex
            for newcomer in [each for each in (vertex, *rows[vertex]) if each not in entered]:
                entered.add(newcomer)
                clock += tick
                for each in (newcomer, *rows[newcomer]):
                    fresh[each] = fresh.get(each, len(rows[each]) + 1) - 1
                    heapq.heappush(queue, (fresh[each], clock + blur * random.random(), each))


def peak_states(circuit: Circuit, order: Sequence[int]) -> float:
    """Bound the states of the fullest frontier. Planar and other tame graphs have far fewer."""
    touched, degrees, peak = dict[int, int](), dict[int, range](), 1.0
    for stage in stages(circuit, order):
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
