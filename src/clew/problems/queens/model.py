"""The textbook model of N-Queens."""

from collections.abc import Iterator, Mapping

from clew.engines.builtin import Builtin
from clew.engines.request import TREE_VERBS
from clew.errors import whole_number

Placed = tuple[int, ...]


class Queens(Builtin[Placed, int]):
    """Place `n` queens on an n x n board so that none attacks another. A solution is the columns by row."""

    graded = True
    _verbs = (*TREE_VERBS, "layers")

    def __init__(self, n: int, *, fixed: Mapping[int, int] | None = None) -> None:
        self.n = whole_number("n", n)
        self.fixed = dict(fixed or {})

    def root(self) -> Placed:
        return ()

    def children(self, placed: Placed) -> Iterator[tuple[int, Placed]]:
        if len(placed) < self.n:
            for col in range(self.n):
                yield col, placed + (col,)

    def promising(self, placed: Placed) -> bool:
        row = len(placed) - 1
        return all(placed[r] != placed[row] and abs(placed[r] - placed[row]) != row - r for r in range(row))

    def is_solution(self, placed: Placed) -> bool:
        return len(placed) == self.n
