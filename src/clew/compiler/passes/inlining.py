"""Copying small functions into their callers, and those that pass generators, so that `fusing` can see these whole."""

from collections.abc import Collection, Sequence

from clew.compiler.ir.code import GENERATOR, Block, Function, Op, Operand, Register, jump, moves

# A screen can follow only the tests that it sees, so more is inlined where there may be one.
MOST_OPS, MOST_SCREENED_OPS = 28, 160


def inline(function: Function, copyable: Collection[Function]) -> bool:
    """Say whether anything was inlined. Only the `copyable` can be: those that are finished, and begin no recursion."""
    most = MOST_SCREENED_OPS if "screened" in function.traits else MOST_OPS
    calls = [block for block in function.blocks if (op := block.ops[-1]).name == "call" and op.detail in copyable]
    calls = [block for block in calls if _is_worth_it(block.exit.detail, most)]
    for block in calls:
        call = block.exit
        blocks = copy_of(call.detail, call.operands)
        for copy in blocks:
            if (exit := copy.exit).name == "return":
                copy.ops[-1:] = [*moves(call.results[1:], exit.operands), jump(call.targets[0])]
            elif exit.name == "fail":
                copy.ops[-1:] = [*moves(call.results[:1], exit.operands), jump(call.targets[-1])]
        block.ops[-1] = jump(blocks[0])
        function.blocks += blocks
    return bool(calls)


def _is_worth_it(callee: Function, most_ops: int) -> bool:
    if any(block.ops[-1].name == "choice" for block in callee.blocks):
        return False
    if GENERATOR in callee.results or any(parameter.kind == GENERATOR for parameter in callee.parameters):
        return True
    # A pure call must stay one, to be dropped if it turns out that nobody wants its result.
    return not callee.traits & {"pure", "cold"} and sum(len(block.ops) for block in callee.blocks) <= most_ops


def copy_of(function: Function, arguments: Sequence[Operand]) -> list[Block]:
    """Return a function's blocks with new registers, and with these in place of its parameters."""
    words: dict[Operand, Operand] = dict(zip(function.parameters, arguments, strict=True))
    for op in function.ops():
        for result in op.results:
            words[result] = Register(result.kind)
    copies = {block: Block() for block in function.blocks}
    for block, copy in copies.items():
        copy.ops = [
            Op(
                op.name,
                [words[each] for each in op.results],  # type: ignore[misc]
                [words[each] if type(each) is Register else each for each in op.operands],
                op.detail,
                [copies[each] for each in op.targets],
            )
            for op in block.ops
        ]
    return list(copies.values())
