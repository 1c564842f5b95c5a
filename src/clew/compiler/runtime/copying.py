"""`copy.copy`, `copy.deepcopy` and `dataclasses.astuple`."""

import copy
import dataclasses
from typing import Any

from clew.compiler.runtime.primitives import (
    address_of,
    alike,
    buffer,
    evaluated,
    fields,
    frozen,
    holds_objects,
    indexes,
    is_constant,
    is_object,
    item,
    object_at,
    refuse,
)
from clew.compiler.runtime.table import by_family, implements, is_library, unchecked

_HOOKS = ("__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__")


@implements(copy.copy)
@by_family
def shallow(value: Any) -> Any:
    if not is_object(value):
        return (value.copy() if hasattr(value, "copy") else value[:]) if hasattr(value, "__setitem__") else value
    if evaluated(is_library, type(value)):
        return value.copy()
    if evaluated(_has_hooks, type(value)):
        refuse("copying {} does not compile, since its class says how; call that method yourself", value)
    made, held = object.__new__(type(value)), fields(value)
    for place in indexes(len(held)):
        object.__setattr__(made, held[place][0], held[place][1])
    return made


def _has_hooks(cls: type) -> bool:
    return any(not is_library(vars(base)[name]) for base in cls.__mro__[:-1] for name in _HOOKS if name in vars(base))


@implements(copy.deepcopy)
def deep(value: Any) -> Any:
    return _deep(value, {})


@unchecked
@by_family
def _deep(value: Any, copies: dict[int, int]) -> Any:
    """`copies` has the address of each object's copy, so that what was one object stays one."""
    if not holds_objects(value):
        return value
    if isinstance(value, tuple):
        return _of_tuple(value, copies)
    if not is_object(value):
        refuse("a deep copy of {} does not compile", value)
    if address_of(value) in copies:
        return object_at(copies[address_of(value)], value)
    if isinstance(value, (set, frozenset)):
        # Python builds it member by member, so its order may differ from that of a plain copy.
        made = alike(type(value)(_deep(each, copies) for each in value), value)
        copies[address_of(value)] = address_of(made)
        return made
    made = alike(shallow(value), value)
    copies[address_of(value)] = address_of(made)
    if not evaluated(is_library, type(value)):
        held = fields(value)
        for place in indexes(len(held)):
            object.__setattr__(made, held[place][0], _deep(held[place][1], copies))
    elif isinstance(value, dict):
        for key, each in value.items():
            if holds_objects(key):
                refuse("a deep copy of a dict whose keys are objects does not compile")
            if holds_objects(each):
                made[key] = _deep(each, copies)
    else:
        for place in range(len(value)):
            if holds_objects(value[place]):
                made[place] = _deep(value[place], copies)
    return made


@unchecked
def _of_tuple(value: Any, copies: dict[int, int]) -> Any:
    if is_constant(len(value)):
        made: Any = ()
        for place in indexes(len(value)):
            made += (_deep(value[place], copies),)
        return made if type(value) is tuple else type(value)(*made)
    items = buffer(len(value))
    for place in range(len(value)):
        items[place] = _deep(item(value, place), copies)
    return frozen(items, len(value))


@implements(dataclasses.astuple)
@by_family
def astuple(obj: Any) -> Any:
    if not evaluated(dataclasses.is_dataclass, type(obj)):
        raise TypeError
    made: Any = ()
    for place in indexes(evaluated(_count_fields, type(obj))):
        each = getattr(obj, evaluated(_name_of_field, type(obj), place))
        if holds_objects(each):
            refuse("astuple() does not compile for a field that is {}; write the tuple out", each)
        made += (each,)
    return made


def _count_fields(cls: Any) -> int:
    return len(dataclasses.fields(cls))


def _name_of_field(cls: Any, place: int) -> str:
    return dataclasses.fields(cls)[place].name
