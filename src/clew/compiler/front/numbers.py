"""Arithmetic on machine integers and floats. Whatever needs a loop or a big integer is left to `runtime`.

An integer operation is as wide as its wider operand, and is checked. One that overflows names itself as the `site` of
its fault, and is wider in the next translation. If it lies in `runtime`, that holds only for the user's line that led
there, so that one large sum does not slow all the others.
"""

import operator
from collections.abc import Hashable
from typing import Any

from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.unit import Fault
from clew.compiler.front.values import boolean, constant, convert, general
from clew.compiler.ir.code import BIT, DOUBLE, WORD, Literal, Operand, Register, words_in
from clew.compiler.ir.types import BOOL, FLOAT, INT, WIDEST, Const, Int, Type, bits_for
from clew.compiler.refusal import Ground, Site

TOO_WIDE = "an integer has grown too large for compiled code"
INEXACT = "an integer above 2**53 meets a float"
MOST_FOLDED_BITS, MOST_CHOSEN_BITS = 1 << 16, 384
# The widths that are tried in turn, before a big integer. Each costs a compilation. A mask needs a bit for the sign.
MASK_WIDTHS, COUNT_WIDTHS = (128, 320, 576, WIDEST), (128,)
_BITWISE = {"and": "and", "or": "or", "xor": "xor"}
_PREDICATES = {"eq": "eq", "ne": "ne", "lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge"}


def is_number(type: Type) -> bool:
    if isinstance(type, Const):
        return type.cls in (bool, float) or (type.cls is int and bits_for(type.value) <= WIDEST)
    return type is BOOL or type is FLOAT or isinstance(type, Int)


def folded(name: str, *values: Value) -> Value | None:
    """Work out an operation on constants, unless it raises or its result is vast."""
    if not all(isinstance(each.type, Const) and each.type.is_scalar for each in values):
        return None
    numbers = [each.constant for each in values]
    sizes = [abs(each) if isinstance(each, int) else 0 for each in numbers]
    is_text = str in map(type, numbers)
    if (name in ("lshift", "pow") and sizes[-1] > MOST_FOLDED_BITS) or (is_text and name == "mul" and max(sizes) > 99):
        return None
    try:
        return constant(getattr(operator, f"__{name}__")(*numbers))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None


def width(flow: Flow, value: Value) -> int:
    return getattr(flow.lattice.general(value.type), "bits", 64)


def resized(flow: Flow, value: Value, bits: int = 64) -> Operand:
    """Return an integer or a boolean as a word of this width, which is known to hold it."""
    if width(flow, value) > bits:
        return flow.emit("trunc", f"i{bits}", general(flow, value).word)
    return convert(flow, value, Int(bits)).word


def narrowed(flow: Flow, value: Value, otherwise: Any = TOO_WIDE) -> Operand:
    """Return an integer or a boolean as one machine word."""
    low = resized(flow, value)
    if width(flow, value) > 64:
        whole = general(flow, value).word
        flow.require(flow.compare("eq", flow.emit("sext", whole.kind, low), whole), otherwise)
    return low


def as_float(flow: Flow, value: Value, *, must_be_exact: bool = False) -> Operand:
    if value.type.cls is float:
        return general(flow, value).word
    if isinstance(value.type, Const) and abs(value.constant) <= 2**53:
        return Literal(DOUBLE, float(value.constant))
    number = narrowed(flow, value, INEXACT)
    if must_be_exact:
        flow.require(_is_exact(flow, number), _inexact(flow))
    return flow.emit("sitofp", DOUBLE, number)


def _inexact(flow: Flow) -> Fault:
    """The next translation leaves this operation to `runtime`, as it does for a wide integer."""
    return _overflow(flow, INEXACT, _span(flow), 2 * WIDEST)


def _needs_care(flow: Flow, left: Value, right: Value) -> bool:
    has_integer = left.type.cls is not float or right.type.cls is not float
    return max(width(flow, left), width(flow, right)) > 64 or (has_integer and _widened(flow, _span(flow)) > WIDEST)


def _is_exact(flow: Flow, number: Operand) -> Operand:
    return flow.compare("ule", flow.op("add", number, 2**53), 2**54)


def is_nonzero(flow: Flow, value: Value) -> Operand:
    value = general(flow, value)
    if value.type is BOOL:
        return value.word
    return flow.compare("une" if value.type is FLOAT else "ne", value.word, 0)


def compare(flow: Flow, name: str, left: Value, right: Value) -> Value | None:
    if float not in (left.type.cls, right.type.cls):
        bits = max(width(flow, left), width(flow, right))
        return boolean(flow.compare(_PREDICATES[name], resized(flow, left, bits), resized(flow, right, bits)))
    if _needs_care(flow, left, right):
        return None
    one, other = as_float(flow, left), as_float(flow, right)
    for side in (left, right):
        if side.type.cls is int and not (isinstance(side.type, Const) and abs(side.constant) <= 2**53):
            # Rounding keeps the order, but may make a tie.
            is_sure = flow.op("or", _is_exact(flow, resized(flow, side)), flow.compare("une", one, other))
            flow.require(is_sure, _inexact(flow))
    return boolean(flow.compare("une" if name == "ne" else f"o{name}", one, other))


def unary(flow: Flow, name: str, value: Value) -> Value | None:
    if value.type.cls is float:
        number = general(flow, value).word
        return {"neg": Value(FLOAT, [flow.emit("fneg", DOUBLE, number)]), "pos": value}.get(name)
    if name == "invert":
        return Value(Int(width(flow, value)), [flow.op("xor", resized(flow, value, width(flow, value)), -1)])
    return binary(flow, "sub" if name == "neg" else "add", constant(0), value)


def binary(flow: Flow, name: str, left: Value, right: Value) -> Value | None:
    bits = max(width(flow, left), width(flow, right))
    if name == "truediv" or float in (left.type.cls, right.type.cls):
        return None if _needs_care(flow, left, right) else _on_floats(flow, name, left, right)
    if name in _BITWISE:
        return _bitwise(flow, name, left, right, bits)
    if name in ("floordiv", "mod"):
        return _divide(flow, name, left, right, bits)
    if name == "rshift":
        return _shift_right(flow, left, right)
    if name == "pow" and right.constant == 2:
        name, right = "mul", left
    elif name == "pow" and left.constant == 2:
        flow.require(
            flow.compare("sge", narrowed(flow, right), 0), "an integer is raised to a negative power; make it a float"
        )
        name, left = "lshift", constant(1)
    if name not in ("add", "sub", "mul", "lshift"):
        return None
    if not flow.is_checked:
        return Value(
            Int(bits), [flow.op(name.replace("lshift", "shl"), *(resized(flow, each, bits) for each in (left, right)))]
        )
    if name == "lshift":
        bits = max(width(flow, left), 64 if flow.instance.is_runtime else flow.lattice.widest(flow.instance))
    return _checked(flow, name, left, right, bits)


def _span(flow: Flow) -> Hashable:
    node = flow.node
    return flow.instance.host.__code__.co_filename, node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def _widened(flow: Flow, code: Hashable) -> int:
    return max(flow.unit.widths.get((code, line), 0) for line in ("", flow.instance.widened_for))


def _overflow(flow: Flow, cause: str, code: Hashable, wider: int) -> Fault:
    lines = frozenset(line for each, line in flow.unit.widths if each == code and line != flow.instance.widened_for)
    return Fault(cause, Ground.LIMIT, site=Site(code, wider, lines if flow.instance.is_runtime else None))


def guess(flow: Flow, cause: str) -> Fault | None:
    """Return the fault for a guess at this operation that proves wrong, unless it already has."""
    return None if _widened(flow, _span(flow)) else _overflow(flow, cause, _span(flow), 1)


def _checked(flow: Flow, name: str, left: Value, right: Value, bits: int) -> Value | None:
    """The masks of one file are likely to be of one width, so its shifts widen together."""
    is_mask = name == "lshift" and not flow.instance.is_runtime
    code = flow.instance.host.__code__.co_filename if is_mask else _span(flow)
    if (bits := max(bits, _widened(flow, code))) > WIDEST:
        return None
    wider = next((each for each in (MASK_WIDTHS if is_mask else COUNT_WIDTHS) if each > bits), 2 * WIDEST)
    overflow = _overflow(flow, TOO_WIDE, code, wider)
    one = resized(flow, left, bits)
    if name == "lshift":
        count = _shift_count(flow, right)
        is_one = left.constant == 1
        flow.require(flow.compare("ult", count, bits - is_one), overflow)
        result = _shifted(flow, "shl", one, count)
        if not is_one:
            flow.require(flow.compare("eq", _shifted(flow, "ashr", result, count), one), overflow)
    else:
        result, has_overflowed = Register(one.kind), Register(BIT)
        intrinsic = f"llvm.s{name}.with.overflow.{one.kind}"
        flow.do("machine", one, resized(flow, right, bits), detail=intrinsic, results=[result, has_overflowed])
        flow.require(flow.negate(has_overflowed), overflow)
    return Value(Int(bits), [result])


def _shift_count(flow: Flow, value: Value) -> Operand:
    count = narrowed(flow, value)
    if flow.is_checked and not (isinstance(count, Literal) and count.value >= 0):
        flow.require(flow.compare("sge", count, 0), ValueError)
    return count


def _shift_right(flow: Flow, left: Value, right: Value) -> Value:
    bits, count = width(flow, left), _shift_count(flow, right)
    if flow.is_checked:
        count = flow.select(flow.compare("slt", count, bits), count, Literal(WORD, bits - 1))
    return Value(Int(bits), [_shifted(flow, "ashr", resized(flow, left, bits), count)])


def _shifted(flow: Flow, name: str, number: Operand, count: Operand) -> Operand:
    """LLVM shifts more than two words through memory, which stalls. For a few, it is quicker to choose among them."""
    bits = 64 * words_in(number.kind)
    if isinstance(count, Literal) or not 128 < bits <= MOST_CHOSEN_BITS:
        return flow.op(name, number, resized(flow, Value(INT, [count]), bits))
    number = flow.op(name, number, resized(flow, Value(INT, [flow.op("and", count, 63)]), bits))
    for step in (64, 128, 256)[: (bits - 1).bit_length() - 6]:
        number = flow.select(flow.compare("ne", flow.op("and", count, step), 0), flow.op(name, number, step), number)
    return number


def _bitwise(flow: Flow, name: str, left: Value, right: Value, bits: int) -> Value:
    types = [flow.lattice.general(each.type) for each in (left, right)]
    if types == [BOOL, BOOL]:
        return Value(BOOL, [flow.op(name, general(flow, left).word, general(flow, right).word)])
    for mask in (left, right):
        if name == "and" and isinstance(mask.type, Const) and mask.constant >= 0:
            bits = min(bits, width(flow, mask))
    may_be_bool = all(type is BOOL or type.may_be_bool for type in types)  # type: ignore[attr-defined]
    return Value(Int(bits, may_be_bool), [flow.op(name, resized(flow, left, bits), resized(flow, right, bits))])


def _divide(flow: Flow, name: str, left: Value, right: Value, bits: int) -> Value | None:
    divisor = right.constant
    if isinstance(divisor, int) and divisor > 0 and divisor.bit_count() == 1:
        if name == "mod":
            return _bitwise(flow, "and", Value(Int(bits), [resized(flow, left, bits)]), constant(divisor - 1), bits)
        return _shift_right(flow, left, constant(divisor.bit_length() - 1))
    if bits > 64:
        return None
    one, other = resized(flow, left), resized(flow, right)
    if not flow.is_checked:
        return Value(INT, [flow.op("urem" if name == "mod" else "udiv", one, other)])
    if not (isinstance(divisor, int) and divisor > 0):
        flow.require(flow.compare("ne", other, 0), ZeroDivisionError)
        flow.require(flow.op("or", flow.compare("ne", other, -1), flow.compare("ne", one, -(2**63))), TOO_WIDE)
    remainder = flow.op("srem", one, other)
    # The machine rounds towards zero, and Python down.
    is_off = flow.op("and", flow.compare("ne", remainder, 0), flow.compare("slt", flow.op("xor", remainder, other), 0))
    if name == "mod":
        return Value(INT, [flow.select(is_off, flow.op("add", remainder, other), remainder)])
    return Value(INT, [flow.op("sub", flow.op("sdiv", one, other), flow.emit("zext", WORD, is_off))])


def _on_floats(flow: Flow, name: str, left: Value, right: Value) -> Value | None:
    if name not in ("add", "sub", "mul", "truediv"):
        return None
    one, other = (
        as_float(flow, each, must_be_exact=float not in (left.type.cls, right.type.cls)) for each in (left, right)
    )
    if name == "truediv" and flow.is_checked:
        flow.require(flow.compare("une", other, 0), ZeroDivisionError)
    return Value(FLOAT, [flow.op("f" + name.removeprefix("true"), one, other)])
