"""Integers of any size. One that fits a word takes no memory, and each operation tries that case first."""

from array import array
from operator import and_, or_, xor
from typing import Any

from clew.compiler.runtime.primitives import buffer, cast, frozen, give_up, indexes, item, part, width_of
from clew.compiler.runtime.table import Struct, implements, unchecked
from clew.compiler.runtime.words import divide, is_below, leading_zeros, low, unsigned

MOST_BITS = 1 << 32
VAST = "an integer has grown too large for compiled code"


@implements(int)
@unchecked
class Big(Struct, int):
    """The fewest words that hold the two's complement: the signed `top` one, and the `rest` from the lowest up."""

    top: int
    rest: tuple[int, ...]

    @staticmethod
    def lower(number: int) -> tuple[int, tuple[int, ...]]:
        size = max(number, ~number).bit_length() // 64 + 1
        words = array("q", number.to_bytes(8 * size, "little", signed=True))
        return words.pop(), tuple(words)

    @staticmethod
    def lift(top: int, rest: tuple[int, ...]) -> int:
        return int.from_bytes(array("q", (*rest, top)), "little", signed=True)

    @staticmethod
    def of(number: int) -> "Big":
        if isinstance(number, bool):
            give_up("a variable holds both booleans and very large integers; use only one of the two")
        return big(number)

    def __word__(self) -> Any:
        """Return a machine integer that fits a word just if this does."""
        return self.top + (cast("resize", len(self.rest), 2**64) << 65)

    def __bool__(self) -> bool:
        return self.top != 0 or len(self.rest) != 0

    def __neg__(self) -> "Big":
        return subtract(big(0), self)

    def __invert__(self) -> "Big":
        return subtract(big(-1), self)

    def __pos__(self) -> "Big":
        return self


@unchecked
def big(number: Any) -> Big:
    if isinstance(number, Big):
        return number
    if width_of(number) == 64 or number == low(number):
        return Big(low(number), part((0,), 0, 0))
    words = buffer(width_of(number) // 64)
    for place in indexes(width_of(number) // 64):
        words[place] = cast("resize", number >> 64 * place, 0)
    return _trimmed(words, width_of(number) // 64)


@unchecked
def held_as(number: Big, like: Any) -> Any:
    """Return a number in the form of another, which is known to hold it."""
    if isinstance(like, Big):
        return number
    result = cast("resize", word_of(number, 0), like)
    for place in indexes(width_of(like) // 64 - 1):
        kept = result & (cast("resize", 1, like) << 64 * place + 64) - 1
        result = kept | cast("resize", word_of(number, place + 1), like) << 64 * place + 64
    return result


@unchecked
def word_of(number: Big, place: int) -> int:
    if place < len(number.rest):
        return item(number.rest, place)  # type: ignore[no-any-return]
    return number.top if place == len(number.rest) else number.top >> 63


@unchecked
def _trimmed(words: Any, size: int) -> Big:
    while size > 1 and words[size - 1] == words[size - 2] >> 63:
        size -= 1
    return Big(words[size - 1], frozen(words, size - 1))


@unchecked
def _longer(one: Big, other: Big) -> int:
    return len(one.rest) if len(one.rest) > len(other.rest) else len(other.rest)


@unchecked
def order(one: Big, other: Big) -> int:
    """Return -1, 0 or 1, as the first is less, equal or greater."""
    if len(one.rest) != len(other.rest):
        return (one.top >> 63 | 1) if len(one.rest) > len(other.rest) else -(other.top >> 63 | 1)
    if one.top != other.top:
        return -1 if one.top < other.top else 1
    for place in range(len(one.rest) - 1, -1, -1):
        if item(one.rest, place) != item(other.rest, place):
            return -1 if is_below(item(one.rest, place), item(other.rest, place)) else 1
    return 0


@unchecked
def add(one: Big, other: Big) -> Big:
    total = one.top + other.top
    return big(total) if _longer(one, other) == 0 <= (total ^ one.top) & (total ^ other.top) else _sum(one, other, 0)


@unchecked
def subtract(one: Big, other: Big) -> Big:
    gap = one.top - other.top
    return big(gap) if _longer(one, other) == 0 <= (gap ^ one.top) & (one.top ^ other.top) else _sum(one, other, -1)


@unchecked
def _sum(one: Big, other: Big, flip: int) -> Big:
    words, carry = buffer(size := _longer(one, other) + 2), -flip
    for place in range(size):
        total = unsigned(word_of(one, place)) + unsigned(word_of(other, place) ^ flip) + carry
        words[place], carry = low(total), low(total >> 64)
    return _trimmed(words, size)


def _bitwise(apply: Any) -> Any:
    @unchecked
    def combine(one: Big, other: Big) -> Big:
        if (size := _longer(one, other) + 1) == 1:
            return big(apply(one.top, other.top))
        words = buffer(size)
        for place in range(size):
            words[place] = apply(word_of(one, place), word_of(other, place))
        return _trimmed(words, size)

    return combine


both, either, differing = map(_bitwise, (and_, or_, xor))


@unchecked
def shift_left(number: Big, count: Big) -> Big:
    if count.top < 0:
        raise ValueError
    if not number:
        return number
    if len(count.rest) or count.top > MOST_BITS:
        give_up(VAST)
    return _shifted(number, -count.top)


@unchecked
def shift_right(number: Big, count: Big) -> Big:
    if count.top < 0:
        raise ValueError
    if len(count.rest) or count.top >= 64 * len(number.rest) + 64:
        return big(number.top >> 63)
    return _shifted(number, count.top) if len(number.rest) else big(number.top >> count.top)


@unchecked
def _shifted(number: Big, right: int) -> Big:
    skipped = right >> 6
    words = buffer(size := len(number.rest) + 1 - skipped)
    lower = word_of(number, skipped) if skipped >= 0 else 0
    for place in range(size):
        upper = word_of(number, place + skipped + 1) if place + skipped >= -1 else 0
        words[place], lower = low((unsigned(upper) << 64 | unsigned(lower)) >> (right & 63)), upper
    return _trimmed(words, size)


def _size(number: Big) -> Big:
    return -number if number.top < 0 else number


@unchecked
def multiply(one: Big, other: Big) -> Big:
    if _longer(one, other) == 0:
        return big(cast("resize", one.top, 2**64) * other.top)
    if len(one.rest) > len(other.rest):
        one, other = other, one
    is_negative, one, other = one.top ^ other.top < 0, _size(one), _size(other)
    words = buffer(size := len(one.rest) + len(other.rest) + 2)
    for row in range(len(one.rest) + 1):
        factor, carry = unsigned(word_of(one, row)), 0
        for place in range(len(other.rest) + 1):
            words[row + place] = 0 if row == 0 else words[row + place]
            total = factor * unsigned(word_of(other, place)) + unsigned(words[row + place]) + unsigned(carry)
            words[row + place], carry = low(total), low(total >> 64)
        words[row + len(other.rest) + 1] = carry
    product = _trimmed(words, size)
    return -product if is_negative else product


@unchecked
def divided(one: Big, other: Big) -> tuple[Big, Big]:
    """Python's `divmod`."""
    if not other:
        raise ZeroDivisionError
    if _longer(one, other) == 0 <= one.top | other.top:
        return big(one.top // other.top), big(one.top % other.top)
    if other.top < 0:
        one, other, is_flipped = -one, -other, True
    else:
        is_flipped = False
    # For a positive divisor, ~a // b is ~(a // b).
    quotient, remainder = _long_division(~one if one.top < 0 else one, other)
    if one.top < 0:
        quotient, remainder = ~quotient, add(other, ~remainder)
    return quotient, -remainder if is_flipped else remainder


@unchecked
def _long_division(one: Big, other: Big) -> tuple[Big, Big]:
    """Knuth's algorithm D, for numbers that are not negative."""
    size = len(other.rest) + (other.top != 0)
    if (steps := len(one.rest) + 2 - size) <= 0:
        return big(0), one
    shift = leading_zeros(word_of(other, size - 1))
    one, other = _shifted(one, -shift), _shifted(other, -shift)
    left, quotient, top = buffer(steps + size), buffer(steps + 1), word_of(other, size - 1)
    for place in range(steps + size):
        left[place] = word_of(one, place)
    quotient[steps] = 0
    for step in range(steps - 1, -1, -1):
        upper = left[step + size]
        guess = divide(upper, left[step + size - 1], top)[0] if is_below(upper, top) else -1
        borrow = 0
        for place in range(size):
            taken = unsigned(guess) * unsigned(word_of(other, place)) + unsigned(borrow)
            borrow = low(taken >> 64) + is_below(left[step + place], low(taken))
            left[step + place] -= low(taken)
        upper -= borrow
        while upper != 0:  # The guess was too high, by 2 at most.
            guess, carry = guess - 1, 0
            for place in range(size):
                total = unsigned(left[step + place]) + unsigned(word_of(other, place)) + carry
                left[step + place], carry = low(total), low(total >> 64)
            upper += carry
        quotient[step], left[step + size] = guess, 0
    return _trimmed(quotient, steps + 1), _shifted(_trimmed(left, size + 1), shift)
