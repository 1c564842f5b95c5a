"""Find one board, or go through them all."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from clew.problems.preparation import prepare
from clew.problems.queens.model import Placed, Queens, UniqueQueens
from clew.problems.queens.solver.opening import Opening, clash
from clew.problems.queens.solver.placing import Repair, construct
from clew.problems.queens.solver.walk import TIER, WIDEST_COMPILED, Domains, Walk
from clew.search.goals import Found
from clew.search.protocol import Control, Steps, Working

# Up to this many open rows, the least board is found at once. Listing in rising order starts soon up to the second.
LEAST_FIRST_ROWS = 15
IN_ORDER_ROWS = 24
# With fewer open rows than this, local search has too few swaps to choose from.
REPAIR_ROWS = 30

# Work is nodes times open rows.
INTERPRETED_STEP_WORK = 20_000
COMPILED_STEP_WORK = 8_000_000
BATCH_QUEENS = 32_768
BYTES_PER_ROW = 48


def find_first(problem: Queens, control: Control) -> Steps:
    if finder := _finder(problem, control):
        chosen = yield from finder.one()
        if chosen is not None:
            control.tally.found = Found(prepare(problem.n, lambda: finder.opening.board(chosen)))


def list_all(problem: Queens, control: Control) -> Steps:
    if finder := _finder(problem, control):
        keep = UniqueQueens(problem.n, fixed=problem.fixed).is_solution if control.request.unique else None
        yield from finder.every(keep)


def count_listed(problem: Queens, control: Control) -> Steps:
    for boards in list_all(problem, control):
        control.tally.count += len(list(boards))
        yield ()


def _finder(problem: Queens, control: Control) -> "_Finder | None":
    control.require(BYTES_PER_ROW * problem.n)
    control.tally.reason = prepare(len(problem.fixed), lambda: clash(problem.n, problem.fixed))
    if control.tally.reason:
        return None
    return _Finder(prepare(problem.n, lambda: Opening(problem.n, problem.fixed)), control)


class _Finder:
    def __init__(self, opening: Opening, control: Control) -> None:
        self.opening, self._control, self._size = opening, control, len(opening.rows)
        self._random = Random(control.request.seed)
        self._domains: Domains = ()

    def one(self) -> Working[Sequence[int] | None]:
        """Return the number of a column for each open row, or prove that there is none."""
        if self._size == 0:
            return ()
        if self._size > LEAST_FIRST_ROWS and not self.opening.fixed:
            return (yield from construct(self._size))
        if self._size >= REPAIR_ROWS and (
            chosen := (yield from Repair(self.opening, self._random, self._control).search())
        ):
            return chosen
        if not (yield from self._find_domains()):
            return None
        if self._size <= LEAST_FIRST_ROWS:
            return (yield from self._first_of(Walk(self.opening, self._domains, in_order=True), None))
        return (yield from self._restart())

    def every(self, keep: Callable[[Placed], bool] | None) -> Steps:
        """Yield the boards that pass `keep`. A wide board's walk starts at a known solution, or it might meet none."""
        in_order = self._size <= IN_ORDER_ROWS
        starts = () if in_order else (yield from self.one())
        if starts is None:
            return
        if self._size == 0:
            yield [self.opening.board(())]
            return
        if not (yield from self._find_domains()):
            return
        walk = Walk(self.opening, self._domains, in_order, starts)
        while not walk.done:
            boards = self._advance(walk, None, max(1, BATCH_QUEENS // self.opening.n))[1]
            if self.opening.fixed:
                boards = [self.opening.board(chosen) for chosen in boards]
            if keep:
                boards = list(filter(keep, boards))
            if boards or not walk.done:
                yield boards

    def _restart(self) -> Working[Sequence[int] | None]:
        """Take turns between one walk that goes on to the end, and ever longer fresh ones that escape bad starts."""
        thorough, nodes = self._random_walk(), 4 * self._size
        while True:
            for walk in (thorough, self._random_walk()):
                chosen = yield from self._first_of(walk, nodes)
                if chosen or walk.done:
                    return chosen
                yield ()
            nodes += nodes // 8

    def _random_walk(self) -> Walk:
        domains = tuple(self._random.sample(self._domains, self._size))
        return Walk(self.opening, domains, starts=self._random.choices(range(self._size), k=self._size))

    def _first_of(self, walk: Walk, budget: int | None) -> Working[Sequence[int] | None]:
        while True:
            nodes, boards = self._advance(walk, budget, 1)
            if boards or walk.done or nodes == budget:
                return boards[0] if boards else None
            budget = budget and budget - nodes
            yield ()

    def _advance(self, walk: Walk, budget: int | None, most: int) -> tuple[int, list[Placed]]:
        if not walk.compiled and self._size <= WIDEST_COMPILED and TIER.is_due():
            walk.compile()
        step = (COMPILED_STEP_WORK if walk.compiled else INTERPRETED_STEP_WORK) // self._size + 1
        collect = partial(walk.collect, min(budget or step, step, self._control.nodes_left), most)
        nodes, boards = collect() if walk.compiled else TIER.interpret(collect)
        self._control.tally.nodes += nodes
        return nodes, boards

    def _find_domains(self) -> Working[bool]:
        """Work out the domains, once, and say whether every row has a column."""
        # Two walks each hold half a square of domains, in lists of a whole square.
        self._control.require(self._size**2 * (64 + self._size // 8))
        domains = list(self._domains)
        for index in range(len(domains), self._size):
            domains.append((index, self.opening.domain(index)))
            if domains[-1][1] == 0:
                self._control.tally.reason = f"the fixed queens attack every square of row {self.opening.rows[index]}"
                return False
            if self._size > WIDEST_COMPILED:
                yield ()
        self._domains = tuple(domains)
        return True
