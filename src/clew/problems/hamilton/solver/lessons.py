"""From a conflict to the clause that it teaches. Importing this module imports Numba."""

from typing import NamedTuple

import numpy as np

from clew.kernels.kernel import helper, inline
from clew.problems.hamilton.solver.forcing import ASSIGNED, CHOSEN, Array, Web
from clew.problems.hamilton.solver.ranking import Ranking, bump
from clew.problems.hamilton.solver.reasons import Scratch, explain


class Lesson(NamedTuple):
    """The edges of a clause in the making.

    Attributes:
        edges: First the one edge of the conflict's level, then one of the next deepest level, then the rest.
        implied: For each edge, whether it is in the lesson or follows from it. Clear between conflicts.
        flagged: Room for the edges that are `implied`.
        has_level: Whether the lesson has an edge of each level. Clear between conflicts.
    """

    edges: Array
    implied: Array
    flagged: Array
    has_level: Array


def blank_lesson(edges: int) -> Lesson:
    return Lesson(*(np.zeros(edges + 1, kind) for kind in (np.uint32, np.uint8, np.uint32, np.uint8)))


@helper
def trace_back(web: Web, arena: Array, scratch: Scratch, reasons: int, ranking: Ranking, lesson: Lesson) -> int:
    """Replace the conflict's edges of the deepest level by their reasons until one is left. Return the lesson's size.

    The conflict is the first `reasons` edges in `scratch`. If it rests on no choice, the size is 0.
    """
    deepest = 0
    for index in range(reasons):
        deepest = max(deepest, web.level[scratch.reason[index]])
    if deepest == 0:
        return 0
    size, pending, place = 1, 0, web.counts[ASSIGNED]
    while True:
        for index in range(reasons):
            edge = scratch.reason[index]
            if web.level[edge] > 0 and not lesson.implied[edge]:
                lesson.implied[edge], lesson.edges[size] = 1, edge
                bump(ranking, edge)
                pending += web.level[edge] == deepest
                size += web.level[edge] != deepest
        place -= 1
        while not lesson.implied[web.trail[place] >> 1]:
            place -= 1
        latest = web.trail[place] >> 1
        lesson.implied[latest], lesson.edges[0] = 0, latest
        pending -= 1
        if pending == 0:
            return size
        reasons = explain(web, arena, web.cause[latest], place, scratch)


@helper
def shorten(web: Web, arena: Array, scratch: Scratch, lesson: Lesson, size: int) -> tuple[int, int]:
    """Leave out the edges that follow from the others, and put the rest in order. Return their number and glue."""
    edges, flagged, kept = lesson.edges, size - 1, 1
    for index in range(1, size):
        lesson.flagged[index - 1], lesson.has_level[web.level[edges[index]]] = edges[index], 1
    for index in range(1, size):
        more = _derive(web, arena, scratch, lesson, edges[index], flagged)
        flagged, edges[kept] = max(flagged, more), edges[index]
        kept += more < 0
    glue = 1
    for index in range(1, kept):
        glue += lesson.has_level[web.level[edges[index]]]
        lesson.has_level[web.level[edges[index]]] = 0
        if web.level[edges[index]] > web.level[edges[1]]:
            edges[1], edges[index] = edges[index], edges[1]
    for index in range(flagged):
        lesson.implied[lesson.flagged[index]] = lesson.has_level[web.level[lesson.flagged[index]]] = 0
    return kept, glue


@inline
def _derive(web: Web, arena: Array, scratch: Scratch, lesson: Lesson, edge: int, flagged: int) -> int:
    """Try to trace an edge back to the lesson's other edges. Return how many are then flagged, or -1 if it fails."""
    if web.cause[edge] == CHOSEN:
        return -1
    # The edges from `flagged` to `end` are believed to follow, and those before `proved` have been explained.
    proved, end = flagged, flagged
    while True:
        place = int(np.int64(web.place[edge]))  # As wide as other callers', so that `explain` is compiled once.
        for index in range(explain(web, arena, web.cause[edge], place, scratch)):
            earlier = scratch.reason[index]
            if lesson.implied[earlier] or web.level[earlier] == 0:
                continue
            if web.cause[earlier] == CHOSEN or not lesson.has_level[web.level[earlier]]:
                for believed in range(flagged, end):
                    lesson.implied[lesson.flagged[believed]] = 0
                return -1
            lesson.implied[earlier], lesson.flagged[end] = 1, earlier
            end += 1
        if proved == end:
            return end
        edge, proved = lesson.flagged[proved], proved + 1
