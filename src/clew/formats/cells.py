"""Delimited text and workbooks, cut into rows of cells."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from clew.errors import InputError, warn
from clew.formats.amounts import Numeric

SPACES, NO_SEPARATOR = " ", ""
# In order of preference, since a comma is also found in numbers and in names.
SEPARATORS = ("\t", ";", "|", ",")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": SPACES, "none": NO_SEPARATOR}
_SAMPLE_LINES = 200
# Spreadsheets show 15 significant digits. Beyond them lies the noise of binary arithmetic.
_SHOWN_DIGITS = 15


class Row(NamedTuple):
    """A row that is not empty. Cells are trimmed, and those at the end that are empty are left off."""

    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def is_workbook(data: bytes) -> bool:
    """Say whether `data` begins as xlsx, ods or xls does, whatever the file is called."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def text_rows(
    text: str, name: str, separator: str | None, comments: tuple[str, ...]
) -> tuple[list[Row], str, dict[int, int]]:
    """Return the rows of delimited text, the separator, and the cells on each line before any were left off."""
    if re.match(r"\s*<(\?xml|!doctype|html|table)", text[:200], re.IGNORECASE):
        raise InputError(f"{name}: this is a web page or XML; open it in a spreadsheet and save it as xlsx or CSV")
    lines = ["" if comments and line.lstrip().startswith(comments) else line for line in text.split("\n")]
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\t ]*', lines[0], re.IGNORECASE):
        lines[0], separator = "", declared[1] if separator is None else separator
    separator = _find_separator(lines) if separator is None else _SEPARATOR_NAMES.get(separator, separator)
    if len(separator) > 1 or separator in ('"', "\n", "\r"):
        raise InputError(f"--separator must be one character, or tab, space or none, not {separator!r}")
    rows, spans = [], {}
    for line, cells in _records(lines, name, separator):
        if (row := _row(line, list(map(_trimmed, cells)))).cells:
            rows.append(row)
            spans[line] = len(cells)
    return rows, separator, spans


def workbook_rows(data: bytes, name: str, sheet: str | int | None) -> list[Row]:
    """Return the rows of one sheet, chosen by name or by number from 1. By default it is the first with a table."""
    from python_calamine import CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        page = _default_sheet(book, name) if sheet is None else book.get_sheet_by_name(_sheet_name(book, name, sheet))
        if page is None or page.start is None:
            return []
        top, left = page.start
        values = page.to_python()
    except (InputError, Warning, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # The reader's panics derive from nothing narrower.
        raise InputError(f"{name}: this is not a workbook that can be read ({error})") from None
    filled = ((line, cells) for line, cells in enumerate(values, top + 1) if cells.count("") < len(cells))
    rows = (_row(line, [*[""] * left, *map(_cell_text, cells)]) for line, cells in filled)
    return [row for row in rows if row.cells]


def _trimmed(cell: str) -> str:
    # A no-break space looks like any other, so it must not make two names of one.
    return cell.strip().replace("\xa0", " ")


def _row(line: int, cells: list[str]) -> Row:
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, tuple(cells))


def _records(lines: list[str], name: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    dialect: dict[str, Any] = {"delimiter": separator or "\0", "skipinitialspace": True}
    reader, start = csv.reader((line + "\n" for line in [*lines, ""]), **dialect), 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                # A stray quote would swallow the rows below it, so a cell of many lines must be well formed.
                list(csv.reader((line + "\n" for line in lines[start : reader.line_num]), strict=True, **dialect))
            yield start + 1, cells
            start = reader.line_num
    except csv.Error:
        cause = "a quotation mark is opened and not closed" if '"' in lines[start] else "a cell is too long"
        raise InputError(f"{name}, line {start + 1}: {cause}") from None


def _find_separator(lines: list[str]) -> str:
    """Choose the separator that cuts the most lines into the same number of cells."""
    text = "\n".join(islice(filter(str.strip, lines), _SAMPLE_LINES))
    sample = [line.strip() for line in re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"', "x", text).split("\n")]

    def agreement(separator: str, lines: list[str]) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0) + counts.total()

    def is_common(separator: str) -> bool:
        # Titles and notes, which have no separator, may outnumber the rows of a short table.
        cut = [separator in line for line in sample]
        return any(cut) and (3 * sum(cut) >= len(cut) or 2 * sum(cut) > len(cut) - cut.index(True))

    common = [separator for separator in SEPARATORS if is_common(separator)]
    if not common:
        rare = max(SEPARATORS, key=lambda separator: agreement(separator, sample))
        return SPACES if agreement(SPACES, sample) > agreement(rare, sample) else rare if rare in text else NO_SEPARATOR
    if len(common) > 1:
        sample = [re.sub(r"(?<=\d),(?=\d)", "", line) for line in sample]
    return max(common, key=lambda separator: agreement(separator, sample))


def _default_sheet(book: Any, name: str) -> Any:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
    used = [page for page in (book.get_sheet_by_name(each.name) for each in sheets) if page.start is not None]
    if len(used) > 1:
        used.sort(key=_is_cover)
        others = ", ".join(repr(page.name) for page in used[1:])
        warn(f"{name}: read the sheet {used[0].name!r} and not {others}; choose with --sheet")
    return used[0] if used else None


def _is_cover(page: Any) -> bool:
    """Say whether a sheet is only a column of remarks."""
    return page.width == 1 and not any(isinstance(cells[0], int | float) for cells in page.to_python())


def _sheet_name(book: Any, name: str, sheet: str | int) -> str:
    names: list[str] = book.sheet_names
    known = {str(number): each for number, each in enumerate(names, 1)}
    known |= {each.strip().casefold(): each for each in names} if isinstance(sheet, str) else {}
    if (wanted := str(sheet).strip().casefold()) not in known:
        raise InputError(f"{name}: no sheet is called {sheet!r}; there are {', '.join(map(repr, names))}")
    return known[wanted]


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return _trimmed(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return Numeric(int(value) if abs(value) <= 2**53 and value == int(value) else f"{value:.{_SHOWN_DIGITS}g}")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
