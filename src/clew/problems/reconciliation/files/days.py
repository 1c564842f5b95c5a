"""Find the entries' dates. Only their order bears on the matches, so a doubt that leaves it the same is no question."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from itertools import product
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.formats.amounts import quoted
from clew.formats.columns import NUMBER_NAMES, example
from clew.formats.dates import ORDERS, Dates, are_dates, may_be_dates, readings
from clew.formats.questions import Question
from clew.formats.tables import plain_name
from clew.problems.reconciliation.files.side import ID_WORDS, Side

_DATE = re.compile(r"(?<!\bto )\bdate\b|datum\b|\bfecha\b")
_OWN_DATE = {
    "invoices": re.compile(r"(?:invoice |issue |rechnungs|beleg|factuur)?dat(?:e|um)|fecha"),
    "payments": re.compile(r"(?:payment |zahlungs|beleg)?dat(?:e|um)|fecha"),
}
_PAID_DATE = re.compile(r"\b(?:paid|settled|cleared|payment|bezahlt|zahlungsdatum|paye|pagado|betaald)\b")
_DUE_DATE = re.compile(r"\bdue\b|fallig|echeance|venci|scadenza|verval|forfall")


class _Reading(NamedTuple):
    column: int | None
    order: str
    dates: Dates


def date_columns(side: Side) -> list[int]:
    """Claim the columns of dates, and return those that may hold the entries' own."""
    table = side.table
    titles = {column: plain_name(table.title(column)) for column in side.free_columns()}
    found = [column for column, title in titles.items() if _holds_dates(side, column, title)]
    side.claimed |= {*found, *side.chosen("date_column")}
    undue = [column for column in found if not _DUE_DATE.search(titles[column])]
    paid = [column for column in undue if side.name == "invoices" and _PAID_DATE.search(titles[column])]
    for column in set(paid) - table.settled:
        raise Question(
            f"{table.name}: the invoices with a date in column {table.heading(column)} may be paid already",
            side.answer("read only those with none", where=[f"{table.choice(column)}="]),
            side.answer("it makes no difference", ignore=[str(table.choice(column))]),
        )
    found, undue = ([column for column in columns if column not in paid] for columns in (found, undue))
    if found and not undue and not side.chosen("date_column"):
        choice = table.choice(found[0])
        raise Question(
            f"{table.name}: the only dates are in column {table.heading(found[0])}, and a payment may come earlier",
            side.answer("dates make no difference", ignore=[str(choice)]),
            side.answer("they are the dates of the entries", date_column=choice),
        )
    own = [column for column in undue if _OWN_DATE[side.name].fullmatch(titles[column])]
    return side.chosen("date_column") or own or undue


def read_dates(sides: Sequence[Side], columns: Sequence[list[int]], are_shown: bool) -> list[Dates]:
    """Return the dates of each side's entries, from one of its `columns`. Dates that `are_shown` must be sure."""
    options = [_readings(side, own) for side, own in zip(sides, columns, strict=True)]
    for side, own in zip(sides, options, strict=True):
        if own[0].column is None:
            _account_for_lookalikes(side)
        elif are_shown and (orders := [each for each in own if each.column == own[0].column])[1:]:
            raise _question(side, orders)
    if len({_sequence(invoices.dates, payments.dates) for invoices, payments in product(*options)}) > 1:
        raise next(_question(side, own) for side, own in zip(sides, options, strict=True) if own[1:])
    for side, (first, *others) in zip(sides, options, strict=True):
        told = "no dates" if first.column is None else f"dates from column {side.table.heading(first.column)}"
        side.remarks.append(told + " (in the same order however they are read)" * bool(others))
    return [own[0].dates for own in options]


def _holds_dates(side: Side, column: int, title: str) -> bool:
    cells = [cell for cell in side.table.cells(column) if cell]
    if _DATE.search(title):
        return bool(cells)
    # Invoices are often numbered as in 20260301, but unlike days they never repeat.
    are_numbers = all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)
    return not (are_numbers or side.table.is_called(column, NUMBER_NAMES)) and are_dates(cells)


def _account_for_lookalikes(side: Side) -> None:
    """A file seems to have no dates, so ask about a column that may hold them all the same."""
    table = side.table
    for column in side.free_columns():
        cells, choice = table.cells(column), table.choice(column)
        if column != side.ledger.used[0] and not table.is_called(column, ID_WORDS) and may_be_dates(cells):
            text = f"{table.name}: column {table.heading(column)} holds {example(table, column)}, which may be dates"
            unused = side.answer("match without dates", ignore=[str(choice)])
            if not max(cells).isdecimal():
                raise Question(f"{text} that lack their year", unused)
            raise Question(text, side.answer("they are dates", date_column=choice), unused)


def _readings(side: Side, columns: list[int]) -> list[_Reading]:
    """Return the different ways to date the entries. The user's order settles what the dates leave open."""
    table, order = side.table, side.keywords.get("date_order")
    if order not in (None, *ORDERS):
        raise InputError(f"the order of a date is one of {', '.join(ORDERS)}, not {order!r}")
    found: dict[tuple[Any, ...], _Reading] = {}
    for column in columns:
        where = [f"{table.where(row)}, column {table.heading(column)}" for row in table.rows]
        for each, dates in readings(side.cells(column), where.__getitem__, order).items():
            found.setdefault(tuple(dates), _Reading(column, each, dates))
    return list(found.values()) or [_Reading(None, "", [None] * len(table.rows))]


def _sequence(invoices: Dates, payments: Dates) -> tuple[tuple[int, ...], ...]:
    """Put the invoices in order of time, and count those that each payment may take."""
    days = [day or date.min for day in invoices]
    order = tuple(sorted(range(len(days)), key=days.__getitem__))
    return order, tuple(bisect_right(order, day or date.max, key=days.__getitem__) for day in payments)


def _question(side: Side, options: list[_Reading]) -> Question:
    table, (first, second, *_) = side.table, options
    columns = list(dict.fromkeys(option.column for option in options if option.column is not None))
    if columns[1:]:
        answers = (side.answer(f"such as {max(table.cells(at))}", date_column=table.choice(at)) for at in columns)
        headings = " or ".join(map(table.heading, columns))
        return Question(f"{table.name}: the dates could be in column {headings}", *answers)
    at = next(at for at, day in enumerate(first.dates) if day != second.dates[at])
    answers = (side.answer(f"it is {option.dates[at]:%d %B %Y}", date_order=option.order) for option in options)
    row = table.rows[at]
    return Question(f"{table.where(row)}: the date {quoted(row.cell(columns[0]))} is ambiguous", *answers)
