"""Find the invoices of one customer that add up to one payment.

A depth-first search chooses the greater amounts. The last few, the *tail*, are looked up in a sorted table of sums,
which serves all of the customer's payments.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, combinations_with_replacement
from math import comb

from clew.problems.reconciliation.solver.books import Books, Candidate

NODES_PER_STEP = 500
MOST_TAILS = 30_000
# Round amounts cannot make an odd sum, which bounds do not show but remainders do.
MODULUS = 2_000

# The first items of a candidate, their sum, and the place of the first item that may follow.
Head = tuple[Candidate, int, int]


class Account:
    """One customer's kinds, and the tables of their sums."""

    def __init__(self, books: Books, kinds: range) -> None:
        self.books, self.kinds = books, kinds
        self._tables: dict[int, tuple[list[int], list[Candidate]]] = {}

    def tail_length(self, size: int) -> int:
        """Choose how many items of a candidate to look up: half, if the table is not too large."""
        length = 1
        while length < size // 2 and comb(len(self.kinds) + length, length + 1) <= MOST_TAILS:
            length += 1
        return length

    def tails(self, length: int) -> tuple[list[int], list[Candidate]]:
        """Return the sums of so many items, ascending, and the items."""
        if length not in self._tables:
            amounts = self.books.amounts[self.kinds.start : self.kinds.stop]
            sums = list(map(sum, combinations_with_replacement(amounts, length)))
            tails = list(combinations_with_replacement(self.kinds, length))
            order = sorted(range(len(sums)), key=sums.__getitem__)
            self._tables[length] = [sums[at] for at in order], [tails[at] for at in order]
        return self._tables[length]


class Sums:
    """The candidates that an account has `among` some invoices, for a sum from `low` to `high`."""

    def __init__(self, account: Account, among: int, low: int, high: int) -> None:
        books = account.books
        self._account, self._low, self._high = account, low, high
        self._stock = {kind: (books.invoices[kind] & among).bit_count() for kind in account.kinds}
        self._items = [kind for kind, count in self._stock.items() for _ in range(count)]
        self._amounts = [books.amounts[kind] for kind in self._items]
        self._before = list(accumulate(self._amounts, initial=0))

    def allows(self, size: int) -> bool:
        """Say whether the least and the greatest sum of so many items enclose the target."""
        before = self._before
        return size < len(before) and before[size] >= self._low and before[-1] - before[-1 - size] <= self._high

    def of_size(self, size: int) -> Iterator[Candidate | int]:
        """Yield each candidate of so many items once. Between them, yield counts of the nodes visited."""
        if not self.allows(size):
            return
        length = self._account.tail_length(size)
        sums, tails = self._account.tails(length)
        stack: list[Head] = [((), 0, 0)]
        nodes = 0
        while stack:
            head, total, start = stack.pop()
            if len(head) + length < size:
                stack += self._longer(head, total, start, size - len(head))
            else:
                found = tails[bisect_left(sums, self._low - total) : bisect_right(sums, self._high - total)]
                for tail in found:
                    if (not head or head[-1] <= tail[0]) and self._is_in_stock(head + tail, tail):
                        yield head + tail
                nodes += len(found) // 8
            nodes += 1
            if nodes >= NODES_PER_STEP or not stack:
                yield nodes
                nodes = 0

    def _longer(self, head: Candidate, total: int, start: int, left: int) -> Iterator[Head]:
        """Add one of the `left` items that a head lacks, in each way that leaves the others a chance."""
        items, amounts, before, remainders = self._items, self._amounts, self._before, self._remainders
        lack, room = self._low - total, self._high - total
        greatest = room - (before[-1] - before[-left])
        for at in range(start, len(items) - left + 1):
            if before[at + left] - before[at] < lack:
                break
            is_new = at == start or items[at] != items[at - 1]
            if is_new and amounts[at] <= greatest and remainders[at + 1] >> (room - amounts[at]) % MODULUS & 1:
                yield (*head, items[at]), total + amounts[at], at + 1

    def _is_in_stock(self, candidate: Candidate, kinds: Candidate) -> bool:
        return all(candidate.count(kind) <= self._stock[kind] for kind in kinds)

    @cached_property
    def _remainders(self) -> list[int]:
        """Bit r of entry i says whether the items from i on can fill a gap to `high` that leaves the remainder r."""
        everything = (1 << MODULUS) - 1
        remainders = [(1 << min(self._high - self._low + 1, MODULUS)) - 1]
        for amount in reversed(self._amounts):
            shifted = remainders[-1] << amount % MODULUS
            remainders.append(remainders[-1] | shifted & everything | shifted >> MODULUS)
        return remainders[::-1]
