"""Finding the sets whose order can be seen. Only those need follow CPython's table.

The order of a generator's items is hidden from a loop whose turns are *independent*: it runs to its end, and no turn
leaves anything to a later one but a sum or the members of a set. If the loop yields, the question passes to the
generator that it is in. All sets begin with their order unseen, and the program is translated again as that is refuted.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from clew.compiler.front.consumers import is_plain
from clew.compiler.front.effects import Effects, Survey
from clew.compiler.front.unit import Instance, Step, Unit, reached_from
from clew.compiler.ir.analysis import Liveness, reachable
from clew.compiler.ir.code import Op, Register
from clew.compiler.ir.types import (
    INT,
    UNBOUND,
    Const,
    Order,
    Record,
    Type,
)
from clew.compiler.runtime import sets
from clew.compiler.runtime.forms import SEEN
from clew.compiler.runtime.members import each_of, gather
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
                order = step.generator.order
                if consumer in self._guarded and not (order is Order.FREE and generator is source):
                    return True
                if order is Order.UNFINISHED:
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
                effects = self._survey.of_function(consumer.function)
                consumer.is_unordered = not effects.writes and consumer not in self._guarded
                consumer.must_finish = consumer.is_unordered and effects.may_raise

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
        live = Liveness(instance.function).at(step.head)
        if not all(_is_unchanged(each, live, ops) or self._is_sum(each, ops) for each in live):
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
            is_of_two = callee.parameters[:2] == (Record(tuple, (INT, INT)), Const(None))
            return callee.host if is_of_two and callee.host in (FUNCTIONS[min], FUNCTIONS[max]) else None
        return op.name if op.name in ("and", "or", "xor") else None


def _has(ops: Any, name: str) -> bool:
    return any(op.name == name for op in ops)


def _is_unchanged(register: Register, live: Sequence[Register], ops: Sequence[Op]) -> bool:
    """Say whether all that a turn assigns to a register is the value that it had."""
    sources: list[Any] = [register]
    for source in sources:
        writers = [op for op in ops if source in op.results]
        if any(op.name != "move" for op in writers) or (source is not register and (source in live or not writers)):
            return False
        sources += {op.operands[0] for op in writers}.difference(sources)
    return True


def _commute(effects: Effects) -> bool:
    """Say whether all that is written is sets that only grow or only shrink, and that nothing looks at meanwhile."""
    ways: dict[int, Any] = {}
    for _, writer in effects.writes:
        if not writer:
            return False
        cell = writer.parameters[0].cell.root  # type: ignore[attr-defined]
        if writer.host is not sets.Set.discard and not is_plain(writer.parameters[0]):
            return False
        if writer.host is not gather and (
            id(cell) in effects.reads or ways.setdefault(id(cell), writer.host) is not writer.host
        ):
            return False
    return True
