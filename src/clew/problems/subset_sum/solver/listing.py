"""List the matches, fewest amounts first, by whichever method suits each size."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from clew.problems.preparation import prepare
from clew.problems.subset_sum.solver import costs
from clew.problems.subset_sum.solver.backtrack import Backtracker
from clew.problems.subset_sum.solver.instance import Instance, Match, Matches
from clew.problems.subset_sum.solver.layout import Sized, Unsized
from clew.search.protocol import Control

# Backtracking that finds a match in fewer steps than this is as good as any method.
STEPS_PER_MATCH = 3000
# Meeting in the middle finds matches in no order of size. They are held and sorted, unless there are so many that
# a pass for each size is cheaper. These are the least and the most that may be held.
SORTED_MATCHES = (1000, 50_000)


class SubsetSearch:
    """One search for matches.

    Attributes:
        sizes: The sizes that are not yet finished. No match that is still to come is smaller than the first.
        witness: The smallest match seen so far. A method may come upon one long before its turn.
    """

    def __init__(self, instance: Instance, control: Control) -> None:
        self.instance, self.control = instance, control
        self.sizes = instance.sizes
        self.witness: Match | None = None
        self._backtracker = Backtracker(instance, control)
        self._fruitless_steps, self._allowance = 0, costs.first_allowance(instance)
        self._may_be_none = True

    def matches(self) -> Matches:
        while self.sizes:
            for match in self._next_size():
                if match is not None:
                    self._witness(match)
                yield match

    def _next_size(self) -> Matches:
        """Finish the first of `sizes`, and perhaps more."""
        size, backtracker, latest = self.sizes[0], self._backtracker, None
        if size == 0:
            yield ()
        else:
            backtracker.begin(size)
        while not backtracker.finished:
            match, steps = backtracker.advance(self._allowance - self._fruitless_steps)
            self._fruitless_steps = max(0, self._fruitless_steps + steps - (STEPS_PER_MATCH if match else 0))
            latest = match or latest
            yield match
            while self._fruitless_steps >= self._allowance and not backtracker.finished:
                cost, method = prepare(len(self.instance.amounts), self._cheapest_method)
                if cost > costs.SHARE * self._fruitless_steps:
                    self._allowance = min(cost // costs.SHARE + 1, 2 * self._fruitless_steps)
                    break
                # Backtracking has given the matches of this size down to the latest.
                yield from (
                    None if each and latest and len(each) == size and each >= latest else each for each in method()
                )
                if size not in self.sizes[:1]:
                    return
        self.sizes = self.sizes[1:]

    def _cheapest_method(self) -> tuple[int, Callable[[], Matches]]:
        return min(self._other_methods(), key=lambda option: option[0])

    def _other_methods(self) -> Iterator[tuple[int, Callable[[], Matches]]]:
        instance, request, size = self.instance, self.control.request, self.sizes[0]
        yield costs.of_halves(instance, request), self._by_halves
        if self._may_be_none:
            unsized = Unsized(instance)
            yield costs.of_reach(unsized, instance, request), partial(self._prove_none, unsized)
        # A few sizes at once cost little more than one, and the next size is often barren too.
        several = self.sizes[: bisect_left(self.sizes, size + 3 + size // 4)]
        for sizes in (several, [size]):
            layout = Sized(instance, sizes)
            if (cost := costs.of_reach(layout, instance, request)) < costs.NEVER:
                yield cost, partial(self._by_reach, layout)
                return

    def _prove_none(self, layout: Unsized) -> Matches:
        from clew.problems.subset_sum.solver.reach import any_match

        exists = self._may_be_none = False
        for match in any_match(layout, self.control):
            if match is not None:
                exists = True
                self._witness(match)
            yield None
        self.sizes = self.sizes if exists else ()

    def _by_reach(self, layout: Sized) -> Matches:
        from clew.problems.subset_sum.solver.reach import all_matches

        yield from all_matches(layout, self.control)
        self.sizes = self.sizes[len(layout.goals) :]

    def _by_halves(self) -> Matches:
        from clew.problems.subset_sum.solver.halves import Halves

        amounts, _, low, high = self.instance[:4]
        held: list[Match] = []
        most_held = min(max(SORTED_MATCHES[0], 2 ** (len(amounts) // 2) // 100), SORTED_MATCHES[1])
        for match in Halves(amounts, low, high, self.control).matches():
            if match is not None:
                self._witness(match)
                held.append(match)
            if len(held) > most_held:
                break
            yield None
        else:
            wanted = (match for match in held if self.sizes[0] <= len(match) <= self.sizes[-1])
            yield from sorted(sorted(wanted, reverse=True), key=len)
            self.sizes = ()
        while self.sizes:
            yield from Halves(*of_one_size(self.instance, self.sizes[0]), self.control).matches()
            self.sizes = self.sizes[1:]

    def _witness(self, match: Match) -> None:
        self._may_be_none = False
        if len(match) <= self.instance.sizes[-1] and (self.witness is None or len(match) < len(self.witness)):
            self.witness = match


def of_one_size(instance: Instance, size: int) -> tuple[Sequence[int], int, int]:
    """Return amounts and a window that only matches of one size meet: each gains more than any sum can make up."""
    gain = sum(map(abs, instance.amounts)) + 1
    return [amount + gain for amount in instance.amounts], instance.low + size * gain, instance.high + size * gain
