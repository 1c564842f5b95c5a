"""The passes in order."""

from collections.abc import Callable
from functools import cache
from typing import Any

from clew.compiler.ir.analysis import callees, callees_first
from clew.compiler.ir.code import Function
from clew.compiler.passes import frames, guarding
from clew.compiler.passes.fusing import fuse
from clew.compiler.passes.inlining import inline
from clew.compiler.passes.screening import screen
from clew.compiler.passes.simplifying import simplify
from clew.compiler.runtime import guards

# Tests put the checker here.
after_each_pass: Callable[[Function], object] = bool


def lower(entry: Function, translated: Callable[[Any], Function]) -> list[Function]:
    """Return all the functions of a program, ready for LLVM, each after those that it calls."""
    finished: set[Function] = set()
    copyable: set[Function] = set()

    def optimise(first: Function) -> Function:
        functions, recursive = callees_first(first, simplify, finished)
        for function in functions:
            for step in (inline, fuse):
                if step(function, copyable):
                    simplify(function)
                after_each_pass(function)
            if "screened" in function.traits and screen(function):
                simplify(function)
                after_each_pass(function)
            finished.add(function)
            if function not in recursive:
                copyable.add(function)
        return first

    runtime = cache(lambda function: optimise(translated(function)))
    frames.suspend_on_heap(callees_first(optimise(entry))[0], runtime)
    for function in callees_first(entry)[1]:
        guarding.limit_recursion(function, runtime(guards.descend))
    functions, recursive = callees_first(entry)
    collecting = set(recursive)
    for function in functions:
        if function.name == "_collect" or not collecting.isdisjoint(callees(function)):
            collecting.add(function)
            guarding.keep_pointers(function, collecting)
        frames.write_choices(function)
        after_each_pass(function)
    return functions
