"""A workbook's sheet as rows of cells, as its spreadsheet shows them.

Calamine reads the values of xlsx, xls and ods, quickly. What it does not tell is left to `sheet_marks`.
"""

import datetime
import io
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.formats.amounts import Numeric, is_number
from clew.formats.cells import Row, as_row, trimmed
from clew.formats.questions import Answer, Question
from clew.formats.sheet_marks import read_marks

# Spreadsheets show 15 significant digits. Beyond them lies the noise of binary arithmetic.
_SHOWN_DIGITS = 15


class Merged(Numeric):
    """A number in the lower rows of a merged cell. It names each row, but must not be added up for each."""

    __slots__ = ()


class Sheet(NamedTuple):
    name: str
    rows: list[Row]
    hidden: frozenset[int]


def is_workbook(data: bytes) -> bool:
    """Say whether `data` begins as xlsx, ods or xls does, whatever the file is called."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheet(data: bytes, name: str, choice: str | int | None, of_numbers: bool) -> Sheet:
    """Read the sheet of that name or number, or else the only one that holds a table, or one `of_numbers`."""
    from python_calamine import CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        title = _only_sheet(book, name, of_numbers) if choice is None else _chosen_sheet(book, name, choice)
        marks = read_marks(data, title)
        page = book.get_sheet_by_name(title, load_merged_cells=marks.merged is None)
        grid = _grid(page)
        for (line, column), text in marks.cells.items():
            _put(grid, line, column, text)
        for (top, left), (bottom, right) in page.merged_cell_ranges if marks.merged is None else marks.merged:
            _spread(grid, range(top + 1, min(bottom + 1, max(grid, default=0)) + 1), range(left, right + 1))
    except (InputError, Warning, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # Calamine's panics derive from nothing narrower.
        raise InputError(f"{name}: this is not a workbook that can be read ({error})") from None
    rows = (as_row(line, grid[line]) for line in sorted(grid))
    return Sheet(title, [row for row in rows if row.cells], frozenset(marks.hidden))


def _grid(page: Any) -> dict[int, list[str]]:
    top, left = page.start or (0, 0)
    lines = enumerate(page.to_python(), top + 1)
    return {line: [*[""] * left, *map(_text, cells)] for line, cells in lines if cells.count("") < len(cells)}


def _put(grid: dict[int, list[str]], line: int, column: int, text: str) -> None:
    cells = grid.setdefault(line, [])
    cells += [""] * (column + 1 - len(cells))
    cells[column] = text


def _spread(grid: dict[int, list[str]], lines: range, columns: range) -> None:
    """Write a merged cell into the rows that it covers. Words fill its columns too, unless they are a title."""
    cells = grid.get(lines.start, [])
    if text := next(iter(cells[columns.start :]), ""):
        is_alone = sum(map(bool, cells)) == 1 or is_number(text)
        for line in filter(grid.__contains__, lines):
            for column in columns[:1] if is_alone else columns:
                _put(grid, line, column, Merged(text) if line > lines.start and isinstance(text, Numeric) else text)


def _only_sheet(book: Any, name: str, of_numbers: bool) -> str:
    """Pass over the sheets that are empty or hidden, or are only remarks, as long as any other is left."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    def rank(sheet: Any) -> tuple[bool, bool, bool]:
        rows = list(_grid(book.get_sheet_by_name(sheet.name, load_merged_cells=False)).values())
        has_numbers = any(any(map(is_number, cells)) for cells in rows)
        has_columns = any(sum(map(bool, cells)) > 1 for cells in rows)
        return bool(rows), sheet.visible == SheetVisibleEnum.Visible, has_numbers or (has_columns and not of_numbers)

    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    ranks = {each.name: rank(each) for each in sheets} if sheets[1:] else {sheets[0].name: (True,) * 3}
    best: list[str] = [title for title, each in ranks.items() if each == max(ranks.values())]
    if best[1:] and ranks[best[0]][0]:
        answers = (Answer(f"read {title!r}", sheet=title) for title in best)
        raise Question(f"{name}: {len(best)} sheets hold a table, and one is read at a time", *answers)
    return best[0]


def _chosen_sheet(book: Any, name: str, sheet: str | int) -> str:
    names: list[str] = book.sheet_names
    known = {str(number): each for number, each in enumerate(names, 1)}
    known |= {each.strip().casefold(): each for each in names} if isinstance(sheet, str) else {}
    if (wanted := str(sheet).strip().casefold()) not in known:
        raise InputError(f"{name}: no sheet is called {sheet!r}; there are {', '.join(map(repr, names))}")
    return known[wanted]


def _text(value: object) -> str:
    if isinstance(value, str):
        return trimmed(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return Numeric(int(value) if abs(value) <= 2**53 and value == int(value) else f"{value:.{_SHOWN_DIGITS}g}")
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(abs(round(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
