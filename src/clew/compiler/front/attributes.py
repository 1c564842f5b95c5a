"""Reading and assigning attributes: of the problem, of modules and classes, and of objects."""

import ast
import ctypes
import dataclasses
import sys
from enum import Flag
from functools import cache, cached_property
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from clew.compiler.codec.catalogue import Namespace
from clew.compiler.front import storage
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.generated import written_again
from clew.compiler.front.invoking import invoke, scope_for
from clew.compiler.front.values import cases, constant, convert, data, general, parts_of, record, static
from clew.compiler.front.world import Read, class_member, owner_of_data
from clew.compiler.ir.code import WORD, Access, word
from clew.compiler.ir.types import ALL_FIELDS, INT, UNBOUND, Const, Origin, Record, Ref, Type, Union, is_tuple, members
from clew.compiler.refusal import Refusal
from clew.compiler.runtime.caches import Cached
from clew.compiler.runtime.objects import Member, applied, members_of
from clew.compiler.runtime.primitives import Method, Opaque
from clew.compiler.runtime.script import STDERR, STDOUT, Stream
from clew.compiler.runtime.table import (
    CLASSES,
    METHODS,
    fields_of,
    is_generated,
    is_hook,
    is_library,
    is_ours,
    is_settings,
)

_BINARY = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**", "matmul": "@"}
_BINARY |= {"and": "&", "or": "|", "xor": "^", "lshift": "<<", "rshift": ">>"}
_OTHERS = {"eq": "==", "ne": "!=", "neg": "-", "pos": "+", "invert": "~", "contains": "in", "delitem": "del"}
# How the user writes what calls each special method. A comparison may have been mirrored.
_SPELLINGS = {
    **{f"__{side}{name}__": f"`{sign}`" for name, sign in _BINARY.items() for side in ("", "r")},
    **{f"__i{name}__": f"`{sign}=`" for name, sign in _BINARY.items()},
    **{f"__{name}__": f"`{sign}`" for name, sign in _OTHERS.items()},
    **{f"__{name}__": f"{name}()" for name in ("len", "int", "float", "hash", "next", "reversed")},
    **dict.fromkeys(("__lt__", "__le__", "__gt__", "__ge__"), "a comparison"),
    "__bool__": "a test of truth",
    "__call__": "a call",
    "__getitem__": "indexing",
    "__iter__": "a loop",
    "__setitem__": "assigning to an item",
}


def python_class(type: Type) -> Any:
    is_namespace = isinstance(type, Const) and isinstance(type.value, Namespace)
    return type.value.cls if is_namespace else type.python_class  # type: ignore[attr-defined]


def member(flow: Flow, type: Type, name: str, after: Any = None) -> Value | None:
    """Return what a value's class holds under a name. A method of a library is given as `runtime` has it."""
    cls = python_class(type) if isinstance(type, Const) else type.cls
    bases = cls.__mro__
    if issubclass(cls, Member):
        bases = (*(base for base in python_class(type).__mro__ if not is_library(base)), *bases)
    for base in bases[bases.index(after) + 1 if after else 0 :]:
        if generated := not is_library(base) and written_again(base, name):
            return constant(generated)
        if is_ours(ours := METHODS.get(base, base)) and name in vars(ours) and not is_hook(ours, name):
            return data(flow, vars(ours)[name])
        is_copied = issubclass(base, Flag) and vars(base).get(name) is vars(Flag).get(name)  # As each flag's `|` is.
        if name in vars(base) and not is_library(base) and not is_ours(base) and not is_copied:
            return fetch(flow, flow.unit.world.read(class_member, base, name, flow.instance))
    return None


def method(flow: Flow, value: Value, name: str) -> Value | None:
    """Return a method such as `__len__`, bound to a value of one family. One that only Python has is refused."""
    receiver, value = value, general(flow, value) if isinstance(value.type, Const) else value
    if found := member(flow, value.type, name):
        return None if found.constant is None else bind(flow, found, receiver)
    if any(vars(base).get(name) for base in python_class(value.type).__mro__[:-1]):
        raise missing(value.type, name)
    return None


def missing(type: Type, name: str) -> Refusal:
    what = f"{_SPELLINGS[name]} on" if name in _SPELLINGS else f"`.{name}` of"
    return Refusal(f"{what} {describe(type)} does not compile")


def describe(type: Type) -> str:
    is_namespace = isinstance(type, Const) and isinstance(type.value, Namespace)
    return f"a {python_class(type).__name__}" if is_namespace else str(type)


def bind(flow: Flow, found: Value, receiver: Value) -> Value:
    """Apply a descriptor."""
    match found.constant:
        case property(fget=getter):
            if isinstance(getter, FunctionType):
                return invoke(flow, getter, [receiver])
            return flow.invoke(applied, _inner(flow, found, "fget"), receiver)
        case staticmethod():
            return _inner(flow, found, "__func__")
        case classmethod():
            return _method(flow, _inner(flow, found, "__func__"), constant(python_class(receiver.type)))
        case cached_property():
            raise Refusal(f"a cached_property of {describe(receiver.type)} does not compile; make it a property")
        case held if (callable(held) and hasattr(type(held), "__get__")) or found.type.cls is Cached:
            return _method(flow, found, receiver)
    return found


def _method(flow: Flow, function: Value, receiver: Value) -> Value:
    """Each pair is a family of its own, so that where methods meet, none is called on another's receiver."""
    classes, key = flow.unit.closure_classes, (function.type, receiver.type.family)
    if key not in classes:
        classes[key] = type("method", (Method,), {"__module__": Method.__module__})
    return record([function, receiver], classes[key])


def _inner(flow: Flow, descriptor: Value, name: str) -> Value:
    """A function that is wrapped once more, as by a cache, is data."""
    if isinstance(function := getattr(descriptor.constant, name), FunctionType):
        return constant(function)
    return static(flow.unit.world.read(getattr, descriptor.constant, name, flow.instance))


def attribute(flow: Flow, value: Value, name: str) -> Value:
    return cases(flow, value, lambda each: find(flow, each, name) or _absent(flow, each, name))


def find(flow: Flow, value: Value, name: str) -> Value | None:
    type, held = value.type, value.constant
    is_namespace = isinstance(held, Namespace | ModuleType | _Class) or is_settings(_Class(held))
    if is_namespace or (isinstance(held, FunctionType) and name in vars(held)):
        return _of_namespace(flow, value, name)
    receiver, value = value, general(flow, value) if isinstance(type, Const) else value
    type, cls = value.type, value.type.cls
    if issubclass(cls, ctypes.Structure):
        return Value(INT, [flow.emit("load", WORD, value.word, word(0), detail=_in_structure(cls, name))])
    if isinstance(type, Record) and name in (
        names := getattr(cls, "_fields", ()) if is_tuple(type) else fields_of(cls)
    ):
        return parts_of(value)[list(names).index(name)]
    if isinstance(type, Ref) and is_ours(cls) and name in fields_of(cls):
        return storage.load(flow, value, name)
    if issubclass(cls, Member) and all(
        name in ("name", "value", *vars(each)) for each in members_of(type.python_class)
    ):
        return invoke(flow, Member.__attribute__, [value, constant(name)])  # type: ignore[arg-type]
    found = member(flow, type, name)
    if isinstance(type, Ref) and not is_ours(cls) and not (found and isinstance(found.constant, property)):
        return _of_object(flow, value, name, found)
    return found and bind(flow, found, receiver)


_Class = type


def _of_namespace(flow: Flow, value: Value, name: str) -> Value | None:
    held = value.constant
    if held is sys and flow.lattice.is_script and name in ("stdout", "stderr"):
        return record([general(flow, constant(STDOUT if name == "stdout" else STDERR))], Stream)
    if isinstance(held, Namespace) and isinstance(getattr(held.cls, name, None), property):
        return bind(flow, member(flow, value.type, name), value)  # type: ignore[arg-type]
    if isinstance(held, _Class) and is_ours(held):
        return data(flow, getattr(held, name))
    if isinstance(held, _Class) and isinstance(ours := getattr(CLASSES.get(held), name, None), MethodType):
        return _method(flow, constant(ours.__func__), value)
    read = flow.unit.world.read(getattr, held, name, flow.instance)
    return None if read.type == UNBOUND else bound(flow, fetch(flow, read), AttributeError)


def fetch(flow: Flow, read: Read) -> Value:
    return storage.load(flow, static(read), "value") if read.is_assigned else static(read)


def assign_to(flow: Flow, read: Read, value: Value) -> None:
    flow.unit.world.assign(read)
    storage.store(flow, static(read), value, "value")


def bound(flow: Flow, value: Value, error: type[Exception]) -> Value:
    """Raise if a variable or a field has no value."""
    if UNBOUND not in members(value.type):
        return value
    return cases(flow, value, lambda each: flow.fail(error) if each.type == UNBOUND else each)


def _of_object(flow: Flow, value: Value, name: str, in_class: Value | None) -> Value:
    assert isinstance(value.type, Ref)
    if name not in sure_fields(value.type.cls):
        flow.lattice.widen(value.type.cell, name, UNBOUND)
    if in_class and isinstance(in_class.constant, MemberDescriptorType):
        in_class = None

    def choose(own: Value) -> Value:
        if own.type != UNBOUND:
            return own
        if hasattr(value.type.cls, "__getattr__"):
            raise missing(value.type, name)
        return bind(flow, in_class, value) if in_class else flow.fail(AttributeError)

    own = storage.load(flow, value, name)
    return cases(flow, own, choose) if UNBOUND in members(own.type) else own


@cache
def sure_fields(cls: Any) -> frozenset[str]:
    """Return the fields that `__init__` assigns before anything else can look at the object."""
    found: set[str] = set()
    owner = next(base for base in cls.__mro__ if "__init__" in vars(base))
    if is_generated(owner, "__init__"):
        return frozenset(each.name for each in dataclasses.fields(owner) if each.init)
    if isinstance(cls.__init__, FunctionType):
        try:
            scope = scope_for(cls.__init__)
        except Refusal:
            return frozenset()
        for statement in scope.node.body:
            nodes = list(ast.walk(statement))
            own = [
                node for node in nodes if isinstance(node, ast.Attribute) and _is_name(node.value, scope.parameters[0])
            ]
            stored = {node.attr for node in own if isinstance(node.ctx, ast.Store)}
            escapes = sum(_is_name(node, scope.parameters[0]) for node in nodes) > len(own)
            if escapes or any(isinstance(node, ast.Return) or _is_name(node, "super") for node in nodes):
                break
            if not found.issuperset(node.attr for node in own if isinstance(node.ctx, ast.Load)):
                break
            found |= stored if isinstance(statement, ast.Assign | ast.AnnAssign) else set()
    return frozenset(found)


def own_fields(flow: Flow, value: Value) -> dict[str, Value]:
    """Return all that an object of the user's holds. A field that may be unset is a union with `UNBOUND`."""
    assert isinstance(value.type, Ref)
    flow.lattice.field(value.type.cell, ALL_FIELDS, flow.instance)
    names = sorted(value.type.cell.root.fields)
    for name in set(names) - sure_fields(value.type.cls):
        flow.lattice.widen(value.type.cell, name, UNBOUND)
    # Looking up a method leaves a field of its name, which is never set.
    return {name: own for name in names if (own := storage.load(flow, value, name)).type != UNBOUND}


def _is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _absent(flow: Flow, value: Value, name: str) -> Value:
    cls = python_class(value.type)
    has_raised = isinstance(value.constant, Namespace) and isinstance(getattr(cls, name, None), cached_property)
    if (hasattr(cls, name) and not has_raised) or hasattr(cls, "__getattr__") or issubclass(value.type.cls, Opaque):
        raise missing(value.type, name)
    # Whatever kept the interpreter from reading it may not have been an AttributeError.
    flow.fail("" if has_raised or (isinstance(value.type, Const) and not is_open(value.type)) else AttributeError)


def is_open(type: Type) -> bool:
    """Say whether a constant has no attributes but those that its dict and its class show."""
    if not isinstance(type, Const):
        return False
    cls = python_class(type)
    return type.value is None or (isinstance(type.value, Namespace) and cls.__getattribute__ is object.__getattribute__)


def set_attribute(flow: Flow, holder: Value, name: str, value: Value, *, is_forced: bool = False) -> None:
    """`is_forced` passes over the class's own `__setattr__`, as `object.__setattr__` does."""
    type, held, cls = holder.type, holder.constant, python_class(holder.type)
    setter = getattr(cls, name, None)
    if isinstance(type, Union):
        cases(flow, holder, lambda each: set_attribute(flow, each, name, value, is_forced=is_forced))
    elif issubclass(cls, ctypes.Structure):
        flow.do("store", holder.word, word(0), convert(flow, value, INT).word, detail=_in_structure(cls, name))
    elif isinstance(type, Ref) and is_ours(type.cls):
        storage.store(flow, holder, value, name)
    elif isinstance(setter, property) and setter.fset and not is_library(setter.fset):
        invoke(flow, setter.fset, [holder, value])  # type: ignore[arg-type]
    elif (isinstance(held, ModuleType) and held is not sys) or (flow.lattice.is_script and _has_data(held, name)):
        assign_to(flow, flow.unit.world.read(getattr, held, name, flow.instance), value)
    elif (cls.__setattr__ is not object.__setattr__ and not is_forced) or isinstance(setter, property) or held is sys:
        raise Refusal(f"assigning to `.{name}` of {describe(type)} does not compile")
    elif isinstance(held, Namespace):
        assign_to(flow, flow.unit.world.read(getattr, held, name, flow.instance), value)
    elif isinstance(type, Ref) and (cls.__dictoffset__ or isinstance(setter, MemberDescriptorType)):
        # An object that is given to its own `__init__` lacks even the sure fields.
        if name not in sure_fields(cls) or (type.origin is Origin.GIVEN and name not in type.cell.root.fields):
            flow.lattice.widen(type.cell, name, UNBOUND)
        storage.store(flow, holder, value, name)
    else:
        flow.fail()


def _has_data(held: Any, name: str) -> bool:
    """Say whether a function or a plain class has an attribute of its own, as a counter may be."""
    if isinstance(held, FunctionType):
        return name in vars(held)
    return isinstance(held, type) and type(held).__setattr__ is type.__setattr__ and owner_of_data(held, name) is held


def _in_structure(cls: Any, name: str) -> Access:
    return Access(0, getattr(cls, name).offset, (cls.__name__, name))
