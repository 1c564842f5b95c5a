"""What keeps machine code safe to run: a limit to recursion, and pointers that the collector can find."""

from collections.abc import Collection

from clew.compiler.ir.analysis import Liveness
from clew.compiler.ir.code import CONTEXT, GENERATOR, POINTER, WORD, Block, Function, Op, Register, jump, word
from clew.compiler.passes.frames import in_context


def limit_recursion(function: Function, descend: Function) -> None:
    for block in function.blocks:
        if block.exit.name in ("return", "fail"):
            calls, fewer = Register(WORD), Register(WORD)
            block.ops[-1:-1] = [
                Op("load", [calls], [CONTEXT, word(0)], in_context("calls")),
                Op("sub", [fewer], [calls, word(1)]),
                Op("store", [], [CONTEXT, word(0), fewer], in_context("calls")),
            ]
    failed = Block(Op("fail", [], [status := Register(WORD)]))
    function.blocks[:0] = [Block(Op("call", [status], [], descend, [function.blocks[0], failed])), failed]


def keep_pointers(function: Function, collecting: Collection[Function]) -> None:
    """Use each live pointer after each call that may collect. LLVM might else keep only an address that is near it."""
    if calls := [
        block.exit for block in function.blocks if block.exit.name == "call" and block.exit.detail in collecting
    ]:
        liveness = Liveness(function)
        for call in calls:
            live = liveness.at(call.targets[0])
            if kept := [each for each in live if each.kind in (POINTER, GENERATOR) and each not in call.results]:
                function.blocks.append(after := Block(Op("keep", [], kept), jump(call.targets[0])))
                call.targets = [after, *call.targets[1:]]
