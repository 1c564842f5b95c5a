"""Calls.

A call is inlined, so each one sees its own argument types, and functions and generators pass around for free.
Recursion cannot be inlined, and goes to `outlining`.
"""

import ast
import functools
import inspect
import os
import sys
import types
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from inspect import Parameter, Signature
from typing import Any

from clew.compiler.front.source import Definition, definition_of
from clew.compiler.refusal import Refusal
from clew.translator import laps, subset
from clew.translator.flow import UNKNOWN, Flow, Label, Unreachable, Value
from clew.translator.image import is_record_class
from clew.translator.library.natives import NATIVES, call_native
from clew.translator.library.prelude import PRELUDE, give_up
from clew.translator.operations.iteration import Body, Stream, iterate, stream
from clew.translator.operations.values import NOTHING, cannot, constant, narrow, parts_of, record, static, without_order
from clew.translator.outlining import outlined
from clew.translator.scope import Scope, is_generator, is_prelude
from clew.translator.types import NONE, OBJECT, Float, Record, field_names, members

DEEPEST_RECURSION = 200
DEEPEST_PRELUDE = 12


@dataclass
class Method:
    """A function with its first argument. Where `function` is a name, the library has it."""

    function: Any
    receiver: Value
    description = "a method"


@dataclass
class Super:
    cls: type
    receiver: Value


@dataclass
class Closure:
    """A function ready to be inlined. `parent` is the scope that defined it, if that is being translated too."""

    node: Definition
    function: types.FunctionType
    signature: Signature
    parent: Scope | None = None
    description = "a function"


def closure(scope: Scope, node: Definition) -> Value:
    """Evaluate a `def` or a `lambda`."""
    if getattr(node, "decorator_list", None):
        raise Refusal("a decorator on an inner function does not compile; remove it")
    arguments = node.args
    positional = [(each, Parameter.POSITIONAL_ONLY) for each in arguments.posonlyargs]
    named = [*positional, *((each, Parameter.POSITIONAL_OR_KEYWORD) for each in arguments.args)]
    defaults: list[ast.expr | None] = [*[None] * (len(named) - len(arguments.defaults)), *arguments.defaults]
    rows: list[tuple[Any, ...]] = [(*pair, default) for pair, default in zip(named, defaults, strict=True)]
    rows.append((arguments.vararg, Parameter.VAR_POSITIONAL, None))
    rows += [
        (each, Parameter.KEYWORD_ONLY, default)
        for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    ]
    rows.append((arguments.kwarg, Parameter.VAR_KEYWORD, None))
    parameters = [
        Parameter(each.arg, kind, default=scope.syntax.evaluate(scope, default) if default else Parameter.empty)
        for each, kind, default in rows
        if each
    ]
    return static(Closure(node, scope.function, Signature(parameters), scope))


def call(scope: Scope, node: ast.Call) -> Value:
    flow, callee = scope.flow, scope.syntax.evaluate(scope, node.func)
    if callee.constant is super and not node.args and isinstance(scope.node, ast.FunctionDef):
        first = [*scope.node.args.posonlyargs, *scope.node.args.args][0]
        return static(Super(scope.read("__class__").constant, scope.read(first.arg)))
    arguments = scope.syntax.display(scope, node.args)
    if not isinstance(arguments.type, Record) or any(keyword.arg is None for keyword in node.keywords):
        raise Refusal("a call with an unknown number of arguments does not compile; name them one by one")
    keywords = {str(keyword.arg): scope.syntax.evaluate(scope, keyword.value) for keyword in node.keywords}
    return invoke(flow, scope, callee, parts_of(arguments), keywords)


def invoke(
    flow: Flow,
    caller: Scope | None,
    callee: Value,
    arguments: Sequence[Value],
    keywords: dict[str, Value] | None = None,
    then: Callable[[Value], object] | None = None,
) -> Value:
    """Write a call. If `then` is given, it is written at each `return`, so that the results need no common type."""
    function, keywords = callee.constant, keywords or {}
    if callee.type is not OBJECT or function is UNKNOWN:
        raise Refusal("which function is called here is not known in advance; call each by name, under `if`")
    if function is give_up:
        flow.bail(arguments[0].constant)
    if isinstance(function, types.MethodType) and not _is_foreign(function.__func__):
        function = Method(function.__func__, constant(flow, function.__self__))
    if isinstance(function, Method):
        function, arguments = function.function, [function.receiver, *arguments]
    if isinstance(function, types.FunctionType) and not _is_foreign(function):
        function = Closure(definition_of(function), function, _signature(function))
    if isinstance(function, Closure):
        return _call_closure(flow, caller, function, _bind(flow, function.signature, arguments, keywords), then)
    if isinstance(function, type) and is_record_class(function):
        result = _construct(flow, function, arguments, keywords)
    else:
        name = function if isinstance(function, str) else _library_name(function)
        result = call_library(flow, caller, name, arguments, keywords)
    if then:
        then(result)
    return result


def _signature(function: types.FunctionType) -> Signature:
    if hasattr(function, "__signature__"):
        raise Refusal(f"the decorator on {function.__name__} does not compile; remove it")
    return inspect.signature(function, follow_wrapped=False)


def _is_foreign(function: Any) -> bool:
    """Say whether a function is Python's or NumPy's own, so that the allow-list decides and its source does not."""
    if not isinstance(function, types.FunctionType):
        return True
    package = str(function.__globals__.get("__name__")).partition(".")[0]
    is_standard = function.__code__.co_filename.startswith((os.path.dirname(os.__file__), "<frozen"))
    return package == "numpy" or (package in sys.stdlib_module_names and is_standard)


def _library_name(function: Any) -> str:
    name = getattr(function, "__name__", type(function).__name__)
    if hasattr(function, "cache_clear") or hasattr(function, "py_func"):
        raise Refusal(f"the decorator on {name} does not compile; remove it")
    listed = (module for module in subset.FUNCTIONS if getattr(sys.modules.get(module), name, None) is function)
    if module := next(listed, None):
        return subset.require_function(module, name)
    home = getattr(function, "__module__", None) or type(getattr(function, "__self__", function)).__module__
    raise subset.unlisted_function(f"{home.lstrip('_')}.{name}")


def call_library(
    flow: Flow, caller: Scope | None, name: str, arguments: Sequence[Value], keywords: dict[str, Value]
) -> Value:
    if name in ("set", "sorted", "min", "max") and len(arguments) == 1 and "key" not in keywords:
        arguments = [without_order(arguments[0])]
    if name in PRELUDE:
        if name == "next" and not (arguments and isinstance(arguments[0].constant, Stream)):
            raise cannot("next() of", *arguments[:1])
        result = invoke(flow, caller, static(PRELUDE[name]), arguments, keywords)
        has_floats = any(isinstance(each, Float) for each in members(result.type))
        if name == "sum" and has_floats and sys.version_info >= (3, 12):
            raise Refusal("since Python 3.12, sum() corrects the rounding of floats; add them in a loop")
        return result
    try:
        inspect.signature(NATIVES[name]).bind(flow, *arguments, **keywords)
    except (TypeError, KeyError):
        raise Refusal(f"{name}() does not compile with these arguments; use its plainest form") from None
    return call_native(flow, NATIVES[name], list(arguments), keywords)


def _bind(flow: Flow, signature: Signature, arguments: Sequence[Value], keywords: dict[str, Value]) -> dict[str, Value]:
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise Refusal(f"this call is wrong ({error})") from None
    bound = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind is Parameter.VAR_KEYWORD:
            raise Refusal(f"the `**{name}` of this function or its decorator does not compile; name the parameters")
        is_starred = parameter.kind is Parameter.VAR_POSITIONAL
        value = record(given.get(name, ())) if is_starred else given.get(name, parameter.default)
        bound[name] = value if isinstance(value, Value) else narrow(flow, constant(flow, value))
    return bound


def _construct(flow: Flow, cls: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    signature = inspect.signature(cls)
    if not issubclass(cls, tuple):
        is_generated = cls.__init__.__code__.co_filename == "<string>" and cls.__new__ is object.__new__
        is_inert = cls.__dataclass_params__.frozen or cls.__setattr__ is object.__setattr__
        given = {*list(signature.parameters)[: len(arguments)], *keywords}
        left_out = (field for name, field in cls.__dataclass_fields__.items() if name not in given)
        has_factory = any(callable(field.default_factory) for field in left_out)
        has_hooks = hasattr(cls, "__post_init__") or has_factory or set(signature.parameters) != set(field_names(cls))
        if has_hooks or not (is_generated and is_inert):
            raise Refusal(f"making a {cls.__name__} runs code of its own, which does not compile; use a NamedTuple")
    values = _bind(flow, signature, arguments, keywords)
    return record([values[name] for name in field_names(cls)], cls)


def _call_closure(
    flow: Flow,
    caller: Scope | None,
    callee: Closure,
    arguments: dict[str, Value],
    then: Callable[[Value], object] | None,
) -> Value:
    depth = sum(scope.node is callee.node for scope in caller.callers()) if caller else 0
    if is_prelude(callee.function) and depth > DEEPEST_PRELUDE:
        raise Refusal("the length of these tuples is not known in advance, or is too great; write the loops out")
    is_recursive = depth > 0 and not is_prelude(callee.function)
    if is_recursive and (callee.parent or is_generator(callee.node)):
        kind = "inner function" if callee.parent else "generator"
        raise Refusal(f"a recursive {kind} does not compile; make it a method that returns its result, or use a loop")
    if is_recursive:
        result = _recurse(flow, callee, arguments)
    elif is_generator(callee.node):
        result = stream(flow, functools.partial(_run_generator, flow, caller, callee, arguments))
    else:
        return _inline(flow, caller, callee, arguments, then)
    if then:
        then(result)
    return result


def _run_generator(flow: Flow, caller: Scope | None, callee: Closure, arguments: dict[str, Value], body: Body) -> None:
    _inline(flow, caller, callee, arguments, then=lambda _: None, on_yield=body)


def _inline(
    flow: Flow,
    caller: Scope | None,
    callee: Closure,
    arguments: dict[str, Value],
    then: Callable[[Value], object] | None = None,
    on_yield: Body | None = None,
) -> Value:
    end, node = Label(flow), callee.node

    def on_return(value: Value) -> None:
        if then:
            then(value)
        end.jump(NOTHING if then else value)

    scope = Scope(flow, node, callee.function, callee.parent, caller, on_return)
    scope.on_yield = on_yield or scope.on_yield
    with suppress(Unreachable), flow.at(node, scope.place(node)):
        for name, value in arguments.items():
            scope.write(name, value)
        if isinstance(node, ast.FunctionDef):
            scope.syntax.execute(scope, node.body)
        on_return(scope.syntax.evaluate(scope, node.body) if isinstance(node, ast.Lambda) else NOTHING)
    return end.arrive()


def _recurse(flow: Flow, callee: Closure, arguments: dict[str, Value]) -> Value:
    if any(isinstance(each.constant, Stream | Closure | Method) for each in arguments.values()):
        raise Refusal("passing a function or an iterator to a recursive function does not compile; pass plain data")

    def body(inner: Flow, values: Sequence[Value]) -> Value:
        return _inline(inner, None, callee, dict(zip(arguments, values, strict=True)))

    flow.require(flow.compare("slt", flow.get("calls"), DEEPEST_RECURSION), "this recursion goes too deep; use a loop")
    laps.count(flow)
    flow.increase("calls")
    result = outlined(flow, callee.function, list(arguments.values()), body, may_recurse=True)
    flow.increase("calls", -1)
    return result


def for_each_result(flow: Flow, callee: Value, arguments: Sequence[Value], body: Body) -> None:
    """Run `body` on each item that a call yields or returns."""

    def go_through(items: Value) -> None:
        if items.type is NONE:  # The end of an `if` and `elif` that together cover every case.
            flow.bail()
        iterate(flow, items, body)

    invoke(flow, None, callee, arguments, then=go_through)
