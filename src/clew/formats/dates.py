"""Dates as people and spreadsheets write them. A time of day is passed over.

An *order* says where the day, month and year stand in a date of digits: `dmy`, `mdy` or `ymd`. One column has one.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

from clew.errors import InputError
from clew.formats.amounts import quoted

ORDERS = ("dmy", "mdy", "ymd")
Dates = list[date | None]

# A weekday may come before the digits, and a time after them.
_DIGITS = re.compile(r"(?:[^\W\d]+[.,]* )?(\d{1,4})([-/. ]) ?(\d\d?)\2 ?(\d{1,4})\.?(?:[T,]? ?(?<!\d)\d\d?[:.]\d\d.*)?")
_RUN_TOGETHER = re.compile(r"(\d{8})(?:[T ]?\d\d:?\d\d.*)?")
_DAY_FIRST = r"(?:\D{2,12} )?\d\d?[-./ ]*[^\W\d]\D{2,18}(?:20)?\d\d"
_MONTH_FIRST = r"\D{3,22}[-/ ]\d\d?(?:(?: [\d:]{5,8})?\D{1,6}20|, )\d\d"
_YEAR_FIRST = r"20\d\d(?:\D{4,14}\d\d?|[年년].*)"
_IN_WORDS = re.compile(rf"(?:{_DAY_FIRST}|{_MONTH_FIRST}|{_YEAR_FIRST})(?:\W.*)?")
_MONTH = r"(?i:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[^\W\d]{0,6}\.?"
_NO_YEAR = re.compile(rf"\d\d?(?:/\d\d?|\.\d\d?\.|[-. ]+{_MONTH})|{_MONTH}[- ]\d\d?|\d\d-\d\d")
# Spreadsheets count days from here. A date whose format was lost is a number of five digits.
_SERIAL_ZERO, _SERIAL = date(1899, 12, 30), re.compile(r"([3-5]\d{4})(?:[.,]\d+)?")


def readings(texts: Sequence[str], where: Callable[[int], str], chosen: str | None = None) -> dict[str, Dates]:
    """Read a column in each order that suits all of it. An empty text is `None`. `where(index)` begins a message.

    If the `chosen` order is one of them, it is the only one.

    >>> [*readings(["03/02/2026", "25/02/2026"], str)], [*readings(["03/02/2026"], str)]
    (['dmy'], ['dmy', 'mdy'])
    """
    meanings = {text: _meanings(text) for text in dict.fromkeys(texts)}
    orders, cause = list(ORDERS), 0
    for index, text in enumerate(texts):
        if not meanings[text]:
            raise InputError(f"{where(index)}: {quoted(text)} is not a date with a day, a month and a year")
        suited = [order for order in orders if order in meanings[text]]
        if not suited:
            other = f"{quoted(texts[cause])} ({where(cause)})"
            raise InputError(f"{where(index)}: {quoted(text)} has its day and month in another order than {other}")
        orders, cause = suited, index if suited != orders else cause
    found = {order: [meanings[text][order] for text in texts] for order in orders}
    if chosen in found:
        return {chosen: found[chosen]}
    # Nearly any date with a short year can be read from the other end, which scatters a ledger over many years.
    if "ymd" in found and min((_years(found[order]) for order in orders[:-1]), default=100) <= _years(found["ymd"]):
        del found["ymd"]
    # Those who put the month first do not write points.
    if "dmy" in found and all("." in text[:3] for text, days in meanings.items() if days["dmy"] != days.get("mdy")):
        found.pop("mdy", None)
    return found


def are_dates(texts: Sequence[str]) -> bool:
    """Say whether a column holds dates, by a few of its cells. Shorter numbers than 20260302 do not count.

    >>> are_dates(["2 de marzo de 2026", "", "Total"]), are_dates(["INV-26-104", "46083"])
    (True, False)
    """
    sample = [text for text in texts if text][:9]
    # The library takes seconds to find that a text is a date in no language, so it sees only those shaped like one.
    shaped = [text for text in sample if any(shape.fullmatch(text) for shape in (_DIGITS, _RUN_TOGETHER, _IN_WORDS))]
    return 2 * len(shaped) >= len(sample) and any(map(_meanings, shaped[:2]))


def may_be_dates(texts: Sequence[str]) -> bool:
    """Say whether a column could be dates that have no year, or that are written as mere numbers.

    >>> may_be_dates(["5-Mar", "16-Mar"]), may_be_dates(["46083", "46090"]), may_be_dates(["1001", "1002"])
    (True, True, False)
    """
    filled = set(texts) - {""}
    return bool(filled) and all(_NO_YEAR.fullmatch(text) or (text.isdecimal() and _meanings(text)) for text in filled)


def as_dates(values: Sequence[Any], where: Callable[[int], str]) -> Dates:
    """Take dates as a program passes them: `date`, `datetime`, text, or `None`."""
    for index, value in enumerate(values):
        if not isinstance(value, date | str | None):
            raise InputError(f"{where(index)}: the date must be a date, text or None, not {value!r}")
    texts = [value.isoformat() if isinstance(value, date) else (value or "").strip() for value in values]
    first, *others = readings(texts, where).values()
    for other in others:
        for index in (at for at, day in enumerate(first) if day != other[at]):
            choice = f"could be {first[index]} or {other[index]}"
            raise InputError(f"{where(index)}: {quoted(texts[index])} {choice}: pass it as a date")
    return first


def _meanings(text: str) -> dict[str, date | None]:
    """Return the date that a text is in each order. One that names its month or begins with its year suits all."""
    if not text:
        return dict.fromkeys(ORDERS)
    if digits := _DIGITS.fullmatch(text):
        parts = digits[1], digits[3], digits[4]
        meanings = {order: _date(order, parts) for order in ORDERS}
        sure = meanings["ymd"] if len(parts[0]) == 4 else None
    elif together := _RUN_TOGETHER.fullmatch(text):
        run = together[1]
        meanings = {order: _date(order, (run[:2], run[2:4], run[4:])) for order in ("dmy", "mdy")}
        sure = _date("ymd", (run[:4], run[4:6], run[6:]))
    elif len(text) == 6 and text.isdecimal():
        meanings, sure = {order: _date(order, (text[:2], text[2:4], text[4:])) for order in ORDERS}, None
    elif serial := _SERIAL.fullmatch(text):
        meanings, sure = {}, _SERIAL_ZERO + timedelta(int(serial[1]))
    else:
        meanings, sure = {}, _in_words(text)
    return dict.fromkeys(ORDERS, sure) if sure else {order: day for order, day in meanings.items() if day}


def _date(order: str, parts: Sequence[str]) -> date | None:
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    with suppress(ValueError):
        found = datetime.strptime(f"{year} {month} {day}", "%y %m %d" if len(year) == 2 else "%Y %m %d").date()
        return found if 1900 <= found.year < 2200 else None
    return None


def _in_words(text: str) -> date | None:
    """Read a date that names its month, in any language. The library would guess the order of one that does not."""
    if len(text) > 60 or not re.search(r"\d", text) or not re.search(r"[^\W\d]", text):
        return None
    day_first, month_first = (_parser(order).get_date_data(text).date_obj for order in ("DMY", "MDY"))
    return day_first.date() if day_first and day_first == month_first else None


@cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser

    return DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": order})


def _years(dates: Dates) -> int:
    return len({day.year for day in dates if day})
