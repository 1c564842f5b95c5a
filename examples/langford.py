"""Langford pairings: arrange 1, 1, 2, 2, ..., n, n so that k numbers lie between the two k's.

    clew run examples/langford.py:Langford n=12 --count

A pairing and its reversal count as two.
"""

from dataclasses import dataclass

import clew


@dataclass(frozen=True)
class Langford(clew.Problem):
    """Place the pairs from the widest down. A state is the next pair, and a mask of the places taken."""

    n: int

    def root(self):
        return self.n, 0

    def children(self, state):
        k, taken = state
        for left in range(2 * self.n - k - 1):
            pair = 1 << left | 1 << (left + k + 1)
            if not taken & pair:
                yield left, (k - 1, taken | pair)

    def is_solution(self, state):
        return state[0] == 0

    def answer(self, state, moves):
        row = [0] * (2 * self.n)
        for k, left in zip(range(self.n, 0, -1), moves, strict=True):
            row[left] = row[left + k + 1] = k
        return tuple(row)

    def label(self, state):
        return "".join("#" if state[1] >> place & 1 else "." for place in range(2 * self.n))


if __name__ == "__main__":
    print(clew.first(Langford(7)).solution)
    print(clew.count(Langford(11)).count // 2, "pairings of order 11, up to reversal")
