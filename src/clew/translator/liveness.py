"""How values move through a finished function.

A register or a slot is *live* at a block if some path from there reads it before writing it.
"""

from collections.abc import Iterable, Mapping

from clew.translator.ir import STORE, Block, Function, Instruction, Word

# Blocks that are taken to lead somewhere else than they do.
Detours = Mapping[Block, Block]


def effect(function: Function, instruction: Instruction) -> tuple[Word | None, Iterable[Word]]:
    """Return the register or slot that an instruction writes, and those that it reads."""
    if instruction.template == STORE and instruction.operands[1] in function.slots:
        return instruction.operands[1], instruction.operands[:1]
    return instruction.result, instruction.operands


def predecessors(function: Function, detours: Detours) -> dict[Block, list[Block]]:
    earlier: dict[Block, list[Block]] = {block: [] for block in function.blocks}
    for block in function.blocks:
        for successor in [detours[block]] if block in detours else block.successors:
            earlier[successor].append(block)
    return earlier


def liveness(function: Function, detours: Detours) -> dict[Block, set[Word]]:
    """Return what is live on entering each block, but for the registers of the entry, which are live everywhere."""
    blocks, before = function.blocks, predecessors(function, detours)
    changing = {each.result for block in blocks[1:] for each in block.body} | function.slots.keys()
    live: dict[Block, set[Word]] = {block: set() for block in blocks}
    written: dict[Block, set[Word | None]] = {block: set() for block in blocks}
    for block in blocks:
        for instruction in [*block.body, block.exit] if block.exit else block.body:
            result, operands = effect(function, instruction)
            live[block].update(word for word in operands if word in changing and word not in written[block])
            written[block].add(result)
    queue = list(blocks)
    while queue:
        block = queue.pop()
        for earlier in before[block]:
            if news := live[block] - written[earlier] - live[earlier]:
                live[earlier] |= news
                queue.append(earlier)
    return live


def derived(sources: Iterable[Word], steps: Iterable[tuple[Word | None, Iterable[Word]]]) -> set[Word]:
    """Return `sources` with all that is worked out from them, by steps that are given as `effect` gives them."""
    users: dict[Word, list[Word]] = {}
    for result, operands in steps:
        if result is not None:
            for operand in operands:
                users.setdefault(operand, []).append(result)
    queue = list(sources)
    reached = set(queue)
    for word in queue:
        news = [user for user in users.pop(word, ()) if user not in reached]
        reached.update(news)
        queue += news
    return reached
