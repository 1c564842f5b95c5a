"""The specialist's `count`: strip what has a formula, then count each component, and multiply.

For each component, dynamic programming and backtracking take turns. Where the first outgrows its room and the second
looks set to finish, backtracking goes on alone, on every worker.
"""

from contextlib import closing
from dataclasses import replace
from math import perm, prod
from random import Random
from statistics import fmean
from typing import Any, cast

from clew.problems.coloring.model import Coloring
from clew.problems.coloring.solver.cores import Piece, components
from clew.problems.coloring.solver.deciding import load
from clew.problems.coloring.solver.product import Product
from clew.problems.coloring.solver.searches import start_search
from clew.problems.coloring.solver.simplicial import strip
from clew.problems.coloring.solver.sweep import Sweep, narrow_order
from clew.run.scheduler import Scheduler
from clew.search.portfolio import MILLISECOND, Meter, Portfolio
from clew.search.protocol import Control, Snapshot, Steps, Working

MANY_STATES = 100_000
HOPELESS_NODES, PROBES = 1e13, 200
# The sweep has this long to itself, which spares a small count the import of Numba.
HEAD_START = 100 * MILLISECOND


def count_colorings(problem: Coloring, control: Control) -> Steps:
    return _Count(problem, problem.palette, control).steps()


class _Count:
    """Of the first `done` pieces, each is in `product` or among the `hard` ones. `sweep` is at work on the next."""

    def __init__(self, problem: Coloring, k: int, control: Control) -> None:
        self.problem, self.k, self.control, self.meter = problem, k, control, Meter(control)
        self.product = Product.empty(k, problem.n, control.request.unique)
        self.pieces: list[Piece] = []
        self.hard: list[int] = []
        self.done, self.is_colorable = 0, False
        self.sweep: Sweep | None = None

    def steps(self) -> Steps:
        control, portfolio = self.control, Portfolio(self.meter)
        saved = control.saved.state if control.saved else {}
        # The other methods may prove at once that there is nothing to count.
        self.is_colorable = saved.get("is_colorable", False)
        if not self.is_colorable:
            portfolio.add("deciding", self._decide())
        portfolio.add("counting", self._count_pieces(saved), delay=20 * MILLISECOND)
        if (count := (yield from portfolio.first_result())) is not None:
            control.tally.count = count
            return
        if "tasks" not in saved:
            control.saved = None
        hard = [self.pieces[index] for index in self.hard]
        tasks = load("count_tasks").CountTasks(hard, self.k, self.product, control.tally.count)
        with closing(cast(Working[None], Scheduler(tasks, control).steps())) as steps:
            yield from self._adding_own_state(steps)

    def _adding_own_state(self, steps: Steps) -> Steps:
        """The scheduler's first step installs a snapshot of its tasks, which must be joined by what went before."""
        own = self.control.snapshot
        try:
            first = next(steps, ())
        finally:
            if (tasks := self.control.snapshot) and tasks is not own:
                self.control.snapshot = lambda: Snapshot(tasks().state | self._state())
        yield first
        yield from steps

    def _state(self) -> dict[str, Any]:
        return {
            "is_colorable": self.is_colorable,
            "values": self.product.values,
            "done": self.done,
            "hard": list(self.hard),
            "sweep": self.sweep and self.sweep.state(),
        }

    def _decide(self) -> Working[int | None]:
        """Return 0 if there is no colouring."""
        search = yield from start_search(self.problem, self.meter)
        yield from search.run()
        if not search.is_colored:
            self.control.tally.reason = search.reason()
            return 0
        self.is_colorable = True
        self._at_least(1 if self.product.unique else perm(self.k, search.bounds.upper))
        return None

    def _count_pieces(self, saved: dict[str, Any]) -> Working[int | None]:
        """Return the count, unless hard pieces are left."""
        rows, degrees = yield from strip(self.problem.graph.neighbours, self.meter)
        self.pieces = yield from components(rows, [vertex for vertex, row in enumerate(rows) if row], self.meter)
        if saved:
            self.product = replace(self.product, values=saved["values"])
            self.done, self.hard = saved["done"], list(saved["hard"])
            self.sweep = saved["sweep"] and Sweep(*saved["sweep"])
        else:
            self.product = self.product.times(lambda k: prod(max(0, k - d) ** times for d, times in degrees.items()))
        if "tasks" not in saved:
            self.control.snapshot = lambda: Snapshot(self._state())
        while self.done < len(self.pieces) and self.product.values[-1]:
            portfolio, piece = Portfolio(self.meter), self.pieces[self.done]
            portfolio.add("sweep", self._sweep(piece))
            portfolio.add("backtracking", self._backtrack(piece), share=0.5, delay=HEAD_START)
            product = yield from portfolio.first_result()
            hard = self.hard if product else [*self.hard, self.done]
            # One assignment, so that Ctrl-C cannot leave a checkpoint with the piece both counted and still to do.
            self.product, self.hard, self.done, self.sweep = product or self.product, hard, self.done + 1, None
        return None if self.hard and self.product.values[-1] else self.product.total()

    def _sweep(self, piece: Piece) -> Working[Product | bool]:
        """Return the product with this piece, or False to leave it to backtracking."""
        palettes = [k for k, value in zip(self.product.palettes, self.product.values, strict=True) if value]
        sweep = self.sweep = self.sweep or Sweep((yield from narrow_order(piece.rows, self.meter)))
        is_only_hope = False
        for step in sweep.run(piece.rows, palettes, self.meter):
            yield step
            if len(sweep.ways) > MANY_STATES and not is_only_hope:
                if (yield from self._guess_nodes(piece)) < HOPELESS_NODES:
                    return False
                is_only_hope = True
        return self.product.times(dict(zip(palettes, sweep.counts, strict=True)).__getitem__)

    def _backtrack(self, piece: Piece) -> Working[Product]:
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

    def _guess_nodes(self, piece: Piece) -> Working[float]:
        random, guesses = Random(0), []
        for _ in range(PROBES):
            search = load("dsatur").Backtracking(piece, min(self.k, piece.size), [piece.busiest], [0], 0)
            guesses.append(search.guess_nodes(random.getrandbits(62)))
            if self.meter.spend(20_000 + piece.size * search.effort_per_node):
                yield ()
        return fmean(guesses)

    def _at_least(self, count: int) -> None:
        self.control.tally.count = max(self.control.tally.count, count)
