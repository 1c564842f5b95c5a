"""Which way to count the cycles: by a frontier if the graph is narrow for its cycles, and else by backtracking."""

import math
from collections import Counter
from functools import partial
from importlib import import_module

from clew.engines.search import Control, Search, Steps, StepSearch
from clew.jit.patience import patiently
from clew.problems.hamilton.branches import Branches
from clew.problems.hamilton.circuit import Circuit
from clew.problems.hamilton.planner import Planner
from clew.problems.hamilton.sweep import peak_states

# The choice of method rests on a few orders. A long sweep then looks for a better one, for a share of its own work.
FIRST_TRIES, FIRST_WORK = 12, 30_000
MOST_WORK, WEIGHT_A_WORK = 200_000, 10_000
# States that cost nothing, states that few machines can hold, and cycles that backtracking cannot visit.
FEW_STATES, TOO_MANY_STATES, TOO_MANY_CYCLES = 1e5, 1e9, 1e11
# How far the bound on a frontier's states may pass the guess at the cycles, if a sweep is still to be the quicker.
STATES_A_CYCLE = 30


def counter(circuit: Circuit, factor: int = 1) -> Search:
    """Return a search that counts each cycle `factor` times."""
    planner = Planner(circuit)
    while planner.tries < 2 or (planner.tries < FIRST_TRIES and planner.work < FIRST_WORK):
        list(planner.attempt())
    if planner.order and _worth_sweeping(peak_states(circuit, planner.order), guess_cycles(circuit)):
        return StepSearch(partial(_sweep, circuit, planner, factor))
    return Branches(circuit, factor)


def guess_cycles(circuit: Circuit) -> float:
    """Guess the cycles from the degrees alone, by Bethe's estimate of the ways to give every vertex two edges."""
    owed, logarithm = Counter(vertex for edge in circuit.required for vertex in edge), 0.0
    for vertex, row in enumerate(circuit.neighbours):
        free, wanted = len(row) - owed[vertex], 2 - owed[vertex]
        if 0 < wanted < free:
            entropy = -wanted * math.log(wanted / free) - (free - wanted) * math.log(1 - wanted / free)
            logarithm += math.log(math.comb(free, wanted)) - entropy / 2
    return math.exp(min(logarithm, 700))


def _worth_sweeping(states: float, cycles: float) -> bool:
    if states <= FEW_STATES or cycles >= TOO_MANY_CYCLES:
        return True
    return states <= min(STATES_A_CYCLE * cycles, TOO_MANY_STATES)


def _sweep(circuit: Circuit, planner: Planner, factor: int, control: Control) -> Steps:
    patiently(lambda: import_module("clew.problems.hamilton.frontier"))
    from clew.problems.hamilton.frontier import count_cycles

    while not control.saved and planner.work < min(MOST_WORK, planner.weight / WEIGHT_A_WORK):
        yield from planner.attempt()
        yield ()
    yield from count_cycles(circuit, planner.order, factor, control)
