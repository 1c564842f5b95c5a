"""Sequences of operations on a container, run both in CPython and compiled."""

import os

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from support.native import verdicts
from support.programs import module_of

EXAMPLES = 1000 if os.environ.get("CLEW_THOROUGH") else 40
_RUN = """
def run(box, steps):
    log = []
    {start}
    for which, a, b in steps:
        try:
{branches}
        except (KeyError, IndexError, ValueError, RuntimeError):
            log.append(("error", which))
    return box, log
"""


def drawn(strategy):
    """Return many values at once, so that one compiled function can take them all."""
    found = []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck), database=None)
    @given(strategy)
    def draw(value):
        found.append(value)

    draw()
    return found


def check_operations(boxes, operations, firsts, seconds, setup="", start=""):
    """An operation is a line about `box`, `a` and `b`. It may `log` what it sees, or give `box` a new value."""
    branches = "\n".join(f"            if which == {number}: {each}" for number, each in enumerate(operations))
    run = module_of(setup + _RUN.format(branches=branches, start=start)).run
    step = st.tuples(st.integers(0, len(operations) - 1), firsts, seconds)
    assert set(verdicts(run, drawn(st.tuples(boxes, st.lists(step, min_size=30, max_size=80))))) == {"same"}


def check_expressions(parameters, expressions, inputs, setup=""):
    """Return the verdicts for each expression."""
    lines = [f"    if which == {number}: return {each}" for number, each in enumerate(expressions)]
    function = module_of("\n".join([setup, f"def function(which, {parameters}):", *lines])).function
    found = verdicts(function, [(which, *each) for which in range(len(expressions)) for each in inputs])
    return {each: set(found[number * len(inputs) :][: len(inputs)]) for number, each in enumerate(expressions)}
