"""Finding the sets whose order can be seen. Only those need follow CPython's table.

The order of a generator's items is hidden from a loop whose turns are *independent*: it runs to its end, and no turn
leaves anything to a later one but a sum or the members of a set. If the loop yields, the question passes to the
generator that it is in. All sets begin with their order unseen, and the program is translated again as that is refuted.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from clew.compiler.front.calls import call
from clew.compiler.front.effects import Effects, Survey
from clew.compiler.front.flow import Flow, Value
from clew.compiler.front.intrinsics import intrinsic
from clew.compiler.front.sets import is_set
from clew.compiler.front.unit import Instance, Step, Unit, reached_from
from clew.compiler.front.values import cases, constant
from clew.compiler.ir.analysis import Liveness, reachable
from clew.compiler.ir.code import BIT, Late, Op, Register
from clew.compiler.ir.types import (
    BOOL,
    FLOAT,
    INT,
    NEVER,
    UNBOUND,
    Const,
    Generator,
    Order,
    Record,
    Ref,
    Run,
    Type,
    is_tuple,
    members,
)
from clew.compiler.runtime import primitives, sets
from clew.compiler.runtime.forms import SEEN, form_of
from clew.compiler.runtime.members import each_of, gather
from clew.compiler.runtime.objects import Member
from clew.compiler.runtime.table import FUNCTIONS


def settle(unit: Unit, entry: Instance) -> bool:
    """Say whether the search's leave to reorder children is used."""
    while True:
        instances = list(reached_from(entry))
        loops = [each for each in instances if each.host is each_of and SEEN not in _fields(each)]
        if not loops:
            return False
        judge = _Judge(instances)
        if not (seen := [each for each in loops if judge.is_seen(each, Order.CHILDREN)]):
            judge.note_unfinished(loops)
            return any(judge.is_seen(each, Order.FREE) for each in loops)
        for each in seen:
            unit.lattice.widen(each.parameters[0].cell, SEEN, UNBOUND)  # type: ignore[attr-defined]
        unit.settle(entry)


def _fields(loop: Instance) -> dict[str, Type]:
    return loop.parameters[0].cell.root.fields  # type: ignore[attr-defined,no-any-return]


class _Judge:
    def __init__(self, instances: Sequence[Instance]) -> None:
        self._survey, self._turns = Survey(instances), dict[Op, bool | None]()
        self._consumers: dict[Instance, list[tuple[Instance, Step]]] = defaultdict(list)
        for instance in instances:
            for step in instance.steps:
                self._consumers[step.generator.instance].append((instance, step))
        # Which turn is the first to raise depends on the order. Unless that is caught, the interpreter takes over.
        catching = [each for each in instances if not each.is_runtime and _has(each.function.ops(), "catches")]
        self._guarded = {inner for each in catching for inner in reached_from(each)}

    def is_seen(self, source: Instance, granted: Order) -> bool:
        reached = [(source, False)]
        for generator, is_direct in reached:
            for consumer, step in self._consumers[generator]:
                if consumer in self._guarded:
                    return True
                if (order := step.generator.order) is Order.UNFINISHED:
                    if not is_direct or self._survey.of_function(generator.function).writes:
                        return True
                elif order not in (Order.FREE, granted):
                    if (yields := self._yields(consumer, step)) is None:
                        return True
                    if yields and (onward := (consumer, self._is_over_set(consumer, step))) not in reached:
                        reached.append(onward)
        return False

    def note_unfinished(self, loops: Sequence[Instance]) -> None:
        for loop in loops:
            for consumer, _ in self._consumers[loop]:
                consumer.must_finish = self._survey.of_function(consumer.function).may_raise

    def _is_over_set(self, instance: Instance, step: Step) -> bool:
        """Say whether a loop has made its own iterator of a set, so that nobody can go on with that."""
        makers = [op for op in instance.function.ops() if step.op.operands[0] in op.results and op.name == "call"]
        return any(self._survey.instances[op.detail].host is sets.AnySet.__iter__ for op in makers)

    def _yields(self, instance: Instance, step: Step) -> bool | None:
        """Say whether a loop yields, or return `None` if its turns are not independent."""
        if step.op not in self._turns:
            self._turns[step.op] = self._judge_turns(instance, step) if step.head else None
        return self._turns[step.op]

    def _judge_turns(self, instance: Instance, step: Step) -> bool | None:
        assert step.head
        turn, after = (reachable([start], [step.head]) for start in step.op.targets[:2])
        ways_out = {*after, *(block for block in turn if block.exit.name == "return")}
        if any(block.exit.name not in ("fail", "unreachable") for block in ways_out.intersection(turn)):
            return None
        ops = [op for block in (step.head, *turn) for op in block.ops]
        written = {result for op in ops for result in op.results}
        if not all(self._is_sum(each, ops) for each in Liveness(instance.function).at(step.head) if each in written):
            return None
        effects, yields = self._survey.of_blocks(turn, {}), _has(ops, "yield")
        if (source := step.generator.instance).host is not each_of:
            effects.reads |= self._survey.of_function(source.function).reads
        return None if (yields and effects.writes) or not _commute(effects) else yields

    def _is_sum(self, carried: Register, ops: Sequence[Op]) -> bool:
        """Say whether a variable only gathers integers, by one operation for which their order does not matter."""
        partial, size = {carried}, 0
        while len(partial) > size:
            size, uses = len(partial), [op for op in ops if not partial.isdisjoint(op.operands)]
            partial |= {op.results[op.name == "call"] for op in uses if len(op.results) > (op.name == "call")}
        kinds = {self._kind(op, partial) for op in uses if op.name != "move"}
        is_closed = all(op in uses for op in ops if not partial.isdisjoint(op.results))
        return is_closed and len(kinds) <= 1 and None not in kinds

    def _kind(self, op: Op, partial: set[Register]) -> Any:
        if len(op.operands) != 2 or partial.issuperset(op.operands):
            return None
        if op.name == "machine":
            is_taken_from = op.detail.startswith("llvm.ssub.with") and op.operands[0] in partial
            return "add" if is_taken_from or op.detail.startswith("llvm.sadd.with") else None
        if op.name == "call":
            callee = self._survey.instances[op.detail]
            is_plain = callee.parameters[:2] == (Record(tuple, (INT, INT)), Const(None))
            return callee.host if is_plain and callee.host in (FUNCTIONS[min], FUNCTIONS[max]) else None
        return op.name if op.name in ("and", "or", "xor") else None


def _has(ops: Any, name: str) -> bool:
    return any(op.name == name for op in ops)


def _commute(effects: Effects) -> bool:
    """Say whether all that is written is sets that only grow or only shrink, and that nothing looks at meanwhile."""
    ways: dict[int, Any] = {}
    for _, writer in effects.writes:
        if not writer:
            return False
        cell = writer.parameters[0].cell.root  # type: ignore[attr-defined]
        if writer.host is not sets.Set.discard and not _is_plain(writer.parameters[0]):
            return False
        if writer.host is not gather and (
            id(cell) in effects.reads or ways.setdefault(id(cell), writer.host) is not writer.host
        ):
            return False
    return True


def _is_plain(type: Type, outer: tuple[Type, ...] = ()) -> bool:
    """Say whether nothing tells equal values apart, as something does 1 and 1.0, or sets in two orders."""
    if isinstance(type, Ref):
        if not is_set(type):
            return type.cls.__eq__ is object.__eq__
        return SEEN not in type.cell.root.fields and (
            type in outer or _is_plain(form_of(type.cell).member, (*outer, type))
        )
    if len(kinds := members(type)) > 1:
        has_rivals = any(sum(issubclass(each.python_class, cls) for each in kinds) > 1 for cls in (int, str, tuple))
        return not has_rivals and all(_is_plain(each, outer) for each in kinds)
    if is_tuple(type):
        return type.cls.__eq__ is tuple.__eq__ and all(_is_plain(each, outer) for each in _items(type))
    return isinstance(type, Const) or issubclass(type.cls, Member) or _is_ranked(type)


def _is_ranked(type: Type) -> bool:
    """Say whether values have a total order, in which those that tie cannot be told apart."""
    if is_tuple(type):
        is_plain = all(getattr(type.cls, name) is getattr(tuple, name) for name in ("__eq__", "__lt__", "__gt__"))
        return is_plain and all(map(_is_ranked, _items(type)))
    return type is NEVER or type.python_class in (bool, int, str)


def _items(type: Type) -> Sequence[Type]:
    return [type.item] if isinstance(type, Run) else type.items  # type: ignore[attr-defined]


# Where the order is known not to matter.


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
    return any(each.host is each_of for each in reached_from(generator.instance))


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


for _function in (sum, min, max, sorted):
    intrinsic(_function)(_reducing(_function))
intrinsic(any)(_testing(True))
intrinsic(all)(_testing(False))
