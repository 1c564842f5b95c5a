"""Running a function both in CPython and compiled."""

import copy
from collections import deque

import numpy as np

from clew.compiler.ir.checker import faults_in
from clew.compiler.passes import pipeline
from clew.compiler.program import EACH_CALL, compile_call, widen
from clew.compiler.refusal import Overflow, Refusal
from clew.compiler.runtime.context import RESULT
from clew.compiler.workspace import Workspace


def _check(function):
    assert not faults_in(function)


pipeline.after_each_pass = _check


def _apply(function, inputs, number):
    return (function(*inputs[number]),)


def copied_result(workspace):
    """Unlike `Workspace.result`, this shows what has become of the objects that were given."""
    program = workspace.program
    return program.decoder({}).read(program.result, workspace.address + RESULT)


def outcomes(function, inputs):
    """Compile `function` once, and yield its result or its `Refusal` for each list of arguments."""
    inputs, found = [tuple(each) for each in inputs], {}
    while left := [number for number in range(len(inputs)) if number not in found]:
        workspace = Workspace(compile_call(_apply, function, inputs, EACH_CALL))
        for number in left:
            workspace.reset()
            if (status := workspace.call(number)) >= 0:
                found[number] = copied_result(workspace)[0]
            elif isinstance(refusal := workspace.program.why(status), Overflow):
                widen(refusal)
            else:
                found[number] = refusal
    yield from map(found.get, range(len(inputs)))


def is_alike(one, other):
    """Equal all the way down, in the same classes. Compiled code may give an integer for a boolean that met one."""
    if one is other:
        return True
    if type(one) is not type(other):
        return {type(one), type(other)} == {bool, int} and one == other
    if isinstance(one, np.ndarray):
        return one.dtype == other.dtype and is_alike(one.tolist(), other.tolist())
    if isinstance(one, float | complex | np.floating):
        return repr(one) == repr(other)
    if isinstance(one, dict):
        return is_alike(list(one.items()), list(other.items()))
    if isinstance(one, tuple | list | deque):
        return len(one) == len(other) and all(map(is_alike, one, other))
    return (
        is_alike(sorted(vars(one).items()), sorted(vars(other).items()))
        if type(one).__eq__ is object.__eq__ and hasattr(one, "__dict__")
        else one == other
    )


def verdicts(function, inputs):
    """Return "same", "raises" or "bails" for each input, and fail where compiled code differs from CPython."""
    inputs, found = list(inputs), []
    for arguments, outcome in zip(inputs, outcomes(function, inputs), strict=True):
        try:
            expected = function(*copy.deepcopy(arguments))
        except Exception as error:
            assert isinstance(outcome, Refusal), f"{arguments} gives {outcome!r} for {error!r}"
            found.append("raises")
        else:
            assert isinstance(outcome, Refusal) or is_alike(outcome, expected), (
                f"{arguments} gives {outcome!r} for {expected!r}"
            )
            found.append("bails" if isinstance(outcome, Refusal) else "same")
    return found
