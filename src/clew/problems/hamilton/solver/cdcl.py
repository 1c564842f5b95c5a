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
    PartialCycle,
    assign,
    descend,
    undo,
)
from clew.problems.hamilton.solver.nogoods import Nogood, empty_nogood, shorten, trace_back
from clew.problems.hamilton.solver.ranking import Ranking, age, pop, ranked, restore
from clew.problems.hamilton.solver.reasons import Scratch, explain, find_cut, scratch_for
from clew.search.portfolio import Meter

# How a call of the kernel ends.
FOUND, REFUTED, RESTARTED, PAUSED = range(4)
# The places in its `allowance`.
NODES, CONFLICTS = range(2)

WORK_PER_STEP, EFFORT_PER_WORK = 400_000, 22
CONFLICTS_PER_RESTART = 100
FIRST_CLAUSES, MORE_CLAUSES = 3000, 300


def find_cycle(circuit: Circuit, state: PartialCycle, meter: Meter) -> Method:
    """Search from the state of `state`, which this changes."""
    edges = len(state.status)
    ranking, phase = _first_ranking(state, meter.seed), np.full(edges, TAKEN, np.uint8)
    clauses, scratch, nogood = no_clauses(edges), scratch_for(state), empty_nogood(edges)
    allowance, restarts, most_clauses = np.array([0, CONFLICTS_PER_RESTART], np.int64), 1, FIRST_CLAUSES
    while True:
        clauses = _with_room(clauses, edges, meter)
        nodes = allowance[NODES] = meter.control.nodes_left
        state.counts[WORK] = 0
        verdict = _search(state, clauses, ranking, scratch, nogood, phase, allowance)
        meter.spend(EFFORT_PER_WORK * int(state.counts[WORK]), nodes - int(allowance[NODES]))
        if verdict in (FOUND, REFUTED):
            return [circuit.edges[edge] for edge in np.flatnonzero(state.status == TAKEN)] if verdict == FOUND else []
        if verdict == RESTARTED:
            # Runs are 1, 2, 1, 4, 1, 2, 1, 8 units long: as in Luby's sequence, each length gets equal work.
            restarts += 1
            allowance[CONFLICTS] = CONFLICTS_PER_RESTART * (restarts & -restarts)
            if clauses.counts[HELD] > most_clauses:
                forget(clauses)
                most_clauses = max(most_clauses, int(clauses.counts[HELD])) + MORE_CLAUSES
        yield ()


def _first_ranking(state: PartialCycle, seed: int) -> Ranking:
    """Before any conflict, the edges at the vertices with the least choice come first."""
    urgency = (1 / state.left[state.ends]).reshape(-1, 2).sum(axis=1)
    return ranked((urgency + np.random.default_rng(seed).random(len(urgency)) / 1000) / 1000)


def _with_room(clauses: Clauses, edges: int, meter: Meter) -> Clauses:
    needed = int(clauses.counts[END]) + LITERALS + edges
    if 2 * needed <= len(clauses.arena):
        return clauses
    meter.require(4 * needed * clauses.arena.itemsize)
    return clauses._replace(arena=np.resize(clauses.arena, 3 * needed))


@kernel
def _search(
    state: PartialCycle,
    clauses: Clauses,
    ranking: Ranking,
    scratch: Scratch,
    nogood: Nogood,
    phase: Array,
    allowance: Array,
) -> int:
    """Go on for one step, while the allowance lasts and the arena has room for any clause."""
    room = len(clauses.arena) - LITERALS - len(phase)
    state, clauses, ranking, scratch, nogood = bare(state), bare(clauses), bare(ranking), bare(scratch), bare(nogood)
    while state.counts[WORK] < WORK_PER_STEP and clauses.counts[END] < room:
        if not settle(clauses, state):
            allowance[CONFLICTS] -= 1
            if not _learn(state, clauses, ranking, scratch, nogood, phase):
                return REFUTED
        elif state.counts[LENGTH] == state.counts[VERTICES]:
            return FOUND
        elif allowance[CONFLICTS] <= 0:
            if state.counts[DEPTH]:
                _retreat(state, clauses, ranking, phase, int(np.int64(0)))  # A literal 0 would compile it again.
            return RESTARTED
        elif allowance[NODES] <= 0:
            break
        else:
            allowance[NODES] -= 1
            edge = pop(ranking)
            while state.status[edge] != OPEN:
                state.counts[WORK] += 1
                edge = pop(ranking)
            descend(state)
            assign(state, edge, phase[edge], CHOSEN)
    return PAUSED


@inline
def _learn(
    state: PartialCycle, clauses: Clauses, ranking: Ranking, scratch: Scratch, nogood: Nogood, phase: Array
) -> bool:
    """Learn from a conflict, and go back to where the clause forces an edge. Say whether any choice was to blame."""
    reasons = find_cut(state, scratch)
    if reasons < 0:
        reasons = explain(state, clauses.arena, state.counts[CULPRIT], state.counts[ASSIGNED], scratch)
    size = trace_back(state, clauses.arena, scratch, reasons, ranking, nogood)
    if size == 0:
        return False
    size, glue = shorten(state, clauses.arena, scratch, nogood, size)
    clause = add(clauses, state, nogood.edges, size, glue)
    _retreat(state, clauses, ranking, phase, int(state.level[nogood.edges[1]]) if size > 1 else 0)
    literal = clauses.arena[clause + LITERALS]
    assign(state, literal >> 1, literal & 1, 4 * clause + CLAUSE)
    age(ranking, state.counts[EDGES])
    return True


@helper
def _retreat(state: PartialCycle, clauses: Clauses, ranking: Ranking, phase: Array, depth: int) -> None:
    """Keep only the first `depth` choices, and remember how each edge that this opens was set."""
    for place in range(state.marks[depth], state.counts[ASSIGNED]):
        phase[state.trail[place] >> 1] = state.trail[place] & 1
        restore(ranking, state.trail[place] >> 1)
    undo(state, depth)
    clauses.counts[SEEN] = state.counts[ASSIGNED]
