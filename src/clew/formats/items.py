"""A table as a list of items, each with an id and some figures."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from clew.errors import InputError, warn
from clew.formats.amounts import Column, is_number
from clew.formats.columns import NAME_NAMES, NUMBER_NAMES, is_date, numeric_columns
from clew.formats.layout import Choice
from clew.formats.questions import Answer, Question
from clew.formats.rows import NOTHING, Rows, Verdict
from clew.formats.tables import Table, plain_name

# Headers in order of preference: those that identify, then those that describe.
ID_NAMES = (
    ("id", "invoice", "inv", "reference", "ref", "document", "doc", "code", "sku", "rechnung", "facture", "factura"),
    ("name", "item", "project", "product", "task", "artikel", "article", "nom", "nombre"),
    NUMBER_NAMES,
    ("description", "memo", "payee", "details"),
)
_YEAR = re.compile(r"199\d|20[0-3]\d")


class Items(NamedTuple):
    """`table` has a row for each item, and `figures` a `Column` for each column that was asked for."""

    table: Table
    figures: list[Column]


def with_header(table: Table, names: Sequence[str], *choices: Choice | None) -> Table:
    """As `Table.headed`, but a header may hold numbers, such as years, if a known or chosen name shows what it is."""
    known = [*names, *(name for tier in ID_NAMES for name in tier)]
    table = table.headed([*known, *choices])
    if not table.rows or table.layout.header is not None:
        return table
    # A small number chooses a column by its place.
    words = (each for each in (*choices, *table.layout.choices()) if isinstance(each, str))
    missing = {plain_name(each) for each in words if len(each) > 1 + each.isdigit()}
    missing -= {plain_name(table.title(column)) for column in range(table.width)}
    if not missing and any(table.is_called(column, known) for column in range(table.width)):
        return table
    below = Table(table.name, table.sample().rows).with_header(0)
    headings = [plain_name(below.title(column)) for column in range(below.width)]
    heads_numbers = (headings[column] in known for column in numeric_columns(below))
    return table.with_header(0) if missing.intersection(headings) or any(heads_numbers) else table


def read_items(table: Table, columns: Sequence[int], *, blank_is_zero: bool = False) -> Items:
    """Read the figures in `columns` of the rows that the user wants. With `blank_is_zero`, an item needs only one."""
    rows = Rows(table, columns, blank_is_zero)
    wanted = table.narrowed()
    totals = {} if table.layout.keep_totals else rows.totals()
    rest = replace(wanted, rows=[row for row in wanted.rows if row.line not in totals])
    rows.account_for_gaps(rest)
    items = replace(wanted, rows=[row for row in rest.rows if row.line in rows.lines])
    if table.layout.header is None and rows.figured[1:]:
        _ask_about_header(rows)
    if doubtful := [row for row in wanted.rows if totals.get(row.line) is Verdict.DOUBTFUL]:
        lines = [row.line for row in doubtful]
        left_out, kept = Answer("a total, to be left out", skip_rows=lines), Answer("an item", keep_rows=lines)
        raise Question(f"{table.where(*doubtful)}: this may be a total, and no item", left_out, kept)
    if certain := [row for row in wanted.rows if row.line in totals]:
        warn(f"{table.where(*certain)}: left out as a total")
    if wrong := [row for row in certain if totals[row.line] is Verdict.WRONG_TOTAL]:
        warn(f"{table.where(*wrong)}: this total is not the sum of the rows above, so some may be missing")
    if not items.rows:
        raise InputError(f"{table.name}: no row has a number in column {' and '.join(map(table.heading, columns))}")
    return Items(items, [_read_filled(items, column) for column in columns])


def id_column(table: Table, taken: Sequence[int]) -> int | None:
    """Prefer a column that is named like an id, and among equals the one that tells most rows apart."""
    if table.layout.id_column is not None:
        return table.column(table.layout.id_column)
    sample = table.sample()
    free = [column for column in range(table.width) if column not in taken]
    undated = [
        column
        for column in free
        if not table.is_called(column, ("date", "amount", "total")) and not is_date(table.rows[0].cell(column))
    ]
    numeric = numeric_columns(sample)
    tiers = [[column for column in undated if table.is_called(column, names)] for names in ID_NAMES]
    tiers += [[column for column in columns if column not in numeric] for columns in (undated, free)]
    tiers.append([] if table.header else free[:1])
    for tier in tiers:
        variety = {column: len(set(sample.cells(column)) - {""}) for column in tier}
        if max(variety.values(), default=0) >= min(2, len(table.rows)):
            return max(variety, key=variety.__getitem__)
    return None


def read_ids(table: Table, column: int | None) -> list[str] | None:
    """Name each row by its id. One that is missing or repeated gets its line too, so that all differ."""
    if column is None:
        return None
    pairs = [(str(row.cell(column)), row.line) for row in table.rows]
    uses = Counter(cell for cell, _ in pairs)
    ids = [cell if cell and uses[cell] == 1 else f"{cell} (row {at})" if cell else f"row {at}" for cell, at in pairs]
    return ids if len(set(ids)) == len(ids) else [f"{cell} (row {at})" for cell, at in pairs]


def _ask_about_header(rows: Rows) -> None:
    """Ask if the header may be a mistyped item, or the first item a header."""
    table, first = rows.table, rows.figured[0][0]
    titles, cells = ([row.cell(column) if row else "" for column in rows.columns] for row in (table.header, first))
    if table.header and any(2 * sum(map(str.isdigit, each)) > len(each) and not is_number(each) for each in titles):
        doubt = f"{table.where(table.header)}: this may be the header, or an item whose number is mistyped"
        raise Question(doubt, Answer("it is the header", header=True))
    if not all(map(str.isdigit, cells)) or table.width == 1 or any(map(is_number, titles)):
        return
    are_years = all(map(_YEAR.fullmatch, cells)) and not _YEAR.fullmatch(rows.figured[1][0].cell(rows.columns[0]))
    is_titled = any(plain_name(cell) in (*NAME_NAMES, *ID_NAMES[0], *ID_NAMES[1]) for cell in first.cells)
    # What was taken for the header may be a title.
    if (is_titled and are_years) if table.header else (is_titled or are_years or rows.is_odd(first)):
        above = {"skip_rows": [table.header.line]} if table.header else {}
        header, item = Answer("the header", header=True, **above), Answer("an item", header=bool(table.header))
        raise Question(f"{table.where(first)}: this may be the header, or an item", header, item)


def _read_filled(table: Table, column: int) -> Column:
    if all(cell.strip(NOTHING) for cell in table.cells(column)):
        return table.numbers(column)
    filled = [row for row in table.rows if row.cell(column).strip(NOTHING)]
    figures = table.numbers(column, filled)
    by_line = dict(zip((row.line for row in filled), figures.amounts, strict=True))
    return figures._replace(amounts=[by_line.get(row.line, 0) for row in table.rows])
