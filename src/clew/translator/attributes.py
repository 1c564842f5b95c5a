"""What `owner.name` means: a field, a property, or a method that waits to be called."""

import functools
import inspect
import types
from typing import Any

from clew.compiler.refusal import Refusal
from clew.translator import calls, subset
from clew.translator.calls import Method, Super
from clew.translator.flow import UNKNOWN, Flow, Value
from clew.translator.library import natives
from clew.translator.operations.iteration import Stream
from clew.translator.operations.values import cannot, cases, constant, parts_of, static
from clew.translator.scope import Scope, is_prelude
from clew.translator.types import FORMATTED, OBJECT, Record, Table, field_names, is_scratch_set

_ABSENT = object()
_STORED = (functools.cached_property, types.MemberDescriptorType, types.GetSetDescriptorType)


def attribute(flow: Flow, scope: Scope | None, owner: Value, name: str) -> Value:
    return cases(flow, owner, lambda member: _attribute(flow, scope, member, name))


def _attribute(flow: Flow, scope: Scope | None, owner: Value, name: str) -> Value:
    type, known = owner.type, owner.constant
    if isinstance(known, Super):
        receiver = known.receiver
        order = (receiver.type.cls if isinstance(receiver.type, Record) else receiver.constant.__class__).__mro__
        later = order[order.index(known.cls) + 1 :] if known.cls in order else ()
        return _member(
            flow, scope, receiver, name, next((vars(cls)[name] for cls in later if name in vars(cls)), _ABSENT)
        )
    if is_scratch_set(type) and not (scope and is_prelude(scope.function)):
        return static(Method(subset.require_method("set", name), owner))
    if isinstance(type, Table) and type.is_set:
        raise Refusal(f"`.{name}` of a set that was made beforehand does not compile; let `root` make it with set(...)")
    if isinstance(type, Record) and name in field_names(type.cls):
        return parts_of(owner)[field_names(type.cls).index(name)]
    if isinstance(type, Record) and type.cls is not tuple:
        member = inspect.getattr_static(type.cls, name, _ABSENT)
        if not type.is_tuple or (name != "_replace" and member is not getattr(tuple, name, _ABSENT)):
            return _member(flow, scope, owner, name, member)
    if type is OBJECT:
        if known is UNKNOWN or isinstance(known, Stream | Method | calls.Closure):
            raise cannot(f"`.{name}` of", owner)
        return _of_object(flow, scope, owner, name)
    if type is FORMATTED and name == "count":
        return static(Method("bin.count", owner))
    full_name = subset.require_method(natives.owner_of(owner), name)
    return (
        calls.call_library(flow, scope, full_name, [owner], {})
        if full_name in natives.PROPERTIES
        else static(Method(full_name, owner))
    )


def _of_object(flow: Flow, scope: Scope | None, owner: Value, name: str) -> Value:
    known = owner.constant
    member = inspect.getattr_static(known, name, _ABSENT)
    is_class, is_module = isinstance(known, type), isinstance(known, types.ModuleType)
    if (is_class or is_module) and hasattr(known, name):
        return constant(flow, getattr(known, name))
    if inspect.isfunction(type(known).__getattribute__):
        raise cannot(f"`.{name}` of", owner)
    is_own = member is not _ABSENT and getattr(known, "__dict__", {}).get(name, _ABSENT) is member
    if is_own or isinstance(member, _STORED):
        try:
            data = getattr(known, name)
        except Exception:  # A cached property may be valid only where the program asks for it.
            flow.bail()
        return constant(flow, data)
    return _member(flow, scope, owner, name, member)


def _member(flow: Flow, scope: Scope | None, owner: Value, name: str, member: Any) -> Value:
    """Return what a class holds under `name`, as its instance `owner` sees it."""
    if member is _ABSENT:
        raise Refusal(f"`.{name}` is not there before the search begins; set it in __init__")
    if isinstance(member, types.FunctionType):
        return static(Method(member, owner))
    if type(member) is property:
        return calls.invoke(flow, scope, static(member.fget), [owner])
    if type(member) is staticmethod:
        return constant(flow, member.__func__)
    if type(member) is classmethod:
        cls = owner.type.cls if isinstance(owner.type, Record) else type(owner.constant)
        return static(Method(member.__func__, static(cls)))
    if hasattr(type(member), "__get__"):
        advice = (
            "remove its cache" if hasattr(member, "cache_clear") else "use numbers, tuples, lists and plain methods"
        )
        raise Refusal(f"`.{name}` of {type(owner.constant).__name__} does not compile; {advice}")
    return constant(flow, member)
