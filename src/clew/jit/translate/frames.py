"""Suspending `children` at a `yield`, and resuming it.

The generator is written as ordinary code in the search's loop, with its variables in registers. Only when the
search goes down to a child are they pushed as a frame, and only those that are still *live*: that some path from
the `yield` reads before it writes. This step finds them, and writes the pushes and the pops.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from clew.jit.translate.flow import Flow
from clew.jit.translate.ir import INTEGER, POINTER, STORE, Block, Instruction, Word


@dataclass
class Suspension:
    """One `yield`. Each of `pushes` ends by saving a frame, and `resumption` is where the generator goes on."""

    resumption: Block
    pushes: list[Block] = field(default_factory=list)


def write_frames(flow: Flow, suspensions: list[Suspension], pop: Block, release: Callable[[], None]) -> int:
    """Write the pushes, and make `pop` resume the latest frame. Return the words in the largest frame.

    `release` gives back all that the generator has allocated. It is written wherever none of that is live.
    """
    live, allocated = _liveness(flow, suspensions), _allocated(flow)
    for suspension in suspensions:
        if not live[suspension.resumption] & allocated:
            with flow.inside(suspension.resumption):
                release()
    live = _liveness(flow, suspensions)
    kept = [sorted(live[suspension.resumption], key=lambda word: word.text) for suspension in suspensions]
    homes = _give_slots(flow, (word for words in kept for word in words))
    is_numbered = len(suspensions) > 1
    pops = []
    for number, (suspension, words) in enumerate(zip(suspensions, kept, strict=True)):
        slots = [homes.get(word, word) for word in words]
        for push in suspension.pushes:
            with flow.inside(push):
                frame = flow.get("frame")
                flow.store_words([*map(flow.load, slots), *[number] * is_numbered], frame)
                flow.set("frame", flow.offset(frame, len(slots) + is_numbered))
        pops.append(_write_pop(flow, slots, len(slots) + is_numbered, suspension.resumption))
    with flow.inside(pop):
        if is_numbered:
            flow.switch(flow.load(flow.offset(flow.get("frame"), -1), INTEGER), pops)
        elif pops:
            flow.jump(pops[0])
    return max(map(len, kept), default=0) + 1


def _write_pop(flow: Flow, slots: list[Word], size: int, resumption: Block) -> Block:
    block = flow.new_block()
    with flow.inside(block):
        frame = flow.offset(flow.get("frame"), -size)
        flow.set("frame", frame)
        for slot, word in zip(slots, flow.load_words(frame, [flow.slots[slot] for slot in slots]), strict=True):
            flow.store(word, slot)
        flow.jump(resumption)
    return block


def _instructions(block: Block) -> list[Instruction]:
    return [*block.body, block.exit] if block.exit else block.body


def _effect(flow: Flow, instruction: Instruction) -> tuple[Word | None, Iterable[Word]]:
    """Return the register or slot that an instruction writes, and those that it reads."""
    if instruction.template == STORE and instruction.operands[1] in flow.slots:
        return instruction.operands[1], instruction.operands[:1]
    return instruction.result, instruction.operands


def _liveness(flow: Flow, suspensions: list[Suspension]) -> dict[Block, set[Word]]:
    """Return what is live on entering each block, as the generator sees it: a push leads straight to its resumption."""
    changing = {each.result for block in flow.blocks[1:] for each in block.body} | flow.slots.keys()
    successors = {block: block.successors for block in flow.blocks}
    successors |= {push: [each.resumption] for each in suspensions for push in each.pushes}
    live: dict[Block, set[Word]] = {block: set() for block in flow.blocks}
    written: dict[Block, set[Word | None]] = {block: set() for block in flow.blocks}
    predecessors: dict[Block, list[Block]] = {block: [] for block in flow.blocks}
    for block in flow.blocks:
        for instruction in _instructions(block):
            result, operands = _effect(flow, instruction)
            live[block].update(word for word in operands if word in changing and word not in written[block])
            written[block].add(result)
        for successor in successors[block]:
            predecessors[successor].append(block)
    queue = list(flow.blocks)
    while queue:
        block = queue.pop()
        for earlier in predecessors[block]:
            if news := live[block] - written[earlier] - live[earlier]:
                live[earlier] |= news
                queue.append(earlier)
    return live


def _allocated(flow: Flow) -> set[Word]:
    """Return the registers and slots that may point to memory which this call of the generator allocated."""
    users: dict[Word, list[Word]] = {}
    for block in flow.blocks:
        for instruction in block.body:
            result, operands = _effect(flow, instruction)
            if result is not None and result.type == POINTER and flow.slots.get(result, POINTER) == POINTER:
                for operand in operands:
                    users.setdefault(operand, []).append(result)
    reached, queue = set(flow.allocations), list(flow.allocations)
    for word in queue:
        news = [user for user in users.pop(word, ()) if user not in reached]
        reached.update(news)
        queue += news
    return reached


def _give_slots(flow: Flow, words: Iterable[Word]) -> dict[Word, Word]:
    """Move these registers into slots, since a pop must write them and a register is written only once."""
    homes = {word: flow.slot(word.type) for word in dict.fromkeys(words) if word not in flow.slots}

    def reloaded(instruction: Instruction) -> Instruction:
        return instruction._replace(
            operands=[flow.load(homes[word]) if word in homes else word for word in instruction.operands]
        )

    for block in flow.blocks[1:]:
        instructions, block.body = block.body, []
        with flow.inside(block):
            for instruction in instructions:
                block.body.append(reloaded(instruction))
                if instruction.result in homes:
                    flow.store(instruction.result, homes[instruction.result])
            block.exit = block.exit and reloaded(block.exit)
    return homes
