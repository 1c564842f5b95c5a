"""Replay moves cell by cell, with none of the solvers' tables."""

from collections.abc import Iterable

from clew.problems.sliding.model import SlidingBlocks

Cells = frozenset[tuple[int, int]]

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def verify(problem: SlidingBlocks, solution: Iterable[tuple[str, str]], value: int | None = None) -> bool:
    """Say whether each move is legal, counts as one in the problem's metric, and the last reaches the goal."""
    moves = list(solution)
    measure = {"moves": lambda steps: 1, "slides": lambda steps: len(set(steps)), "steps": len}[problem.metric]
    before, after = replay(problem._board, []), replay(problem._board, moves)
    if before is None or after is None or value not in (None, len(moves)):
        return False
    if any(measure(steps) != 1 for _, steps in moves):
        return False
    for name, (row, col) in problem.goal.items():
        cells = before[name if name in before else name.upper()]
        wanted = shifted(cells, row - min(r for r, _ in cells), col - min(c for _, c in cells))
        candidates = [name] if name in before else after.keys() - problem.goal.keys()
        if not any(after[candidate] == wanted for candidate in candidates):
            return False
    return True


def replay(board: tuple[tuple[str, ...], ...], moves: Iterable[tuple[str, str]]) -> dict[str, Cells] | None:
    """Return the cells of each piece after `moves`, or `None` if one is illegal."""
    cells: dict[str, list[tuple[int, int]]] = {}
    for row, line in enumerate(board):
        for col, mark in enumerate(line):
            cells.setdefault(mark, []).append((row, col))
    pieces = {mark: frozenset(own) for mark, own in cells.items() if mark not in (".", "#")}
    room = set(cells.get(".", ()))
    for name, steps in moves:
        if name not in pieces or not steps or not set(steps) <= STEPS.keys():
            return None
        room |= pieces[name]
        for step in steps:
            pieces[name] = shifted(pieces[name], *STEPS[step])
            if not pieces[name] <= room:
                return None
        room -= pieces[name]
    return pieces


def shifted(cells: Cells, down: int, right: int) -> Cells:
    return frozenset([(row + down, col + right) for row, col in cells])
