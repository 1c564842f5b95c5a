"""Which of a loop's blocks a screen can follow.

A value is *varying* if it depends on the loop's counter, and *uniform* otherwise. All the lanes of a screen take
one path. At a branch on a varying value it follows one side, and the lanes that go the other way drop out: as idle
if that side plainly leads back to the top, and otherwise to be kept.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from clew.translator.flow import Flow, Scan
from clew.translator.ir import STORE, Block, Instruction, Word
from clew.translator.liveness import derived, effect

CASTS = frozenset({"zext", "sext", "trunc", "sitofp", "fpext", "fptrunc"})
INTRINSIC = re.compile(r"@llvm\.(s(?:add|sub)\.with\.overflow|abs|ctpop|ctlz|fabs)\.([if]64)\(")
_LANE_WISE = CASTS | {"add", "sub", "mul", "and", "or", "xor", "shl", "ashr", "lshr", "icmp", "select"}
_LANE_WISE |= {"fadd", "fsub", "fmul", "fdiv", "fneg", "fcmp", "extractvalue", "getelementptr"}
# No processor has these for vectors of 64-bit integers.
_SCALAR_ONLY = re.compile(r"^(sdiv|srem|udiv) |@llvm\.smul\.with\.overflow")
_WORD_OFFSET = re.compile(r"getelementptr (?:i64|double|\[(\d+) x i64\]),")
# Items that lie further apart, in words, are loaded faster one by one.
WIDEST_STRIDE = 3

Predecessors = Mapping[Block, list[Block]]


class _Fate(Enum):
    IDLE = auto()
    KEPT = auto()
    OPEN = auto()


class Fork(NamedTuple):
    """A branch on a varying value: the condition of the lanes that go on, and whether the others are idle."""

    goes_on_if: bool
    rest_is_idle: bool


@dataclass
class Plan:
    """
    Attributes:
        may_leave: Whether a turn may end the loop, as `break` does.
        routes: The blocks to copy, each after those that always precede it, with the successors that are followed.
        strides: For some varying values, by how much they grow from turn to turn. Addresses count in words.
    """

    scan: Scan
    varying: set[Word]
    may_leave: bool
    routes: dict[Block, list[Block]] = field(default_factory=dict)
    forks: dict[Block, Fork] = field(default_factory=dict)
    strides: dict[Word, int] = field(default_factory=dict)

    @property
    def top(self) -> Block:
        return self.scan.loop.block


def make_plan(flow: Flow, scan: Scan, carried: set[Word], before: Predecessors) -> Plan | None:
    """Return `None` if no screen could tell idle turns from others. `carried` is what is live at the loop's top."""
    top, repeats = scan.loop.block, [edge.block for edge in scan.loop.edges[1:]]
    blocks = _leading_to(repeats, before, top, before)
    steps = [effect(flow, each) for block in blocks for each in block.body]
    varying = derived([scan.counter], steps)
    # A screen looks at later turns before the earlier have run, so it must read nothing that those may change.
    changing = (carried - {scan.counter}).intersection(result for result, _ in steps)

    def can_follow(each: Instruction) -> bool:
        if each.template == STORE:
            return each.operands[1] in flow.slots and each.operands[1] not in changing
        if each.opcode == "load" and each.operands[0] in flow.slots:
            return each.operands[0] not in changing
        if each.opcode == "load":
            return each.result in flow.immutable
        if _SCALAR_ONLY.search(each.template):
            return each.result not in varying
        return each.opcode in _LANE_WISE or bool(INTRINSIC.search(each.template))

    outside = before.keys() - blocks - {flow.leaving, *flow.exits.values()}
    may_leave = any(earlier in blocks and earlier is not top for block in outside for earlier in before[block])
    if may_leave:  # An inner loop could be long, and its work for the later turns wasted.
        blocks -= {each.loop.block for each in flow.scans if each is not scan}
    pure = {block for block in blocks if all(map(can_follow, block.body))}
    while top in (pure := _leading_to(repeats, before, top, pure)):
        plan = Plan(scan, varying, may_leave)
        _route(plan, pure)
        if not (scattered := set(_find_strides(flow, plan))):
            finds_idle = any(fork.rest_is_idle for fork in plan.forks.values()) or [top] in plan.routes.values()
            return plan if finds_idle and len(plan.forks) > 1 else None
        pure -= scattered
    return None


def _leading_to(ends: Iterable[Block], before: Predecessors, top: Block, within: Collection[Block]) -> set[Block]:
    """Return the blocks from which one of `ends` can be reached in the same turn, without leaving `within`."""
    reached, queue = set(), list(ends)
    for block in queue:
        if block in within and block not in reached:
            reached.add(block)
            queue += () if block is top else before[block]
    return reached


def _route(plan: Plan, pure: set[Block]) -> None:
    queue = [plan.top]
    while queue:
        if (block := queue.pop()) in plan.routes or block not in pure:
            continue
        assert block.exit
        plan.routes[block] = block.successors
        if plan.varying.intersection(block.exit.operands):
            then, otherwise = (_fate(plan.top, pure, block, holds) for holds in (True, False))
            holds = then is _Fate.OPEN or otherwise is _Fate.KEPT
            plan.forks[block] = Fork(holds, (otherwise if holds else then) is _Fate.IDLE)
            plan.routes[block] = [block.successors[not holds]]
        queue += plan.routes[block]


def _fate(top: Block, pure: set[Block], fork: Block, holds: bool) -> _Fate:
    """Follow one side of a branch for as long as constants decide the way, as the result of `any` or `or` does."""
    assert fork.exit
    known: dict[Word, int] = {fork.exit.operands[0]: holds}
    for each in reversed(fork.body):
        tests_for_zero = each.template.startswith("icmp ne") and each.operands[1].literal == 0
        if tests_for_zero and each.result in known and not known[each.result]:
            known[each.operands[0]] = 0
    block, seen = fork.successors[not holds], {fork}
    while block is not top:
        if block not in pure:
            return _Fate.KEPT
        if block in seen:
            return _Fate.OPEN
        seen.add(block)
        for each in block.body:
            _fold(each, known)
        assert block.exit
        condition = known.get(block.exit.operands[0]) if block.exit.operands else True
        if condition is None:
            return _Fate.OPEN
        block = block.successors[not condition]
    return _Fate.IDLE


def _fold(instruction: Instruction, known: dict[Word, int]) -> None:
    """Note what an instruction writes, if that is plain from what is `known`, and otherwise forget its old value."""
    target = instruction.result or instruction.operands[1]
    known.pop(target, None)
    match instruction.template.split()[:2], [known.get(each, each.literal) for each in instruction.operands]:
        case ["store" | "load" | "zext", _], [int(value), *_]:
            known[target] = value
        case ["xor", _], [int(left), int(right)]:
            known[target] = left ^ right
        case ["icmp", "ne"], [int(left), int(right)]:
            known[target] = left != right


def _find_strides(flow: Flow, plan: Plan) -> Iterator[Block]:
    """Fill in the strides, and yield the blocks that load from addresses which have no small one."""
    strides = plan.strides
    strides[plan.scan.counter] = 1
    stores = Counter(each.operands[1] for block in plan.routes for each in block.body if each.template == STORE)
    for block in plan.routes:
        for each in block.body:
            result, operands = effect(flow, each)
            if result not in plan.varying or result is plan.scan.counter or stores[result] > 1:
                continue
            given = [strides.get(operand) if operand in plan.varying else 0 for operand in operands]
            if each.opcode == "load" and each.operands[0] not in flow.slots:
                if given[0] is None or abs(given[0]) > WIDEST_STRIDE:
                    yield block
            elif (stride := _stride(each, given)) is not None:
                strides[result] = stride


def _stride(instruction: Instruction, given: list[int | None]) -> int | None:
    template = instruction.template
    name = call[1] if (call := INTRINSIC.search(template)) else template.partition(" {")[0]
    match given:
        case [stride] if instruction.opcode in ("load", "store") or template == "extractvalue {0}, 0":
            return stride
        case [int(left), int(right)] if name in ("add", "sadd.with.overflow"):
            return left + right
        case [int(left), int(right)] if name in ("sub", "ssub.with.overflow"):
            return left - right
        case [int(stride), 0] if name == "mul" and (factor := instruction.operands[1].literal) is not None:
            return stride * factor
        case [int(base), int(index)] if offset := _WORD_OFFSET.match(template):
            return base + index * int(offset[1] or 1)
    return None
