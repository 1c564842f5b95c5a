"""Library functions that write their own code. Each takes the flow, then the call's arguments as values."""

import math
import operator
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from clew.compiler.refusal import Refusal
from clew.translator.flow import UNKNOWN, Flow, Label, Value
from clew.translator.ir import FALSE, INTEGER, TRUE, Word, double
from clew.translator.library import iterators
from clew.translator.operations import arrays, iteration, lists, numbers, operators, sequences, tables, text
from clew.translator.operations.comparisons import length_of, truth
from clew.translator.operations.iteration import stream
from clew.translator.operations.sequences import View, as_index
from clew.translator.operations.values import (
    NOTHING,
    boolean,
    cannot,
    cases,
    constant,
    integer,
    parts_of,
    record,
)
from clew.translator.types import (
    FLOAT,
    FORMATTED,
    TEXT,
    Array,
    Float,
    Int,
    Number,
    Record,
    field_names,
    is_tuple,
    number_type,
)

Native = Callable[..., Value | None]
Function = TypeVar("Function", bound=Native)

_ZERO, _ONE, _EMPTY = integer(0), integer(1), record([])

NATIVES: dict[str, Native] = {
    "abs": lambda flow, number, /: operators.unary(flow, operator.abs, number),
    "bool": lambda flow, value=_ZERO, /: boolean(flow, truth(flow, value)),
    "chr": lambda flow, code, /: sequences.character(flow, as_index(flow, code)),
    "enumerate": iterators.numbered,
    "reversed": iterators.backwards,
    "zip": iterators.zipped,
    "len": lambda flow, value, /: integer(length_of(flow, value)),
    "list": lambda flow, items=_EMPTY, /: iteration.to_list(flow, items),
    "tuple": lambda flow, items=_EMPTY, /: iteration.to_tuple(flow, items),
    "str": lambda flow, value, /: value if value.type == TEXT else Value(FORMATTED),
    "math.fabs": lambda flow, x, /: Value(FLOAT, [numbers.intrinsic(flow, "fabs", numbers.as_double(flow, x))]),
    "list.append": lambda flow, items, item, /: lists.append(flow, items, item),
    "list.copy": iteration.to_list,
    "list.extend": iteration.extend,
    "list.pop": lists.pop,
    "dict.keys": lambda flow, table, /: stream(flow, iteration.view(flow, table)),
    "ndarray.copy": arrays.copy,
    "ndarray.ndim": lambda flow, array, /: integer(array.type.rank),
    "ndarray.shape": lambda flow, array, /: record([integer(extent) for extent in arrays.shape_of(array)]),
    "ndarray.size": arrays.size_of,
}
PROPERTIES = {"ndarray.ndim", "ndarray.shape", "ndarray.size"}


def _native(name: str) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        NATIVES[name] = function
        return function

    return register


def _whole(rounding: str, flow: Flow, number: Value, /) -> Value:
    if isinstance(number.type, Float):
        return integer(numbers.truncated(flow, numbers.intrinsic(flow, rounding, number.word)))
    if not isinstance(number.type, Int) or (rounding != "trunc" and not number.type.is_python):
        raise cannot("rounding", number)
    return integer(number.word)


def _from_c_library(name: str, flow: Flow, *arguments: Value) -> Value:
    if name == "log" and len(arguments) == 2:
        return operators.binary(flow, operator.truediv, *(_from_c_library(name, flow, each) for each in arguments))
    if len(arguments) != 1 + (name == "atan2"):
        flow.bail()
    return Value(FLOAT, [numbers.library_call(flow, name, *(numbers.as_double(flow, each) for each in arguments))])


def _classify(predicate: str, flow: Flow, number: Value, /) -> Value:
    size = numbers.intrinsic(flow, "fabs", numbers.as_double(flow, number))
    return boolean(flow, flow.compare(predicate, size, double(math.inf)))


def _filled_array(number: Value, flow: Flow, shape: Value, dtype: Value = NOTHING) -> Value:
    numpy, extents = sys.modules["numpy"], parts_of(shape) if isinstance(shape.type, Record) else [shape]
    with suppress(TypeError):
        if extents and dtype.constant is not UNKNOWN and number_type((kind := numpy.dtype(dtype.constant)).type):
            array = arrays.new_array(flow, [as_index(flow, extent) for extent in extents], kind)
            arrays.fill(flow, array, number)
            return array
    raise Refusal("this array does not compile; give it a shape, and a dtype of integers, booleans or floats")


def _array_test(wanted: bool, flow: Flow, array: Value, /) -> Value:
    """Return `wanted` if some item's truth is `wanted`: that is `any` for true, and `all` for false."""
    end, type = Label(flow), number_type(sys.modules["numpy"].bool)
    assert type

    def judge(place: Value) -> None:
        is_true = truth(flow, arrays.read(flow, place))
        end.jump_if(is_true if wanted else flow.negate(is_true), boolean(flow, TRUE if wanted else FALSE, type))

    arrays.each_place(flow, array, judge)
    end.add_edge(flow.block, boolean(flow, FALSE if wanted else TRUE, type))
    return end.arrive()


NATIVES |= {"int": partial(_whole, "trunc"), "round": partial(_whole, "roundeven")}
NATIVES |= {f"math.{name}": partial(_whole, name) for name in ("ceil", "floor", "trunc")}
NATIVES |= {f"math.{name}": partial(_from_c_library, name) for name in "atan2 cos exp log log10 log2 sin tan".split()}  # noqa: SIM905
NATIVES |= {
    f"math.is{name}": partial(_classify, test) for name, test in [("finite", "olt"), ("inf", "oeq"), ("nan", "uno")]
}
NATIVES |= {"numpy.zeros": partial(_filled_array, _ZERO), "numpy.ones": partial(_filled_array, _ONE)}
NATIVES |= {"ndarray.any": partial(_array_test, True), "ndarray.all": partial(_array_test, False)}


@_native("float")
def _float(flow: Flow, number: Value, /) -> Value:
    if isinstance(number.constant, str):
        with suppress(ValueError):
            return constant(flow, float(number.constant))
    return Value(FLOAT, [numbers.as_double(flow, number)])


@_native("math.sqrt")
def _sqrt(flow: Flow, number: Value, /) -> Value:
    square = numbers.as_double(flow, number)
    flow.require(flow.compare("uge", square, double(0)))
    return Value(FLOAT, [numbers.intrinsic(flow, "sqrt", square)])


def _magnitude(flow: Flow, number: Value) -> Word:
    return flow.call(INTEGER, "llvm.abs.i64", number.word, FALSE)


@_native("int.bit_count")
def _bit_count(flow: Flow, number: Value, /) -> Value:
    if numbers.may_be(number, "numpy.bool"):
        raise cannot("counting the bits of a NumPy boolean as", number)
    return integer(flow.call(INTEGER, "llvm.ctpop.i64", _magnitude(flow, number)))


@_native("int.bit_length")
def _bit_length(flow: Flow, number: Value, /) -> Value:
    if not isinstance(number.type, Number) or not number.type.is_python:
        raise Refusal("NumPy's integers have no bit_length; convert with int()")
    return integer(flow.op("sub", 64, flow.call(INTEGER, "llvm.ctlz.i64", _magnitude(flow, number), FALSE)))


@_native("bin")
def _bin(flow: Flow, number: Value, /) -> Value:
    return Value(FORMATTED, parts=[integer(as_index(flow, number))])


@_native("bin.count")
def _count_ones(flow: Flow, digits: Value, wanted: Value, /) -> Value:
    """Serve `bin(x).count("1")`, the one look into a formatted string that compiles."""
    if not digits.parts or wanted.constant != "1":
        raise cannot("counting in", digits)
    return _bit_count(flow, digits.parts[0])


@_native("ord")
def _ord(flow: Flow, character: Value, /) -> Value:
    if character.type != TEXT:
        raise cannot("ord() of", character)
    flow.require(flow.compare("eq", character.words[1], 1))
    return integer(sequences.code_point(flow, character))


@_native("str.format")
def _format(flow: Flow, template: Value, /, *arguments: Value) -> Value:
    if template.constant is UNKNOWN:
        raise cannot("formatting with", template)
    return text.formatted(str.format, template, *arguments)


@_native("range")
def _range(flow: Flow, first: Value, stop: Value | None = None, step: Value = _ONE, /) -> Value:
    bounds = (first, stop, step) if stop else (_ZERO, first, step)
    return sequences.make_range(flow, *(as_index(flow, bound) for bound in bounds))


@_native("tuple._replace")
def _replace(flow: Flow, value: Value, /, **changes: Value) -> Value:
    cls = value.type.cls if isinstance(value.type, Record) else tuple
    if cls is tuple or not changes.keys() <= set(field_names(cls)):
        raise cannot("`_replace` on", value)
    return record([changes.get(*pair) for pair in zip(field_names(cls), parts_of(value), strict=True)], cls)


@_native("list.clear")
def _clear(flow: Flow, items: Value, /) -> None:
    lists.require_scratch(flow, items)
    lists.set_length(flow, items, 0)


@_native("dict.get")
def _get(flow: Flow, table: Value, key: Value, default: Value = NOTHING, /) -> Value:
    position = tables.find(flow, table, key)
    return flow.choose(
        flow.compare("sge", position, 0), lambda: tables.value_at(flow, table, position), lambda: default
    )


@_native("dict.values")
def _values(flow: Flow, table: Value, /) -> Value:
    return stream(flow, View(iteration.view(flow, table).length, partial(tables.value_at, flow, table)))


@_native("dict.items")
def _items(flow: Flow, table: Value, /) -> Value:
    return iterators.zipped(flow, table, _values(flow, table))


@_native("ndarray.sum")
def _array_sum(flow: Flow, array: Value, /) -> Value:
    assert isinstance(array.type, Array)
    if array.type.dtype.kind == "f":
        raise Refusal("NumPy adds floats in an order of its own; use a loop")
    total = flow.slot(INTEGER, 0)

    def add(place: Value) -> None:
        flow.store(numbers.checked(flow, "sadd", flow.load(total), arrays.read(flow, place).word), total)

    arrays.each_place(flow, array, add)
    sample: Any = sys.modules["numpy"].zeros(1, array.type.dtype).sum()
    return integer(flow.load(total), Int(frozenset({type(sample)})))


def owner_of(value: Value) -> str:
    """Name the class under which the allow-list has this value's methods."""
    type = value.type
    if is_tuple(type) or text.is_text(value):
        return "tuple" if is_tuple(type) else "str"
    if isinstance(type, Number | Array):
        return "int" if isinstance(type, Int) else "float" if isinstance(type, Float) else "ndarray"
    return type.family.removeprefix("a ")


def call_native(flow: Flow, native: Native, arguments: list[Value], keywords: dict[str, Value], done: int = 0) -> Value:
    """Call `native` once for each combination of the members of its arguments' unions."""
    if done == len(arguments):
        return native(flow, *arguments, **keywords) or NOTHING

    def go_on(member: Value) -> Value:
        return call_native(flow, native, [*arguments[:done], member, *arguments[done + 1 :]], keywords, done + 1)

    return cases(flow, arguments[done], go_on)
