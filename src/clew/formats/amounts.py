"""Exact numbers: as people write them, as programs pass them, and as the whole numbers that solvers want.

An *amount* is an `int`, a `Decimal` or a `Fraction`. The *mark* is the character before the decimals.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from operator import countOf
from typing import Any, NamedTuple

from clew.errors import InputError, warn
from clew.formats.questions import Answer, Question

Amount = int | Decimal | Fraction

MOST_DIGITS = 1000
MARK_NAMES = {".": "point", ",": "comma"}

_CODES = (
    "USD EUR GBP JPY CNY RMB CHF CAD AUD NZD HKD SGD INR SEK NOK DKK ISK PLN CZK HUF RON BGN RUB UAH TRY BRL MXN ARS "
    "CLP COP ZAR NGN KES KRW TWD THB IDR MYR PHP VND ILS AED SAR EGP PKR"
)
_WORDS = "kr Fr SFr Rs Rp RM zł Kč Ft lei руб грн 元 円 원 euro euros dollars"
_MEASURES = "kg g mg t lb lbs oz h hr hrs hours min s days km m cm mi miles l ml kB MB GB TB"
_SAME_UNIT = {"€": "eur", "euro": "eur", "euros": "eur", "£": "gbp", "₹": "inr", "rs": "inr", "fr": "chf"}
_SAME_UNIT |= {"us$": "usd", "$": "usd", "dollars": "usd", "lbs": "lb", "hr": "h", "hrs": "h", "hours": "h"}
_MEASURE_UNITS = {_SAME_UNIT.get(each, each) for each in _MEASURES.casefold().split()}
_CURRENCY = rf"(?:[A-Z]{{0,3}}[$¢£¥฿₠-₿]|(?:{'|'.join(f'{_CODES} {_WORDS}'.split())})\.?)"
_WRITTEN = re.compile(
    rf"""(?P<a>[-+(]?)\ ?(?P<before>{_CURRENCY})?\ ?(?P<b>[-+(]?)\ ?
    (?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:(?P<bare>[.,])-{{0,2}}|e(?P<exponent>[-+]?\d{{1,9}}))?
    \ ?(?P<c>[-)]?)\ ?(?P<after>{_CURRENCY}|{"|".join(_MEASURES.split())})?\ ?(?P<d>[-)]|CR|DR|)""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGNS = {"": False, "+": False, "DR": False, "-": True, "()": True, "CR": True}
# Thousands come in threes, or in India in twos before the last three.
_UNDER_MARK = {
    mark: re.compile(
        rf"(\d*|(?!0)\d{{1,3}}(?P<gap>[{other}' ])(?:(?:\d{{3}}(?P=gap))*|(?<=,)(?:\d\d,)+)\d{{3}})(?:[{mark}](\d*))?"
    )
    for mark, other in (".,", ",.")
}
_PLAIN = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,2})?")
_DURATION = re.compile(r"([0-9]{1,9}):([0-5][0-9])(?::([0-5][0-9]))?")
_SECONDS_IN = {"h:mm": 60, "h:mm:ss": 1}
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("’ʼ", "'")
    | dict.fromkeys("\u200b\u200e\u200f", "")
    | dict(zip("．，－＋（）＄￥￡", ".,-+()$¥£", strict=True))
)


class Numeric(str):
    """The text of a cell that a workbook holds as a number. Its mark is a point, whatever its neighbours use."""

    __slots__ = ()


class Written(NamedTuple):
    """What a text means if the mark is a point, and if it is a comma. At least one is a number."""

    point: int | Decimal | None
    comma: int | Decimal | None
    unit: str = ""


class Column(NamedTuple):
    """Amounts that were written alike, with the mark if they or the user settled it, and their currency or unit."""

    amounts: list[Amount]
    mark: str | None
    unit: str


def scan(text: str) -> Written | None:
    """Read one number, or return `None` if `text` is none.

    >>> scan("($1,234.50)").point, scan("1.234,50- €").comma, scan("12/05/2024")
    (Decimal('-1234.50'), Decimal('-1234.50'), None)
    """
    if plain := _PLAIN.fullmatch(text):
        number = Decimal(text) if plain[1] else int(text)
        return Written(number, None if plain[1] and not isinstance(text, Numeric) else number)
    if len(text) > 2 * MOST_DIGITS:
        return None
    match = _WRITTEN.fullmatch(
        " ".join((text if text.isascii() else text.translate(_TYPOGRAPHY)).split()).removeprefix("'")
    )
    if not match or abs(int(match["exponent"] or 0)) > MOST_DIGITS:
        return None
    # In 2M and £2m the letter is no unit, and to drop it would lose a factor of a million.
    if match["after"] == "M" or (match["after"] == "m" and match["before"]):
        return None
    negative = _SIGNS.get("".join(match.group("a", "b", "c", "d")).upper())
    point, comma = _under(".", match, bool(negative)), _under(",", match, bool(negative))
    if negative is None or (point is None and comma is None):
        return None
    unit = (match["after"] or match["before"] or "").casefold().removesuffix(".")
    return Written(point, point if isinstance(text, Numeric) else comma, _SAME_UNIT.get(unit, unit))


def is_number(text: str) -> bool:
    return scan(text) is not None


def is_duration(text: str) -> bool:
    return _DURATION.fullmatch(text) is not None


def is_money(unit: str) -> bool:
    """Say whether the unit of a number, or a word, is a currency."""
    return re.fullmatch(_CURRENCY, unit, re.IGNORECASE) is not None


def read_column(
    texts: Sequence[str],
    where: Callable[[int], str],
    decimal: str | None = None,
    *,
    presume_point: bool = True,
    has_flag: bool = True,
) -> Column:
    """Read numbers that one hand wrote, so that any of them can settle what `1,234` means.

    `where(index)` begins a message. `decimal` is the user's choice of mark. With `presume_point`, `1.234` has three
    decimals unless its neighbours say otherwise. `has_flag` is false where the user has no way to choose a mark.
    Durations such as `1:30` are read as minutes or, if any has seconds, as seconds.

    >>> read_column(["1,234", "0.50"], str).amounts, read_column(["1,234", "0,50"], str).amounts
    ([1234, Decimal('0.50')], [Decimal('1.234'), Decimal('0.50')])
    """
    mark, cause = chosen_mark(decimal), "the other mark was chosen"
    if mark != "," and are_plain(distinct := set(texts)):
        plain: dict[str, Amount] = {text: Decimal(text) if "." in text else int(text) for text in distinct}
        has_point = any(type(text) is str and "." in text for text in texts)
        return Column(list(map(plain.__getitem__, texts)), "." if has_point else mark, "")
    if all(map(is_duration, texts)):
        seconds = [_seconds(text) for text in texts]
        unit = "h:mm:ss" if any(each % 60 for each in seconds) else "h:mm"
        return Column([each // _SECONDS_IN[unit] for each in seconds], None, unit)
    numbers: list[Written] = []
    unit, unit_at = "", 0
    for index, text in enumerate(texts):
        if (number := scan(text)) is None:
            raise InputError(f"{where(index)}: {quoted(text)} is not a number" if text else f"{where(index)}: empty")
        if number.point is None or number.comma is None:
            own = "," if number.point is None else "."
            if mark is None:
                mark, cause = own, f"{quoted(text)} ({where(index)}) does not"
            elif own != mark:
                raise InputError(f"{where(index)}: {quoted(text)} implies a decimal {MARK_NAMES[own]}, but {cause}")
        if number.unit and number.unit != unit:
            if unit:
                other = f"{quoted(texts[unit_at])} ({where(unit_at)})"
                raise InputError(f"{where(index)}: {quoted(text)} is in another currency or unit than {other}")
            unit, unit_at = number.unit, index
        numbers.append(number)
    if unit in _MEASURE_UNITS and (bare := [at for at, each in enumerate(numbers) if each.point and not each.unit]):
        raise InputError(f"{where(bare[0])}: {quoted(texts[bare[0]])} has no unit, unlike {quoted(texts[unit_at])}")
    if mark is None:
        for index, (text, number) in enumerate(zip(texts, numbers, strict=True)):
            if number.point != number.comma and ("," in text or not presume_point or unit == "eur"):
                doubt = f"{where(index)}: {quoted(text)} could be {number.point} or {number.comma}"
                if not has_flag:
                    raise InputError(f"{doubt}: pass it as a number")
                point, comma = f"it is {number.point}", f"it is {number.comma}"
                raise Question(doubt, Answer(point, decimal="point"), Answer(comma, decimal="comma"))
    side = 1 if mark == "," else 0
    amounts: list[Any] = [number[side] for number in numbers]
    return Column(amounts, mark, unit)


def are_plain(texts: Iterable[str]) -> bool:
    """Say whether `texts` are numbers as programs write them, such as `-12` and `0.50`, which are quick to read."""
    return all(map(_PLAIN.fullmatch, texts))


def chosen_mark(decimal: str | None) -> str | None:
    """Check the user's choice of mark."""
    marks = {None: None, ".": ".", "point": ".", "dot": ".", ",": ",", "comma": ","}
    if decimal not in marks:
        raise InputError(f"the decimal mark must be point or comma, not {decimal!r}")
    return marks[decimal]


def exact(value: object, name: str, like: Column | None = None) -> Amount:
    """Return one value as an amount. A float is read as it prints. The column it is `like` settles `1,234`.

    >>> exact(0.1, "target"), exact("1,234", "target", read_column(["0.50"], str))
    (Decimal('0.1'), 1234)
    """
    if isinstance(value, str):
        return _read_like(value, name, like or Column([], None, ""))
    if like and like.unit in _SECONDS_IN and value != 0:
        return _read_like(str(value), name, like)
    if isinstance(value, Decimal):
        amount = value
    elif isinstance(value, bool) or not isinstance(value, Real):
        raise InputError(f"{name} must be a number, not {value!r}")
    elif isinstance(value, Rational):
        whole = hasattr(value, "__index__")
        return int(value.numerator) if whole else Fraction(int(value.numerator), int(value.denominator))
    else:
        amount = Decimal(str(value))
    if not amount.is_finite():
        raise InputError(f"{name} must be a finite number, not {value}")
    if abs(int(amount.as_tuple().exponent)) > MOST_DIGITS:
        raise InputError(f"{name} has more digits than the limit of {MOST_DIGITS:,}")
    return int(amount) if amount is not value and amount == int(amount) else amount


def are_plain_integers(values: Any) -> bool:
    """Say whether `values` is a list or a tuple of `int`s, which are exact and whole as they stand."""
    return type(values) in (list, tuple) and countOf(map(type, values), int) == len(values)


def exact_all(values: Any, name: str) -> tuple[tuple[Any, ...] | None, Column]:
    """Return the ids, if `values` is a mapping or a pandas series, and the amounts."""
    ids = None
    if isinstance(values, Mapping):
        ids, values = tuple(values), values.values()
    elif hasattr(values, "index") and getattr(values, "ndim", None) == 1:
        ids, values = tuple(values.index.tolist()), values.to_numpy()
        if len(set(ids)) < len(ids):
            raise InputError(f"the index of {name} repeats an id: make it unique, or pass a list")
    elif isinstance(values, str | bytes | Set) or not isinstance(values, Iterable) or getattr(values, "ndim", 1) != 1:
        raise InputError(f"{name} must be a sequence of numbers or a mapping by id, not {type(values).__name__}")
    given = values.tolist() if getattr(getattr(values, "dtype", None), "kind", "") in ("i", "u") else list(values)
    if are_plain_integers(given):
        return ids, Column(given, None, "")

    def where(index: int) -> str:
        return f"{name}[{index if ids is None else ids[index]!r}]"

    texts = [index for index, value in enumerate(given) if isinstance(value, str)]
    column = read_column([given[index] for index in texts], lambda index: where(texts[index]), has_flag=False)
    for index, amount in zip(texts, column.amounts, strict=True):
        given[index] = amount
    return ids, column._replace(amounts=[exact(value, where(index)) for index, value in enumerate(given)])


@dataclass(frozen=True)
class Scale:
    """A unit in which some amounts are all whole. `parts` of it make 1; if they are decimal, it has `places`.

    >>> cents = Scale.of([Decimal("0.10"), 2])
    >>> cents.wholes([Decimal("0.10"), 2]), 210 * cents
    ([10, 200], Decimal('2.10'))
    """

    parts: int = 1
    places: int | None = 0

    @classmethod
    def of(cls, amounts: Sequence[Amount]) -> "Scale":
        kinds = set(map(type, amounts))
        if Fraction in kinds:
            return cls(math.lcm(*{amount.as_integer_ratio()[1] for amount in amounts}), None)
        decimals = () if kinds <= {int} else (amount for amount in amounts if isinstance(amount, Decimal))
        places = max(0, max((-int(amount.as_tuple().exponent) for amount in decimals), default=0))
        return cls(10**places, places)

    def whole(self, amount: Amount) -> int:
        """Return how many units `amount` is, rounded down."""
        numerator, denominator = amount.as_integer_ratio()
        return numerator * self.parts // denominator

    def wholes(self, amounts: Iterable[Amount]) -> list[int]:
        return list(map(int if self.parts == 1 else self.whole, amounts))

    def __rmul__(self, units: int) -> Amount:
        """Return so many units as an amount. Nothing is rounded, as `Decimal`'s own arithmetic would."""
        if self.places is None:
            return Fraction(units, self.parts)
        sign, digits, _ = Decimal(units).as_tuple()
        return Decimal((sign, digits, -self.places)) if self.places else units


def total(amounts: Sequence[Amount]) -> Amount:
    """Add amounts, with no rounding."""
    scale = Scale.of(amounts)
    return sum(scale.wholes(amounts)) * scale


def written(amount: Amount) -> str:
    """Write an amount in full, with no exponent."""
    return f"{amount:f}" if isinstance(amount, Decimal) else str(amount)


def quoted(text: str) -> str:
    """Quote a user's text in a message, briefly."""
    return repr(str(text) if len(text) <= 40 else text[:37] + "...")


def _read_like(text: str, name: str, like: Column) -> Amount:
    """Read a target or a capacity as its items were read. `name` is a flag or a keyword."""
    if like.unit in _SECONDS_IN and text != "0":
        if not is_duration(text):
            raise InputError(f"{name}: the items are durations, so write {quoted(text)} as {like.unit}")
        return _seconds(text) // _SECONDS_IN[like.unit]
    number, has_flag = scan(text), name.startswith("--")
    unclear = number is not None and number.point is not None and number.comma is not None
    # Beside whole numbers, someone who types 16.000 hardly means three decimals.
    presume_point = not (has_flag and unclear and {*map(type, like.amounts)} == {int})
    mark = like.mark if unclear else None
    own = read_column([text], lambda _: name, mark, presume_point=presume_point, has_flag=has_flag)
    if (like.unit and own.unit not in ("", like.unit)) or own.unit in _SECONDS_IN:
        raise InputError(f"{name}: {quoted(text)} is in another currency or unit than the items")
    if like.amounts and not like.unit and own.unit in _MEASURE_UNITS:
        warn(f"{name}: {quoted(text)} is read as {written(own.amounts[0])}, in whatever unit the items have")
    return own.amounts[0]


def _seconds(duration: str) -> int:
    return sum(int(part) * size for part, size in zip(duration.split(":"), (3600, 60, 1), strict=False))


def _under(mark: str, match: re.Match[str], negative: bool) -> int | Decimal | None:
    parts = _UNDER_MARK[mark].fullmatch(match["digits"] + (match["bare"] or ""))
    if not parts:
        return None
    digits = "-" * negative + parts[1].replace(parts["gap"] or " ", "")
    if not parts[3] and not match["exponent"]:
        return int(digits)
    return Decimal(f"{digits}.{parts[3] or ''}e{match['exponent'] or 0}")
