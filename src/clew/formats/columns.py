"""What each column of a table holds, so that a reader can account for all of them.

A reader uses some columns. Of the others, a *figure* (a column of numbers that measure something) or a code (see
`codes.py`) may change the answer, so the reader asks about it. Dates, names, notes, serial numbers and what follows
from the columns in use cannot. Contents decide. A known header only spares the user a question that they leave open.
"""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import combinations, filterfalse, islice, pairwise, permutations, product

from clew.formats.amounts import are_plain, is_duration, is_number, scan
from clew.formats.damage import has_failed, refuse_failed_cells
from clew.formats.layout import conditions
from clew.formats.questions import Answer, Question
from clew.formats.tables import SAMPLE_ROWS, Table

NUMBER_NAMES = ("id", "number", "no", "nr", "num", "#", "index", "nummer", "numero", "code", "ref", "reference")
# Whole numbers under these headers name something.
_SERIALS = "invoice order po pos rank rang row line route zone year month week account konto zip phone"
_PARTIES = (
    "customer client cliente kunde klant klient клиент контрагент debtor debitor payer payee empfanger tiers "
    "supplier vendor lieferant fournisseur proveedor merchant company societe firma 取引先"
)
_TEXTS = (
    "name nom nombre nome naam contact owner responsable verantwortlich manager rep department dept abteilung "
    "team category kategorie categorie categoria region city ort ville ciudad country street road line terms "
    "account day month monat mois mes item product project artikel projekt note notes notas notiz memo comment "
    "comments remark remarks bemerkung anmerkung remarque observaciones description beschreibung descripcion "
    "libelle objet concepto details text email"
)
SERIAL_NAMES, PARTY_NAMES = (*NUMBER_NAMES, *_SERIALS.split()), tuple(_PARTIES.split())
NAME_NAMES = (*PARTY_NAMES, *_TEXTS.split())
SIGNS = frozenset(("0", "1", "-1", "+1", "+", "-"))
# Most money is written so, and needs no scan to be compared.
_CENTS, _NO_DIGIT = re.compile(r"[$€£]?[0-9]{1,3}(?:[,. ]?[0-9]{3})*[.,][0-9]{2}(?: ?€)?"), re.compile("[^0-9]")
_DATE = re.compile(r"\d{1,4}([-./ ]|\. )(\d\d?|\w{3,9}\.?)\1\d{1,4}\b|[^\W\d]{3,9}\.? \d\d?,? \d{4}|\d{4}[-/年]\d")


def numeric_columns(table: Table, *, durations: bool = False) -> list[int]:
    """Return the columns in which at least half of what is filled in is numbers, or should have been."""

    def vote(cell: str) -> bool:
        return is_number(cell) or has_failed(cell) or (durations and is_duration(cell))

    def is_numeric(cells: Sequence[str]) -> bool:
        sample = list(islice((cell for cell in cells if cell.strip("-–— ")), SAMPLE_ROWS // 4))
        return bool(sample) and 2 * sum(map(vote, sample)) >= len(sample)

    # To leave out the rows with some value, as in `Open!=0`, says nothing of what a column is for.
    settled = table.settled - {table.column(each.column) for each in conditions(table.layout.where) if not each.equal}
    return [at for at in range(table.width) if at not in settled | table.ignored and is_numeric(table.cells(at))]


def figures(table: Table, columns: Iterable[int], names: Sequence[str]) -> list[int]:
    """Return those of some numeric `columns` that may measure something. `names` are what the reader looks for."""
    is_elsewhere = table.is_called(0, NAME_NAMES) or any(table.is_called(at, names) for at in range(1, table.width))

    def measures(column: int) -> bool:
        cells = table.cells(column)
        if 2 * sum(map(has_failed, cells[:SAMPLE_ROWS])) > len(cells[:SAMPLE_ROWS]):
            refuse_failed_cells(table, [column], may_ignore=not table.is_called(column, names))
        if table.is_called(column, names) and not table.is_called(column, NUMBER_NAMES):
            return True
        # A short run such as 1, 2, 3 may be the data, unless a header says that those are elsewhere.
        if may_count_rows(table, column) and cells[0] in ("0", "1") and is_elsewhere:
            return False
        return not (is_serial(table, column) or is_constant(table, column) or {*cells} - {""} <= SIGNS)

    return [column for column in columns if measures(column)]


def is_constant(table: Table, column: int) -> bool:
    """Say whether a column has one value throughout. A total or a note has none, but lacks other cells too."""
    if len(set(table.cells(column)) - {""}) > 1:
        return False
    most = max(row.filled for row in table.rows[:SAMPLE_ROWS])
    cells = [cell for row in table.rows if (cell := row.cell(column)) or row.filled >= max(2, most - 1)]
    return len(cells) > 1 and all(cells)


def underived(table: Table, columns: Sequence[int], numeric: Sequence[int]) -> list[int]:
    """Leave out of `columns` the copies and running totals of others, and quantity and price beside their product."""
    if len(columns) < 2:
        return list(columns)
    values = {column: rough(table, column) for column in {*columns, *numeric}}
    idle = {later for first, later in combinations(columns, 2) if values[first] == values[later]}
    values = {column: own[:SAMPLE_ROWS] for column, own in values.items()}
    # A rate of tax or of exchange is no price: both the amounts that it relates may be meant.
    counts = [column for column in numeric if all(4 * (value or 0) % 1 == 0 for value in values[column])]
    prices = [at for at in numeric if table.is_called(at, ("price",)) or any(abs(n or 0) >= 2 for n in values[at])]
    for total, count, price in product(columns, counts, prices):
        if len({total, count, price} - idle) == 3 and is_product(values[total], values[count], values[price]):
            idle |= {count, price}
    idle |= {one for one, other in permutations(columns, 2) if other not in idle and runs(values[one], values[other])}
    return [column for column in columns if column not in idle] or list(columns)


def rough(table: Table, column: int) -> list[float | None]:
    """Read a column well enough to compare it with others. What is no number gives `None`."""
    cells = table.cells(column)
    if are_plain(cells):
        return list(map(float, cells))
    distinct = set(cells)
    values = {cell: float(_NO_DIGIT.sub("", cell)) / 100 for cell in filter(_CENTS.fullmatch, distinct)}
    numbers = {cell: number for cell in distinct.difference(values) if (number := scan(cell))}
    side = int(
        any(number.point is None for number in numbers.values()) or any(cell.rstrip(" €")[-3] == "," for cell in values)
    )
    values |= {cell: float(Decimal(number[side] or number[1 - side] or 0)) for cell, number in numbers.items()}
    return [values.get(cell) for cell in cells]


def is_product(totals: list[float | None], one: list[float | None], other: list[float | None]) -> bool:
    """Say whether a column is the product of two others, to the cent, in most rows and in all that have the three."""
    hits = 0
    for total, a, b in zip(totals, one, other, strict=True):
        if total and a and b:
            if not abs(total - a * b) < 0.0051:
                return False
            hits += 1
    return 2 * hits > len(totals)


def runs(balance: list[float | None], amounts: list[float | None]) -> bool:
    """Say whether `balance` is a running total of `amounts`, downwards or upwards. It may start afresh for a group."""
    rows = [(total, abs(amount or 0)) for total, amount in zip(balance, amounts, strict=True) if total is not None]
    for order in (rows, rows[::-1]):
        steps = 0
        for (before, _), (total, amount) in pairwise(order):
            if before and amount and abs(abs(total - before) - amount) < 0.005:
                steps += 1
            elif total != before and abs(total) != amount:
                break
        else:
            if 2 * steps >= len(rows) > 0 and (steps > 1 or abs(order[0][0]) == order[0][1]):
                return True
    return False


def choose(table: Table, columns: Sequence[int], keyword: str, what: str, *more: Answer) -> int:
    """Return the one of `columns` that holds `what`, or ask which it is."""
    if len(columns) == 1 and not more:
        return columns[0]
    answers = [Answer(f"such as {example(table, each)}", **{keyword: table.choice(each)}) for each in columns]
    headings = " or ".join(map(table.heading, columns))
    raise Question(f"{table.name}: {what} could be in column {headings}", *answers, *more)


def example(table: Table, column: int) -> str:
    return ", ".join(
        [repr(cell[:20]) if "," in cell else cell[:20] for cell in dict.fromkeys(table.cells(column)) if cell][:3]
    )


def is_date(cell: str) -> bool:
    return _DATE.match(cell) is not None


def shape(cell: str) -> str:
    """Return what cells of one kind have in common.

    >>> shape("INV-104"), shape("Alder & Sons")
    ('a-9', 'a')
    """
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", cell)) if any(map(str.isdigit, cell)) else "a" * bool(cell)


def is_serial(table: Table, column: int) -> bool:
    """Say whether whole numbers are invoice numbers, years or the like, or count more rows than chance would."""
    cells = list(filter(str.isdecimal, table.cells(column)))
    if any(map(is_number, filterfalse(str.isdecimal, table.cells(column)))):
        return False
    is_named = table.is_called(column, SERIAL_NAMES)
    if is_named or any(cell[0] == "0" and cell != "0" for cell in cells) or len(cells) < 2:
        return is_named or len(cells) > 1
    numbers = [int(cell[:30]) for cell in cells]
    low, high = min(numbers), max(numbers)
    # Amounts vary in size, and are often round.
    is_close = high - low < low / 4 if low > 999 else low > 99 and column < 2 and high - low < low / 10
    is_alike = (is_close or len(str(low)) == len(str(high)) > 6) and any(number % 5 for number in numbers)
    is_run = may_count_rows(table, column) and high - low < 2 * len(numbers)
    return 1990 <= low <= high < 2040 or is_alike or (is_run and (len(numbers) > 4 or not table.title(column)))


def may_count_rows(table: Table, column: int) -> bool:
    """Say whether a first column rises by ones, with a few gaps, or by tens."""
    numbers = [int(cell[:30]) for cell in table.cells(column) if cell.isdecimal()] if column == 0 else []
    steps = [after - before for before, after in pairwise(numbers)]
    are_tens = len(steps) > 1 and {*steps, numbers[0]} == {10}
    return are_tens or (min(steps, default=0) > 0 and sum(steps) < len(steps) * (2 if steps[3:] else 1) + 1)
