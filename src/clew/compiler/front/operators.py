"""Python's operators, truth and subscripts: at once for numbers, and otherwise by the methods of the class."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from clew.compiler.front import numbers, pointers, tuples
from clew.compiler.front.attributes import attribute, member, method, python_class
from clew.compiler.front.calls import call, call_method
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.values import boolean, cases, constant, general, item_of, parts_of, size_of
from clew.compiler.ir.code import BIT, FALSE, TRUE, WORD, Literal, Operand, Register
from clew.compiler.ir.types import BOOL, Const, Generator, Int, Record, Ref, Run, Type, Union, is_tuple
from clew.compiler.refusal import Refusal
from clew.compiler.runtime import protocols
from clew.compiler.runtime.objects import Member
from clew.compiler.runtime.primitives import Opaque
from clew.compiler.runtime.table import is_library

_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


def truth(flow: Flow, value: Value) -> Operand:
    type = value.type
    if type is BOOL:
        return value.word
    if isinstance(type, Union):
        return truth(flow, cases(flow, value, lambda each: boolean(truth(flow, each))))
    if isinstance(type, Const) and (type.is_scalar or type.value is None):
        return Literal(BIT, int(bool(type.value)))
    if numbers.is_number(type):
        return numbers.is_nonzero(flow, value)
    if isinstance(type, Run):
        return flow.compare("ne", size_of(value), 0)
    for name in ("__bool__", "__len__"):
        if found := member(flow, type, name) and method(flow, value, name):
            return truth(flow, call(flow, found, []))
    return FALSE if method(flow, value, "__bool__") or method(flow, value, "__len__") else TRUE


def index(flow: Flow, value: Value, otherwise: Any = IndexError) -> Operand:
    """Return a value that stands for an integer as one machine word."""
    if isinstance(value.type, Union) or not numbers.is_number(value.type):
        value = call_method(flow, value, "__index__")
    if value.type.cls is float:
        flow.fail()
    if not numbers.is_number(value.type):
        value = call_method(flow, value, "__word__")
    return numbers.narrowed(flow, value, otherwise)


def unary(flow: Flow, name: str, value: Value) -> Value:
    def apply(each: Value) -> Value:
        each = _decayed(flow, each)
        at_once = numbers.folded(name, each) or (numbers.is_number(each.type) and numbers.unary(flow, name, each))
        return at_once or call_method(flow, each, f"__{name}__")

    return cases(flow, value, apply)


def binary(flow: Flow, name: str, left: Value, right: Value, *, in_place: bool = False) -> Value:
    def apply(left: Value, right: Value) -> Value:
        left, right = _decayed(flow, left), _decayed(flow, right)
        if pointers.is_pointer(left.type):
            return pointers.moved(flow, left, index(flow, right))
        result = numbers.folded(name, left, right) or tuples.at_once(f"__{name}__", left, right)
        if not result and numbers.is_number(left.type) and numbers.is_number(right.type):
            result = numbers.binary(flow, name, left, right)
        if result:
            return result
        tries = [(left, f"__{name}__", right), (right, reflected := f"__r{name}__", left)]
        base, derived = python_class(left.type), python_class(right.type)
        if issubclass(derived, base) and getattr(derived, reflected, None) is not getattr(base, reflected, None):
            tries.reverse()
        return _dispatch(flow, [(left, f"__i{name}__", right)] * in_place + tries, flow.fail)

    return _both(flow, left, right, apply)


def compare(flow: Flow, name: str, left: Value, right: Value) -> Value:
    def apply(left: Value, right: Value) -> Value:
        left, right = _decayed(flow, left), _decayed(flow, right)
        result = numbers.folded(name, left, right)
        if not result and numbers.is_number(left.type) and numbers.is_number(right.type):
            result = numbers.compare(flow, name, left, right)
        if result:
            return result
        tries = [(left, f"__{name}__", right), (right, f"__{_MIRRORED[name]}__", left)]
        if name == "ne":
            tries = [each for each in tries if member(flow, flow.lattice.general(each[0].type), "__ne__")]
            if not tries:
                return boolean(flow.negate(truth(flow, apply_equal(left, right))))
        if python_class(left.type) in python_class(right.type).__mro__[1:]:  # A subclass has the first say.
            tries.reverse()
        return _dispatch(flow, tries, lambda: by_identity(left, right))

    def apply_equal(left: Value, right: Value) -> Value:
        return compare(flow, "eq", left, right)

    def by_identity(left: Value, right: Value) -> Value:
        if name not in ("eq", "ne"):
            flow.fail()
        same = identical(flow, left, right)
        return boolean(same if name == "eq" else flow.negate(same))

    return _both(flow, left, right, apply)


def _decayed(flow: Flow, value: Value) -> Value:
    """A member of an `IntEnum` or a `StrEnum` works as its value does, unless its class has operators of its own."""
    if not issubclass(value.type.cls, Member) or not issubclass(cls := value.type.python_class, int | str):
        return value
    own = [name for base in cls.__mro__ if not is_library(base) for name in vars(base) if name in vars(operator)]
    if any(callable(getattr(cls, name)) for name in own if name.startswith("__") and name != "__call__"):
        raise Refusal(f"the operators of {cls.__name__} do not compile; use `.value`")
    return attribute(flow, value, "value")


def _both(flow: Flow, left: Value, right: Value, apply: Callable[[Value, Value], Value]) -> Value:
    if not isinstance(left.type, Union) and not isinstance(right.type, Union):
        return apply(left, right)
    return cases(flow, left, lambda one: cases(flow, right, lambda other: apply(one, other)))


def _dispatch(flow: Flow, tries: list[tuple[Value, str, Value]], last_resort: Callable[[], Value]) -> Value:
    """Call one method after another, until one gives something other than `NotImplemented`."""
    if not tries:
        return last_resort()
    (receiver, name, other), later = tries[0], tries[1:]
    if receiver.constant is None or not (found := method(flow, receiver, name)):
        return _dispatch(flow, later, last_resort)

    def settle(result: Value) -> Value:
        return _dispatch(flow, later, last_resort) if result.constant is NotImplemented else result

    result = call(flow, found, [other])
    return cases(flow, result, settle) if NotImplemented in _constants(result.type) else result


def _constants(type: Type) -> list[Any]:
    return [each.value for each in getattr(type, "members", [type]) if isinstance(each, Const)]


def identical(flow: Flow, left: Value, right: Value) -> Operand:
    """Python's `is`. It is refused for numbers, strings and tuples, whose identity is an accident."""

    def apply(left: Value, right: Value) -> Value:
        one, other = general(flow, left), general(flow, right)
        if one.type.family != other.type.family or isinstance(one.type, Const):
            return constant(one.type == other.type)
        is_value = one.type.python_class is frozenset and not flow.instance.is_runtime
        if isinstance(one.type, Ref | Generator) and not is_value:
            flow.lattice.join(one.type, other.type)
            return boolean(flow.compare("eq", one.word, other.word))
        if issubclass(one.type.cls, Opaque) or getattr(one.type.cls, "is_unique", False):
            return boolean(
                reduce(lambda a, b: flow.op("and", a, b), map(flow.compare, ["eq"] * 9, one.words, other.words))
            )
        if BOOL in (one.type, other.type):
            equal = truth(flow, compare(flow, "eq", one, other))
            if any(isinstance(each.type, Int) and each.type.may_be_bool for each in (one, other)):
                flow.require(flow.negate(equal), "a variable that holds both integers and booleans is tested with `is`")
            return boolean(equal if one.type is other.type else FALSE)
        raise Refusal(f"`is` does not compile for {one.type}; use ==")

    return truth(flow, _both(flow, left, right, apply))


def contains(flow: Flow, items: Value, value: Value) -> Operand:
    def apply(each: Value) -> Value:
        if found := method(flow, each, "__contains__"):
            return boolean(truth(flow, call(flow, found, [value])))
        return flow.invoke(protocols.is_among, value, each)

    return truth(flow, cases(flow, items, apply))


def get_item(flow: Flow, items: Value, key: Value) -> Value:
    def apply(items: Value, key: Value) -> Value:
        if result := numbers.folded("getitem", items, key) or tuples.at_once("__getitem__", items, key):
            return result
        if pointers.is_pointer(items.type):
            return pointers.load(flow, items, index(flow, key))
        if (
            is_tuple(items.type)
            and key.type.family is int
            and python_class(items.type).__getitem__ is tuple.__getitem__
        ):
            return item_of(flow, items, position(flow, key, size_of(items)))
        return call_method(flow, items, "__getitem__", key)

    return _both(flow, items, key, apply)


def position(flow: Flow, key: Value, size: Operand) -> Operand:
    """Return the place in a sequence for an index, which may count from the end."""
    place = index(flow, key)
    if isinstance(place, Literal):
        place = flow.op("add", size, place) if place.value < 0 else place
        flow.require(flow.compare("ult", place, size), IndexError)
        return place
    found, from_end, done = flow.put(Register(WORD), place), flow.new_block(), flow.new_block()
    flow.go(done, flow.compare("ult", place, size), from_end, likely=True)
    flow.block = from_end
    flow.require(flow.compare("ult", flow.put(found, flow.op("add", place, size)), size), IndexError)
    flow.go(done)
    return flow.emit("move", WORD, found)


def set_item(flow: Flow, items: Value, key: Value, value: Value) -> None:
    if pointers.is_pointer(items.type):
        pointers.store(flow, items, index(flow, key), value)
    else:
        _both(flow, items, key, lambda items, key: call_method(flow, items, "__setitem__", key, value))


def as_tuple(flow: Flow, items: Value) -> Value:
    """Python's `tuple(items)`."""

    def apply(each: Value) -> Value:
        if isinstance(each.type, Record) and is_tuple(each.type):
            return Value(Record(tuple, tuple(part.type for part in parts_of(each))), each.words)
        return each if isinstance(each.type, Run) else call(flow, constant(tuple), [each])

    return cases(flow, items, apply)
