"""Hold `dominance` to its promise for `best`: compare the best values below states that have one key."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from clew.errors import InputError
from clew.problem import Problem
from clew.search.check.fault import Fault, show_path
from clew.search.children import open_children, unpack
from clew.search.protocol import Steps
from clew.search.tree.merging.memo import checked_claim, is_covered

# A finished subtree is compared with so many of the latest that have its key.
MOST_RIVALS, NODES_PER_STEP = 30, 500


@dataclass
class _Subtree:
    """`values` holds the best value in it, unless it has no solution."""

    moves: tuple[Any, ...]
    key: Any
    score: tuple[Any, ...]
    values: list[Any]
    children: Iterator[Any]


def check_subtrees(problem: Problem[Any, Any], most_nodes: int, faults: list[Fault]) -> Steps:
    choose, finished = min if problem.minimize else max, defaultdict[Any, list[_Subtree]](list)
    stack = [_Subtree((), None, (), [], iter([(None, problem.root())]))]
    for nodes in range(most_nodes):
        if (step := next(stack[-1].children, None)) is not None:
            move, state = unpack(problem, step)
            moves = (*stack[-1].moves, move) if len(stack) > 1 else ()
            try:
                stack += _opened(problem, moves, state) if problem.promising(state) else ()
            except InputError as error:
                return faults.append(Fault("dominance", str(error).partition(".dominance ")[2], moves))
        elif len(stack) == 1:
            break
        else:
            done = stack.pop()
            stack[-1].values = [choose(values)] if (values := stack[-1].values + done.values) else []
            for rival in islice(reversed(finished[done.key]), MOST_RIVALS):
                if fault := _compare(choose, done, rival) or _compare(choose, rival, done):
                    return faults.append(fault)
            finished[done.key].append(done)
        if not nodes % NODES_PER_STEP:
            yield ()
    return None


def _opened(problem: Problem[Any, Any], moves: tuple[Any, ...], state: Any) -> list[_Subtree]:
    (key, score), is_solution = checked_claim(problem, problem.dominance(state)), problem.is_solution(state)
    children = open_children(problem, state) if problem.expand_solutions or not is_solution else iter(())
    return [_Subtree(moves, key, score, [problem.value(state)] if is_solution else [], children)]


def _compare(choose: Any, lower: _Subtree, higher: _Subtree) -> Fault | None:
    if not lower.values or not is_covered(lower.score, higher.score):
        return None
    if higher.values and choose(higher.values + lower.values) == higher.values[0]:
        return None
    other = f"at best {higher.values[0]}" if higher.values else "no solution"
    message = f"ranks this no higher than the state at {show_path(higher.moves)}, which leads to {other}"
    return Fault("dominance", f"{message}, but this leads to {lower.values[0]}", lower.moves)
