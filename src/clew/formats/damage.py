"""Damage to a table: errors and unsaved formulas, cells that have slipped, and a last line that is cut short."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from clew.errors import InputError
from clew.formats.amounts import is_number, quoted
from clew.formats.cells import SPACES
from clew.formats.questions import Answer, Question
from clew.formats.sheet_marks import Unsaved
from clew.formats.tables import Table

# Such as #N/A, #DIV/0! and #NAME?, in any language.
_ERROR = re.compile(r"#(?:[Nn]/[A-Za-z]|NV|[^\W\d][\w/]*[!?]|[¡¿].*|#+)|Err:\d{3}")


def has_failed(cell: str) -> bool:
    """Say whether a cell is an error, or a formula that has no value."""
    return isinstance(cell, Unsaved) or _ERROR.fullmatch(cell) is not None


def refuse_failed_cells(table: Table, columns: Iterable[int], *, may_ignore: bool = False) -> None:
    """Refuse an error in one of `columns`, or a formula that has no value. Offer to do without its row or column."""
    for column in columns:
        may_fail = re.search("[#=]|Err:", "".join(table.cells(column)))
        if may_fail and (failed := set(filter(has_failed, table.cells(column)))):
            rows = [row for row in table.rows if row.cell(column) in failed]
            cell, place = rows[0].cell(column), f"{table.where(*rows)}, column {table.heading(column)}"
            unsaved = f"the formula {quoted(cell)} has no saved value: open it in a spreadsheet and save it"
            cause = unsaved if isinstance(cell, Unsaved) else f"the error {cell} stands where a value should"
            rest = Answer("read the other rows", skip_rows=[row.line for row in rows])
            other = Answer("the column makes no difference", ignore=[str(table.choice(column))])
            if not may_ignore and len(rows) == len(table.rows):
                raise InputError(f"{place}: {cause}")
            raise Question(f"{place}: {cause}", other if may_ignore else rest)


def _refuse_shifted_rows(table: Table) -> None:
    """Refuse a row in which a comma or a space that should have been quoted has pushed cells to the right."""
    if table.separator not in (",", SPACES) or not table.rows or len(set(table.spans.values())) < 2:
        return
    usual = Counter(table.spans[row.line] for row in table.rows if len(row.cells) > 1 or table.width == 1)
    common = max(sorted(usual), key=usual.__getitem__, default=1)
    room = table.spans[table.header.line] if table.header else common
    for row in (row for row in table.rows if table.spans[row.line] > room):
        joined = (f"{left}{table.separator}{right}" for left, right in pairwise(row.cells) if left and right)
        overflows = table.margin + len(row.cells) > room and any(map(is_number, row.cells))
        if overflows or (table.spans[row.line] > common and any(map(is_number, joined))):
            raise InputError(
                f"{table.where(row)}: {table.spans[row.line]} cells, but the table has {room} columns; "
                f"put quotation marks around a cell that holds {'a comma' if table.separator == ',' else 'a space'}"
            )


def refuse_broken_rows(table: Table) -> None:
    """Refuse shifted cells, and ask about a last line that alone stops short of the last column."""
    _refuse_shifted_rows(table)
    if table.is_unfinished and not table.layout.as_is and len(table.rows) > 2 and (last := table.rows[-1]).filled > 1:
        spans = {table.spans[row.line] for row in table.rows[:-1]}
        if len(spans) == 1 and table.spans[last.line] < min(spans) and last.line == max(table.spans):
            doubt = f"{table.where(last)}: this line ends early, so the file may be cut short"
            raise Question(doubt, Answer("it is whole", as_is=True))
