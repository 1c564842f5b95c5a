"""A ledger: the amounts in a spreadsheet, or in a plain list of numbers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from clew.errors import InputError, warn
from clew.formats.amounts import Amount, Column, Scale, chosen_mark, is_number, quoted, read_column
from clew.formats.cells import NO_SEPARATOR, SPACES
from clew.formats.items import ID_NAMES, Headers, figure_column, is_called, noting_keywords, numeric_columns, read_items
from clew.formats.tables import Row, Table, is_workbook, load_table, parse_table
from clew.formats.text import Source, decode, name_of, read_bytes

_AMOUNTS = "amount amounts amt total value sum gross net betrag summe brutto netto montant importe importo bedrag valor"
_LESSER = "price cost due outstanding open balance payment paid debit credit preis prix precio soll haben"
AMOUNT_NAMES = ((*_AMOUNTS.split(), "kwota", "belopp", "сумма", "金额", "金額"), tuple(_LESSER.split()))
# A running balance or a tax is often the only column with a known name, beside amounts that have none.
_SIDE_FIGURES = ("balance", "tax", "vat", "fee", "discount")


class Ledger(NamedTuple):
    """Amounts with their ids, if they have any. If they came from rows, also those and the table."""

    figures: Column
    ids: list[str] | None = None
    rows: Sequence[Row] = ()
    table: Table | None = None
    origin: str = ""

    def amounts(self) -> list[Amount] | dict[str, Amount]:
        return self.figures.amounts if self.ids is None else dict(zip(self.ids, self.figures.amounts, strict=True))


@noting_keywords()
def read_ledger(
    source: Source,
    *,
    column: str | int | None = None,
    minus_column: str | int | None = None,
    id_column: str | int | None = None,
    sheet: str | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    keep_totals: bool = False,
) -> Ledger:
    """Read the amounts in `column`, less those in `minus_column`. By default, columns are found by their headers."""
    data, name = read_bytes(source), name_of(source)
    headers = Headers(AMOUNT_NAMES, column, minus_column, id_column)
    if is_workbook(data) or sheet is not None or separator is not None:
        table = headers.set_apart(load_table(data, name, sheet=sheet, separator=separator))
    else:
        table = _text_table(decode(data, name), name, headers, chosen_mark(decimal), column is not None)
    if not table.rows:
        raise InputError(f"{name}: there are no amounts in it")
    if column is None and _is_one_row_of_numbers(table):
        return Ledger(read_column(table.rows[0].cells, lambda _: table.where(table.rows[0]), decimal))
    minus = table.column(minus_column, (), "--minus-column")
    columns = [_amount_column(table, column, minus), *([] if minus is None else [minus])]
    rows, figures, ids = read_items(table, columns, id_column, decimal, keep_totals, blank_is_zero=minus is not None)
    headers.doubt(table, columns, "--column")
    if minus is not None and max(figures[1].amounts) <= 0 > min(figures[1].amounts):
        warn(f"{name}: column {table.heading(minus)} holds only negative amounts, so subtracting it adds them")
    origin = f"column {' less column '.join(map(table.heading, columns))}"
    return Ledger(figures[0] if minus is None else _difference(*figures), ids, rows, table, origin)


def _text_table(text: str, name: str, headers: Headers, mark: str | None, column_chosen: bool) -> Table:
    """Read text as a table, unless its commas or spaces all lie within the numbers of a single column."""
    table = headers.set_apart(parse_table(text, name))
    if table.separator not in (",", SPACES) or (_is_one_row_of_numbers(table) and "," not in text):
        return table
    sample = [row for row in table.rows[:200] if any(map(is_number, row.cells))]
    lines = text.split("\n")
    if 2 * sum(is_number(lines[row.line - 1]) for row in sample) <= len(sample):
        return table
    single = headers.set_apart(parse_table(text, name, separator=NO_SEPARATOR))
    widths = {len(row.cells) for row in sample}
    if table.header and (table.separator == "," or widths == {len(table.header.cells)}):
        return table
    padded = any(re.match(r"0\d", row.cells[-1]) for row in sample)  # "00" ends a number, and is none itself.
    if len(widths) > 1 or padded or len(numeric_columns(table)) == 1 or (mark == "," and not column_chosen):
        return single
    if single.header and not (column_chosen and not is_called(single, 0, headers.names)):
        return single
    if column_chosen:
        return table
    several = "--separator comma for several" if _is_one_row_of_numbers(table) else "choose a cell with --column"
    raise InputError(
        f"{table.where(sample[0])}: {quoted(lines[sample[0].line - 1])} could be one amount or several cells: "
        f"say --separator none for one amount, or {several}"
    )


def _is_one_row_of_numbers(table: Table) -> bool:
    return not table.header and len(table.rows) == 1 and table.width > 1 and all(map(is_number, table.rows[0].cells))


def _amount_column(table: Table, choice: str | int | None, taken: int | None) -> int:
    column = figure_column(table, choice, AMOUNT_NAMES[:1], "--column", taken)
    # A column that is called "Amount" and holds mistakes must be refused, not passed over for another.
    if column is None and (named := [each for each in table.named(["amount"]) if each != taken]):
        column = table.only(named, "--column")
    elif column is None:
        column = figure_column(table, None, AMOUNT_NAMES[1:], "--column", taken)
    if column is None or (choice is None and is_called(table, column, _SIDE_FIGURES)):
        numeric = [each for each in numeric_columns(table) if each != taken]
        unnamed = [each for each in numeric if not is_called(table, each, (*ID_NAMES[0], *ID_NAMES[2]))]
        column = table.only((unnamed or numeric) if column is None else sorted({column, *unnamed}), "--column")
    if column is None and table.width > 1:
        raise InputError(f"{table.name}: no column holds numbers; choose one with --column, or give the --separator")
    return column or 0


def _difference(plus: Column, minus: Column) -> Column:
    scale = Scale.of([*plus.amounts, *minus.amounts])
    pairs = zip(scale.wholes(plus.amounts), scale.wholes(minus.amounts), strict=True)
    return Column([(one - other) * scale for one, other in pairs], plus.mark or minus.mark, plus.unit or minus.unit)
