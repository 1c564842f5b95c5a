"""Python's `hash`, to the bit. The order of a set follows from it."""

import ctypes
import sys
from contextlib import suppress
from operator import index
from typing import Any

from clew.compiler.runtime.objects import Member
from clew.compiler.runtime.primitives import (
    below,
    cast,
    evaluated,
    give_up,
    indexes,
    instruction,
    item,
    machine,
    refuse,
    unordered,
)
from clew.compiler.runtime.protocols import hashed_by
from clew.compiler.runtime.table import by_family, implements, is_library, unchecked

MODULUS, BITS, INFINITY, IMAGINARY = (1 << 61) - 1, 61, 314159, 1000003
NAN = "a NaN is hashed, which Python does by its identity"
# Those of xxHash, as signed words.
_PRIMES = 11400714785074694791 - 2**64, 14029467366897019727 - 2**64, 2870177450012600261


def _siphash_key() -> list[int]:
    if sys.hash_info.algorithm == "siphash13" and not sys.hash_info.cutoff and sys.byteorder == "little":
        with suppress(ValueError):
            return list((ctypes.c_int64 * 2).in_dll(ctypes.pythonapi, "_Py_HashSecret"))
    return []


# These differ from process to process. In a list they are data, and stay out of the cached code.
_KEY, _OF_NONE = _siphash_key(), [hash(None)]
_IS_SIPHASH = bool(_KEY)


@implements(hash)
@by_family
def hash_(value: Any) -> int:
    if isinstance(value, int) and not isinstance(value, Member):
        return _of_integer(+value)
    owner = evaluated(hashed_by, type(value))
    if owner is None:
        raise TypeError
    if value is None:
        return _OF_NONE[0]
    if isinstance(value, Member) or not evaluated(is_library, owner):
        code = value.__hash__()
        if not isinstance(code, int):
            raise TypeError
        return _final(index(code)) if -(2**63) <= code < 2**63 else _of_integer(code)
    if hasattr(value, "item"):  # One of NumPy's numbers.
        return hash(value.item())
    if owner is float:
        return _of_float(value)
    if owner is complex:
        return _of_complex(value)
    if owner is str:
        return _of_string(value)
    if owner is tuple:
        return _of_tuple(value)
    if owner is not frozenset:
        refuse("the hash of {} does not compile, nor the order of a set of such; loop over a list instead", value)
    return _of_frozenset(value)


def _final(code: int) -> int:
    return -2 if code == -1 else code


def _of_integer(number: Any) -> int:
    if -MODULUS < number < MODULUS:
        return _final(index(number))
    # Since 2**61 is 1 in this modulus, a number is congruent to the sum of its digits in that base.
    left, code = ~number if number < 0 else number, int(number < 0)
    while left:
        left, code = left >> BITS, (code + index(left & MODULUS)) % MODULUS
    return _final(-code if number < 0 else code)


@unchecked
def _of_float(number: float) -> int:
    bits = cast("bitcast", number, 0)
    exponent, digits = bits >> 52 & 2047, bits & (1 << 52) - 1
    if exponent == 2047:
        if digits:
            give_up(NAN)
        code = INFINITY
    else:
        digits, exponent = (digits + (1 << 52), exponent) if exponent else (digits, 1)
        turns = (exponent - 1075 + 18 * BITS) % BITS
        code = digits << turns & MODULUS | digits >> BITS - turns
    return _final(-code if bits < 0 else code)


@unchecked
def _of_complex(number: complex) -> int:
    return _final(_of_float(number.real) + IMAGINARY * _of_float(number.imag))


def _rotated(word: int, turns: int) -> int:
    return machine("llvm.fshl.i64", 0, word, word, turns)  # type: ignore[no-any-return]


@unchecked
def _of_tuple(items: Any) -> int:
    code = _PRIMES[2]
    for place in indexes(len(items)):
        code = _rotated(code + hash(item(items, place)) * _PRIMES[1], 31) * _PRIMES[0]
    code = instruction("add", code, len(items) ^ _PRIMES[2] ^ 3527539)  # A sum of constants would not wrap.
    return 1546275796 if code == -1 else code


@unchecked
def _of_frozenset(members: Any) -> int:
    code = (len(members) + 1) * 1927868237
    for each in unordered(members):
        own = hash(each)
        code ^= (own ^ 89869747 ^ own << 16) * 3644798167
    code = (code ^ instruction("lshr", code, 11) ^ instruction("lshr", code, 25)) * 69069 + 907133923
    return 590923713 if code == -1 else code


@unchecked
def _of_string(text: str) -> int:
    """SipHash-1-3 of the characters, each in as many bytes as the widest needs."""
    if not _IS_SIPHASH:
        refuse("the hash of a string does not compile with this build of Python; loop over sorted(...) of a set")
    if not text:
        return 0
    widest = 0
    for character in text:
        widest |= ord(character)
    bits, one, other = 8 if below(widest, 1 << 8) else 16 if below(widest, 1 << 16) else 32, _KEY[0], _KEY[1]
    state = one ^ 0x736F6D6570736575, other ^ 0x646F72616E646F6D, one ^ 0x6C7967656E657261, other ^ 0x7465646279746573
    word = filled = 0
    for character in text:
        word, filled = word | ord(character) << filled, filled + bits
        if filled == 64:
            state, word, filled = _absorbed(state, word), 0, 0
    a, b, c, d = _absorbed(state, word | len(text) * bits << 53)
    state = a, b, c ^ 0xFF, d
    for _ in range(3):
        state = _absorbed(state, 0)
    return _final(state[0] ^ state[1] ^ state[2] ^ state[3])


@unchecked
def _absorbed(state: tuple[int, int, int, int], word: int) -> tuple[int, int, int, int]:
    a, b, c, d = state
    d ^= word
    a, c = a + b, c + d
    a, b, d = _rotated(a, 32), _rotated(b, 13) ^ a, _rotated(d, 16) ^ c
    a, c = a + d, c + b
    return a ^ word, _rotated(b, 17) ^ c, _rotated(c, 32), _rotated(d, 21) ^ a
