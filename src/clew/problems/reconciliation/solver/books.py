"""Invoices as the solver sees them.

Invoices are numbered from the oldest, and a set of them is a mask. Those of one customer and one amount are a *kind*.
A *candidate* says how many of each kind a payment takes, and not which: it is a sorted tuple of kinds.

That loses nothing. A payment that may take an invoice may take any older one of its kind. So a payment that takes the
newest that it can leaves the others no worse off, and neither does the earliest payment that takes the oldest.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from clew.kernels.bitsets import members

Candidate = tuple[int, ...]


class Books:
    """Some invoices, each as its customer, day and whole amount, oldest first.

    Attributes:
        amounts, invoices: For each kind, its amount and the mask of its invoices.
        accounts: For each customer, the range of its kinds, whose amounts descend.
        kinds, days: For each invoice, its kind and its day.
    """

    def __init__(self, invoices: Sequence[tuple[Hashable, float, int]]) -> None:
        owed: dict[Hashable, set[int]] = {}
        for customer, _, amount in invoices:
            owed.setdefault(customer, set()).add(amount)
        kinds: dict[tuple[Hashable, int], int] = {}
        self.accounts: dict[Hashable, range] = {}
        for customer, amounts in owed.items():
            self.accounts[customer] = range(len(kinds), len(kinds) + len(amounts))
            for amount in sorted(amounts, reverse=True):
                kinds[customer, amount] = len(kinds)
        self.amounts = [amount for _, amount in kinds]
        self.kinds = [kinds[customer, amount] for customer, _, amount in invoices]
        self.days = [day for _, day, _ in invoices]
        self.invoices = [0] * len(kinds)
        for number, kind in enumerate(self.kinds):
            self.invoices[kind] |= 1 << number

    def candidate(self, taken: int) -> Candidate:
        return tuple(sorted(self.kinds[invoice] for invoice in members(taken)))

    def total(self, kinds: Iterable[int]) -> int:
        return sum(map(self.amounts.__getitem__, kinds))

    def has(self, candidate: Candidate, among: int) -> bool:
        """Say whether the invoices `among` are enough for a candidate."""
        return all((self.invoices[kind] & among).bit_count() >= count for kind, count in Counter(candidate).items())

    def newest(self, candidate: Candidate, among: int) -> int:
        """Choose invoices for a candidate, for which there must be enough."""
        taken = 0
        for kind in candidate:
            taken |= 1 << (self.invoices[kind] & among & ~taken).bit_length() - 1
        return taken

    def oldest(self, candidate: Candidate, among: int) -> int:
        """As `newest`."""
        taken = 0
        for kind in candidate:
            taken |= 1 << next(members(self.invoices[kind] & among & ~taken))
        return taken
