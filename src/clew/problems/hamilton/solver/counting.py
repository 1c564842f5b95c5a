"""Which way to count the cycles: by a frontier if the graph is narrow for its cycles, and else by backtracking."""

import math
from collections import Counter
from collections.abc import Sequence

from clew.kernels.patience import load, patiently
from clew.problems.hamilton.solver.branches import Branches
from clew.problems.hamilton.solver.circuit import Circuit
from clew.problems.hamilton.solver.planner import Planner
from clew.problems.hamilton.solver.sweep import peak_states
from clew.run.scheduler import Scheduler
from clew.search.protocol import Control, Steps, Working

# The choice of method rests on a few orders. A long sweep then looks for a better one, for a share of its own work.
FIRST_TRIES, FIRST_WORK = 12, 30_000
MOST_WORK, WEIGHT_PER_WORK = 200_000, 10_000
# States that cost nothing, states that few machines can hold, and cycles that backtracking cannot visit.
FEW_STATES, TOO_MANY_STATES, TOO_MANY_CYCLES = 1e5, 1e9, 1e11
# How far the bound on a frontier's states may pass the guess at the cycles, if a sweep is still to be the quicker.
STATES_PER_CYCLE = 30


def count_cycles(circuit: Circuit, factor: int, control: Control) -> Steps:
    """Count the cycles, `factor` times each."""
    # A resumed count keeps to its method, whichever would be chosen today. Only a sweep saves arrays.
    order = [] if control.saved else (yield from _order_worth_sweeping(circuit))
    if order or (control.saved and control.saved.arrays):
        load("clew.problems.hamilton.solver.frontier")
        from clew.problems.hamilton.solver import frontier

        yield from frontier.count_cycles(circuit, order, factor, control)
    else:
        yield from Scheduler(Branches(circuit, factor), control).steps()


def _order_worth_sweeping(circuit: Circuit) -> Working[list[int]]:
    """Return a good order for a sweep, or no vertices if backtracking promises more."""
    planner = patiently(lambda: Planner(circuit))
    while planner.tries < 2 or (planner.tries < FIRST_TRIES and planner.work < FIRST_WORK):
        yield from planner.attempt()
    if not planner.order or not (yield from _worth_sweeping(circuit, planner.order)):
        return []
    while planner.work < min(MOST_WORK, planner.weight / WEIGHT_PER_WORK):
        yield from planner.attempt()
        yield ()
    return planner.order


def _worth_sweeping(circuit: Circuit, order: Sequence[int]) -> Working[bool]:
    cycles = patiently(lambda: guess_cycles(circuit))
    if cycles >= TOO_MANY_CYCLES:
        return True
    states = yield from peak_states(circuit, order)
    return states <= max(FEW_STATES, min(STATES_PER_CYCLE * cycles, TOO_MANY_STATES))


def guess_cycles(circuit: Circuit) -> float:
    """Guess the cycles from the degrees alone, by Bethe's estimate of the ways to give every vertex two edges."""
    owed, logarithm = Counter(vertex for edge in circuit.required for vertex in edge), 0.0
    for vertex, row in enumerate(circuit.neighbours):
        free, wanted = len(row) - owed[vertex], 2 - owed[vertex]
        if 0 < wanted < free:
            entropy = -wanted * math.log(wanted / free) - (free - wanted) * math.log(1 - wanted / free)
            logarithm += math.log(math.comb(free, wanted)) - entropy / 2
    return math.exp(min(logarithm, 700))
