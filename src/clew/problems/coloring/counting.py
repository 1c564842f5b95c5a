"""The specialist's `count`: strip what has a formula, then count each component, and multiply.

For each component, dynamic programming and backtracking take turns. Where the first outgrows its room and the second
looks set to finish, backtracking goes on alone, on every worker.
"""

from collections import Counter, deque
from collections.abc import Sequence
from math import perm, prod
from random import Random
from statistics import fmean

from clew.engines.search import Control, Steps
from clew.problems.coloring.cores import Piece, Rows, components
from clew.problems.coloring.frontier import Sweep, narrowly_ordered
from clew.problems.coloring.model import Coloring
from clew.problems.coloring.portfolio import load
from clew.problems.coloring.product import Product
from clew.problems.coloring.searches import start_narrowing
from clew.problems.coloring.work import MILLISECOND, Job, Meter, Race
from clew.run.scheduler import Scheduler

MANY_STATES = 100_000
HOPELESS_NODES, PROBES = 1e13, 200
# The sweep has this long to itself, which spares a small count the import of Numba.
HEAD_START = 100 * MILLISECOND


def count_colorings(problem: Coloring, k: int, control: Control) -> Steps:
    return _Count(problem, k, control).steps()


class _Count:
    def __init__(self, problem: Coloring, k: int, control: Control) -> None:
        self.problem, self.k, self.control, self.meter = problem, k, control, Meter(control)
        self.product = Product.empty(k, problem.n, control.request.unique)
        self.hard: list[Piece] = []
        self.is_colorable = False

    def steps(self) -> Steps:
        # The other methods may prove at once that there is nothing to count.
        race, tally = Race(self.meter), self.control.tally
        race.enter("deciding", self._decide())
        race.enter("counting", self._count_parts(), delay=20 * MILLISECOND)
        count = yield from race.winner()
        if count is not None:
            tally.count = count
            return
        tasks = load("count_tasks").CountTasks(self.hard, self.k, self.product, tally.count)
        yield from Scheduler(tasks, self.control).steps()

    def _decide(self) -> Job[int | None]:
        """Return 0 if there is no colouring."""
        narrowing = yield from start_narrowing(self.problem, self.meter)
        yield from narrowing.run()
        if not narrowing.is_colored:
            self.control.tally.reason = narrowing.reason()
            return 0
        self.is_colorable = True
        self._at_least(1 if self.product.unique else perm(self.k, narrowing.bounds.upper))
        return None

    def _count_parts(self) -> Job[int | None]:
        """Return the count, unless hard pieces are left."""
        rows, degrees = yield from _strip(self.problem.graph.neighbours, self.meter)
        self.product = self.product.times(lambda k: prod(max(0, k - d) ** times for d, times in degrees.items()))
        for piece in (yield from components(rows, [vertex for vertex, row in enumerate(rows) if row], self.meter)):
            if not self.product.values[-1]:
                return 0
            race = Race(self.meter)
            race.enter("sweep", self._sweep(piece))
            race.enter("backtracking", self._backtrack(piece), share=0.5, delay=HEAD_START)
            product = yield from race.winner()
            if product is False:
                self.hard.append(piece)
            else:
                self.product = product
        return None if self.hard else self.product.total()

    def _sweep(self, piece: Piece) -> Job[Product | bool]:
        """Return the product with this piece, or False to leave it to backtracking."""
        rows = yield from narrowly_ordered(piece.rows, self.meter)
        counts, is_only_hope = {}, False
        for k in [k for k, value in zip(self.product.palettes, self.product.values, strict=True) if value]:
            sweep = Sweep(rows, k)
            for step in sweep.run(self.meter):
                yield step
                if len(sweep.ways) > MANY_STATES and not is_only_hope:
                    if (yield from self._guess_nodes(piece)) < HOPELESS_NODES:
                        return False
                    is_only_hope = True
            counts[k] = sum(sweep.ways.values())
        return self.product.times(counts.__getitem__)

    def _backtrack(self, piece: Piece) -> Job[Product]:
        dsatur, k = load("dsatur"), min(self.k, piece.size)
        self.meter.require(dsatur.bytes_needed(piece, k))
        search = dsatur.Backtracking(piece, k, [piece.busiest], [0], 0)
        while True:
            search.take_turn(self.meter, False)
            product = self.product.times_classes(search.partitions())
            if search.state == dsatur.EXHAUSTED:
                return product
            if self.is_colorable:
                # Each piece that is not yet counted has a colouring with k colours, and perhaps none with fewer.
                self._at_least(product.times(lambda k: k == self.product.palettes[-1]).total())
            yield ()

    def _guess_nodes(self, piece: Piece) -> Job[float]:
        random, guesses = Random(0), []
        for _ in range(PROBES):
            search = load("dsatur").Backtracking(piece, min(self.k, piece.size), [piece.busiest], [0], 0)
            guesses.append(search.guess_nodes(random.getrandbits(62)))
            if self.meter.spend(20_000 + piece.size * search.effort_per_node):
                yield ()
        return fmean(guesses)

    def _at_least(self, count: int) -> None:
        self.control.tally.count = max(self.control.tally.count, count)


def _strip(rows: Rows, meter: Meter) -> Job[tuple[Rows, Counter[int]]]:
    """Remove vertices whose d neighbours are a clique: each has k - d colours, however the rest is coloured.

    Return the rows, now empty for those vertices, and how many went with each d. Trees and cliques vanish.
    """
    sets, degrees = [], Counter[int]()
    for row in rows:
        sets.append(set(row))
        if meter.spend(300 + 30 * len(row)):
            yield ()
    queue, waiting, gone = deque(range(len(rows))), set(range(len(rows))), set()
    while queue:
        waiting.remove(vertex := queue.popleft())
        others = sets[vertex]
        if meter.spend(1000 + 40 * len(others), 1):
            yield ()
        if vertex in gone or not (yield from _is_clique(others, sets, meter)):
            continue
        queue.extend(fresh := sorted(others - waiting))
        waiting.update(fresh)
        # Neighbours of the same degree have the same neighbours, and need no test of their own.
        for twin in [vertex, *(other for other in others if len(sets[other]) == len(others))]:
            degrees[len(sets[twin])] += 1
            for other in sets[twin]:
                sets[other].remove(twin)
            if meter.spend(500 + 60 * len(sets[twin])):
                yield ()
            sets[twin] = set()
            gone.add(twin)
    return [
        [other for other in row if other not in gone] if rest else [] for row, rest in zip(rows, sets, strict=True)
    ], degrees


def _is_clique(vertices: set[int], sets: Sequence[set[int]], meter: Meter) -> Job[bool]:
    for vertex in vertices:
        if len(sets[vertex] & vertices) < len(vertices) - 1:
            return False
        if meter.spend(200 + 30 * len(vertices)):
            yield ()
    return True
