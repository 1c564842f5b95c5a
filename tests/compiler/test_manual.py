"""The manual lists just what the runtime has."""

import bisect
import builtins
import collections
import copy
import dataclasses
import functools
import heapq
import itertools
import math
import operator
import re
from collections import Counter, OrderedDict, defaultdict, deque
from pathlib import Path

import numpy as np

from clew.compiler import program  # noqa: F401
from clew.compiler.front.calls import INTRINSICS
from clew.compiler.runtime import array_functions  # noqa: F401
from clew.compiler.runtime.table import CLASSES, FUNCTIONS, METHODS, fields_of

MODULES = builtins, math, itertools, functools, operator, collections, heapq, bisect, copy, dataclasses


def listed(heading):
    page = (Path(__file__).parents[2] / "docs" / "compiling.md").read_text()
    rows = page.split(f"\n### {heading}\n")[1].split("\n#")[0].splitlines()
    cells = [row.split(" | ") for row in rows if row.startswith("|")][2:]
    return {name.strip("| `"): re.findall("`(.+?)`", names) for name, names in cells}


def test_the_functions():
    known = set(map(id, [*FUNCTIONS, *CLASSES, *METHODS, *INTRINSICS, super]))

    def names_in(module):
        public = getattr(module, "__all__", vars(module))
        return sorted(name for name in public if id(vars(module).get(name)) in known and not name.startswith("_"))

    found = {module.__name__: names_in(module) for module in MODULES}
    found["builtins"] = sorted({*found["builtins"]} - {"exit", "print", "quit"})  # Only under `clew.fast`.
    found["numpy"] = [name for name in names_in(np) if not isinstance(vars(np)[name], type)]
    found["itertools"] = sorted({*found["itertools"], "batched"})  # It is new in Python 3.12.
    assert listed("Functions") == found


def test_the_methods():
    def lacking(cls):
        ours = METHODS.get(cls) or CLASSES[cls]
        has = {name for base in ours.__mro__ for name in (*vars(base), *vars(METHODS.get(base, object)))}
        return [name for name in dir(cls) if not name.startswith("_") and name not in {*has, *fields_of(ours)}]

    missing = listed("Methods")
    later = {"is_integer", "from_number"}  # Some versions of Python have these.
    for cls in (
        int,
        float,
        complex,
        str,
        tuple,
        list,
        dict,
        set,
        frozenset,
        range,
        deque,
        defaultdict,
        Counter,
        OrderedDict,
    ):
        assert set(missing.pop(cls.__name__, [])) - later == set(lacking(cls)) - later, cls
    assert not missing
