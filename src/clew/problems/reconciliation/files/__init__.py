"""Read the invoices and the payments, each as a ledger with dates and customers."""

from dataclasses import replace
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.formats.amounts import is_money, scan
from clew.formats.codes import codes
from clew.formats.columns import numeric_columns
from clew.formats.ledgers import MONEY_NAMES, Ledger
from clew.formats.questions import Question
from clew.formats.tables import plain_name
from clew.formats.text import Source
from clew.problems.reconciliation.files.customers import customer_columns, read_customers
from clew.problems.reconciliation.files.days import date_columns, read_dates
from clew.problems.reconciliation.files.side import ID_WORDS, SIDES, Side


class Month(NamedTuple):
    """Rows of id, customer, date and amount, and the ledger of the payments."""

    invoices: list[tuple[Any, ...]]
    payments: list[tuple[Any, ...]]
    paid: Ledger


def read_month(
    invoices: Source,
    payments: Source,
    *,
    unknown_customers: str | None = None,
    similar_names: str | None = None,
    shows_dates: bool = False,
    **keywords: Any,
) -> Month:
    """A keyword is for both files, unless it begins with `invoices_` or `payments_`."""
    if invoices == payments == "-":
        raise InputError("only one of the two files can be standard input")
    sides = [Side(name, source, keywords) for name, source in zip(SIDES, (invoices, payments), strict=True)]
    for choice in sides[0].lacking & sides[1].lacking:
        raise InputError(f"{choice!r} names no column of {sides[0].table.name} or of {sides[1].table.name}")
    dated = [date_columns(side) for side in sides]
    named = customer_columns(*sides)
    sides[1].claimed |= _remarks(sides[1])
    _name_by_own_column(sides[1])
    owed, paid = (side.read_ledger() for side in sides)
    if invoices == payments and owed.rows == paid.rows:
        raise InputError(f"{sides[0].table.name}: the invoices and the payments are the same rows")
    _check_currencies(*sides)
    _check_signs(*sides)
    _check_repeats(sides[0])
    dates = read_dates(sides, dated, shows_dates)
    customers = read_customers(sides, named, unknown_customers, similar_names)
    for side in sides:
        side.table.tell(", ".join(side.remarks))
    rows = [
        list(zip(side.ids(), customers[at], dates[at], side.ledger.figures.amounts, strict=True))
        for at, side in enumerate(sides)
    ]
    return Month(rows[0], rows[1], paid)


def _remarks(payments: Side) -> set[int]:
    """Return the columns that say how a payment came or what the payer quoted, which give it neither sign nor id."""
    table = payments.table
    called = {at for at in payments.free_columns() if table.is_called(at, ("method", "zahlungsart", "invoice"))}
    money = {at for at in numeric_columns(table) if table.is_called(at, MONEY_NAMES)}
    return called - money - {*codes(table, (), plain=True)}


def _name_by_own_column(payments: Side) -> None:
    """A column called Payment names the payments better than one of the payers' references."""
    table = payments.table
    for column in set(payments.free_columns()).difference(numeric_columns(table)):
        is_own = plain_name(table.title(column)) in ("payment", "receipt") and table.layout.id_column is None
        if is_own and len(set(table.cells(column))) == len(table.rows):
            payments.table = replace(table, layout=replace(table.layout, id_column=table.choice(column)))


def _check_repeats(invoices: Side) -> None:
    """An invoice that was exported twice must not be paid twice."""
    table = invoices.table
    first = {tuple(row.cells): row for row in reversed(table.rows)}
    repeats = [
        row for row in table.rows if first[tuple(row.cells)] is not row and row.line not in table.layout.keep_rows
    ]
    if repeats and invoices.ledger.ids and table.is_called(invoices.ledger.used[-1], ID_WORDS):
        lines = [row.line for row in repeats]
        answers = invoices.answer("leave out", skip_rows=lines), invoices.answer("it is owed again", keep_rows=lines)
        raise Question(f"{table.where(*repeats)}: the same invoice stands further up", *answers)


def _check_currencies(invoices: Side, payments: Side) -> None:
    owed, paid = _currencies(invoices), _currencies(payments)
    if owed and paid and owed.isdisjoint(paid):
        names = f"{invoices.table.name} is in {min(owed).upper()} and {payments.table.name} in {min(paid).upper()}"
        raise InputError(f"{names}: amounts in different currencies cannot be matched")


def _currencies(side: Side) -> set[str]:
    """Find the currency beside the amounts, in their header, or in a column of its own."""
    table = side.table
    words = table.title(side.ledger.used[0]).replace("(", " ").replace(")", " ").split() if side.ledger.used else []
    for column in set(range(table.width)) - table.ignored - side.claimed:
        cells = set(table.cells(column)) - {""}
        words += cells if len(cells) == 1 else []
    units = {number.unit for word in words if is_money(word) and (number := scan(f"1 {word}"))}
    return (units | {side.ledger.figures.unit}) - {""}


def _check_signs(invoices: Side, payments: Side) -> None:
    """Some books enter what is received, or what is owed to a supplier, as negative."""
    negative = [side for side in (invoices, payments) if side.is_mostly_negative()]
    if len(negative) == 1 and (side := negative[0]).keywords.get("negate") is None:
        answers = side.answer("change every sign", negate=True), side.answer("leave them as they are", negate=False)
        raise Question(f"{side.table.name}: most amounts are negative, unlike those of the other file", *answers)
