"""Costas arrays: n dots, one in each row and column, of which no two pairs are the same step apart.

clew run examples/costas.py:Costas n=11 --count
"""

from dataclasses import dataclass

import clew


@dataclass(frozen=True)
class Costas(clew.Problem):
    """A state is the dots' columns, row by row."""

    n: int

    def root(self):
        return ()

    def children(self, dots):
        for col in range(self.n):
            if col not in dots:
                yield col, dots + (col,)

    def promising(self, dots):
        last = len(dots) - 1
        for gap in range(1, last):
            step = dots[last] - dots[last - gap]
            for row in range(gap, last):
                if dots[row] - dots[row - gap] == step:
                    return False
        return True

    def is_solution(self, dots):
        return len(dots) == self.n


if __name__ == "__main__":
    print(clew.first(Costas(12)).solution)
    print(clew.count(Costas(10)).count, "arrays of order 10")
