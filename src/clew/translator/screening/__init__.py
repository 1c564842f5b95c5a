"""Screening: testing several of a loop's items at once, so that only those which matter are gone through.

Most turns of the loops in `children` are *idle*: they test an item, change nothing, and go on to the next, as in
`if col not in placed` or `all(...)`. The processor cannot foresee which, and its wrong guesses cost more than the
tests. So a *screen*, a copy of the tests in vector instructions, first works out a mask of the turns that may not
be idle. The loop then runs just those, with its own code unchanged.

A screen decides nothing else. A turn that would bail, or that the screen cannot follow, is left in the mask.

    plan    which of a loop's blocks a screen can follow
    lanes   their copy, with a lane for each turn

It runs ahead of the loop, so it reads nothing that a turn could change, such as a list of the state. `promising` has
no screens: it reads a child that has just been stored, and a vector load must wait for that longer than it saves.
"""

from clew.translator import machine
from clew.translator.flow import Flow
from clew.translator.ir import FALSE, INTEGER, Block, Word
from clew.translator.liveness import Detours, liveness, predecessors
from clew.translator.screening.lanes import LANES, write_lanes
from clew.translator.screening.plan import Plan, make_plan

# The most turns that one mask covers. It has a further bit, always set, for the turn after the last that was screened.
WINDOW = 63 // LANES * LANES
# A shorter loop is faster without its screen.
FEWEST_TURNS = 8


def screen(flow: Flow, detours: Detours) -> None:
    """Put a screen before each loop of a finished function that can have one."""
    scans = [scan for scan in flow.scans if scan.limit.literal is None or scan.limit.literal >= FEWEST_TURNS]
    if scans and machine.has_wide_vectors():
        live, before = liveness(flow, detours), predecessors(flow, detours)
        # Outer loops come first, so that their screens copy the inner ones as they were written.
        for scan in scans:
            if plan := make_plan(flow, scan, live[scan.loop.block], before):
                _install(flow, plan)


def _install(flow: Flow, plan: Plan) -> None:
    """Bit i of `mask` stands for the turn `base + i`, and is cleared when that begins."""
    choose, next_window, begin_window, begin_turn = (flow.new_block() for _ in range(4))
    entry, *repeats = (edge.block for edge in plan.scan.loop.edges)
    with flow.inside(entry):
        mask, base, limit = flow.slot(INTEGER, 0), flow.slot(INTEGER, 0), _limit(flow, plan)
    for block, screened in [(entry, begin_window), *((each, choose) for each in repeats)]:
        with flow.inside(block):
            flow.branch(flow.compare("sge", limit, FEWEST_TURNS), screened, plan.top)
    with flow.inside(choose):
        flow.branch(flow.compare("ne", flow.load(mask), 0), begin_turn, next_window, likely=True)
    with flow.inside(next_window):
        flow.store(flow.load(plan.scan.counter), base)
        flow.jump(begin_window)
    with flow.inside(begin_window):
        _fill_mask(flow, plan, mask, flow.load(base), limit, begin_turn)
    with flow.inside(begin_turn):
        bits = flow.load(mask)
        flow.store(flow.op("add", flow.load(base), flow.call(INTEGER, "llvm.cttz.i64", bits, FALSE)), plan.scan.counter)
        flow.store(flow.op("and", bits, flow.op("sub", bits, 1)), mask)
        flow.jump(plan.top)


def _limit(flow: Flow, plan: Plan) -> Word:
    """Work out the loop's limit ahead of its top, where that may first be done."""
    copies: dict[Word, Word] = {}
    for each in plan.top.body:
        if each.result and each.result not in plan.varying:
            operands = [copies.get(operand, operand) for operand in each.operands]
            copies[each.result] = flow.emit(each.result.type, each.template, *operands)
    return copies.get(plan.scan.limit, plan.scan.limit)


def _fill_mask(flow: Flow, plan: Plan, mask: Word, base: Word, limit: Word, then: Block) -> None:
    screened, again, done = flow.slot(INTEGER, 0), flow.new_block(), flow.new_block()
    flow.jump(again)
    flow.block = again
    place = flow.load(screened)
    kept, after = write_lanes(flow, plan, flow.op("add", base, place)), flow.op("add", place, LANES)
    flow.store(flow.op("or", flow.load(mask), flow.op("shl", kept, place)), mask)
    flow.store(after, screened)
    goes_on = flow.compare("slt", after, flow.least(flow.op("sub", limit, base), WINDOW))
    if plan.may_leave:  # It may do so at the first turn that is kept, so later ones can wait.
        goes_on = flow.op("and", goes_on, flow.compare("eq", kept, 0))
    flow.branch(goes_on, again, done)
    flow.block = done
    flow.store(flow.op("or", flow.load(mask), flow.op("shl", 1, after)), mask)
    flow.jump(then)
