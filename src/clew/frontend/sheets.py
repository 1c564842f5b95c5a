"""Tables that a command writes: columns of text, and CSV or xlsx that is safe to open."""

import csv
import datetime
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from functools import cache
from typing import Any

from clew.errors import InputError
from clew.formats.amounts import Amount, written
from clew.formats.tables import Table
from clew.formats.text import inert
from clew.view.text import printable

Cell = str | Amount | datetime.date
Write = Callable[[Sequence[Cell]], object]

# What a workbook can hold.
_MOST_DIGITS, _MOST_ROWS = 15, 1 << 20


def aligned(rows: Sequence[Sequence[Cell]], indent: str = "") -> str:
    """Lay out a header and its rows. A column that holds numbers is set flush right."""
    texts = [list(map(_text, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*texts, strict=True)]
    numeric = [any(isinstance(cell, Amount) for cell in column) for column in zip(*rows, strict=True)]

    def padded(text: str, width: int, right: bool) -> str:
        gap = " " * (width - _width(text))
        return gap + text if right else text + gap

    return "\n".join(indent + "  ".join(map(padded, row, widths, numeric)).rstrip() for row in texts)


@contextmanager
def table_output(
    path: str | None,
    header: Sequence[str],
    table: Table | None,
    texts: Iterable[object],
    mark: str | None,
    inputs: Iterable[str] = (),
) -> Iterator[Write]:
    """Give a function that writes a row to `path`, if there is one: as a workbook if it ends in .xlsx, or else as CSV.

    CSV is in the style of `table` and its decimal `mark`, and has an encoding that suits the `texts` to come. Neither
    `table` nor the other `inputs` are overwritten.
    """
    if path is None:
        yield lambda row: None
        return
    if path.lower().endswith((".xls", ".xlsm", ".xlsb", ".ods")) or path == "-":
        raise InputError(f"--output writes CSV or xlsx: give a name that ends in .csv or .xlsx, not {path}")
    for name in [*inputs, *([table.name] if table else [])]:
        if os.path.exists(path) and os.path.exists(name) and os.path.samefile(path, name):
            raise InputError(f"--output would overwrite the input, {name}")
    # A file that cannot be written is refused before the search, but a search that is refused must not empty it.
    open(path, "ab").close()
    if path.lower().endswith(".xlsx"):
        rows: list[Sequence[Cell]] = [header]
        yield rows.append
        _save_workbook(path, rows)
        return
    separator, mark = (";", mark or ",") if table and table.separator == ";" else (",", ".")
    # Excel takes a file for UTF-8 only if it has a byte-order mark, which other programs dislike.
    encoding = "utf-8" if all(str(each).isascii() for each in texts) else "utf-8-sig"

    def text(cell: Cell) -> str:
        return written(cell).replace(".", mark) if isinstance(cell, Amount) else inert(_text(cell))

    with ExitStack() as files:

        @cache
        def begun() -> Any:
            file = files.enter_context(open(path, "w", encoding=encoding, newline=""))
            writer = csv.writer(file, delimiter=separator)
            writer.writerow(map(text, header))
            return writer

        yield lambda row: begun().writerow(map(text, row))
        begun()


def _save_workbook(path: str, rows: Sequence[Sequence[Cell]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    if len(rows) > _MOST_ROWS:
        raise InputError(f"{len(rows):,} rows are more than a workbook holds: give --output a name that ends in .csv")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(*rows, strict=True), 1):
        sheet.column_dimensions[get_column_letter(number)].width = min(60, 2 + max(map(_width, map(_text, column))))

    def stored(value: Cell) -> Any:
        text = _text(value)
        if isinstance(value, datetime.date) or not text:
            return value or None
        if isinstance(value, int | Decimal) and sum(map(str.isdigit, text)) <= _MOST_DIGITS:
            cell = WriteOnlyCell(sheet, float(value))
            cell.number_format = "0" + re.sub(r"\d", "0", text.lstrip("-0123456789"))
        else:
            cell = WriteOnlyCell(sheet, text)
            # Whatever it begins with, it is text, and stays so if it is edited.
            cell.data_type, cell.quotePrefix = "s", inert(text) != text
        return cell

    for row in rows:
        sheet.append(list(map(stored, row)))
    book.save(path)


def _text(cell: Cell) -> str:
    return written(cell) if isinstance(cell, Amount) else printable(str(cell))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
