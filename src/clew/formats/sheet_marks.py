"""What a sheet shows that its values do not tell: hidden rows, errors, unsaved formulas and the zeros of ids."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any
from xml.etree.ElementTree import fromstring, iterparse

# A format that pads a whole number, such as 000000 or "INV-"0000.
_ID_FORMAT = re.compile(r'((?:"[^"]*"|\\.|[-A-Z ])*)(0(?:(?:\\?[- ])?0)+)')
# A sheet is parsed only if it may have something to tell: a hidden row, an error, or a formula with no value but 0.
_SIGNS_OF_MARKS = (
    *(rb"""row [^>]*(hidden=["'][1t]|ht=["']0)""", rb"""t=["']e["']"""),
    *(rb"</f>(?!<v>(?!0(?:\.0)?<)[^<])", rb"<f(?: [^>]*)?/>(?!<v>(?!0(?:\.0)?<)[^<])", rb":f[ />]"),
)
_OFFICE, _TABLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "table"))


class Unsaved(str):
    """A formula whose value was never worked out."""

    __slots__ = ()


@dataclass
class Marks:
    """Lines count from 1 and columns from 0. The corners of `merged` cells count both from 0, as calamine's do.

    Attributes:
        merged: `None` in the formats whose merged cells calamine reads.
    """

    hidden: set[int] = field(default_factory=set)
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[tuple[tuple[int, int], tuple[int, int]]] | None = None


def read_marks(data: bytes, sheet: str) -> Marks:
    if not data.startswith(b"PK"):
        return _of_xls(data, sheet)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        is_ods = "content.xml" in archive.namelist()
        return _of_ods(archive.read("content.xml"), sheet) if is_ods else _of_xlsx(archive, sheet)


def _of_xlsx(archive: zipfile.ZipFile, sheet: str) -> Marks:
    """Openpyxl can tell these too, but only by loading the whole workbook twice, which takes ten times as long."""
    book = fromstring(archive.read("xl/workbook.xml"))
    links = next(each for each in book.iterfind("{*}sheets/*") if each.get("name") == sheet).attrib
    ids = [value for key, value in links.items() if key.endswith("}id")]
    parts = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    path = next(each.attrib["Target"] for each in parts if each.get("Id") in ids)
    markup, formats = archive.read(path[1:] if path.startswith("/") else f"xl/{path}"), _id_formats(archive)
    marks, formulas = Marks(), []
    if not formats and not any(re.search(sign, markup) for sign in _SIGNS_OF_MARKS):
        return marks
    for line, is_hidden, cells in _rows(markup):
        marks.hidden.update([line] * is_hidden)
        for column, cell, value, formula in cells:
            kind = cell.get("t", "n")
            if kind == "e" and value:
                marks.cells[line, column] = value
            elif kind == "n" and value and (shown := _padded(float(value), formats.get(cell.get("s"), ""))):
                marks.cells[line, column] = shown
            if kind == "n" and formula is not None:
                formulas.append(((line, column), Unsaved(f"={formula}"), value))
    # A program that cannot calculate saves 0 for each formula, and asks the spreadsheet to.
    is_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book)
    is_stale &= not any(float(value or 0) for *_, value in formulas)
    marks.cells |= {place: formula for place, formula, value in formulas if is_stale or not value}
    return marks


def _id_formats(archive: zipfile.ZipFile) -> dict[str | None, str]:
    """Return the formats that pad ids, by the number of their style."""
    styles = fromstring(archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else "<none/>")
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    used = (codes.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/*"))
    return {str(style): code for style, code in enumerate(used) if _ID_FORMAT.fullmatch(code)}


def _rows(markup: bytes) -> Iterator[tuple[int, bool, list[tuple[int, Any, str, str | None]]]]:
    """Yield each row's line, whether it is hidden, and its cells with their columns, values and formulas."""
    line = 0
    for _, row in iterparse(io.BytesIO(markup)):
        if row.tag.endswith("}row") and "spreadsheetDrawing" not in row.tag:
            line, column, cells, space = int(row.get("r", line + 1)), -1, [], row.tag.removesuffix("row")
            for cell in row:
                letters = cell.get("r", "").rstrip("0123456789")
                column = reduce(lambda n, letter: 26 * n + ord(letter) - 64, letters, 0) - 1 if letters else column + 1
                cells.append((column, cell, cell.findtext(f"{space}v", ""), cell.findtext(f"{space}f")))
            yield line, row.get("hidden") in ("1", "true") or float(row.get("ht", 1)) == 0, cells
            row.clear()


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

    def count(element: Any, name: str) -> int:
        return int(element.get(f"{_TABLE}number-{name}", 1))

    page = next(each for each in fromstring(content).iter(f"{_TABLE}table") if each.get(f"{_TABLE}name") == sheet)
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = []
    marks, line = Marks(merged=merged), 1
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
                merged.append(((line - 1, column), (line + span[0] - 2, column + span[1] - 1)))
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
