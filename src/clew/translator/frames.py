"""Suspending `children` at a `yield`, and resuming it.

The generator is written as ordinary code in the search's loop, with its variables in registers. Only when the
search goes down to a child are they pushed as a frame, and only those that are still live. This step writes the
pushes and the pops.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from clew.translator.flow import Flow
from clew.translator.ir import INTEGER, POINTER, Block, Instruction, Word
from clew.translator.liveness import Detours, derived, effect, liveness


@dataclass
class Suspension:
    """One `yield`. Each of `pushes` ends by saving a frame, and `resumption` is where the generator goes on."""

    resumption: Block
    pushes: list[Block] = field(default_factory=list)


def detours(suspensions: list[Suspension]) -> Detours:
    """Return the flow as the generator sees it: a push leads straight to its resumption."""
    return {push: each.resumption for each in suspensions for push in each.pushes}


def write_frames(flow: Flow, suspensions: list[Suspension], pop: Block, release: Callable[[], None]) -> list[list[str]]:
    """Write the pushes, and make `pop` resume the latest frame. Return the words of each kind of frame.

    `release` gives back all that the generator has allocated. It is written wherever none of that is live.
    """
    live, allocated = liveness(flow, detours(suspensions)), _allocated(flow)
    for suspension in suspensions:
        if not live[suspension.resumption] & allocated:
            with flow.inside(suspension.resumption):
                release()
    live = liveness(flow, detours(suspensions))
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
    return [[flow.slots[homes.get(word, word)] for word in words] + [INTEGER] * is_numbered for words in kept]


def _write_pop(flow: Flow, slots: list[Word], size: int, resumption: Block) -> Block:
    block = flow.new_block()
    with flow.inside(block):
        frame = flow.offset(flow.get("frame"), -size)
        flow.set("frame", frame)
        for slot, word in zip(slots, flow.load_words(frame, [flow.slots[slot] for slot in slots]), strict=True):
            flow.store(word, slot)
        flow.jump(resumption)
    return block


def _allocated(flow: Flow) -> set[Word]:
    """Return the registers and slots that may point to memory which this call of the generator allocated."""
    steps = (effect(flow, instruction) for block in flow.blocks for instruction in block.body)
    return derived(
        flow.allocations,
        ((result, read) for result, read in steps if result and flow.slots.get(result, result.type) == POINTER),
    )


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
