"""What the passes make of a function, read from its printed IR."""

import pytest

from clew.compiler.ir.printer import show
from clew.compiler.passes import pipeline
from clew.compiler.program import EACH_CALL, compile_call


@pytest.fixture
def steps_of(monkeypatch):
    def steps(function):
        shown = {}
        monkeypatch.setattr(pipeline, "after_each_pass", lambda each: shown.update({each.name: show(each)}))
        compile_call(function, EACH_CALL)
        lines = [line for line in shown[function.__qualname__].splitlines() if line.startswith(" ")]
        return {line.rpartition(" = ")[2].split()[0] for line in lines}

    return steps


def halved(number):
    return number >> 1


def odd_below(limit):
    for number in range(limit):
        if number & 1:
            yield number


def test_a_small_helper_is_inlined(steps_of):
    def quarter(number):
        return halved(halved(number))

    assert "ashr" in (steps := steps_of(quarter))
    assert "call" not in steps


def test_a_generator_is_fused_into_its_loop(steps_of):
    def mixed(limit):
        total = 0
        for number in odd_below(limit):
            total ^= number
        return total

    assert {"xor", "branch"} <= (steps := steps_of(mixed))
    assert steps.isdisjoint({"generator", "next", "yield"})
