"""Random programs over every type, several to a compilation, against CPython."""

import copy
import re
import textwrap
import warnings
from collections import Counter
from contextlib import contextmanager
from random import Random
from unittest.mock import patch

import llvmlite.binding as llvm

from clew.compiler.llvm import machine
from clew.compiler.passes import pipeline
from clew.compiler.program import EACH_CALL, compile_call, widen
from clew.compiler.refusal import Overflow, Refusal
from clew.compiler.runtime import memory
from clew.compiler.workspace import Workspace
from support.native import copied_result, is_alike
from support.programs import EDGES, FLOATS, module_of
from support.templates import COMPOUNDS, ERRORS, EXPRESSIONS, SHARED, VARIABLES

INPUTS, MOST_WIDENINGS = 12, 1
# The statements of a function, of which each may be a block.
LENGTHS = [1, 1, 2]
# The integers that a batch is given now and then, from one word to more than the widest register.
RARE_INTEGERS = [[-9, 17, 300]] * 5 + [EDGES, [2**64, -(2**100), 2**127 - 1], [2**1100 + 1, -(2**70)]]
CAUGHT = [
    "IndexError",
    "KeyError",
    "ValueError",
    "ZeroDivisionError",
    "OverflowError",
    "StopIteration",
    "AssertionError",
    "NameError",
]
# What stands in a result for a variable that cannot.
SHOWN = {"g": "next(g, None)", "h": "h(2)", "row": "[int(each) for each in row]"}
_TEMPLATES = {kind: [each.strip() for each in re.split("[;\n]", text)] for kind, text in EXPRESSIONS.items()}
_FIRST_VALUES = {name: value for group in VARIABLES.values() for name, value in group.items()}


class Author:
    """Writes one function. Each leans to a few kinds of value, so that its statements meet."""

    def __init__(self, random):
        self.random, self.used = random, dict.fromkeys("ab")
        self.kinds = {*"ikbtlnyx", *random.sample("afcsrdezqmuopghv", 3)}

    def fill(self, template, depth):
        return re.sub("<([a-zA-Z])>", lambda found: self.expression(found[1], depth), template)

    def expression(self, kind, depth):
        choice = self.random.choice
        if kind == "k":
            return choice([f"({self.random.randint(-2, 3)})", f"({choice('ab')} % 5 - 1)"])
        if kind.upper() in VARIABLES and (kind.isupper() or depth <= 0 or self.random.random() < 0.3):
            self.used[name := choice(list(VARIABLES[kind.upper()]))] = None
            return name
        text = self.fill(self.pick(_TEMPLATES[kind]), depth - (kind not in "nyx"))
        return text if kind == "x" else f"({text})"

    def pick(self, templates):
        def leaning(template):
            kinds = {*re.findall("<([a-z])>", template.lower())}
            return 0.05 if kinds - self.kinds else 3 if kinds - {*"ikbtlnyx"} else 1

        return self.random.choices(templates, map(leaning, templates))[0]

    def statement(self, depth, in_loop=False):
        while True:
            text = self._statement(depth, in_loop)
            if not (in_loop and " g = " in f" {text}"):  # Iterators that wrap one another without end have no type.
                return text

    def _statement(self, depth, in_loop):
        def block(found):
            lines = [self.statement(depth - 1, in_loop or found[1] == "loop") for _ in range(self.random.randint(1, 2))]
            return textwrap.indent("\n".join(lines), "    ")

        roll = self.random.random()
        if depth > 0 and roll < 0.3:
            template = self.fill(self.pick(COMPOUNDS), 1).replace("<error>", self.random.choice(ERRORS))
            return re.sub("<(body|loop)>", block, template)
        if in_loop and roll > 0.8:
            return self.fill(self.random.choice(["if <b>: break", "if <b>: continue"]), 1)
        return self.fill("<x>", self.random.randint(1, 2))

    def function(self, name, numbers):
        """Return the source of the function and of its inputs. A container is made by it, or else given to it."""
        body = [self.statement(self.random.choice([1, 1, 2])) for _ in range(self.random.choice(LENGTHS))]
        last = self.expression(self.random.choice(sorted(self.kinds - {*"akxygh"})), 2)
        made = [each for each in self.used if _FIRST_VALUES[each] != each]
        given = [each for each in made if each not in SHOWN and self.random.random() < 0.3]
        lines = [
            "turns = 0",
            "if b: late = 1",
            *(f"{each} = {_FIRST_VALUES[each]}" for each in made if each not in given),
            *body,
            f"return Out_{name}(({last}, {', '.join(SHOWN.get(each, each) for each in self.used)}))",
        ]
        rows = ", ".join(["a, b, x, s, t", *(_FIRST_VALUES[each] for each in given)])
        return (
            f"class Out_{name}:\n    def __init__(self, value): self.value = value\n"
            f"INPUTS_{name} = [({rows}) for a, b, x, s, t in {[self.arguments(numbers) for _ in range(INPUTS)]}]\n"
            f"def {name}({', '.join([*'abxst', *given])}):\n" + textwrap.indent("\n".join(lines), "    ") + "\n"
        )

    def arguments(self, numbers):
        random = self.random

        def number():
            return random.choice(numbers) if random.random() < 0.1 else random.randint(-3, 6)

        real = random.choice(FLOATS) if random.random() < 0.2 else random.uniform(-9, 9)
        text = "".join(random.choices("aab1 é", k=random.choice([0, 1, 3, 4, 11])))
        return number(), number(), real, text, tuple(number() for _ in range(random.randint(0, 5)))


def module_for(sources):
    """`run(which, number)` gives a function's result for one of its inputs, or else the name of what it raises."""
    calls = (f"if which == {name[1:]}: return {name}(*INPUTS_{name}[number])" for name in sources)
    handlers = (f"except {error}: return {error!r}" for error in CAUGHT)
    dtype = Random(min(sources)).choice(["int8", "uint8", "int16", "uint32", "int64"])
    lines = ["try:", *(f"    {each}" for each in calls), *handlers]
    run = "def run(which, number):\n" + textwrap.indent("\n".join(lines), "    ")
    return module_of(
        "\n".join(["from math import inf", SHARED, f"ROW = ROW.astype({dtype!r})", *sources.values(), run])
    )


def batch(seeds):
    """Return the source of a function for each seed, by its name."""
    numbers = Random(seeds[0]).choice(RARE_INTEGERS)
    return {f"f{seed}": Author(Random(seed)).function(f"f{seed}", numbers) for seed in seeds}


@patch.object(memory, "LEAST_BUDGET", 256)  # The collector runs all the time.
def check(sources):
    """Count how the calls end: "same", "raises", or the cause of giving up. Fail at a difference or a refusal."""
    module, tally = module_for(sources), Counter()
    calls = [(name, number) for name in sources for number in range(INPUTS)]
    for turn in range(MOST_WIDENINGS + 1):
        workspace, overflows = Workspace(compile_call(module.run, EACH_CALL, EACH_CALL)), {}
        for name, number in calls:
            workspace.reset()
            status = workspace.call(int(name[1:]), number)
            outcome = copied_result(workspace) if status >= 0 else workspace.program.why(status)
            if isinstance(outcome, Overflow) and turn < MOST_WIDENINGS:
                overflows[name, number] = outcome
            else:
                tally[_verdict(module, name, number, outcome, sources[name])] += 1
        if not (calls := list(overflows)):
            break
        for overflow in {(each.site, each.place): each for each in overflows.values()}.values():
            widen(overflow)
        _keep_only(module, {name for name, _ in calls}, sources)
    return tally


def _verdict(module, name, number, outcome, source):
    inputs = getattr(module, f"INPUTS_{name}")
    arguments = inputs[number]
    inputs[number] = copy.deepcopy(arguments)
    try:
        with warnings.catch_warnings(action="ignore"):
            expected = module.run(int(name[1:]), number)
    except Exception as error:
        expected = error
    inputs[number] = arguments
    if isinstance(outcome, Refusal) and not outcome.python_raises:
        return outcome.cause
    raises = isinstance(expected, str | Exception)
    shown = [getattr(each, "value", each) for each in (outcome, expected)]
    assert raises if isinstance(outcome, Refusal) else is_alike(outcome, expected), (
        f"{source[source.index(f'def {name}') :]}{arguments}\ngives {shown[0]!r}\nfor   {shown[1]!r}"
    )
    return "raises" if raises else "same"


@contextmanager
def in_haste():
    """Leave out LLVM's optimiser and the checker of the IR, which take three quarters of the time."""

    def compile_plainly(assembly, optimising):
        plain = llvm.Target.from_triple(optimising.triple).create_target_machine(opt=0, jit=True)
        return plain.emit_object(llvm.parse_assembly(assembly))

    with (
        patch.object(machine, "_compile", compile_plainly),
        patch.object(machine.cache, "write", lambda *_: None),
        patch.object(pipeline, "after_each_pass", bool),
    ):
        yield


def _keep_only(module, names, sources):
    """Spare the next compilation the functions that are done with."""
    for name in sources.keys() - names:
        setattr(module, name, None)
