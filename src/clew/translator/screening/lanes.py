"""The copy of a loop's tests in which each lane of a vector is one turn.

A lane is *active* until it drops out. Its values are then anything, so memory is read only for active lanes.
"""

from collections.abc import Iterable

from clew.translator.flow import Flow
from clew.translator.ir import (
    BIT,
    DOUBLE,
    FALSE,
    INTEGER,
    POINTER,
    STORE,
    TRUE,
    Block,
    Instruction,
    Word,
    word,
    zero,
)
from clew.translator.liveness import effect
from clew.translator.screening.plan import CASTS, INTRINSIC, Plan

LANES = 8
# The real loop may leave before it reaches a turn with a vast inner loop, so the screen must not wait for one.
MOST_INNER_TURNS = 256
_SUFFIXES = {INTEGER: "i64", DOUBLE: "f64", POINTER: "p0"}


def write_lanes(flow: Flow, plan: Plan, first: Word) -> Word:
    """Screen the turns from `first` on. Return the bits of those that are kept."""
    return _Copier(flow, plan).write(first)


def _vector(type: str, size: int = LANES) -> str:
    if type.startswith("{"):
        return "{" + ", ".join(_vector(part) for part in type[1:-1].split(", ")) + "}"
    return f"<{size} x {type}>"


def _listed(type: str, numbers: Iterable[int]) -> Word:
    items = [f"{type} {number}" for number in numbers]
    return Word(_vector(type, len(items)), f"<{', '.join(items)}>")


class _Copier:
    """A uniform value has a scalar copy, and a varying one a vector. One with a stride also has lane 0 as a scalar."""

    def __init__(self, flow: Flow, plan: Plan) -> None:
        self.flow, self.plan = flow, plan
        self.scalars: dict[Word, Word] = {}
        self.vectors: dict[Word, Word] = {}
        self.copies = {block: flow.new_block() for block in plan.routes}
        self.end = flow.new_block()
        self.active, self.idle = (
            flow.slot(_vector(BIT), self._spread(TRUE)),
            flow.slot(_vector(BIT), self._spread(FALSE)),
        )
        self.inner_turns = flow.slot(INTEGER, 0)

    def write(self, first: Word) -> Word:
        flow, plan, written = self.flow, self.plan, set()
        self._store(plan.scan.counter, first, flow.op("add", self._spread(first), _listed(INTEGER, range(LANES))))
        flow.jump(self.copies[plan.top])
        for block, copy in self.copies.items():
            flow.block = copy
            written.add(block)
            for instruction in block.body:
                self._copy(instruction)
            self._leave(block, written)
        flow.block = self.end
        kept = flow.op("xor", flow.load(self.idle), self._spread(TRUE))
        return flow.cast("zext", flow.cast("bitcast", kept, f"i{LANES}"), INTEGER)

    def _scalar(self, original: Word) -> Word:
        return self.scalars.get(original, original)

    def _lanes(self, original: Word) -> Word:
        return self.vectors[original] if original in self.plan.varying else self._spread(self._scalar(original))

    def _spread(self, scalar: Word) -> Word:
        type = _vector(scalar.type)
        if scalar.literal is not None:
            return Word(type, f"splat ({scalar})")
        return self._shuffled(self.flow.emit(type, "insertelement {0}, {1}, i32 0", zero(type), scalar), [0] * LANES)

    def _shuffled(self, vector: Word, places: list[int]) -> Word:
        """Pick the items at `places`. A place just past the end gives zero."""
        type = _vector(vector.type[:-1].partition(" x ")[2], len(places))
        return self.flow.emit(type, "shufflevector {0}, {1}, {2}", vector, zero(vector.type), _listed("i32", places))

    def _copy(self, instruction: Instruction) -> None:
        flow, plan, operands = self.flow, self.plan, instruction.operands
        result, _ = effect(flow, instruction)
        assert result
        has_scalar, has_vector = result not in plan.varying or result in plan.strides, result in plan.varying
        if instruction.template == STORE:
            if result is not plan.scan.counter:
                self._store(result, has_scalar and self._scalar(operands[0]), has_vector and self._lanes(operands[0]))
        elif instruction.opcode == "load" and operands[0] not in flow.slots:
            self._load(result, operands[0])
        else:
            if has_scalar:
                self.scalars[result] = flow.emit(result.type, instruction.template, *map(self._scalar, operands))
            if has_vector:
                self.vectors[result] = self._in_lanes(instruction, _vector(result.type))

    def _store(self, slot: Word, scalar: Word | bool, vector: Word | bool) -> None:
        for copies, value in ((self.scalars, scalar), (self.vectors, vector)):
            if isinstance(value, Word):
                copies[slot] = copies.get(slot) or self.flow.slot(value.type)
                self.flow.store(value, copies[slot])

    def _in_lanes(self, instruction: Instruction, type: str) -> Word:
        flow, operands = self.flow, instruction.operands
        if instruction.opcode == "load":
            return flow.load(self.vectors[operands[0]])
        if instruction.opcode in CASTS:
            return flow.cast(instruction.opcode, self._lanes(operands[0]), type)
        if call := INTRINSIC.search(instruction.template):
            arguments = [each if each.type == BIT else self._lanes(each) for each in operands]
            return flow.call(type, f"llvm.{call[1]}.v{LANES}{call[2]}", *arguments)
        return flow.emit(type, instruction.template, *map(self._lanes, operands))

    def _load(self, result: Word, address: Word) -> None:
        flow, stride = self.flow, self.plan.strides.get(address, 0)
        if stride == 0:
            flow.go_on_if(self._is_any_active(), self.end, likely=True)
            self.scalars[result] = flow.load(self._scalar(address), result.type)
            self.vectors[result] = self._spread(self.scalars[result])
            return
        lowest, size = min(0, stride * (LANES - 1)), abs(stride) * LANES
        places, type = [stride * lane - lowest for lane in range(LANES)], _vector(result.type, size)
        wanted = self._shuffled(
            flow.load(self.active), [places.index(at) if at in places else LANES for at in range(size)]
        )
        start, name = flow.offset(self._scalar(address), lowest), f"llvm.masked.load.v{size}{_SUFFIXES[result.type]}.p0"
        self.vectors[result] = self._shuffled(flow.call(type, name, start, word(8, "i32"), wanted, zero(type)), places)

    def _leave(self, block: Block, written: set[Block]) -> None:
        flow, routes = self.flow, self.plan.routes[block]
        assert block.exit
        if fork := self.plan.forks.get(block):
            condition = flow.emit(_vector(BIT), "freeze {0}", self._lanes(block.exit.operands[0]))
            going_on = flow.op("xor", condition, self._spread(word(not fork.goes_on_if, BIT)))
            if fork.rest_is_idle:
                self._add_idle(flow.op("and", flow.load(self.active), flow.op("xor", going_on, self._spread(TRUE))))
            flow.store(flow.op("and", flow.load(self.active), going_on), self.active)
        targets = [self._way_to(successor, written) for successor in routes]
        if len(targets) == 1:
            flow.jump(targets[0])
        else:
            flow.branch(self._scalar(block.exit.operands[0]), *targets)

    def _way_to(self, block: Block, written: set[Block]) -> Block:
        flow = self.flow
        if block not in written:
            return self.copies.get(block, self.end)
        with flow.inside(way := flow.new_block()):
            if block is self.plan.top:
                self._add_idle(flow.load(self.active))
                flow.jump(self.end)
            else:  # Every inner loop has such a jump to an earlier block.
                flow.store(turns := flow.op("add", flow.load(self.inner_turns), 1), self.inner_turns)
                may_go_on = flow.op("and", self._is_any_active(), flow.compare("slt", turns, MOST_INNER_TURNS))
                flow.go_on_if(may_go_on, self.end, likely=True)
                flow.jump(self.copies[block])
        return way

    def _add_idle(self, lanes: Word) -> None:
        self.flow.store(self.flow.op("or", self.flow.load(self.idle), lanes), self.idle)

    def _is_any_active(self) -> Word:
        return self.flow.call(BIT, f"llvm.vector.reduce.or.v{LANES}i1", self.flow.load(self.active))
