"""The arena: memory that is taken by raising `top`, and given back by lowering it to an earlier *mark*.

All that a call of `children` allocates goes when it ends, since by then its descendants have gone too. The
exception is new data that is put into an older list. `guard` is the latest mark, so lists below it are older, and
such a store raises `pinned`, below which nothing is given back until the task ends.
"""

from clew.translator.context import Status
from clew.translator.flow import Flow
from clew.translator.ir import Operand, Word, word

MOST_ITEMS = 1 << 40


def uses(flow: Flow, feature: str) -> bool:
    """Say whether the program anywhere "allocates" or "pins". One that does not is spared the bookkeeping."""
    return feature in flow.inference.facts(__name__)


def allocate(flow: Flow, words: Operand) -> Word:
    flow.inference.learn(__name__, "allocates")
    address = flow.get("top")
    flow.allocations.append(address)
    top = flow.offset(address, words)
    flow.require(flow.compare("ule", top, flow.get("end")), Status.ARENA_FULL)
    flow.set("top", top)
    return address


def require_modest(flow: Flow, count: Operand) -> None:
    """Bail on a number of items so large that their size in bytes might overflow."""
    flow.require(flow.compare("ult", word(count), MOST_ITEMS), "a sequence is too long")


def mark(flow: Flow) -> Word | None:
    """Begin a stretch whose allocations `release` gives back."""
    top = flow.get("top") if uses(flow, "allocates") else None
    guard(flow, top)
    return top


def guard(flow: Flow, mark: Word | None) -> None:
    """Go on with the stretch that began at `mark`, after others within it have ended."""
    if mark and uses(flow, "pins"):
        flow.set("guard", mark)


def release(flow: Flow, mark: Word | None) -> None:
    if mark:
        flow.set("top", _above_pins(flow, mark) if uses(flow, "pins") else mark)


def keep_alive_for(flow: Flow, holder: Word) -> None:
    """Note that the list at `holder` now points to memory that may be newer than itself."""
    flow.inference.learn(__name__, "pins")
    is_older = flow.compare("ult", holder, _above_pins(flow, flow.get("guard")))
    flow.set("pinned", flow.select(is_older, flow.get("top"), flow.get("pinned")))


def is_new(flow: Flow, address: Word) -> Word:
    """Return whether `address` was allocated since the latest mark."""
    flow.inference.learn(__name__, "pins")
    return flow.compare("uge", address, flow.get("guard"))


def _above_pins(flow: Flow, address: Word) -> Word:
    pinned = flow.get("pinned")
    return flow.select(flow.compare("ugt", pinned, address), pinned, address)
