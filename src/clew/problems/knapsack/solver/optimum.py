"""The best packing: passes of the expanding core, from cheap to thorough, until the best found meets the bound."""

from collections.abc import Callable
from functools import partial
from typing import Any

from clew.formats.amounts import Amount
from clew.problems.knapsack.model import Knapsack
from clew.problems.knapsack.solver.cardinality import cardinality_bound
from clew.problems.knapsack.solver.expansion import TIER, Expansion, fits_words
from clew.problems.knapsack.solver.items import Items, bundled, useful_items, without_dominated, without_settled
from clew.problems.knapsack.stock import bundle
from clew.problems.preparation import prepare
from clew.search.goals import Found
from clew.search.protocol import UNLIMITED, Control, Snapshot, Steps, T, Working

# Most instances end within the first pass, in less time than it takes to tighten them.
FIRST_PASS_NODES = 150_000
SECOND_PASS_NODES = 1_000_000
SECOND_PASS_NODES_PER_ITEM = 1000
# A coarse pass whose best packing is too heavy can give only a bound, and that is worth no more than this.
BOUNDING_NODES = 10_000_000
COARSEST_GRAINS = 256
REFINEMENT = 16

INTERPRETED_STEP_NODES = 20_000
COMPILED_STEP_NODES = 2_500_000


def find_best(problem: Knapsack, control: Control) -> Steps:
    return _Optimiser(problem, control).steps()


class _Optimiser:
    """Invariant: `_chosen` is a packing of pieces worth `_best`, and none is worth more than `_bound`.

    Both are whole, and leave out the items that are required.
    """

    def __init__(self, problem: Knapsack, control: Control) -> None:
        self._problem, self._control = problem, control
        self._chosen: list[int] = []
        self._best = self._bound = 0

    def steps(self) -> Steps:
        problem = self._problem
        self._pieces = self._prepare(bundle, problem._whole_values, problem._whole_weights, problem._copies)
        items = self._prepare(useful_items, self._pieces.values, self._pieces.weights, problem._room)
        self._begin(items)
        yield from self._pass(items, FIRST_PASS_NODES)
        if self._best < self._bound:
            items = yield from self._tighten(items)
            yield from self._pass(items, SECOND_PASS_NODES + SECOND_PASS_NODES_PER_ITEM * len(items))
        grain = items.capacity // COARSEST_GRAINS
        while grain >= REFINEMENT and self._best < self._bound:
            yield from self._pass(items, grain=grain)
            grain //= REFINEMENT
        yield from self._pass(items)

    def _begin(self, items: Items) -> None:
        control = self._control
        self._keep(items.packing(range(items.split)), items.worth(items.profit_sums[items.split]))
        self._bound = items.worth(items.fractional_bound())
        if control.saved:
            chosen, bound = control.saved.state
            self._keep(list(chosen), sum(self._pieces.values[piece] for piece in chosen))
            self._bound = bound
        self._limit(self._bound)
        control.snapshot = lambda: Snapshot((self._chosen, self._bound))

    def _prepare(self, build: Callable[..., T], *arguments: Any) -> T:
        return prepare(self._problem._n, partial(build, *arguments))

    def _tighten(self, items: Items) -> Working[Items]:
        """Return fewer items, which still make an optimal packing if the best is not one."""
        yield ()
        items = self._prepare(without_settled, items, self._best)
        yield ()
        items = self._prepare(without_dominated, items)
        yield ()
        self._limit(items.worth((yield from cardinality_bound(items, items.profit_within(self._best)))))
        return self._prepare(bundled, items)

    def _pass(self, items: Items, budget: int = UNLIMITED, grain: int = 0) -> Steps:
        if self._best == self._bound:
            return
        control, floor, ceiling = self._control, items.profit_within(self._best), items.profit_within(self._bound)
        may_compile = fits_words(items)
        if grain and may_compile:  # Which packings a coarse pass offers depends on the length of its steps.
            TIER.wait()
        # A coarse pass may overshoot the bound with a packing that is too heavy. It then stops, and proves nothing new.
        expansion, compiled = None, False
        while True:
            is_due = may_compile and not compiled and TIER.is_due()
            if expansion is None or is_due:
                # The kernel goes through the same nodes again, in a hundredth of the time.
                control.tally.nodes -= expansion.nodes if expansion else 0
                compiled = is_due
                expansion = self._prepare(Expansion, items, floor, ceiling, grain, compiled, control)
            step = COMPILED_STEP_NODES if compiled else INTERPRETED_STEP_NODES
            yield from expansion.advance(min(step, budget - expansion.nodes, control.nodes_left))
            fits = self._offer(items, expansion)
            if expansion.finished:
                self._limit(items.worth(expansion.best))
                return
            if expansion.nodes >= (budget if fits else BOUNDING_NODES):
                return
            yield ()

    def _offer(self, items: Items, expansion: Expansion) -> bool:
        """Keep the pass's best packing if it is better. Return false if it is too heavy."""
        worth = items.worth(expansion.best)
        if worth <= self._best or (packing := expansion.packing()) is None:
            return True
        fits = sum(items.weights[item] for item in packing) <= items.capacity
        if fits:
            self._keep(items.packing(packing), worth)
        return fits

    def _keep(self, chosen: list[int], worth: int) -> None:
        solution = self._prepare(lambda: self._problem._solution(self._pieces.unbundled(chosen)))
        self._chosen, self._best, self._control.tally.found = chosen, worth, Found(solution, self._value(worth))

    def _limit(self, bound: int) -> None:
        """Take in a bound on the packings that beat the best."""
        self._bound = max(self._best, min(self._bound, bound))
        self._control.tally.bound = self._value(self._bound)

    def _value(self, worth: int) -> Amount:
        return (worth + self._problem._required_profit) * self._problem._value_unit
