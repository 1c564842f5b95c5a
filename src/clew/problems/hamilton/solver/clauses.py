"""The clauses learnt from conflicts, each watched at two literals. Importing this module imports Numba.

A clause is named by its offset in the *arena*. There stand its size, its *glue* (how many levels its literals
spanned when it was learnt), the next clause that watches each of its first two literals, and its literals.
"""

from typing import NamedTuple

import numpy as np

from clew.kernels.kernel import helper, inline, kernel
from clew.problems.hamilton.solver.forcing import (
    ASSIGNED,
    CLAUSE,
    CULPRIT,
    OPEN,
    WORK,
    Array,
    PartialCycle,
    assign,
    propagate,
)

SIZE, GLUE, NEXT, LITERALS = 0, 1, 2, 4
# The places in `Clauses.counts`: the end of the arena's used part, the clauses, and the trail that they have seen.
END, HELD, SEEN = range(3)
NO_CLAUSE, FIRST_CLAUSE = 0, 1
MOST_GLUE, GLUE_ALWAYS_KEPT = 63, 2


class Clauses(NamedTuple):
    """`watcher[literal]` is the first clause that watches a literal. `by_glue` is scratch."""

    arena: Array
    watcher: Array
    counts: Array
    by_glue: Array


def no_clauses(edges: int) -> Clauses:
    counts = np.array([FIRST_CLAUSE, 0, 0], np.int64)
    return Clauses(
        np.zeros(1 << 16, np.int32), np.zeros(2 * edges, np.int32), counts, np.zeros(MOST_GLUE + 1, np.int64)
    )


@inline
def add(clauses: Clauses, state: PartialCycle, edges: Array, size: int, glue: int) -> int:
    """Learn that the first `size` of `edges` cannot all be as they now are, and return the clause."""
    arena, clause = clauses.arena, clauses.counts[END]
    arena[clause + SIZE], arena[clause + GLUE] = size, min(glue, MOST_GLUE)
    for index in range(size):
        arena[clause + LITERALS + index] = 2 * edges[index] + (state.status[edges[index]] ^ 1)
    # A single literal is assigned before any choice, and needs no clause.
    if size > 1:
        _enter(clauses, clause)
    return int(clause)


@helper
def settle(clauses: Clauses, state: PartialCycle) -> bool:
    """Propagate through the graph's rules and the clauses in turn. On a conflict, note its cause and return false."""
    while propagate(state):
        if clauses.counts[SEEN] == state.counts[ASSIGNED]:
            return True
        clauses.counts[SEEN] += 1
        if not _visit(clauses, state, state.trail[clauses.counts[SEEN] - 1] ^ 1):
            break
    return False


@kernel
def forget(clauses: Clauses) -> None:
    """Delete about half of the clauses: those of most glue, unless they are new. No choice may be in force."""
    arena, end, held = clauses.arena, clauses.counts[END], clauses.counts[HELD]
    for glue in range(MOST_GLUE + 1):
        clauses.by_glue[glue] = 0
    clause = FIRST_CLAUSE
    while clause < end:
        clauses.by_glue[arena[clause + GLUE]] += 1
        clauses.watcher[arena[clause + LITERALS]] = clauses.watcher[arena[clause + LITERALS + 1]] = NO_CLAUSE
        clause += LITERALS + arena[clause + SIZE]
    # Of the clauses at the median glue, the oldest `surplus` go.
    median, surplus = 0, clauses.by_glue[0] - held // 2
    while surplus < 0:
        median += 1
        surplus += clauses.by_glue[median]
    clause, clauses.counts[END], clauses.counts[HELD] = FIRST_CLAUSE, FIRST_CLAUSE, 0
    for younger in range(held, 0, -1):
        length, glue, home = LITERALS + arena[clause + SIZE], arena[clause + GLUE], clauses.counts[END]
        surplus -= glue == median
        if glue < median or (glue == median and surplus < 0) or glue <= GLUE_ALWAYS_KEPT or 8 * younger < held:
            for offset in range(length):
                arena[home + offset] = arena[clause + offset]
            _enter(clauses, home)
        clause += length


@inline
def _enter(clauses: Clauses, clause: int) -> None:
    for which in range(2):
        literal = clauses.arena[clause + LITERALS + which]
        clauses.arena[clause + NEXT + which], clauses.watcher[literal] = clauses.watcher[literal], clause
    clauses.counts[END] += LITERALS + clauses.arena[clause + SIZE]
    clauses.counts[HELD] += 1


@inline
def _visit(clauses: Clauses, state: PartialCycle, false: int) -> bool:
    """Move each watch from a literal that has become false, or else assign the clause's last literal."""
    arena, consistent = clauses.arena, True
    clause, clauses.watcher[false] = clauses.watcher[false], NO_CLAUSE
    while clause != NO_CLAUSE:
        state.counts[WORK] += 1
        which = int(arena[clause + LITERALS] != false)
        partner, watched = arena[clause + LITERALS + 1 - which], false
        if consistent and state.status[partner >> 1] != partner & 1:
            watched = _rewatch(arena, state.status, clause, which)
            if watched == false and state.status[partner >> 1] == OPEN:
                assign(state, partner >> 1, partner & 1, 4 * clause + CLAUSE)
            elif watched == false:
                state.counts[CULPRIT], consistent = 4 * clause + CLAUSE, False
        following = arena[clause + NEXT + which]
        arena[clause + NEXT + which], clauses.watcher[watched] = clauses.watcher[watched], clause
        clause = following
    return consistent


@inline
def _rewatch(arena: Array, status: Array, clause: int, which: int) -> int:
    """Swap a watched literal for one that is not false, if there is one. Return the literal now watched."""
    watch = clause + LITERALS + which
    for at in range(clause + LITERALS + 2, clause + LITERALS + arena[clause + SIZE]):
        if status[arena[at] >> 1] != (arena[at] & 1) ^ 1:
            arena[at], arena[watch] = arena[watch], arena[at]
            break
    return int(arena[watch])
