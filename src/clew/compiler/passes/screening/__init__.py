"""Screening: testing several of a loop's items at once, so that only those which matter are gone through.

Most turns of the loops in a generator such as `children` are *idle*: they test an item, change nothing, and go on to
the next, as in `if col not in placed` or `all(...)`. The processor cannot foresee which, and its wrong guesses cost
more than the tests. So a *screen*, a copy of the tests in vector instructions, first works out a mask of the turns
that may not be idle. The loop then runs just those, with its own code unchanged.

A screen decides nothing else. A turn that would fail, or that the screen cannot follow, is left in the mask. It runs
ahead of the loop, so it reads nothing that a turn could change, such as a list of the state.

    loops   the loops whose variables step evenly
    plan    which of a loop's blocks a screen can follow
    lanes   their copy, with a lane for each turn
"""

from clew.compiler.ir.analysis import Liveness
from clew.compiler.ir.code import FALSE, WORD, Block, Function, Literal, Operand, Register, word
from clew.compiler.ir.writer import Writer
from clew.compiler.passes.screening.lanes import LANES, write_lanes
from clew.compiler.passes.screening.loops import counted_loops
from clew.compiler.passes.screening.plan import Plan, make_plan

# The most turns that one mask covers. It has a further bit, always set, for the turn after the last that was screened.
WINDOW = 63 // LANES * LANES
# A shorter loop is faster without its screen.
FEWEST_TURNS = 8


def screen(function: Function) -> bool:
    """Put a screen before each loop that can have one, and say whether there was any."""
    loops = counted_loops(function)
    if not (
        long := [each for each in loops if not isinstance(each.limit, Literal) or each.limit.value >= FEWEST_TURNS]
    ):
        return False
    liveness, tops = Liveness(function), {loop.top for loop in loops}
    plans = list(filter(None, (make_plan(loop, liveness.at(loop.top), tops) for loop in long)))
    # Every screen copies the loops as they were written, so the ways into them are changed last.
    for plan, ways in [(plan, _write_screen(Writer(function), plan)) for plan in plans]:
        for block in plan.loop.before:
            way = ways[block in plan.loop.blocks]
            block.exit.targets = [way if target is plan.loop.top else target for target in block.exit.targets]
    return bool(plans)


def _write_screen(code: Writer, plan: Plan) -> list[Block]:
    """Return the ways in, from above and from the loop. Bit i of `mask` stands for the turn `base + i`."""
    loop, mask, base, limit = plan.loop, Register(WORD), Register(WORD), Register(WORD)
    entry, again, choose, begin_window, begin_turn = (code.new_block() for _ in range(5))
    code.block = entry
    code.put(limit, _limit(code, plan))
    code.put(mask, word(0))
    code.put(base, word(0))
    code.go(again)
    code.go(choose, code.compare("sge", limit, FEWEST_TURNS), loop.top)
    code.go(begin_turn, code.compare("ne", mask, 0), begin_window, likely=True)

    skipped = code.op(
        "sub", code.op("add", base, code.emit("machine", WORD, mask, FALSE, detail="llvm.cttz.i64")), loop.counter
    )
    for register, step in loop.steps.items():
        code.put(register, code.op("add", register, code.op("mul", skipped, step)))
    code.put(mask, code.op("and", mask, code.op("sub", mask, 1)))
    code.go(loop.top)

    code.block = begin_window
    code.put(base, loop.counter)
    screened = code.put(Register(WORD), word(0))
    code.go(more := code.new_block())
    kept = write_lanes(code, plan, screened)
    code.put(mask, code.op("or", mask, code.op("shl", kept, screened)))
    code.put(screened, code.op("add", screened, LANES))
    goes_on = code.op(
        "and", code.compare("slt", code.op("add", base, screened), limit), code.compare("slt", screened, WINDOW)
    )
    if plan.may_leave:  # It may do so at the first turn that is kept, so later ones can wait.
        goes_on = code.op("and", goes_on, code.compare("eq", kept, 0))
    code.go(code.new_block(), code.negate(goes_on), more)
    code.put(mask, code.op("or", mask, code.op("shl", word(1), screened)))
    code.go(begin_turn)
    return [entry, again]


def _limit(code: Writer, plan: Plan) -> Operand:
    """Work out the loop's limit ahead of its top, where that may first be done."""
    copies: dict[Operand, Operand] = {}
    for op in plan.loop.top.ops[:-1]:
        if op.results[0] not in plan.varying:
            results = [Register(each.kind) for each in op.results]
            code.do(op.name, *(copies.get(each, each) for each in op.operands), detail=op.detail, results=results)
            copies.update(zip(op.results, results, strict=True))
    return copies.get(plan.loop.limit, plan.loop.limit)
