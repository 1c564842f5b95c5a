"""Sorted backtracking for the matches of one size: the greatest amount first, and the last two by two pointers."""

from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from typing import Any

from clew.problems.subset_sum.solver.instance import Instance, Match
from clew.search.protocol import Control
from clew.search.tiered import Tiered


def _descend(
    amounts: Sequence[int],
    sums: Sequence[int],
    trail: tuple[Any, Any, Any],
    goal: tuple[int, int, int],
    place: tuple[int, int],
    counting: bool,
    most_work: int,
    budget: int,
) -> tuple[int, int, int]:
    """Go on from `place` to the next match, or past them all if `counting`. Return the new place and the work done.

    A place is a depth, which is -1 at the end, and the matches so far. Above that depth, `path` holds the positions
    taken, and `matches_before` the matches when each was taken. At it, the positions below `path[depth]` are untried.
    `totals[d]` adds up the first d amounts taken.
    """
    (path, totals, matches_before), (size, low, high), (depth, matches) = trail, goal, place
    work = 0
    while depth >= 0 and work < min(most_work, budget):
        work += 1
        left, least, most = size - depth, low - totals[depth], high - totals[depth]
        item = path[depth] - 1
        if item >= 0 and amounts[item] + sums[left - 1] > most:
            item = bisect_right(amounts, most - sums[left - 1], 0, item) - 1
        if left == 2 and item > 0:
            partner = bisect_right(amounts, least - amounts[item] - 1, 0, item)
            while partner < item:
                pair = amounts[item] + amounts[partner]
                if (pair >= least) & (pair <= most):  # One branch, which is seldom taken.
                    break
                partner += pair < least
                item -= pair > most
                work += 1
            item = item if partner < item else -1
        if item < left - 1 or sums[item + 1] - sums[item + 1 - left] < least:
            depth -= 1
            # Where an amount led to no match, its equals would lead to none either.
            if depth >= 0 and matches_before[depth] == matches:
                while path[depth] > 0 and amounts[path[depth] - 1] == amounts[path[depth]]:
                    path[depth] -= 1
        elif left > 1:
            path[depth], path[depth + 1], matches_before[depth] = item, item, matches
            totals[depth + 1] = totals[depth] + amounts[item]
            depth += 1
        elif counting:
            matches += item + 1 - bisect_right(amounts, least - 1, 0, item)
            path[depth] = 0
        else:
            path[depth] = item
            return depth, matches + 1, work
    return depth, matches, work


descend = Tiered(_descend, 1_000_000, compile_seconds=1)


class Backtracker:
    """Drives `descend` over one size after another. Matches come in falling order of their positions."""

    def __init__(self, instance: Instance, control: Control) -> None:
        self.instance, self.control = instance, control
        self.matches = 0
        self.size, self._depth = 0, -1
        # Amounts that overflow a machine word stay in lists, and in the interpreter.
        self._words: Any = partial(array, "q") if (fits := instance.fits_words()) else list
        self._descend: Any = descend if fits else descend.interpret
        self._numbers = self._words(instance.amounts), self._words(instance.sums)
        self._trail = tuple(self._words([0] * (max(instance.sizes, default=0) + 1)) for _ in range(3))

    @property
    def finished(self) -> bool:
        return self._depth < 0

    def begin(self, size: int) -> None:
        """Start on the matches of `size` amounts, which is at least one."""
        self.size, self._depth, self.matches = size, 0, 0
        self._trail[0][0] = len(self.instance.amounts)

    def place(self) -> tuple[int, int, int, list[list[int]]]:
        """Return where the search stands, as plain data."""
        return self.size, self._depth, self.matches, [list(each[: self.size + 1]) for each in self._trail]

    def resume(self, place: Any) -> None:
        self.size, self._depth, self.matches, trail = place
        for own, saved in zip(self._trail, trail, strict=True):
            own[: len(saved)] = self._words(saved)

    def advance(self, budget: int, *, counting: bool = False) -> tuple[Match | None, int]:
        """Work for a step at most. Return the next match if it was reached, and the work done."""
        goal, before = (self.size, self.instance.low, self.instance.high), self.matches
        self._depth, self.matches, work = self._descend(
            *self._numbers, self._trail, goal, (self._depth, before), counting, min(budget, self.control.nodes_left)
        )
        self.control.tally.nodes += work
        return None if counting or self.matches == before else tuple(self._trail[0][: self.size]), work
