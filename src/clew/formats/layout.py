"""The user's word on how to read a file: the keywords that all readers share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from clew.errors import InputError, whole_number

# A column as the user names it: by header, by letter, or by number from 1.
Choice = str | int
# Such as "Customer=Acme", "Status!=paid", a list of these, or {"Customer": "Acme"}.
Conditions = str | Sequence[str] | Mapping[Choice, Any]


@dataclass(frozen=True)
class Layout:
    """`None` leaves a matter to the reader, which asks if the file does not settle it.

    Attributes:
        sheet: A workbook's sheet, by name or by number from 1.
        decimal: The decimal mark, "point" or "comma".
        header: Whether the first row names the columns.
        where: Read only the rows that meet these conditions.
        ignore: Columns that do not bear on the answer.
        fill_down: Columns in which a blank stands for the cell above.
        skip_rows: Rows to leave out, by number.
        keep_rows: Rows that are items, though they look like totals or notes.
        keep_totals: Whether all such rows are items.
        hidden_rows: Whether to read the rows that a workbook hides.
        ignore_case: Whether names that differ only in case or spacing are one.
        as_is: Whether to read a file that seems to be cut short.
        columns: The two ends of an edge, or the student and the exams.
        directed: Whether each edge leads only from its first end to its second.
    """

    sheet: str | int | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    header: bool | None = None
    where: Conditions = ()
    ignore: Choice | Sequence[Choice] = ()
    fill_down: Choice | Sequence[Choice] = ()
    skip_rows: Sequence[int] = ()
    keep_rows: Sequence[int] = ()
    keep_totals: bool = False
    hidden_rows: bool | None = None
    ignore_case: bool | None = None
    as_is: bool = False
    id_column: Choice | None = None
    columns: Sequence[Choice] | None = None
    directed: bool | None = None

    def __post_init__(self) -> None:
        if self.columns is not None and (isinstance(self.columns, str) or len(self.columns) < 2):
            raise InputError(f"columns must name two columns, not {self.columns!r}")
        for name in ("skip_rows", "keep_rows"):
            rows = frozenset(whole_number(f"a row of {name}", row, 1) for row in listed(getattr(self, name)))
            object.__setattr__(self, name, rows)

    def choices(self) -> list[Choice]:
        """Return the columns that are named here, which show where the header is."""
        tested = [condition.column for condition in conditions(self.where)]
        return [*tested, *listed(self.ignore), *listed(self.fill_down), *listed(self.id_column), *listed(self.columns)]


class Condition(NamedTuple):
    """A column holds `value` or, if not `equal`, anything else."""

    column: Choice
    value: str
    equal: bool = True


def conditions(given: Conditions | None) -> list[Condition]:
    """Read the user's conditions.

    >>> conditions("Status != paid"), conditions({"Year": [2025]})
    ([Condition(column='Status', value='paid', equal=False)], [Condition(column='Year', value='2025', equal=True)])
    """
    if isinstance(given, Mapping):
        return [Condition(column, str(value)) for column, values in given.items() for value in listed(values)]
    found = []
    for text in listed(given):
        column, sign, value = str(text).partition("=")
        if not sign or not column.strip(" !"):
            raise InputError(f"a condition is COLUMN=VALUE or COLUMN!=VALUE, not {text!r}")
        found.append(Condition(column.removesuffix("!").strip(), value.strip(), not column.endswith("!")))
    return found


def listed(given: Any) -> list[Any]:
    """Return one thing, several or `None` as a list."""
    return (
        [] if given is None else list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )
