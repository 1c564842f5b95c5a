"""What each column of a table holds, so that a reader can account for all of them.

A reader uses some columns. Of the others, a *figure* (a column of numbers that measure something) or a *code* (one
that sorts the rows into a few classes, as yes and no do) may change the answer, so the reader asks about it. Dates,
names, notes, serial numbers and what follows from the columns in use cannot. Contents decide. A known header only
spares the user a question that the contents leave open.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import combinations, filterfalse, islice, pairwise, permutations, product

from clew.formats.amounts import are_plain, is_duration, is_money, is_number, quoted, scan
from clew.formats.damage import has_failed, refuse_failed_cells
from clew.formats.layout import conditions
from clew.formats.questions import Answer, Question
from clew.formats.tables import SAMPLE_ROWS, Table, loosely, plain_name
from clew.formats.text import some

NUMBER_NAMES = ("id", "number", "no", "nr", "num", "#", "index", "nummer", "numero", "code", "ref", "reference")
# Whole numbers under these headers name something.
_SERIALS = "invoice order po row line route zone year month week account konto zip phone"
_NAMES = (
    "name nom nombre nome naam customer client cliente kunde klant klient клиент контрагент supplier vendor payee "
    "lieferant fournisseur company societe firma owner responsable verantwortlich manager rep department dept team "
    "category region city country street road line terms "
    "note notes notas notiz memo comment comments remark remarks bemerkung description details text email"
)
NAME_NAMES = tuple(_NAMES.split())
_CURRENCY_NAMES = ("currency", "ccy", "wahrung", "devise", "moneda", "moeda", "valuta", "waluta")
_CLASS_NAMES = ("type", "typ", "tipo", "art", "kind", "status", "statut", "direction", "unit", "priority")
YES = frozenset(("yes", "y", "true", "1", "x", "✓", "✔", "ja", "oui", "si", "sí", "sì", "sim", "tak", "да", "wahr"))
NO = frozenset(("no", "n", "false", "0", "", "-", "nein", "nee", "nej", "non", "não", "nie", "нет", "falsch"))
SIGNS = frozenset(("0", "1", "-1", "+1", "+", "-"))
_CLASS_WORDS = re.compile(r"(credit|debit|refund)( note| memo)?|dr|cr|gutschrift|avoir|abono|void|paid|(one|two) way")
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

    def measures(column: int) -> bool:
        cells = table.cells(column)
        if 2 * sum(map(has_failed, cells[:SAMPLE_ROWS])) > len(cells[:SAMPLE_ROWS]):
            refuse_failed_cells(table, [column])
        if table.is_called(column, names) and not table.is_called(column, NUMBER_NAMES):
            return True
        return not (_is_serial(table, column) or is_constant(table, column) or {*cells} - {""} <= SIGNS)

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
    idle |= {one for one, other in permutations(columns, 2) if other not in idle and runs(values[one], values[other])}
    # A rate of tax or of exchange is no price: both the amounts that it relates may be meant.
    counts = [column for column in numeric if all(4 * (value or 0) % 1 == 0 for value in values[column])]
    prices = [at for at in numeric if table.is_called(at, ("price",)) or any(abs(n or 0) >= 2 for n in values[at])]
    for total, count, price in product(columns, counts, prices):
        if len({total, count, price} - idle) == 3 and is_product(values[total], values[count], values[price]):
            idle |= {count, price}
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


def codes(table: Table, used: Iterable[int], *, plain: bool = False) -> list[int]:
    """Return the columns, besides those `used` and those that the user has spoken of, that sort rows into classes.

    With `plain`, return only those whose words say what the classes mean: yes and no, paid and open, or currencies.
    """
    settled = {*used, *table.settled}
    return [column for column in range(table.width) if column not in settled and _is_code(table, column, plain)]


def holds_currencies(table: Table, column: int) -> bool:
    words = set(table.cells(column)) - {""}
    are_codes = all(re.fullmatch("[A-Z]{3}", word) for word in words) and any(map(is_money, words))
    return len(words) > 1 and (are_codes or all(map(is_money, words)) or table.is_called(column, _CURRENCY_NAMES))


def is_brief(cells: Iterable[str]) -> bool:
    """Tell codes, such as S, CR and 借方, from short names such as Bo."""
    return all(len(cell) <= (3 if cell.isascii() else 2) and not (cell[1:] and cell.istitle()) for cell in cells)


def classes(table: Table, column: int) -> list[str]:
    """Return the different values of a column, in the order in which they appear."""
    return list({loosely(cell): str(cell) for cell in dict.fromkeys(table.cells(column))}.values())


def ask_about_code(table: Table, column: int, may: str, **uses: Callable[[str], str]) -> Question:
    """Ask about a code, which `may` mean something. Each of `uses` is a keyword, with what it says of some rows."""
    values, choice = classes(table, column), table.choice(column)
    shown = [quoted(value) if value else "blank" for value in values]
    answers = [
        Answer(meaning(f"the rows with {text}"), **{keyword: [f"{choice}={value}"]})
        for keyword, meaning in {**uses, "where": "read only {}".format}.items()
        for value, text in zip(values[:5], shown, strict=False)
    ]
    text = f"{table.name}: column {table.heading(column)} holds {some(shown)}, and {may}"
    return Question(text, *answers, Answer("it makes no difference", ignore=[str(choice)]))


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


def _is_serial(table: Table, column: int) -> bool:
    """Say whether whole numbers count rows, or are invoice numbers, years or the like."""
    cells = list(filter(str.isdecimal, table.cells(column)))
    if any(map(is_number, filterfalse(str.isdecimal, table.cells(column)))):
        return False
    is_named = table.is_called(column, (*NUMBER_NAMES, *_SERIALS.split()))
    if is_named or any(cell[0] == "0" and cell != "0" for cell in cells) or len(cells) < 2:
        return is_named or len(cells) > 1
    numbers = [int(cell[:30]) for cell in cells]
    low, high = min(numbers), max(numbers)
    counts_rows = column == 0 and numbers == sorted(set(numbers)) and high - low < 2 * len(numbers)
    # Amounts vary in size, and are often round.
    is_alike = len(str(low)) == len(str(high)) > 6 or (low > 99 and high - low < low / (10 if low < 1000 else 4))
    return counts_rows or 1990 <= low <= high < 2040 or (is_alike and any(number % 5 for number in numbers))


def _is_code(table: Table, column: int, plain: bool) -> bool:
    cells = set(table.cells(column))
    if len(cells) > 30 or len(values := set(map(loosely, cells))) < 2:
        return False
    words = values - {""}
    if values <= YES | NO | SIGNS or holds_currencies(table, column):
        return True
    if any(is_date(word) or is_duration(word) or is_number(word) for word in words):
        return False
    is_named = table.is_called(column, ("id", *NAME_NAMES))
    if any(_CLASS_WORDS.fullmatch(plain_name(word)) for word in words):
        return len(values) < (3 if is_named else 9)
    if is_named or plain or len(values) > 8:
        return False
    if table.is_called(column, _CLASS_NAMES):
        return True
    if any(map(str.isdigit, "".join(words))):
        return False
    if len(values) == len(table.rows):
        return is_brief(cells) and len(values) < 4 and column > 0 and not table.is_called(column, NUMBER_NAMES)
    # Names have capitals, and are mostly many or long. Notes leave blanks.
    is_pair = len(values) == 2 and all(" " not in word and (word != word.upper() or len(word) < 4) for word in words)
    are_no_names = "" not in cells and len(values) < 5 and all(any(map(str.islower, cell.split())) for cell in cells)
    return is_brief(cells) or is_pair or are_no_names or _follows_ids(table.sample(), column)


def _follows_ids(table: Table, column: int) -> bool:
    """Say whether a column tells the rows apart as the letters of their ids do, like those of INV-1 and CN-2."""
    for other in range(table.width):
        letters = [match[0] for cell in table.cells(other) if (match := re.match(r"\D{1,5}(?=\d)", cell))]
        if len(letters) == len(table.rows):
            pairs = set(zip(letters, table.cells(column), strict=True))
            if 1 < len(set(letters)) <= len(pairs) == len(set(table.cells(column))):
                return True
    return False
