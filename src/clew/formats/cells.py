"""Delimited text, cut into rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from clew.errors import InputError

SPACES, NO_SEPARATOR = " ", ""
# In order of preference, since a comma is also found in numbers and in names.
SEPARATORS = ("\t", ";", "|", ",")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": SPACES, "none": NO_SEPARATOR}
_SAMPLE_LINES = 200


class Row(NamedTuple):
    """A row that is not empty. Cells are trimmed, and those at the end that are empty are left off."""

    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def with_cell(self, column: int, text: str) -> "Row":
        return Row(self.line, (*map(self.cell, range(column)), text, *self.cells[column + 1 :]))

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def text_rows(text: str, name: str, separator: str | None) -> tuple[list[Row], str, dict[int, int]]:
    """Return the rows of delimited text, the separator, and the cells on each line before any were left off."""
    if re.match(r"\s*<(\?xml|!doctype|html|table)", text[:200], re.IGNORECASE):
        raise InputError(f"{name}: this is a web page or XML; open it in a spreadsheet and save it as xlsx or CSV")
    lines = text.split("\n")
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\t ]*', lines[0], re.IGNORECASE):
        lines[0], separator = "", declared[1] if separator is None else separator
    separator = _find_separator(lines) if separator is None else _SEPARATOR_NAMES.get(separator, separator)
    if len(separator) > 1 or separator in ('"', "\n", "\r"):
        raise InputError(f"the separator must be one character, or tab, space or none, not {separator!r}")
    rows, spans = [], {}
    trim = trimmed if "\xa0" in text else str.strip
    for line, cells in _records(lines, name, separator):
        texts = tuple(map(trim, cells))
        if (row := Row(line, texts) if texts and texts[-1] else as_row(line, list(texts))).cells:
            rows.append(row)
            spans[line] = len(texts)
    return rows, separator, spans


def trimmed(cell: str) -> str:
    # A no-break space looks like any other, so it must not make two names of one.
    return cell.strip().replace("\xa0", " ")


def as_row(line: int, cells: list[str]) -> Row:
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, tuple(cells))


def _records(lines: list[str], name: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator in SEPARATORS and not any('"' in line for line in lines):
        yield from enumerate((line.split(separator) for line in lines), 1)
        return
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
