"""Counting by backtracking, as tasks for any number of cores or machines."""

from functools import cached_property
from random import Random
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew.problems.hamilton.solver.circuit import Circuit
from clew.search.protocol import Budget, Incumbent, Outcome, TaskSearch

if TYPE_CHECKING:
    from clew.problems.hamilton.solver.backtrack import EdgeSearch
    from clew.problems.hamilton.solver.forcing import PartialCycle

# The literals that lead to the next node, and how many of them are not to be changed.
Task = tuple[tuple[int, ...], int]

DEEPEST_PROBE = 400


class Branches(TaskSearch[Task]):
    """Count the cycles, `factor` times each."""

    kind = "hamilton edges"

    def __init__(self, circuit: Circuit, factor: int) -> None:
        self.circuit, self.factor = circuit, factor

    def __getstate__(self) -> dict[str, Any]:
        return {"circuit": self.circuit, "factor": self.factor}

    def tasks(self) -> list[Task]:
        return [((), 0)]

    def run(self, task: Task, budget: Budget, incumbent: Incumbent | None) -> Outcome[Task]:
        if (search := self._search(*task)) is None:
            return Outcome(nodes=1)
        deadline, count = perf_counter() + budget.seconds, search.advance(budget.nodes)
        while not search.finished and search.nodes < budget.nodes and perf_counter() < deadline:
            count += search.advance(budget.nodes - search.nodes)
        return Outcome(search.nodes, search.nodes, count, left=[] if search.finished else [(search.choices, task[1])])

    def split(self, task: Task) -> list[Task]:
        choices, floor = task
        fork = next((depth for depth in range(floor, len(choices)) if choices[depth] % 2 == 0), None)
        return [task] if fork is None else [(choices, fork + 1), ((*choices[:fork], choices[fork] + 1), fork + 1)]

    def size(self, task: Task, random: Random, incumbent: Incumbent | None) -> float | None:
        choices, floor = task
        if len(choices) > DEEPEST_PROBE:
            return None
        forks = [depth for depth in range(floor, len(choices)) if choices[depth] % 2 == 0]
        roots = [choices, *((*choices[:depth], choices[depth] + 1) for depth in forks)]
        # The shallowest siblings hold nearly all the nodes. One of the others stands for them all.
        shallow, deep = roots[1:4], [roots[0], *roots[4:]]
        return sum(self._probe(root, random) for root in shallow) + len(deep) * self._probe(random.choice(deep), random)

    def total(self, count: int) -> int:
        return self.factor * count

    def export(self, task: Task) -> Any:
        return tuple((*self.circuit.edges[literal // 2], literal % 2) for literal in task[0]), task[1]

    def adopt(self, data: Any) -> Task:
        return tuple(2 * self.circuit.number[u, v] + dropped for u, v, dropped in data[0]), data[1]

    @cached_property
    def _root(self) -> "PartialCycle | None":
        from clew.problems.hamilton.solver.forcing import initial_state

        return initial_state(self.circuit)

    def _search(self, choices: tuple[int, ...], floor: int) -> "EdgeSearch | None":
        from clew.problems.hamilton.solver.backtrack import EdgeSearch

        return None if self._root is None else EdgeSearch(self.circuit, self._root, choices, floor)

    def _probe(self, choices: tuple[int, ...], random: Random) -> float:
        """Knuth's estimate of a subtree in which every node has two children or none."""
        search, levels = self._search(choices, len(choices)), 1
        while search and levels < DEEPEST_PROBE and search.step_down(random.random() < 0.5):
            levels += 1
        return 2.0**levels - 1
