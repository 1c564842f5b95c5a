"""Colouring class by class, for dense graphs.

The vertices of one colour are an independent set, so k colours will do if k maximal independent sets cover the
graph. A dense graph has few of those, and they can all be listed.
"""

from collections.abc import Iterator

from clew.kernels.bitsets import members
from clew.problems.coloring.solver.cores import Piece, bit_rows
from clew.problems.coloring.solver.deciding import Answer, Instance, load
from clew.search.portfolio import Meter
from clew.search.protocol import Working

MOST_VERTICES, MOST_SETS = 1000, 100_000
# A graph whose classes are larger than this on average has far more than `MOST_SETS` to choose from.
LARGEST_MEAN_CLASS = 12


def decide(instance: Instance, meter: Meter) -> Working[Answer | None]:
    piece, k = instance.piece, instance.k
    if piece.size > min(MOST_VERTICES, LARGEST_MEAN_CLASS * k):
        return None
    # Each k needs the same sets, so whichever has the turn carries on the one listing.
    sets = piece.shared.setdefault("sets", [])
    for _ in piece.shared.setdefault("listing", _list_sets(piece, sets, meter)):
        yield ()
    if not sets:
        return None
    cover = yield from load("cover").find_cover(sets, piece.size, k, meter)
    if cover is None:
        return False
    colors = [0] * piece.size
    for color, chosen in enumerate(cover):
        for vertex in sets[chosen]:
            colors[vertex] = color
    return colors


def _list_sets(piece: Piece, sets: list[tuple[int, ...]], meter: Meter) -> Iterator[tuple[()]]:
    """Bron and Kerbosch's algorithm, with a pivot. If there are too many, `sets` is left empty."""
    masks = yield from bit_rows(piece.rows, piece.size, meter)
    everyone = (1 << piece.size) - 1
    closed = [mask | 1 << vertex for vertex, mask in enumerate(masks)]
    # A set may grow by its candidates. Those passed over would extend it too, but those sets are listed elsewhere.
    stack: list[tuple[tuple[int, ...], int, int]] = [((), everyone, 0)]
    while stack and len(sets) <= MOST_SETS:
        chosen, candidates, passed = stack.pop()
        pivots = candidates | passed
        # A maximal set holds the pivot or one of its neighbours.
        branches = min([candidates & closed[pivot] for pivot in members(pivots)], key=int.bit_count)
        for vertex in members(branches):
            apart = everyone ^ closed[vertex]
            if candidates & apart:
                stack.append(((*chosen, vertex), candidates & apart, passed & apart))
            elif not passed & apart:
                sets.append((*chosen, vertex))
            candidates ^= 1 << vertex
            passed |= 1 << vertex
        if meter.spend(1200 + 220 * pivots.bit_count() + 400 * branches.bit_count()):
            yield ()
    if len(sets) > MOST_SETS:
        sets.clear()
