"""Backtracking on edges that learns a clause from each conflict. Importing this module imports Numba.

This is a SAT solver's loop with the rules of a Hamiltonian cycle built in, so no short cycle is ever completed.
"""

import numpy as np

from clew.kernels.kernel import helper, inline, kernel
from clew.kernels.pointers import bare
from clew.problems.hamilton.solver.circuit import Circuit, Method
from clew.problems.hamilton.solver.clauses import END, HELD, LITERALS, SEEN, Clauses, add, forget, no_clauses, settle
from clew.problems.hamilton.solver.forcing import (
    ASSIGNED,
    CHOSEN,
    CLAUSE,
    CULPRIT,
    DEPTH,
    EDGES,
    LENGTH,
    OPEN,
    TAKEN,
    VERTICES,
    WORK,
    Array,
    Web,
    assign,
    descend,
    undo,
)
from clew.problems.hamilton.solver.lessons import Lesson, blank_lesson, shorten, trace_back
from clew.problems.hamilton.solver.ranking import Ranking, age, pop, ranked, restore
from clew.problems.hamilton.solver.reasons import Scratch, explain, find_cut, scratch_for
from clew.search.portfolio import Meter

# How a call of the kernel ends.
FOUND, REFUTED, RESTARTED, PAUSED = range(4)
# The places in its `allowance`.
NODES, CONFLICTS = range(2)

WORK_A_STEP, EFFORT_A_WORK = 400_000, 22
CONFLICTS_A_RESTART = 100
FIRST_CLAUSES, MORE_CLAUSES = 3000, 300


def find_cycle(circuit: Circuit, web: Web, meter: Meter) -> Method:
    """Search from the state of `web`, which this changes."""
    edges = len(web.status)
    ranking, phase = _first_ranking(web, meter.seed), np.full(edges, TAKEN, np.uint8)
    clauses, scratch, lesson = no_clauses(edges), scratch_for(web), blank_lesson(edges)
    allowance, restarts, most_clauses = np.array([0, CONFLICTS_A_RESTART], np.int64), 1, FIRST_CLAUSES
    while True:
        clauses = _with_room(clauses, edges, meter)
        nodes = allowance[NODES] = meter.control.nodes_left
        web.counts[WORK] = 0
        verdict = _search(web, clauses, ranking, scratch, lesson, phase, allowance)
        meter.spend(EFFORT_A_WORK * int(web.counts[WORK]), nodes - int(allowance[NODES]))
        if verdict in (FOUND, REFUTED):
            return [circuit.edges[edge] for edge in np.flatnonzero(web.status == TAKEN)] if verdict == FOUND else []
        if verdict == RESTARTED:
            # Runs are 1, 2, 1, 4, 1, 2, 1, 8 units long: as in Luby's sequence, each length gets equal work.
            restarts += 1
            allowance[CONFLICTS] = CONFLICTS_A_RESTART * (restarts & -restarts)
            if clauses.counts[HELD] > most_clauses:
                forget(clauses)
                most_clauses = max(most_clauses, int(clauses.counts[HELD])) + MORE_CLAUSES
        yield ()


def _first_ranking(web: Web, seed: int) -> Ranking:
    """Before any conflict, the edges at the vertices with the least choice come first."""
    urgency = (1 / web.left[web.ends]).reshape(-1, 2).sum(axis=1)
    return ranked((urgency + np.random.default_rng(seed).random(len(urgency)) / 1000) / 1000)


def _with_room(clauses: Clauses, edges: int, meter: Meter) -> Clauses:
    needed = int(clauses.counts[END]) + LITERALS + edges
    if 2 * needed <= len(clauses.arena):
        return clauses
    meter.require(4 * needed * clauses.arena.itemsize)
    return clauses._replace(arena=np.resize(clauses.arena, 3 * needed))


@kernel
def _search(
    web: Web, clauses: Clauses, ranking: Ranking, scratch: Scratch, lesson: Lesson, phase: Array, allowance: Array
) -> int:
    """Go on for one step, while the allowance lasts and the arena has room for any clause."""
    room = len(clauses.arena) - LITERALS - len(phase)
    web, clauses, ranking, scratch, lesson = bare(web), bare(clauses), bare(ranking), bare(scratch), bare(lesson)
    while web.counts[WORK] < WORK_A_STEP and clauses.counts[END] < room:
        if not settle(clauses, web):
            allowance[CONFLICTS] -= 1
            if not _learn(web, clauses, ranking, scratch, lesson, phase):
                return REFUTED
        elif web.counts[LENGTH] == web.counts[VERTICES]:
            return FOUND
        elif allowance[CONFLICTS] <= 0:
            if web.counts[DEPTH]:
                _retreat(web, clauses, ranking, phase, int(np.int64(0)))  # A literal 0 would compile it again.
            return RESTARTED
        elif allowance[NODES] <= 0:
            break
        else:
            allowance[NODES] -= 1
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
        reasons = explain(web, clauses.arena, web.counts[CULPRIT], web.counts[ASSIGNED], scratch)
    size = trace_back(web, clauses.arena, scratch, reasons, ranking, lesson)
    if size == 0:
        return False
    size, glue = shorten(web, clauses.arena, scratch, lesson, size)
    clause = add(clauses, web, lesson.edges, size, glue)
    _retreat(web, clauses, ranking, phase, int(web.level[lesson.edges[1]]) if size > 1 else 0)
    literal = clauses.arena[clause + LITERALS]
    assign(web, literal >> 1, literal & 1, 4 * clause + CLAUSE)
    age(ranking, web.counts[EDGES])
    return True


@helper
def _retreat(web: Web, clauses: Clauses, ranking: Ranking, phase: Array, depth: int) -> None:
    """Keep only the first `depth` choices, and remember how each edge that this opens was set."""
    for place in range(web.marks[depth], web.counts[ASSIGNED]):
        phase[web.trail[place] >> 1] = web.trail[place] & 1
        restore(ranking, web.trail[place] >> 1)
    undo(web, depth)
    clauses.counts[SEEN] = web.counts[ASSIGNED]
