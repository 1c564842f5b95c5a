"""Loops whose top leaves unless a counter is below a limit."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from clew.compiler.ir.analysis import predecessors, reachable
from clew.compiler.ir.code import WORD, Block, Function, Literal, Op, Operand, Register

ADDITIONS = ("add", "add nuw nsw", "llvm.sadd.with.overflow.i64")


class Loop(NamedTuple):
    """`steps` has the registers that grow by so much in every turn. `counter` is one of them, and grows by 1."""

    top: Block
    blocks: set[Block]
    before: list[Block]
    predecessors: Mapping[Block, list[Block]]
    counter: Register
    limit: Operand
    steps: dict[Register, int]


def name_of(op: Op) -> str:
    return str(op.detail if op.name == "machine" else op.name)


def leading_to(
    ends: Iterable[Block], before: Mapping[Block, list[Block]], top: Block, within: set[Block]
) -> set[Block]:
    """Return the blocks from which one of `ends` can be reached in the same turn, without leaving `within`."""
    reached, queue = set(), list(ends)
    for block in queue:
        if block in within and block not in reached:
            reached.add(block)
            queue += () if block is top else before[block]
    return reached


def counted_loops(function: Function) -> list[Loop]:
    """Return them outermost first. The function's blocks must be in reverse postorder."""
    order, before, found = {block: number for number, block in enumerate(function.blocks)}, predecessors(function), []
    for top in function.blocks:
        repeats = [block for block in before[top] if order[block] >= order[top]]
        test = top.ops[-2] if repeats and len(top.ops) > 1 and top.exit.name == "branch" else None
        if not test or (test.name, test.detail, list(test.results)) != ("icmp", "slt", list(top.exit.operands)):
            continue
        blocks = leading_to(repeats, before, top, set(order))
        copies = {op.results[0]: op.operands[0] for op in top.ops if op.name == "move"}
        if function.blocks[0] not in blocks and top.exit.targets[1] not in blocks:
            steps = _steps(top, blocks, copies)
            if steps.get(counter := copies.get(test.operands[0])) == 1:  # type: ignore[arg-type]
                found.append(Loop(top, blocks, before[top], before, counter, test.operands[1], steps))  # type: ignore[arg-type]
    return found


def _steps(top: Block, blocks: set[Block], copies: dict[Register, Operand]) -> dict[Register, int]:
    writes: dict[Operand, list[tuple[Block, Op]]] = defaultdict(list)
    for block in blocks:
        for op in block.ops:
            for result in op.results:
                writes[result].append((block, op))

    def step(op: Op, copy: Register) -> int | None:
        if op.name == "move" and len(sources := writes.get(op.operands[0], [])) == 1:
            op = sources[0][1]
        is_step = name_of(op) in ADDITIONS and op.operands[0] is copy and isinstance(op.operands[1], Literal)
        return op.operands[1].value if is_step else None  # type: ignore[union-attr]

    steps = {}
    for copy, register in copies.items():
        found = {step(op, copy) for _, op in writes.get(register, ())}
        stepping = {block for block, _ in writes.get(register, ())}
        if len(found) == 1 and None not in found and len(writes[copy]) == 1 and register.kind == WORD:
            outside = {target for block in blocks for target in block.exit.targets} - blocks
            if top not in stepping and top not in reachable(top.exit.targets, stepping | outside):
                steps[register] = found.pop()
    return steps  # type: ignore[return-value]
