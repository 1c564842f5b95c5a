"""Depth-first search with forward checking over an `Opening`.

A row's *domain* is the columns still open to its queen. The same code runs in the interpreter, on lists of integers
of any length, and compiled, on arrays of words. Both visit the same nodes, so a walk may change over at any moment.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from clew.kernels.bitsets import popcount, trailing_zeros
from clew.problems.queens.model import Queens
from clew.problems.queens.solver.opening import Opening
from clew.search.tiering import Tier, rehearsal

# The rows that have no queen yet, each with its domain.
Domains = tuple[tuple[int, int], ...]

WIDEST_COMPILED = 62

TIER = Tier("queens walk", rehearsal("first", Queens(4), engine="specialist"), compile_seconds=1.5)


class Stack(NamedTuple):
    """Level d of `rows` and `domains` starts at d * size, and lists the size - d rows that then have no queen.

    Attributes:
        picks: For each level, where the row being tried is listed. Its domain is the columns not yet tried.
        queens: For each row, its column.
        starts: For each row, the column from which to try them, going round.
    """

    rows: Any
    domains: Any
    picks: Any
    queens: Any
    starts: Any


def descend(stack: Stack, depth: int, spared: Any, width: int, in_order: bool, budget: int, boards: Any) -> Any:
    """Go on from `depth` until the nodes are spent or `boards` is full; if it is empty, only count.

    Return the new depth, which is -1 at the end, the nodes, and the boards found.
    """
    rows, domains, picks, queens, starts = stack
    size, nodes, found = len(picks), 0, 0
    while depth >= 0:
        pick = picks[depth]
        free, row = domains[pick], rows[pick]
        if free == 0:
            depth -= 1
            continue
        if nodes == budget or 0 < len(boards) <= found * size:
            break
        col = trailing_zeros(free >> starts[row] << starts[row] or free)
        domains[pick], queens[row] = free ^ (1 << col), col
        nodes += 1
        if depth < size - 1:
            picks[depth + 1] = narrow(rows, domains, size, depth, pick, spared[row * width + col], in_order)
            depth += picks[depth + 1] >= 0
            continue
        for index in range(min(size, len(boards))):
            boards[found * size + index] = queens[index]
        found += 1
    return depth, nodes, found


def narrow(rows: Any, domains: Any, size: int, depth: int, pick: int, spared: Any, in_order: bool) -> int:
    """Write the next level. Return where its row with the fewest columns is listed, or its first; -1 at a dead end."""
    level, left = (depth + 1) * size, size - depth - 1
    best, fewest, once, twice = level, 1 << 30, 0, 0
    for at in range(level, level + left):
        above = at - size + (at - size >= pick)
        row = rows[above]
        domain = domains[above] & spared[row]
        if domain == 0:
            return -1
        rows[at], domains[at] = row, domain
        twice |= once & domain
        once |= domain
        if popcount(domain) < fewest:
            best, fewest = at, popcount(domain)
    if popcount(once) < left:
        return -1
    if in_order:
        return level
    if fewest > 1 and popcount(once) == left and once != twice:
        # Every column is needed, and this one is open to a single row.
        best, column = level, 1 << trailing_zeros(once ^ twice)
        while domains[best] & column == 0:
            best += 1
        domains[best] = column
    return best


class _Spared(dict[int, list[int]]):
    """An opening's table, worked out as it is needed. That of a wide board is too large to keep."""

    def __init__(self, opening: Opening) -> None:
        self._opening = opening

    def __missing__(self, square: int) -> list[int]:
        width = len(self._opening.cols)
        masks = self._opening.spared(*divmod(square, width))
        if width <= WIDEST_COMPILED:
            self[square] = masks
        return masks


class Walk:
    """The boards within some domains. With `in_order`, and no `starts`, they come in rising order."""

    def __init__(self, opening: Opening, domains: Domains, in_order: bool = False, starts: Sequence[int] = ()) -> None:
        self._opening, self._in_order, self._depth = opening, in_order, 0
        self._size, rows = len(domains), len(opening.rows)
        deeper = [0] * (self._size * (self._size - 1))
        sizes = [domain.bit_count() for _, domain in domains]
        self._stack = Stack(
            rows=[row for row, _ in domains] + deeper,
            domains=[domain for _, domain in domains] + deeper,
            picks=[0 if in_order else sizes.index(min(sizes))] * self._size,
            queens=[0] * rows,
            starts=list(starts) or [0] * rows,
        )
        self._descend: Any = descend
        self._spared: Any = _Spared(opening)
        self.compiled = False

    @property
    def done(self) -> bool:
        return self._depth < 0

    def compile(self) -> None:
        """Go on in compiled code. The opening has at most `WIDEST_COMPILED` columns."""
        TIER.wait()
        import numpy as np

        from clew.kernels.twins import compiled_twin

        self._stack = Stack(*(np.array(each, np.int64) for each in self._stack))
        self._descend, self._spared, self.compiled = compiled_twin(descend), self._opening.table, True

    def count(self, budget: int) -> tuple[int, int]:
        """Spend up to `budget` nodes. Return the nodes and the number of boards."""
        return self._advance(budget, self._words(0))

    def collect(self, budget: int, most: int) -> tuple[int, list[tuple[int, ...]]]:
        """As `count`, but return up to `most` boards, by open row and column. The walk began with every open row."""
        boards = self._words(most * self._size)
        nodes, found = self._advance(budget, boards)
        columns = boards[: found * self._size]
        return nodes, list(zip(*[iter(columns.tolist() if self.compiled else columns)] * self._size, strict=True))

    def rest(self) -> list[Domains]:
        """Return what is left, as the beginnings of other walks."""
        rows, domains, picks, *_ = self._stack
        return [
            tuple(
                (int(rows[at]), int(domains[at])) for at in range(level * self._size, (level + 1) * self._size - level)
            )
            for level in reversed(range(self._depth + 1))
            if domains[picks[level]]
        ]

    def _advance(self, budget: int, boards: Any) -> tuple[int, int]:
        width = len(self._opening.cols)
        self._depth, nodes, found = self._descend(
            self._stack, self._depth, self._spared, width, self._in_order, budget, boards
        )
        return nodes, found

    def _words(self, size: int) -> Any:
        if not self.compiled:
            return [0] * size
        import numpy as np

        return np.empty(size, np.int64)
