"""Find the entries' dates. Only their order bears on the answer, so a doubt that leaves it the same is no question."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import product
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.formats.amounts import quoted
from clew.formats.columns import NUMBER_NAMES
from clew.formats.dates import ORDERS, Dates, are_dates, readings
from clew.formats.questions import Question
from clew.formats.tables import plain_name
from clew.problems.reconciliation.files.side import Side

_DATE = re.compile(r"(?<!\bto )\bdate\b|datum\b|\bfecha\b")
_OWN_DATE = re.compile(r"(?:invoice |issue |payment |rechnungs|beleg|factuur)?dat(?:e|um)|fecha")
_DUE_DATE = re.compile(r"\bdue\b|fallig|echeance|venci|scadenza|verval|forfall")


class _Reading(NamedTuple):
    column: int | None
    order: str
    dates: Dates


def date_columns(side: Side) -> list[int]:
    """Claim the columns of dates, and return those that may hold the entries' own."""
    table = side.table
    titles = {column: plain_name(table.title(column)) for column in side.free_columns()}
    found = [
        column
        for column, title in titles.items()
        if (_DATE.search(title) and any(table.cells(column)))
        or (not table.is_called(column, NUMBER_NAMES) and are_dates(table.cells(column)))
    ]
    side.claimed |= {*found, *side.chosen("date_column")}
    undue = [column for column in found if not _DUE_DATE.search(titles[column])]
    if found and not undue and not side.chosen("date_column"):
        choice = table.choice(found[0])
        raise Question(
            f"{table.name}: the only dates are in column {table.heading(found[0])}, and a payment may come earlier",
            side.answer("dates make no difference", ignore=[str(choice)]),
            side.answer("they are the dates of the entries", date_column=choice),
        )
    return side.chosen("date_column") or [column for column in undue if _OWN_DATE.fullmatch(titles[column])] or undue


def read_dates(sides: Sequence[Side], columns: Sequence[list[int]]) -> list[Dates]:
    """Return the dates of each side's entries, from one of its `columns`."""
    options = [_readings(side, own) for side, own in zip(sides, columns, strict=True)]
    if len({_sequence(invoices.dates, payments.dates) for invoices, payments in product(*options)}) > 1:
        raise next(_question(side, own) for side, own in zip(sides, options, strict=True) if own[1:])
    for side, (first, *others) in zip(sides, options, strict=True):
        told = "no dates" if first.column is None else f"dates from column {side.table.heading(first.column)}"
        side.remarks.append(told + " (in the same order however they are read)" * bool(others))
    return [own[0].dates for own in options]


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


def _sequence(invoices: Dates, payments: Dates) -> tuple[int, ...]:
    """Put all the entries in order of time. On one day, invoices come before payments."""
    days = [day or date.min for day in invoices] + [day or date.max for day in payments]
    return tuple(sorted(range(len(days)), key=days.__getitem__))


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
