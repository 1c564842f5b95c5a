"""The copy of a loop's tests in which each lane of a vector is one turn.

A lane is *active* until it drops out. Its values are then anything, so only the pages of active lanes are read.
"""

from collections.abc import Iterable

from clew.compiler.ir.code import (
    BIT,
    DOUBLE,
    FALSE,
    POINTER,
    TRUE,
    WORD,
    WORD_BYTES,
    Block,
    Literal,
    Op,
    Operand,
    Register,
    word,
)
from clew.compiler.ir.writer import Writer
from clew.compiler.llvm import machine
from clew.compiler.passes.screening.plan import INTRINSIC, Plan

LANES, PAGE_BYTES = 8, 4096
# The real loop may leave before it reaches a turn with a vast inner loop, so the screen must not wait for one.
MOST_INNER_TURNS = 256
_SUFFIXES = {WORD: "i64", DOUBLE: "f64", POINTER: "p0"}


def write_lanes(code: Writer, plan: Plan, ahead: Operand) -> Operand:
    """Screen the turns from so many after the present one. Return the bits of those that are kept."""
    return _Copier(code, plan).write(ahead)


def _vector(kind: str, size: int = LANES) -> str:
    return f"<{size} x {kind}>"


def _listed(kind: str, numbers: Iterable[int]) -> Literal:
    items = [f"{kind} {number}" for number in numbers]
    return Literal(_vector(kind, len(items)), f"<{', '.join(items)}>")


class _Copier:
    """A uniform value has a scalar copy, and a varying one a vector. One with a stride also has lane 0 as a scalar."""

    def __init__(self, code: Writer, plan: Plan) -> None:
        self.code, self.plan = code, plan
        written = [*plan.loop.steps, *(each for block in plan.routes for op in block.ops for each in op.results)]
        self.scalars: dict[Operand, Register] = {each: Register(each.kind) for each in written}
        self.vectors: dict[Operand, Register] = {each: Register(_vector(each.kind)) for each in written}
        self.copies, self.end = {block: code.new_block() for block in plan.routes}, code.new_block()
        self.active, self.idle = (code.put(Register(_vector(BIT)), self._spread(each)) for each in (TRUE, FALSE))
        self.inner_turns = code.put(Register(WORD), word(0))

    def write(self, ahead: Operand) -> Operand:
        code, plan, written = self.code, self.plan, set()
        for register, step in plan.loop.steps.items():
            first = code.put(self.scalars[register], code.op("add", register, code.op("mul", ahead, step)))
            code.put(
                self.vectors[register], code.op("add", self._spread(first), _listed(WORD, range(0, step * LANES, step)))
            )
        code.go(self.copies[plan.loop.top])
        for block, code.block in self.copies.items():
            written.add(block)
            for op in block.ops[:-1]:
                if op.results[0] not in plan.loop.steps:
                    self._copy(op)
            self._leave(block, written)
        code.block = self.end
        kept = code.op("xor", self.idle, self._spread(TRUE))
        return code.emit("zext", WORD, code.emit("bitcast", f"i{LANES}", kept))

    def _scalar(self, original: Operand) -> Operand:
        return self.scalars.get(original, original)

    def _lanes(self, original: Operand) -> Operand:
        return self.vectors[original] if original in self.plan.varying else self._spread(self._scalar(original))

    def _spread(self, scalar: Operand) -> Operand:
        kind = _vector(scalar.kind)
        return self._shuffled(self.code.emit("insertelement", kind, Literal(kind, 0), scalar, word(0)), [0] * LANES)

    def _shuffled(self, vector: Operand, places: list[int]) -> Operand:
        """Pick the items at `places`. A place just past the end gives zero."""
        kind = _vector(vector.kind[:-1].partition(" x ")[2], len(places))
        return self.code.emit("shufflevector", kind, vector, Literal(vector.kind, 0), _listed("i32", places))

    def _copy(self, op: Op) -> None:
        code, plan, result = self.code, self.plan, op.results[0]
        if op.name == "load":
            return self._load(op)
        if result not in plan.varying or result in plan.strides:
            code.do(
                op.name,
                *map(self._scalar, op.operands),
                detail=op.detail,
                results=[self.scalars[each] for each in op.results],
            )
        if result in plan.varying:
            call = INTRINSIC.match(op.detail) if op.name == "machine" else None
            operands = [each if call and each.kind == BIT else self._lanes(each) for each in op.operands]
            detail = f"llvm.{call[1]}.v{LANES}{call[2]}" if call else op.detail
            code.do(op.name, *operands, detail=detail, results=[self.vectors[each] for each in op.results])
        return None

    def _load(self, op: Op) -> None:
        code, (result,), access = self.code, op.results, op.detail
        base, index = map(self._scalar, op.operands)
        if not (stride := self.plan.strides.get(op.operands[1], 0) * access.stride // WORD_BYTES):
            code.go(code.new_block(), self._is_any_active(), self.end, likely=True)
            code.do("load", base, index, detail=access, results=[self.scalars[result]])
            if result in self.plan.varying:
                code.put(self.vectors[result], self._spread(self.scalars[result]))
            return
        lowest, size = min(0, stride * (LANES - 1)), abs(stride) * LANES
        places, kind = [stride * lane - lowest for lane in range(LANES)], _vector(result.kind, size)
        offset = code.op("add", code.op("mul", index, access.stride), access.offset + lowest * WORD_BYTES)
        start = code.emit("offset", POINTER, base, offset)
        if machine.has_masked_loads():
            wanted = self._shuffled(self.active, [places.index(at) if at in places else LANES for at in range(size)])
            name, alignment = f"llvm.masked.load.v{size}{_SUFFIXES[result.kind]}.p0", Literal("i32", WORD_BYTES)
            loaded = code.emit("machine", kind, start, alignment, wanted, Literal(kind, 0), detail=name)
        else:  # A page that holds an active lane's item can all be read. At its edge, the screen gives way to the loop.
            within = code.op("and", code.emit("ptrtoint", WORD, start), PAGE_BYTES - 1)
            fits = code.compare("sle", within, PAGE_BYTES - size * WORD_BYTES)
            code.go(code.new_block(), code.op("and", fits, self._is_any_active()), self.end, likely=True)
            loaded = code.emit("load", kind, start, word(0), detail=access._replace(stride=0, offset=0))
        code.put(self.vectors[result], self._shuffled(loaded, places))

    def _leave(self, block: Block, written: set[Block]) -> None:
        code, routes = self.code, self.plan.routes[block]
        if fork := self.plan.forks.get(block):
            condition = code.emit("freeze", _vector(BIT), self._lanes(block.exit.operands[0]))
            going_on = condition if fork.goes_on_if else code.op("xor", condition, self._spread(TRUE))
            if fork.rest_is_idle:
                self._add_idle(code.op("and", self.active, code.op("xor", going_on, self._spread(TRUE))))
            code.put(self.active, code.op("and", self.active, going_on))
        targets = [self._way_to(successor, written) for successor in routes]
        if len(targets) == 1:
            code.go(targets[0])
        else:
            code.go(targets[0], code.emit("freeze", BIT, self._scalar(block.exit.operands[0])), targets[1])

    def _way_to(self, block: Block, written: set[Block]) -> Block:
        code = self.code
        if block not in written:
            return self.copies.get(block, self.end)
        with code.inside(way := code.new_block()):
            if block is self.plan.loop.top:
                self._add_idle(self.active)
                code.go(self.end)
            else:  # Every inner loop has such a jump to an earlier block.
                code.put(self.inner_turns, code.op("add", self.inner_turns, 1))
                may_go_on = code.op(
                    "and", self._is_any_active(), code.compare("slt", self.inner_turns, MOST_INNER_TURNS)
                )
                code.go(self.copies[block], may_go_on, self.end, likely=True)
        return way

    def _add_idle(self, lanes: Operand) -> None:
        self.code.put(self.idle, self.code.op("or", self.idle, lanes))

    def _is_any_active(self) -> Operand:
        return self.code.emit("machine", BIT, self.active, detail=f"llvm.vector.reduce.or.v{LANES}i1")
