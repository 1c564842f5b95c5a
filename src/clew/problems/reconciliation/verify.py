"""Check an assignment against the problem as the user stated it."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction

from clew.problems.reconciliation.model import Entry, Match, Reconciliation


def verify(
    problem: Reconciliation, solution: Mapping[Hashable, Sequence[Hashable]] | Sequence[Match], value: int | None = None
) -> bool:
    """Say whether each payment may pay its invoices, none is paid twice, and `value` payments are matched."""
    assignment = solution if isinstance(solution, Mapping) else {name: paid for name, _, paid in solution if paid}
    if value not in (None, len(assignment)):
        return False
    payments = {payment.id: payment for payment in problem.payments}
    invoices = {invoice.id: invoice for invoice in problem.invoices}
    paid = [name for names in assignment.values() for name in names]
    if len(set(paid)) < len(paid) or not invoices.keys() >= set(paid) or not payments.keys() >= assignment.keys():
        return False
    return all(_pays(problem, payments[key], [invoices[name] for name in names]) for key, names in assignment.items())


def _pays(problem: Reconciliation, payment: Entry, invoices: list[Entry]) -> bool:
    customers = {entry.customer for entry in (payment, *invoices)} - {None}
    if not invoices or len(customers) > 1 or (problem.max_items is not None and len(invoices) > problem.max_items):
        return False
    if any(not each.amount or (each.date and payment.date and each.date > payment.date) for each in invoices):
        return False
    gap = sum(Fraction(invoice.amount) for invoice in invoices) - Fraction(payment.amount)
    return abs(gap) <= Fraction(problem.tolerance)
