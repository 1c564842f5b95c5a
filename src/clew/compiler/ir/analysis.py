"""Facts about the flow of a function."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import Any

from clew.compiler.ir.code import Block, Function, Register


def reachable(starts: Iterable[Block], barriers: Collection[Block] = ()) -> list[Block]:
    """Return the blocks that can be reached without entering a barrier, in reverse postorder."""
    order: list[Block] = []
    seen, stack = set(barriers), [(None, iter(starts))]
    while stack:
        for target in stack[-1][1]:
            if target not in seen:
                seen.add(target)
                stack.append((target, reversed(target.ops[-1].targets)))  # type: ignore[arg-type]
                break
        else:
            order.append(stack.pop()[0])  # type: ignore[arg-type]
    return order[-2::-1]


def callees(function: Function) -> list[Function]:
    return [op.detail for op in function.ops() if op.name in ("call", "generator", "next")]


def callees_first(
    entry: Function, prepare: Callable[[Function], object] = bool, done: Any = ()
) -> tuple[list[Function], list[Function]]:
    """Return the functions that `entry` reaches, and enough of them that every recursion passes through one."""
    order: dict[Function, None] = {}
    recursive: dict[Function, None] = {}
    active = set()

    def visit(function: Function) -> None:
        if function in active:
            recursive[function] = None
        elif function not in order and function not in done:
            active.add(function)
            prepare(function)
            for callee in callees(function):
                visit(callee)
            active.remove(function)
            order[function] = None

    visit(entry)
    return list(order), list(recursive)


def predecessors(function: Function) -> dict[Block, list[Block]]:
    before: dict[Block, list[Block]] = defaultdict(list)
    for block in function.blocks:
        for target in block.ops[-1].targets:
            before[target].append(block)
    return before


def writes(function: Function) -> Counter[Register]:
    """Count the places at which each register is written."""
    written = [result for block in function.blocks for op in block.ops for result in op.results]
    return Counter(function.parameters + written)


class Liveness:
    """Which registers may be read again before they are written."""

    def __init__(self, function: Function) -> None:
        self._registers = list(writes(function))
        bits = {register: 1 << number for number, register in enumerate(self._registers)}
        self._live: dict[Block, int] = {}
        steps = []
        for block in reversed(function.blocks):
            read = written = 0
            for op in reversed(block.ops):
                for result in op.results:
                    read, written = read & ~bits[result], written | bits[result]
                for operand in op.operands:
                    if type(operand) is Register:
                        read |= bits[operand]
            self._live[block] = read
            steps.append((block, ~written, block.ops[-1].targets))
        live, has_grown = self._live, True
        while has_grown:
            has_grown = False
            for block, kept, targets in steps:
                now = before = live[block]
                for target in targets:
                    now |= live[target] & kept
                if now != before:
                    live[block], has_grown = now, True

    def at(self, block: Block) -> list[Register]:
        """Return those that are live at the start of a block, in a fixed order."""
        found, bits = [], self._live[block]
        while bits:
            found.append(self._registers[(bits & -bits).bit_length() - 1])
            bits &= bits - 1
        return found
