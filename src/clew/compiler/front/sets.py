"""The code for `runtime.forms`, and for sets that are written out."""

import ast
import dis
import sys
from collections.abc import Iterator
from itertools import pairwise, permutations
from operator import getitem
from types import CodeType
from typing import Any

from clew.compiler.front import storage
from clew.compiler.front.calls import call
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.intrinsics import intrinsic
from clew.compiler.front.operators import index
from clew.compiler.front.values import cases, constant, convert, data, general, parts_of, record, static
from clew.compiler.ir.code import WORD, Access, Operand
from clew.compiler.ir.types import INT, ITEM, NEVER, UNBOUND, Cell, Int, Record, Ref, Run, Type, members
from clew.compiler.refusal import Refusal
from clew.compiler.runtime import forms
from clew.compiler.runtime.bitmaps import CODES, Facts, Names, Pairs
from clew.compiler.runtime.forms import CHANGED, SEEN, STOCKED, Form, form_of
from clew.compiler.runtime.members import code_among
from clew.compiler.runtime.primitives import Buffer
from clew.compiler.runtime.sets import AnySet, FrozenSet
from clew.compiler.runtime.table import is_generated

# The last whose table `runtime.slots` has been compared with.
LATEST_PYTHON = 3, 14
_NOTHING = constant(None)


def is_set(type: Type) -> bool:
    return isinstance(type, Ref) and issubclass(type.cls, AnySet)


def folded(flow: Flow, node: ast.Set) -> Value | None:
    """Return a set of constants. Python builds it from a frozenset in the code, or uses that, so its order counts."""
    if any(isinstance(each, ast.Name) for each in ast.walk(node)):
        return None
    for line, column, held, is_copied in _frozensets(flow.instance.host.__code__):
        if line == node.lineno and column is None:
            raise Refusal("a set of constants does not compile where Python runs with -X no_debug_ranges")
        if line == node.lineno and column == node.col_offset:
            return call(flow, constant(set), [data(flow, held)]) if is_copied else data(flow, held)
    return None


def _frozensets(code: CodeType) -> Iterator[tuple[Any, Any, frozenset[Any], bool]]:
    steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    for step, following in pairwise(steps):
        if isinstance(step.argval, frozenset) and step.positions:
            yield step.positions.lineno, step.positions.col_offset, step.argval, following.opname == "SET_UPDATE"
        elif isinstance(step.argval, CodeType):
            yield from _frozensets(step.argval)


@intrinsic(frozenset)
def _frozenset(flow: Flow, items: Value = _NOTHING) -> Value | None:
    if not any(each.cls is FrozenSet for each in members(items.type)):
        return None
    return cases(
        flow, items, lambda each: each if each.type.cls is FrozenSet else call(flow, constant(frozenset), [each])
    )


def _cell(value: Value) -> Cell:
    assert isinstance(value.type, Ref)
    return value.type.cell


def _form(flow: Flow, value: Value) -> Form:
    form = form_of(_cell(value), lambda cell, name: flow.lattice.field(cell, name, flow.instance))
    if form.coding:
        flow.lattice.widen(_cell(value), "bits", Int(CODES))
    return form


@intrinsic(forms.keeps_order)
def _keeps_order(flow: Flow, value: Value) -> Value:
    keeps_order = all(flow.lattice.field(_cell(value), name, flow.instance) is not NEVER for name in (SEEN, CHANGED))
    if keeps_order and sys.version_info[:2] > LATEST_PYTHON:
        raise Refusal("the order of a set does not compile on this version of Python; loop over sorted(...) of it")
    return constant(keeps_order)


@intrinsic(forms.has_bitmap)
def _has_bitmap(flow: Flow, *values: Value) -> Value:
    if any(flow.lattice.field(_cell(each), STOCKED, flow.instance) is not NEVER for each in values):
        for each in values:
            flow.lattice.widen(_cell(each), STOCKED, UNBOUND)
    if all(isinstance(_form(flow, each).coding, Facts) for each in values):
        for one, other in permutations(values, 2):
            _admit_all(flow, one, other)
    codings = {_form(flow, each).coding for each in values}
    return constant(len(codings) == 1 and None not in codings)


@intrinsic(forms.is_only_table)
def _is_only_table(flow: Flow, value: Value) -> Value:
    form = _form(flow, value)
    return constant(not form.coding and not form.keeps_order)


@intrinsic(forms.follow)
def _follow(flow: Flow, value: Value) -> Value:
    flow.lattice.widen(_cell(value), SEEN, UNBOUND)
    return _will_change(flow, value)


@intrinsic(forms.will_change)
def _will_change(flow: Flow, value: Value) -> Value:
    flow.lattice.widen(_cell(value), CHANGED, UNBOUND)
    return _NOTHING


@intrinsic(forms.admit)
def _admit(flow: Flow, holder: Value, value: Value) -> Value:
    if "_keys" not in _cell(holder).root.fields:
        flow.lattice.widen(_cell(holder), "_keys", Ref(Buffer, Cell()))
    flow.lattice.widen(_cell(holder).root.fields["_keys"].cell, ITEM, value.type)  # type: ignore[attr-defined]
    return _will_change(flow, holder)


@intrinsic(forms.admit_all)
def _admit_all(flow: Flow, holder: Value, other: Value) -> Value:
    return _admit(flow, holder, Value(_form(flow, other).member))


@intrinsic(forms.is_canonical)
def _is_canonical(flow: Flow, value: Value) -> Value:
    seen: list[Type] = []

    def holds(type: Type) -> bool:
        if type in seen:
            return True
        seen.append(type)
        if not isinstance(type, Ref):
            parts = type.items if isinstance(type, Record) else [type.item] if isinstance(type, Run) else members(type)
            return all(map(holds, parts))
        if is_set(type):
            return holds(_form(flow, Value(type)).member)
        fields = getattr(type.cls, "__dataclass_fields__", ())
        owner = next(base for base in type.cls.__mro__ if "__hash__" in vars(base))
        return is_generated(owner, "__hash__") and all(holds(storage.field_type(flow, type, each)) for each in fields)

    return constant(holds(value.type))


def _stock(flow: Flow, coding: Any, name: str) -> list[Value]:
    if isinstance(coding, Facts):
        flow.lattice.stock.shelf(coding.type)
        codes = static(flow.unit.world.read(getitem, flow.lattice.stock.shelves, coding.type))
        _admit(flow, codes, Value(coding.type))
        return [codes]
    return [static(flow.unit.world.read(getattr, flow.lattice.stock, name))] if coding is Names else []


@intrinsic(forms.code_of)
def _code_of(flow: Flow, holder: Value, value: Value) -> Value:
    coding = _form(flow, holder).coding or flow.fail()  # It had one when this was called, and the caller is stale.

    def find(each: Value) -> Value:
        each = general(flow, each)
        if not coding.takes(each.type):
            return flow.invoke(code_among, holder, each)
        return flow.invoke(coding.code, each, *_stock(flow, coding, "codes"))

    return cases(flow, value, find)


@intrinsic(forms.member_of)
def _member_of(flow: Flow, holder: Value, code: Value) -> Value:
    form = _form(flow, holder)
    found = flow.invoke(form.coding.member, code, *_stock(flow, form.coding, "names"))
    return convert(flow, record(parts_of(found), form.member.cls) if form.coding is Pairs else found, form.member)


def _word_place(flow: Flow, holder: Value, place: Value) -> tuple[Operand, Operand, Access]:
    base, first, access = storage.place_of(holder, "bits")
    return base, flow.op("add", first, index(flow, place)), access


@intrinsic(forms.word_of)
def _word_of(flow: Flow, holder: Value, place: Value) -> Value:
    base, at, access = _word_place(flow, holder, place)
    return Value(INT, [flow.emit("load", WORD, base, at, detail=access)])


@intrinsic(forms.put_word)
def _put_word(flow: Flow, holder: Value, place: Value, word: Value) -> Value:
    storage.admit(flow, holder, Int(CODES), "bits")
    base, at, access = _word_place(flow, holder, place)
    flow.do("store", base, at, index(flow, word), detail=access)
    return _NOTHING
