"""Arithmetic that gives Python's result or bails.

Integers are worked out exactly in 64 bits. NumPy's scalars wrap at their own width, so where one takes part, the
operands and the result must also fit that width. The class of a result is found by asking Python for a sample.
"""

import operator
import warnings
from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from typing import Any

from clew.compiler.refusal import TOO_LARGE, Refusal
from clew.translator.context import Status
from clew.translator.flow import Flow, Value
from clew.translator.ir import BIT, DOUBLE, INTEGER, Operand, Word, double, word
from clew.translator.operations.values import boolean, cannot, integer
from clew.translator.types import LARGEST, SMALLEST, Float, Int, Number, Single, number_type

Operator = Callable[..., Any]

EXACT_IN_FLOAT = 2**53
_INEXACT = "an integer above 2**53 meets a float; keep to integers, with // for division"
_NOT_FINITE = "the result is not a finite float; check the arguments first"

_BITWISE = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}
_CHECKED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_FLOATING = {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul", operator.truediv: "fdiv"}
PREDICATES: dict[Operator, tuple[str, str]] = {
    operator.eq: ("eq", "oeq"),
    operator.ne: ("ne", "une"),
    operator.lt: ("slt", "olt"),
    operator.le: ("sle", "ole"),
    operator.gt: ("sgt", "ogt"),
    operator.ge: ("sge", "oge"),
}


@cache
def result_type(operation: Operator, *operands: Number) -> Number:
    warnings.filterwarnings("ignore", module=__name__)  # Trying an operation on samples may overflow.
    try:
        samples = product(*([cls(1) for cls in operand.classes] for operand in operands))
        classes = frozenset(type(operation(*sample)) for sample in samples)
    except (TypeError, OverflowError):
        raise cannot(f"`{operation.__name__.strip('_')}` of", *map(Value, operands)) from None
    forms = {type(number_type(cls)) for cls in classes}
    if len(forms) > 1 or not issubclass(form := forms.pop(), Number):
        raise Refusal("NumPy numbers of several kinds meet here; convert them with int() or float()")
    return form(classes)


def limits(cls: Any) -> tuple[int, int]:
    """Return the least and the greatest integer of a class that 64 bits also hold."""
    if cls in (int, bool):
        return SMALLEST, LARGEST
    if cls.__name__ == "bool":
        return 0, 1
    half = 1 << (8 * cls(0).itemsize - 1)
    return (0, min(2 * half - 1, LARGEST)) if cls.__name__.startswith("u") else (-half, half - 1)


def require_fit(flow: Flow, number: Word, classes: Iterable[Any]) -> None:
    for cls in sorted(classes, key=str):
        if (span := limits(cls)) != (SMALLEST, LARGEST):
            cause = f"a number does not fit NumPy's {cls.__name__}; convert with int() first, or use dtype int64"
            flow.require(_within(flow, number, *span), cause)


def _within(flow: Flow, number: Word, low: int, high: int) -> Word:
    if number.literal is not None:
        return word(low <= number.literal <= high, BIT)
    return flow.compare("ule", flow.op("sub", number, low), high - low)


def checked(flow: Flow, name: str, left: Operand, right: Operand) -> Word:
    pair = flow.call("{i64, i1}", f"llvm.{name}.with.overflow.i64", left, right)
    flow.require(flow.negate(flow.emit(BIT, "extractvalue {0}, 1", pair)), TOO_LARGE)
    return flow.emit(INTEGER, "extractvalue {0}, 0", pair)


def arithmetic(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    assert isinstance(left.type, Number) and isinstance(right.type, Number)
    type = result_type(operation, left.type, right.type)
    # Where Python's numbers raise, NumPy's warn and go on.
    undefined = Status.PYTHON_RAISES if type.is_python else "NumPy divides by zero or shifts by a negative number here"
    if isinstance(type, Float):
        return Value(type, [_float_arithmetic(flow, operation, left, right, type, undefined)])
    require_fit(flow, left.word, type.classes)
    require_fit(flow, right.word, type.classes)
    result = _integer_arithmetic(flow, operation, left.word, right.word, undefined)
    require_fit(flow, result, type.classes)
    return integer(result, type)


def _integer_arithmetic(flow: Flow, operation: Operator, left: Word, right: Word, undefined: str | Status) -> Word:
    if operation in _BITWISE:
        return flow.op(_BITWISE[operation], left, right)
    if operation in _CHECKED:
        return checked(flow, _CHECKED[operation], left, right)
    if operation is operator.pow:
        return _power(flow, left, right)
    if operation in (operator.floordiv, operator.mod):
        flow.require(flow.compare("ne", right, 0), undefined)
        return _divide(flow, left, right, wants_quotient=operation is operator.floordiv)
    flow.require(flow.compare("sge", right, 0), undefined)
    if operation is operator.rshift:
        return flow.op("ashr", left, flow.least(right, 63))
    if left.literal == 1:
        flow.require(flow.compare("slt", right, 63), TOO_LARGE)
        return flow.op("shl", left, right)
    if right.literal == 1:
        return checked(flow, "sadd", left, left)
    places = flow.least(right, 63)
    shifted = flow.op("shl", left, places)
    flow.require(flow.compare("eq", flow.op("ashr", shifted, places), left), TOO_LARGE)
    flow.require(flow.op("or", flow.compare("slt", right, 64), flow.compare("eq", left, 0)), TOO_LARGE)
    return shifted


def _divide(flow: Flow, left: Word, right: Word, *, wants_quotient: bool) -> Word:
    """The machine rounds toward zero and Python rounds down. They differ if the remainder has the wrong sign."""
    if right.literal and right.literal > 0 and right.literal.bit_count() == 1:
        return (
            flow.op("ashr", left, right.literal.bit_length() - 1)
            if wants_quotient
            else flow.op("and", left, right.literal - 1)
        )
    flow.require(flow.op("or", flow.compare("ne", left, SMALLEST), flow.compare("ne", right, -1)), TOO_LARGE)
    remainder = flow.op("srem", left, right)
    differs = flow.op("and", flow.compare("ne", remainder, 0), flow.compare("slt", flow.op("xor", remainder, right), 0))
    if wants_quotient:
        return flow.op("sub", flow.op("sdiv", left, right), flow.cast("zext", differs, INTEGER))
    return flow.op("add", remainder, flow.select(differs, right, 0))


def _power(flow: Flow, base: Word, exponent: Word) -> Word:
    flow.require(flow.compare("sge", exponent, 0), "an integer has a negative exponent; make the base a float")
    if exponent.literal == 2:
        return checked(flow, "smul", base, base)
    result, square, bits = flow.slot(INTEGER, 1), flow.slot(INTEGER, base), flow.slot(INTEGER, exponent)
    with flow.loop() as loop:
        is_odd = flow.compare("ne", flow.op("and", flow.load(bits), 1), 0)
        flow.store(checked(flow, "smul", flow.load(result), flow.select(is_odd, flow.load(square), 1)), result)
        flow.store(flow.op("lshr", flow.load(bits), 1), bits)
        loop.end.jump_unless(flow.compare("ne", flow.load(bits), 0))
        flow.store(checked(flow, "smul", flow.load(square), flow.load(square)), square)
    return flow.load(result)


def _float_arithmetic(
    flow: Flow, operation: Operator, left: Value, right: Value, type: Float, undefined: str | Status
) -> Word:
    # Python divides two integers exactly and then rounds, which rounding them first would not match.
    must_be_exact = isinstance(left.type, Int) and isinstance(right.type, Int)
    first, second = (as_double(flow, each, type, must_be_exact=must_be_exact) for each in (left, right))
    if operation in (operator.truediv, operator.floordiv, operator.mod):
        flow.require(flow.compare("une", second, double(0)), undefined)
    if operation in _FLOATING:
        return rounded(flow, flow.op(_FLOATING[operation], first, second), type)
    if isinstance(type, Single):
        raise Refusal("only + - * / compile for float32; convert it with float()")
    if operation is operator.pow:
        return library_call(flow, "pow", first, second)
    return _float_divide(flow, first, second, wants_quotient=operation is operator.floordiv)


def _float_divide(flow: Flow, left: Word, right: Word, *, wants_quotient: bool) -> Word:
    """Floor division as Python defines it for floats: from the exact remainder, with the signs of zeros kept."""
    remainder = library_call(flow, "fmod", left, right)
    is_exact = flow.compare("oeq", remainder, double(0))
    signs_differ = flow.op("xor", flow.compare("olt", right, double(0)), flow.compare("olt", remainder, double(0)))
    differs = flow.op("and", flow.negate(is_exact), signs_differ)
    if not wants_quotient:
        adjusted = flow.select(differs, flow.op("fadd", remainder, right), remainder)
        return flow.select(is_exact, intrinsic(flow, "copysign", double(0), right), adjusted)
    quotient = flow.op("fdiv", flow.op("fsub", left, remainder), right)
    quotient = flow.select(differs, flow.op("fsub", quotient, double(1)), quotient)
    whole = intrinsic(flow, "floor", quotient)
    rounds_up = flow.compare("ogt", flow.op("fsub", quotient, whole), double(0.5))
    whole = flow.select(rounds_up, flow.op("fadd", whole, double(1)), whole)
    signed_zero = intrinsic(flow, "copysign", double(0), flow.op("fdiv", left, right))
    return flow.select(flow.compare("oeq", quotient, double(0)), signed_zero, whole)


def intrinsic(flow: Flow, name: str, *operands: Word) -> Word:
    return flow.call(DOUBLE, f"llvm.{name}.f64", *operands)


def library_call(flow: Flow, name: str, *operands: Word) -> Word:
    """Call the C function that Python calls. LLVM must not put in its own version, whose last bit may differ."""
    result = flow.call(DOUBLE, name, *operands, attributes="nobuiltin")
    flow.require(flow.compare("olt", intrinsic(flow, "fabs", result), double(float("inf"))), _NOT_FINITE)
    return result


def as_double(flow: Flow, value: Value, type: Number | None = None, *, must_be_exact: bool = False) -> Word:
    """Return a number as a float of `type`."""
    if not isinstance(value.type, Number):
        raise cannot("making a float of", value)
    if isinstance(value.type, Int) and (must_be_exact or isinstance(type, Single)):
        flow.require(_within(flow, value.word, -EXACT_IN_FLOAT, EXACT_IN_FLOAT), _INEXACT)
    return rounded(flow, flow.cast("sitofp", value.word, DOUBLE), type)


def rounded(flow: Flow, number: Word, type: Number | None) -> Word:
    return flow.cast("fpext", flow.cast("fptrunc", number, "float"), DOUBLE) if isinstance(type, Single) else number


def truncated(flow: Flow, number: Word) -> Word:
    flow.require(flow.compare("olt", intrinsic(flow, "fabs", number), double(2.0**63)), TOO_LARGE)
    return flow.cast("fptosi", number, INTEGER)


def unary(flow: Flow, operation: Operator, value: Value) -> Value:
    """Apply `-`, `+`, `~` or `abs`."""
    if not isinstance(value.type, Number):
        raise cannot(f"`{operation.__name__}` of", value)
    type, number = result_type(operation, value.type), value.word
    if operation is operator.pos:
        return Value(type, [number])
    if isinstance(type, Float):
        return Value(
            type,
            [flow.emit(DOUBLE, "fneg {0}", number) if operation is operator.neg else intrinsic(flow, "fabs", number)],
        )
    if operation is operator.invert:
        (low, high), *others = map(limits, type.classes)
        result = flow.op("xor", number, high if low == 0 and high < LARGEST and not others else -1)
    else:
        flow.require(flow.compare("ne", number, SMALLEST), TOO_LARGE)
        negated = flow.op("sub nsw", 0, number)
        result = negated if operation is operator.neg else flow.greatest(number, negated)
    require_fit(flow, result, type.classes)
    return Value(type, [result])


def compare(flow: Flow, operation: Operator, left: Value, right: Value) -> Value:
    assert isinstance(left.type, Number) and isinstance(right.type, Number)
    type, (for_integers, for_floats) = result_type(operation, left.type, right.type), PREDICATES[operation]
    if isinstance(left.type, Int) and isinstance(right.type, Int):
        return boolean(flow, flow.compare(for_integers, left.word, right.word), type)
    common = result_type(operator.add, left.type, right.type)
    first, second = as_double(flow, left, common), as_double(flow, right, common)
    for each in (left, right):
        if isinstance(each.type, Int):
            # Rounding keeps the order, so it can mislead only by making a tie.
            is_exact = _within(flow, each.word, -EXACT_IN_FLOAT, EXACT_IN_FLOAT)
            flow.require(flow.op("or", is_exact, flow.compare("une", first, second)), _INEXACT)
    return boolean(flow, flow.compare(for_floats, first, second), type)


def is_nonzero(flow: Flow, value: Value) -> Word:
    return (
        flow.compare("ne", value.word, 0) if isinstance(value.type, Int) else flow.compare("une", value.word, double(0))
    )


def may_be(value: Value, *names: str) -> bool:
    """Say whether a number's class may be one of these, such as "numpy.bool"."""
    return isinstance(value.type, Number) and any(
        f"{cls.__module__}.{cls.__name__}" in names for cls in value.type.classes
    )
