"""The code for those of Python's functions that are decided while compiling. The rest are written in `runtime`."""

import dataclasses
import operator
from collections.abc import Callable

from clew.compiler.front import attributes, numbers, operators
from clew.compiler.front.calls import INTRINSICS, call, call_method, new_object
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.intrinsics import intrinsic
from clew.compiler.front.spent import is_spent
from clew.compiler.front.values import (
    boolean,
    cases,
    constant,
    integer,
    python_value,
    size_of,
)
from clew.compiler.ir.types import (
    INT,
    Const,
    Generator,
    Record,
    Ref,
    is_tuple,
    members,
)
from clew.compiler.refusal import Refusal
from clew.compiler.runtime import objects
from clew.compiler.runtime.ranges import Slice
from clew.compiler.runtime.table import is_ours

_NOTHING = constant(None)


@intrinsic(isinstance)
def _isinstance(flow: Flow, value: Value, classes: Value) -> Value:
    if (wanted := python_value(classes.type)) is ...:
        raise Refusal("isinstance() compiles only with classes that are written out")

    def test(each: Value) -> Value:
        cls = attributes.python_class(each.type)
        if getattr(each.type, "may_be_bool", False) and issubclass(bool, wanted) != issubclass(int, wanted):
            _tell_from_bool(flow, each)
        return constant(
            issubclass(cls, wanted) or (not isinstance(each.type, Const) and issubclass(each.type.cls, wanted))
        )

    return cases(flow, value, test)


@intrinsic(type)
def _type(flow: Flow, value: Value) -> Value:
    def find(each: Value) -> Value:
        if getattr(each.type, "may_be_bool", False):
            _tell_from_bool(flow, each)
        return constant(attributes.python_class(each.type))

    return cases(flow, value, find)


@intrinsic(callable)
def _callable(flow: Flow, value: Value) -> Value:
    def test(each: Value) -> Value:
        bases = attributes.python_class(each.type).__mro__
        return constant(hasattr(each.type.cls, "__function__") or any("__call__" in vars(base) for base in bases))

    return cases(flow, value, test)


def _tell_from_bool(flow: Flow, number: Value) -> None:
    cause = "a variable holds both integers and booleans, and they must be told apart here; use only one of the two"
    flow.require(flow.compare("ugt", number.word, 1), cause)


def _name(name: Value) -> str:
    if not isinstance(name.constant, str):
        raise Refusal("the name of an attribute must be written out to compile")
    return name.constant


@intrinsic(hasattr)
def _hasattr(flow: Flow, value: Value, name: Value) -> Value:
    """In `runtime` this asks whether the class has a method that compiles."""
    if not flow.instance.is_runtime:
        return flow.invoke(objects.has_attribute, _with_own_fields(value), constant(_name(name)))
    return cases(
        flow, value, lambda each: constant(bool(attributes.member(flow, flow.lattice.general(each.type), _name(name))))
    )


@intrinsic(getattr)
def _getattr(flow: Flow, value: Value, name: Value, *default: Value) -> Value:
    if default:
        return flow.invoke(objects.attribute_or, _with_own_fields(value), constant(_name(name)), *default)
    return attributes.attribute(flow, value, _name(name))


def _with_own_fields(value: Value) -> Value:
    """Only of the user's own objects is it known which attributes they lack."""
    for each in members(value.type):
        if not attributes.is_open(each) and not (isinstance(each, Ref) and not is_ours(each.cls)):
            raise Refusal(f"hasattr(), and getattr() with a default, do not compile for {each}")
    return value


@intrinsic(object.__setattr__)
def _set_anyway(flow: Flow, holder: Value, name: Value, value: Value) -> Value:
    attributes.set_attribute(flow, holder, _name(name), value, is_forced=True)
    return _NOTHING


@intrinsic(object.__new__)
def _new(flow: Flow, cls: Value) -> Value:
    if not flow.instance.is_runtime:
        raise Refusal("`__new__` does not compile; call the class, or use copy.copy()")
    return new_object(flow, cls.constant)


@intrinsic(dataclasses.replace)
def _replace(flow: Flow, value: Value, /, **changes: Value) -> Value:
    def remake(each: Value) -> Value:
        if not dataclasses.is_dataclass(cls := attributes.python_class(each.type)):
            flow.fail()
        kept = [field.name for field in dataclasses.fields(cls) if field.init and field.name not in changes]
        return call(flow, constant(cls), [], {name: attributes.attribute(flow, each, name) for name in kept} | changes)

    return cases(flow, value, remake)


@intrinsic(len)
def _len(flow: Flow, value: Value) -> Value:
    def measure(each: Value) -> Value:
        if isinstance(each.constant, str):
            return constant(len(each.constant))
        is_plain = is_tuple(each.type) and each.type.cls.__len__ is tuple.__len__
        return integer(size_of(each)) if is_plain else call_method(flow, each, "__len__")

    return cases(flow, value, measure)


@intrinsic(bool)
def _bool(flow: Flow, value: Value = _NOTHING) -> Value:
    return boolean(operators.truth(flow, value))


@intrinsic(tuple)
def _tuple(flow: Flow, *given: Value) -> Value | None:
    if given and given[0].type.python_class is list and is_spent(flow.instance, flow.node):
        return call_method(flow, given[0], "__view__")
    return operators.as_tuple(flow, given[0]) if given and is_tuple(given[0].type) else None


@intrinsic(operator.index)
def _index(flow: Flow, value: Value) -> Value:
    """In `runtime` this gives one machine word, as a place or a size must be."""
    if flow.instance.is_runtime:
        return Value(INT, [operators.index(flow, value, numbers.TOO_WIDE)])
    return call_method(flow, value, "__index__")


def _operator(apply: Callable[[Flow, str, Value, Value], Value], name: str) -> None:
    INTRINSICS[getattr(operator, f"__{name}__")] = lambda flow, left, right: apply(flow, name, left, right)


for _each in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor"):
    _operator(operators.binary, _each)
for _each in ("eq", "ne", "lt", "le", "gt", "ge"):
    _operator(operators.compare, _each)


@intrinsic(iter)
def _iter(flow: Flow, value: Value, *sentinel: Value) -> Value | None:
    def begin(each: Value) -> Value:
        if attributes.member(flow, each.type, "__getitem__") and not attributes.member(flow, each.type, "__iter__"):
            raise Refusal(f"looping over {each.type} does not compile without `__iter__`")
        return each if isinstance(each.type, Generator) else call_method(flow, each, "__iter__")

    return None if sentinel else cases(flow, value, begin)


@intrinsic(slice)
def _slice(flow: Flow, *given: Value) -> Value:
    parts = [*[_NOTHING] * (len(given) == 1), *given, _NOTHING][:3]
    return Value(Record(Slice, tuple(each.type for each in parts)), [word for each in parts for word in each.words])
