"""One cycle, or the proof that there is none, from three methods that take turns.

Each wins on graphs where the others are hopeless: clause learning on puzzles in disguise and on large random graphs,
CaDiCaL on grids and their like, and the frontier on narrow graphs with a cycle well hidden. Turns go by work that
is counted, so the answer never depends on the machine.
"""

import math
from collections.abc import Iterator, Sequence

from clew.formats.graph import Edge
from clew.kernels.patience import load, patiently
from clew.problems.hamilton.solver import rotation
from clew.problems.hamilton.solver.circuit import Circuit, Method
from clew.problems.hamilton.solver.pieces import take_apart
from clew.problems.hamilton.solver.planner import Planner
from clew.search.portfolio import MILLISECOND, Meter, Portfolio
from clew.search.protocol import Control, Working

# CaDiCaL settles most graphs of this size in less time than Numba takes to load, so it goes first.
MOST_EDGES_FOR_A_HEAD_START, HEAD_START = 3000, 100 * MILLISECOND
MOST_EDGES_FOR_CLAUSES, CLAUSES_SHARE = 500_000, 0.2
EFFORT_A_PLANNED_EDGE, PLANNING_SHARE = 1500, 0.15
MOST_FRUITLESS_TRIES = 100
# A sweep begins again with an order that is this many times lighter.
MUCH_LIGHTER = 2.5
MOST_VERTICES_A_BATCH = 20_000


def find_cycle(circuit: Circuit, control: Control) -> Working[list[Edge]]:
    """Return the edges of a cycle, or no edges if there is none."""
    parts = patiently(lambda: take_apart(circuit))
    if parts is None:
        return (yield from _find_in_piece(circuit, control))
    edges, pieces = parts
    for piece in pieces:
        if not (cycle := (yield from _find_in_piece(piece.circuit, control))):
            return []
        edges += piece.real_edges(cycle)
    return edges


def _find_in_piece(circuit: Circuit, control: Control) -> Working[list[Edge]]:
    meter = Meter(control)
    covers, portfolio = _by_covers(circuit, meter), Portfolio(meter, least_turn=0)
    if len(circuit.edges) > MOST_EDGES_FOR_A_HEAD_START:
        verdict = yield from rotation.find_cycle(circuit, meter)
    else:
        alone = Portfolio(meter)
        alone.add("covers", covers)
        verdict = yield from alone.first_result(HEAD_START)
    if verdict is None:
        portfolio.add("learning", _by_learning(circuit, meter))
        # A graph that clause learning finds easy is spared the compiling of more kernels.
        portfolio.add("sweeping", _by_sweeping(circuit, meter), delay=HEAD_START)
        if len(circuit.edges) <= MOST_EDGES_FOR_CLAUSES:
            portfolio.add("covers", covers, CLAUSES_SHARE, delay=meter.effort / CLAUSES_SHARE)
        verdict = yield from portfolio.first_result()
    assert verdict is not None, "clause learning never gives up"
    return verdict


def all_cycles(circuit: Circuit, first: Sequence[Edge], control: Control) -> Iterator[list[list[int]]]:
    """Yield batches of cycles as they are written down, each cycle once. The one with the edges `first` leads."""
    yield [circuit.cycle(first)]
    load("clew.problems.hamilton.solver.backtrack")
    import numpy as np

    from clew.problems.hamilton.solver.backtrack import EdgeSearch
    from clew.problems.hamilton.solver.forcing import initial_state

    search = patiently(lambda: (root := initial_state(circuit)) and EdgeSearch(circuit, root, guide=first))
    assert search, "a cycle was found"
    cycles, skip = np.empty((max(1, MOST_VERTICES_A_BATCH // circuit.size), circuit.size), np.int64), 1
    while not search.finished:
        before, met = search.nodes, search.advance(control.nodes_left, cycles)
        control.tally.nodes += search.nodes - before
        yield cycles[skip:met].tolist()
        skip = 0 if met else skip


def _by_covers(circuit: Circuit, meter: Meter) -> Method:
    from clew.problems.hamilton.solver import subtours

    return (yield from subtours.find_cycle(circuit, meter))


def _by_learning(circuit: Circuit, meter: Meter) -> Method:
    load("clew.problems.hamilton.solver.cdcl")
    from clew.problems.hamilton.solver import cdcl, forcing

    state = patiently(lambda: forcing.initial_state(circuit))
    return [] if state is None else (yield from cdcl.find_cycle(circuit, state, meter))


def _by_sweeping(circuit: Circuit, meter: Meter) -> Method:
    """Sweep in the best order so far, and meanwhile look for a better one."""
    from clew.problems.hamilton.solver import frontier

    planner, portfolio = patiently(lambda: Planner(circuit)), Portfolio(meter, least_turn=0)

    def plan() -> Working[None]:
        weight, fruitless = math.inf, 0
        while fruitless < MOST_FRUITLESS_TRIES:
            before = planner.work
            yield from planner.attempt()
            meter.spend(EFFORT_A_PLANNED_EDGE * (planner.work - before))
            if planner.weight * MUCH_LIGHTER < weight:
                weight, delay = planner.weight, max(0, HEAD_START - EFFORT_A_PLANNED_EDGE * before / PLANNING_SHARE)
                portfolio.add("sweep", frontier.find_cycle(circuit, planner.order, meter), 1 - PLANNING_SHARE, delay)
            fruitless = 0 if "sweep" in portfolio.solvers else fruitless + 1
            yield ()

    portfolio.add("planning", plan(), PLANNING_SHARE)
    verdict: list[Edge] | None = yield from portfolio.first_result()
    return verdict
