"""Colouring by clause learning, which is best at refuting sparse graphs."""

from collections.abc import Iterator
from heapq import heappop, heappush

from clew.problems.coloring.solver.deciding import Answer, Instance
from clew.search.portfolio import Meter
from clew.search.protocol import Working
from clew.search.sat import BYTES_PER_CLAUSE, Sat

# Ordering the colours pays where they are first used, so only this many vertices take part for each colour.
ORDERED_PER_COLOR = 12
FIRST_SLICE = 100
EFFORT_PER_CLAUSE = 600


def decide(instance: Instance, meter: Meter) -> Working[Answer]:
    """The variable `vertex * k + color + 1` says that a vertex may have a colour."""
    piece, k = instance.piece, instance.k
    meter.require(BYTES_PER_CLAUSE * piece.edges * k)
    allowed = _allowed_colors(instance)
    # Eliminating variables cannot be cut into slices, and on a large formula takes longer than a step may.
    sat = Sat(meter.seed, elim=int(piece.edges * k < 50_000))
    for clauses in (_proper(instance, allowed), _in_order_of_use(instance)):
        for clause in clauses:
            sat.add(clause)
            if not sat.clauses % 256 and meter.spend(256 * EFFORT_PER_CLAUSE):
                yield ()
    while True:
        before = sat.conflicts
        verdict = sat.advance(meter.allow(max(FIRST_SLICE, before // 4)))
        conflicts = sat.conflicts - before
        meter.spend(conflicts * (10_000 + 120 * int(sat.clauses**0.5)), conflicts)
        if verdict is not None:
            break
        yield ()
    if not verdict:
        return False
    true = set(sat.true_variables())
    return [min(color for color in colors if vertex * k + color + 1 in true) for vertex, colors in enumerate(allowed)]


def _allowed_colors(instance: Instance) -> list[set[int]]:
    """The clique takes the first colours, which loses no colouring but renamed ones."""
    allowed = [set(range(instance.k)) for _ in instance.piece.rows]
    for color, vertex in enumerate(instance.clique):
        allowed[vertex] = {color}
        for other in instance.piece.rows[vertex]:
            allowed[other].discard(color)
    return allowed


def _proper(instance: Instance, allowed: list[set[int]]) -> Iterator[list[int]]:
    k = instance.k
    for vertex, row in enumerate(instance.piece.rows):
        yield [vertex * k + color + 1 for color in sorted(allowed[vertex])]
        for other in row:
            if other > vertex:
                break
            for color in allowed[vertex] & allowed[other]:
                yield [-(vertex * k + color + 1), -(other * k + color + 1)]


def _in_order_of_use(instance: Instance) -> Iterator[list[int]]:
    """Of the colours beyond the clique's, a vertex may have one only if an earlier vertex has the one before."""
    k, spare = instance.k, range(len(instance.clique), instance.k)
    vertices = _closest_first(instance, ORDERED_PER_COLOR * len(spare)) if spare[1:] else []
    for place, vertex in enumerate(vertices):
        for color in spare[1:]:
            yield [-(vertex * k + color + 1), *(earlier * k + color for earlier in vertices[:place])]


def _closest_first(instance: Instance, count: int) -> list[int]:
    """Return vertices outside the clique, each with the most neighbours among the clique and those before it."""
    rows, taken = instance.piece.rows, dict.fromkeys(instance.clique)
    links = [0] * len(rows)
    queue: list[tuple[int, int, int]] = []
    order = list(instance.clique)
    for place, vertex in enumerate(order):
        for other in rows[vertex]:
            links[other] += 1
            heappush(queue, (-links[other], -len(rows[other]), other))
        while queue and queue[0][2] in taken:
            heappop(queue)
        if queue and place + 1 == len(order) < len(instance.clique) + count:
            order.append(queue[0][2])
            taken[order[-1]] = None
    return order[len(instance.clique) :]
