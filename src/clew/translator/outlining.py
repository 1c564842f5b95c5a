"""Code that is written once, as a function of the machine: a recursive helper, or a method asked in many places.

Such a function takes the context, an address for its result, and its arguments' words. It returns false if it bailed.
"""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress

from clew.translator.flow import Flow, Unreachable, Value
from clew.translator.ir import BIT, POINTER
from clew.translator.operations.values import convert, parts_of, record
from clew.translator.types import NEVER, OBJECT, Record

Body = Callable[[Flow, Sequence[Value]], Value]


def outlined(flow: Flow, name: Hashable, arguments: Sequence[Value], body: Body, *, may_recurse: bool = False) -> Value:
    """Call the function of this name, which `body` writes the first time. Objects such as `self` are built into it."""
    unit, may_change_state = flow.unit, may_recurse and flow.may_change_state
    key = (name, may_change_state, *(id(each.constant) for each in arguments if each.type is OBJECT))
    parameters = Record(tuple(flow.inference.widen((key, place), each.type) for place, each in enumerate(arguments)))
    if key not in unit.functions:
        inner = Flow(unit, key, f"function{len(unit.functions)}", "internal i1", [POINTER, *parameters.layout])
        inner.place, inner.may_change_state, inner.may_recurse = flow.place, may_change_state, may_recurse
        received = zip(parts_of(Value(parameters, inner.parameters[2:])), arguments, strict=True)
        _write(inner, key, [given if value.type is OBJECT else value for value, given in received], body)
    function, type = unit.functions[key], flow.inference.type_at(key)
    function.callers += 1
    words, output = convert(flow, record(arguments), parameters).words, flow.reserve(type.size)
    flow.go_on_if(flow.call(BIT, function.name, flow.context, output, *words), flow.leaving, likely=True)
    if type is NEVER:
        flow.bail()
    result = Value(type, flow.load_words(output, type.layout))
    flow.allocations += [each for each in result.words if each.type == POINTER]
    return result


def _write(flow: Flow, key: Hashable, arguments: Sequence[Value], body: Body) -> None:
    with suppress(Unreachable):
        result = body(flow, arguments)
        flow.store_words(convert(flow, result, flow.inference.widen(key, result.type)).words, flow.parameters[1])
        flow.close("ret i1 1")
    flow.block = flow.leaving
    flow.close("ret i1 0")
    flow.finish()
