"""The textbook 0-1 knapsack: take or leave each item, the most valuable by weight first, under a fractional bound."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from clew.errors import InputError
from clew.formats.amounts import Amount, Scale, exact, exact_all, written
from clew.formats.text import Source, name_of
from clew.problems.knapsack.densities import densest_first
from clew.problems.preparation import prepare
from clew.problems.settled import Settled
from clew.search.builtin import Builtin
from clew.search.goals import BEST, TREE_GOALS


class Packing(NamedTuple):
    """The first `level` items are decided. `fresh` is false if the last was left out: the parent packed the same."""

    level: int
    profit: int
    weight: int
    fresh: bool


class Knapsack(Settled, Builtin[Packing, bool]):
    """Choose the items of greatest total value whose weights fit the capacity.

    `values` and `weights` are sequences, or mappings by id. A solution is the indexes or ids of the items taken.

    >>> import clew
    >>> result = clew.best(Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16))
    >>> result.value, result.solution
    (90, (0, 2))
    """

    _goals = (BEST, *TREE_GOALS)
    _solver = "clew.problems.knapsack.solver.specialist"
    _settled = ("values", "weights", "capacity")
    expand_solutions = True

    def __init__(self, values: Any, weights: Any, capacity: Any) -> None:
        self._ids, worth = exact_all(values, "values")
        weight_ids, load = exact_all(weights, "weights")
        self.values = tuple(worth.amounts)
        self.weights = _aligned(load.amounts, weight_ids, self._ids, len(self.values))
        self.capacity = exact(capacity, "capacity", load)
        if self.capacity < 0:
            raise InputError(f"capacity must be zero or more, not {written(self.capacity)}")
        # The search sees whole numbers, of these units.
        value_scale, weight_scale = Scale.of(self.values), Scale.of(self.weights)
        self._value_unit, self._weight_unit = (1 if each == Scale() else each for each in (value_scale, weight_scale))
        self._whole_values, self._whole_weights = value_scale.wholes(self.values), weight_scale.wholes(self.weights)
        self._capacity = weight_scale.whole(self.capacity)
        self._n = len(self.values)

    @classmethod
    def from_file(cls, path: Source, *, capacity: Any = None, instance: str | int | None = None, **layout: Any) -> Self:
        """Read a spreadsheet, which needs a `capacity`, or a published benchmark.

        In a file of many, `instance` is the name of one, or its number from 1. `layout` may hold `value_column`,
        `weight_column`, `id_column`, `sheet`, `separator`, `decimal` and `keep_totals`.
        """
        from clew.formats.knapsacks import read_knapsacks

        found = read_knapsacks(path, instance=instance, **layout)
        if len(found) > 1:
            raise InputError(f"{name_of(path)} holds {len(found):,} instances: choose one with `instance`")
        return cls(*found[0].by_id(), found[0].limit(capacity))

    def root(self) -> Packing:
        return Packing(0, 0, 0, True)

    def children(self, packing: Packing) -> Iterator[tuple[bool, Packing]]:
        level, profit, weight, _ = packing
        if level < self._n:
            yield True, Packing(level + 1, profit + self._profits[level], weight + self._weights[level], True)
            yield False, Packing(level + 1, profit, weight, False)

    def promising(self, packing: Packing) -> bool:
        return packing.weight <= self._capacity

    def is_solution(self, packing: Packing) -> bool:
        return packing.fresh

    def value(self, packing: Packing) -> Amount:
        return packing.profit * self._value_unit

    def bound(self, packing: Packing) -> Amount:
        """Fill the room that is left, densest items first, and top it up with a fraction of the next."""
        profit, room = packing.profit, self._capacity - packing.weight
        for level in range(packing.level, self._n):
            if self._profits[level] <= 0:
                break
            if self._weights[level] > room:
                profit += room * self._profits[level] // self._weights[level]
                break
            profit += self._profits[level]
            room -= self._weights[level]
        return profit * self._value_unit

    def answer(self, packing: Packing, moves: tuple[bool, ...]) -> tuple[Any, ...]:
        return self._solution(sorted([self._order[level] for level, taken in enumerate(moves) if taken]))

    def label(self, packing: Packing) -> str:
        """Profit, weight and bound. A packing that is too heavy has no bound."""
        bound = written(self.bound(packing)) if self.promising(packing) else "-"
        return f"{written(self.value(packing))}\n{written(packing.weight * self._weight_unit)}\n{bound}"

    def __repr__(self) -> str:
        values, weights = (
            list(each) if self._ids is None else dict(zip(self._ids, each, strict=True))
            for each in (self.values, self.weights)
        )
        return f"Knapsack({values!r}, {weights!r}, {self.capacity!r})"

    @cached_property
    def _order(self) -> list[int]:
        """Level k decides the item `_order[k]`. The specialists need no levels, so these are made on demand."""
        return prepare(self._n, lambda: densest_first(self._whole_values, self._whole_weights))

    @cached_property
    def _profits(self) -> list[int]:
        return prepare(self._n, lambda: [self._whole_values[item] for item in self._order])

    @cached_property
    def _weights(self) -> list[int]:
        return prepare(self._n, lambda: [self._whole_weights[item] for item in self._order])

    def _identity(self) -> object:
        return repr(self._ids), repr(self.values), repr(self.weights), repr(self.capacity)

    def _solution(self, items: list[int]) -> tuple[Any, ...]:
        """Name the items at these indexes."""
        return tuple(items if self._ids is None else (self._ids[item] for item in items))


def _aligned(
    weights: Sequence[Amount], own_ids: tuple[Any, ...] | None, ids: tuple[Any, ...] | None, count: int
) -> tuple[Amount, ...]:
    """Check the weights, and put them in the order of the values."""
    if len(weights) != count:
        raise InputError(f"there are {count:,} values but {len(weights):,} weights")
    if (own_ids is None) != (ids is None):
        raise InputError("give values and weights alike: both as sequences, or both by id")
    if own_ids is not None and ids is not None:
        by_id = dict(zip(own_ids, weights, strict=True))
        if missing := [each for each in ids if each not in by_id]:
            raise InputError(f"{missing[0]!r} has a value but no weight")
        weights = [by_id[each] for each in ids]
    if (least := min(weights, default=0)) < 0:
        item = weights.index(least)
        raise InputError(f"weights[{ids[item] if ids else item!r}] must be zero or more, not {written(least)}")
    return tuple(weights)
