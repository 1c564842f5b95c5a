"""The one table reader: CSV, TSV, xlsx, xls and ods, as rows of text cells that know their lines.

`read_table` takes every row for data, which suits grids and matrices. `Table.headed` then sets apart the header and
any titles above it, and `Table.column` finds columns by name.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from clew.errors import InputError, warn
from clew.formats.amounts import Column, is_number, quoted, read_column
from clew.formats.cells import SPACES, Row, is_workbook, text_rows, workbook_rows
from clew.formats.text import Source, decode, name_of, read_bytes, some

__all__ = ["Row", "Table", "is_workbook", "load_table", "parse_table", "plain_name", "read_table"]

# The header is sought among this many rows.
HEADER_REACH = 40


@dataclass(frozen=True)
class Table:
    """Rows, without those that are empty and without the empty columns to their left.

    Attributes:
        separator: What parted the cells: `" "` for any spaces, `""` for nothing, and `None` in a workbook.
        margin: How many empty columns were on the left.
        spans: In text, how many cells each line had, with the empty ones.
        header: The header, once `headed` has taken it out of `rows`.
    """

    name: str
    rows: Sequence[Row]
    separator: str | None = None
    margin: int = 0
    spans: Mapping[int, int] = field(default_factory=dict, repr=False)
    header: Row | None = None

    @cached_property
    def width(self) -> int:
        return max((len(row.cells) for row in (*self.rows, self.header) if row), default=0)

    def where(self, *rows: Row) -> str:
        """Name the file and some of its rows, to begin a message."""
        lines = some([row.line for row in rows])
        return f"{self.name}, {'row' if self.separator is None else 'line'}{'s' * (len(rows) > 1)} {lines}"

    def heading(self, column: int) -> str:
        """Name a column in a message: by its header, or else by its number from 1."""
        text = self.header.cell(column) if self.header else ""
        return quoted(text) if text else str(self.margin + column + 1)

    def headed(self, names: Iterable[str] = (), *, by_numbers: bool = True) -> "Table":
        """Set apart the header, if there is one, and leave out the titles above it.

        The header is the row that holds no number and the most of `names`. Failing that, and with `by_numbers`, it is
        a row of words above a column of numbers. With no header, the titles are the lone cells above a wider table.
        """
        top, known = self.rows[:HEADER_REACH], {plain_name(name) for name in names}
        usual = Counter(_filled(row) for row in self.rows[: 5 * HEADER_REACH] if _filled(row) > 1).most_common(1)
        wide = [index for index, row in enumerate(top) if _filled(row) > 1 or not usual]
        wordy = [index for index in wide if not any(map(is_number, top[index].cells))]
        hits = {index: len(known.intersection(map(plain_name, top[index].cells))) for index in wordy}
        at = max((index for index in wordy if hits[index]), key=lambda i: (hits[i], _filled(top[i])), default=None)
        if at is None and by_numbers:
            full = next((i for i in wide if i not in wordy and (not usual or _filled(top[i]) >= usual[0][0])), 0)
            at = max((index for index in wordy if index < full), key=lambda i: (_filled(top[i]), i), default=None)
        if at is None:
            start = next((index for index in wide), 0)
            start = 0 if any(is_number(row.cells[-1]) for row in top[:start]) else start
            return replace(self, rows=self.rows[start:])
        header = top[at]
        # Above a header that was only guessed, any row as wide may be data.
        suspects = (row for index, row in enumerate(top[:at]) if index not in wordy or (usual and not hits[at]))
        lost = {row for row in suspects if _filled(row) >= _filled(header)}
        # So may the numbers below another header, however narrow that table is.
        earliest = next((index for index in wordy if hits[index]), at)
        if lost := lost.union(top[index] for index in wide if earliest < index < at and index not in wordy):
            warn(f"{self.where(*sorted(lost))}: left out, being above the header")
        rows = [row for row in self.rows[at + 1 :] if row.cells != header.cells]
        return replace(self, rows=rows, header=header)

    def column(self, choice: str | int | None, names: Iterable[str], flag: str) -> int | None:
        """Return the column of the user's `choice`, or else the one with one of `names`, or else `None`.

        A choice is a header, a number from 1 or a spreadsheet's letter. If several columns fit, the error names `flag`.
        """
        return self.only(self.named(names) if choice is None else self._chosen(choice, flag), flag)

    def only(self, found: Sequence[int], flag: str) -> int | None:
        """Return the one column that was `found`, if any. If there are several, ask the user to choose with `flag`."""
        if len(found) > 1:
            options = " or ".join(f"{self.heading(each)} (column {self.margin + each + 1})" for each in found)
            raise InputError(f"{self.name}: choose with {flag} between {options}")
        return found[0] if found else None

    def named(self, names: Iterable[str]) -> list[int]:
        """Return the columns whose header is one of `names`, or failing that has one among its words."""
        known = {plain_name(name) for name in names}
        headings = [plain_name(cell) for cell in self.header.cells] if self.header else []
        return [column for column, heading in enumerate(headings) if heading in known] or [
            column for column, heading in enumerate(headings) if any(f" {name} " in f" {heading} " for name in known)
        ]

    def numbers(self, column: int, decimal: str | None = None, rows: Sequence[Row] | None = None) -> Column:
        """Read a column exactly, in all rows or in `rows`. `decimal` is the user's choice of "point" or "comma"."""
        chosen = self.rows if rows is None else rows
        return read_column(
            [row.cell(column) for row in chosen],
            lambda index: f"{self.where(chosen[index])}, column {self.heading(column)}",
            decimal,
            presume_point=self.separator in (",", SPACES),
        )

    def refuse_shifted_rows(self) -> None:
        """Refuse a row in which a comma or a space that should have been quoted has pushed cells to the right."""
        if self.separator not in (",", SPACES) or not self.rows:
            return
        usual = Counter(self.spans[row.line] for row in self.rows if len(row.cells) > 1 or self.width == 1)
        common = max(sorted(usual), key=usual.__getitem__, default=1)
        room = self.spans[self.header.line] if self.header else common
        for row in self.rows:
            joined = (f"{left}{self.separator}{right}" for left, right in pairwise(row.cells) if left and right)
            overflows = self.margin + len(row.cells) > room and any(map(is_number, row.cells))
            if overflows or (self.spans[row.line] > max(room, common) and any(map(is_number, joined))):
                raise InputError(
                    f"{self.where(row)}: {self.spans[row.line]} cells, but the table has {room} columns; "
                    f"put quotation marks around a cell that holds {'a comma' if self.separator == ',' else 'a space'}"
                )

    def _chosen(self, choice: str | int, flag: str) -> list[int]:
        text, cells = str(choice).strip(), self.header.cells if self.header and isinstance(choice, str) else ()
        for same in (str, str.casefold, plain_name):
            if same(text) and (found := [column for column, cell in enumerate(cells) if same(cell) == same(text)]):
                return found
        letter = ord(text.upper()) - ord("A") + 1 if re.fullmatch("[A-Za-z]", text) else 0
        number = int(text) if re.fullmatch("[0-9]{1,9}", text) else letter
        if self.margin < number <= self.margin + self.width:
            return [number - self.margin - 1]
        columns = ", ".join(self.heading(column) for column in range(min(self.width, 30)))
        raise InputError(f"{self.name}: {flag} {text} names no column; there are {columns or 'none'}")


def read_table(source: Source) -> Table:
    """Read a file, or standard input for "-"."""
    return load_table(read_bytes(source), name_of(source))


def load_table(data: bytes, name: str, *, sheet: str | int | None = None, separator: str | None = None) -> Table:
    """As `read_table`, for bytes that are read already."""
    if is_workbook(data):
        return _without_margin(name, workbook_rows(data, name, sheet), None, {})
    if sheet is not None:
        raise InputError(f"{name}: --sheet applies to workbooks, and this is text")
    return parse_table(decode(data, name), name, separator=separator)


def parse_table(text: str, name: str, *, separator: str | None = None, comments: tuple[str, ...] = ()) -> Table:
    r"""As `read_table`, for text that is decoded already. Lines that begin with one of `comments` are passed over.

    >>> table = parse_table("March\n\nItem;Price (€)\ntea;1,50\n", "shop.csv").headed(["price"])
    >>> table.rows, table.numbers(table.column(None, ["price"], "--column")).amounts
    ([Row(line=4, cells=('tea', '1,50'))], [Decimal('1.50')])
    """
    return _without_margin(name, *text_rows(text, name, separator, comments))


def plain_name(heading: str) -> str:
    """Reduce a header to its words, with no capitals, accents, punctuation or bracketed unit.

    >>> plain_name("Montant réglé (€)"), plain_name("invoiceNo.")
    ('montant regle', 'invoice no')
    """
    words = re.sub(r"(?<=.)[(\[][^()\[\]]*[)\]]|(?<=[a-z])(?=[A-Z])", " ", heading)
    letters = (each for each in unicodedata.normalize("NFKD", words.casefold()) if not unicodedata.combining(each))
    return " ".join(re.findall(r"[^\W_]+|#", "".join(letters)))


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _without_margin(name: str, rows: list[Row], separator: str | None, spans: dict[int, int]) -> Table:
    margin = 0
    while rows and not any(row.cells[margin] for row in rows):
        margin += 1
    rows = [Row(line, cells[margin:]) for line, cells in rows] if margin else rows
    return Table(name, rows, separator, margin, spans)
