"""Find whose the entries are. A column of customers is known by its header, or by the names that both files share."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, product

from clew.formats.codes import codes
from clew.formats.columns import example, is_constant, numeric_columns
from clew.formats.questions import Question
from clew.formats.tables import plain_name
from clew.problems.reconciliation.files.names import Customers, key, mention
from clew.problems.reconciliation.files.side import Side

_CUSTOMER = re.compile(
    r"\b(?:cust|customer|client|cliente|payer|debtor|counterparty|supplier|vendor|bill to)\b"
    r"|kunde|klant|klient|debitor|debiteur|auftraggeber|lieferant|fournisseur"
)
_PARTY = re.compile(r"\b(?:contact|company)\b|^(?:account )?name$")
_NOT_A_NAME = re.compile(r"\b(?:ref|reference|po|order|invoice|type|group|notes?|e ?mail|phone|address|balance)\b")
_ACCOUNTS = ("account", "konto", "compte")
_OTHER_TEXT = (
    "item product service project status type reference ref method terms category region city country street email "
    "owner manager rep department dept team note notes notiz memo comment comments remark remarks bemerkung "
    "description details text beschreibung"
)

Columns = tuple[int | None, int | None]


def customer_columns(invoices: Side, payments: Side) -> Columns:
    """Claim the column of customers in each file. Those of the payments count only if the invoices have theirs."""
    own, theirs = _named(invoices), _named(payments)
    known = {column: _keys(invoices, column) for column in own or _unnamed(invoices)}
    paying = {column: _keys(payments, column) for column in theirs or _unnamed(payments)}
    pairs: list[Columns] = [
        (one, other)
        for one, other in product(known, paying)
        if (known[one] & paying[other]) - {""} and (own or theirs or len(known[one] | paying[other]) > 1)
    ]
    pairs = pairs or [(one, other) for one, other in product(known, paying) if mention(paying[other], known[one])]
    if not pairs:
        own += _rivals(invoices, own)
        pairs = list(product(own, theirs)) or [(one, None) for one in own]
    different = {_grouping(zip((invoices, payments), pair, strict=True)): pair for pair in reversed(pairs)}
    if len(different) > 1:
        raise _ask_which(invoices, payments, sorted(different.values(), key=pairs.index))
    chosen = pairs[0] if pairs else (None, None)
    for side, named, column in zip((invoices, payments), (own, theirs), chosen, strict=True):
        side.claimed |= {*named} if column is None else {*named, column}
    return chosen


def read_customers(
    sides: Sequence[Side], columns: Columns, unknown: str | None, similar: str | None
) -> list[list[str | None]]:
    """Return each entry's customer. `Customers` says what `unknown` and `similar` are."""
    invoices, payments = sides
    owing, paying = (_cells(side, column) for side, column in zip(sides, columns, strict=True))
    if any(owing) and (blank := [row for row, name in zip(invoices.table.rows, owing, strict=True) if not name]):
        leave_out = invoices.answer("leave out", skip_rows=[row.line for row in blank])
        above = invoices.answer("it is the one above", fill_down=[str(invoices.table.choice(columns[0] or 0))])
        answers = [leave_out] if not owing[0] else [above, leave_out]
        raise Question(f"{invoices.table.where(*blank)}: an invoice needs a customer, as the others have", *answers)
    customers = Customers(invoices.table.name, owing, similar)
    payers = [name for name in dict.fromkeys(paying) if name]
    if any(owing):
        customers.add_payers(payments.table.name, payers, unknown, columns[1] in _named(payments))
    for side, column in zip(sides, columns, strict=True):
        side.remarks.append("no customers" if column is None else f"customers from column {side.table.heading(column)}")
    if customers.merged:
        payments.remarks.append(f"taking {', '.join(customers.merged)}")
    return [[customers[name] for name in names] for names in (owing, paying)]


def _cells(side: Side, column: int | None) -> list[str]:
    return [""] * len(side.table.rows) if column is None else list(map(str, side.cells(column)))


def _keys(side: Side, column: int) -> set[str]:
    return set(map(key, set(side.table.cells(column))))


def _named(side: Side) -> list[int]:
    """Return the columns that the user, or else their headers, call customers."""
    table = side.table
    titles = {at: plain_name(table.title(at)) for at in range(table.width) if at not in table.ignored}
    named = [at for at, title in titles.items() if _CUSTOMER.search(title) or _PARTY.search(title)]
    called = [at for at in named if not _NOT_A_NAME.search(titles[at])]
    return side.chosen("customer_column") or [at for at in called if any(table.cells(at))]


def _rivals(invoices: Side, named: list[int]) -> list[int]:
    """No payer confirms the `named` columns. A company may be the user's own, and a contact may serve many accounts."""
    table = invoices.table
    if invoices.chosen("customer_column") or any(_CUSTOMER.search(plain_name(table.title(at))) for at in named):
        return []
    others = [at for at in _unnamed(invoices) if at not in named and len(_keys(invoices, at)) > 1]
    if all(is_constant(table, at) for at in named):
        _ask_about_names(invoices, others)
    return [at for at in others if table.is_called(at, _ACCOUNTS)] if named else []


def _unnamed(side: Side) -> list[int]:
    """Return the columns that could hold customers: text or accounts, but no currencies and no invoice numbers."""
    table = side.table
    idle = {at for at in numeric_columns(table) if not table.is_called(at, _ACCOUNTS)} | {*codes(table, (), plain=True)}

    def is_id(cells: list[str]) -> bool:
        return side.name == "invoices" and 10 * len(set(cells)) > 9 * len(cells) and all(map(_has_digit, cells))

    return [at for at in side.free_columns() if at not in idle and not is_id([*filter(None, table.cells(at))])]


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _grouping(columns: Iterable[tuple[Side, int | None]]) -> tuple[int, ...]:
    """Say which rows have the same customer, whatever it is called."""
    numbers = {"": 0}
    cells = chain.from_iterable(side.table.cells(column) for side, column in columns if column is not None)
    return tuple(numbers.setdefault(key(cell), len(numbers)) for cell in cells)


def _ask_which(invoices: Side, payments: Side, pairs: list[Columns]) -> Question:
    side, at = (invoices, 0) if len({pair[0] for pair in pairs}) > 1 else (payments, 1)
    table, columns = side.table, dict.fromkeys(column for pair in pairs if (column := pair[at]) is not None)
    answers = (side.answer(f"such as {example(table, each)}", customer_column=table.choice(each)) for each in columns)
    headings = " or ".join(map(table.heading, columns))
    return Question(f"{table.name}: the customers could be in column {headings}", *answers)


def _ask_about_names(invoices: Side, columns: list[int]) -> None:
    """Nothing shows which column holds the customers, so ask about text that is not known to be something else."""
    table = invoices.table
    settled = table.tested(table.layout.where)
    for column in columns:
        is_only_label = len(invoices.free_columns()) <= 2 and len(set(table.cells(column))) == len(table.rows)
        if not (table.is_called(column, _OTHER_TEXT.split()) or column in settled or is_only_label):
            raise Question(
                f"{table.name}: column {table.heading(column)} holds {example(table, column)}, which may be customers",
                invoices.answer("a payment's invoices share one", customer_column=table.choice(column)),
                invoices.answer("it makes no difference", ignore=[str(table.choice(column))]),
            )
