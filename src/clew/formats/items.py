"""A table as a list of items, each with an id and some figures. Rows that are no items are left out aloud."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from clew.errors import InputError, warn
from clew.formats.amounts import Amount, Column, Scale, is_number, quoted, written
from clew.formats.tables import Row, Table, plain_name

# Headers in order of preference: those that identify, then those that describe.
ID_NAMES = (
    ("id", "invoice", "inv", "reference", "ref", "document", "doc", "code", "sku", "rechnung", "facture", "factura"),
    ("name", "item", "project", "product", "task", "artikel", "article", "nom", "nombre"),
    ("number", "no", "nr", "num", "#", "index", "nummer", "numero"),
    ("description", "memo", "payee", "details"),
)
_TOTAL = (
    r"(?:sub ?|grand )?totals?|sum|(?:zwischen|gesamt)?summe|gesamt|totaal|totale|totalt|suma|razem|итого|合计|合計"
    r"|(?:balance|amount) (?:due|outstanding)|closing balance"
)
_TOTAL_ALONE = re.compile(rf"(?:{_TOTAL})(?: (?:due|amount|general|outstanding|ttc|ht))?")
_TOTAL_AMONG_WORDS = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_SAMPLE_ROWS = 500
_YEAR = re.compile(r"199\d|20\d\d")
_FLAG = re.compile(r"(?<= )--(?:(?:\w+-)?column|sheet|separator|decimal)\b|^--\w+")


class Items(NamedTuple):
    """`figures` has a `Column` for each column that was asked for. `ids` is `None` if the table has none."""

    rows: Sequence[Row]
    figures: list[Column]
    ids: list[str] | None


class Headers:
    """What a header is known by: the usual `tiers` of names, and the user's `choices` of columns."""

    def __init__(self, tiers: Sequence[Sequence[str]], *choices: str | int | None) -> None:
        self._chosen = [choice for choice in choices if isinstance(choice, str) and len(choice) > 1]
        words = [choice for choice in self._chosen if not choice.isdigit()]
        self.names = [name for names in (*tiers, *ID_NAMES, words) for name in names]
        self._plain = [*map(plain_name, self.names)]

    def set_apart(self, table: Table) -> Table:
        """As `Table.headed`, but a header may hold numbers, such as years, if something else shows what it is."""
        table = table.headed(self.names)
        # A small number chooses a column by its place.
        missing = {plain_name(each) for each in self._chosen if not (each.isdigit() and len(each) < 3)}
        missing -= set(map(plain_name, table.header.cells if table.header else ()))
        usual = set() if table.named(self.names) else set(self._plain)
        if not table.rows or not (missing or usual):
            return table
        first, *rest = table.rows
        below = replace(table, header=first, rows=[row for row in rest if row.cells != first.cells])
        headings = [plain_name(cell) for cell in first.cells]
        heads_numbers = (headings[at] in usual for at in numeric_columns(below) if at < len(headings))
        return below if missing.intersection(headings) or any(heads_numbers) else table

    def doubt(self, table: Table, columns: Sequence[int], flag: str) -> None:
        """Where no name is known, say if the first item may be a header, or the header a mistyped item."""
        heading = table.header.cell(columns[0]) if table.header else ""
        if is_number(heading) or any(is_called(table, column, self._plain) for column in columns):
            return
        if (
            table.header
            and not table.named(self.names)
            and any(_has_digit(table.header.cell(column)) for column in columns)
        ):
            warn(f"{table.where(table.header)}: taken for the header; if it is an item, its number is mistyped")
        first = table.rows[0]
        figures = [first.cell(column) for column in columns]
        words = [cell for cell in first.cells if sum(map(str.isalpha, cell)) > 1 and not _has_digit(cell)]
        years = all(map(_YEAR.fullmatch, figures))
        may_head = (years and words) if table.header else (years or words)
        if may_head and all(map(str.isdigit, figures)):
            remedy = f"--id-column {quoted(words[0])}" if words else f"{flag} {figures[0]}"
            warn(f"{table.where(first)}: read as an item; if it is the header, say {remedy}")


@contextmanager
def noting_keywords() -> Iterator[None]:
    """Add to an error the keywords for the flags that it names. A traceback shows them, and the command does not."""
    try:
        yield
    except InputError as error:
        if flags := dict.fromkeys(_FLAG.findall(str(error))):
            error.add_note("In Python, " + ", ".join(f"{flag} is `{flag[2:].replace('-', '_')}=`" for flag in flags))
        raise


def figure_column(
    table: Table, choice: str | int | None, tiers: Sequence[Sequence[str]], flag: str, taken: int | None = None
) -> int | None:
    """Return the chosen column, or the one column of numbers that the earliest tier of names to fit any fits."""
    if choice is not None:
        return table.column(choice, (), flag)
    numeric = [column for column in numeric_columns(table) if column != taken]
    for names in tiers:
        if found := [column for column in numeric if is_called(table, column, names)]:
            return table.only(found, flag)
    return None


def numeric_columns(table: Table) -> list[int]:
    """Return the columns in which at least half of what is filled in is numbers."""
    votes: dict[int, list[bool]] = {}
    for row in table.rows[:: 1 + len(table.rows) // _SAMPLE_ROWS]:
        for column, cell in enumerate(row.cells):
            if _has_digit(cell):
                votes.setdefault(column, []).append(is_number(cell))
            elif cell.strip("-–— "):
                votes.setdefault(column, []).append(False)
    return sorted(column for column, each in votes.items() if 2 * sum(each) >= len(each))


def is_called(table: Table, column: int, names: Sequence[str]) -> bool:
    """Say whether one of `names` is among the words of a column's header."""
    heading = f" {plain_name(table.header.cell(column))} " if table.header else ""
    return any(f" {name} " in heading for name in names)


def read_items(
    table: Table,
    columns: Sequence[int],
    id_column: str | int | None,
    decimal: str | None,
    keep_totals: bool,
    *,
    blank_is_zero: bool = False,
) -> Items:
    """Read the figures in `columns`. With `blank_is_zero`, an item needs only one of them."""
    table.refuse_shifted_rows()
    rows = _rows_with_figures(table, columns, blank_is_zero)
    figures = [_read_filled(table, column, rows, decimal) for column in columns]
    if not keep_totals and (totals := _totals(table, rows, columns, figures)):
        kept = [index for index in range(len(rows)) if index not in totals]
        rows = [rows[index] for index in kept]
        figures = [each._replace(amounts=[each.amounts[index] for index in kept]) for each in figures]
    if not rows:
        raise InputError(f"{table.name}: no row has a number in column {' and '.join(map(table.heading, columns))}")
    return Items(rows, figures, _ids(table, rows, id_column, columns))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _rows_with_figures(table: Table, columns: Sequence[int], blank_is_zero: bool) -> list[Row]:
    """Leave out blanks, words such as "n/a", and notes. A mistyped number stays, to be refused."""
    rows: list[Row] = []
    idle: list[Row] = []
    enough = any if blank_is_zero else all
    for row in table.rows:
        is_note = len(row.cells) == 1 and table.width > 1 and not is_number(row.cells[0])
        has_figures = enough(_has_digit(row.cell(column)) for column in columns)
        (rows if has_figures and not is_note else idle).append(row)
    if idle and rows:
        headings = (" and " if blank_is_zero else " or ").join(map(table.heading, columns))
        warn(f"{table.where(*idle)}: left out, having no number in column {headings}")
    return rows


def _read_filled(table: Table, column: int, rows: Sequence[Row], decimal: str | None) -> Column:
    filled = [row for row in rows if row.cell(column).strip("-–—$€£ ")]
    figures = table.numbers(column, decimal, filled)
    by_line = dict(zip((row.line for row in filled), figures.amounts, strict=True))
    return figures._replace(amounts=[by_line.get(row.line, 0) for row in rows])


def _totals(table: Table, rows: Sequence[Row], columns: Sequence[int], figures: Sequence[Column]) -> set[int]:
    """Find the rows that sum up others. "Total" may be a supplier, so a name alone is not always enough."""
    scales = [Scale.of(each.amounts) for each in figures]
    wholes = zip(*(scale.wholes(each.amounts) for scale, each in zip(scales, figures, strict=True)), strict=True)
    totals: list[int] = []
    overall = section = zeros = (0,) * len(columns)
    were_labelled = False
    for index, (row, own) in enumerate(zip(rows, wholes, strict=True)):
        labels = [cell for column, cell in enumerate(row.cells) if cell and column not in columns]
        items_above = index - len(totals)
        adds_up = items_above > 0 and own in (overall, section)
        if any(map(_TOTAL_AMONG_WORDS.search, labels)):
            is_total = _is_named_total(table, row, labels[0], adds_up, overall[0] * scales[0] if items_above else None)
        else:
            is_total = adds_up and items_above > 1 and were_labelled and all(map(is_number, labels))
            is_total = is_total and (not labels or not row.cells[0])
        if is_total:
            totals.append(index)
            section = zeros
            continue
        if own == overall and items_above > 3 and index == len(rows) - 1:
            warn(f"{table.where(row)}: kept, though it is the sum of the rows above; if it is a total, label it Total")
        elif were_labelled and not labels and items_above > 1 and index == len(rows) - 1:
            warn(f"{table.where(row)}: kept, though it has no label; if it is a total, it is not the sum of the rest")
        were_labelled = bool(labels and row.cells[0])
        overall, section = (tuple(map(int.__add__, sums, own)) for sums in (overall, section))
    if totals:
        warn(f"{table.where(*(rows[index] for index in totals))}: left out as a total; --keep-totals keeps it")
    return set(totals)


def _is_named_total(table: Table, row: Row, first_label: str, adds_up: bool, above: Amount | None) -> bool:
    if adds_up:
        return True
    if _TOTAL_ALONE.fullmatch(plain_name(first_label)):
        if above is not None:
            warn(f"{table.where(row)}: this total is not the sum of the rows above, which is {written(above)}")
        return True
    if _TOTAL_AMONG_WORDS.search(first_label):
        warn(f"{table.where(row)}: {quoted(first_label)} is kept as an item, not being the sum of the rows above")
    return False


def _ids(table: Table, rows: Sequence[Row], choice: str | int | None, taken: Sequence[int]) -> list[str] | None:
    """Name each row by its id. One that is missing or repeated gets its line too, so that all differ."""
    column = _id_column(table, rows, taken) if choice is None else table.column(choice, (), "--id-column")
    if column is None:
        return None
    cells = [str(row.cell(column)) for row in rows]
    uses = Counter(cells)
    ids = [
        cell if cell and uses[cell] == 1 else f"{cell} (row {row.line})" if cell else f"row {row.line}"
        for cell, row in zip(cells, rows, strict=True)
    ]
    return (
        ids
        if len(set(ids)) == len(ids)
        else [f"{cell} (row {row.line})" for cell, row in zip(cells, rows, strict=True)]
    )


def _id_column(table: Table, rows: Sequence[Row], taken: Sequence[int]) -> int | None:
    """Prefer a column that is named like an id, and among equals the one that tells most rows apart."""
    free = [column for column in range(table.width) if column not in taken]
    undated = [column for column in free if not is_called(table, column, ("date", "datum", "amount", "total"))]
    numeric = numeric_columns(table)
    tiers = [[column for column in undated if is_called(table, column, names)] for names in ID_NAMES]
    tiers += [[column for column in columns if column not in numeric] for columns in (undated, free)]
    tiers.append([] if table.header else free[:1])
    sample = rows[:_SAMPLE_ROWS]
    for tier in tiers:
        variety = {column: len({row.cell(column) for row in sample} - {""}) for column in tier}
        if max(variety.values(), default=0) >= min(2, len(rows)):
            return max(variety, key=variety.__getitem__)
    return None
