"""What a checkpoint takes for an edit, and when a problem is safe to replay."""

import importlib
import sys

import numpy as np
import pandas as pd
import pytest

from clew.problems import Knapsack
from clew.search import fingerprint

FILES = {
    "puzzle.py": """
import enum, operator, re
import clew
import toolbox.rules

PATTERN, KEY, ALLOWED = re.compile("a+"), operator.itemgetter(0), {"x", "y"}.__contains__

class Side(enum.Enum):
    LEFT = 1

    def step(self):
        return 11

class Grid(dict):
    pass

def span(low=0, high=9): return high - low
span.scale = 12

class Puzzle(clew.Problem):
    def __init__(self, side):
        self.side, self.grid = side, Grid()
        self.grid.width = 13

    def children(self, state):
        from late import moves
        return PATTERN, KEY, ALLOWED, span(low=1), toolbox.rules.limit(), moves()

def unrelated():
    return 14
""",
    "toolbox/rules.py": "def limit():\n    return 15\n\ndef unused():\n    return 16\n",
    "late.py": "def moves():\n    return 17\n",
}


@pytest.fixture
def digest(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "toolbox").mkdir()

    def after_edit(old="", new=""):
        for name, text in FILES.items():
            (tmp_path / name).write_text(text.replace(old, new))
        try:
            module = importlib.import_module("puzzle")
            return fingerprint.of_code(module.Puzzle(module.Side.LEFT))
        finally:
            for name in ("puzzle", "toolbox", "toolbox.rules", "late"):
                sys.modules.pop(name, None)

    return after_edit


@pytest.mark.parametrize(
    "edit",
    [
        ("a+", "a*"),
        ("itemgetter(0)", "itemgetter(1)"),
        ('"y"', '"z"'),
        ("span(low=1)", "span(high=1)"),
        ("low=0, high=9): return high - low", "high=0, low=9): return low - high"),
        *((number, "99") for number in ("11", "12", "13", "15", "17")),
    ],
    ids=str,
)
def test_an_edit_that_can_change_the_answer_is_noticed(digest, edit):
    assert digest() != digest(*edit)


@pytest.mark.parametrize("edit", [("14", "99"), ("16", "99"), ("\n\n", "\n\n# A remark.\n")], ids=str)
def test_other_edits_are_not(digest, edit):
    assert digest() == digest(*edit)


def test_the_package_of_an_installed_problem_counts_as_the_users(digest, monkeypatch):
    monkeypatch.setattr("clew.search.usercode.is_users_file", lambda file: False)
    assert digest() != digest("span(low=1)", "span(low=2)")


@pytest.mark.parametrize(
    "make",
    [
        lambda x: pd.DataFrame({"a": [1, x], "b": ["p", "q"]}),
        lambda x: pd.Series([1, 2], index=[0, x]),
        lambda x: np.array([[1.0, x]]),
        lambda x: {"a": x}.values(),
        lambda x: slice(x),
    ],
)
def test_data_counts_whatever_holds_it(make):
    assert fingerprint.of_data(make(5)) == fingerprint.of_data(make(5)) != fingerprint.of_data(make(6))


class Town:
    def __init__(self, name):
        self.name, self.roads = name, set()


def towns(names):
    built = [Town(name) for name in names]
    for town in built:
        town.roads.update(other for other in built if other is not town)
    return built


def test_objects_that_hold_sets_of_each_other():
    assert len({fingerprint.of_data(towns(names)) for names in ["abcdefgh"] * 5 + ["abcdefgx"]}) == 2


def test_a_subclass_of_a_built_in_is_known_by_its_arguments_and_its_own_fields():
    class Few(Knapsack):
        def __init__(self, capacity, most):
            super().__init__([1, 2], [3, 4], capacity)
            self._most = most

        def promising(self, packing):
            return packing.weight <= self._most

    problem = Few(5, 1)
    digests = fingerprint.of_data(problem), fingerprint.of_code(problem)
    problem._whole_values = "as another release might keep them"
    assert digests == (fingerprint.of_data(problem), fingerprint.of_code(problem))
    assert len({fingerprint.of_data(each) for each in (problem, Few(6, 1), Few(5, 2))}) == 3
