"""From a conflict to the clause that it teaches. Importing this module imports Numba."""

from typing import NamedTuple

import numpy as np

from clew.kernels.kernel import helper, inline
from clew.problems.hamilton.solver.forcing import ASSIGNED, CHOSEN, Array, PartialCycle
from clew.problems.hamilton.solver.ranking import Ranking, bump
from clew.problems.hamilton.solver.reasons import Scratch, explain


class Nogood(NamedTuple):
    """The edges of a clause in the making.

    Attributes:
        edges: First the one edge of the conflict's level, then one of the next deepest level, then the rest.
        implied: For each edge, whether it is in the nogood or follows from it. Clear between conflicts.
        flagged: Room for the edges that are `implied`.
        has_level: Whether the nogood has an edge of each level. Clear between conflicts.
    """

    edges: Array
    implied: Array
    flagged: Array
    has_level: Array


def empty_nogood(edges: int) -> Nogood:
    return Nogood(*(np.zeros(edges + 1, kind) for kind in (np.uint32, np.uint8, np.uint32, np.uint8)))


@helper
def trace_back(
    state: PartialCycle, arena: Array, scratch: Scratch, reasons: int, ranking: Ranking, nogood: Nogood
) -> int:
    """Replace the conflict's edges of the deepest level by their reasons until one is left. Return the nogood's size.

    The conflict is the first `reasons` edges in `scratch`. If it rests on no choice, the size is 0.
    """
    deepest = 0
    for index in range(reasons):
        deepest = max(deepest, state.level[scratch.reason[index]])
    if deepest == 0:
        return 0
    size, pending, place = 1, 0, state.counts[ASSIGNED]
    while True:
        for index in range(reasons):
            edge = scratch.reason[index]
            if state.level[edge] > 0 and not nogood.implied[edge]:
                nogood.implied[edge], nogood.edges[size] = 1, edge
                bump(ranking, edge)
                pending += state.level[edge] == deepest
                size += state.level[edge] != deepest
        place -= 1
        while not nogood.implied[state.trail[place] >> 1]:
            place -= 1
        latest = state.trail[place] >> 1
        nogood.implied[latest], nogood.edges[0] = 0, latest
        pending -= 1
        if pending == 0:
            return size
        reasons = explain(state, arena, state.cause[latest], place, scratch)


@helper
def shorten(state: PartialCycle, arena: Array, scratch: Scratch, nogood: Nogood, size: int) -> tuple[int, int]:
    """Leave out the edges that follow from the others, and put the rest in order. Return their number and glue."""
    edges, flagged, kept = nogood.edges, size - 1, 1
    for index in range(1, size):
        nogood.flagged[index - 1], nogood.has_level[state.level[edges[index]]] = edges[index], 1
    for index in range(1, size):
        more = _derive(state, arena, scratch, nogood, edges[index], flagged)
        flagged, edges[kept] = max(flagged, more), edges[index]
        kept += more < 0
    glue = 1
    for index in range(1, kept):
        glue += nogood.has_level[state.level[edges[index]]]
        nogood.has_level[state.level[edges[index]]] = 0
        if state.level[edges[index]] > state.level[edges[1]]:
            edges[1], edges[index] = edges[index], edges[1]
    for index in range(flagged):
        nogood.implied[nogood.flagged[index]] = nogood.has_level[state.level[nogood.flagged[index]]] = 0
    return kept, glue


@inline
def _derive(state: PartialCycle, arena: Array, scratch: Scratch, nogood: Nogood, edge: int, flagged: int) -> int:
    """Try to trace an edge back to the nogood's other edges. Return how many are then flagged, or -1 if it fails."""
    if state.cause[edge] == CHOSEN:
        return -1
    # The edges from `flagged` to `end` are believed to follow, and those before `proved` have been explained.
    proved, end = flagged, flagged
    while True:
        place = int(np.int64(state.place[edge]))  # As wide as other callers', so that `explain` is compiled once.
        for index in range(explain(state, arena, state.cause[edge], place, scratch)):
            earlier = scratch.reason[index]
            if nogood.implied[earlier] or state.level[earlier] == 0:
                continue
            if state.cause[earlier] == CHOSEN or not nogood.has_level[state.level[earlier]]:
                for believed in range(flagged, end):
                    nogood.implied[nogood.flagged[believed]] = 0
                return -1
            nogood.implied[earlier], nogood.flagged[end] = 1, earlier
            end += 1
        if proved == end:
            return end
        edge, proved = nogood.flagged[proved], proved + 1
