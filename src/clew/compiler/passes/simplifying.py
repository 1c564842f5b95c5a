"""Removing what has no effect: copies, jumps to jumps, blocks that nothing leads to, and results that nobody reads."""

from collections import Counter, defaultdict

from clew.compiler.ir.analysis import reachable, writes
from clew.compiler.ir.code import Block, Function, Late, Literal, Op, Operand, Register, jump


def simplify(function: Function) -> None:
    _propagate(function)
    _straighten(function)
    if _drop_unused(function):
        _straighten(function)
    function.may_fail = any(block.ops[-1].name == "fail" for block in function.blocks)


def _propagate(function: Function) -> None:
    """Read the source of each copy in its place, where neither is ever written again."""
    function.blocks = reachable(function.blocks[:1])
    written = writes(function)
    copies: dict[Register, Operand] = {}
    for block in function.blocks:
        kept = []
        for op in block.ops:
            op.operands = operands = [
                copies.get(each, each)
                if type(each) is Register
                else Literal(each.kind, each.compute())
                if type(each) is Late
                else each
                for each in op.operands
            ]
            if (
                op.name == "move"
                and written[op.results[0]] == 1
                and (type(operands[0]) is not Register or written[operands[0]] == 1)
            ):
                copies[op.results[0]] = operands[0]
            else:
                kept.append(op)
        block.ops = kept


def _straighten(function: Function) -> None:
    for block in function.blocks:
        exit = block.ops[-1]
        if exit.name == "branch" and isinstance(bit := exit.operands[0], Literal):
            block.ops[-1] = exit = jump(exit.targets[not bit.value])
        elif exit.name == "call" and not exit.detail.may_fail:
            exit.targets = exit.targets[:1]
        exit.targets = list(map(_past_jumps, exit.targets))
    function.blocks = reachable(function.blocks[:1])
    entries = Counter(target for block in function.blocks for target in block.ops[-1].targets)
    entries[function.blocks[0]] += 1
    joined = set()
    for block in function.blocks:
        while block not in joined and (exit := block.ops[-1]).name == "jump" and entries[exit.targets[0]] == 1:
            block.ops[-1:] = exit.targets[0].ops
            joined.add(exit.targets[0])
    function.blocks = [block for block in function.blocks if block not in joined]


def _past_jumps(block: Block) -> Block:
    for _ in range(8):  # It may be an endless loop.
        if block.ops[0].name != "jump":
            break
        block = block.ops[0].targets[0]
    return block


def _is_droppable(op: Op) -> bool:
    return "pure" in op.detail.traits if op.name == "call" else bool(op.results) and not op.targets


def _drop_unused(function: Function) -> bool:
    """Say whether any call was dropped."""
    sources: dict[Operand, list[Op]] = defaultdict(list)
    needed = []
    for op in function.ops():
        if not _is_droppable(op):
            needed.append(op)
        else:
            for result in op.results[op.name == "call" :]:
                sources[result].append(op)
    for op in needed:
        for operand in op.operands:
            if type(operand) is Register and operand in sources:
                needed += sources.pop(operand)
    kept, has_dropped = set(needed), False
    for block in function.blocks:
        exit = block.ops[-1]
        block.ops = [op for op in block.ops if op in kept]
        if exit not in kept:
            block.ops.append(jump(exit.targets[0]))
            has_dropped = True
    return has_dropped
