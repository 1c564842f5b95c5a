"""Reading and assigning variables, and making the inner functions that capture them."""

import builtins
from collections.abc import Hashable, Sequence
from operator import getitem
from typing import Any

from clew.compiler.front import storage
from clew.compiler.front.attributes import assign_to, bound, fetch
from clew.compiler.front.calls import new_object
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.invoking import Closure, Silent
from clew.compiler.front.scopes import Scope, Variable
from clew.compiler.front.values import data, record
from clew.compiler.front.world import Read
from clew.compiler.ir.types import NEVER, UNBOUND, Ref
from clew.compiler.runtime.primitives import Box


def key_of(variable: Variable) -> Hashable:
    """Return the name under which a flow holds what an inner function captures: the box, or the value itself."""
    return (variable, Box) if variable.is_boxed else variable


def open_scope(flow: Flow, scope: Scope) -> None:
    """Make the boxes of a function or a comprehension that begins."""
    for variable in scope.variables.values():
        if variable.is_boxed:
            box = flow.variables[key_of(variable)] = new_object(flow, Box, variable)
            if variable.name in (scope.parameters if scope is scope.function else ()):
                storage.store(flow, box, flow.read(variable), "value")


def in_register(flow: Flow, node: Any) -> Variable | None:
    """Return the variable that a name stands for, unless it is to be read from memory."""
    variable = flow.instance.scope.names[node]
    is_in_box = (
        variable and variable.is_boxed and (variable.is_shared or variable.scope.function is not flow.instance.scope)
    )
    return None if is_in_box else variable


def load(flow: Flow, node: Any, name: str) -> Value:
    if not (variable := flow.instance.scope.names[node]):
        return outer(flow, name)
    if not in_register(flow, node):
        box = flow.read(key_of(variable))
        assert isinstance(box.type, Ref)
        if not variable.is_sure:
            flow.lattice.widen(box.type.cell, "value", UNBOUND)
        return bound(flow, storage.load(flow, box, "value"), NameError)
    if (value := flow.read(variable)).type is NEVER:
        raise Silent
    if flow.instance.is_runtime and name in flow.instance.scope.parameters:  # It may be given a field that is unset.
        return value
    if (known := bound(flow, value, UnboundLocalError)) is not value:
        flow.variables[variable] = known
    return known


def store(flow: Flow, node: Any, name: str, value: Value) -> None:
    if not (variable := flow.instance.scope.names[node]):
        return assign_to(flow, _read(flow, name), value)
    flow.variables[variable] = value
    if variable.is_boxed:
        storage.store(flow, flow.read(key_of(variable)), value, "value")
    return None


def outer(flow: Flow, name: str) -> Value:
    """Return a global, a built-in, or a variable of a function that has already returned."""
    names = flow.instance.host.__globals__
    if flow.instance.is_runtime and name not in flow.instance.host.__code__.co_freevars:
        return data(flow, names[name] if name in names else vars(builtins)[name])
    if (read := _read(flow, name)).type == UNBOUND and name in vars(builtins):
        read = flow.unit.world.read(getitem, vars(builtins), name)
    return bound(flow, fetch(flow, read), NameError)


def _read(flow: Flow, name: str) -> Read:
    host, world = flow.instance.host, flow.unit.world
    if name in (free := host.__code__.co_freevars):
        return world.read(getattr, host.__closure__[free.index(name)], "cell_contents", flow.instance)  # type: ignore[index]
    return world.read(getitem, host.__globals__, name, flow.instance)


def captured_by(flow: Flow, scope: Scope) -> list[Value]:
    values = [flow.read(key_of(variable)) for variable in scope.captured]
    if any(value.type is NEVER for value in values):
        raise Silent
    return values


def closure(flow: Flow, scope: Scope, defaults: Sequence[Value]) -> Value:
    classes, host = flow.unit.closure_classes, flow.instance.host
    if (scope, host) not in classes:
        classes[scope, host] = type("function", (Closure,), {"scope": scope, "host": host})
    return record([*captured_by(flow, scope), *defaults], classes[scope, host])
