"""A ledger: the amounts in a spreadsheet, or in a plain list of numbers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.formats.amounts import Amount, Column, Scale, chosen_mark, is_number, quoted, read_column
from clew.formats.cells import SPACES
from clew.formats.codes import TYPE_NAMES, ask_about_code, classes, codes, holds_currencies, is_brief
from clew.formats.columns import (
    SERIAL_NAMES,
    choose,
    figures,
    is_constant,
    may_count_rows,
    numeric_columns,
    rough,
    underived,
)
from clew.formats.damage import refuse_broken_rows
from clew.formats.items import id_column, read_ids, read_items, with_header
from clew.formats.layout import Choice, Conditions, Layout
from clew.formats.questions import Answer, Question
from clew.formats.tables import Row, Table, Text, load
from clew.formats.text import Source, name_of, read_bytes

_AMOUNTS = "amount amounts amt total value sum gross net betrag summe brutto netto montant importe importo bedrag valor"
_OTHERS = "price cost due outstanding open balance payment paid received debit credit preis prix precio soll haben"
AMOUNT_NAMES = (*_AMOUNTS.split(), "kwota", "belopp", "сумма", "金额", "金額")
MONEY_NAMES = (*AMOUNT_NAMES, *_OTHERS.split())
_COUNTS = "qty quantity menge quantite cantidad days age aging terms tage jours dias"
_COUNT_NAMES = tuple(_COUNTS.split())


class Ledger(NamedTuple):
    """Amounts with their ids, if they have any. If they came from rows, `table` has just those, and `used` columns."""

    figures: Column
    ids: list[str] | None = None
    table: Table | None = None
    used: Sequence[int] = ()

    @property
    def rows(self) -> Sequence[Row]:
        return self.table.rows if self.table else ()

    def amounts(self) -> list[Amount] | dict[str, Amount]:
        return self.figures.amounts if self.ids is None else dict(zip(self.ids, self.figures.amounts, strict=True))


def read_ledger(
    source: Source,
    *,
    column: Choice | None = None,
    minus_column: Choice | None = None,
    minus_where: Conditions = (),
    **layout: Any,
) -> Ledger:
    """Read the amounts in `column`, less those in `minus_column`. They are negative in the rows of `minus_where`."""
    return ledger_in(ledger_table(source, Layout(**layout), column, minus_column), column, minus_column, minus_where)


def ledger_table(source: Source, layout: Layout, *choices: Choice | None) -> Table:
    """Read a ledger's rows and header. `choices` are the columns that the user named, that of the amounts first."""
    file = load(read_bytes(source), name_of(source), layout, of_numbers=True)
    table = _text_table(file, choices) if isinstance(file, Text) else with_header(file, MONEY_NAMES, *choices)
    if not table.rows:
        raise InputError(f"{table.name}: there are no amounts in it")
    return table


def ledger_in(
    table: Table, column: Choice | None, minus_column: Choice | None, minus_where: Conditions, claim: Iterable[int] = ()
) -> Ledger:
    """As `read_ledger`. The caller will use the columns of `claim`, so they are not asked about."""
    if column is None and _is_one_row_of_numbers(table):
        return Ledger(read_column(table.rows[0].cells, lambda _: table.where(table.rows[0]), table.layout.decimal))
    refuse_broken_rows(table)
    claimed = {*claim, *table.tested(minus_where)}
    minus = [] if minus_column is None else [table.column(minus_column)]
    columns = [_amount_column(table, {*claimed, *minus}) if column is None else table.column(column), *minus]
    items, read = read_items(table, columns, blank_is_zero=bool(minus))
    amounts = _difference(*read) if minus else read[0]
    if minus_where:
        pairs = zip(amounts.amounts, map(table.test(minus_where), items.rows), strict=True)
        amounts = amounts._replace(amounts=[_negative(amount) if is_minus else amount for amount, is_minus in pairs])
    names = id_column(items, [*columns, *claimed])
    used = [*columns, *([] if names is None else [names])]
    _account_for_codes(items, {*columns, *claimed}, amounts.amounts)
    origin = " less column ".join(map(table.heading, columns))
    named = "" if names is None else f", named by column {table.heading(names)}"
    table.tell(f"{len(items.rows):,} amount{'s' * (len(items.rows) > 1)} from column {origin}{named}")
    return Ledger(amounts, read_ids(items, names), items, used)


def _text_table(file: Text, choices: tuple[Choice | None, ...]) -> Table:
    """Read text as a table, unless its commas or spaces all lie within the numbers of a single column."""
    table = with_header(file.table(), MONEY_NAMES, *choices)
    if file.layout.separator is not None or table.separator not in (",", SPACES):
        return table
    sample = [row for row in table.rows[:200] if any(map(is_number, row.cells))]
    lines, is_chosen = file.text.split("\n"), choices[0] is not None
    if 2 * sum(is_number(lines[row.line - 1]) for row in sample) <= len(sample):
        return table
    widths = {len(row.cells) for row in sample}
    if (_is_one_row_of_numbers(table) and "," not in file.text) or (
        table.header and (table.separator == "," or widths == {len(table.header.cells)})
    ):
        return table
    single = with_header(replace(file, layout=replace(file.layout, separator="none")).table(), MONEY_NAMES, *choices)
    padded = any(re.match(r"0\d", row.cells[-1]) for row in sample)  # "00" ends a number, and is none itself.
    has_commas = chosen_mark(file.layout.decimal) == "," and not is_chosen
    if len(widths) > 1 or padded or len(numeric_columns(table)) == 1 or has_commas:
        return single
    if single.header and (not is_chosen or single.is_called(0, [*MONEY_NAMES, str(choices[0]).casefold()])):
        return single
    if is_chosen:
        return table
    raise Question(
        f"{table.where(sample[0])}: {quoted(lines[sample[0].line - 1])} could be one amount or several cells",
        Answer("one amount", separator="none"),
        Answer("several cells", separator="comma" if table.separator == "," else "space"),
    )


def _is_one_row_of_numbers(table: Table) -> bool:
    return not table.header and len(table.rows) == 1 and table.width > 1 and all(map(is_number, table.rows[0].cells))


def _amount_column(table: Table, taken: set[int]) -> int:
    """Return the one column that may hold money, or ask which of several is meant."""
    numeric = [column for column in numeric_columns(table) if column not in taken]
    # A column that is called "Amount" and holds mistakes must be refused, not passed over for another.
    spoilt = {each for each in range(table.width) if table.title(each).casefold() == "amount"}
    spoilt -= {*numeric, *taken, *table.settled}
    measured = figures(table, numeric, MONEY_NAMES)
    found = sorted({*underived(table, measured, numeric), *spoilt}) or numeric
    if not found and table.width > 1:
        raise InputError(f"{table.name}: no column holds numbers; is the separator right?")
    if len({*numeric, *found}) > 1:
        found = _with_rivals(table, found, [column for column in numeric if column not in measured])
    pair = next((pair for pair in combinations(found, 2) if _take_turns(table, *pair)), ())
    differences = (
        Answer("the first less the second", column=table.choice(plus), minus_column=table.choice(minus))
        for plus, minus in permutations(pair, 2)
    )
    return choose(table, found or [0], "column", "the amounts", *differences)


def _take_turns(table: Table, one: int, other: int) -> bool:
    """Say whether no row but a total has an amount in both columns, as with debits and credits."""
    both = sum(bool(a and b) for a, b in zip(rough(table, one), rough(table, other), strict=True))
    return both < min(2, len(table.rows) - 1)


def _with_rivals(table: Table, found: list[int], serial: list[int]) -> list[int]:
    """Beside the likeliest column, keep those that may be money too: all but constants, counts and references.

    Columns that seemed to be `serial` numbers get a second look.
    """
    named = [column for column in found if table.is_called(column, AMOUNT_NAMES)]
    first = (named or [column for column in found if _has_cents(table, column)] or found)[0]
    amounts, has_cents = rough(table, first), _has_cents(table, first)

    def is_rival(column: int) -> bool:
        own, cells = rough(table, column), table.cells(column)
        if is_constant(table, column) and (named or column not in found):
            return False
        # What is still open of an invoice is often all of it.
        if own != amounts and any(a == b and abs(a or 0) > 99 for a, b in zip(own, amounts, strict=True)):
            return True
        if column not in found or not all(re.fullmatch(r"-?\d+", cell) for cell in filter(is_number, cells)):
            return column in found
        if named and table.is_called(column, _COUNT_NAMES):
            return False
        if table.is_called(column, MONEY_NAMES):
            return True
        if may_count_rows(table, column) and (named or has_cents):
            return False
        # Beside amounts with cents, whole numbers are money if they are round or could be a part paid. Small ones may
        # multiply a price. Account numbers and postcodes are all of one length, whatever the amount.
        pairs = [(abs(a), abs(b)) for a, b in zip(own, amounts, strict=True) if a and b]
        is_part = all(a <= b for a, b in pairs) and any(a > max(99, b / 4) for a, b in pairs)
        is_account = named and len({*map(len, cells)} - {0}) == 1 and all(a > max(999, 3 * b) for a, b in pairs)
        is_round = not is_account and not any((value or 0) % 5 for value in own)
        return not has_cents or is_round or is_part or (not named and all(len(cell) < 3 for cell in cells))

    return sorted({first, *named, *filter(is_rival, {*found, *serial} - {first})})


def _has_cents(table: Table, column: int) -> bool:
    cells = list(filter(is_number, table.sample().cells(column)))
    return 4 * sum(re.search(r"[.,]\d\d?(?![\d.,])", cell) is not None for cell in cells) > len(cells)


def _account_for_codes(items: Table, used: set[int], amounts: Sequence[Amount]) -> None:
    """Ask about a column that may give currencies or signs, or say which rows are still open."""
    for column in [*codes(items, used), *_numbered_kinds(items, used)]:
        if holds_currencies(items, column):
            raise ask_about_code(items, column, "amounts in different currencies cannot be added")
        if min(amounts) >= 0 or not _follows_from_signs(items, column, amounts):
            may = "may give the amounts their signs, or say which count"
            raise ask_about_code(items, column, may, minus_where="{} are negative".format)


def _numbered_kinds(items: Table, used: set[int]) -> list[int]:
    """Return a column of 1s and 2s that is the only other figure, and so is no quantity beside its price."""
    others = [at for at in numeric_columns(items) if at not in used and not items.is_called(at, SERIAL_NAMES)]
    spare = figures(items, others, ())
    is_kind = len(spare) == 1 and len(items.rows) > 2 and set(items.cells(spare[0])) == {"1", "2"}
    return spare if is_kind and not items.is_called(spare[0], _COUNT_NAMES) else []


def _follows_from_signs(items: Table, column: int, amounts: Sequence[Amount]) -> bool:
    """Beside signed amounts, a column that repeats the signs adds nothing, nor does a kind of payment."""
    values = classes(items, column)
    signs = {(cell, amount < 0) for cell, amount in zip(items.cells(column), amounts, strict=True)}
    is_kind = items.is_called(column, TYPE_NAMES)
    if len(signs) == len(values):
        return is_kind or len(values) == 2 or column not in codes(items, (), plain=True)
    return is_kind and not (len(values) == 2 and is_brief(values)) and column not in codes(items, (), plain=True)


def _negative(amount: Amount) -> Amount:
    scale = Scale.of([amount])
    return -abs(scale.whole(amount)) * scale


def _difference(plus: Column, minus: Column) -> Column:
    """Subtract credits, which some ledgers write as negative already."""
    scale = Scale.of([*plus.amounts, *minus.amounts])
    sign = 1 if max(minus.amounts) <= 0 else -1
    pairs = zip(scale.wholes(plus.amounts), scale.wholes(minus.amounts), strict=True)
    amounts = [(one + sign * other) * scale for one, other in pairs]
    return Column(amounts, plus.mark or minus.mark, plus.unit or minus.unit)
