"""Settle a *group*: payments that may compete for invoices, and with no others.

An assignment is *optimal* if none matches more payments. Each question about the optimal assignments is one packing.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import cast

from clew.kernels.bitsets import members
from clew.problems.reconciliation.solver.books import Books, Candidate
from clew.problems.reconciliation.solver.clauses import Clauses
from clew.problems.reconciliation.solver.packing import Assignment, Packing, Work
from clew.problems.reconciliation.solver.payments import Domain, Payment

NODES_PER_TURN = 2_000
# Backtracking ends most searches within so many steps for each payment. After that, it takes turns with CaDiCaL.
STEPS_ALONE, STEPS_PER_TURN = 4, 10


def in_turns(works: Iterable[Iterator[int]]) -> Iterator[int]:
    """Do all the works, so that a hard one holds up no other."""
    waiting = deque(works)
    while waiting:
        work, spent = waiting.popleft(), 0
        for nodes in work:
            yield nodes
            if (spent := spent + nodes) >= NODES_PER_TURN:
                waiting.append(work)
                break


class Group:
    """The attributes are true at every moment, since the search may be stopped at any.

    Attributes:
        assignment: The best so far. Once any payment is in `varies`, it is optimal.
        varies: Whether a payment's invoices differ between optimal assignments, where that is proven.
    """

    def __init__(self, books: Books, payments: list[Payment]) -> None:
        self._books, self._payments = books, payments
        self._clauses = Clauses(books, payments)
        self.assignment: Assignment = dict.fromkeys(payments, 0)
        self.varies: dict[Payment, bool] = {}

    def settle(self) -> Iterator[int]:
        yield from self._match_most()
        yield from in_turns(map(self._judge, self._payments))
        if any(self.varies.values()):
            yield from self._choose_likeliest()

    def _match_most(self) -> Work[None]:
        while unmatched := self._unmatched():
            hint = {payment: taken for payment, taken in self.assignment.items() if taken}
            better = yield from self._complete(self._anything(), {}, unmatched - 1, hint)
            if better is None:
                return
            self.assignment = better

    def _judge(self, payment: Payment) -> Work[None]:
        """Find out whether a payment varies. An assignment that shows so may show it of others too."""
        search = self._find_rival(payment)
        while payment not in self.varies:
            try:
                yield next(search)
            except StopIteration as end:
                rival = end.value or self.assignment
                self.varies |= {each: True for each, taken in rival.items() if taken != self.assignment[each]}
                self.varies.setdefault(payment, False)

    def _find_rival(self, payment: Payment) -> Work[Assignment | None]:
        """Find an optimal assignment that gives a payment other kinds, or other invoices of the same kinds."""
        taken = self.assignment[payment]
        candidate, others = self._books.candidate(taken), self._anything()
        del others[payment]
        for instead in self._near_newest(candidate, payment.due):
            if instead != taken and (rival := (yield from self._optimal(others, {payment: instead}))):
                return rival
        return (yield from self._optimal(self._anything() | {payment: payment.anything_but(candidate)}, {}))

    def _near_newest(self, candidate: Candidate, due: int) -> Iterator[int]:
        """Yield the newest invoices for a candidate, then the next newest in each kind. Any others are worse."""
        newest = self._books.newest(candidate, due)
        yield newest
        for kind in dict.fromkeys(candidate):
            but_one = due & ~self._books.oldest((kind,), newest)
            if self._books.has(candidate, but_one):
                yield self._books.newest(candidate, but_one)

    def _choose_likeliest(self) -> Work[None]:
        """Hand out the ranks, the best first. Then give each payment, the earliest first, its oldest invoices."""
        fixed = {payment: self.assignment[payment] for payment in self._payments if not self.varies[payment]}
        domains = {payment: payment.anything() for payment in self._payments if self.varies[payment]}
        claims = [(rank, payment) for payment in domains for rank in payment.ranks()]
        for rank, payment in sorted(claims, key=lambda claim: claim[0]):
            if domains[payment].optional:
                claimed = domains | {payment: payment.only(rank)}
                if payment.allows(claimed[payment], self._books.candidate(self.assignment[payment])):
                    domains = claimed
                elif found := (yield from self._optimal(claimed, fixed)):
                    domains, self.assignment = claimed, found
        domains = {payment: domain for payment, domain in domains.items() if not domain.optional}
        fixed |= {payment: 0 for payment in self._payments if not self.assignment[payment]}
        for payment in list(domains):
            for taken in (yield from self._oldest_first(payment, domains.pop(payment), ~sum(fixed.values()))):
                if taken == self.assignment[payment]:
                    break
                if found := (yield from self._optimal(domains, fixed | {payment: taken})):
                    self.assignment = found
                    break
            fixed[payment] = self.assignment[payment]

    def _oldest_first(self, payment: Payment, domain: Domain, free: int) -> Work[list[int]]:
        """List the invoices that the earliest open payment might take."""
        candidates = [payment.listed[at] for at in members(domain.listed)]
        for event in payment.search_unlisted(domain, free):
            if isinstance(event, int):
                yield event
            else:
                candidates.append(event)
        among = free & payment.due
        choices = [self._books.oldest(each, among) for each in candidates if self._books.has(each, among)]
        return sorted(choices, key=lambda taken: ([self._books.days[at] for at in members(taken)], [*members(taken)]))

    def _optimal(self, domains: dict[Payment, Domain], fixed: Assignment) -> Work[Assignment | None]:
        """Complete `fixed` to an optimal assignment, if the other payments' `domains` allow one."""
        return self._complete(domains, fixed, self._unmatched(), self.assignment)

    def _complete(
        self, domains: dict[Payment, Domain], fixed: Assignment, unmatched: int, hint: Assignment
    ) -> Work[Assignment | None]:
        """Complete `fixed`, leaving at most so many payments `unmatched` in all, by whichever search ends first."""
        backtracking = Packing(self._books, domains, hint).solve(fixed, unmatched)
        learning = self._clauses.solve(domains, fixed, unmatched)
        steps = STEPS_ALONE * len(self._payments)
        try:
            while True:
                for _ in range(steps):
                    yield next(backtracking)
                yield next(learning)
                steps = STEPS_PER_TURN
        except StopIteration as end:
            return cast(Assignment | None, end.value)

    def _anything(self) -> dict[Payment, Domain]:
        return {payment: payment.anything() for payment in self._payments}

    def _unmatched(self) -> int:
        return sum(not taken for taken in self.assignment.values())
