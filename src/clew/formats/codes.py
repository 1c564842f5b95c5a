"""Columns that sort the rows into classes, as yes and no do, and so may change the answer.

A column of a few words that recur is a *code* unless something shows it to hold names or notes. So is a column that
only some rows fill in with a date or a reference, as "Date paid" is. A word that is not known here thus costs the user
a question, and never gives a wrong answer.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import filterfalse, islice

from clew.formats.amounts import is_duration, is_money, is_number, quoted
from clew.formats.columns import NAME_NAMES, PARTY_NAMES, SERIAL_NAMES, SIGNS, example, is_date, is_serial
from clew.formats.questions import Answer, Question
from clew.formats.tables import Table, loosely, plain_name
from clew.formats.text import some

YES = frozenset(("yes", "y", "true", "1", "x", "✓", "✔", "ja", "oui", "si", "sí", "sì", "sim", "tak", "да", "wahr"))
NO = frozenset(("no", "n", "false", "0", "", "-", "nein", "nee", "nej", "non", "não", "nie", "нет", "falsch"))
TYPE_NAMES = ("type", "typ", "tipo", "art")
CLASS_WORDS = re.compile(r"((credit|debit|refund)( note| memo)?|avoir|abono)s?|gutschrift(en)?|dr|cr|void|paid")
_TRADE_WORD = re.compile(r"\b(invoice|rechnung|factur[ea]|credito?|payment|zahlung|paid)\b")
_LEGAL_FORM = re.compile("&|ltd|limited|inc|llc|plc|corp|group|gmbh|ag|kg|sa|sarl|sl|srl|bv|oy|ab|ооо", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_CURRENCY_NAMES = ("currency", "ccy", "wahrung", "devise", "moneda", "moeda", "valuta", "waluta")
_DUE_NAMES = ("due", "deadline", "fallig", "falligkeit", "echeance", "vencimiento")
_MOST_CLASSES = 8


def codes(table: Table, used: Iterable[int], *, plain: bool = False) -> list[int]:
    """Return the codes, besides the columns `used` and those that the user has spoken of.

    With `plain`, return only those that are beyond doubt: yes and no, paid and open, currencies, or a date and none.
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


def describes(cells: Sequence[str], keys: Sequence[str]) -> bool:
    """Say whether a column follows from another, as a title does from a code, in enough rows to rule out chance."""
    kinds = len(set(keys))
    return len(set(zip(keys, cells, strict=True))) == kinds < len(keys) - (len(keys) > 4)


def ask_about_code(table: Table, column: int, may: str, **uses: Callable[[str], str]) -> Question:
    """Ask about a code, which `may` mean something. Each of `uses` is a keyword, with what it says of some rows."""
    choice = table.choice(column)
    if (gap := _gap(table, column)) is not None:
        tests = {f"={gap}": quoted(gap) if gap else "a blank", f"!={gap}": "an entry"}
        if any(map(is_date, table.sample().cells(column))):
            may, uses = "may say which rows count", {}
        holds = f"has an entry in only some rows, such as {example(table, column)}"
    else:
        tests = {f"={value}": quoted(value) if value else "a blank" for value in classes(table, column)}
        holds = f"holds {some([*tests.values()])}"
    answers = [
        Answer(meaning(f"the rows with {text}"), **{keyword: [f"{choice}{test}"]})
        for keyword, meaning in {**uses, "where": "read only {}".format}.items()
        for test, text in [*tests.items()][:_MOST_CLASSES]
    ]
    text = f"{table.name}: column {table.heading(column)} {holds}, and {may}"
    return Question(text, *answers, Answer("it makes no difference", ignore=[str(choice)]))


def _is_code(table: Table, column: int, plain: bool) -> bool:
    cells = set(table.cells(column))
    if _gap(table, column) is not None:
        return not plain or any(map(is_date, cells))
    if len(cells) > 4 * _MOST_CLASSES or len(values := set(map(loosely, cells))) < 2:
        return False
    words = values - {""}
    if values <= YES | NO | SIGNS:
        return True
    if any(is_date(word) or is_duration(word) or is_number(word) for word in words):
        return False
    if (are_currencies := holds_currencies(table, column)) or len(values) > _MOST_CLASSES:
        return are_currencies
    is_named = table.is_called(column, ("id", *NAME_NAMES))
    if any(CLASS_WORDS.fullmatch(plain_name(word)) for word in words):
        return len(values) < 3 or not is_named
    if table.is_called(column, ("status", "statut", "estado")):
        return True
    if is_named or plain:
        return False
    are_numbered, are_distinct = all(any(map(str.isdigit, word)) for word in words), len(values) == len(table.rows)
    is_of_trade = any(_TRADE_WORD.search(plain_name(word)) and word.count(" ") < 3 for word in words)
    if table.is_called(column, (*TYPE_NAMES, "direction", "unit", "priority")):
        return True
    if is_of_trade or are_numbered:
        return is_of_trade and not (are_numbered and are_distinct)
    if are_distinct:
        return is_brief(cells) and len(values) < 4 and column > 0 and not table.is_called(column, SERIAL_NAMES)
    recur = len(values) <= max(4, 3 * len(table.rows) / 4) or is_brief(cells)
    return recur and not _holds_names(table.sample(), column, cells - {""})


def _gap(table: Table, column: int) -> str | None:
    """If only some rows have a date or a reference, return what the others have: a blank, a dash or a word."""
    cells = table.cells(column)
    gaps = set(islice(filterfalse(_DIGIT.search, dict.fromkeys(cells)), 2))
    if len(gaps) != 1 or not (entries := [*islice(filterfalse(gaps.__contains__, cells), 50)]):
        return None
    if all(map(is_date, entries)):
        # Every row should have one date, so a lone gap in the only column of them is a slip.
        is_second = any(is_date(cell) for at, cell in enumerate(table.rows[0].cells) if at != column)
        is_slip = cells.count(*gaps) == 1 < len(entries) and not is_second
        is_main = plain_name(table.title(column)) in ("date", "datum", "fecha")
        is_idle = is_slip or is_main or table.is_called(column, _DUE_NAMES)
    elif table.is_called(column, (*SERIAL_NAMES, *NAME_NAMES)) and not table.is_called(column, ("paid", "payment")):
        is_idle = True
    elif any(map(is_number, entries)):
        is_idle = column == 0 or min(map(len, entries)) < 4 or not is_serial(table, column)
    else:
        is_idle = column == 0 or not gaps <= NO or any(" " in cell or is_duration(cell) for cell in entries)
    return None if is_idle else gaps.pop()


def _holds_names(table: Table, column: int, cells: Collection[str]) -> bool:
    """Look for signs of names or notes, in a column whose few values recur."""
    own, others = table.cells(column), [table.cells(at) for at in range(table.width) if at != column]
    # A name goes with an account number or an address, and a town with a customer.
    if any(describes(own, keys) and all(re.search(r"^\w*\d{4}\w*$|@", key) for key in keys) for keys in others):
        return True
    parties = [table.cells(at) for at in range(table.width) if table.is_called(at, PARTY_NAMES)]
    if any(describes(own, names) and len(own) > len(set(names)) + 3 for names in parties):
        return True
    phrases = [cell.split() for cell in cells]
    if any(_LEGAL_FORM.fullmatch(word.replace(".", "")) for words in phrases if words[1:] for word in words):
        return True
    # Classes share a word, as "Must have" and "Nice to have" do.
    shared = Counter(word.lower().rstrip("s") for words in phrases for word in set(words) if len(word) > 2)
    if max(shared.values(), default=0) > max(1, len(phrases) / 2):
        return False
    if "" in own and len(own) - own.count("") == len(cells) and any(words[1:] for words in phrases):
        return True
    # A name has several capitals or, in a script that has none, some length. A description has several words.
    proper = [bool(words[1:]) and words[-1][0].isupper() for words in phrases]
    are_long = all(cell.lower() == cell.upper() for cell in cells) and max(map(len, cells)) > 4
    are_prose = "" not in own and all(words[1:] for words in phrases) and any(words[2:] for words in phrases)
    return all(proper) or are_prose or ((any(proper) or are_long) and not parties)
