"""The textbook model of a reconciliation: each payment in turn takes invoices, one at a time, or stays unmatched.

An *assignment* gives some payments their invoices. It is *optimal* if no other matches more payments.
"""

import datetime
import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from enum import StrEnum
from typing import Any, NamedTuple, Self, Unpack, cast

from clew.errors import InputError, whole_number
from clew.formats.amounts import Amount, Scale, exact, exact_all, written
from clew.formats.dates import as_dates
from clew.formats.text import Source
from clew.kernels.bitsets import members
from clew.problems.settled import Settled
from clew.result import Result
from clew.run.runner import Run
from clew.search.builtin import Builtin, is_unchanged
from clew.search.goals import BEST, TREE_GOALS, Found, Goal
from clew.search.protocol import Search
from clew.search.request import Keywords, make_request

MATCHES = Goal("matches", "an unsettled payment may have other invoices than those given")


class Entry(NamedTuple):
    """An invoice or a payment. A customer or a date that is not known is `None`."""

    id: Hashable
    customer: Hashable
    date: datetime.date | None
    amount: Amount


class Verdict(StrEnum):
    """What all the optimal assignments say of one payment."""

    CERTAIN = "certain"
    AMBIGUOUS = "ambiguous"
    NONE = "none"
    UNSETTLED = "unsettled"


class Match(NamedTuple):
    """A payment's id, how sure its match is, and the ids of its invoices in the likeliest assignment."""

    payment: Hashable
    match: Verdict
    invoices: tuple[Hashable, ...]


class Whole(NamedTuple):
    """An entry as the search sees it. With no date, an invoice is older and a payment later than all others."""

    customer: Hashable
    day: float
    amount: int


class Draft(NamedTuple):
    """The payments before `payment` are decided, and it has `chosen` some invoices. Sets of invoices are masks."""

    payment: int
    matched: int
    paid: int
    chosen: int
    total: int


class Reconciliation(Settled, Builtin[Draft, int | None]):
    """Match payments to the invoices that they pay in full, so that no invoice is paid twice.

    Invoices and payments are rows of id, customer, date and amount: tuples, mappings with those keys, or a data frame.
    A payment's invoices share one customer, its own if it has one, and are dated no later than it. A solution is an
    assignment, as a dict from a payment's id to its invoices' ids. Its value is how many payments it matches.

    >>> invoices = [("A", "Acme", "2026-03-02", 40), ("B", "Acme", "2026-03-03", 60), ("C", "Acme", "2026-03-04", 100)]
    >>> payments = [("P", "Acme", "2026-03-09", 100), ("Q", "Acme", "2026-03-09", 60)]
    >>> for payment, match, paid in Reconciliation(invoices, payments).matches().solution:
    ...     print(payment, match, paid)
    P certain ('C',)
    Q certain ('B',)
    """

    _goals = (BEST, *TREE_GOALS)
    _solver = "clew.problems.reconciliation.solver.specialist"
    _settled = ("invoices", "payments", "tolerance", "max_items")

    def __init__(self, invoices: Any, payments: Any, *, tolerance: Any = 0, max_items: int | None = None) -> None:
        self.invoices, self.payments = _entries(invoices, "invoices"), _entries(payments, "payments")
        self.tolerance = exact(tolerance, "tolerance")
        self.max_items = None if max_items is None else whole_number("max_items", max_items)
        if self.tolerance < 0:
            raise InputError(f"tolerance must be zero or more, not {written(self.tolerance)}")
        nameless = [invoice.id for invoice in self.invoices if invoice.customer is None]
        if 0 < len(nameless) < len(self.invoices):
            raise InputError(f"the invoice {nameless[0]!r} has no customer, though others have")

        scale = Scale.of([self.tolerance, *(entry.amount for entry in self.invoices + self.payments)])

        def whole(entry: Entry, undated: float) -> Whole:
            day = entry.date.toordinal() if entry.date else undated
            return Whole(None if nameless else entry.customer, day, scale.whole(entry.amount))

        self._invoices = [whole(invoice, -math.inf) for invoice in self.invoices]
        self._payments = [whole(payment, math.inf) for payment in self.payments]
        self._tolerance = scale.whole(self.tolerance)
        self._most = len(self.invoices) if self.max_items is None else self.max_items

    @classmethod
    def from_file(
        cls, invoices: Source, payments: Source, *, tolerance: Any = 0, max_items: int | None = None, **layout: Any
    ) -> Self:
        """Read two spreadsheets. A keyword is for both, unless it begins with `invoices_` or `payments_`."""
        from clew.problems.reconciliation.files import read_month

        month = read_month(invoices, payments, **layout)
        tolerance = exact(tolerance, "tolerance", month.paid.figures)
        return cls(month.invoices, month.payments, tolerance=tolerance, max_items=max_items)

    def matches(self, **keywords: Unpack[Keywords]) -> Result:
        """Say how sure each payment's match is. The result's solution has a `Match` for each, in their order.

        The keywords are the limits and `progress`. At a limit, the payments that are not yet proven are unsettled.
        """
        request = make_request(MATCHES, keywords)
        if request.checkpoint or request.executor or request.unique or request.engine not in ("auto", "specialist"):
            raise InputError("matches are settled by the specialist, in one run: they take only limits and `progress`")
        if not is_unchanged(self):
            raise InputError("`matches` has a solver of its own, which would ignore the methods of a subclass")
        run = Run(cast(Search, self._specialist(request)), request, self)
        run.tally.found = Found(tuple(Match(payment.id, Verdict.UNSETTLED, ()) for payment in self.payments), 0)
        return run.complete()

    def root(self) -> Draft:
        return Draft(0, 0, 0, 0, 0)

    def children(self, draft: Draft) -> Iterator[tuple[int | None, Draft]]:
        """A move is an invoice's number, or `None` to go on to the next payment."""
        payment, matched, paid, chosen, total = draft
        if payment == len(self._payments):
            return
        customer, day, amount = self._payments[payment]
        if chosen:
            customer = self._invoices[chosen.bit_length() - 1].customer
        if chosen.bit_count() < self._most:
            for number in range(chosen.bit_length(), len(self._invoices)):
                invoice, bit = self._invoices[number], 1 << number
                if customer in (None, invoice.customer) and invoice.day <= day and invoice.amount and not paid & bit:
                    yield number, Draft(payment, matched, paid | bit, chosen | bit, total + invoice.amount)
        if not chosen or abs(total - amount) <= self._tolerance:
            yield None, Draft(payment + 1, matched + bool(chosen), paid, 0, 0)

    def is_solution(self, draft: Draft) -> bool:
        return draft.payment == len(self._payments)

    def value(self, draft: Draft) -> int:
        return draft.matched

    def bound(self, draft: Draft) -> int:
        return draft.matched + len(self._payments) - draft.payment

    def answer(self, draft: Draft, moves: tuple[int | None, ...]) -> dict[Hashable, tuple[Hashable, ...]]:
        chosen: list[list[int]] = [[]]
        for move in moves:
            if move is None:
                chosen.append([])
            else:
                chosen[-1].append(move)
        return {payment.id: self._ids(own) for payment, own in zip(self.payments, chosen, strict=False) if own}

    def label(self, draft: Draft) -> str:
        if self.is_solution(draft):
            return f"{draft.matched} matched"
        return "\n".join(map(str, (self.payments[draft.payment].id, *self._ids(members(draft.chosen)))))

    def __repr__(self) -> str:
        return f"<Reconciliation of {len(self.invoices):,} invoices and {len(self.payments):,} payments>"

    def _ids(self, invoices: Iterable[int]) -> tuple[Hashable, ...]:
        return tuple(self.invoices[number].id for number in sorted(invoices))

    def _identity(self) -> object:
        rows = [[repr(tuple(entry)) for entry in entries] for entries in (self.invoices, self.payments)]
        return rows, repr(self.tolerance), self.max_items


def _entries(table: Any, name: str) -> tuple[Entry, ...]:
    """Check the rows, and make their dates and amounts exact."""
    if hasattr(table, "columns") and hasattr(table, "notna"):
        table = table.astype(object).where(table.notna(), None).to_dict("records")
    if isinstance(table, str | bytes | Mapping) or not isinstance(table, Iterable):
        raise InputError(f"{name} must be rows of id, customer, date and amount, not {type(table).__name__}")
    rows = [_fields(row, f"{name}[{place}]") for place, row in enumerate(table)]
    amounts: dict[Hashable, Any] = {}
    for id, _, _, amount in rows:
        if id in amounts:
            raise InputError(f"{name} has the id {id!r} twice")
        amounts[id] = amount
    dates = as_dates([row[2] for row in rows], lambda place: f"{name}[{place}]")
    exact_amounts = exact_all(amounts, name)[1].amounts
    return tuple(
        Entry(id, None if customer == "" else customer, date, amount)
        for (id, customer, _, _), date, amount in zip(rows, dates, exact_amounts, strict=True)
    )


def _fields(row: Any, where: str) -> tuple[Any, ...]:
    if isinstance(row, Mapping):
        # A misspelt key must not pass for a customer or a date that is not known.
        if not {"id", "amount"} <= row.keys() <= set(Entry._fields):
            raise InputError(f"{where} must have the keys id and amount, and may have customer and date, not {[*row]}")
        row = [row.get(field) for field in Entry._fields]
    if not isinstance(row, tuple | list) or len(row) != len(Entry._fields):
        raise InputError(f"{where} must be an id, a customer, a date and an amount, not {row!r}")
    if not isinstance(row[0], Hashable) or not isinstance(row[1], Hashable):
        raise InputError(f"{where} must have text or a number as its id and its customer, not {row!r}")
    return tuple(row)
