"""Trying many expressions in one compiled function."""

from itertools import product

from support.native import verdicts
from support.programs import module_of


def bails(parameters, expressions, inputs, setup=""):
    """Try each expression on each input, and return the cases that compiled code leaves to the interpreter."""
    lines = [f"    if which == {number}: return {each}" for number, each in enumerate(expressions)]
    function = module_of("\n".join([setup, f"def function(which, {parameters}):", *lines])).function
    cases = [(which, *each) for each, which in product(inputs, range(len(expressions)))]
    found = list(zip(cases, verdicts(function, cases), strict=True))
    assert not set(expressions) - {expressions[case[0]] for case, verdict in found if verdict == "same"}
    return [(expressions[which], *given) for (which, *given), verdict in found if verdict == "bails"]
