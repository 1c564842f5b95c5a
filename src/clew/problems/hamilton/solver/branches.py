"""Counting by backtracking, as tasks for any number of cores or machines."""

from functools import cached_property
from random import Random
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clew.problems.hamilton.solver.circuit import Circuit
from clew.search.protocol import Budget, Incumbent, Outcome, TaskSearch

if TYPE_CHECKING:
    from clew.problems.hamilton.solver.backtrack import Walk
    from clew.problems.hamilton.solver.forcing import Web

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
        if (walk := self._walk(*task)) is None:
            return Outcome(nodes=1)
        deadline, count = perf_counter() + budget.seconds, walk.advance(budget.nodes)
        while not walk.finished and walk.nodes < budget.nodes and perf_counter() < deadline:
            count += walk.advance(budget.nodes - walk.nodes)
        return Outcome(walk.nodes, walk.nodes, count, left=[] if walk.finished else [(walk.choices, task[1])])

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
    def _root(self) -> "Web | None":
        from clew.problems.hamilton.solver.forcing import spin

        return spin(self.circuit)

    def _walk(self, choices: tuple[int, ...], floor: int) -> "Walk | None":
        from clew.problems.hamilton.solver.backtrack import Walk

        return None if self._root is None else Walk(self.circuit, self._root, choices, floor)

    def _probe(self, choices: tuple[int, ...], random: Random) -> float:
        """Knuth's estimate of a subtree in which every node has two children or none."""
        walk, levels = self._walk(choices, len(choices)), 1
        while walk and levels < DEEPEST_PROBE and walk.step_down(random.random() < 0.5):
            levels += 1
        return 2.0**levels - 1
