"""Noticing an endless loop, since nothing can stop machine code from outside.

A *lap* is one turn of something that may never end: a `while` loop, a loop over a vast range, or a recursive call.
The count starts again at each node, so in a loop that yields on every turn LLVM removes it altogether.
"""

from clew.translator.flow import Flow

# The interpreter would need some seconds for this many, at a single node.
MOST_LAPS = 10**8
ENDLESS = "this has repeated a hundred million times at one node; if it is endless, press Ctrl-C"


def count(flow: Flow) -> None:
    """Bail after `MOST_LAPS`, or after the context's `patience` if that is more."""
    flow.inference.learn(__name__, "counts")
    flow.increase("laps")
    flow.require(flow.compare("slt", flow.get("laps"), flow.greatest(flow.get("patience"), MOST_LAPS)), ENDLESS)


def restart(flow: Flow) -> None:
    if flow.inference.facts(__name__):
        flow.set("laps", 0)
