"""Loops over iterables. Ranges and tuples are counted through, and anything else is asked for its generator."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from clew.compiler.front import operators
from clew.compiler.front.attributes import member
from clew.compiler.front.calls import call, call_method
from clew.compiler.front.exceptions import protected
from clew.compiler.front.flow import Flow, Label, Loop, Unreachable, Value
from clew.compiler.front.intrinsics import intrinsic
from clew.compiler.front.invoking import Silent
from clew.compiler.front.unit import Step
from clew.compiler.front.values import cases, constant, for_indexing, integer, item_of, parts_of, record, size_of
from clew.compiler.ir.code import WORD, Block, Literal, Operand, Register, word
from clew.compiler.ir.types import INT, NEVER, Generator, is_tuple, members
from clew.compiler.refusal import Refusal
from clew.compiler.runtime import guards, objects
from clew.compiler.runtime.primitives import indexes
from clew.compiler.runtime.ranges import Range
from clew.compiler.runtime.table import is_ours

UNFINISHED = "a generator is left before its end, and has a `finally` to run; move that out of the generator"


class Jumps(NamedTuple):
    """Where `continue` and `break` lead, each with the number of `finally` blocks that lie outside."""

    onward: tuple[Label, int]
    out: tuple[Label, int]


class _Unrolled:
    """A constant number of `indexes`."""


Body = Callable[[Value, Jumps], object]


def for_each(
    flow: Flow, items: Value, changing: Sequence[Hashable], body: Body, otherwise: Callable[[], object] = lambda: None
) -> None:
    """Write `body` for each item, and then `otherwise` unless it breaks off. It may assign to `changing`."""
    exhausted, end = Label(flow), Label(flow)
    out = end, len(flow.cleanups)

    def turn(item: Callable[[], Value], onward: Label) -> None:
        with suppress(Unreachable):
            value = item()
            if flow.lattice.is_script and not flow.instance.is_runtime:
                flow.invoke(guards.lap)
            body(value, Jumps((onward, len(flow.cleanups)), out))
            onward.jump()

    def step_through(iterator: Value) -> None:
        loop = Loop(flow, changing)
        turn(lambda: next_of(flow, iterator, exhausted, loop.block), loop)
        raise Unreachable

    with suppress(Unreachable):
        if items.type.cls is _Unrolled:
            for index in range(parts_of(items)[0].constant):
                turn(partial(constant, index), onward := Label(flow))
                onward.arrive()
            exhausted.jump()
        elif counted := _counted(flow, items):
            loop = Loop(flow, changing, is_counted=True)
            turn(lambda: counted[1](loop.count_to(counted[0], exhausted)), loop)
        elif needs_closing(flow, iterator := call(flow, constant(iter), [items])) and not _is_exempt(flow):
            protected(flow, lambda: step_through(iterator), lambda: flow.fail(UNFINISHED), always=False)
        else:
            step_through(iterator)
    with suppress(Unreachable):
        exhausted.arrive()
        otherwise()
        end.jump()
    end.arrive()


def _is_exempt(flow: Flow) -> bool:
    """A search leaves `children` only to come back to it."""
    return not flow.is_checked and not is_ours(flow.instance.host)


def _counted(flow: Flow, items: Value) -> tuple[Operand, Callable[[Operand], Value]] | None:
    if is_tuple(items.type) and items.type.cls.__iter__ is tuple.__iter__:
        items = for_indexing(flow, items)
        return size_of(items), partial(item_of, flow, items)
    if items.type.cls is not Range:
        return None
    start, stop, step = (operators.index(flow, each) for each in parts_of(items))
    if step not in (word(1), word(-1)):
        count = operators.index(flow, call_method(flow, items, "__len__"))
    else:
        high, low = (stop, start) if step == word(1) else (start, stop)
        is_known = isinstance(high, Literal) and isinstance(low, Literal) and abs(high.value - low.value) < guards.VAST
        count = word(high.value - low.value) if is_known else high  # type: ignore[union-attr]
        if not is_known and low != word(0):
            count = flow.emit("machine", WORD, high, low, detail="llvm.ssub.sat.i64")

    def number(index: Operand) -> Value:
        if flow.is_checked and not (isinstance(count, Literal) and count.value < guards.VAST):
            flow.choose(flow.compare("sge", count, guards.VAST), lambda: flow.invoke(guards.lap), lambda: None)
        index = index if step == word(1) else flow.op("mul", index, step)
        return Value(INT, [index if start == word(0) else flow.op("add", start, index)])

    return count, number


def needs_closing(flow: Flow, iterator: Value) -> bool:
    callees = [each.instance for each in members(iterator.type) if isinstance(each, Generator)]
    for callee in callees:
        callee.callers[flow.instance] = None
    found = any(callee.needs_closing for callee in callees)
    flow.instance.needs_closing |= found and flow.instance.scope.is_generator
    return found


def next_of(flow: Flow, iterator: Value, exhausted: Label, head: Block | None = None) -> Value:
    def step(each: Value) -> Value:
        if not isinstance(each.type, Generator):
            each = flow.invoke(objects.stepped, each) if member(flow, each.type, "__next__") else flow.fail()
        assert isinstance(each.type, Generator)
        callee = each.type.instance
        callee.callers[flow.instance] = None
        words, item, end = [Register(kind) for kind in callee.result.layout], flow.new_block(), flow.new_block()
        asking = flow.block
        flow.close("next", each.words, item, end, flow.failure(), detail=callee.function, results=[flow.status, *words])
        flow.instance.steps.append(Step(asking.exit, each.type, head))
        exhausted.add_edge(end)
        if callee.result is NEVER:
            if callee.is_refused:
                raise Silent
            flow.close("unreachable", [])
        return Value(callee.result, words)

    return cases(flow, iterator, step)


def first_of(flow: Flow, iterator: Value, default: Value | None = None) -> Value:
    if needs_closing(flow, iterator):
        raise Refusal(UNFINISHED)
    exhausted, end = Label(flow), Label(flow)
    with suppress(Unreachable):
        end.jump(next_of(flow, iterator, exhausted))
    with suppress(Unreachable):
        exhausted.arrive()
        end.jump(default or flow.fail(StopIteration))
    return end.arrive()


@intrinsic(range)
def _range(flow: Flow, *given: Value) -> Value:
    if not 1 <= len(given) <= 3:
        flow.fail()
    bounds = [integer(operators.index(flow, each, "a range has bounds of more than 64 bits")) for each in given]
    start, stop, step = [*[constant(0)] * (len(bounds) == 1), *bounds, constant(1)][:3]
    flow.require(operators.truth(flow, step), ValueError)
    return record([start, stop, step], Range)


@intrinsic(indexes)
def _indexes(flow: Flow, size: Value) -> Value | None:
    return _range(flow, size) if size.constant is ... else record([size], _Unrolled)
