"""Calling a function that has source: binding its arguments, and finding its instance."""

import ast
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any

from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.scopes import CONSUMERS, Scope, scope_of
from clew.compiler.front.source import definition_of
from clew.compiler.front.unit import is_runtime
from clew.compiler.front.values import cases, constant, convert, data, parts_of, record, static
from clew.compiler.ir.code import GENERATOR, Register
from clew.compiler.ir.types import NEVER, Const, Generator, Record, Type, Union
from clew.compiler.originals import original_of
from clew.compiler.refusal import Refusal
from clew.compiler.runtime import guards
from clew.compiler.runtime.primitives import Keywords
from clew.compiler.runtime.table import traits_of

Named = Mapping[str, Value]
UNNAMED: Named = {}
SCOPES: dict[FunctionType, Scope] = {}


class Silent(Refusal):
    """What follows from a refusal that has been noted."""

    def __init__(self) -> None:
        super().__init__("")


class Closure:
    """An inner function is a record of what it has captured, and then of its defaults."""

    __function__ = True
    scope: Scope
    host: FunctionType


def scope_for(function: FunctionType) -> Scope:
    function = original_of(function)
    if not is_runtime(function):
        hidden = function.__globals__.keys() & CONSUMERS | {*function.__code__.co_freevars}
        return scope_of(definition_of(function), CONSUMERS - hidden)
    if function not in SCOPES:
        SCOPES[function] = scope_of(definition_of(function))
    return SCOPES[function]


def invoke(
    flow: Flow, function: FunctionType, given: Sequence[Value], named: Named = UNNAMED, rest: Value | None = None
) -> Value:
    """Call a live function. `rest` is a tuple of further arguments, for one that takes `*arguments`."""
    scope = scope_for(function)
    unions = [place for place, each in enumerate(given) if isinstance(each.type, Union)]
    if unions and "by_family" in traits_of(function):
        before, (union, *after) = given[: unions[0]], given[unions[0] :]
        return cases(flow, union, lambda each: invoke(flow, function, [*before, each, *after], named, rest))

    if not is_runtime(function):  # A notebook's `%autoreload` gives a function other code.
        flow.unit.world.read(getattr, original_of(function), "__code__")

    def default(key: Any) -> Value:
        key = key - len(scope.node.args.defaults) if isinstance(key, int) else key
        if is_runtime(function):
            return data(flow, _default_of(function, key))
        return static(flow.unit.world.read(_default_of, function, key))

    return enter(flow, scope, original_of(function), _bind(flow, scope.node.args, given, named, rest, default))


def _default_of(function: Any, key: int | str) -> Any:
    """Fetch a default as it is now, by its name or its place from the end."""
    return (function.__defaults__ if isinstance(key, int) else function.__kwdefaults__)[key]


def invoke_closure(
    flow: Flow, closure: Value, given: Sequence[Value], named: Named, rest: Value | None = None
) -> Value:
    cls, parts = closure.type.cls, parts_of(closure)
    signature, captured = cls.scope.node.args, len(cls.scope.captured)
    keys = [*range(len(signature.defaults))]
    keys += [each.arg for each, default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True) if default]
    bound = _bind(flow, signature, given, named, rest, lambda key: parts[captured + keys.index(key)])
    return enter(flow, cls.scope, cls.host, parts[:captured] + bound)


def enter(flow: Flow, scope: Scope, host: FunctionType, arguments: Sequence[Value]) -> Value:
    """Call a function with a value for each variable that it captures, and then for each parameter."""
    keeps_literals, keeps_bools = "literal" in traits_of(host), is_runtime(host)

    def parameter(type: Any) -> Any:
        if type.cls is Keywords:  # The names stay constants.
            pairs = (Record(tuple, (each.items[0], parameter(each.items[1]))) for each in type.items[0].items)
            return Record(Keywords, (Record(tuple, tuple(pairs)),))
        is_size = isinstance(scope.node, ast.GeneratorExp) and isinstance(type, Const) and type.cls is int
        is_kept = keeps_literals or is_size or (keeps_bools and _is_flag(type))
        return type if is_kept else flow.lattice.general(type)

    if (
        flow.lattice.is_script and flow.instance.is_runtime and not is_runtime(host)
    ):  # As by `max`, which may loop long.
        flow.invoke(guards.lap)
    types = tuple(parameter(each.type) for each in arguments)
    callee = flow.unit.instance(scope, host, types, flow.instance, flow.node.lineno)
    callee.callers[flow.instance] = None
    flow.instance.calls.setdefault(callee, flow.node.lineno)
    words = [word for pair in zip(arguments, callee.parameters, strict=True) for word in convert(flow, *pair).words]
    if scope.is_generator:
        return Value(Generator(callee), [flow.emit("generator", GENERATOR, *words, detail=callee.function)])
    results = [Register(kind) for kind in callee.result.layout]
    flow.close("call", words, flow.new_block(), flow.failure(), detail=callee.function, results=[flow.status, *results])
    if callee.result is NEVER:
        if callee.is_refused:
            raise Silent
        flow.close("unreachable", [])
    return Value(callee.result, results)


def _is_flag(type: Type) -> bool:
    """Say whether a value is a constant boolean, or a named tuple of those."""
    if isinstance(type, Record):
        return hasattr(type.cls, "_fields") and all(map(_is_flag, type.items))
    return isinstance(type, Const) and type.cls is bool


def _bind(
    flow: Flow,
    signature: ast.arguments,
    given: Sequence[Value],
    named: Named,
    rest: Value | None,
    default: Callable[[Any], Value],
) -> list[Value]:
    places, named = signature.posonlyargs + signature.args, dict(named)
    bound = list(given[: len(places)])
    for number, place in enumerate(places[len(bound) :], len(bound) - len(places) + len(signature.defaults)):
        if place.arg in named and place not in signature.posonlyargs:
            bound.append(named.pop(place.arg))
        elif number >= 0:
            bound.append(default(number))
        else:
            raise Refusal(f"this call does not compile without `{place.arg}`")
    if signature.vararg:
        bound.append(rest or record(given[len(places) :]))
    elif len(given) > len(places):
        raise Refusal("this call does not compile with so many arguments")
    for place, has_default in zip(signature.kwonlyargs, signature.kw_defaults, strict=True):
        if place.arg not in named and not has_default:
            raise Refusal(f"this call does not compile without `{place.arg}`")
        bound.append(named.pop(place.arg) if place.arg in named else default(place.arg))
    if signature.kwarg:
        bound.append(record([record([record([constant(name), each]) for name, each in named.items()])], Keywords))
    elif named:
        raise Refusal(f"this call does not compile with `{next(iter(named))}=`")
    return bound
