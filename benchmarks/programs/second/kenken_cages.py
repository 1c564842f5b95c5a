"""Fill in a KenKen square cell by cell, checking each cage as it fills."""
import math
import random
from dataclasses import dataclass

import clew

N = 7
SEED = 2


@dataclass
class Cage:
    op: str
    target: int
    cells: list[tuple[int, int]]

    def allows(self, grid) -> bool:
        values = [grid[r][c] for r, c in self.cells if grid[r][c] is not None]
        full = len(values) == len(self.cells)
        if self.op == "+":
            return sum(values) == self.target if full else sum(values) < self.target
        if self.op == "*":
            product = math.prod(values)
            return product == self.target if full else self.target % product == 0
        if self.op == "-":
            return not full or abs(values[0] - values[1]) == self.target
        raise ValueError(f"unknown operation {self.op!r}")


def make_puzzle(seed):
    rng = random.Random(seed)
    rows, cols, digits = (rng.sample(range(N), N) for _ in range(3))
    free = {(r, c): digits[(rows[r] + cols[c]) % N] + 1 for r in range(N) for c in range(N)}
    cages = []
    while free:
        cells = [min(free)]
        for _ in range(rng.randint(1, 3)):
            r, c = cells[-1]
            options = [p for p in ((r + 1, c), (r, c + 1)) if p in free]
            if options:
                cells.append(rng.choice(options))
        values = [free.pop(p) for p in cells]
        if len(values) == 2:
            cages.append(Cage("-", max(values) - min(values), cells))
        elif rng.random() < 0.5:
            cages.append(Cage("*", math.prod(values), cells))
        else:
            cages.append(Cage("+", sum(values), cells))
    return cages


CAGES = make_puzzle(SEED)


def first_blank(grid):
    for r, row in enumerate(grid):
        if None in row:
            return r, row.index(None)
    return None


def as_text(grid):
    return "/".join("".join(map(str, row)) for row in grid)


class KenKen(clew.Problem):
    def __init__(self, cages):
        self.cage_at = {cell: cage for cage in cages for cell in cage.cells}

    def root(self):
        return [[None] * N for _ in range(N)]

    def children(self, grid):
        r, c = first_blank(grid)
        for digit in range(1, N + 1):
            if digit in grid[r] or any(row[c] == digit for row in grid):
                continue
            grid[r][c] = digit
            if self.cage_at[r, c].allows(grid):
                yield (r, c, digit), grid
            grid[r][c] = None

    def is_solution(self, grid):
        return first_blank(grid) is None

    def answer(self, grid, moves):
        return as_text(grid)


VERB = "first"


def problem():
    return KenKen(CAGES)


def plain():
    cage_at = {cell: cage for cage in CAGES for cell in cage.cells}
    grid = [[None] * N for _ in range(N)]

    def solve():
        blank = first_blank(grid)
        if blank is None:
            return True
        r, c = blank
        for digit in range(1, N + 1):
            if digit in grid[r] or any(row[c] == digit for row in grid):
                continue
            grid[r][c] = digit
            if cage_at[r, c].allows(grid) and solve():
                return True
            grid[r][c] = None
        return False

    return as_text(grid) if solve() else None


ANSWER = "4361257/5746132/6512743/1427365/3254671/2673514/7135426"
