"""Depth-first search in the interpreter: the reference for every other engine."""

import operator
from random import Random
from time import perf_counter
from typing import Any

from clew.problem import Problem, overrides
from clew.search.children import open_children, unpack
from clew.search.goals import Found, Goal
from clew.search.protocol import Budget, Incumbent, Outcome, TaskSearch
from clew.search.tree.branch import Branch, Descent
from clew.search.tree.probe import guess_nodes
from clew.search.tree.replay import OrderChanged, Watch, path_digest, spare_copy

_END = object()
# Replaying and digesting a longer path than this for each task would cost more than processes give.
DEEPEST_SHARED = 500


class TreeSearch(TaskSearch[Branch]):
    """`first`, `solutions`, `count` or `best` over a problem's tree."""

    kind = "tree"
    engine = "python"
    threaded = False
    stays_interpreted = True

    def __init__(self, problem: Problem[Any, Any], goal: Goal) -> None:
        self.problem, self.goal = problem, goal
        self.minimize = bool(problem.minimize)
        # Where the last task stopped. Going on from there needs no replay from the root.
        self._parked: dict[tuple[int, ...], Descent] = {}
        self._watch = Watch(problem)
        # Once tasks leave the process: the problem as it was then, of which each replay gets a copy.
        self._original: Problem[Any, Any] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_parked": {}}

    def tasks(self) -> list[Branch]:
        return [Branch()]

    def split(self, task: Branch) -> list[Branch]:
        return task.split()

    def size(self, task: Branch, random: Random, incumbent: Incumbent | None) -> float | None:
        if self.engine == "python" and not self._watch.steady:
            return None
        return guess_nodes(self._replica(), task, random, incumbent)

    def wants_processes(self, task: Branch) -> bool:
        interpreted = self.stays_interpreted and not self.threaded
        return interpreted and bool(self._watch.steady) and len(task.path) <= DEEPEST_SHARED

    def export(self, task: Branch) -> Any:
        if self._original is None:
            self._original = spare_copy(self.problem)
            if self._watch.steady is None:  # From here on, it is copies that are walked.
                self._watch = Watch(self._original)
        if descent := self._parked.get(task.path):
            self._watch.compare_with_replay(descent, self._original)
        return task.path, task.floor, path_digest(self._replica(), task.path)

    def adopt(self, data: Any) -> Branch:
        task = Branch(*data[:2])
        if self.export(task) != tuple(data):
            raise OrderChanged.of(self.problem)
        return task

    def recall(self, witness: Any) -> Found:
        descent = Descent(self._replica(), self.adopt(witness).path)
        value = descent.problem.value(descent.state) if self.goal.optimises else None
        return Found(descent.answer(), value, tuple(descent.path))

    def export_witness(self, witness: Any) -> Any:
        return self.export(Branch(witness, len(witness)))

    def _replica(self) -> Problem[Any, Any]:
        return self.problem if self._original is None or self._watch.steady else spare_copy(self._original)

    def bound(self) -> Any:
        if not overrides(self.problem, "bound"):
            return None
        problem, root = self.problem, self.problem.root()
        # `bound` speaks of descendants only, and is never asked of a node that is pruned or not expanded.
        if not problem.promising(root):
            return None
        if not problem.is_solution(root):
            return problem.bound(root)
        values = [problem.value(root), *([problem.bound(root)] if problem.expand_solutions else [])]
        return min(values) if self.minimize else max(values)

    def run(self, task: Branch, budget: Budget, incumbent: Incumbent | None) -> Outcome[Branch]:
        descent = self._parked.pop(task.path, None) or Descent(self._replica(), task.path)
        started = perf_counter()
        outcome: Outcome[Branch] = Outcome()
        if _walk(descent, task.floor, self.goal, budget, incumbent, outcome):
            outcome.left = [Branch(tuple(descent.path), task.floor)]
            self._parked = {outcome.left[0].path: descent}
            self._watch.pause(descent.problem, perf_counter() - started)
        return outcome


def _walk(
    descent: Descent, floor: int, goal: Goal, budget: Budget, incumbent: Incumbent | None, outcome: Outcome[Branch]
) -> bool:
    """Visit nodes until the branch ends or the budget is spent. Say whether any are left."""
    problem, levels, path, moves = descent.problem, descent.levels, descent.path, descent.moves
    promising, is_solution, expand_solutions = problem.promising, problem.is_solution, problem.expand_solutions
    judge = _Judge(problem, incumbent) if goal.optimises else None
    deadline, most_nodes = perf_counter() + budget.seconds, budget.nodes
    state, waiting, nodes, left = descent.state, descent.arrived, 0, False

    # If `waiting`, then `state` is the node at `path`, and has not been counted. Otherwise the next node is
    # the next child at the deepest level that has one.
    while waiting or len(levels) > floor:
        if not waiting:
            step = next(levels[-1], _END)
            if step is _END:
                del levels[-1], path[-1], moves[-1]
                continue
            moves[-1], state = unpack(problem, step)
            path[-1] += 1
        waiting = False
        if nodes >= most_nodes or (nodes and perf_counter() > deadline):
            descent.state, descent.arrived, left = state, True, True
            break
        nodes += 1
        if not promising(state):
            continue
        outcome.promising += 1
        if is_solution(state):
            descent.state = state
            if goal.counts:
                outcome.count += 1
            elif goal.lists:
                outcome.solutions.append(descent.answer())
                if len(outcome.solutions) >= budget.solutions:
                    most_nodes = nodes
            elif judge is None:
                outcome.found = Found(descent.answer(), None, tuple(path))
                break
            elif judge.improves(state):
                outcome.found = Found(descent.answer(), judge.best, tuple(path))
            if not expand_solutions:
                continue
        if judge is None or judge.may_improve_below(state):
            levels.append(open_children(problem, state))
            path.append(-1)
            moves.append(None)
    outcome.nodes = nodes
    return left


class _Judge:
    """The best value so far, and what it takes to beat it."""

    def __init__(self, problem: Problem[Any, Any], incumbent: Incumbent | None) -> None:
        self._value, self._bound = problem.value, problem.bound if overrides(problem, "bound") else None
        self._strictly, or_equal = (operator.lt, operator.le) if problem.minimize else (operator.gt, operator.ge)
        self._beats = or_equal if incumbent and incumbent.loses_ties else self._strictly
        self.best: Any = incumbent.value if incumbent else _END

    def improves(self, solution: Any) -> bool:
        value = self._value(solution)
        if self.best is not _END and not self._beats(value, self.best):
            return False
        self.best, self._beats = value, self._strictly
        return True

    def may_improve_below(self, state: Any) -> bool:
        return self._bound is None or self.best is _END or self._beats(self._bound(state), self.best)
