"""Limits hold while a problem's tables are built."""

from random import Random
from threading import Event

import pytest

import clew
from clew.problems import Coloring, Knapsack, Queens, Route, SlidingBlocks, SubsetSum, preparation
from clew.problems.preparation import in_order

NUMBERS = list(range(1, 50))
RING = [(vertex, (vertex + 1) % 9) for vertex in range(9)]


@pytest.mark.parametrize(
    ("verb", "problem", "engine", "table"),
    [
        ("best", Knapsack(NUMBERS, NUMBERS, 99), "auto", "knapsack.solver.items.densest_first"),
        ("best", Knapsack(NUMBERS, NUMBERS, 99), "python", "knapsack.model.densest_first"),
        ("count", SubsetSum(NUMBERS, 99), "auto", "subset_sum.solver.specialist.reduce"),
        ("first", Queens(40, fixed={0: 3}), "auto", "queens.solver.finding.Opening"),
        ("first", Coloring(RING, 3), "python", "coloring.model.Coloring._list_earlier"),
        ("shortest", Route(RING, 0, 4), "auto", "route.solver.specialist._in_units"),
        ("shortest", SlidingBlocks("AB./...", goal="..A/..."), "python", "sliding.places.Places.mirrors"),
    ],
)
def test_a_search_stops_while_a_table_is_still_being_built(verb, problem, engine, table, monkeypatch):
    stopped, late = Event(), []

    def endless(*arguments):
        late.append(not stopped.wait(20))

    monkeypatch.setattr(preparation, "ENTRIES_PER_STEP", 1)
    monkeypatch.setattr(f"clew.problems.{table}", property(endless) if table.endswith("mirrors") else endless)
    with pytest.warns(clew.ClewWarning):
        result = getattr(clew, verb)(problem, time_limit=0.05, engine=engine)
    assert (result.status, any(late)) == ("time_limit", False)
    stopped.set()


@pytest.mark.parametrize("reverse", [False, True])
def test_sorting_in_parts_is_stable(reverse, monkeypatch):
    monkeypatch.setattr(preparation, "ENTRIES_PER_STEP", 7)
    keys = Random(0).choices(range(9), k=100)
    assert in_order(range(100), keys.__getitem__, reverse=reverse) == sorted(
        range(100), key=keys.__getitem__, reverse=reverse
    )
