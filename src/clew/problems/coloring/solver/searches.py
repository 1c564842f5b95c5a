"""The specialist's `best`, `first` and `solutions`, as the runner sees them."""

from collections.abc import Hashable, Sequence
from itertools import islice, permutations

from clew.errors import InputError
from clew.problems.coloring.model import Coloring
from clew.problems.coloring.solver.bounds import in_order_of_use
from clew.problems.coloring.solver.chromatic import ChromaticSearch
from clew.problems.coloring.solver.cores import Piece, peel
from clew.problems.coloring.solver.deciding import load
from clew.problems.coloring.verify import verify
from clew.search.goals import Found
from clew.search.portfolio import Meter
from clew.search.protocol import Control, Snapshot, Steps, Working

MOST_COLORS_LISTED = 1_000_000


def fewest_colors(problem: Coloring, control: Control) -> Steps:
    meter, tally = Meter(control), control.tally
    search = yield from start_search(problem, meter)
    bounds = search.bounds
    if control.saved:
        search.restore(control.saved.state)
    control.snapshot = lambda: Snapshot(search.state())
    published = None

    def publish() -> None:
        nonlocal published
        if published == (known := (bounds.lower, bounds.upper, len(bounds.clique))):
            return
        published, tally.bound, tally.reason = known, bounds.lower, search.reason()
        if bounds.colors is not None and (tally.found is None or tally.found.value > bounds.upper):
            tally.found = Found(_solution(problem, search.colors()), bounds.upper)

    publish()
    for step in search.run():
        publish()
        yield step
    publish()


def one_coloring(problem: Coloring, control: Control) -> Steps:
    if (colors := (yield from _decide(problem, control, Meter(control)))) is not None:
        control.tally.found = Found(_solution(problem, colors))


def all_colorings(problem: Coloring, control: Control) -> Steps:
    k = problem.palette
    if k > MOST_COLORS_LISTED and not control.request.unique:
        raise InputError(f"colourings can be listed for {MOST_COLORS_LISTED:,} colours at most, not {k:,}")
    meter, graph = Meter(control), problem.graph
    # Backtracking may take for ever to reach a first colouring, so the one that the other methods find leads the list.
    if (leading := (yield from _decide(problem, control, meter))) is None:
        return
    yield from _renamings(problem, leading, k, control.request.unique, meter)
    dsatur, piece, k_used = load("dsatur"), Piece(range(graph.size), graph.neighbours), min(k, graph.size)
    if not graph.size:
        return
    meter.require(dsatur.bytes_needed(piece, k_used))
    search = dsatur.Backtracking(piece, k_used, [piece.busiest], [0], 0)
    while search.state != dsatur.EXHAUSTED:
        search.take_turn(meter, True)
        if search.state == dsatur.COLORED and (colors := in_order_of_use(search.colors())) != leading:
            yield from _renamings(problem, colors, k, control.request.unique, meter)
        elif search.state == dsatur.PAUSED:
            yield ()


def start_search(problem: Coloring, meter: Meter) -> Working[ChromaticSearch]:
    cores = yield from peel(problem.graph.neighbours, meter)
    return ChromaticSearch(problem.graph, cores, problem.colors, meter)


def _decide(problem: Coloring, control: Control, meter: Meter) -> Working[list[int] | None]:
    search = yield from start_search(problem, meter)
    yield from search.run()
    if search.is_colored:
        return search.colors()
    control.tally.reason = search.reason()
    return None


def _renamings(problem: Coloring, colors: list[int], k: int, unique: bool, meter: Meter) -> Steps:
    """Deliver a colouring under all names for its colours. Each renaming is a node, or no node limit could end them."""
    yield [_verified(problem, colors)]
    if not unique:
        for names in islice(permutations(range(k), len(set(colors))), 1, None):
            meter.spend(0, 1)
            yield [_verified(problem, [names[color] for color in colors])]


def _solution(problem: Coloring, colors: Sequence[int]) -> dict[Hashable, int]:
    return dict(zip(problem.graph.labels, colors, strict=True))


def _verified(problem: Coloring, colors: Sequence[int]) -> dict[Hashable, int]:
    """The runner verifies a result's one solution, but not those of a list."""
    solution = _solution(problem, colors)
    if not verify(problem, solution):
        raise AssertionError("the specialist made a colouring that is not proper, which is a fault in Clew")
    return solution
