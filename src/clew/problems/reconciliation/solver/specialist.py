"""Cut a month into parts that cannot affect each other, and settle them by turns."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator

from clew.kernels.bitsets import members
from clew.problems.reconciliation.model import MATCHES, Match, Reconciliation, Verdict
from clew.problems.reconciliation.solver.books import Books
from clew.problems.reconciliation.solver.payments import Payment
from clew.problems.reconciliation.solver.sums import Account
from clew.problems.reconciliation.solver.verdicts import Group, in_turns
from clew.run.memory import resident
from clew.search.builtin import stepwise
from clew.search.goals import BEST, Found
from clew.search.protocol import Control, Steps

STEPS_PER_WEIGHING = 200


def reconcile(problem: Reconciliation, control: Control) -> Steps:
    """Find the likeliest assignment for `best`, and otherwise each payment's `Match`."""
    parts = _parts(problem)
    control.fraction = lambda: sum(part.settled() for part in parts) / len(problem.payments)
    held_before = resident() if control.request.memory_limit else None
    try:
        for step, nodes in enumerate(in_turns(part.settle() for part in parts), 1):
            control.tally.nodes += nodes
            if held_before and step % STEPS_PER_WEIGHING == 0:
                control.require(resident() - held_before)
            yield ()
    finally:
        found = {number: match for part in parts for number, match in part.matches()}
        matches = tuple(found[number] for number in range(len(found)))
        assignment = {match.payment: match.invoices for match in matches if match.invoices}
        control.tally.found = Found(assignment if control.request.goal is BEST else matches, len(assignment))


class _Part:
    """Some payments, and all the invoices that they may take. Both are numbers in the problem, oldest first."""

    def __init__(self, problem: Reconciliation, invoices: list[int], payments: list[int]) -> None:
        self._problem, self._invoices, self._payments = problem, invoices, payments
        self._groups: dict[int, tuple[Group, Payment]] = {}
        self._final: list[tuple[int, Match]] = []

    def settle(self) -> Iterator[int]:
        problem = self._problem
        invoices = [problem._invoices[number] for number in self._invoices]
        books = Books(invoices)
        accounts = {customer: Account(books, kinds) for customer, kinds in books.accounts.items()}
        numbers = {}
        for number in self._payments:
            customer, day, amount = problem._payments[number]
            own = list(accounts.values()) if customer is None else [accounts[customer]] if customer in accounts else []
            payment = Payment(books, own, (1 << bisect_right(books.days, day)) - 1, amount, problem._tolerance)
            yield from payment.list_candidates(min(problem._most, len(invoices)))
            numbers[payment] = number
        groups = []
        for payments in _rivals(list(numbers)):
            groups.append(Group(books, payments))
            self._groups |= {numbers[payment]: (groups[-1], payment) for payment in payments}
        yield from in_turns(group.settle() for group in groups)
        # The candidates and tables are most of the memory, and are no longer needed.
        self._final, self._groups = list(self._so_far()), {}

    def settled(self) -> int:
        return len(self._final) or sum(payment in group.varies for group, payment in self._groups.values())

    def matches(self) -> Iterable[tuple[int, Match]]:
        return self._final or self._so_far()

    def _so_far(self) -> Iterator[tuple[int, Match]]:
        problem = self._problem
        for number in self._payments:
            verdict, taken = Verdict.UNSETTLED, 0
            if number in self._groups:
                group, payment = self._groups[number]
                taken = group.assignment[payment]
                if payment in group.varies:
                    verdict = Verdict.AMBIGUOUS if group.varies[payment] else Verdict.CERTAIN if taken else Verdict.NONE
            invoices = problem._ids(self._invoices[at] for at in members(taken))
            yield number, Match(problem.payments[number].id, verdict, invoices)


def _parts(problem: Reconciliation) -> list[_Part]:
    """Make a part of each customer, unless some payment could be anybody's."""
    are_named = all(payment.customer is not None for payment in problem._payments)
    parts: dict[Hashable, tuple[list[int], list[int]]] = {}
    for side, entries in enumerate((problem._invoices, problem._payments)):
        for number, entry in sorted(enumerate(entries), key=lambda pair: pair[1].day):
            if side or entry.amount:
                parts.setdefault(entry.customer if are_named else None, ([], []))[side].append(number)
    return [_Part(problem, invoices, payments) for invoices, payments in parts.values() if payments]


def _rivals(payments: list[Payment]) -> list[list[Payment]]:
    """Group the payments that may want the same kinds, directly or through others. Each group keeps their order."""
    groups: list[tuple[set[int], list[int]]] = []
    for place, payment in enumerate(payments):
        kinds = (
            {kind for account in payment.accounts for kind in account.kinds} if payment.unlisted else {*payment.needs}
        )
        joined = [group for group in groups if not kinds.isdisjoint(group[0])]
        groups = [group for group in groups if kinds.isdisjoint(group[0])]
        places = [each for _, theirs in joined for each in theirs]
        groups.append((kinds.union(*(theirs for theirs, _ in joined)), [*places, place]))
    return [[payments[place] for place in sorted(places)] for _, places in groups]


SPECIALISTS = dict.fromkeys((BEST, MATCHES), stepwise(reconcile))
