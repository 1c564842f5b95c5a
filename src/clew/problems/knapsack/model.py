"""The textbook knapsack: take or leave each item, the most valuable by weight first, under a fractional bound.

An item of several copies has a level for each. To leave one is to leave the rest, so each packing is met once.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from clew.errors import InputError, whole_number
from clew.formats.amounts import Amount, Scale, are_plain_integers, exact, exact_all, written
from clew.formats.text import Source, name_of
from clew.problem import Problem
from clew.problems.knapsack.densities import densest_first
from clew.problems.knapsack.stock import optional_copies, places_of
from clew.problems.preparation import in_order, prepare
from clew.problems.settled import Settled
from clew.search.builtin import Builtin
from clew.search.goals import BEST, ESTIMATE, TREE_GOALS
from clew.search.protocol import Control, Search, Steps, StepSearch
from clew.search.request import Request


class Packing(NamedTuple):
    """The first `level` items are decided. `fresh` is false if the last was left out: the parent packed the same."""

    level: int
    profit: int
    weight: int
    fresh: bool


class Knapsack(Settled, Builtin[Packing, bool]):
    """Choose the items of greatest total value whose weights fit the capacity.

    `values`, `weights` and `quantities` are sequences, or mappings by id. A solution is the indexes or ids of the items
    taken, once for each copy. Every solution has the items that `required` names in that way.

    >>> import clew
    >>> result = clew.best(Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16))
    >>> result.value, result.solution
    (90, (0, 2))
    >>> clew.best(Knapsack([40, 30, 50, 10], [2, 5, 10, 5], 16, quantities=[3, 1, 1, 1], required=[3])).solution
    (0, 0, 0, 1, 3)
    """

    _goals = (BEST, *TREE_GOALS)
    _solver = "clew.problems.knapsack.solver.specialist"
    _settled = ("values", "weights", "capacity", "quantities", "required")
    expand_solutions = True

    def __init__(self, values: Any, weights: Any, capacity: Any, *, quantities: Any = None, required: Any = ()) -> None:
        self._ids, worth = exact_all(values, "values")
        weight_ids, load = exact_all(weights, "weights")
        self.values = tuple(worth.amounts)
        self.weights = self._aligned(load.amounts, weight_ids, "weight", "weights")
        self.capacity = exact(capacity, "capacity", load)
        if self.capacity < 0:
            raise InputError(f"capacity must be zero or more, not {written(self.capacity)}")
        # The search sees whole numbers, of these units.
        value_scale, self._whole_values = _in_units(self.values)
        weight_scale, self._whole_weights = _in_units(self.weights)
        self._value_unit, self._weight_unit = (1 if each == Scale() else each for each in (value_scale, weight_scale))
        self._capacity = weight_scale.whole(self.capacity)
        self.quantities = None if quantities is None else self._whole_quantities(quantities)
        self._required = places_of(required, self._ids or range(len(self.values)), self.quantities)
        self.required = self._names(self._required)
        self._required_profit = sum(self._whole_values[item] for item in self._required)
        self._room = self._capacity - sum(self._whole_weights[item] for item in self._required)
        # The copies of each item that are a matter of choice, unless there is just one of each.
        self._copies = None
        if self.quantities is not None or self.required:
            stock = self.quantities or [1] * len(self.values)
            self._copies = optional_copies(stock, self._required, self._whole_weights, self._room)
        self._n = len(self.values) if self._copies is None else sum(self._copies)

    @classmethod
    def from_file(cls, path: Source, *, capacity: Any = None, instance: str | int | None = None, **layout: Any) -> Self:
        """Read a spreadsheet, which needs a `capacity`, or a published benchmark.

        In a file of many, `instance` is the name of one, or its number from 1. `layout` may hold `value_column`,
        `weight_column`, `quantity_column`, `require_where` and the keywords of any table, such as `sheet`.
        """
        from clew.formats.knapsacks import read_knapsacks

        found = read_knapsacks(path, instance=instance, **layout)
        if len(found) > 1:
            raise InputError(f"{name_of(path)} holds {len(found):,} instances: choose one with `instance`")
        return cls(*found[0].by_id(), found[0].limit(capacity), **found[0].stock())

    def root(self) -> Packing:
        return Packing(0, self._required_profit, self._capacity - self._room, True)

    def children(self, packing: Packing) -> Iterator[tuple[bool, Packing]]:
        level, profit, weight, _ = packing
        if level < self._n:
            yield True, Packing(level + 1, profit + self._profits[level], weight + self._weights[level], True)
            yield False, Packing(self._next_item[level], profit, weight, False)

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
        items, level = [], 0
        for taken in moves:
            if taken:
                items.append(self._order[level])
            level = level + 1 if taken else self._next_item[level]
        return self._solution(items)

    def label(self, packing: Packing) -> str:
        """Profit, weight and bound. A packing that is too heavy has no bound."""
        bound = written(self.bound(packing)) if self.promising(packing) else "-"
        return f"{written(self.value(packing))}\n{written(packing.weight * self._weight_unit)}\n{bound}"

    def __repr__(self) -> str:
        def shown(column: Sequence[Amount]) -> str:
            return repr(list(column) if self._ids is None else dict(zip(self._ids, column, strict=True)))

        keywords = "" if self.quantities is None else f", quantities={shown(self.quantities)}"
        keywords += f", required={[*self.required]}" if self.required else ""
        return f"Knapsack({shown(self.values)}, {shown(self.weights)}, {self.capacity!r}{keywords})"

    @cached_property
    def _order(self) -> list[int]:
        """Level k decides the item `_order[k]`. The specialists need no levels, so these are made on demand."""
        items, copies = prepare(self._n, lambda: densest_first(self._whole_values, self._whole_weights)), self._copies
        return items if copies is None else prepare(self._n, lambda: [at for at in items for _ in range(copies[at])])

    @cached_property
    def _next_item(self) -> list[int]:
        """For each level, the first level of the next item."""
        if self._copies is None:
            return list(range(1, self._n + 1))
        ends = prepare(self._n, lambda: {item: level for level, item in enumerate(self._order, 1)})
        return prepare(self._n, lambda: [ends[item] for item in self._order])

    @cached_property
    def _profits(self) -> list[int]:
        return prepare(self._n, lambda: [self._whole_values[item] for item in self._order])

    @cached_property
    def _weights(self) -> list[int]:
        return prepare(self._n, lambda: [self._whole_weights[item] for item in self._order])

    def _identity(self) -> object:
        items = repr(self._ids), repr(self.values), repr(self.weights), repr(self.capacity)
        return items if self._copies is None else (*items, self._copies, self._required)

    def _specialist(self, request: Request) -> Search | None:
        if self._room < 0 and request.goal is not ESTIMATE:
            return StepSearch(self._explain_overweight)
        return super()._specialist(request)

    def _explain_overweight(self, control: Control) -> Steps:
        weight = written((self._capacity - self._room) * self._weight_unit)
        control.tally.reason = f"the items that must be taken weigh {weight}, which is more than the capacity"
        yield from ()

    def _scene(self, model: Problem[Any, Any]) -> Any:
        """The board has one of each item, and takes or leaves it."""
        return super()._scene(model) if self._copies is None else None

    def _solution(self, items: list[int]) -> tuple[Any, ...]:
        """Name the items at these indexes and those that are required, in the user's order."""
        return self._names(in_order(items + self._required))

    def _names(self, items: list[int]) -> tuple[Any, ...]:
        return tuple(items if self._ids is None else (self._ids[item] for item in items))

    def _whole_quantities(self, quantities: Any) -> tuple[int, ...]:
        ids, counts = exact_all(quantities, "quantities")
        aligned = self._aligned(counts.amounts, ids, "quantity", "quantities")
        return tuple(whole_number("a quantity", int(each) if each == int(each) else each) for each in aligned)

    def _aligned(self, given: list[Amount], own_ids: tuple[Any, ...] | None, one: str, name: str) -> tuple[Amount, ...]:
        """Check the weights or the quantities, and put them in the order of the values."""
        ids = self._ids
        if len(given) != len(self.values):
            raise InputError(f"there are {len(self.values):,} values but {len(given):,} {name}")
        if (own_ids is None) != (ids is None):
            raise InputError(f"give values and {name} alike: both as sequences, or both by id")
        if own_ids is not None and ids is not None:
            by_id = dict(zip(own_ids, given, strict=True))
            if missing := [each for each in ids if each not in by_id]:
                raise InputError(f"{missing[0]!r} has a value but no {one}")
            given = [by_id[each] for each in ids]
        if (least := min(given, default=0)) < 0:
            item = given.index(least)
            raise InputError(f"{name}[{ids[item] if ids else item!r}] must be zero or more, not {written(least)}")
        return tuple(given)


def _in_units(amounts: Sequence[Any]) -> tuple[Scale, list[int]]:
    """Return a unit in which the amounts are whole, and each in that unit."""
    if are_plain_integers(amounts):
        return Scale(), list(amounts)
    scale = Scale.of(amounts)
    return scale, scale.wholes(amounts)
