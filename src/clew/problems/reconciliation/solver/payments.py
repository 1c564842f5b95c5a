"""A payment's candidates. Those of few items are *listed* once; where more would be too many, they stay *unlisted*.

A set of one payment's listed candidates is a mask over their places in the list.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clew.problems.reconciliation.solver.books import Books, Candidate
from clew.problems.reconciliation.solver.sums import Account, Sums

MOST_LISTED = 2_000
MOST_LISTING_NODES = 200_000


class Rank(NamedTuple):
    """How likely a candidate is. The least is the likeliest."""

    inexact: bool
    size: int


class Domain(NamedTuple):
    """What a payment may take in one search.

    Attributes:
        listed: A set of listed candidates.
        sizes: The sizes of the unlisted candidates that are allowed.
        tolerance: How far an unlisted candidate may be from the payment.
        optional: Whether the payment may stay unmatched.
        banned: An unlisted candidate that is not allowed.
    """

    listed: int
    sizes: Sequence[int]
    tolerance: int
    optional: bool = True
    banned: Candidate = ()


class Payment:
    """A payment that may take the invoices `due` of any one of its `accounts`.

    Attributes:
        listed: Candidates, likeliest first.
        unlisted: The sizes that may have more.
        needs: For a kind, entry n is the set of listed candidates that take more than n of it.
        leads: For a kind, the set of listed candidates that begin with it.
    """

    def __init__(self, books: Books, accounts: list[Account], due: int, amount: int, tolerance: int) -> None:
        self.books, self.accounts, self.due, self.amount, self.tolerance = books, accounts, due, amount, tolerance
        self.listed: list[Candidate] = []
        self.unlisted: list[int] = []
        self.needs: dict[int, list[int]] = {}
        self.leads: dict[int, int] = {}
        self._places: dict[Candidate, int] = {}
        self._ranks: dict[Rank, int] = {}

    def list_candidates(self, max_items: int) -> Iterator[int]:
        """List whole sizes, the least first, until one takes too much work. Yield counts of nodes."""
        sums = self._sums(self.due, self.tolerance)
        sizes = [size for size in range(1, max_items + 1) if any(each.allows(size) for each in sums)]
        nodes = 0
        for done, size in enumerate(sizes):
            found = []
            for event in (event for each in sums for event in each.of_size(size)):
                if isinstance(event, int):
                    nodes += event
                    yield event
                else:
                    found.append(event)
                if size > 1 and (len(self.listed) + len(found) > MOST_LISTED or nodes > MOST_LISTING_NODES):
                    self.unlisted = sizes[done:]
                    break
            if self.unlisted:
                break
            self.listed += found
        self._index()

    def rank(self, candidate: Candidate) -> Rank:
        return Rank(self.books.total(candidate) != self.amount, len(candidate))

    def ranks(self) -> list[Rank]:
        """Return the ranks that may have candidates."""
        exactness = (False, True) if self.tolerance else (False,)
        return [*self._ranks, *(Rank(inexact, size) for inexact in exactness for size in self.unlisted)]

    def anything(self) -> Domain:
        return Domain((1 << len(self.listed)) - 1, self.unlisted, self.tolerance)

    def anything_but(self, candidate: Candidate) -> Domain:
        """The empty candidate stands for staying unmatched."""
        listed = self.anything().listed & ~(1 << self._places.get(candidate, len(self.listed)))
        return Domain(listed, self.unlisted, self.tolerance, bool(candidate), candidate)

    def only(self, rank: Rank) -> Domain:
        """Allow the candidates of one rank. If it is inexact and unlisted, the exact of its size come with them."""
        sizes = [rank.size] if rank.size in self.unlisted else []
        return Domain(self._ranks.get(rank, 0), sizes, self.tolerance * rank.inexact, optional=False)

    def allows(self, domain: Domain, candidate: Candidate) -> bool:
        if not candidate:
            return domain.optional
        if candidate in self._places:
            return bool(domain.listed >> self._places[candidate] & 1)
        is_near = abs(self.books.total(candidate) - self.amount) <= domain.tolerance
        return is_near and len(candidate) in domain.sizes and candidate != domain.banned

    def narrowed(self, listed: int, kinds: set[int], free: int) -> int:
        """Drop from a set of listed candidates those for which the `free` invoices lack one of these kinds."""
        for kind in kinds & self.needs.keys():
            stock = (self.books.invoices[kind] & free & self.due).bit_count()
            if stock < len(self.needs[kind]):
                listed &= ~self.needs[kind][stock]
        return listed

    def search_unlisted(self, domain: Domain, free: int) -> Iterator[Candidate | int]:
        """Yield the unlisted candidates that the `free` invoices allow, and counts of nodes."""
        sums = self._sums(free & self.due, domain.tolerance) if domain.sizes else []
        for size in domain.sizes:
            for each in sums:
                yield from (event for event in each.of_size(size) if event != domain.banned)

    def _sums(self, among: int, tolerance: int) -> list[Sums]:
        return [Sums(account, among, self.amount - tolerance, self.amount + tolerance) for account in self.accounts]

    def _index(self) -> None:
        self.listed.sort(key=self.rank)
        for place, candidate in enumerate(self.listed):
            bit, rank = 1 << place, self.rank(candidate)
            self._places[candidate] = place
            self._ranks[rank] = self._ranks.get(rank, 0) | bit
            self.leads[candidate[0]] = self.leads.get(candidate[0], 0) | bit
            for kind, count in Counter(candidate).items():
                needs = self.needs.setdefault(kind, [])
                needs += [0] * (count - len(needs))
                for fewer in range(count):
                    needs[fewer] |= bit
