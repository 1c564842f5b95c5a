"""The best value so far, as words that both the interpreter and compiled code can write.

A number is its kind and its bits. A tuple is its length and its items.
"""

from array import array
from numbers import Integral, Real
from operator import index
from typing import Any

from clew.compiler.refusal import Ground, Refusal
from clew.compiler.runtime.primitives import address_of, cast, give_up, indexes, raw_at, reject
from clew.compiler.runtime.table import unchecked

# What it takes to beat the incumbent: anything, since there is none; a better value; or one as good.
OPEN, STRICT, TIES_WIN = range(3)
MOST_WORDS = 4096
_INTEGER, _FLOAT = -1, -2
UNFIT = "`value` must give floats, integers of 64 bits, or short tuples of them that are all built alike"


def words_of(value: Any) -> "array[int]":
    if isinstance(value, tuple):
        return sum(map(words_of, value), array("q", [len(value)]))
    if isinstance(value, Integral) and -(2**63) <= int(value) < 2**63:
        return array("q", [_INTEGER, int(value)])
    if isinstance(value, Real) and not isinstance(value, Integral) and float(value) == value:
        return array("q", [_FLOAT]) + array("q", array("d", [float(value)]).tobytes())
    raise Refusal(UNFIT, ground=Ground.LIMIT)


@unchecked
def beats(value: Any, place: Any) -> bool:
    if value != value:  # The interpreter refuses a NaN.
        give_up()
    best = _read(value, raw_at("q", place.best))[0]
    if value == best:
        return bool(place.incumbency == TIES_WIN)
    return bool(value < best if place.minimizes else value > best)


@unchecked
def keep(value: Any, place: Any) -> bool:
    """Make a value the incumbent if it beats that, and say whether it does."""
    if place.incumbency != OPEN and not beats(value, place):
        return False
    _write(value, raw_at("q", place.best), place.best + 8 * MOST_WORDS)
    place.incumbency = STRICT
    return True


@unchecked
def _read(like: Any, words: Any) -> tuple[Any, Any]:
    """Return a value that is built as `like` is, and the words after it."""
    if not isinstance(like, tuple):
        if words[0] >= 0:
            give_up()
        return words[1] if words[0] == _INTEGER else cast("bitcast", words[1], 0.0), words + 2
    if words[0] != len(like):
        give_up(UNFIT)
    items: Any = ()
    words += 1
    for place in indexes(len(like)):
        each, words = _read(like[place], words)
        items += (each,)
    return items, words


@unchecked
def _write(value: Any, words: Any, end: int) -> Any:
    whole = value
    if address_of(words + 2) > end:
        give_up(UNFIT)
    if isinstance(value, tuple):
        words[0], words = len(value), words + 1
        for place in indexes(len(value)):
            words = _write(value[place], words, end)
        return words
    if not isinstance(value, Real):
        reject("a `value` that is {} does not compile; return a number", value, whole)
    if isinstance(value, Integral):
        if not -(2**63) <= int(value) < 2**63:
            give_up(UNFIT)
        words[0], words[1] = _INTEGER, index(value)
    else:
        if value != value:
            give_up()
        words[0], words[1] = _FLOAT, cast("bitcast", float(value), 0)
    return words + 2
