"""One cycle, or the proof that there is none, from three methods that take turns.

Each wins on graphs where the others are hopeless: the learner on puzzles in disguise and on large random graphs,
CaDiCaL on grids and their like, and the frontier on narrow graphs with a cycle well hidden. Turns go by work that
is counted, so the answer never depends on the machine.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module

from clew.formats.graph import Edge
from clew.kernels.patience import patiently
from clew.problems.hamilton.solver.circuit import Circuit
from clew.problems.hamilton.solver.effort import Effort, Method
from clew.problems.hamilton.solver.pieces import take_apart
from clew.problems.hamilton.solver.planner import Planner
from clew.search.protocol import Control, Working

# CaDiCaL settles most graphs of this size in less time than Numba takes to load, so it goes first.
MOST_EDGES_FOR_A_HEAD_START, HEAD_START = 3000, 100_000
MOST_EDGES_FOR_CLAUSES = 500_000
EFFORT_A_PLANNED_EDGE, PLANNING_SHARE = 1.5, 0.15
MOST_FRUITLESS_TRIES = 100
# A sweep begins again with an order that is this many times lighter.
MUCH_LIGHTER = 2.5
MOST_VERTICES_A_BATCH = 20_000


@dataclass
class _Player:
    """A method, which gets `share` units of work for each that the learner gets."""

    start: Callable[[Effort], Method]
    share: float
    effort: Effort = field(default_factory=Effort)

    def __post_init__(self) -> None:
        self.steps = self.start(self.effort)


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
    covers = _Player(partial(_by_covers, circuit, control), 0.2)
    if len(circuit.edges) <= MOST_EDGES_FOR_A_HEAD_START:
        verdict = yield from _take_turns([covers], until=HEAD_START)
        if verdict is not None:
            return verdict
    learner = _Player(partial(_by_learning, circuit, control), 1.0)
    sweeper = _Player(partial(_by_sweeping, circuit, control), 1.0)
    players = [learner, sweeper, covers] if len(circuit.edges) <= MOST_EDGES_FOR_CLAUSES else [learner, sweeper]
    verdict = yield from _take_turns(players)
    assert verdict is not None, "the learner never gives up"
    return verdict


def all_cycles(circuit: Circuit, first: Sequence[Edge], control: Control) -> Iterator[list[list[int]]]:
    """Yield batches of cycles as they are written down, each cycle once. The one with the edges `first` leads."""
    yield [circuit.cycle(first)]
    patiently(lambda: import_module("clew.problems.hamilton.solver.backtrack"))
    import numpy as np

    from clew.problems.hamilton.solver.backtrack import Walk
    from clew.problems.hamilton.solver.forcing import spin

    walk = patiently(lambda: (root := spin(circuit)) and Walk(circuit, root, guide=first))
    assert walk, "a cycle was found"
    cycles, skip = np.empty((max(1, MOST_VERTICES_A_BATCH // circuit.size), circuit.size), np.int64), 1
    while not walk.finished:
        before, met = walk.nodes, walk.advance(control.nodes_left, cycles)
        control.tally.nodes += walk.nodes - before
        yield cycles[skip:met].tolist()
        skip = 0 if met else skip


def _take_turns(players: list[_Player], until: float = float("inf")) -> Method:
    while players:
        player = min(players, key=lambda player: player.effort.spent / player.share)
        if player.effort.spent >= until:
            break
        try:
            next(player.steps)
        except StopIteration as end:
            verdict: list[Edge] | None = end.value
            if verdict is not None:
                return verdict
            players.remove(player)
        yield ()
    return None


def _by_covers(circuit: Circuit, control: Control, effort: Effort) -> Method:
    from clew.problems.hamilton.solver import subtours

    return (yield from subtours.find_cycle(circuit, control, effort))


def _by_learning(circuit: Circuit, control: Control, effort: Effort) -> Method:
    patiently(lambda: import_module("clew.problems.hamilton.solver.learner"))
    from clew.problems.hamilton.solver import forcing, learner

    web = patiently(lambda: forcing.spin(circuit))
    return [] if web is None else (yield from learner.find_cycle(circuit, web, control, effort))


def _by_sweeping(circuit: Circuit, control: Control, effort: Effort) -> Method:
    """Sweep in the best order so far, and meanwhile look for a better one."""
    # A graph that the learner finds easy is spared the compiling of more kernels.
    effort.spent += HEAD_START
    yield ()
    from clew.problems.hamilton.solver import frontier

    planner, sweeping, weight = patiently(lambda: Planner(circuit)), None, float("inf")
    fruitless = 0
    while fruitless < MOST_FRUITLESS_TRIES:
        if not sweeping or EFFORT_A_PLANNED_EDGE * planner.work < PLANNING_SHARE * effort.spent:
            before = planner.work
            yield from planner.attempt()
            effort.spent += EFFORT_A_PLANNED_EDGE * (planner.work - before)
            if planner.weight * MUCH_LIGHTER < weight:
                sweeping, weight = frontier.find_cycle(circuit, planner.order, control, effort), planner.weight
            fruitless = 0 if sweeping else fruitless + 1
        else:
            try:
                next(sweeping)
            except StopIteration as end:
                verdict: list[Edge] | None = end.value
                if verdict is not None:
                    return verdict
                sweeping = None
        yield ()
    return None
