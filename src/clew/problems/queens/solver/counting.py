"""Counting as a set of tasks. Each task says which boards it means, and how many boards each stands for."""

from random import Random
from time import perf_counter
from typing import Any, NamedTuple

from clew.errors import InputError
from clew.problems.queens.model import Queens
from clew.problems.queens.solver.opening import Opening, turning
from clew.problems.queens.solver.sectors import (
    DEEPEST_HALF,
    Sector,
    Shares,
    divide,
    empty_board,
    place,
    symmetric_parts,
)
from clew.problems.queens.solver.sizes import guess_part, guess_walk
from clew.problems.queens.solver.walk import Domains, Walk
from clew.search.protocol import Budget, Incumbent, Outcome, TaskSearch

# About five milliseconds each.
JOIN_SLICE_NODES = 2_000_000
WALK_SLICE_NODES = 100_000
SYMMETRIES = 8


class Branch(NamedTuple):
    """The boards within `domains`: of the problem itself if `turns` is 1, or else of those that a turn leaves alone."""

    domains: Domains
    weight: int
    turns: int


Task = Sector | Shares | Branch
# Checkpoints hold these names and the fields in their order, so neither may change.
_KINDS: dict[str, type[Task]] = {"sector": Sector, "shares": Shares, "branch": Branch}


class Counting(TaskSearch[Task]):
    """Count by joining halves, or else by walking. The fixed queens hold no clash, and `unique` comes without any."""

    kind = "queens"

    def __init__(self, problem: Queens, joins: bool, unique: bool = False) -> None:
        self.n, self.fixed, self.joins, self.unique = problem.n, problem.fixed, joins, unique
        self._openings = {1: Opening(self.n, self.fixed), 2: turning(self.n, 2), 4: turning(self.n, 4)}

    def tasks(self) -> list[Task]:
        if not self.joins:
            return [self._whole(turns=1, weight=1)]
        if self.fixed:
            masks = empty_board(self.n)
            for row, col in self.fixed.items():
                masks = place(masks, row, col)
            return [Sector(masks, 1)]
        # By Burnside's lemma, each class counts 8 when every symmetry adds the boards that it leaves alone. No flip
        # leaves any alone, and the two quarter turns leave the same ones.
        turned = [self._whole(turns=2, weight=1), self._whole(turns=4, weight=2)] if self.unique else []
        return [*symmetric_parts(self.n), *turned]

    def total(self, count: int) -> int:
        return count // SYMMETRIES if self.unique else count

    def run(self, task: Task, budget: Budget, incumbent: Incumbent | None) -> Outcome[Task]:
        if isinstance(task, Sector):
            # This is no node: the ETA's clock starts with the first, and the kernel may have yet to compile.
            return Outcome(left=[*divide(task)])
        return self._join(task, budget) if isinstance(task, Shares) else self._walk(task, budget)

    def split(self, task: Task) -> list[Task]:
        # The other kinds come apart as soon as they run.
        if not isinstance(task, Shares) or task.stop - task.start < 2:
            return [task]
        middle = (task.start + task.stop) // 2
        return [task._replace(stop=middle), task._replace(start=middle)]

    def size(self, task: Task, random: Random, incumbent: Incumbent | None) -> float:
        if isinstance(task, Branch):
            return guess_walk(self._openings[task.turns], task.domains, random)
        return guess_part(task, random)

    def export(self, task: Task) -> Any:
        return (next(name for name, kind in _KINDS.items() if isinstance(task, kind)), *task)

    def adopt(self, data: Any) -> Task:
        name, *fields = data
        kind = _KINDS.get(name)
        task = kind(*fields) if kind and len(fields) == len(kind._fields) else None
        # The kernel checks no index, and a deeper half would overrun its lists.
        if task is None or (isinstance(task, Shares) and task.depth > DEEPEST_HALF):
            raise InputError("this count of Queens comes from a later release of Clew, and only that can go on with it")
        return task

    def _whole(self, turns: int, weight: int) -> Branch:
        opening = self._openings[turns]
        return Branch(tuple((row, opening.domain(row)) for row in range(len(opening.rows))), weight, turns)

    def _join(self, shares: Shares, budget: Budget) -> Outcome[Task]:
        from clew.problems.queens.solver.join import count_shares

        outcome: Outcome[Task] = Outcome(left=[shares])
        deadline = perf_counter() + budget.seconds
        while outcome.left and _may_go_on(outcome, budget, deadline):
            boards, nodes, start = count_shares(shares, min(JOIN_SLICE_NODES, budget.nodes - outcome.nodes))
            outcome.count += boards * shares.weight
            outcome.nodes += nodes
            shares = shares._replace(start=start)
            outcome.left = [shares] if start < shares.stop else []
        return outcome

    def _walk(self, branch: Branch, budget: Budget) -> Outcome[Task]:
        walk = Walk(self._openings[branch.turns], branch.domains)
        walk.compile()
        outcome: Outcome[Task] = Outcome()
        deadline = perf_counter() + budget.seconds
        while not walk.done and _may_go_on(outcome, budget, deadline):
            nodes, boards = walk.count(min(WALK_SLICE_NODES, budget.nodes - outcome.nodes))
            outcome.count += boards * branch.weight
            outcome.nodes += nodes
        outcome.left = [branch._replace(domains=domains) for domains in walk.rest()]
        return outcome


def _may_go_on(outcome: Outcome[Task], budget: Budget, deadline: float) -> bool:
    return outcome.nodes < budget.nodes and (outcome.nodes == 0 or perf_counter() < deadline)
