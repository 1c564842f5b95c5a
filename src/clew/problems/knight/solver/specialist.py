"""The specialist's side of each verb: one tour is constructed, and the rest are the Hamiltonian solvers' work."""

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice, pairwise

from clew.errors import InputError
from clew.formats.graph import Graph
from clew.formats.squares import Square
from clew.kernels.patience import patiently
from clew.problems.hamilton.solver.circuit import Circuit, as_circuit
from clew.problems.hamilton.solver.counting import count_cycles
from clew.problems.hamilton.solver.finding import all_cycles
from clew.problems.knight.model import KnightsTour
from clew.problems.knight.solver.blocks import neighbours
from clew.problems.knight.solver.construction import link_tour
from clew.problems.knight.solver.obstacles import obstacle
from clew.search.builtin import stepwise
from clew.search.goals import COUNT, FIRST, SOLUTIONS, Found
from clew.search.protocol import Control, Steps, Working
from clew.search.request import Request

MOST_SQUARES_FOR_THE_MODEL = 12
MOST_SQUARES_FOR_EVERY_TOUR = 100_000
PIECES_PER_STEP, SQUARES_PER_STEP = 2000, 40_000
# A square's pair of numbers, its places in a list and in the tuple, and its link; and a row's or column's number.
BYTES_PER_SQUARE, BYTES_PER_LINE = 90, 50


def _outgrows_model(problem: KnightsTour, request: Request) -> bool:
    squares = problem.rows * problem.cols
    if obstacle(problem):
        return True
    if squares > MOST_SQUARES_FOR_EVERY_TOUR:
        raise InputError(
            f"tours are listed and counted on up to {MOST_SQUARES_FOR_EVERY_TOUR:,} squares, not {squares:,}"
        )
    return request.engine != "auto" or squares > MOST_SQUARES_FOR_THE_MODEL


def _unless_refuted(steps: Callable[[KnightsTour, Control], Steps], problem: KnightsTour, control: Control) -> Steps:
    control.tally.reason = obstacle(problem)
    if not control.tally.reason:
        yield from steps(problem, control)


def _count(problem: KnightsTour, control: Control) -> Steps:
    if problem.rows == problem.cols == 1:
        control.tally.count = 1
    else:
        yield from count_cycles(patiently(lambda: _circuit(problem)), 2 if _either_way(problem) else 1, control)


def _first(problem: KnightsTour, control: Control) -> Steps:
    control.tally.found = Found((yield from _construct(problem, control)))


def _construct(problem: KnightsTour, control: Control) -> Working[tuple[Square, ...]]:
    rows, cols, (row, col) = problem.rows, problem.cols, _start(problem)
    control.require(BYTES_PER_SQUARE * rows * cols + BYTES_PER_LINE * max(rows, cols), "a tour lists every square")
    after = array("q", [0]) * (rows * cols)
    for _ in islice(link_tour(rows, cols, (row, col), after), PIECES_PER_STEP, None, PIECES_PER_STEP):
        yield ()
    # Squares share their numbers, which would otherwise be half of the tour's memory.
    numbers, square, tour = list(range(max(rows, cols))), row * cols + col, list[Square]()
    control.fraction = lambda: len(tour) / len(after)
    while len(tour) < len(after):
        for _ in range(min(SQUARES_PER_STEP, len(after) - len(tour))):
            tour.append((numbers[square // cols], numbers[square % cols]))
            square = after[square]
        if len(tour) < len(after):
            yield ()
    control.tally.nodes += len(tour)
    return tuple(tour)


def _every(problem: KnightsTour, control: Control) -> Steps:
    first = yield from _construct(problem, control)
    if len(first) == 1:
        yield [first]
        return
    circuit, squares = patiently(lambda: _circuit(problem)), _squares(problem)
    vertex = {square: number for number, square in enumerate(squares)}
    order = [vertex[square] for square in first] + ([circuit.anchor] if circuit.hub else [])
    for cycles in all_cycles(circuit, list(pairwise(order + order[:1])), control):
        tours = [tuple(map(squares.__getitem__, circuit.original(cycle))) for cycle in cycles]
        for tour in tours:
            problem._verify(Found(tour))
        yield [each for tour in tours for each in (tour, tour[::-1])] if _either_way(problem) else tours


def _circuit(problem: KnightsTour) -> Circuit:
    squares = _squares(problem)
    jumps = neighbours(max(problem.rows, problem.cols), min(problem.rows, problem.cols))
    graph = Graph(tuple(squares), tuple((u, v) for u, row in enumerate(jumps) for v in row if u < v))
    return as_circuit(graph, problem.closed, -1 if _either_way(problem) else squares.index(_start(problem)))


def _squares(problem: KnightsTour) -> Sequence[Square]:
    """Number the squares from a1, short line by short line, which keeps a sweep narrow."""
    rows, cols = range(problem.rows - 1, -1, -1), range(problem.cols)
    if problem.rows < problem.cols:
        return [(row, col) for col in cols for row in rows]
    return [(row, col) for row in rows for col in cols]


def _start(problem: KnightsTour) -> Square:
    """A board that has a tour has one from a corner."""
    return problem.start or (problem.rows - 1, 0)


def _either_way(problem: KnightsTour) -> bool:
    return problem.start is None and not problem.closed


SPECIALISTS = {
    FIRST: stepwise(partial(_unless_refuted, _first)),
    SOLUTIONS: stepwise(partial(_unless_refuted, _every), when=_outgrows_model),
    COUNT: stepwise(partial(_unless_refuted, _count), when=_outgrows_model),
}
