"""Noticing a write to data that must not change, and an endless loop, since nothing stops machine code from outside.

A *lap* is one turn of something that may never end: a `while` loop, a loop over a vast range, or a recursive call.
A search sets the count to zero at each node. A script counts nothing, but looks at each turn of any loop whether
it `is_wanted`, and if so lets its host run for a moment.
"""

from clew.compiler.refusal import OUTSIDE
from clew.compiler.runtime.context import HOST
from clew.compiler.runtime.primitives import below, context, give_up, is_script, machine, raw_at, stack_pointer
from clew.compiler.runtime.table import unchecked

# The interpreter would need some seconds for this many.
MOST_LAPS = 10**8
VAST = 1 << 32
# The stack is touched a step below its limit, for the calls that are not counted. Windows can commit memory at a
# fault only if the fault has stack to be handled on.
STACK_STEP = 1 << 20
# What the host leaves in `is_wanted`, to have the code raise `KeyboardInterrupt`.
INTERRUPTED = 2
ENDLESS = "this has repeated a hundred million times at one node; if it is endless, press Ctrl-C"
TOO_DEEP = "the recursion is too deep for compiled code"


@unchecked
def is_outside(address: int) -> bool:
    """Say whether an object was given, and not as the program's `Own`."""
    return below(address - context().given, context().own - context().given)


def require_own(address: int) -> None:
    if is_outside(address):
        give_up(OUTSIDE)


@unchecked
def lap() -> None:
    thread = context()
    if not is_script():
        thread.laps += 1
        if thread.laps > thread.most_laps:
            give_up(ENDLESS)
    elif thread.is_wanted:
        machine(HOST, None, thread)
        if thread.is_wanted == INTERRUPTED:
            thread.is_wanted = 0
            raise KeyboardInterrupt


@unchecked
def descend() -> None:
    """Begin a recursive call. Whoever ends it lowers `calls` again."""
    thread = context()
    thread.calls += 1
    if thread.calls > thread.most_calls:
        give_up()
    if stack_pointer() < thread.stack_limit:
        if thread.stack_limit <= thread.stack_floor:
            give_up(TOO_DEEP)
        thread.stack_limit -= STACK_STEP
        raw_at("B", thread.stack_limit - STACK_STEP)[0] = 0
    lap()
