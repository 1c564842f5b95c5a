"""`dominance` for `shortest`, against the search without it."""

import random
from dataclasses import dataclass

import pytest

import clew

ENGINES = ("python", "compiled")


@dataclass
class Trip(clew.Problem):
    """Roads take fuel and water, and some cost nothing."""

    roads: list
    supply: int

    def root(self):
        return 0, self.supply, self.supply

    def children(self, state):
        town, fuel, water = state
        for number, (other, toll, burnt, drunk) in enumerate(self.roads[town]):
            if fuel >= burnt and water >= drunk:
                yield number, (other, fuel - burnt, water - drunk), toll

    def is_solution(self, state):
        return state[0] == len(self.roads) - 1


class ThriftyTrip(Trip):
    def dominance(self, state):
        return state[0], state[1:]


class CarelessTrip(Trip):
    def dominance(self, state):
        return state[0], state[1]


def roads_for(seed, towns=12):
    draw, tolls = random.Random(seed), [[0, 0, 1], [1, 1, 2], [0, 1, 3, 7]][seed % 3]
    return [
        [
            (
                min(towns - 1, max(0, town + draw.randint(-2, 3))),
                draw.choice(tolls),
                draw.randint(0, 4),
                draw.randint(0, 4),
            )
            for _ in range(4)
        ]
        for town in range(towns)
    ]


def test_both_engines_find_the_cost_of_the_search_without_it_and_expand_fewer():
    nodes = plain_nodes = 0
    for seed in range(60):
        plain = clew.shortest(Trip(roads_for(seed), 12), engine="python")
        python, compiled = (clew.shortest(ThriftyTrip(roads_for(seed), 12), engine=engine) for engine in ENGINES)
        assert (python.value, compiled.engine) == (plain.value, "compiled")
        assert (compiled.value, compiled.solution, compiled.nodes) == (python.value, python.solution, python.nodes)
        nodes, plain_nodes = nodes + python.nodes, plain_nodes + plain.nodes
    assert nodes < plain_nodes / 2


@dataclass
class Ranked(clew.Problem):
    """All states but the last have one key and one score."""

    steps: list

    def root(self):
        return 0

    def children(self, state):
        for child, cost in self.steps[state]:
            yield child, child, cost

    def is_solution(self, state):
        return state == len(self.steps) - 1

    def dominance(self, state):
        return self.is_solution(state), 0


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "steps",
    [
        pytest.param([[(1, 1)], [(2, 1)], [(3, 1)], []], id="waiting, for its ancestor"),
        pytest.param([[(1, 0), (2, 0)], [(3, 0)], [(4, 0)], [(5, 3)], [(5, 3)], []], id="siblings, for each other"),
        pytest.param([[(1, 1), (2, 1)], [(2, 0)], [(3, 2)], []], id="a free move, for its source"),
    ],
)
def test_a_state_that_its_rival_needs_is_not_dropped(steps, engine):
    assert clew.shortest(Ranked(steps), engine=engine).value == 3
    assert clew.check(Ranked(steps)) == []


def test_check_accepts_a_true_claim_and_refutes_each_that_misleads():
    misled = [
        seed
        for seed in range(40)
        if clew.shortest(CarelessTrip(roads_for(seed), 9)).value != clew.shortest(Trip(roads_for(seed), 9)).value
    ]
    assert misled
    for seed in misled[:2]:
        assert clew.check(ThriftyTrip(roads_for(seed), 9)) == []
        (fault,) = clew.check(CarelessTrip(roads_for(seed), 9))
        assert (fault.method, "the first leads to a solution of cost" in fault.message) == ("dominance", True)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_score_that_is_no_number_is_explained(engine):
    class Vague(Ranked):
        def dominance(self, state):
            return 0, float("nan")

    with pytest.raises(clew.InputError, match=r"Vague\.dominance gave \(0, nan\)"):
        clew.shortest(Vague([[(1, 1)], []]), engine=engine)


def test_a_field_of_that_name_is_no_hook():
    @dataclass
    class Old(Trip):
        dominance: int = 3

    assert clew.shortest(Old(roads_for(1), 12)) == clew.shortest(Trip(roads_for(1), 12))
