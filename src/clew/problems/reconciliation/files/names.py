"""Tell which names are one customer's. Case, spacing and full stops never count; any other likeness is asked about."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import lru_cache

from clew.errors import InputError, warn
from clew.formats.amounts import quoted
from clew.formats.questions import Answer, Question
from clew.formats.tables import loosely, plain_name
from clew.formats.text import some

_LEGAL_FORMS = "the and und et ltd limited inc llc llp plc co corp gmbh ag kg sa sas sarl srl bv nv ab oy pty"
_SAME = Answer("names that are so alike are one customer's", similar_names="same")
_DIFFERENT = Answer("they are different customers", similar_names="different")
_ANYBODY = Answer("a payer who is not known may be any customer", unknown_customers="any")
_NOBODY = Answer("such a payment matches nothing", unknown_customers="none")


def key(name: str) -> str:
    """Return a name without its case, spacing and punctuation."""
    return loosely(re.sub(r"['’]|[.,](?!\d)", "", name))


def mention(texts: Collection[str], names: Collection[str]) -> bool:
    """Say whether many texts have all the words of one of the names, as a bank's description of a payment does."""
    wordy = [_words(name) for name in names if any(word[2:].isalpha() for word in _words(name))]
    sample = sorted(set(texts) - {""})[:100]
    return 3 * sum(any(own <= _words(text) for own in wordy) for text in sample) >= max(1, len(sample))


class Customers:
    """The customers of the invoices, each spelt as it first is.

    Attributes:
        merged: The names that were taken for others because they are `similar`, in words.
    """

    def __init__(self, file: str, names: Iterable[str], similar: str | None) -> None:
        if similar not in (None, "same", "different"):
            raise InputError(f"similar names are the 'same' customer or 'different' ones, not {similar!r}")
        self._similar = similar
        self._spellings: dict[str, str] = {}
        for name in filter(None, names):
            self._spellings.setdefault(key(name), name)
        self.merged: list[str] = []
        first: dict[object, str] = {}
        for own, name in self._spellings.items():
            if similar != "different" and (twin := first.setdefault(_words(own) or own, name)) != name:
                self._merge(name, twin)
        if self.merged and similar is None:
            raise Question(f"{file}: one customer may have two names: {some(self.merged)}", _SAME, _DIFFERENT)

    def __getitem__(self, name: str) -> str | None:
        return self._spellings.get(key(name))

    def add_payers(self, file: str, names: Collection[str], unknown: str | None, are_payers: bool) -> None:
        """A payer with no invoices is `unknown`, and may pay those of "any" customer or "none".

        Unless the names `are_payers` for sure, or if one is like a customer's, the user must say which.
        """
        if unknown not in (None, "any", "none"):
            raise InputError(f"an unknown customer may pay the invoices of 'any' customer or 'none', not {unknown!r}")
        known = dict(self._spellings)
        alike = {
            name: sorted({known[each] for each in _resembling(key(name), known) if self._similar != "different"})
            for name in names
            if key(name) not in known
        }
        for name, others in alike.items():
            if self._similar == "same" and len(others) == 1:
                self._merge(name, others[0])
        strangers = [name for name in alike if self[name] is None]
        if strangers and unknown is None:
            lack = f"{file}: there are no invoices for {some([*map(quoted, strangers)])}"
            doubts = [
                f"{quoted(name)} may be {' or '.join(map(quoted, alike[name]))}" for name in strangers if alike[name]
            ]
            if doubts:
                raise Question(f"{lack}, but {some(doubts)}", *[_SAME] * (self._similar is None), _ANYBODY, _NOBODY)
            if not (are_payers or self._similar) or len(strangers) == len(names):
                raise Question(lack, _ANYBODY, _NOBODY)
            warn(lack)
        if unknown != "any":
            self._spellings |= {key(name): name for name in reversed(strangers)}

    def _merge(self, name: str, customer: str) -> None:
        self._spellings[key(name)] = customer
        self.merged.append(f"{quoted(name)} for {quoted(customer)}")


def _resembling(name: str, known: Collection[str]) -> list[str]:
    """Return the names that have the same words, or else some left off, or else a slip. Numbers are never slips."""
    own, digits = _words(name), _numbers(name)
    rivals = [other for other in known if not digits or _numbers(other) in ([], digits)]
    parts = [other for other in rivals if own and (theirs := _words(other)) and (own <= theirs or theirs <= own)]
    return [other for other in parts if _words(other) == own] or parts or get_close_matches(name, rivals, 3, 0.85)


@lru_cache(1 << 14)
def _words(name: str) -> frozenset[str]:
    """Leave out legal forms, accents, the e that banks write for an umlaut, and leading zeros."""
    words = set(plain_name(re.sub(r"[(\[]", " ", name)).split()).difference(_LEGAL_FORMS.split())
    return frozenset(re.sub(r"^0+|(?<=[aou])e", "", word) for word in words)


def _numbers(name: str) -> list[str]:
    return re.findall(r"[1-9]\d*", name)
