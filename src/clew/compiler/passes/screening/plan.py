"""Which of a loop's blocks a screen can follow.

A value is *varying* if it depends on the loop's counter, and *uniform* otherwise. All the lanes of a screen take
one path. At a branch on a varying value it follows one side, and the lanes that go the other way drop out: as idle
if that side plainly leads back to the top, and otherwise to be kept.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

from clew.compiler.ir.code import BIT, DOUBLE, POINTER, WORD, WORD_BYTES, Block, Literal, Op, Operand, Register
from clew.compiler.passes.screening.loops import ADDITIONS, Loop, leading_to, name_of

INTRINSIC = re.compile(r"llvm\.(s(?:add|sub)\.with\.overflow|s(?:sub\.sat|min|max)|abs|ctpop|ctlz|fabs)\.([if]64)")
_LANE_WISE = {"move", "add", "add nuw nsw", "sub", "mul", "and", "or", "xor", "shl", "ashr", "lshr", "icmp", "select"}
_LANE_WISE |= {"zext", "sext", "trunc", "sitofp", "fadd", "fsub", "fmul", "fdiv", "fneg", "fcmp", "offset"}
# No processor has this for vectors of 64-bit integers.
_SCALAR_ONLY = {"llvm.smul.with.overflow.i64"}
_DIVISIONS = {"sdiv", "srem", "udiv", "urem"}
# Items that lie further apart, in words, are loaded faster one by one.
WIDEST_STRIDE = 3


class _Fate(Enum):
    IDLE = auto()
    KEPT = auto()
    OPEN = auto()


class Fork(NamedTuple):
    """A branch on a varying value: the condition of the lanes that go on, and whether the others are idle."""

    goes_on_if: bool
    rest_is_idle: bool


class Plan:
    """
    Attributes:
        may_leave: Whether a turn may end the loop, as `break` does.
        routes: The blocks to copy, each after those that always precede it, with the successors that are followed.
        strides: For some varying values, by how much they grow from turn to turn.
    """

    def __init__(self, loop: Loop, varying: set[Operand], may_leave: bool) -> None:
        self.loop, self.varying, self.may_leave = loop, varying, may_leave
        self.routes: dict[Block, list[Block]] = {}
        self.forks: dict[Block, Fork] = {}
        self.strides: dict[Any, int] = dict(loop.steps)


def make_plan(loop: Loop, carried: Collection[Register], tops: set[Block]) -> Plan | None:
    """Return `None` if no screen could tell idle turns from others. `carried` is what is live at the loop's top."""
    top, blocks, ops = loop.top, loop.blocks, [op for block in loop.blocks for op in block.ops]
    varying: set[Operand] = set(loop.steps)
    while more := {each for op in ops if not varying.isdisjoint(op.operands) for each in op.results} - varying:
        varying |= more
    # A screen looks at later turns before the earlier have run, so it must touch nothing that those may change.
    changing = {each for op in ops for each in op.results if each in carried and each not in loop.steps}

    def can_follow(op: Op) -> bool:
        words = [*op.operands, *op.results]
        if not changing.isdisjoint(words) or any(
            each.kind not in (WORD, BIT, DOUBLE, POINTER) for each in varying.intersection(words)
        ):
            return False
        if (name := name_of(op)) in _SCALAR_ONLY or name in _DIVISIONS:
            return varying.isdisjoint(words) and (name in _SCALAR_ONLY or _is_safe_divisor(op.operands[1]))
        return (
            op.detail.is_fixed
            if name == "load"
            else name in _LANE_WISE or name in ("jump", "branch") or bool(INTRINSIC.match(name))
        )

    exits = {target for block in blocks - {top} for target in block.exit.targets} - blocks
    may_leave = any(not _only_fails(block) for block in exits)
    if may_leave:  # An inner loop could be long, and its work for the later turns wasted.
        blocks = blocks - (tops - {top})
    pure = {block for block in blocks if all(map(can_follow, block.ops))}
    repeats = [block for block in loop.before if block in loop.blocks]
    while top in (pure := leading_to(repeats, loop.predecessors, top, pure)) and loop.limit not in varying:
        plan = Plan(loop, varying, may_leave)
        _route(plan, pure)
        if not (scattered := set(_find_strides(plan))):
            finds_idle = any(fork.rest_is_idle for fork in plan.forks.values()) or [top] in plan.routes.values()
            return plan if finds_idle and len(plan.forks) > 1 else None
        pure -= scattered
    return None


def _is_safe_divisor(divisor: Operand) -> bool:
    """The screen runs on when no lane is active, and then the test before a division may not have held."""
    return isinstance(divisor, Literal) and divisor.value > 0


def _only_fails(block: Block) -> bool:
    for _ in range(8):
        if block.exit.name == "jump":
            block = block.exit.targets[0]
    return block.exit.name in ("fail", "unreachable")


def _route(plan: Plan, pure: set[Block]) -> None:
    queue = [plan.loop.top]
    while queue:
        if (block := queue.pop()) in plan.routes or block not in pure:
            continue
        plan.routes[block] = list(block.exit.targets)
        if plan.varying.intersection(block.exit.operands):
            then, otherwise = (_fate(plan.loop.top, pure, block, holds) for holds in (True, False))
            holds = then is _Fate.OPEN or otherwise is _Fate.KEPT
            plan.forks[block] = Fork(holds, (otherwise if holds else then) is _Fate.IDLE)
            plan.routes[block] = [block.exit.targets[not holds]]
        queue += plan.routes[block]


def _fate(top: Block, pure: set[Block], fork: Block, holds: bool) -> _Fate:
    """Follow one side of a branch for as long as constants decide the way, as the result of `any` or `or` does."""
    known: dict[Operand, int] = {fork.exit.operands[0]: holds}
    for op in reversed(fork.ops[:-1]):
        if op.name == "xor" and op.results[0] in known and op.operands[1] == Literal(BIT, 1):
            known[op.operands[0]] = 1 - known[op.results[0]]
        elif (
            (op.name, op.detail) == ("icmp", "ne")
            and op.operands[1] == Literal(WORD, 0)
            and known.get(op.results[0]) == 0
        ):
            known[op.operands[0]] = 0
    block, seen = fork.exit.targets[not holds], {fork}
    while block is not top:
        if block not in pure:
            return _Fate.KEPT
        if block in seen:
            return _Fate.OPEN
        seen.add(block)
        for op in block.ops[:-1]:
            _fold(op, known)
        condition = _known(block.exit.operands[0], known) if block.exit.operands else True
        if condition is None:
            return _Fate.OPEN
        block = block.exit.targets[not condition]
    return _Fate.IDLE


def _known(operand: Operand, known: dict[Operand, int]) -> int | None:
    return operand.value if isinstance(operand, Literal) and isinstance(operand.value, int) else known.get(operand)


def _fold(op: Op, known: dict[Operand, int]) -> None:
    """Note what an operation writes, if that is plain from what is `known`, and otherwise forget its old value."""
    given = [_known(each, known) for each in op.operands]
    for result in op.results:
        known.pop(result, None)
    match op.name, op.detail, given:
        case "move" | "zext", _, [int(value)]:
            known[op.results[0]] = value
        case "xor", _, [int(left), int(right)]:
            known[op.results[0]] = left ^ right
        case "icmp", "ne", [int(left), int(right)]:
            known[op.results[0]] = left != right


def _find_strides(plan: Plan) -> Iterator[Block]:
    """Fill in the strides, and yield the blocks that load from addresses which have no small one."""
    strides = plan.strides
    writes = Counter(each for block in plan.routes for op in block.ops for each in op.results)
    for block in plan.routes:
        for op in block.ops[:-1]:
            if (result := op.results[0]) not in plan.varying or result in plan.loop.steps:
                continue
            given = [strides.get(operand) if operand in plan.varying else 0 for operand in op.operands]
            if op.name == "load":
                if (
                    op.operands[0] in plan.varying
                    or given[1] is None
                    or abs(given[1] * op.detail.stride) > WIDEST_STRIDE * WORD_BYTES
                ):
                    yield block
            elif writes[result] == 1 and (stride := _stride(op, given)) is not None:
                strides[result] = stride


def _stride(op: Op, given: list[int | None]) -> int | None:
    match name_of(op), given:
        case "move", [stride]:
            return stride
        case name, [int(left), int(right)] if name in ADDITIONS:
            return left + right
        case "sub" | "llvm.ssub.with.overflow.i64", [int(left), int(right)]:
            return left - right
        case "mul", [int(stride), 0] if isinstance(factor := op.operands[1], Literal):
            return int(stride * factor.value)
    return None
