"""Backtracking on edges that learns a clause from each conflict. Importing this module imports Numba.

This is a SAT solver's loop with the rules of a Hamiltonian cycle built in, so no short cycle is ever completed.
"""

import numpy as np

from clew.engines.search import Control
from clew.jit.kernel import helper, inline, kernel
from clew.problems.hamilton.circuit import Circuit
from clew.problems.hamilton.clauses import END, HELD, LITERALS, SEEN, Clauses, add, forget, no_clauses, settle
from clew.problems.hamilton.effort import Effort, Method
from clew.problems.hamilton.forcing import (
    ASSIGNED,
    CHOSEN,
    CLAUSE,
    CULPRIT,
    DEPTH,
    LENGTH,
    OPEN,
    TAKEN,
    WORK,
    Array,
    Web,
    assign,
    descend,
    undo,
)
from clew.problems.hamilton.lessons import Lesson, blank_lesson, shorten, trace_back
from clew.problems.hamilton.ranking import Ranking, age, pop, ranked, restore
from clew.problems.hamilton.reasons import EVER, Scratch, explain, find_cut, scratch_for

# How a run of the kernel ends.
FOUND, REFUTED, PAUSED = range(3)
# The places in its `progress`.
NODES, CONFLICTS, RESTARTS, NEXT_RESTART, MOST_CLAUSES = range(5)

WORK_A_STEP, EFFORT_A_WORK = 400_000, 0.022
CONFLICTS_A_RESTART = 100
FIRST_CLAUSES, MORE_CLAUSES = 3000, 300


def find_cycle(circuit: Circuit, web: Web, control: Control, effort: Effort) -> Method:
    """Search from the state of `web`, which this changes."""
    edges = len(web.status)
    # Before any conflict, the edges at the vertices with the least choice come first.
    noise = np.random.default_rng(control.request.seed).random(edges)
    ranking = ranked(((1 / web.left[web.ends]).reshape(-1, 2).sum(axis=1) + noise / 1000) / 1000)
    clauses, scratch, lesson, phase = (
        no_clauses(edges),
        scratch_for(web),
        blank_lesson(edges),
        np.zeros(edges, np.uint8),
    )
    progress = np.array([0, 0, 0, CONFLICTS_A_RESTART, FIRST_CLAUSES], np.int64)
    while True:
        if (needed := int(clauses.counts[END]) + 4 * len(web.status)) > len(clauses.arena) // 2:
            control.require(4 * needed * clauses.arena.itemsize)
            clauses = clauses._replace(arena=np.resize(clauses.arena, 3 * needed))
        web.counts[WORK] = progress[NODES] = 0
        verdict = _search(web, clauses, ranking, scratch, lesson, phase, progress, control.nodes_left)
        effort.spent += EFFORT_A_WORK * int(web.counts[WORK])
        control.tally.nodes += int(progress[NODES])
        if verdict != PAUSED:
            return [circuit.edges[edge] for edge in np.flatnonzero(web.status == TAKEN)] if verdict == FOUND else []
        yield ()


@kernel
def _search(
    web: Web,
    clauses: Clauses,
    ranking: Ranking,
    scratch: Scratch,
    lesson: Lesson,
    phase: Array,
    progress: Array,
    nodes: int,
) -> int:
    """Go on for one step or `nodes` choices, while the arena has room for any clause."""
    while web.counts[WORK] < WORK_A_STEP and clauses.counts[END] + LITERALS + len(phase) < len(clauses.arena):
        if not settle(clauses, web):
            progress[CONFLICTS] += 1
            if not _learn(web, clauses, ranking, scratch, lesson, phase):
                return REFUTED
        elif web.counts[LENGTH] == len(web.mate):
            return FOUND
        elif progress[CONFLICTS] >= progress[NEXT_RESTART]:
            _restart(web, clauses, ranking, phase, progress)
        elif progress[NODES] >= nodes:
            break
        else:
            progress[NODES] += 1
            edge = pop(ranking)
            while web.status[edge] != OPEN:
                web.counts[WORK] += 1
                edge = pop(ranking)
            descend(web)
            assign(web, edge, phase[edge], CHOSEN)
    return PAUSED


@inline
def _learn(web: Web, clauses: Clauses, ranking: Ranking, scratch: Scratch, lesson: Lesson, phase: Array) -> bool:
    """Learn from a conflict, and go back to where the clause forces an edge. Say whether any choice was to blame."""
    reasons = find_cut(web, scratch)
    if reasons < 0:
        reasons = explain(web, clauses.arena, web.counts[CULPRIT], EVER, scratch)
    size = trace_back(web, clauses.arena, scratch, reasons, ranking, lesson)
    if size == 0:
        return False
    size, glue = shorten(web, clauses.arena, scratch, lesson, size)
    clause = add(clauses, web, lesson.edges, size, glue)
    _retreat(web, clauses, ranking, phase, int(web.level[lesson.edges[1]]) if size > 1 else 0)
    literal = clauses.arena[clause + LITERALS]
    assign(web, literal >> 1, literal & 1, 4 * clause + CLAUSE)
    age(ranking)
    return True


@inline
def _restart(web: Web, clauses: Clauses, ranking: Ranking, phase: Array, progress: Array) -> None:
    if web.counts[DEPTH]:
        _retreat(web, clauses, ranking, phase, int(np.int64(0)))
    progress[RESTARTS] += 1
    # Runs of each length get equal work in all, as in Luby's sequence: 1, 2, 1, 4, 1, 2, 1, 8.
    progress[NEXT_RESTART] = progress[CONFLICTS] + CONFLICTS_A_RESTART * (progress[RESTARTS] & -progress[RESTARTS])
    if clauses.counts[HELD] > progress[MOST_CLAUSES]:
        forget(clauses)
        progress[MOST_CLAUSES] = max(progress[MOST_CLAUSES], clauses.counts[HELD]) + MORE_CLAUSES


@helper
def _retreat(web: Web, clauses: Clauses, ranking: Ranking, phase: Array, depth: int) -> None:
    """Keep only the first `depth` choices, and remember how each edge that this opens was set."""
    for place in range(web.marks[depth], web.counts[ASSIGNED]):
        phase[web.trail[place] >> 1] = web.trail[place] & 1
        restore(ranking, web.trail[place] >> 1)
    undo(web, depth)
    clauses.counts[SEEN] = web.counts[ASSIGNED]
