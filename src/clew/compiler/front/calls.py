"""Calling any value: a function, a method, a class, or one of the `INTRINSICS`."""

from collections.abc import Callable, Sequence
from enum import EnumMeta
from functools import partial
from inspect import isabstract
from types import FunctionType, MethodDescriptorType, WrapperDescriptorType
from typing import Any

from clew.compiler.front import storage
from clew.compiler.front.attributes import attribute, describe, method
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.invoking import UNNAMED, Closure, Named, invoke, invoke_closure, scope_for
from clew.compiler.front.tuples import unpack
from clew.compiler.front.values import cases, constant, data, general, parts_of, record, size_of
from clew.compiler.ir.code import FALSE, Literal
from clew.compiler.ir.types import Record, Union
from clew.compiler.refusal import Refusal
from clew.compiler.runtime.objects import Enumeration
from clew.compiler.runtime.primitives import Method
from clew.compiler.runtime.table import CLASSES, FUNCTIONS, METHODS, Struct, is_library, is_ours

# Each takes the flow and then its arguments. It may return `None`, to leave the call to `runtime`.
INTRINSICS: dict[Any, Callable[..., Value | None]] = {}


def call(flow: Flow, callee: Value, given: Sequence[Value], named: Named = UNNAMED, rest: Value | None = None) -> Value:
    """`rest` is a tuple of further arguments, whose number is not known."""
    type, function = callee.type, callee.constant
    if isinstance(type, Union):
        return cases(flow, callee, lambda each: call(flow, each, given, named, rest))
    if issubclass(type.cls, Method):
        target, receiver = parts_of(callee)
        return call(flow, target, [receiver, *given], named, rest)
    if issubclass(type.cls, Closure):
        return _spread(flow, type.cls.scope.node.args, given, named, rest, partial(invoke_closure, flow, callee))
    if function is ... or not callable(function):
        return call(flow, method(flow, callee, "__call__") or flow.fail(), given, named, rest)
    if function in INTRINSICS and not rest and (result := _intrinsic(flow, function, given, named)):
        return result
    function = FUNCTIONS.get(function) or FUNCTIONS.get(getattr(function, "__code__", None), function)
    if isinstance(function, FunctionType) and not is_library(function):
        return _spread(flow, scope_for(function).node.args, given, named, rest, partial(invoke, flow, function))
    if isinstance(function, EnumMeta):
        return call(flow, constant(Enumeration.__call__), [callee, *given], named, rest)
    if isinstance(function, _Class):
        return _construct(flow, function, given, named, rest)
    if (
        isinstance(function, MethodDescriptorType | WrapperDescriptorType)
        and given
        and function.__objclass__ is not object
    ):
        return call(flow, attribute(flow, given[0], function.__name__), given[1:], named, rest)
    raise unlisted(function)


_Class = type


def _intrinsic(flow: Flow, function: Any, given: Sequence[Value], named: Named) -> Value | None:
    try:
        return INTRINSICS[function](flow, *given, **named)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:  # It was raised within, and not by the call.
            raise
        raise Refusal(f"{function.__name__}() does not compile with these arguments") from None


def call_method(flow: Flow, value: Value, name: str, *given: Value) -> Value:
    """Call a method such as `__len__`. Without it, Python is about to raise."""
    return cases(flow, value, lambda each: call(flow, method(flow, each, name) or flow.fail(), given))


def unlisted(function: Any) -> Refusal:
    if not is_library(function) and hasattr(function, "__wrapped__"):
        return Refusal(f"the decorator on {function.__name__} does not compile")
    module, name = getattr(function, "__module__", None), getattr(function, "__qualname__", type(function).__name__)
    name = name if module in ("builtins", None) else f"{str(module).lstrip('_')}.{name}"
    return Refusal(f"{name}() does not compile; write it out in plain Python, or work it out beforehand")


def _spread(
    flow: Flow, signature: Any, given: Sequence[Value], named: Named, rest: Value | None, enter: Callable[..., Value]
) -> Value:
    """Write one call for each number of parameters that `rest` may fill."""
    if not rest:
        return enter(given, named)
    places = signature.posonlyargs + signature.args
    most = next((at for at, each in enumerate(places) if each in signature.args and each.arg in named), len(places))
    needed = places[: len(places) - len(signature.defaults)]
    least = min(most, len(needed))

    def from_count(count: int) -> Value:
        if signature.vararg and count >= most:
            *first, others = unpack(flow, rest, max(0, most - len(given)) + 1, max(0, most - len(given)), error="")
            if extra := given[most:]:
                others = flow.invoke(METHODS[tuple].__add__, record(extra), others)
            return enter([*given[:most], *first], named, others)
        if count > most:
            flow.fail()
        return flow.choose(
            flow.compare("eq", size_of(rest), count - len(given)),
            lambda: enter([*given, *unpack(flow, rest, count - len(given))], named),
            lambda: from_count(count + 1),
        )

    return from_count(max(least, len(given)))


def _construct(flow: Flow, cls: Any, given: Sequence[Value], named: Named, rest: Value | None) -> Value:
    for stand_in in filter(None, (METHODS.get(cls), CLASSES.get(cls))):
        if hasattr(stand_in, "make"):
            return call(flow, constant(stand_in.make), given, named, rest)
    cls = CLASSES.get(cls, cls)
    if issubclass(cls, Struct):
        return record([general(flow, each) for each in given], cls)
    if issubclass(cls, tuple) and "_fields" in vars(next(base for base in cls.__mro__ if "__new__" in vars(base))):
        return _named_tuple(flow, cls, given, named, rest)
    is_plain = cls.__new__ is object.__new__ and type(cls).__call__ is type.__call__ and not hasattr(cls, "__del__")
    if not is_ours(cls) and (is_library(cls) or not is_plain or isabstract(cls)):
        raise unlisted(cls)
    made = new_object(flow, cls)
    if initialise := method(flow, made, "__init__"):
        call(flow, initialise, given, named, rest)
    elif given or named:
        flow.fail()
    return made


def new_object(flow: Flow, cls: Any, site: Any = None) -> Value:
    made = storage.new(flow, cls, site=site)
    if not is_ours(cls) or site:  # Its fields start unbound.
        size = storage.bytes_in(made.type.cell)  # type: ignore[attr-defined]
        flow.do("machine", made.word, Literal("i8", 0), size, FALSE, detail="llvm.memset.p0.i64")
    return made


def _named_tuple(flow: Flow, cls: Any, given: Sequence[Value], named: Named, rest: Value | None) -> Value:
    given = [*given, *unpack(flow, rest, len(cls._fields) - len(given) - len(named))] if rest else given
    later = cls._fields[len(given) :]
    if len(given) > len(cls._fields) or not {*named} <= {*later} <= {*named, *cls._field_defaults}:
        raise Refusal(f"these arguments do not fit the fields of {describe(Record(cls, ()))}")
    return record([*given, *(named.get(name) or data(flow, cls._field_defaults[name]) for name in later)], cls)
