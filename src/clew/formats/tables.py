"""The one table reader: CSV, TSV, xlsx, xls and ods, as rows of text cells that know their lines.

`read_table` takes every row for data, which suits grids and matrices. `Table.headed` then sets apart the header and
any titles above it, and `Table.narrowed` keeps the rows that the user wants. `columns.py` tells what the columns hold.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from operator import attrgetter

from clew.errors import InputError
from clew.formats.amounts import Column, is_number, quoted, read_column, scan
from clew.formats.cells import SPACES, Row, text_rows
from clew.formats.layout import Choice, Conditions, Layout, conditions, listed
from clew.formats.questions import Answer, Question, tell
from clew.formats.text import Source, decode, name_of, read_bytes, some
from clew.formats.workbooks import is_workbook, read_sheet

__all__ = ["Layout", "Row", "Table", "Text", "load", "loosely", "plain_name", "read_table"]

# The header is sought among this many rows.
HEADER_REACH = 40
SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Table:
    """Rows, without those that are empty and without the empty columns to their left.

    Attributes:
        separator: What parted the cells: `" "` for any spaces, `""` for nothing, and `None` in a workbook.
        origin: The sheet or the encoding.
        margin: How many empty columns were on the left.
        reach: How many columns there were, before any rows were set apart.
        spans: In text, how many cells each line had, with the empty ones.
        hidden: The lines that a workbook hides.
        header: The header, once `headed` has taken it out of `rows`.
        is_unfinished: Whether the last line of a text has no end.
    """

    name: str
    rows: Sequence[Row]
    separator: str | None = None
    layout: Layout = field(default_factory=Layout, repr=False)
    origin: str = ""
    margin: int = 0
    reach: int = 0
    spans: Mapping[int, int] = field(default_factory=dict, repr=False)
    hidden: frozenset[int] = frozenset()
    header: Row | None = None
    is_unfinished: bool = False

    @cached_property
    def width(self) -> int:
        return max(
            max(map(len, map(attrgetter("cells"), self.rows)), default=0), len(self.header.cells) if self.header else 0
        )

    def where(self, *rows: Row) -> str:
        """Name the file and some of its rows, to begin a message."""
        lines = some([row.line for row in rows])
        return f"{self.name}, {'row' if self.separator is None else 'line'}{'s' * (len(rows) > 1)} {lines}"

    def title(self, column: int) -> str:
        """Return a column's header, if it has one."""
        return self.header.cell(column) if self.header else ""

    def heading(self, column: int) -> str:
        """Name a column in a message: by its header, or else by its number from 1."""
        return quoted(self.title(column)) if self.title(column) else str(self.margin + column + 1)

    def choice(self, column: int) -> Choice:
        """Name a column in an answer: by its header, if that is its own and can stand in a flag."""
        title = str(self.title(column))
        is_fit = self.header and self.header.cells.count(title) == 1 and re.fullmatch(r"[^-=,\n][^=,\n]*", title)
        return title if is_fit else self.margin + column + 1

    def tell(self, what: str) -> None:
        """Say how the table was read."""
        tell(f"{self.name}{f' ({self.origin})' * bool(self.origin)}: {what}")

    def with_header(self, at: int) -> "Table":
        """Take the row `at` for the header, and leave out what is above it and its repeats below."""
        header = self.rows[at]
        return replace(self, header=header, rows=[row for row in self.rows[at + 1 :] if row.cells != header.cells])

    def first_wide_row(self) -> int:
        """Skip the titles: lone cells at the top."""
        return next((at for at, row in enumerate(self.rows) if row.filled > 1), 0)

    def headed(self, names: Iterable[Choice | None] = (), *, by_numbers: bool = True) -> "Table":
        """Set apart the header, if there is one, and leave out the titles above it.

        The header is the row that holds no number and the most of `names`. Failing that, and with `by_numbers`, it is
        a row of words above a column of numbers. With no header, the titles are the lone cells above a wider table.
        """
        words = (name for name in (*names, *self.layout.choices()) if isinstance(name, str) and len(name) > 1)
        top, known = self.rows[:HEADER_REACH], {plain_name(name) for name in words}
        usual = Counter(row.filled for row in self.rows[: 5 * HEADER_REACH] if row.filled > 1).most_common(1)
        wide = [index for index, row in enumerate(top) if row.filled > 1 or not usual]
        wordy = [index for index in wide if not any(map(is_number, top[index].cells))]
        full = next((i for i in wide if i not in wordy and (not usual or top[i].filled >= usual[0][0])), 0)
        hits = {index: len(known.intersection(map(plain_name, top[index].cells))) for index in wordy}
        at = max((index for index in wordy if hits[index]), key=lambda i: (hits[i], top[i].filled), default=None)
        if at is None and (by_numbers or self.layout.header):
            at = max((index for index in wordy if index < full), key=lambda i: (top[i].filled, i), default=None)
        if self.layout.header and wide and (at is None or (at < full and top[at].filled < top[full].filled - 1)):
            at = full if full in wide else wide[0]
        if at is None or self.layout.header is False:
            start = next(iter(wide), 0)
            start = 0 if any(is_number(row.cells[-1]) for row in top[:start]) else start
            return replace(self, rows=self.rows[start:])
        # A row of numbers above the header is an item if it is as wide, or stands below a header of its own.
        earliest = next((index for index in wordy if hits[index]), at)
        above = (i for i in wide if i < at and i not in wordy and not top[i].cells[0].endswith(":"))
        touching = at > 0 and top[at - 1].line + 1 == top[at].line
        if lost := [top[i] for i in above if i > earliest or (touching and top[i].filled >= top[at].filled)]:
            doubt = f"{self.where(*lost)}: these numbers stand above the header, which is row {top[at].line}"
            raise Question(doubt, Answer("they are no part of the table", skip_rows=[row.line for row in lost]))
        return self.with_header(at)

    def narrowed(self) -> "Table":
        """Keep the rows that the user's `where` asks for. Ask about any of them that are hidden."""
        rows = self.rows
        for column in map(self.column, listed(self.layout.fill_down)):
            rows = list(_filled_down(rows, column))
        if self.layout.where:
            self._ask_about_groups()
            rows = list(filter(self.test(self.layout.where), rows))
        if self.hidden and not self.layout.hidden_rows and (hidden := [r for r in rows if r.line in self.hidden]):
            if self.layout.hidden_rows is None:
                visible, every = Answer("leave them out", hidden_rows=False), Answer("read them", hidden_rows=True)
                raise Question(f"{self.where(*hidden)}: hidden, or filtered out", visible, every)
            rows = [row for row in rows if row.line not in self.hidden]
        return self if rows is self.rows else replace(self, rows=rows)

    def _ask_about_groups(self) -> None:
        """Ask about a column of `where` that may name each group of rows only once, at its top."""
        tested = conditions(self.layout.where)
        spoken_of = [*listed(self.layout.fill_down), *(each.column for each in tested if not each.value)]
        for column in self.tested(self.layout.where).difference(map(self.column, spoken_of)):
            names = list(filter(None, self.cells(column)))
            blanks = sum(not row.cell(column) and row.filled > 1 for row in self.rows)
            if 1 < len(set(names)) == len(names) and blanks > 1 and self.rows[0].cell(column):
                choice = self.choice(column)
                raise Question(
                    f"{self.name}: a blank in column {self.heading(column)} may stand for the cell above",
                    Answer("it does", fill_down=[str(choice)]),
                    Answer("leave out those rows", where=[f"{choice}!="]),
                )

    def test(self, given: Conditions) -> Callable[[Row], bool]:
        """Return a test of rows: each column of the conditions holds one of its values, and none that is ruled out."""
        wanted: dict[tuple[int, bool], set[str]] = {}
        for choice, value, equal in conditions(given):
            cells = dict.fromkeys(self.cells(column := self.column(choice)))
            if not (found := {cell for cell in cells if _is_same(cell, value)}) and equal:
                there = some([quoted(cell) for cell in cells])
                raise InputError(f"{self.name}: no row has {value!r} in column {self.heading(column)}, only {there}")
            wanted.setdefault((column, equal), set()).update(found)
        return lambda row: all((row.cell(column) in cells) == equal for (column, equal), cells in wanted.items())

    def tested(self, given: Conditions) -> set[int]:
        """Return the columns of the user's conditions."""
        return {self.column(condition.column) for condition in conditions(given)}

    @cached_property
    def settled(self) -> set[int]:
        """The columns that the user has spoken of, which are neither figures nor to be asked about."""
        return {*self.ignored, *self.tested(self.layout.where), *map(self.column, listed(self.layout.id_column))}

    @cached_property
    def ignored(self) -> set[int]:
        return set(map(self.column, listed(self.layout.ignore)))

    def column(self, choice: Choice) -> int:
        """Return the column that the user names: by its header, its number from 1 or its letter."""
        text, cells = str(choice).strip(), self.header.cells if self.header and isinstance(choice, str) else ()
        for same in (str, str.casefold, plain_name):
            if same(text) and (found := [column for column, cell in enumerate(cells) if same(cell) == same(text)]):
                if found[1:]:
                    numbers = " or ".join(str(self.margin + column + 1) for column in found)
                    raise InputError(f"{self.name}: several columns are called {text!r}; give the number {numbers}")
                return found[0]
        letter = ord(text.upper()) - ord("A") + 1 if re.fullmatch("[A-Za-z]", text) else 0
        number = int(text) if re.fullmatch("[0-9]{1,9}", text) else letter
        if self.margin < number <= self.margin + max(self.reach, self.width):
            return number - self.margin - 1
        columns = ", ".join(self.heading(column) for column in range(min(self.width, 30)))
        raise InputError(f"{self.name}: {text!r} names no column; there are {columns or 'none'}")

    def is_called(self, column: int, names: Iterable[str]) -> bool:
        """Say whether one of `names` is among the words of a column's header."""
        heading = f" {plain_name(self.title(column))} "
        return any(f" {name} " in heading for name in names)

    def cells(self, column: int) -> Sequence[str]:
        if column not in self._columns:
            self._columns[column] = tuple([cells[column] if column < len(cells) else "" for _, cells in self.rows])
        return self._columns[column]

    @cached_property
    def _columns(self) -> dict[int, Sequence[str]]:
        return {}

    def sample(self) -> "Table":
        """Return the first rows, which are enough to tell what kind of thing a column holds."""
        return replace(self, rows=self.rows[:SAMPLE_ROWS]) if len(self.rows) > SAMPLE_ROWS else self

    def numbers(self, column: int, rows: Sequence[Row] | None = None) -> Column:
        """Read a column exactly, in all rows or in `rows`."""
        chosen = self.rows if rows is None else rows
        return read_column(
            self.cells(column) if rows is None else [row.cell(column) for row in rows],
            lambda index: f"{self.where(chosen[index])}, column {self.heading(column)}",
            self.layout.decimal,
            presume_point=self.separator in (",", SPACES),
        )


@dataclass(frozen=True)
class Text:
    """A file that is no workbook, and so may be a table or in a format of its own."""

    name: str
    text: str
    layout: Layout = field(default_factory=Layout)
    encoding: str = ""

    def table(self) -> Table:
        rows, separator, spans = text_rows(self.text, self.name, self.layout.separator)
        return _trimmed(
            Table(
                self.name,
                rows,
                separator,
                self.layout,
                self.encoding,
                spans=spans,
                is_unfinished=self.text[-1:] != "\n",
            )
        )


def load(data: bytes, name: str, layout: Layout, *, of_numbers: bool = False) -> Table | Text:
    """Read a workbook's sheet, or else decode text. For a table `of_numbers`, a sheet with none is passed over."""
    if is_workbook(data):
        sheet = read_sheet(data, name, layout.sheet, of_numbers)
        return _trimmed(Table(name, sheet.rows, None, layout, f"sheet {sheet.name!r}", hidden=sheet.hidden))
    if layout.sheet is not None:
        raise InputError(f"{name}: a sheet was chosen, but this is text and no workbook")
    text, encoding = decode(data, name, layout.encoding)
    return Text(name, text, layout, encoding)


def read_table(source: Source, layout: Layout | None = None, *, of_numbers: bool = False) -> Table:
    """Read a file, or standard input for "-"."""
    file = load(read_bytes(source), name_of(source), layout or Layout(), of_numbers=of_numbers)
    return file.table() if isinstance(file, Text) else file


@lru_cache(4096)
def plain_name(heading: str) -> str:
    """Reduce a header to its words, with no capitals, accents, punctuation or bracketed unit.

    >>> plain_name("Montant réglé (€)"), plain_name("invoiceNo.")
    ('montant regle', 'invoice no')
    """
    words = re.sub(r"(?<=.)[(\[][^()\[\]]*[)\]]|(?<=[a-z])(?=[A-Z])", " ", heading.replace("°", "o"))
    letters = (each for each in unicodedata.normalize("NFKD", words.casefold()) if not unicodedata.combining(each))
    # German joins its words, and the last says what the whole is.
    words = re.sub(r"(?<=\w{4})(?=(?:nummer|name|betrag|text|kosten|gewicht)\b)", " ", "".join(letters))
    return " ".join(re.findall(r"[^\W_]+|#", words))


def loosely(name: str) -> str:
    """Return a name without the differences that typing it twice may bring."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".,;")


def _filled_down(rows: Iterable[Row], column: int) -> Iterator[Row]:
    above = ""
    for row in rows:
        above = row.cell(column) or above
        yield row.with_cell(column, above) if row.filled > 1 or len(row.cells) > column else row


def _is_same(cell: str, value: str) -> bool:
    """Compare in any letter case, and numbers by their values, so that 0 is 0.00 and 0,00 €."""
    one, other = scan(cell), scan(value)
    if one and other:
        return any(number is not None and number == same for number, same in zip(one[:2], other[:2], strict=True))
    return loosely(cell) == loosely(value)


def _trimmed(table: Table) -> Table:
    """Take off the margin, and the rows that the user skips."""
    skipped = table.layout.skip_rows
    rows = [row for row in table.rows if row.line not in skipped] if skipped else table.rows
    margin = 0
    while rows and not any(row.cells[margin] for row in rows):
        margin += 1
    table = replace(table, rows=[Row(line, cells[margin:]) for line, cells in rows] if margin else rows, margin=margin)
    return replace(table, reach=table.width)
