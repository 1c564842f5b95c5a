"""A group's packings as clauses. CaDiCaL learns from one search for the next, but is slow among equal invoices.

A payment makes one *choice*, each with a variable: the invoices of a listed candidate, none, or an unlisted candidate.
The last takes no invoices here, so it can serve to rule assignments out, but not to find one.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, count, product
from math import comb, prod
from typing import TYPE_CHECKING, NamedTuple

from clew.kernels.bitsets import members
from clew.problems.reconciliation.solver.books import Books, Candidate
from clew.problems.reconciliation.solver.packing import Assignment, Work
from clew.problems.reconciliation.solver.payments import Domain, Payment

if TYPE_CHECKING:
    from clew.search.sat import Sat

MOST_CHOICES = 50_000
CONFLICTS_PER_STEP = 300
_UNLISTED = -1


class _Choice(NamedTuple):
    variable: int
    candidate: Candidate = ()


class Clauses:
    """The searches of one group share this, and may take turns at it."""

    def __init__(self, books: Books, payments: list[Payment]) -> None:
        self._books, self._payments = books, payments
        self._variables = count(1)
        # For each payment, its choices, by the invoices that they take.
        self._choices: dict[Payment, dict[int, _Choice]] = {}
        # Entry n is true if more than n payments are unmatched.
        self._more_unmatched: list[int] = []
        self._sat: Sat | None = None
        self._loading = self._load()

    def solve(self, domains: dict[Payment, Domain], fixed: Assignment, unmatched: int) -> Work[Assignment | None]:
        """As `Packing.solve`, but where the clauses cannot tell, this idles for ever."""
        for _ in self._loading:
            yield 1
        if (sat := self._sat) is not None:
            assumed = [*(-more for more in self._more_unmatched[unmatched:]), *self._restrictions(domains, fixed)]
            listed = [-self._choices[payment][_UNLISTED].variable for payment in domains if payment.unlisted]
            if (yield from self._is_satisfiable(sat, assumed + listed)):
                true = set(sat.true_variables())
                choices = ((payment, *choice) for payment in domains for choice in self._choices[payment].items())
                return fixed | {payment: taken for payment, taken, choice in choices if choice.variable in true}
            if not listed or not (yield from self._is_satisfiable(sat, assumed)):
                return None
        while True:
            yield 0

    def _restrictions(self, domains: dict[Payment, Domain], fixed: Assignment) -> Iterator[int]:
        for payment, taken in fixed.items():
            yield self._choices[payment][taken if taken in self._choices[payment] else _UNLISTED].variable
        paid = sum(fixed.values())
        for payment, domain in domains.items():
            for taken, (variable, candidate) in self._choices[payment].items():
                if not (domain.sizes if taken == _UNLISTED else payment.allows(domain, candidate) and not taken & paid):
                    yield -variable

    def _is_satisfiable(self, sat: "Sat", assumed: list[int]) -> Work[bool]:
        while (verdict := sat.advance(CONFLICTS_PER_STEP, assumed)) is None:
            yield CONFLICTS_PER_STEP
        return verdict

    def _load(self) -> Iterator[object]:
        """Make the solver, unless the clauses would be too many."""
        size = len(self._payments) ** 2 // 10
        for payment in self._payments:
            size += sum(prod(comb(len(own), n) for own, n in self._stock(payment, each)) for each in payment.listed)
            if size > MOST_CHOICES:
                return
            yield ()
        from clew.search.sat import Sat

        sat = Sat(elim=0)
        yield from sat.load(self._clauses())
        self._sat = sat

    def _stock(self, payment: Payment, candidate: Candidate) -> Iterator[tuple[list[int], int]]:
        """For each kind of a candidate, yield the invoices to choose from, each as a mask, and how many to choose."""
        for kind, copies in Counter(candidate).items():
            yield [1 << invoice for invoice in members(self._books.invoices[kind] & payment.due)], copies

    def _clauses(self) -> Iterator[list[int]]:
        takers: dict[int, list[int]] = {}
        for payment in self._payments:
            choices = self._choices[payment] = {0: _Choice(next(self._variables))}
            choices |= {_UNLISTED: _Choice(next(self._variables))} if payment.unlisted else {}
            for candidate in payment.listed:
                for parts in product(*(combinations(*kind) for kind in self._stock(payment, candidate))):
                    taken, variable = sum(map(sum, parts)), next(self._variables)
                    choices[taken] = _Choice(variable, candidate)
                    for invoice in members(taken):
                        takers.setdefault(invoice, []).append(variable)
            variables = [variable for variable, _ in choices.values()]
            yield variables
            yield from self._at_most_one(variables)
            yield from self._count_unmatched(choices[0].variable)
        for variables in takers.values():
            yield from self._at_most_one(variables)

    def _at_most_one(self, variables: list[int]) -> Iterator[list[int]]:
        """Each variable sets a rung of a ladder, which sets those above and forbids their variables."""
        below = variables[0]
        for variable in variables[1:]:
            rung = next(self._variables)
            yield from ([-below, -variable], [-below, rung], [-variable, rung])
            below = rung

    def _count_unmatched(self, unmatched: int) -> Iterator[list[int]]:
        """Add one payment to a sequential counter."""
        before = self._more_unmatched
        after = self._more_unmatched = [next(self._variables) for _ in range(len(before) + 1)]
        yield [-unmatched, after[0]]
        for level, variable in enumerate(before):
            yield from ([-variable, after[level]], [-variable, -unmatched, after[level + 1]])
