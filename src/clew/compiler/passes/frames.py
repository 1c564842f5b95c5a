"""Saving live registers in memory: for generators that could not be fused, and for choice points."""

from collections.abc import Callable, Sequence
from typing import Any

from clew.compiler.ir.analysis import Liveness, writes
from clew.compiler.ir.code import (
    BIT,
    CONTEXT,
    GENERATOR,
    POINTER,
    WORD,
    WORD_BYTES,
    Access,
    Block,
    Function,
    Op,
    Operand,
    Register,
    jump,
    word,
    words_in,
)
from clew.compiler.passes.fusing import ENDED, FIRST_YIELD, FRESH
from clew.compiler.runtime import memory
from clew.compiler.runtime.context import EXHAUSTED, FRAME_SHIFT, Context

Runtime = Callable[[Any], Function]


def in_context(name: str) -> Access:
    return Access(0, getattr(Context, name).offset, ("Context", name))


def _save(frame: Operand, offset: int, saved: Operand) -> list[Op]:
    wide = Register(WORD) if saved.kind == BIT else saved
    store = Op("store", [], [frame, word(0), wide], Access(0, offset * WORD_BYTES, "frame"))
    return [store] if wide is saved else [Op("zext", [wide], [saved]), store]  # type: ignore[list-item]


def _restore(frame: Operand, offset: int, saved: Register) -> list[Op]:
    wide = Register(WORD) if saved.kind == BIT else saved
    load = Op("load", [wide], [frame, word(0)], Access(0, offset * WORD_BYTES, "frame"))
    return [load] if wide is saved else [load, Op("trunc", [saved], [wide])]


def _offsets(registers: Sequence[Register], first: int) -> tuple[dict[Register, int], int]:
    offsets = {}
    for register in dict.fromkeys(registers):
        offsets[register], first = first, first + words_in(register.kind)
    return offsets, first


def suspend_on_heap(functions: Sequence[Function], runtime: Runtime) -> None:
    """Make each generator a function that resumes a frame: its state, its arguments, and what it keeps."""
    layouts = {}
    for function in (each for each in functions if "generator" in each.traits):
        liveness = Liveness(function)
        live = {block: liveness.at(block.exit.targets[0]) for block in function.blocks if block.exit.name == "yield"}
        layouts[function] = (
            *_offsets([*function.parameters, *(each for kept in live.values() for each in kept)], 1),
            live,
        )
    for function in functions:
        for block in function.blocks:
            if make := next((op for op in block.ops if op.name == "generator"), None):
                function.blocks += _write_making(block, make, *layouts[make.detail][:2], runtime)
            elif block.exit.name == "next":
                function.blocks.append(_write_next(block))
    for function, (offsets, _, live) in layouts.items():
        _write_resuming(function, offsets, {_last_of(block, function): kept for block, kept in live.items()}, runtime)


def _last_of(block: Block, function: Function) -> Block:
    """Return the part of a block that has its `yield`, now that it may have been split."""
    while block.exit.name != "yield":
        block = block.exit.targets[0]
    return block


def _write_making(block: Block, make: Op, offsets: dict[Register, int], size: int, runtime: Runtime) -> list[Block]:
    status, address, frame, place = Register(WORD), Register(WORD), make.results[0], block.ops.index(make)
    saves = (op for pair in zip(make.operands, offsets.values(), strict=False) for op in _save(frame, pair[1], pair[0]))
    rest = Block(Op("inttoptr", [frame], [address]), *_save(frame, 0, word(FRESH)), *saves, *block.ops[place + 1 :])
    failed = Block(Op("fail", [], [status]))
    sizes = [word(size), word(WORD_BYTES), word(memory.HAS_POINTERS)]
    block.ops[place:] = [Op("call", [status, address], sizes, runtime(memory.allocate), [rest, failed])]
    return [rest, failed]


def _write_next(block: Block) -> Block:
    step, has_ended = block.exit, Register(BIT)
    item, *others = step.targets
    test = Block(
        Op("icmp", [has_ended], [step.results[0], word(EXHAUSTED)], "eq"), Op("branch", [], [has_ended], None, others)
    )
    block.ops[-1] = Op("call", step.results, step.operands, step.detail, [item, test])
    return test


def _write_resuming(
    function: Function, offsets: dict[Register, int], live: dict[Block, list[Register]], runtime: Runtime
) -> None:
    frame, state, address = Register(GENERATOR), Register(WORD), Register(WORD)

    def resuming(registers: Sequence[Register], target: Block) -> Block:
        return Block(*(op for each in registers for op in _restore(frame, offsets[each], each)), jump(target))

    for block in function.blocks:
        if block.exit.name == "return":
            block.ops[-1] = Op("fail", [], [word(EXHAUSTED)])
    ways = [resuming(function.parameters, function.blocks[0]), Block(Op("fail", [], [word(EXHAUSTED)]))]
    for number, (block, kept) in enumerate(live.items(), FIRST_YIELD):
        exit = block.ops.pop()
        ways.append(resuming(kept, exit.targets[0]))
        block.ops += [
            *_save(frame, 0, word(number)),
            *(op for each in kept for op in _save(frame, offsets[each], each)),
        ]
        function.blocks.append(leave := Block(Op("return", [], exit.operands)))
        block.ops.append(Op("call", [Register(WORD)], [address], runtime(memory.remember), [leave]))
    entry = Block(*_restore(frame, 0, state), *_save(frame, 0, word(ENDED)), Op("ptrtoint", [address], [frame]))
    entry.ops.append(Op("switch", [], [state], range(len(ways)), ways))
    function.blocks, function.parameters, function.may_fail = [entry, *ways, *function.blocks], [frame], True
    function.traits -= {"generator"}


def write_choices(function: Function) -> None:
    """A frame has the pointers, then the other words, and last a *trailer*: its number, size and count of pointers.

    What is written only in the function's first block is not saved, since every call works that out again.
    """
    choices = [block for block in function.blocks if block.exit.name == "choice"]
    if not any(block.exit.name in ("choice", "backtrack") for block in function.blocks):
        return
    liveness, written, top = Liveness(function), writes(function), in_context("frame")
    early = {*function.parameters, *(result for op in function.blocks[0].ops for result in op.results)}
    end, trailer, pops = Register(POINTER), Register(WORD), {}
    for number, block in enumerate(choices):
        onward, resumption = block.exit.targets
        kept = [each for each in liveness.at(resumption) if each not in early or written[each] > 1]
        pointers = [each for each in kept if each.kind in (POINTER, GENERATOR)]
        offsets, size = _offsets(pointers + kept, 0)
        code = number + (size + 1 << FRAME_SHIFT) + (len(pointers) << 2 * FRAME_SHIFT)
        frame, above, below = (Register(POINTER) for _ in range(3))
        block.ops[-1:] = [
            Op("load", [frame], [CONTEXT, word(0)], top),
            *(op for each, offset in offsets.items() for op in _save(frame, offset, each)),
            *_save(frame, size, word(code)),
            Op("offset", [above], [frame, word((size + 1) * WORD_BYTES)]),
            Op("store", [], [CONTEXT, word(0), above], top),
            jump(onward),
        ]
        pops[code] = Block(
            Op("offset", [below], [end, word(-(size + 1) * WORD_BYTES)]),
            Op("store", [], [CONTEXT, word(0), below], top),
            *(op for each, offset in offsets.items() for op in _restore(below, offset, each)),
            jump(resumption),
        )
    pop = Block(Op("load", [end], [CONTEXT, word(0)], top), *_restore(end, -1, trailer))
    pop.ops.append(Op("switch", [], [trailer], list(pops), list(pops.values())) if pops else Op("unreachable"))
    for block in function.blocks:
        if block.exit.name == "backtrack":
            block.ops[-1] = jump(pop)
    function.blocks += [pop, *pops.values()]
