"""What each row of a table of items is: an item, a total or a note. Where that is not clear, the user is asked."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from itertools import chain, count, takewhile
from math import inf
from operator import add
from typing import cast

from clew.errors import warn
from clew.formats.amounts import is_duration, is_number, quoted
from clew.formats.codes import CLASS_WORDS
from clew.formats.columns import rough, shape
from clew.formats.damage import refuse_failed_cells
from clew.formats.questions import Answer, Question
from clew.formats.tables import Row, Table, plain_name
from clew.formats.workbooks import Merged

# What accountants write for no amount.
NOTHING = "-–—$€£ "
_TOTAL = (
    r"(?:sub ?|grand )?totals?|sum|(?:zwischen|gesamt)?summe|gesamt|totaal|totale|totalt|suma|razem|итого|合计|合計"
    r"|(?:balance|amount) (?:due|outstanding)|closing balance"
)
_TOTAL_ALONE = re.compile(rf"(?:{_TOTAL})(?: (?:due|amount|general|outstanding|ttc|ht))?")
_TOTAL_AMONG_WORDS = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_CARRIED = re.compile(r"balance|saldo|solde|forward|b/f|übertrag", re.IGNORECASE)
_SAMPLE_ROWS = 500

Figures = tuple[float, ...]
Verdict = Enum("Verdict", "ITEM DOUBTFUL TOTAL WRONG_TOTAL")


class Rows:
    """Sorts the rows of a table. A row's *labels* are its cells outside the `columns` of figures.

    Attributes:
        figured: The rows that have the figures of an item, each with those, roughly.
        lines: Their lines.
    """

    def __init__(self, table: Table, columns: Sequence[int], blank_is_zero: bool) -> None:
        self.table, self.columns, self.blank_is_zero = table, columns, blank_is_zero
        values = zip(*(rough(table, column) for column in columns), strict=True)
        is_plain = not any(Merged in map(type, table.cells(column)) for column in columns)
        self.figured = [
            (row, cast(Figures, own) if None not in own else tuple(value or 0.0 for value in own))
            for row, own in zip(table.rows, values, strict=True)
            if (is_plain and None not in own) or self._has_figures(row)
        ]
        self.lines = {row.line for row, _ in self.figured}

    def _has_figures(self, row: Row) -> bool:
        """Say whether a row has all that an item needs."""
        cells = [row.cell(column) for column in self.columns]
        cells = [cell for cell in cells if cell.strip(NOTHING)] if self.blank_is_zero else cells
        return bool(cells) and all(
            type(cell) is not Merged and (is_number(cell) or is_duration(cell)) for cell in cells
        )

    def _labels(self, row: Row) -> list[str]:
        return [cell for column, cell in enumerate(row.cells) if cell and column not in self.columns]

    @cached_property
    def _usual_shapes(self) -> dict[int, set[str]]:
        """For each column of labels whose cells are alike, their shapes. A column of notes has none."""
        sample = [row for row, _ in self.figured[:_SAMPLE_ROWS]]
        usual = {}
        for column in set(range(self.table.width)).difference(self.columns):
            counts = Counter(shape(row.cell(column)) for row in sample)
            common = {each for each, n in counts.items() if 2 * n > len(sample) or (n > 1 and "9" in each)}
            if common and "" not in common and 2 * sum(counts[each] for each in common) >= len(sample):
                usual[column] = common
        return usual

    def _lacks_a_label(self, row: Row) -> bool:
        """Say whether a row is blank where items have an id or a date or, if they have neither, anything."""
        keys = [column for column, shapes in self._usual_shapes.items() if shapes != {"a"}]
        return any(not row.cell(column) for column in keys or self._usual_shapes)

    def _has_words_for_an_id(self, row: Row) -> bool:
        return any(shape(row.cell(at)) == "a" and "a" not in shapes for at, shapes in self._usual_shapes.items())

    def is_odd(self, row: Row) -> bool:
        return self._lacks_a_label(row) or self._has_words_for_an_id(row)

    def totals(self) -> dict[int, Verdict]:
        """Return the lines that sum up others, or may."""
        found = self._sums(self.figured)
        rest = [(row, own) for row, own in self.figured if row.line not in found and not self._is_kept(row)]
        if any(self.is_odd(row) for row, _ in rest[:_SAMPLE_ROWS]):
            # A pivot table has each subtotal above its rows, and a statement begins with the balance so far.
            above = self._sums(rest[::-1])
            odd = [row for row, _ in rest if self.is_odd(row)]
            found |= {row.line: above[row.line] for row in odd if row.line in above}
            is_grouped = any(found.get(row.line) is Verdict.TOTAL and self._is_bare(row) for row, _ in self.figured)
            for row in odd:
                if _CARRIED.search(" ".join(self._labels(row))) or (is_grouped and self._is_bare(row)):
                    found.setdefault(row.line, Verdict.DOUBTFUL)
        # Below the table, a row with neither an id nor a date may count the items, or give the payment.
        for row, _ in takewhile(lambda pair: self._is_anonymous(pair[0]), reversed(rest[2:])):
            found.setdefault(row.line, Verdict.DOUBTFUL)
        blank = (row for row in self.table.rows if row.line not in self.lines)
        return found | {row.line: Verdict.TOTAL for row in blank if self._says_total(row)}

    def _sums(self, figured: Sequence[tuple[Row, Figures]]) -> dict[int, Verdict]:
        """Compare each row with the sum of all items before it, and of those since the last total."""
        labels = (set(self.table.cells(at)) for at in range(self.table.width) if at not in self.columns)
        named = set(filter(_TOTAL_AMONG_WORDS.search, chain.from_iterable(labels)))
        overall = section = zeros = (0.0,) * len(self.columns)
        found: dict[int, Verdict] = {}
        bare: list[int] = []
        items = since = 0
        for row, own in figured:
            summed = items if _agree(own, overall) else since if _agree(own, section) else 0
            is_last, verdict = row is figured[-1][0], Verdict.ITEM
            if (summed or is_last or not named.isdisjoint(row.cells)) and not self._is_kept(row):
                verdict = self._judge(row, summed, is_last, is_large=2 * abs(own[0]) >= abs(section[0]) and items > 1)
            if verdict is Verdict.ITEM:
                overall, section = tuple(map(add, overall, own)), tuple(map(add, section, own))
                items, since = items + 1, since + 1
            else:
                found[row.line], section, since = verdict, zeros, 0
                bare += [row.line] * bool(summed and self._lacks_a_label(row))
        # One subtotal with no label shows what the others are, though they sum up a single item.
        return found | dict.fromkeys(bare, Verdict.TOTAL) if Verdict.TOTAL in map(found.get, bare) else found

    def _is_anonymous(self, row: Row) -> bool:
        return self._lacks_a_label(row) and (not self._labels(row) or self._has_words_for_an_id(row))

    def _is_bare(self, row: Row) -> bool:
        return self._lacks_a_label(row) and not any(map(_TOTAL_AMONG_WORDS.search, self._labels(row)))

    def _is_kept(self, row: Row) -> bool:
        return row.line in self.table.layout.keep_rows

    def _says_total(self, row: Row) -> bool:
        return any(_TOTAL_ALONE.fullmatch(plain_name(label)) for label in self._labels(row)[:1])

    def _judge(self, row: Row, summed: int, is_last: bool, is_large: bool) -> Verdict:
        """Judge a row that equals the sum of so many rows before it, or none. "Total" may be a supplier."""
        labels, is_odd = self._labels(row), self.is_odd(row)
        if self._says_total(row):
            return Verdict.TOTAL if summed else Verdict.WRONG_TOTAL if is_last or is_odd else Verdict.DOUBTFUL
        # Where items have ids, only the first label of a row that has one can make it a total.
        has_an_id = not is_odd and any(shapes != {"a"} for shapes in self._usual_shapes.values())
        is_named = any(map(_TOTAL_AMONG_WORDS.search, labels[:1] if has_an_id or not summed else labels))
        if summed and (is_named or (summed > 1 and self._lacks_a_label(row))):
            return Verdict.TOTAL
        if summed:
            evidence = summed * len(self.columns) + (is_last and any(len(label) > 3 for label in labels))
            is_suspect = is_odd or (summed > 1 and evidence > 2 and (is_last or bool(labels)))
        else:
            is_suspect = is_large and (is_named or (is_last and not labels and bool(self._usual_shapes)))
        return Verdict.DOUBTFUL if is_suspect and not has_an_id else Verdict.ITEM

    def _lacks_its_figure(self, row: Row) -> bool:
        """Say whether a row with no figures is an item in all else. A dash is nothing, and so is a debit's credit."""
        if any(map(row.cell, self.columns)) or self.is_odd(row) or _CARRIED.search(" ".join(self._labels(row))):
            return False
        # Lone words below the items are a footnote.
        own = shape(row.cells[-1])
        is_alike = own in self._usual_shapes.get(len(row.cells) - 1, ()) and (
            "9" in own or row.line < self.figured[-1][0].line
        )
        return (row.filled > 1 or is_alike) and not any(is_number(row.cell(column)) for column in self._unused)

    @cached_property
    def _unused(self) -> list[int]:
        """The columns in which no item has a figure."""
        own = [row for row, _ in self.figured[:_SAMPLE_ROWS]]
        return [at for at in range(self.table.width) if not any(row.cell(at).strip(NOTHING + "0.,") for row in own)]

    def account_for_gaps(self, wanted: Table) -> None:
        """Leave out notes, refuse what is mistyped, and ask about an item whose figure is not given."""
        refuse_failed_cells(wanted, self.columns)
        notes: list[Row] = []
        unknown: list[Row] = []
        first, last = (self.figured[at][0].line if self.figured else 0 for at in (0, -1))
        filled = {row.line for row in self.table.rows}
        end = next(line for line in count(last + 1) if line not in filled) if last else inf
        for row in (row for row in wanted.rows if row.line not in self.lines):
            cells = [row.cell(column) for column in self.columns if row.cell(column).strip(NOTHING)]
            is_prose = all(re.search(r"[^\W\d]{3}|^\D*$", cell) for cell in cells)
            is_header = cells and row.filled > 1 and all(shape(cell) in ("", "a") for cell in row.cells)
            is_apart = is_header and (row.line - 1 not in filled or self.is_odd(row))
            is_section = row.filled == 1 and CLASS_WORDS.fullmatch(plain_name(row.cells[-1]))
            if first < row.line < last and (is_apart or is_section):
                below = list(range(row.line, self.table.rows[-1].line + 1))
                apart, more = Answer("leave it out", skip_rows=below), Answer("read on", skip_rows=[row.line])
                raise Question(f"{wanted.where(row)}: a second table seems to begin here", apart, more)
            is_lone = row.filled == 1 and self.table.width > 1 and not row.cells[0][:1].isdigit() and row.cells[0]
            is_note = is_prose and (row.line > end or self.is_odd(row) or is_lone)
            if is_note if cells else not (row.line < end and self._lacks_its_figure(row)):
                notes.append(row)
                continue
            for column in self.columns:
                if any(map(str.isdigit, row.cell(column))):
                    wanted.numbers(column, [row])
            unknown.append(row)
        headings = " or ".join(map(self.table.heading, self.columns))
        if unknown:
            cell = next(c for c in map(unknown[0].cell, self.columns) if type(c) is Merged or not is_number(c))
            cause = "a cell merged with the one above" if type(cell) is Merged else quoted(cell) if cell else "a blank"
            doubt = f"{wanted.where(*unknown)}: an item needs a number in column {headings}, not {cause}"
            rest = Answer("read the other rows", skip_rows=[row.line for row in unknown])
            if unknown[5:] and not any(row.cell(self.columns[0]) for row in unknown) and not self.blank_is_zero:
                rest = Answer(rest.meaning, where=[f"{self.table.choice(self.columns[0])}!="])
            raise Question(doubt, rest)
        if notes and self.figured:
            warn(f"{wanted.where(*notes)}: left out, having no number in column {headings}")


def _agree(one: Figures, other: Figures) -> bool:
    return abs(one[0] - other[0]) <= 1e-11 * abs(one[0]) and any(one) and (len(one) == 1 or _agree(one[1:], other[1:]))
