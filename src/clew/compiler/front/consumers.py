"""The functions to which the order of their items makes no difference. They say so on the type of the generator."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from clew.compiler.front.calls import call
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.intrinsics import intrinsic
from clew.compiler.front.iteration import first_of
from clew.compiler.front.numbers import guess
from clew.compiler.front.operators import truth
from clew.compiler.front.sets import is_set
from clew.compiler.front.values import cases, constant, parts_of
from clew.compiler.ir.code import BIT, Late
from clew.compiler.ir.types import (
    BOOL,
    FLOAT,
    NEVER,
    Const,
    Generator,
    Order,
    Ref,
    Run,
    Type,
    is_tuple,
    members,
)
from clew.compiler.runtime import primitives, sets
from clew.compiler.runtime.forms import SEEN, form_of
from clew.compiler.runtime.members import each_of
from clew.compiler.runtime.objects import Member
from clew.compiler.runtime.table import FUNCTIONS


def is_plain(type: Type, outer: tuple[Type, ...] = ()) -> bool:
    """Say whether nothing tells equal values apart, as something does 1 and 1.0, or sets in two orders."""
    if isinstance(type, Ref):
        if not is_set(type):
            return type.cls.__eq__ is object.__eq__
        return SEEN not in type.cell.root.fields and (
            type in outer or is_plain(form_of(type.cell).member, (*outer, type))
        )
    if len(kinds := members(type)) > 1:
        has_rivals = any(sum(issubclass(each.python_class, cls) for each in kinds) > 1 for cls in (int, str, tuple))
        return not has_rivals and all(is_plain(each, outer) for each in kinds)
    if is_tuple(type):
        return type.cls.__eq__ is tuple.__eq__ and all(is_plain(each, outer) for each in _items(type))
    return isinstance(type, Const) or issubclass(type.cls, Member) or _is_ranked(type)


def _is_ranked(type: Type) -> bool:
    """Say whether values have a total order, in which those that tie cannot be told apart."""
    if is_tuple(type):
        is_usual = all(getattr(type.cls, name) is getattr(tuple, name) for name in ("__eq__", "__lt__", "__gt__"))
        return is_usual and all(map(_is_ranked, _items(type)))
    return type is NEVER or type.python_class in (bool, int, str)


def _items(type: Type) -> Sequence[Type]:
    return [type.item] if isinstance(type, Run) else type.items  # type: ignore[attr-defined]


def _marked(flow: Flow, items: Value, order: Order) -> Value:
    def mark(each: Value) -> Value:
        each = call(flow, constant(iter), [each]) if is_set(each.type) else each
        return Value(replace(each.type, order=order), each.words) if isinstance(each.type, Generator) else each

    return cases(flow, items, mark)


@intrinsic(primitives.unordered)
def _unordered(flow: Flow, items: Value) -> Value:
    return _marked(flow, items, Order.FREE)


@intrinsic(primitives.in_any_order)
def _in_any_order(flow: Flow, items: Value) -> Value:
    return _marked(flow, items, Order.CHILDREN)


def _loops_over_set(generator: Generator) -> bool:
    sources = [generator.instance]
    for each in sources:
        sources += {step.generator.instance for step in each.steps}.difference(sources)
    return any(each.host is each_of for each in sources)


def _reducing(function: Any) -> Callable[..., Value | None]:
    """Return the code for `sum`, `min`, `max` or `sorted`, which depend on the order only for some kinds of item."""

    def write(flow: Flow, *given: Value, **named: Value) -> Value | None:
        if len(given) != 1 or named.keys() - {"default", "reverse"}:
            return None
        if not any(is_set(each) or isinstance(each, Generator) for each in members(given[0].type)):
            return None
        return cases(flow, given[0], lambda each: call(flow, constant(FUNCTIONS[function]), [free(flow, each)], named))

    def free(flow: Flow, items: Value) -> Value:
        items = call(flow, constant(iter), [items]) if is_set(items.type) else items
        if not isinstance(items.type, Generator) or not _loops_over_set(items.type):
            return items
        items.type.instance.callers[flow.instance], item = None, items.type.instance.result
        if function is sum:
            return _unordered(flow, items) if item.family is int else items
        if item is FLOAT:
            return _unordered(flow, flow.invoke(sets.without_ties, items))
        return _unordered(flow, items) if _is_ranked(item) else items

    return write


def _testing(is_any: bool) -> Callable[..., Value | None]:
    def write(flow: Flow, items: Value) -> Value | None:
        type = items.type
        if is_set(type):
            return call(flow, constant(FUNCTIONS[any if is_any else all]), [_unordered(flow, items)])
        if not isinstance(type, Generator) or not isinstance(flow.node, ast.Call):
            return None
        if flow.node.args != [type.instance.scope.node] or not _loops_over_set(type):
            return None
        must_finish = Value(BOOL, [Late(BIT, lambda: int(type.instance.must_finish))])
        return flow.invoke(sets.any_or_all, _marked(flow, items, Order.UNFINISHED), constant(is_any), must_finish)

    return write


@intrinsic(next)
def _next(flow: Flow, items: Value, default: Value | None = None) -> Value:
    """A search of a set is guessed to have only one match, which any order finds."""
    match items.type, flow.node:
        case Generator(instance), ast.Call(args=[ast.GeneratorExp(generators=[loop]) as node, *_]) if (
            node is instance.scope.node and loop.ifs and _loops_over_set(items.type)
        ):
            if fault := guess(flow, "`next` has several members of a set to choose from; take min(...) of them"):
                must_finish = Value(BOOL, [Late(BIT, lambda: int(instance.is_unordered))])
                found, is_alone = parts_of(
                    flow.invoke(sets.one_of, _marked(flow, items, Order.UNFINISHED), must_finish)
                )
                flow.require(truth(flow, is_alone), fault)
                items = flow.invoke(sets.unless_missing, found)
    return first_of(flow, items, default)


for _function in (sum, min, max, sorted):
    intrinsic(_function)(_reducing(_function))
intrinsic(any)(_testing(True))
intrinsic(all)(_testing(False))
