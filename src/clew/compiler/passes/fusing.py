"""Running a generator in the function that makes it, where one `next` is all that is done with it.

The generator's code is copied once, and so is the loop that consumes it. A `yield` jumps to the loop's body, and
`next` jumps back. A *state* says where to: 0 at the start, 1 after the end, and then one for each `yield`.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from clew.compiler.ir.analysis import Liveness, reachable
from clew.compiler.ir.code import GENERATOR, WORD, Block, Function, Literal, Op, Operand, Register, jump, moves, word
from clew.compiler.passes.inlining import copy_of

FRESH, ENDED, FIRST_YIELD = 0, 1, 2


def fuse(function: Function, copyable: Collection[Function]) -> bool:
    """Say whether any generator was fused."""
    starts: dict[Block, set[Register]] = {}
    while found := _candidate(function, copyable):
        starts |= _fuse(function, *found)
    if starts:
        # No path really reads these before they are written, but where `next` has several ways to go, some seem to.
        function.blocks = reachable(function.blocks[:1])
        liveness = Liveness(function)
        for start in set(function.blocks).intersection(starts):
            unset = [register for register in liveness.at(start) if register in starts[start]]
            start.ops[:0] = moves(unset, [Literal(register.kind, 0) for register in unset])
    return bool(starts)


def _candidate(function: Function, copyable: Collection[Function]) -> tuple[Block, Op, Block] | None:
    made, uses = [], defaultdict[Operand, list[tuple[Block, Op]]](list)
    for block in function.blocks:
        for op in block.ops:
            if op.name == "generator" and op.detail in copyable:
                made.append((block, op))
            for operand in op.operands:
                if operand.kind == GENERATOR:
                    uses[operand].append((block, op))
    for block, op in made:
        if [use.name for _, use in uses[op.results[0]]] == ["next"]:
            return block, op, uses[op.results[0]][0][0]
    return None


def _fuse(function: Function, maker: Block, make: Op, head: Block) -> dict[Block, set[Register]]:
    state, step, place = Register(WORD), head.exit, maker.ops.index(make)
    arguments: list[Any] = [each if each.kind == GENERATOR else Register(each.kind) for each in make.operands]
    copies = [
        Op("move", [each], [given]) for each, given in zip(arguments, make.operands, strict=True) if each is not given
    ]
    rest = Block(*maker.ops[place + 1 :])
    start = Block(jump(rest))
    maker.ops[place:], head = [*copies, *moves([state], [word(FRESH)]), jump(start)], rest if head is maker else head
    item, ended, failed = (Block(jump(target)) for target in step.targets)
    blocks = copy_of(make.detail, arguments)
    own = {result for block in blocks for op in block.ops for result in op.results}
    ways = [blocks[0], ended]
    for block in blocks:
        if (exit := block.exit).name == "yield":
            block.ops[-1:] = [*moves([*step.results[1:], state], [*exit.operands, word(len(ways))]), jump(item)]
            ways.append(exit.targets[0])
        elif exit.name in ("return", "fail"):
            status = moves(step.results[:1], exit.operands) if exit.operands else []
            block.ops[-1:] = [*status, *moves([state], [word(ENDED)]), jump(failed if status else ended)]

    # Each way into the loop's head gets a copy of that, which knows the states that it can be in.
    states: dict[Block, list[int]] = defaultdict(list)
    for sources, entered in (([start], [FRESH]), ([ended, failed], [ENDED]), ([item], range(FIRST_YIELD, len(ways)))):
        for block in reachable(sources, [head, maker]):
            if head in block.ops[-1].targets:
                states[block] += entered
    can_copy = all(op.name == "move" and op.results[0].kind != GENERATOR for op in head.ops[:-1])
    heads: dict[tuple[int, ...], Block] = {}
    for block, known in states.items():
        numbers = tuple(known) if can_copy else tuple(sorted({each for found in states.values() for each in found}))
        if numbers not in heads:
            exit = (
                Op("switch", [], [state], numbers, [ways[each] for each in numbers]) if numbers else Op("unreachable")
            )
            before = (
                [Op(op.name, op.results, op.operands, op.detail) for op in head.ops[:-1]] if can_copy else head.ops[:-1]
            )
            heads[numbers] = Block(*before, jump(exit.targets[0]) if len(numbers) == 1 else exit)
        block.exit.targets = [heads[numbers] if target is head else target for target in block.exit.targets]
    function.blocks = reachable(function.blocks[:1])
    return {start: own}
