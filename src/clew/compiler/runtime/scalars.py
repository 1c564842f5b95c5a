"""NumPy's numbers. NumPy itself says, while compiling, of which class each result is.

Where NumPy would warn, as when a sum wraps round, compiled code gives up.
"""

import operator
from math import inf
from typing import Any

import numpy as np

from clew.compiler.runtime.floats import Binary
from clew.compiler.runtime.primitives import cast, evaluated, give_up, instruction, refuse
from clew.compiler.runtime.protocols import Inexact, mix
from clew.compiler.runtime.table import CLASSES, Struct, by_family, implements, unchecked
from clew.compiler.runtime.words import low, unsigned

MISFIT = "a number does not fit NumPy's type for it; convert it with int() or float() first"
NOT_FINITE = "NumPy divides by zero, or a float of its own overflows or is a NaN"
MIXED = "a number of NumPy's meets something that is not a number; convert it with int() or float() first"


def result_of(apply: Any, *classes: Any) -> Any:
    try:
        return type(apply(*(cls(1) for cls in classes)))
    except TypeError:
        return None


def _stand_in(cls: Any) -> Any:
    return CLASSES[cls]


def _bits_of(cls: Any) -> int:
    return 8 * int(np.dtype(cls).itemsize)


def _is_a(cls: Any, kind: Any) -> bool:
    return issubclass(cls, kind)


def held(cls: Any, number: Any) -> Any:
    """Return a scalar for a number as it lies in memory."""
    return evaluated(_stand_in, cls)(number != 0 if cls is np.bool_ else number)


@unchecked
def _wrapped(cls: Any, number: int) -> Any:
    spare = 64 - evaluated(_bits_of, cls)
    word = low(number) << spare
    return held(cls, word >> spare if evaluated(_is_a, cls, np.signedinteger) else instruction("lshr", word, spare))


@by_family
def converted(cls: Any, given: Any) -> Any:
    """Return a number as a scalar of a class, if that holds it but for the rounding of a fraction."""
    number = given.item() if isinstance(given, Scalar) else given
    if not isinstance(number, (int, float)):
        refuse("{} does not compile as an item of an array; give one number at a time", given)
    if cls is np.bool_:
        return held(cls, bool(number))
    if evaluated(_is_a, cls, np.integer):
        if isinstance(number, float) and not abs(number) < 2.0**63:
            give_up(MISFIT)
        whole: Any = cast("fptosi", number, 0) if isinstance(number, float) else number
        made = _wrapped(cls, whole.__low__())
        return made if made.item() == whole else give_up(MISFIT)
    if isinstance(number, int) and number.bit_length() > (53 if cls is np.float32 else 64):
        give_up(MISFIT)
    return held(cls, _single(float(number)) if cls is np.float32 else float(number))


def _single(number: float) -> float:
    rounded: float = cast("single", number, 0.0)
    return rounded if abs(rounded) < inf or not abs(number) < inf else give_up(MISFIT)


def _class_of(number: Any, partner: Any) -> Any:
    """Python's booleans count as its integers, except beside NumPy's booleans."""
    return int if isinstance(number, int) and not isinstance(partner, Truth) else type(number)


def _result(apply: Binary, one: Any, other: Any) -> Any:
    cls = evaluated(result_of, apply, _class_of(one, other), _class_of(other, one))
    if cls is None:
        give_up()
    left, right = converted(cls, one).item(), converted(cls, other).item()
    return _on_floats(apply, cls, left, right) if isinstance(left, float) else _on_integers(apply, cls, left, right)


def _on_floats(apply: Binary, cls: Any, left: float, right: float) -> Any:
    if cls is np.float32 and (apply is operator.pow or apply is operator.floordiv):
        give_up("`**` or `//` is used on a float32; convert it with float() first")
    try:
        result = apply(left, right)
    except ArithmeticError:
        give_up(NOT_FINITE)
    if not abs(result) < inf and (result != result or abs(left) < inf > abs(right)):
        give_up(NOT_FINITE)
    return converted(cls, result)


def _on_integers(apply: Binary, cls: Any, left: int, right: int) -> Any:
    if apply is operator.lshift or apply is operator.rshift:
        if not 0 <= right < evaluated(_bits_of, cls):
            return _wrapped(cls, -1 if apply is operator.rshift and left < 0 else 0)
        return _wrapped(cls, _unchecked(apply, left, low(right)))
    if apply is operator.floordiv or apply is operator.mod:
        if right == 0:
            give_up(NOT_FINITE)
        if evaluated(_is_unsigned_word, cls):
            return held(cls, _unchecked(apply, low(left), low(right)))
        return converted(cls, apply(left, right))
    if apply is not operator.pow:
        return converted(cls, _unchecked(apply, cast("resize", left, 2**64), right))
    if right < 0:
        give_up()
    power = held(cls, 1)
    for _ in range(low(right) if right < 64 else 64 + (right & 1)):  # Only 0, 1 and -1 get that far.
        power = _on_integers(operator.mul, cls, power.item(), left)
    return power


@unchecked
def _unchecked(apply: Binary, one: int, other: int) -> Any:
    return apply(one, other)


def _arithmetic(apply: Binary) -> tuple[Binary, Binary]:
    """Return an operator's method and the reflected one."""

    def forward(self: Any, other: Any) -> Any:
        return _result(apply, self, other) if _is_number(other) else _with_other(apply, self, other)

    def reflected(self: Any, other: Any) -> Any:
        return _result(apply, other, self) if _is_number(other) else _with_other(apply, self, other)

    return forward, reflected


def _is_number(value: Any) -> bool:
    return isinstance(value, (Scalar, int, float))


def _with_other(apply: Binary, number: Any, other: Any) -> Any:
    """NumPy would make an array of most things."""
    if isinstance(other, np.ndarray):
        return NotImplemented
    if apply is operator.mul and isinstance(number, Whole) and isinstance(other, (tuple, list, str)):
        return other * number.item()
    if other is None and (apply is operator.eq or apply is operator.ne):
        return apply is operator.ne
    if isinstance(other, str) and (apply is operator.eq or apply is operator.ne):
        return held(np.bool_, apply is operator.ne)
    give_up(MIXED)


def _comparison(holds: Binary) -> Binary:
    def compare(self: Any, other: Any) -> Any:
        if not _is_number(other):
            return _with_other(holds, self, other)
        if isinstance(self, Whole) and isinstance(other, (Whole, int)):
            return held(np.bool_, holds(self.item(), other.__index__()))
        cls = evaluated(result_of, operator.add, type(self), _class_of(other, self))
        return held(np.bool_, holds(converted(cls, self).item(), converted(cls, other).item()))

    return compare


class Scalar(Struct):
    """`_number` is one of Python's. That of a `uint64` is the signed word with the same bits."""

    _number: Any

    @staticmethod
    def lower(given: Any) -> tuple[Any]:
        number = given.item()
        return (number - 2**64 if isinstance(number, int) and number >= 2**63 else number,)

    def item(self) -> Any:
        return unsigned(self._number) if evaluated(_is_unsigned_word, type(self)) else self._number

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(operator.floordiv)
    __mod__, __rmod__ = _arithmetic(operator.mod)
    __pow__, __rpow__ = _arithmetic(operator.pow)
    __lshift__, __rlshift__ = _arithmetic(operator.lshift)
    __rshift__, __rrshift__ = _arithmetic(operator.rshift)
    __and__, __rand__ = _arithmetic(operator.and_)
    __or__, __ror__ = _arithmetic(operator.or_)
    __xor__, __rxor__ = _arithmetic(operator.xor)
    __eq__, __ne__, __lt__ = map(_comparison, (operator.eq, operator.ne, operator.lt))
    __le__, __gt__, __ge__ = map(_comparison, (operator.le, operator.gt, operator.ge))

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __neg__(self) -> Any:
        return give_up() if isinstance(self, Truth) else converted(type(self), -self.item())

    def __pos__(self) -> Any:
        return give_up() if isinstance(self, Truth) else self

    def __abs__(self) -> Any:
        return converted(type(self), abs(self.item()))

    def __bool__(self) -> bool:
        return bool(self._number)

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __round__(self, ndigits: Any = None) -> Any:
        if ndigits is not None:
            refuse("round() to some digits does not compile for NumPy's numbers; convert it with float() first")
        return give_up() if isinstance(self, Truth) else round(self.item())

    def __mix__(self, code: int) -> int:
        return mix(code, self.item())

    @property
    def real(self) -> Any:
        return self


def _is_unsigned_word(cls: Any) -> bool:
    return bool(np.dtype(cls) == np.uint64)


class Truth(Scalar):
    def __invert__(self) -> Any:
        return held(np.bool_, not self._number)


class Whole(Scalar):
    __index__ = __plain__ = Scalar.item

    def __invert__(self) -> Any:
        return _wrapped(type(self), ~self._number)

    def bit_count(self) -> Any:
        return self.item().bit_count()


class Single(Scalar, Inexact):
    pass


class Double(Scalar):
    __plain__ = Scalar.item

    def __trunc__(self) -> int:
        return int(self._number)


def _declare(cls: Any, base: type) -> None:
    def make(number: Any = 0) -> Any:
        return converted(cls, number)

    def lift(number: Any) -> Any:
        return cls(number % 2**64 if _is_unsigned_word(cls) else number)

    body = {"__module__": __name__, "make": staticmethod(make), "lift": staticmethod(lift)}
    implements(cls)(type(cls.__name__, (base,), body))


for _codes, _base in (("?", Truth), ("bBhHiIlLqQ", Whole), ("f", Single), ("d", Double)):
    for _code in _codes:
        _declare(np.dtype(_code).type, _base)
