"""All subsets of some items: the smallest backtracking search there is."""

from collections.abc import Iterable, Iterator
from typing import Any

from clew.errors import InputError
from clew.problems.settled import Settled
from clew.search.builtin import Builtin
from clew.search.goals import COUNT, ESTIMATE, FIRST, SOLUTIONS


class Subsets(Settled, Builtin[int, bool]):
    """Take or leave each item in turn. A solution is the tuple of items taken; equal items count as different.

    >>> import clew
    >>> list(clew.solutions(Subsets("ab")))
    [('a', 'b'), ('a',), ('b',), ()]
    """

    _goals = (SOLUTIONS, FIRST, COUNT, ESTIMATE)
    _solver = "clew.problems.subsets.solver"
    _settled = ("items",)

    def __init__(self, items: Iterable[Any]) -> None:
        if not isinstance(items, Iterable):
            raise InputError(f"items must be a collection, not {items!r}")
        self.items = tuple(items)
        self.n = len(self.items)

    def root(self) -> int:
        return 0

    def children(self, decided: int) -> Iterator[tuple[bool, int]]:
        yield True, decided + 1
        yield False, decided + 1

    def is_solution(self, decided: int) -> bool:
        return decided == self.n

    def answer(self, decided: int, moves: tuple[bool, ...]) -> tuple[Any, ...]:
        return tuple(item for item, taken in zip(self.items, moves, strict=True) if taken)

    def __repr__(self) -> str:
        return f"Subsets({self.items!r})"

    def _identity(self) -> object:
        return self.items
