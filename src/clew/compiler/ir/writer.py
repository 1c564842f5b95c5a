"""Writing operations at the end of a block."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from clew.compiler.ir.code import BIT, DOUBLE, Block, Function, Literal, Op, Operand, Register


class Writer:
    def __init__(self, function: Function) -> None:
        self.function, self.block = function, function.blocks[0]

    def new_block(self, *ops: Op) -> Block:
        self.function.blocks.append(block := Block(*ops))
        return block

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        outer, self.block = self.block, block
        try:
            yield
        finally:
            self.block = outer

    def emit(self, name: str, kind: str, *operands: Operand, detail: Any = None) -> Register:
        self.block.ops.append(Op(name, [result := Register(kind)], operands, detail))
        return result

    def do(self, name: str, *operands: Operand, detail: Any = None, results: Sequence[Register] = ()) -> None:
        self.block.ops.append(Op(name, results, operands, detail))

    def put(self, register: Register, operand: Operand) -> Register:
        self.block.ops.append(Op("move", [register], [operand]))
        return register

    def op(self, name: str, left: Operand, right: Operand | int) -> Register:
        return self.emit(name, left.kind, left, Literal(left.kind, right) if isinstance(right, int) else right)

    def compare(self, predicate: str, left: Operand, right: Operand | int) -> Operand:
        right = Literal(left.kind, right) if isinstance(right, int) else right
        return self.emit("fcmp" if left.kind == DOUBLE else "icmp", BIT, left, right, detail=predicate)

    def negate(self, bit: Operand) -> Operand:
        return Literal(BIT, 1 - bit.value) if isinstance(bit, Literal) else self.op("xor", bit, 1)

    def select(self, bit: Operand, then: Operand, otherwise: Operand) -> Operand:
        return then if then == otherwise else self.emit("select", then.kind, bit, then, otherwise)

    def go(
        self, target: Block, bit: Operand | None = None, otherwise: Block | None = None, *, likely: bool = False
    ) -> None:
        """End the block with a jump or a branch, and go on writing in `target`."""
        if bit and otherwise:
            self.block.ops.append(Op("branch", (), [bit], "likely" if likely else None, [target, otherwise]))
        else:
            self.block.ops.append(Op("jump", targets=[target]))
        self.block = target
