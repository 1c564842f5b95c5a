"""Running a script twice, as it is and under `clew.fast`, and comparing all that can be seen afterwards."""

import io
import textwrap
import warnings
from array import array
from collections import deque
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from enum import Enum
from random import Random
from types import ModuleType
from unittest.mock import patch

import numpy as np

import clew
from clew.compiler.runtime.forms import slots_of
from clew.fast import bounds, native, steps
from clew.fast.ledger import Ledger
from support.generated import RARE_INTEGERS, SHOWN, Author
from support.programs import module_of
from support.templates import SHARED, VARIABLES

_FIRST_VALUES = {name: value for group in VARIABLES.values() for name, value in group.items()}


class Picture:
    """Plain data that is equal for two graphs of objects just if they are alike, aliases and earlier objects too."""

    def __init__(self):
        self._numbers = {}

    def of(self, value, seen=None):
        seen = set() if seen is None else seen
        name = type(value).__name__
        if isinstance(value, tuple):
            return name, [self.of(each, seen) for each in value]
        if isinstance(value, frozenset):
            return name, self._members(value, seen)
        is_object = isinstance(value, list | deque | dict | set | bytearray | array | np.ndarray)
        if callable(value) or isinstance(value, ModuleType) or hasattr(value, "__next__"):
            return "code"
        if not is_object and (isinstance(value, Enum) or not hasattr(value, "__dict__")):
            return name, hex(value) if type(value) is int else repr(value)
        number = self._numbers.setdefault(id(value), (len(self._numbers), value))[0]
        if number in seen:
            return number
        seen.add(number)
        if isinstance(value, set):
            return name, number, self._members(value, seen)
        if isinstance(value, bytearray | array | np.ndarray):
            return name, number, repr(value)
        items = (
            value if isinstance(value, list | deque) else value.items() if is_object else sorted(vars(value).items())
        )
        return name, number, [self.of(each, seen) for each in items]

    def _members(self, members, seen):
        _, marks, finger = slots_of(members)
        return [self.of(each, seen) for each in members], marks, finger % len(marks)


@contextmanager
def always_compiled():
    """Compile whether or not that pays, and give a list of whether each attempt got to its end in compiled code."""
    attempted, outcomes = native.Call.attempted, []

    def noted(*given, **named):
        outcomes.append((outcome := attempted(*given, **named)) is not None)
        return outcome

    with (
        patch.object(bounds, "MOST_STEPS", 0),
        patch.object(steps, "ALLOWANCE", float("inf")),
        patch.object(Ledger, "note_gain"),
        patch.object(native.Call, "attempted", noted),
    ):
        yield outcomes


def _history(source, decorator):
    """`main` is a generator. All is pictured at the start, at each of its yields, and at its end."""
    module = module_of(f"import sys, clew\nfast = {decorator}\n{textwrap.dedent(source)}")
    picture, text = Picture(), io.StringIO()

    def look(value):
        names = {name: each for name, each in vars(module).items() if not name.startswith("__")}
        return text.getvalue(), picture.of((value, *sorted(names.items())))

    with redirect_stdout(text), redirect_stderr(text):
        found = [look(None)]
        try:
            found += map(look, module.main())
        except Exception as error:
            found.append(look((type(error).__name__, str(error))))
    return found


def compare(source):
    """Fail at a difference. Return whether each attempt ended in compiled code, and the warnings."""
    with warnings.catch_warnings(record=True) as caught, always_compiled() as outcomes:
        warnings.simplefilter("always")
        for expected, found in zip(_history(source, "lambda f: f"), _history(source, "clew.fast"), strict=True):
            assert found == expected
    return outcomes, [str(each.message) for each in caught if each.category is clew.ClewWarning]


def random_script(seed):
    """Each variable is a global, an argument, a closure's or a local. Some are printed."""
    random = Random(seed)
    author = Author(random)
    body = [author.statement(random.choice([1, 1, 2])) for _ in range(random.choice([1, 2, 3]))]
    names = [each for each in author.used if _FIRST_VALUES[each] != each]
    homes = {
        each: "local" if each in ("g", "h") else random.choice(["local", "global", "nonlocal", "given"])
        for each in names
    }
    homes |= {each: random.choice(["nonlocal" if each == "a" else "global", "given"]) for each in "abxst"}

    def at(home):
        return [name for name in homes if homes[name] == home]

    plain = [each for each in author.used if each not in SHOWN]
    printed = [each for each in plain if each not in "oc"]
    body.insert(random.randrange(len(body) + 1), f"print({', '.join(random.sample(printed, 2))}, sep='|')")
    body.insert(random.randrange(len(body) + 1), f"kept.append({random.choice(plain)})")
    result = f"({', '.join(each for each in author.used if each not in 'gh')},)"
    is_generator = random.random() < 0.25
    if is_generator:
        body.insert(random.randrange(len(body) + 1), "yield a")
    lines = [
        *(f"{home} {', '.join(at(home))}" for home in ("global", "nonlocal") if at(home)),
        "turns = 0",
        "if b: late = 1",
        *(f"{each} = {_FIRST_VALUES[each]}" for each in at("local")),
        *body,
        f"yield {result}" if is_generator else f"return {result}",
    ]
    numbers, given = random.choice(RARE_INTEGERS), ", ".join(at("given"))
    outer = [each for each in names if homes[each] != "local"]
    everything = f"({''.join(f'{each}, ' for each in outer)})"
    return f"""
from math import inf
{SHARED}
def main():
    global {", ".join(["kept", *at("global")])}
    @fast
    def work({given}):
{textwrap.indent(chr(10).join(lines), " " * 8)}
    for turn, (a, b, x, s, t) in enumerate({[author.arguments(numbers) for _ in range(6)]}):
        if turn % 3 == 0: {"; ".join(["kept = []", *(f"{each} = {_FIRST_VALUES[each]}" for each in outer)])}
        yield {everything}
        try:
            {"yield from" if is_generator else "yield"} work({given})
        except Exception as error:
            yield type(error).__name__, str(error)
        yield {everything}
"""
