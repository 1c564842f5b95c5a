"""One of the two files, and the user's keywords for it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

from clew.errors import InputError
from clew.formats.amounts import Scale
from clew.formats.columns import NUMBER_NAMES
from clew.formats.damage import refuse_failed_cells
from clew.formats.items import ID_NAMES
from clew.formats.layout import Choice, Layout, conditions, listed
from clew.formats.ledgers import Ledger, ledger_in, ledger_table
from clew.formats.questions import Answer, Question
from clew.formats.text import Source

SIDES = ("invoices", "payments")
ID_WORDS = (*ID_NAMES[0], *NUMBER_NAMES, "payment", "receipt", "cheque", "check")
_COLUMNS = ("column", "minus_column", "id_column", "customer_column", "date_column")
_COLUMN_LISTS = ("ignore", "fill_down")
_CONDITIONS = ("where", "minus_where")
_LAYOUT = {field.name for field in fields(Layout)}
_KEYWORDS = {*_LAYOUT, *_COLUMNS, *_CONDITIONS, "date_order", "negate"}


class Side:
    """Where a keyword for both files names a column, it holds for those that have one.

    Attributes:
        table: All its rows at first, and just those of the entries once the `ledger` is read.
        claimed: The columns of dates and customers.
        lacking: The columns that were named for both files, and that this one does not have.
        remarks: Which of its columns were read, for the user.
    """

    ledger: Ledger

    def __init__(self, name: str, source: Source, keywords: Mapping[str, Any]) -> None:
        self.name = name
        self.claimed: set[int] = set()
        self.lacking: set[Choice] = set()
        self.remarks: list[str] = []
        given = {key: value for key, value in keywords.items() if value is not None}
        shared = {key: value for key, value in given.items() if not key.startswith(SIDES)}
        own = {key.removeprefix(f"{name}_"): value for key, value in given.items() if key.startswith(name)}
        for key in {*shared, *own} - _KEYWORDS:
            raise TypeError(f"unexpected keyword argument {key!r}")
        every = _merged(shared, own)
        with self._asking():
            self.table = ledger_table(source, _layout(every), *map(every.get, _COLUMNS))
        self.keywords = _merged(self._applicable(shared), own)
        self.table = replace(self.table, layout=_layout(self.keywords))

    def chosen(self, keyword: str) -> list[int]:
        """Return the column that the user chose by a keyword, if any."""
        return [self.table.column(choice) for choice in listed(self.keywords.get(keyword))]

    def free_columns(self) -> list[int]:
        """Return the columns that have no part yet."""
        taken = {*self.claimed, *self.table.ignored, *(column for key in _COLUMNS for column in self.chosen(key))}
        return [column for column in range(self.table.width) if column not in taken]

    def read_ledger(self) -> Ledger:
        column, minus_column, minus_where = map(self.keywords.get, ("column", "minus_column", "minus_where"))
        with self._asking():
            ledger = ledger_in(self.table, column, minus_column, minus_where or (), self.claimed)
        if (entries := ledger.table) is None:
            raise InputError(f"{self.table.name}: each of the {self.name} needs a row of its own")
        if self.keywords.get("negate"):
            scale = Scale.of(ledger.figures.amounts)
            amounts = [-whole * scale for whole in scale.wholes(ledger.figures.amounts)]
            ledger = ledger._replace(figures=ledger.figures._replace(amounts=amounts))
        self.ledger, self.table = ledger, entries
        return ledger

    def cells(self, column: int) -> Sequence[str]:
        """Return a column of the entries, none of which may be an error."""
        with self._asking():
            refuse_failed_cells(self.table, [column])
        return list(self.table.cells(column))

    def ids(self) -> Sequence[str]:
        return self.ledger.ids or [f"row {row.line}" for row in self.table.rows]

    def is_mostly_negative(self) -> bool:
        amounts = self.ledger.figures.amounts
        return sum(amount < 0 for amount in amounts) > sum(amount > 0 for amount in amounts)

    def answer(self, meaning: str, **keywords: Any) -> Answer:
        """Make an answer that holds for this file alone."""
        return Answer(meaning, **{f"{self.name}_{key}": value for key, value in keywords.items()})

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except Question as question:
            answers = (self.answer(answer.meaning, **answer.keywords) for answer in question.answers)
            raise Question(question.text, *answers) from None

    def _applicable(self, shared: dict[str, Any]) -> dict[str, Any]:
        kept = {key: value for key, value in shared.items() if key not in _COLUMNS or self._has(value)}
        kept |= {key: list(filter(self._has, listed(shared.get(key)))) for key in _COLUMN_LISTS}
        for key in _CONDITIONS:
            kept[key] = [text for text in _texts(shared.get(key)) if self._has(conditions(text)[0].column)]
        return kept

    def _has(self, choice: Choice) -> bool:
        try:
            self.table.column(choice)
        except InputError:
            self.lacking.add(choice)
        return choice not in self.lacking


def _merged(shared: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """A file's own keyword replaces that for both, but lists add up."""
    lists = {key: listed(shared.get(key)) + listed(own.get(key)) for key in (*_COLUMN_LISTS, "skip_rows", "keep_rows")}
    return shared | own | lists | {key: _texts(shared.get(key)) + _texts(own.get(key)) for key in _CONDITIONS}


def _texts(given: Any) -> list[str]:
    return [f"{column}{'=' if equal else '!='}{value}" for column, value, equal in conditions(given)]


def _layout(keywords: dict[str, Any]) -> Layout:
    return Layout(**{key: value for key, value in keywords.items() if key in _LAYOUT})
