"""The textbook sum of subsets: take or leave each amount, least first, while the target stays in reach.

A *match* is a subset of at most `max_items` whose sum is within `tolerance` of the target.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple, Self

from clew.errors import InputError, whole_number
from clew.formats.amounts import Amount, Scale, exact, exact_all, written
from clew.formats.text import Source
from clew.problem import Problem
from clew.problems.settled import Settled
from clew.search.builtin import Builtin, is_unchanged
from clew.search.goals import BEST, COUNT, ESTIMATE, FIRST, SOLUTIONS
from clew.search.request import Request


class Choice(NamedTuple):
    """The first `level` amounts are decided. `fresh` is false if the last was left out: the parent chose the same."""

    level: int
    total: int
    size: int
    fresh: bool


class SubsetSum(Settled, Builtin[Choice, bool]):
    """Find the amounts that add up to a target. Equal amounts count as different items.

    `amounts` is a sequence, or a mapping by id. A solution is the indexes or ids of the amounts taken. `best` gives
    the match of fewest items, and their number as its value. With `nearest`, it gives the subset whose sum is
    closest to the target, and the distance as its value.

    >>> import clew
    >>> sorted(clew.solutions(SubsetSum({"A": "120.00", "B": "(45.00)", "C": 75, "D": 30}, 75)))
    [('A', 'B'), ('C',)]
    """

    _goals = (SOLUTIONS, FIRST, BEST, COUNT, ESTIMATE)
    _solver = "clew.problems.subset_sum.solver.specialist"
    _settled = ("amounts", "target", "max_items", "tolerance", "nearest")
    minimize = True

    def __init__(
        self, amounts: Any, target: Any, *, max_items: int | None = None, tolerance: Any = 0, nearest: bool = False
    ) -> None:
        self._ids, column = exact_all(amounts, "amounts")
        self.amounts = tuple(column.amounts)
        self.target = exact(target, "target", column)
        self.max_items = None if max_items is None else whole_number("max_items", max_items)
        self.tolerance = exact(tolerance, "tolerance", column)
        self.nearest = bool(nearest)
        if self.nearest:
            self._goals = (BEST, SOLUTIONS, FIRST, COUNT, ESTIMATE)
        if self.tolerance < 0:
            raise InputError(f"tolerance must be zero or more, not {written(self.tolerance)}")
        if self.nearest and not is_unchanged(self):
            raise InputError("`nearest` has a model of its own, which would ignore the methods of a subclass")

        # The search sees whole numbers, in the order of its decisions: level k decides the item `_order[k]`.
        scale = Scale.of([*self.amounts, self.target, self.tolerance])
        wholes = scale.wholes(self.amounts)
        self._n = len(wholes)
        self._order = sorted(range(self._n), key=wholes.__getitem__)
        self._sorted = [wholes[item] for item in self._order]
        self._target, slack = scale.wholes([self.target, self.tolerance])
        self._low, self._high = self._target - slack, self._target + slack
        self._most = self._n if self.max_items is None else min(self._n, self.max_items)
        self._unit = 1 if scale == Scale() else scale
        # The least and the most that the amounts from each level on can add.
        self._fall = [*accumulate((min(each, 0) for each in reversed(self._sorted)), initial=0)][::-1]
        self._rise = [*accumulate((max(each, 0) for each in reversed(self._sorted)), initial=0)][::-1]
        self.expand_solutions = slack > 0 or min(wholes, default=1) <= 0

    @classmethod
    def from_file(
        cls,
        path: Source,
        *,
        target: Any,
        max_items: int | None = None,
        tolerance: Any = 0,
        nearest: bool = False,
        **layout: Any,
    ) -> Self:
        """Read the amounts from a spreadsheet or a list of numbers.

        `layout` may hold `column`, `minus_column`, `minus_where` and the keywords of any table, such as `where`.
        """
        from clew.formats.ledgers import read_ledger

        ledger = read_ledger(path, **layout)
        target, tolerance = exact(target, "target", ledger.figures), exact(tolerance, "tolerance", ledger.figures)
        return cls(ledger.amounts(), target, max_items=max_items, tolerance=tolerance, nearest=nearest)

    def root(self) -> Choice:
        return Choice(0, 0, 0, True)

    def children(self, choice: Choice) -> Iterator[tuple[bool, Choice]]:
        level, total, size, _ = choice
        if level < self._n:
            yield True, Choice(level + 1, total + self._sorted[level], size + 1, True)
            yield False, Choice(level + 1, total, size, False)

    def promising(self, choice: Choice) -> bool:
        level, total, size, _ = choice
        if self.is_solution(choice):
            return True
        if level == self._n or size >= self._most:
            return False
        in_reach = total + self._fall[level] <= self._high and total + self._rise[level] >= self._low
        return in_reach and (self._sorted[level] < 0 or total + self._sorted[level] <= self._high)

    def is_solution(self, choice: Choice) -> bool:
        return choice.fresh and self._low <= choice.total <= self._high and choice.size <= self._most

    def value(self, choice: Choice) -> Amount:
        return choice.size

    def bound(self, choice: Choice) -> Amount:
        return choice.size + 1

    def answer(self, choice: Choice, moves: tuple[bool, ...]) -> tuple[Any, ...]:
        return self._solution([level for level, taken in enumerate(moves) if taken])

    def label(self, choice: Choice) -> str:
        return written(choice.total * self._unit)

    def __repr__(self) -> str:
        amounts = list(self.amounts) if self._ids is None else dict(zip(self._ids, self.amounts, strict=True))
        keywords = "" if self.max_items is None else f", max_items={self.max_items}"
        keywords += f", tolerance={self.tolerance!r}" * bool(self.tolerance) + ", nearest=True" * self.nearest
        return f"SubsetSum({amounts!r}, {self.target!r}{keywords})"

    def _identity(self) -> object:
        return repr(self._ids), repr((self.amounts, self.target, self.tolerance)), self.max_items, self.nearest

    def _solution(self, levels: Iterable[int]) -> tuple[Any, ...]:
        """Name the items that these levels decide, in the user's order."""
        items = sorted(self._order[level] for level in levels)
        return tuple(items if self._ids is None else (self._ids[item] for item in items))

    def _model(self, request: Request) -> Problem[Any, Any]:
        return _NearestSum(self) if self.nearest and request.goal is BEST else self


class _NearestSum(SubsetSum):
    """Every subset is a solution, and its value is how far its sum is from the target."""

    def __init__(self, problem: SubsetSum) -> None:
        vars(self).update(vars(problem), expand_solutions=True)

    def promising(self, choice: Choice) -> bool:
        return choice.size <= self._most

    def is_solution(self, choice: Choice) -> bool:
        return choice.fresh

    def value(self, choice: Choice) -> Amount:
        return abs(choice.total - self._target) * self._unit

    def bound(self, choice: Choice) -> Amount:
        gap = self._target - choice.total
        return max(0, self._fall[choice.level] - gap, gap - self._rise[choice.level]) * self._unit
