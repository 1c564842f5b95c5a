"""What a sheet shows that its values do not tell: hidden rows, errors, unsaved formulas and the zeros of ids."""

import io
import re
import warnings
import zipfile
from dataclasses import dataclass, field
from typing import Any

# A format that pads a whole number, such as 000000 or "INV-"0000.
_ID_FORMAT = re.compile(r'((?:"[^"]*"|\\.|[-A-Z ])*)(0(?:(?:\\?[- ])?0)+)')
# Openpyxl takes ten times as long as reading the values does, so it is asked only where it may have something to tell.
_SIGNS_OF_MARKS = (rb"""row [^>]*hidden=["'][1t]""", rb"""t=["']e["']""", rb'formatCode="[^".#]*00[^".#]*"')
_SIGNS_OF_UNSAVED = (rb"</f>(?!<v>[^<])", rb"<f(?: [^>]*)?/>(?!<v>[^<])", rb":f[ />]")
_OFFICE, _TABLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "table"))


class Unsaved(str):
    """A formula whose value was never worked out."""

    __slots__ = ()


@dataclass
class Marks:
    """Lines count from 1 and columns from 0. The corners of `merged` cells count both from 0, as calamine's do."""

    hidden: set[int] = field(default_factory=set)
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)


def read_marks(data: bytes, sheet: str, end: tuple[int, int]) -> Marks:
    """Read the marks of a sheet, whose last row and column with a value are `end`."""
    if not data.startswith(b"PK"):
        return _of_xls(data, sheet)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            return _of_ods(archive.read("content.xml"), sheet)
        parts = (each for each in archive.namelist() if re.search(r"(worksheets/[^/]*|styles)\.xml$", each))
        markup = b"".join(map(archive.read, parts))
        # A program that cannot calculate saves 0 for each formula, and asks the spreadsheet to. Openpyxl takes that
        # request for the default, so it cannot tell.
        is_stale = bool(re.search(rb"""fullCalcOnLoad=["'][1t]""", archive.read("xl/workbook.xml")))
    doubts_formulas = any(re.search(sign, markup) for sign in _SIGNS_OF_UNSAVED + (rb"</f><v>0",) * is_stale)
    if not doubts_formulas and not any(re.search(sign, markup) for sign in _SIGNS_OF_MARKS):
        return Marks()
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # These are about styles and extensions.
        page = load_workbook(io.BytesIO(data), data_only=True)[sheet]
        marks = _of_xlsx(page, end)
        if doubts_formulas:
            marks.cells |= _unsaved(page, load_workbook(io.BytesIO(data), read_only=True)[sheet], is_stale)
    return marks


def _of_xlsx(page: Any, end: tuple[int, int]) -> Marks:
    marks = Marks({line for line, row in page.row_dimensions.items() if row.hidden})
    for cells in page.iter_rows(max_row=end[0] + 1, max_col=end[1] + 1):
        for cell in cells:
            if cell.data_type == "e":
                marks.cells[cell.row, cell.column - 1] = cell.value
            elif cell.data_type == "n" and cell.has_style and (shown := _padded(cell.value, cell.number_format)):
                marks.cells[cell.row, cell.column - 1] = shown
    return marks


def _unsaved(values: Any, formulas: Any, is_stale: bool) -> dict[tuple[int, int], str]:
    """Compare the two views that openpyxl has of a sheet."""
    formulas.reset_dimensions()
    written = (cell for cells in formulas.iter_rows() for cell in cells if cell.data_type == "f")
    pairs = [(cell, saved) for cell in written if (saved := values.cell(cell.row, cell.column)).data_type in ("n", "d")]
    is_stale = is_stale and not any(saved.value for _, saved in pairs)
    return {
        (cell.row, cell.column - 1): Unsaved(getattr(cell.value, "text", cell.value))
        for cell, saved in pairs
        if saved.value is None or is_stale
    }


def _of_xls(data: bytes, sheet: str) -> Marks:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    page = book.sheet_by_name(sheet)
    marks = Marks({row + 1 for row, info in page.rowinfo_map.items() if info.hidden})
    formats = [getattr(book.format_map.get(style.format_key), "format_str", "") for style in book.xf_list]
    for line, cells in enumerate(page.get_rows(), 1):
        for column, cell in enumerate(cells):
            error = cell.ctype == xlrd.XL_CELL_ERROR and xlrd.error_text_from_code[cell.value]
            if shown := error or _padded(cell.value, formats[cell.xf_index]):
                marks.cells[line, column] = shown
    return marks


def _of_ods(content: bytes, sheet: str) -> Marks:
    """Each cell holds the text that it shows, beside its value."""
    from xml.etree.ElementTree import fromstring

    def count(element: Any, name: str) -> int:
        return int(element.get(f"{_TABLE}number-{name}", 1))

    page = next(each for each in fromstring(content).iter(f"{_TABLE}table") if each.get(f"{_TABLE}name") == sheet)
    marks, line = Marks(), 1
    for row in page.iter(f"{_TABLE}table-row"):
        lines, column = range(line, line + count(row, "rows-repeated")), 0
        for cell in row:
            columns, text = range(column, column + count(cell, "columns-repeated")), "".join(cell.itertext()).strip()
            formula, kind = cell.get(f"{_TABLE}formula"), cell.get(f"{_OFFICE}value-type")
            if text and row.get(f"{_TABLE}visibility", "visible") != "visible":
                marks.hidden.update(lines)
            if formula and not kind and not len(cell):
                marks.cells[line, column] = Unsaved(formula.removeprefix("of:"))
            elif (formula and text.startswith(("#", "Err:"))) or re.fullmatch("0[0-9]+", text):
                marks.cells.update({(each, at): text for each in lines for at in columns})
            if (span := (count(cell, "rows-spanned"), count(cell, "columns-spanned"))) != (1, 1):
                marks.merged.append(((line - 1, column), (line + span[0] - 2, column + span[1] - 1)))
            column = columns.stop
        line = lines.stop
    return marks


def _padded(value: object, number_format: str) -> str | None:
    r"""Write a whole number as a format for ids shows it.

    >>> _padded(417, "000000"), _padded(7.0, '"INV-"00\\-00'), _padded(7, "0.00")
    ('000417', 'INV-00-07', None)
    """
    if (
        not isinstance(value, int | float)
        or value < 0
        or value % 1
        or not (match := _ID_FORMAT.fullmatch(number_format))
    ):
        return None
    prefix, pattern = (re.sub(r'["\\]', "", part) for part in match.groups())
    digits = list(f"{int(value):0{pattern.count('0')}}")
    shown = [digits.pop() if mark == "0" else mark for mark in reversed(pattern)]
    return prefix + "".join([*digits, *reversed(shown)])
