"""Sequences of operations on a container, run both in CPython and compiled."""

import os
from itertools import product

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from support.native import verdicts
from support.programs import module_of

THOROUGH = bool(os.environ.get("CLEW_THOROUGH"))
EXAMPLES = 1000 if THOROUGH else 40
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


def _try_each(parameters, expressions, inputs, setup):
    """Compile all the expressions as one function, and yield each with each input and the verdict."""
    lines = [f"    if which == {number}: return {each}" for number, each in enumerate(expressions)]
    function = module_of("\n".join([setup, f"def function(which, {parameters}):", *lines])).function
    cases = [(which, *each) for which, each in product(range(len(expressions)), inputs)]
    for (which, *arguments), verdict in zip(cases, verdicts(function, cases), strict=True):
        yield expressions[which], arguments, verdict


def check_expressions(parameters, expressions, inputs, setup=""):
    """Return the verdicts for each expression."""
    found = {each: set() for each in expressions}
    for expression, _, verdict in _try_each(parameters, expressions, inputs, setup):
        found[expression].add(verdict)
    return found


def bails(parameters, expressions, inputs, setup=""):
    """Return the cases that compiled code leaves to the interpreter. Each expression must succeed at least once."""
    found = list(_try_each(parameters, expressions, inputs, setup))
    assert {expression for expression, _, verdict in found if verdict == "same"} == set(expressions)
    return [(expression, *arguments) for expression, arguments, verdict in found if verdict == "bails"]
