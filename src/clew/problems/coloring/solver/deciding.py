"""Whether k colours will do. No one method is best on all graphs, so they take turns."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from clew.kernels import patience
from clew.problems.coloring.solver.bounds import Bounds
from clew.problems.coloring.solver.cores import Cores, Piece
from clew.problems.coloring.solver.greedy import first_fit, greedy_clique
from clew.search.portfolio import MILLISECOND, Meter, Portfolio
from clew.search.protocol import Working

# A colouring, or False if there is none. A method that gives up returns None.
Answer = list[int] | Literal[False]

# Up to this many clauses, clause learning has a while to itself, which spares a small search the import of Numba.
FEW_CLAUSES, HEAD_START = 4000, 20 * MILLISECOND
MOST_CLAUSES = 1_000_000
# With more colours than this beyond the clique's, methods that branch on single vertices hardly ever finish.
WIDE_GAP = 6


class Instance(NamedTuple):
    """Can `piece` be coloured with `k` colours? `clique` lies in it, and `hint` colours it with more."""

    piece: Piece
    k: int
    clique: Sequence[int]
    hint: Sequence[int]


def color_with(k: int, cores: Cores, bounds: Bounds, meter: Meter) -> Working[Answer]:
    """Colour each piece of the k-core, and then the rest."""
    colors = [0] * cores.size(k)
    for piece in (yield from cores.pieces(k, meter)):
        assert bounds.colors is not None
        answer: Answer = [bounds.colors[vertex] for vertex in piece.vertices]
        if answer and max(answer) >= k:
            clique = yield from _clique_in(piece, bounds, meter)
            answer = len(clique) <= k and (yield from _run_portfolio(Instance(piece, k, clique, answer), meter))
        if answer is False:
            return False
        for vertex, color in zip(piece.vertices, answer, strict=True):
            colors[vertex] = color
        if meter.spend(1000 + 100 * piece.size):
            yield ()
    return (yield from first_fit(cores.rows, colors, meter))


def _clique_in(piece: Piece, bounds: Bounds, meter: Meter) -> Working[list[int]]:
    known = set(bounds.clique)
    inside = [place for place, vertex in enumerate(piece.vertices) if vertex in known]
    if len(inside) == len(known):
        return inside
    return max(inside, (yield from greedy_clique(piece.rows, piece.size, meter)), key=len)


def _run_portfolio(instance: Instance, meter: Meter) -> Working[Answer]:
    portfolio, clauses = Portfolio(meter), instance.piece.edges * instance.k
    delay = HEAD_START if clauses <= FEW_CLAUSES else 0
    exact = 0.1 if instance.k - len(instance.clique) > WIDE_GAP else 1
    portfolio.add("conflicts", _method("tabu", "fewer_conflicts", instance, meter), 1, delay)
    portfolio.add("gaps", _method("tabu", "fewer_gaps", instance, meter), 1, delay)
    portfolio.add("backtracking", _method("dsatur", "decide", instance, meter), exact / 2, delay)
    portfolio.add("covering", _method("classes", "decide", instance, meter), 1, delay)
    if clauses <= MOST_CLAUSES:
        portfolio.add("clauses", _method("clauses", "decide", instance, meter), exact)
    answer: Answer = yield from portfolio.first_result()
    return answer


def _method(module: str, function: str, instance: Instance, meter: Meter) -> Working[Answer | None]:
    """Import a method only when its first turn comes."""
    answer: Answer | None = yield from getattr(load(module), function)(instance, meter)
    return answer


def load(module: str) -> Any:
    """Import a module of this package. Limits and Ctrl-C hold while Numba loads."""
    return patience.load(f"{__package__}.{module}")
