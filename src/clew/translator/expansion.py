"""One layer of graph search as machine code: from a block of states to their promising children.

States go in and out as *records* of words: an integer is itself, and a tuple is its length and then its items.

    int64 expand(context, parents, count, out, room)

`parents` holds `count` times [n, a record of n words]. For each promising child, `out` gets [tag, n, record], and if
the search is weighted, also [m, the record before `canonical`, cost, heuristic]. The tag is
`parent << 32 | child << 1 | is_solution`, where children are numbered whether promising or not. The result is the
number of words written, or a `Status` below zero.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from clew.compiler.refusal import Refusal, place_of
from clew.problem import Problem, overrides
from clew.translator import laps, memory
from clew.translator.context import Status
from clew.translator.flow import Flow, Unreachable, Value
from clew.translator.ir import INTEGER, POINTER, Operand, Word
from clew.translator.operations import numbers
from clew.translator.operations.values import (
    allocate_items,
    cases,
    load_item,
    parts_of,
    record,
    store_item,
)
from clew.translator.program import Pass, Program, translate
from clew.translator.types import BOOL, FLOAT, NEVER, Int, Number, Record, Run, Type, is_tuple, members


@dataclass(frozen=True)
class Expansion:
    """`shape` is `int`, `bool`, `[item]` for a tuple of any length, or `(class, *items)` for one of fixed length."""

    program: Program
    shape: Any
    float_cost: bool
    float_heuristic: bool


def translate_expansion(
    problem: Problem[Any, Any], root: Any, *, canonical: bool, goals: bool, weighted: bool
) -> Expansion:
    passes: list[Pass] = []

    def write(each_pass: Pass) -> None:
        passes[:] = [each_pass]
        _Writer(each_pass, canonical, goals, weighted).write()

    program = translate(problem, [POINTER, INTEGER, POINTER, INTEGER], write, (root, root))
    floats = passes[0].flow.inference.facts(__name__)
    return Expansion(program, _shape(passes[0].state_type), "cost" in floats, "heuristic" in floats)


def _shape(type: Type) -> Any:
    if type is NEVER or isinstance(type, Int):
        return bool if type == BOOL else int
    if not is_tuple(type):
        raise Refusal(f"a state that holds {type} cannot be packed for graph search; use integers and tuples")
    if isinstance(type, Record):
        return (type.cls, *map(_shape, type.items))
    assert isinstance(type, Run)
    return [_shape(type.item)]


class _Writer:
    def __init__(self, methods: Pass, canonical: bool, goals: bool, weighted: bool) -> None:
        self.methods, self.flow = methods, methods.flow
        self.canonical = canonical and overrides(methods.problem, "canonical")
        self.goals, self.weighted = goals and overrides(methods.problem, "is_solution"), weighted
        _, parents, self.count, self.out, self.room = self.flow.parameters
        self.source, self.written = self.flow.slot(POINTER, parents), self.flow.slot(INTEGER, 0)

    def write(self) -> None:
        flow, type = self.flow, self.methods.state_type
        _shape(type)
        with suppress(Unreachable):
            flow.repeat(self.count, lambda position: self._expand(position, type))
            flow.set("status", flow.load(self.written))
            flow.jump(flow.leaving)
        flow.block = flow.leaving
        # Nothing outlives a call, so the context is not handed back.
        flow.close("ret {0}", flow.get("status"))
        flow.finish()

    def _expand(self, position: Word, type: Type) -> None:
        flow, top = self.flow, self.flow.get("top")
        laps.restart(flow)
        self._read()
        parent, index = self._decode(type), flow.slot(INTEGER, 0)

        def consider(child: Value) -> None:
            _shape(child.type)
            tag = flow.op("or", flow.op("shl", position, 32), flow.op("shl", flow.load(index), 1))
            flow.store(flow.op("add", flow.load(index), 1), index)
            mark = memory.mark(flow)
            if overrides(self.methods.problem, "promising"):
                flow.when(self.methods.holds("promising", child), lambda: self._report(tag, parent, child))
            else:
                self._report(tag, parent, child)
            memory.release(flow, mark)
            memory.guard(flow, top)

        memory.guard(flow, top)
        self.methods.each_child(parent, consider)
        flow.set("top", top)
        flow.set("pinned", top)

    def _report(self, tag: Word, parent: Value, child: Value) -> None:
        flow, methods = self.flow, self.methods
        if self.goals:
            tag = flow.op("or", tag, flow.cast("zext", methods.holds("is_solution", child), INTEGER))
        self._write(tag)
        self._write_record(methods.as_state(methods.ask("canonical", child)) if self.canonical else child)
        if self.weighted:
            self._write_record(child)
            self._write(self._number("cost", methods.ask("cost", parent, child)))
            self._write(self._number("heuristic", methods.ask("heuristic", child)))

    def _number(self, method: str, value: Value) -> Word:
        flow = self.flow
        with flow.at(method, place_of(self.methods.problem, method)):
            if not all(isinstance(each, Number) and each.is_python for each in members(value.type)):
                raise Refusal(f"`{method}` must give Python's own numbers to compile; convert with int() or float()")
            if isinstance(value.type, Int) and method not in flow.inference.facts(__name__):
                return value.word
            flow.inference.learn(__name__, method)
            return cases(flow, value, lambda number: _as_float(flow, number)).word

    def _read(self, words: Operand = 1) -> Word:
        """Return the address of the next words of input."""
        address = self.flow.load(self.source)
        self.flow.store(self.flow.offset(address, words), self.source)
        return address

    def _decode(self, type: Type) -> Value:
        flow = self.flow
        if type is NEVER:
            flow.bail()
        first = flow.load(self._read(), INTEGER)
        if isinstance(type, Record):
            flow.require(flow.compare("eq", first, len(type.items)), "states differ in shape; give them all one form")
            return record([self._decode(item) for item in type.items], type.cls)
        if not isinstance(type, Run):
            return Value(type, [first])
        if isinstance(type.item, Int):
            return Value(type, [self._read(first), first])
        address = allocate_items(flow, first, type.item)
        flow.repeat(first, lambda index: store_item(flow, self._decode(type.item), address, index, type.item))
        return Value(type, [address, first])

    def _claim(self, words: Operand) -> Word:
        """Return the address of the next words of output."""
        flow, start = self.flow, self.flow.load(self.written)
        end = flow.op("add", start, words)
        flow.require(flow.compare("sle", end, self.room), Status.OUTPUT_FULL)
        flow.store(end, self.written)
        return flow.offset(self.out, start)

    def _write(self, operand: Operand) -> None:
        self.flow.store(operand, self._claim(1))

    def _write_record(self, state: Value) -> None:
        flow, size = self.flow, self._claim(1)
        _shape(state.type)
        start = flow.load(self.written)
        self._encode(state)
        flow.store(flow.op("sub", flow.load(self.written), start), size)

    def _encode(self, value: Value) -> None:
        flow, type = self.flow, value.type
        if isinstance(type, Record):
            self._write(len(type.items))
            for part in parts_of(value):
                self._encode(part)
        elif isinstance(type, Run):
            address, length = value.words
            self._write(length)
            if isinstance(type.item, Int):
                flow.copy_words(address, length, self._claim(length))
            else:
                flow.repeat(length, lambda index: self._encode(load_item(flow, address, index, type.item)))
        else:
            self._write(value.word)


def _as_float(flow: Flow, number: Value) -> Value:
    return Value(FLOAT, [numbers.as_double(flow, number, must_be_exact=True)])
