"""Reading numbers from strings. Whatever is unusual, right or wrong, is left to the interpreter."""

from typing import Any

from clew.compiler.runtime.primitives import below, give_up

UNUSUAL = "a number is read from text that is more than a sign and some digits"
# A float holds so many digits exactly. Python may be set to refuse an integer of more than so many.
EXACT_DIGITS, MOST_DIGITS = 15, 640


def integer_in(string: Any, base: int) -> Any:
    if base < 2 or base > 36 or len(string) > MOST_DIGITS:
        give_up(UNUSUAL)
    total = count = 0
    is_negative = is_signed = False
    for char in string:
        digit = char.code - 48 if char.code < 58 else (char.code | 32) - 87 if char.code | 32 > 96 else -1
        if below(digit, base):
            total, count = total * base + digit, count + 1
        elif char in "+-" and not count and not is_signed:
            is_negative, is_signed = char == "-", True
        elif char in "_bBoOxX" or not 32 < char.code < 127:
            give_up(UNUSUAL)
        else:
            raise ValueError
    if not count:
        raise ValueError
    return -total if is_negative else total


def float_in(string: Any) -> Any:
    """One division of two exact floats is rounded as the numeral is."""
    whole, _, fraction = string.removeprefix("-").partition(".")
    if len(digits := whole + fraction) > EXACT_DIGITS or not digits.isdigit():
        give_up(UNUSUAL)
    size = integer_in(digits, 10) / 10 ** len(fraction)
    return -size if string.startswith("-") else size


def folded_float(string: str) -> float | None:
    try:
        return float(string)
    except ValueError:
        return None
